"""Early stopping, mid-run changes, finding steps, and tampering."""

from fractions import Fraction

import numpy as np
import pytest

from explorer.corpus.corpus import Part
from explorer.engine.outputs import predicted_class
from explorer.engine.plan import SetWeight
from explorer.experiment.experiment import (
    Experiment,
    for_whole_run,
    from_step,
)
from explorer.experiment.run_cache import RunCache
from explorer.experiment.samples import Sample
from explorer.experiment.training import fit
from explorer.explain import seeking
from explorer.work import finish


def experiment_on(sample, **changes):
    corpus, settings = Sample.named(sample).load()
    return Experiment(corpus, settings.changed(**changes))


def at(experiment, epochs, cache=None):
    return finish((cache or RunCache()).frame(experiment, Fraction(epochs))).snapshot


def epoch_ends(snapshot, field):
    return snapshot.samples[snapshot.samples["epochs"] % 1 == 0][field][1:]


def test_a_run_stops_after_the_first_epoch_below_the_threshold():
    losses = epoch_ends(at(experiment_on("reviews"), 10), "training_loss")
    epochs = int((losses < 0.25).argmax()) + 1
    stopping = experiment_on("reviews", stop_loss=0.25)
    stopped = at(stopping, 10)
    assert 1 < stopped.plan.epochs_at(stopped.step) == epochs < 10
    assert stopped.record.step.number == stopped.stop.step == stopped.step
    assert np.array_equal(stopped.weights, at(experiment_on("reviews"), epochs).weights)
    assert np.array_equal(stopped.weights, finish(fit(stopping)).model.weights)


def test_patience_counts_epochs_since_the_best_however_the_run_is_visited():
    experiment, cache = experiment_on("reviews", penalty="none", epochs=60, patience=3), RunCache()
    for epochs in (2, 1, 3, 0, 60, 2):
        at(experiment, epochs, cache)
    stopped = at(experiment, 60, cache)
    losses = epoch_ends(stopped, "validation_loss")
    assert len(losses) == losses.argmin() + 1 + 3 < 60
    assert stopped.step == at(experiment, 60).step


@pytest.mark.parametrize("batch_size", [1, 3])
def test_the_next_mistake_is_the_first_step_with_a_wrong_text(batch_size):
    experiment, cache = experiment_on("topics", batch_size=batch_size), RunCache()
    start = at(experiment, 2, cache)
    found = finish(seeking.next_mistake(start))
    for step in range(start.step + 1, found + 1):
        taken = at(experiment, start.plan.epochs_at(step), cache).record.step
        wrong = predicted_class(taken.scores) != start.problem.training.class_numbers[taken.texts]
        assert wrong.any() == (step == found)


def test_the_best_validation_loss_is_looked_for_in_the_whole_run():
    experiment = experiment_on("reviews")
    samples = at(experiment, 10).samples
    best = samples["step"][samples["validation_loss"].argmin()]
    assert finish(seeking.best_validation(at(experiment, 0))) == best > 0


def test_changes_at_one_step_merge_and_a_whole_run_change_replaces_them():
    plain, weight = experiment_on("tiny"), SetWeight(feature="good", column="positive", value=2)
    changed = from_step(plain, 9, {"loss": "hinge"}, ())
    changed = from_step(changed, 5, {"learning_rate": 2}, [weight])
    changed = from_step(changed, 5, {"penalty": "l1"}, ())
    only, later = changed.interventions
    assert (later.step, later.settings) == (9, {"loss": "hinge"})
    assert (only.settings, only.weights) == ({"learning_rate": 2, "penalty": "l1"}, (weight,))
    assert [changed.settings_at(step).penalty for step in (4, 5)] == ["l2", "l1"]
    only, _ = for_whole_run(changed, {"penalty": "none"}).interventions
    assert only.settings == {"learning_rate": 2}
    there = from_step(plain, 5, {"penalty": "l1"}, ())
    assert from_step(there, 5, {"penalty": "l2"}, ()) == plain


@pytest.mark.parametrize("sample", ["reviews", "genres"])
def test_corruption_touches_only_what_it_says(sample):
    plain = at(experiment_on(sample), 0).dataset
    changes = {"flip_share": 0.3, "training_share": 0.5, "planted_word": "zzz"}
    experiment = experiment_on(sample, **changes)
    spoiled = at(experiment, 0).dataset
    assert spoiled.source is experiment.corpus
    assert (spoiled.source.texts, spoiled.source.labels) == (
        plain.corpus.texts,
        plain.corpus.labels,
    )
    assert np.array_equal(spoiled.rows_of(Part.VALIDATION), plain.rows_of(Part.VALIDATION))
    training = spoiled.parts == Part.TRAINING
    assert training.sum() / len(plain.problem.training) == pytest.approx(0.5, abs=0.08)
    flipped = (spoiled.members != plain.members).any(axis=1)
    assert not flipped[~training].any()
    # Each label is flipped by chance, so the share is judged over several seeds.
    runs = (at(experiment_on(sample, split_seed=seed, **changes), 0).dataset for seed in range(8))
    shares = [(own.members != plain.members).any(axis=1)[own.parts == 0].mean() for own in runs]
    assert np.mean(shares) == pytest.approx(0.3, abs=0.04)
    planted = np.array([text.endswith(" zzz") for text in spoiled.corpus.texts])
    assert (planted & training).any()
    assert plain.members[planted & training, -1].all()


def test_a_planted_word_becomes_the_strongest_and_harms_validation():
    plain, spoiled = (at(experiment_on("reviews", planted_word=word), 10) for word in ("", "zzz"))
    assert spoiled.problem.features[spoiled.weights.argmax()] == "zzz"
    assert spoiled.measures.training.loss < plain.measures.training.loss
    assert spoiled.measures.validation.loss > plain.measures.validation.loss


@pytest.mark.parametrize(
    ("sample", "changes"),
    [
        ("reviews", {}),
        ("topics", {}),
        ("genres", {"focus": "news"}),
        ("genres", {"plane": "pca"}),
        ("reviews", {"plane": "centroids", "train_on_axes": True}),
    ],
)
def test_a_text_from_outside_is_placed_where_its_twin_is(sample, changes):
    snapshot = at(experiment_on(sample, **changes), 1)
    places = snapshot.picture.locate(snapshot.map_layout.inputs, snapshot.scores)
    assert places == pytest.approx(snapshot.picture.points)
