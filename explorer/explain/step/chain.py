"""A step in one line: the numbers that lead from its text to the update."""

import math

from explorer.engine.optimisers import SGD
from explorer.engine.trainer import Step
from explorer.experiment.snapshot import Snapshot
from explorer.experiment.step_line import StepLine
from explorer.explain.notation import USUAL, Notation
from explorer.wording import brief, factor, figure, in_full, one_line


def label_sentence(snapshot: Snapshot, line: StepLine, notation: Notation) -> str:
    labels = snapshot.dataset.corpus.labels[line.row] or ()
    names = one_line(", ".join(f"“{label}”" for label in labels), 60)
    target = brief(line.target if notation.theta else max(0, line.target))
    y = "" if notation == USUAL else f" (y = {target})"
    if not labels:
        return f"No label applies to this text{y}."
    return f"The label is {names}{y}." if len(labels) == 1 else f"The labels are {names}{y}."


def links_of(
    snapshot: Snapshot, line: StepLine, step: Step, notation: Notation, *, rounded: bool
) -> list[tuple[str, str]]:
    settings, softmax = step.settings, snapshot.problem.output == "softmax"
    number, small = (figure, factor) if rounded else (in_full, in_full)
    sign = "(2y − 1)" if notation.summed else "y"
    if settings.loss == "cross-entropy" and (softmax or not notation.theta):
        squash = "softmax(z)" if softmax else "σ(z)"
        middle = (f"p = {squash}", number(line.probability))
    elif settings.loss == "squared":
        middle = (f"target {sign}", brief(line.target))
    else:
        middle = (
            "margin over best wrong class" if softmax else f"margin {sign}·z",
            number(line.margin),
        )
    summed = step.loss.by_column and len(snapshot.bias) > 1

    weighted = "" if line.class_weight is None else f" × class weight {brief(line.class_weight)}"
    rule, update = _update(line, step, rounded=rounded)
    if snapshot.experiment.replay:
        rule = "correct update, then L1" if settings.penalty == "l1" else "correct update"
    inputs = "h" if step.hidden else "x"
    bias = " + b" if settings.bias else ""
    return [
        ("features x", f"{line.features:,} in use"),
        (notation.plain(f"score z = {inputs}·w{bias}"), number(line.score)),
        middle,
        ("loss over all classes" if summed else f"loss{weighted}", number(line.loss)),
        (f"∂loss/∂z{weighted}" if weighted else "gradient ∂loss/∂z", small(line.slope)),
        (notation.plain(rule), notation.plain(update)),
    ]


def _update(line: StepLine, step: Step, *, rounded: bool) -> tuple[str, str]:
    """Its name, and the rule with this step's numbers where one number serves every word."""
    settings, optimiser = step.settings, step.optimiser
    if step.hidden:
        return f"update by {optimiser.title}", "uses backpropagation"
    if not isinstance(optimiser, SGD):
        return f"update by {optimiser.title}", optimiser.formula
    kept, rule = "w", "update"
    if settings.penalty == "l2" and settings.strength:
        kept = f"{_decay(optimiser, step.rate, rounded=rounded)}·w"
        rule = "update (L2 shrinks w a little)"
    elif settings.penalty == "l1":
        shrinkage = (brief if rounded else in_full)(step.rate * settings.strength)
        rule = f"update, then L1 shrinks w by {shrinkage}"
    size = (factor if rounded else in_full)(abs(line.move))
    moved = f" {'−' if line.move < 0 else '+'} {size}·x" if line.move else ""
    other_texts = " + …" if line.batch_size > 1 else ""
    return rule, f"w ← {kept}{moved}{other_texts}"


def _decay(optimiser: SGD, rate: float, *, rounded: bool) -> str:
    """The factor of weight decay. If it would round to nearly 1, it is written as 1 − x."""
    decay, lost = optimiser.decay(rate), 2 * rate * optimiser.strength
    if lost >= 0.01:
        return brief(decay) if rounded else in_full(decay)
    if math.isclose(lost, round(lost, 4)):
        return brief(decay)
    return f"(1 − {brief(lost, 3) if rounded else in_full(lost)})"
