"""What is said about a step of a student's own run, beside the correct step's numbers."""

import numpy as np

from explorer.engine.problem import Problem
from explorer.experiment.replay import StepComparison
from explorer.experiment.snapshot import Snapshot
from explorer.explain.step.details import StepDetails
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


def rate_note(details: StepDetails) -> str:
    assert details.replay is not None
    stated, used = details.replay.recording.rates[details.step.number - 1], details.step.rate
    if used == stated:
        return ""
    return f"With your way of adding up a batch, η here is {brief(used / stated)} times your rate."


def strength_note(details: StepDetails) -> str:
    assert details.replay is not None
    stated, used = details.replay.recording.strength, details.step.settings.strength
    if used == stated:
        return ""
    return f"Under your conventions, λ here is {brief(used / stated)} times your strength."


def update_note(details: StepDetails) -> str:
    """How the formulas relate to the table's columns of correct weights and their weights."""
    if (found := details.comparison) is None:
        return ""
    moves, bias, column = details.words.moves, details.words.bias, details.column
    worked = np.append(moves.after, bias.after if bias else 0.0)
    correct = np.append(found.correct.weights[moves.features, column], found.correct.bias[column])
    if np.allclose(worked, correct, rtol=1e-5, atol=1e-7):
        return "The formulas show the correct step. In the table, ≠ marks where yours differs."
    return (
        "The formulas show the app's way to take this step. Your loop has another convention, or "
        "breaks a tie differently. The column “correct w” follows your way."
    )
