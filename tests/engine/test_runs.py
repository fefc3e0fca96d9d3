from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.engine.model import TrainableModel
from explorer.engine.plan import Intervention, Plan, SetWeight
from explorer.engine.run import Checkpoints, Run, train
from explorer.engine.settings import TrainSettings
from explorer.work import finish
from tests.making import problem_of, random_counts

SIZES = st.integers(1, 14) | st.just("all")


@given(st.integers(1, 12), SIZES, st.dictionaries(st.integers(0, 20), SIZES, max_size=4))
def test_the_plan_equals_counting_step_by_step(texts, size, changes):
    interventions = [Intervention(step=s, settings={"batch_size": n}) for s, n in changes.items()]
    plan, seen = Plan(texts, TrainSettings(batch_size=size, epochs=3), interventions), [0]
    for step in range(60):
        size = changes.get(step, size)
        seen.append(seen[-1] + min(texts if size == "all" else size, texts - seen[-1] % texts))
    assert [plan.seen(step) for step in range(61)] == seen
    assert plan.last_step == seen.index(3 * texts)
    for count in range(seen[-1] + 1):
        assert plan.step_at(Fraction(count, texts)) == np.searchsorted(seen, count)
    for step in range(40):
        assert plan.epoch_end(step) == next(s for s in range(step + 1, 61) if seen[s] % texts == 0)


def state(weights):
    return weights.frozen().weights.tobytes(), weights.frozen().bias.tobytes()


@pytest.mark.parametrize("penalty", ["none", "l1", "l2"])
@pytest.mark.parametrize(("output", "classes"), [("sigmoid", 2), ("softmax", 3)])
@pytest.mark.parametrize("size", [1, 7])
def test_a_step_is_bit_identical_however_it_is_reached(output, classes, penalty, size):
    problem = problem_of(*random_counts(classes, texts=110), output, validation=10)
    changes = [
        Intervention(step=40, settings={"strength": 0.02}),
        Intervention(step=70, weights=[SetWeight(feature="w2", column="c1", value=3)]),
    ]
    plan = Plan(100, TrainSettings(penalty=penalty, strength=0.01, batch_size=size), changes)
    end, random = plan.last_step, np.random.default_rng(0)

    stepped, states = Run(problem, plan), []
    for step in range(end + 1):
        finish(stepped.reach(step))
        states.append(state(stepped.trainer.model))

    leapt, in_slices, scrubbed = (Run(problem, plan) for _ in range(3))
    finish(leapt.reach(end))
    while in_slices.step < end:
        finish(in_slices.reach(end, seconds=1e-9))
        assert state(in_slices.trainer.model) == states[in_slices.step]
    for goal in [41, 40, 70, 0, *random.integers(0, end, 8).tolist(), end]:
        next(scrubbed.reach(int(random.integers(end))), None)  # Begun, then cancelled.
        finish(scrubbed.reach(goal))
        assert state(scrubbed.trainer.model) == states[goal]
        assert goal == 0 or scrubbed.record.step.number == goal

    assert state(finish(train(problem, plan, end)).model) == states[end]
    assert state(leapt.trainer.model) == states[end]
    for run in (leapt, in_slices, scrubbed):
        assert run.curves.samples.tobytes() == stepped.curves.samples.tobytes()
    assert set(range(11)) <= set(stepped.curves.samples["epochs"])


def test_thinned_checkpoints_stay_within_their_room_and_span_the_run():
    weights = TrainableModel(500_000, 2, flat=False, has_bias=True)
    checkpoints = Checkpoints(gap=1)
    for step in range(1, 65):
        weights.stored[0] = step
        checkpoints.offer(step, weights)
        assert len(checkpoints) * weights.stored.nbytes <= 48_000_000
    step, kept = checkpoints.latest_before(40)
    assert 20 < step < 40
    assert kept.stored[0, 0] == step
