"""Macro F1's interval and test, and the figures that are given for unbalanced classes."""

import json

import numpy as np
import pytest

from explorer.cli import main
from explorer.experiment.assessment import Assessment
from explorer.experiment.cross_validation import cross_validate
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.settings import Settings
from explorer.experiment.uncertainty import interval, p_value
from explorer.explain.comparison.sweep import STRENGTHS, best_of, run_at
from explorer.learners.catalogue import LEARNERS
from explorer.work import finish
from tests.making import corpus_of, dataset_of, random_corpus, write_table

TEXTS = 300


def guessed(multi_label, mistakes, seed):
    """The same labels each time, with random guesses in place of a share of the predictions."""

    def labels(random):
        if multi_label:
            return random.random((TEXTS, 3)) < [0.5, 0.2, 0.1]
        return np.eye(3, dtype=bool)[random.choice(3, TEXTS, p=[0.7, 0.2, 0.1])]

    truth, random = labels(np.random.default_rng(0)), np.random.default_rng(seed)
    predicted = np.where(random.random((TEXTS, 1)) < mistakes, labels(random), truth)
    return Assessment(np.arange(TEXTS), truth, np.ones(TEXTS, bool), predicted, truth)


def plain_bootstrap(found):
    """Macro F1 on 4,000 resamples, each drawn text by text."""
    rows = np.random.default_rng(9).integers(TEXTS, size=(4000, TEXTS))
    truth, predicted = found.truth[rows], found.predicted[rows]
    hits = (truth & predicted).sum(axis=1)
    return (2 * hits / (truth.sum(axis=1) + predicted.sum(axis=1))).mean(axis=1)


@pytest.mark.parametrize("multi_label", [False, True])
def test_the_interval_is_near_a_plain_bootstraps_and_repeats(multi_label):
    found = guessed(multi_label, 0.3, 1)
    ends = finish(interval(found, "macro-f1"))
    assert ends == pytest.approx(np.quantile(plain_bootstrap(found), [0.025, 0.975]), abs=0.01)
    assert ends[0] < found.macro_f1 < ends[1]
    assert finish(interval(guessed(multi_label, 0.3, 1), "macro-f1")) == ends


@pytest.mark.parametrize("mistakes", [0.3, 0.4, 0.8])
@pytest.mark.parametrize("multi_label", [False, True])
def test_the_paired_test_is_near_a_plain_bootstraps_and_repeats(multi_label, mistakes):
    one, other = guessed(multi_label, 0.3, 1), guessed(multi_label, mistakes, 2)
    gaps = plain_bootstrap(one) - plain_bootstrap(other)
    expected = 2 * min((gaps <= 0).mean(), (gaps >= 0).mean())
    found = finish(p_value(one, other, "macro-f1"))
    assert found == pytest.approx(expected, abs=0.01 + 0.1 * expected**0.5)
    assert finish(p_value(one, other, "macro-f1")) == found
    assert finish(p_value(one, one, "macro-f1")) == 1


@pytest.mark.parametrize("sample", ["urgent", "aspects"])
@pytest.mark.parametrize("learner", LEARNERS)
def test_every_learner_reports_the_same_kinds_of_figure(learner, sample, capsys):
    assert not main(["train", "--sample", sample, "--learner", learner, "--epochs", "2", "--json"])
    summary = json.loads(capsys.readouterr().out)
    for figures in (summary["train"], summary["validation"]):
        low, high = figures["macro_f1_interval"]
        assert 0 <= low <= figures["macro_f1"] <= high <= 1
        assert figures["baseline"].keys() == {"accuracy", "macro_f1"}
        assert 0 <= figures["micro_f1"] <= 1
        if sample == "urgent":
            assert figures["micro_f1"] == pytest.approx(figures["accuracy"])
        if learner == "baseline":
            assert figures["baseline"] == {name: figures[name] for name in figures["baseline"]}


def test_a_class_with_fewer_texts_than_folds_is_named(tmp_path, capsys):
    texts, labels = random_corpus().texts, ["a", "b"] * 28 + ["rare"] * 4
    experiment = Experiment(corpus_of(texts, labels), Settings(epochs=1))
    assert not finish(cross_validate(experiment, 4)).note
    note = finish(cross_validate(experiment, 5)).note
    assert "“rare” has fewer than 5 texts" in note
    table = write_table(tmp_path / "texts.csv", texts, labels)
    assert not main(["train", str(table), "--folds", "5", "--epochs", "1"])
    assert note in capsys.readouterr().err


def test_on_unbalanced_data_the_best_strength_does_not_erase_the_model():
    # Most rare texts have the cue, but most texts that have the cue are of the usual class.
    random, rare = np.random.default_rng(0), np.arange(1000) % 10 == 0
    cued = random.random(1000) < np.where(rare, 0.8, 0.25)
    words = random.integers(0, 300, (1000, 8))
    texts = [
        " ".join([*(f"w{word}" for word in row), "cue" if has_cue else ""])
        for row, has_cue in zip(words, cued, strict=True)
    ]
    corpus = corpus_of(texts, np.where(rare, "rare", "usual").tolist())
    settings = Settings(learning_rate=0.3, validation_share=0.4)
    experiment, preparer = Experiment(corpus, settings), Preparer()
    metric = dataset_of(corpus).problem.metric(settings.metric)
    trials = [finish(run_at(experiment, "strength", v, metric, None, preparer)) for v in STRENGTHS]

    def gain_over_the_baseline(metric):
        best, _ = finish(best_of(trials, metric))
        return best.validation.macro_f1 - best.validation.baseline.macro_f1

    assert gain_over_the_baseline(metric) > 0.02
    assert gain_over_the_baseline("accuracy") == 0
