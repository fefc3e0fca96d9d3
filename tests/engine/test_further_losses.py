"""Where a loss cannot be used, and where it blows up."""

import re
from fractions import Fraction

import numpy as np
import pytest

from explorer.engine.plan import Intervention, Plan, SetWeight
from explorer.engine.run import Run, train
from explorer.engine.settings import TrainSettings
from explorer.engine.trainer import Diverged
from explorer.errors import Refusal
from explorer.experiment.experiment import Experiment, from_step
from explorer.experiment.preparing import Preparer
from explorer.experiment.run_cache import RunCache
from explorer.experiment.settings import Settings
from explorer.experiment.training import fit
from explorer.explain.comparison.sweep import run_at
from explorer.explain.seeking import best_validation, next_mistake
from explorer.explain.weights.choosing import OneWeight
from explorer.explain.weights.history import Replay
from explorer.work import finish
from tests.making import problem_of, random_corpus, random_counts, snapshots, trained


@pytest.mark.parametrize("loss", ["log", "ranking"])
def test_softmax_is_implied_and_sigmoid_is_refused(loss):
    pair, several = random_corpus(), random_corpus(3, multi_label=True)
    assert finish(fit(Experiment(pair, Settings(loss=loss)))).output == "softmax"
    for experiment, cure in (
        (Experiment(pair, Settings(loss=loss, output="sigmoid")), "Choose softmax"),
        (Experiment(several, Settings(loss=loss)), "several labels"),
        (from_step(Experiment(pair, Settings()), 5, {"loss": loss}, ()), "at step 5"),
    ):
        with pytest.raises(Refusal, match=cure):
            finish(fit(experiment))
        frame = finish(RunCache().frame(experiment, Fraction(1)))
        assert frame.snapshot is None
        assert cure in frame.dataset.trouble
    three = from_step(Experiment(random_corpus(3), Settings()), 5, {"loss": loss}, ())
    assert finish(RunCache().frame(three, Fraction(1))).snapshot.settings.loss == loss


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
@pytest.mark.parametrize(("size", "rate"), [(1, 1.5), (4, 3), ("all", 2), (1, 1000)])
def test_a_run_diverges_at_one_step_however_it_is_reached(output, size, rate):
    problem = problem_of(*random_counts(texts=30), output)
    settings = TrainSettings(loss="squared", batch_size=size, learning_rate=rate, epochs=500)
    plan = Plan(30, settings)
    with pytest.raises(Diverged, match="Lower the learning rate") as caught:
        finish(train(problem, plan, plan.last_step))
    stop, leaping, stepping = caught.value.stop, Run(problem, plan), Run(problem, plan)
    finish(leaping.reach(plan.last_step))
    for step in range(1, stop.step + 3):
        finish(stepping.reach(step))
        assert (np.abs(stepping.record.step.scores).max() > 1e6) == (step >= stop.step)
    for goal in (1, plan.last_step):
        finish(stepping.reach(goal))
    for run in (leaping, stepping):
        assert (run.step, run.stopper.stop) == (stop.step, stop)
        assert np.array_equal(
            run.trainer.model.frozen().weights, caught.value.trainer.model.frozen().weights
        )
        assert np.isfinite(run.trainer.measures().objective)
    cure = float(re.search(r"At ([\d.e-]+), no step", stop.reason)[1])
    weights, _ = trained(problem, loss="squared", batch_size=size, learning_rate=cure, epochs=50)
    assert np.abs(weights).max() < 3


def test_a_huge_weight_set_by_hand_is_no_divergence():
    huge = Intervention(step=0, weights=[SetWeight(feature="w1", column="c1", value=1e9)])
    problem = problem_of(*random_counts(), "sigmoid")
    assert trained(problem, [huge], loss="squared", learning_rate=0.02)[0].max() < 1e9


def test_replays_end_where_the_run_does():
    settings = {"loss": "squared", "learning_rate": 2}
    (start,) = snapshots(random_corpus(), [0], **settings)
    (end,) = snapshots(random_corpus(), [None], **settings)
    assert start.stop is None
    assert end.stop.diverged
    assert finish(best_validation(start)) <= end.step
    assert finish(next_mistake(start)) <= end.step
    history = finish(Replay(end.problem, end.plan, OneWeight(0, 0)).history(end))
    assert history.pushes + history.penalty == pytest.approx(history.weight)
    strength = end.settings.strength
    trial = finish(run_at(end.experiment, "strength", strength, "accuracy", None, Preparer()))
    assert end.stop
    assert trial.diverged
    assert trial.validation is None


@pytest.mark.parametrize(
    ("loss", "margins", "shaded"),
    [("perceptron", 0, False), ("squared", 0, False), ("log", 0, True), ("ranking", 2, False)],
)
def test_margins_and_shading_appear_only_where_true(loss, margins, shaded):
    (snapshot,) = snapshots(random_corpus(), [20], loss=loss, learning_rate=0.02)
    assert (len(snapshot.picture.margins), snapshot.picture.shaded) == (margins, shaded)
