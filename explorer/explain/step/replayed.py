"""What is said about a step of a student's own run, beside the correct step's numbers."""

import numpy as np

from explorer.engine.problem import Problem
from explorer.experiment.replay import StepComparison, TraceReplay
from explorer.experiment.snapshot import Snapshot
from explorer.explain.step.working import quoted
from explorer.wording import brief, counted


def step_sentence(snapshot: Snapshot) -> str:
    """Empty unless the snapshot is of a step of a trace."""
    replay, step = snapshot.experiment.replay, snapshot.step
    if not (replay and step):
        return ""
    if snapshot.comparison:
        return _verdict(snapshot.comparison, snapshot.problem)
    return (
        "This long trace did not keep this step. The numbers here start from your weights after "
        f"step {replay.latest_known(step - 1):,}."
    )


def _verdict(comparison: StepComparison, problem: Problem) -> str:
    """Whether the step is right. If not, it names the weight that differs most."""
    weights, biases = int(comparison.wrong_weights.sum()), int(comparison.wrong_bias.sum())
    if not weights:
        return "Your bias is wrong after this step." if biases else "Your step is correct."
    theirs, correct = comparison.theirs.weights, comparison.correct.weights
    feature, column = divmod(int(np.abs(theirs - correct).argmax()), theirs.shape[1])
    name = quoted(problem.features[feature])
    if len(problem.columns) > 1:
        name = f"{name} in the class {quoted(problem.columns[column])}"
    wrong = counted(weights, "weight") + (" and the bias" if biases else "")
    return (
        f"Your step gets {wrong} wrong. For {name}, you have {brief(theirs[feature, column], 6)} "
        f"instead of {brief(correct[feature, column], 6)}."
    )


def rate_note(replay: TraceReplay, batch_size: int) -> str:
    if "summed-batch" not in replay.result.conventions or batch_size == 1:
        return ""
    return f"Your loop sums the batch, so η here is {batch_size:,} times your learning rate."


def strength_note(replay: TraceReplay, step: int) -> str:
    stated, used = replay.recording.strength, replay.rate_and_strength(step)[1]
    if used == stated:
        return ""
    return f"Under your conventions, λ here is your strength divided by {brief(stated / used)}."
