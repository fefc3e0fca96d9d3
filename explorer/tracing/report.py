"""The paragraphs of a check's report."""

from collections.abc import Sequence

import numpy as np

from explorer.arrays import largest
from explorer.tracing.diagnosis import Diagnosis
from explorer.tracing.recording import Recording, Weights
from explorer.tracing.reference import Reference
from explorer.tracing.sentences import CONVENTIONS, MISTAKES
from explorer.tracing.steps import CheckedStep
from explorer.wording import counted

_MOST_LISTED = 5


def all_right(recording: Recording, conventions: Sequence[str]) -> list[str]:
    checked, steps = len(recording.steps), len(recording.batches)
    verdict = f"Correct. Every step is right ({counted(steps, 'step')} checked)."
    if checked < steps:
        verdict = (
            f"Correct. All {checked:,} steps that were checked are right. To save memory, the "
            f"trace kept only those of your {steps:,} steps: the first, and some later ones."
        )
    return [verdict, *_one_class_note(recording), *_conventions(conventions)]


def _one_class_note(recording: Recording) -> list[str]:
    """A poor accuracy makes a student doubt a correct loop."""
    weights, bias = recording.steps[-1].after
    scores = recording.matrix @ weights + bias
    predicted = scores[:, 0] > 0 if recording.columns == 1 else scores.argmax(axis=1)
    if len(set(predicted.tolist())) > 1 or len(set(recording.labels.tolist())) == 1:
        return []
    return [
        "Your model still predicts the same class for every text. That is not a mistake in the "
        "update. Train for more epochs, shuffle the texts, or try another learning rate."
    ]


def first_mistake(step: CheckedStep, reference: Reference, found: Diagnosis) -> list[str]:
    ours = reference.after(step)
    paragraphs = [f"Not correct yet. The first wrong step is step {step.number:,}."]
    if found.mistakes[0].name == "unexplained":
        paragraphs += _unexplained(step, ours)
    else:
        for name, case, factor in found.mistakes:
            paragraphs.append(f"Mistake ({name}): {MISTAKES[name, case].format(factor=factor)}")
    feature, column = _differences(step, ours)[0]
    paragraphs.append(
        f"{_batch(step)} Here is {_name(step.recording, feature, column)}, worked out from your "
        "own weights before this step:"
    )
    paragraphs.append(_arithmetic(step, reference, ours, feature, column))
    return paragraphs + _conventions(found.conventions)


def _conventions(names: Sequence[str]) -> list[str]:
    return [f"Convention ({name}), which is not a mistake: {CONVENTIONS[name]}" for name in names]


def _quoted(text: str, most: int = 80) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in text[:most])
    return f'"{printable}..."' if len(text) > most else f'"{printable}"'


def _batch(step: CheckedStep) -> str:
    recording, row = step.recording, int(step.rows[0])
    text = "" if recording.texts is None else f", {_quoted(recording.texts[row])},"
    label = recording.classes[recording.labels[row]]
    if step.size == 1:
        return f"Step {step.number:,} learns from row {row}{text} with the label {label}."
    return (
        f"Step {step.number:,} learns from {step.size:,} texts. The first is row {row}{text} with "
        f"the label {label}."
    )


def _name(recording: Recording, feature: int | None, column: int) -> str:
    name = "the bias"
    if feature is not None:
        named = recording.feature_name(feature)
        name = f"the weight of {named if recording.features is None else _quoted(named, 40)}"
    return name if recording.columns == 1 else f"{name} for class {recording.classes[column]}"


def _differences(step: CheckedStep, ours: Weights) -> list[tuple[int | None, int]]:
    """The (feature, column) of the weights that are furthest from ours. None is the bias."""
    gaps, tolerances = (
        np.vstack([weights, bias])
        for weights, bias in (
            (step.after.weights - ours.weights, step.after.bias - ours.bias),
            step.tolerance,
        )
    )
    wrong = np.where(np.abs(gaps) > tolerances, np.abs(gaps), 0.0)
    wrong[-1] *= 0.5  # A word is the clearer example, if both are wrong alike.
    places = [at for at in largest(wrong.ravel(), _MOST_LISTED).tolist() if wrong.flat[at]] or [0]
    pairs = (divmod(at, wrong.shape[1]) for at in places)
    return [(None if row == len(wrong) - 1 else row, column) for row, column in pairs]


def _value(weights: Weights, feature: int | None, column: int) -> float:
    return float(weights.bias[column] if feature is None else weights.weights[feature, column])


def _written(*values: float) -> list[str]:
    """With enough digits to tell the last two apart."""
    for digits in range(6, 17):
        texts = [f"{value + 0.0:.{digits}g}" for value in values]
        if texts[-1][:-1] != texts[-2][:-1] or len(texts[-1]) < digits:
            break
    return texts


def _arithmetic(
    step: CheckedStep, reference: Reference, ours: Weights, feature: int | None, column: int
) -> str:
    score_gradients = reference.score_gradients(step)
    gradient = _value(reference.gradient(step, score_gradients), feature, column)
    before, after, theirs = (
        _value(one, feature, column) for one in (step.before, ours, step.after)
    )
    penalty = after - (before - step.rate * gradient)
    before_text, after_text, their_text = _written(before, after, theirs)
    x = np.ones(step.size) if feature is None else step.matrix[:, [feature]].toarray()[:, 0]
    scores, lines = reference.scores(step), []
    for text in np.flatnonzero(x)[:_MOST_LISTED].tolist():
        error = score_gradients[text, column] + 0.0
        lines.append(
            (
                f"row {step.rows[text]}",
                f"score z = {scores[text, column]:.6g}, dloss/dz = {error:.6g}, x = {x[text]:.6g}",
            )
        )
    if np.count_nonzero(x) > _MOST_LISTED:
        lines.append(("", f"and {counted(len(np.flatnonzero(x)) - _MOST_LISTED, 'more row')}"))
    product = "dloss/dz * x" if step.size == 1 else "the batch's mean of dloss/dz * x"
    if reference.rule.batch == "summed-batch":
        product = "the batch's sum of dloss/dz * x"
    working = f"{before_text} - {step.rate:.6g} * ({gradient + 0.0:.6g})"
    if step.recording.strength and feature is not None:
        working += f" + ({penalty + 0.0:.6g} from the penalty)"
    lines += [
        ("gradient", f"{product} = {gradient + 0.0:.6g}" if x.any() else "0, as x is 0"),
        ("before", before_text),
        ("correct", f"{working} = {after_text}"),
        ("yours", their_text),
    ]
    return "\n".join(f"    {name:<10}{text}" for name, text in lines)


def _unexplained(step: CheckedStep, ours: Weights) -> list[str]:
    differences = _differences(step, ours)
    advice = "Work this step out by hand, and compare each number with your program's."
    if ((step.after.weights != 0) & (step.before.weights == 0) & ~step.in_batch).any():
        advice = (
            "It changes the weights of words that are not in its batch. Check that batch gives the "
            "rows of the X that you passed to Trace, also after you have shuffled the texts."
        )
    lines = []
    for feature, column in differences:
        correct, theirs = _written(*(_value(one, feature, column) for one in (ours, step.after)))
        name = _name(step.recording, feature, column)
        lines.append(f"    {name}: yours {theirs}, correct {correct}")
    return [
        f"This step is unexplained: the numbers do not point to any one known mistake. {advice} "
        "These differ most:",
        "\n".join(lines),
    ]
