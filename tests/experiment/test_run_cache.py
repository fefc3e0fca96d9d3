from fractions import Fraction

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import f1_score, log_loss

from explorer.corpus.corpus import Corpus, Part
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment
from explorer.experiment.run_cache import RunCache
from explorer.experiment.settings import Settings
from explorer.experiment.summary import train_and_score
from explorer.work import finish
from tests.making import corpus_of, dataset_of, random_corpus, snapshots

CHANGES = {"learning_rate": 0.5, "epochs": 3, "batch_size": 5, "output": "sigmoid", "seed": 4}
CHANGES |= {"values": "tfidf", "ngrams": 2, "split_seed": 2, "test_share": 0.1, "min_count": 2}
CHANGES |= {"plane": "features", "train_on_axes": True, "x_feature": "w3", "loss": "hinge"}
ENDS = {
    "strength": (0, 1000),
    "learning_rate": (5e-324, 1000),
    "batch_size": (1, 10**30),
    "seed": (0, 2**31 - 1),
    "split_seed": (0, 2**31 - 1),
    "validation_share": (0, 0.9),
    "test_share": (0, 0.75),
}


def assert_finite(snapshot):
    picture, measures = snapshot.picture, snapshot.measures
    numbers = [snapshot.weights, snapshot.scores, picture.points, picture.bounds]
    numbers += [measures.objective, measures.validation or 0, snapshot.line.batch_loss]
    numbers += [snapshot.samples["training_loss"], snapshot.samples["penalty"]]
    if picture.field:
        numbers += [picture.field.outline(r, picture.bounds) for r in (0, 1)]
    assert all(np.isfinite(group).all() for group in numbers)


def test_a_lab_that_has_seen_other_settings_answers_as_a_fresh_one_does():
    cache, corpus, settings = RunCache(), random_corpus(3), Settings()
    undone = [(name, getattr(settings, name)) for name in CHANGES]
    for name, value in [*CHANGES.items(), *undone]:
        settings = settings.changed(**{name: value})
        used, fresh = (
            finish(one.frame(Experiment(corpus, settings), Fraction(5, 2))).snapshot
            for one in (cache, RunCache())
        )
        assert used.weights.tobytes() == fresh.weights.tobytes(), name
        assert used.picture.points.tobytes() == fresh.picture.points.tobytes(), name


@pytest.mark.parametrize("on_axes", [False, True])
def test_the_model_of_words_gives_the_snapshots_scores(on_axes):
    corpus, settings = random_corpus(3), {"train_on_axes": on_axes, "values": "tfidf"}
    (snapshot,) = snapshots(corpus, [None], **settings)
    results = finish(train_and_score(Experiment(corpus, Settings(**settings))))
    model = results.trained.standalone()
    scores = (
        finish(model.vocabulary.vectorise(corpus.texts)) @ model.classifier.weights
        + model.classifier.bias
    )
    assert_allclose(scores, snapshot.scores, atol=1e-12)
    assert results.facts["objective"] == snapshot.measures.objective


def test_measures_equal_scikit_learns_and_keep_the_penalty_apart():
    (snapshot,) = snapshots(random_corpus(), [30], strength=0.01)
    part = snapshot.problem.validation
    chances = 1 / (1 + np.exp(-snapshot.scores[part.rows, 0]))
    truth, predicted = part.class_numbers, chances > 0.5
    macro_f1 = f1_score(truth, predicted, average="macro")
    expected = (log_loss(truth, chances), (predicted == truth).mean(), macro_f1)
    assert snapshot.measures.validation == pytest.approx(expected)
    assert snapshot.measures.penalty == pytest.approx(0.01 * (snapshot.weights**2).sum())
    assert (snapshot.wrong[part.rows] == ((chances > 0.5) != part.class_numbers)).all()


@pytest.mark.parametrize("classes", [2, 3])
def test_the_step_line_adds_up(classes):
    before, after = snapshots(random_corpus(classes), [70, 71], penalty="none", ngrams=2)
    line, corpus = after.line, after.dataset.corpus
    assert "".join(piece.text for piece in line.pieces) == corpus.texts[line.row]
    added = sum(piece.amount or 0 for piece in line.pieces)
    assert added + before.bias[line.column] == pytest.approx(line.score)
    assert line.score == pytest.approx(before.scores[line.row, line.column])
    vector = after.dataset.vectors.matrix.toarray()[line.row]
    moved = (after.weights - before.weights)[:, line.column]
    assert_allclose(moved, line.move * vector, atol=1e-12)


def test_test_texts_stay_off_the_map():
    dataset = dataset_of(random_corpus(), test_share=0.3)
    assert Part.TEST in dataset.parts
    assert dataset.map_layout.rows.tolist() == np.flatnonzero(dataset.parts != Part.TEST).tolist()


@pytest.mark.parametrize(
    ("corpus", "settings", "cause"),
    [
        (Corpus(), {}, "no texts"),
        (corpus_of(["a", "b"], [None, None]), {}, "No text has a label"),
        (corpus_of(["a", "b"], ["x", "x"]), {}, "second class"),
        (corpus_of(["...", ""], ["x", "y"]), {"ngrams": 2, "values": "tfidf"}, "no words"),
        (corpus_of(["a", "b"], ["x", "y"]), {"min_count": 1_000_000}, "Lower the minimum"),
        (corpus_of(["a", "b"], ["x", "y"], parts=[Part.TEST] * 2), {}, "in the validation set"),
    ],
)
def test_what_cannot_train_says_why(corpus, settings, cause):
    frame = finish(RunCache().frame(Experiment(corpus, Settings(**settings)), Fraction(1)))
    assert frame.snapshot is None
    with pytest.raises(Refusal, match=cause):
        frame.dataset.trainable()


@pytest.mark.parametrize("classes", [2, 3, 4])
@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
def test_both_ends_of_every_setting_give_finite_numbers(classes, penalty):
    cases = [{name: end} for name, ends in ENDS.items() for end in ends]
    cases += [{"strength": end, "learning_rate": 1000, "loss": "hinge"} for end in (0, 1000)]
    for case in cases:
        settings = {"penalty": penalty, "epochs": 1} | case
        assert_finite(snapshots(random_corpus(classes), [None], **settings)[0])


def test_the_longest_run_at_the_highest_rate_stays_finite():
    corpus = corpus_of(["good fun", "bad fun", "good fun"], ["yes", "no", "no"])
    settings = {"epochs": 10_000, "batch_size": "all", "learning_rate": 1000, "penalty": "none"}
    assert_finite(snapshots(corpus, [None], **settings)[0])
