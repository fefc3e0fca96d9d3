"""Contributions add up to the score, and a weight's history to the weight."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer

from explorer.engine.plan import Intervention, SetWeight
from explorer.engine.trainer import Trainer
from explorer.experiment.experiment import Experiment
from explorer.experiment.run_cache import RunCache
from explorer.experiment.settings import Settings
from explorer.explain.prediction.sentence import explain, read_sentence
from explorer.explain.weights.choosing import OneWeight, strongest_word
from explorer.explain.weights.history import Replay
from explorer.work import finish
from tests.making import corpus_of, random_corpus, snapshots

MODELS = [(2, "sigmoid", False), (2, "softmax", False), (3, "sigmoid", False)]
MODELS += [(3, "softmax", False), (3, "sigmoid", True)]
EXTRAS = [{}, {"ngrams": 2, "values": "tfidf", "batch_size": 7, "schedule": "inverse"}]
EXTRAS += [{"train_on_axes": True, "plane": "features", "batch_size": "all", "epochs": 14}]
EVERY_WAY = pytest.mark.parametrize(
    ("model", "loss", "penalty", "extras"),
    list(product(MODELS, ["cross-entropy", "hinge"], ["none", "l1", "l2"], EXTRAS)),
)


def meddled_run(model, loss, penalty, extras):
    """A run with weights set by hand and settings changed, at a few steps in no order."""
    classes, output, multi_label = model
    corpus, cache = random_corpus(classes, texts=40, multi_label=multi_label), RunCache()
    settings = Settings(output=output, loss=loss, penalty=penalty, strength=0.02, epochs=3)
    settings = settings.changed(**extras)
    problem = finish(cache.dataset(Experiment(corpus, settings))).trainable()

    def by_hand(step, feature, value):
        weight = SetWeight(feature=feature, column=problem.columns[-1], value=value)
        return Intervention(step=step, weights=(weight,))

    changes = (
        by_hand(0, problem.features[0], 0.5),
        by_hand(2, "not a word", 9),
        by_hand(4, problem.features[1], -2),
        by_hand(5, None, 0.3),
        Intervention(step=7, settings={"strength": 0.05, "learning_rate": 0.3}),
        Intervention(step=9, settings={"penalty": "l2" if penalty == "l1" else "l1"}),
        Intervention(step=11, settings={"penalty": penalty, "learning_rate": 0.2}),
    )
    experiment = Experiment(corpus, settings, changes)
    plan = experiment.plan(problem)
    steps = (3, 4, plan.last_step, 0, 10, plan.last_step - 1)
    return [finish(cache.frame(experiment, plan.epochs_at(step))).snapshot for step in steps]


@EVERY_WAY
def test_pushes_penalty_and_changes_by_hand_add_up_to_the_weight(model, loss, penalty, extras):
    run = meddled_run(model, loss, penalty, extras)
    problem, last = run[0].problem, len(run[0].problem.columns) - 1
    for word, column in product({None, 0, 1, strongest_word(run[2])}, {0, last}):
        replay = Replay(problem, run[0].plan, OneWeight(word, column))
        for snapshot in run:
            history = finish(replay.history(snapshot))
            weight = (snapshot.bias if word is None else snapshot.weights[word])[column]
            total = history.pushes + history.penalty + (history.by_hand or 0)
            assert total == pytest.approx(weight, abs=1e-12)
            assert history.curve[2, snapshot.step] == pytest.approx(weight, abs=1e-12)
            assert history.amounts.sum() == pytest.approx(history.pushes, abs=1e-12)
        assert (history.by_hand is not None) == (column == last and word in (None, 0, 1))


@EVERY_WAY
def test_contributions_and_tints_add_up_to_the_score_on_the_map(model, loss, penalty, extras):
    snapshot = meddled_run(model, loss, penalty, extras)[2]
    for place in (0, 7):
        text = snapshot.dataset.corpus.texts[snapshot.map_layout.rows[place]]
        sentence = finish(read_sentence(snapshot.dataset, text))
        for column, score in enumerate(snapshot.scores[place]):
            why = explain(sentence, snapshot, column)
            tints = sum(piece.amount or 0 for piece in why.pieces)
            totals = [why.contributions.sum() + why.bias, tints + why.bias, why.scores[column]]
            assert_allclose(totals, score, atol=1e-12)


def test_a_history_worked_by_hand():
    corpus = corpus_of(["good good", "bad"], ["yes", "no"])
    settings = {"learning_rate": 0.5, "strength": 0.1, "shuffle": False}
    (snapshot,) = snapshots(corpus, [2], **settings)
    good = OneWeight(snapshot.problem.features.index("good"), 0)
    history = finish(Replay(snapshot.problem, snapshot.plan, good).history(snapshot))
    # The first text pushes by 0.5 × 2 × ½. The second step's decay takes 2 × 0.5 × 0.1 of that.
    assert (history.rows.tolist(), history.times.tolist()) == ([0], [1])
    assert (history.pushes, history.penalty, history.weight) == pytest.approx((0.5, -0.05, 0.45))


def test_a_long_replay_resumes_and_stays_small(monkeypatch):
    early, late, back = snapshots(random_corpus(), [9000, 9010, 8990], epochs=250)
    replay = Replay(late.problem, late.plan, OneWeight(strongest_word(late), 0))
    finish(replay.history(early))
    taken, trace = [], Trainer.trace

    def counting(trainer, *given):
        found = trace(trainer, *given)
        taken.extend(found.steps)
        return found

    monkeypatch.setattr(Trainer, "trace", counting)
    finish(replay.history(late))
    assert taken == list(range(9001, 9011))
    history = finish(replay.history(back))
    assert len(taken) < 1000
    assert history.pushes + history.penalty == pytest.approx(history.weight, abs=1e-10)
    assert 1000 < history.curve.shape[1] <= 4000
    assert len(set(np.diff(history.curve[0]))) == 1


def test_a_new_sentence_has_scikit_learns_values_and_its_unknown_words_named():
    texts = ["a good film", "not good at all", "a dull film"]
    (snapshot,) = snapshots(corpus_of(texts, ["y", "n", "n"]), [None], values="tfidf", ngrams=2)
    typed = "Not good, not a GOOD zebra film"
    sentence = finish(read_sentence(snapshot.dataset, typed))
    outsider = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+").fit(texts)
    values = zip(
        outsider.get_feature_names_out(), outsider.transform([typed]).toarray()[0], strict=True
    )
    expected = {name: value for name, value in values if value}
    assert dict(zip(sentence.features, sentence.values, strict=True)) == pytest.approx(expected)
    assert sentence.unknown == ["zebra"]


def test_a_word_of_a_long_text_is_tinted_by_its_own_share():
    (snapshot,) = snapshots(corpus_of(["good", "bad"], ["y", "n"]), [None])
    why = explain(finish(read_sentence(snapshot.dataset, "good " * 3000)), snapshot)
    assert why.pieces[0].amount == pytest.approx(why.weights[0])
    corpus = corpus_of(["good " * 3000, "bad"], ["y", "n"])
    (third,) = snapshots(corpus, [3], shuffle=False)
    weight = third.record.before.frozen().weights[third.problem.features.index("good"), 0]
    assert third.line.pieces[0].amount == pytest.approx(weight)


@pytest.mark.parametrize("penalty", ["l1", "l2"])
def test_a_historys_penalty_is_the_sum_of_the_optimisers_moves(penalty):
    (end,) = snapshots(random_corpus(3), [100], penalty=penalty, strength=0.02)
    trainer, word, total = Trainer(end.problem, end.plan), strongest_word(end), 0.0
    for _ in range(100):
        record = trainer.record_step()
        step = record.step
        total += step.optimiser.penalty_moves(record.before, record.after, [word], step.rate)[0, 1]
    history = finish(Replay(end.problem, end.plan, OneWeight(word, 1)).history(end))
    assert total != 0
    assert history.penalty == pytest.approx(total, abs=1e-12)


def test_a_snapshots_arrays_are_read_only():
    (run,) = snapshots(random_corpus(), [3])
    for array in (run.weights, run.bias, run.scores, run.wrong, run.samples, run.picture.points):
        with pytest.raises(ValueError, match="read-only"):
            array[...] = array
