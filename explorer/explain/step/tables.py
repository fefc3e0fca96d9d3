"""A step's numbers as tables: by word, by unit, by text and by class."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.arrays import Flags, Floats
from explorer.engine.optimisers import Momentum, StatefulOptimiser, Update
from explorer.explain.step.details import WORKED_OUT, BiasMove, Layer, Phase, StepDetails
from explorer.explain.step.losses import labels_of


class StepColumn(NamedTuple):
    heading: str
    phase: Phase
    """The phase that finds these numbers."""
    values: Floats
    given: bool = False
    """Whether the phase only looks these numbers up, and so a quiz does not ask for them."""
    wrong: Flags | None = None
    """Which of a student's own numbers differ from the correct ones."""

    @property
    def asked(self) -> bool:
        return self.phase in WORKED_OUT and not self.given


class StepTableData(NamedTuple):
    heading: str
    name: Callable[[int], str]
    """Of a row. A function, since a batch may have a hundred thousand rows."""
    columns: list[StepColumn]
    followed: int | None
    """The row that the formulas are about."""
    special_rows: int = 0
    """How many rows at the top stand apart: the bias, or the mean."""

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)


def words_table(details: StepDetails, phase: Phase) -> StepTableData:
    heading = "axis" if details.dataset.input_plane else "word"
    found: tuple[Phase, Phase] = ("hidden", "backward") if details.units else ("scores", "gradient")
    return _layer_table(details, details.words, phase, heading, ("x", "vector"), *found)


def units_table(details: StepDetails, phase: Phase) -> StepTableData:
    """Forward and backward it has the units' own numbers, and otherwise those of their weights."""
    hidden, text = details.step.hidden, details.text
    assert hidden is not None
    if text is None or phase not in ("hidden", "backward"):
        return _layer_table(
            details, details.top, phase, "unit", ("h", "hidden"), "scores", "gradient"
        )
    columns = [
        StepColumn("sum a", "hidden", hidden.sums[text]),
        StepColumn("value h", "hidden", hidden.units[text]),
        StepColumn("e = ∂L/∂h", "backward", hidden.hidden_gradients[text]),
        StepColumn("d = ∂L/∂a", "backward", hidden.score_gradients[text]),
    ]
    return StepTableData("unit", details.top.names.__getitem__, columns, details.unit)


def _layer_table(
    details: StepDetails,
    layer: Layer,
    phase: Phase,
    heading: str,
    value: tuple[str, Phase],
    summing: Phase,
    descending: Phase,
) -> StepTableData:
    """The bias, then the inputs. Columns of working appear only in the phases that use them."""
    moves, bias, text = layer.moves, layer.bias or BiasMove(0, 0, 0), details.text
    x, value_phase = value
    values = np.append(details.size if text is None else 1.0, moves.values)
    before = np.append(bias.before, moves.before)
    columns = [
        StepColumn("texts with it" if text is None else f"value {x}", value_phase, values),
        StepColumn("w before", summing, before, given=True),
    ]
    if text is not None and phase == summing:
        columns.append(StepColumn(f"{x}·w", summing, values * before))
    if text is not None and phase == descending and details.size > 1:
        slope = "d" if descending == "backward" else "δ"
        columns.append(StepColumn(f"{slope}·{x}", descending, values * layer.score_gradients[text]))
    gradient = details.notation.scale * np.append(bias.gradient, moves.gradient)
    columns.append(StepColumn("gradient g", descending, gradient))
    if layer.update is None:
        is_cumulative = details.step.settings.penalty == "l1" and not details.replay
        if is_cumulative and phase in ("penalty", "update"):
            columns.append(StepColumn("limit", "penalty", np.append(0.0, moves.owed)))
        if details.step.settings.penalty != "none":
            columns.append(StepColumn("penalty r", "penalty", np.append(0.0, moves.penalty)))
    elif phase in ("penalty", "moments", "update"):
        columns = _moment_columns(details, layer.update, phase, *columns[1:])
    if layer.update is None or phase != "moments":
        columns.append(StepColumn("w after", "update", np.append(bias.after, moves.after)))
    if found := details.comparison:
        column, cut = details.column, (moves.features, details.column)
        theirs = np.append(found.theirs.bias[column], found.theirs.weights[cut])
        wrong = np.append(found.wrong_bias[column], found.wrong_weights[cut])
        correct = np.append(found.correct.bias[column], found.correct.weights[cut])
        columns[-1] = StepColumn("correct w", "update", correct)
        columns.append(StepColumn("your w", "update", theirs, given=True, wrong=wrong))
        if phase == "update":
            del columns[0]  # The update does not use x, and a small window needs the room.
    return _with_names(details, layer, heading, columns)


def _with_names(
    details: StepDetails, layer: Layer, heading: str, columns: list[StepColumn]
) -> StepTableData:
    """Each of `columns` starts with the bias's value, which is left out if there is no bias."""
    bias_rows = 1 if layer.bias else 0

    def name(row: int) -> str:
        return "bias b" if row < bias_rows else layer.names[layer.moves.features[row - bias_rows]]

    shown = [
        column._replace(
            heading=details.notation.plain(column.heading),
            values=column.values[1 - bias_rows :],
            wrong=None if column.wrong is None else column.wrong[1 - bias_rows :],
        )
        for column in columns
    ]
    followed = None if layer.followed is None else layer.followed + bias_rows
    return StepTableData(heading, name, shown, followed, special_rows=bias_rows)


def _moment_columns(
    details: StepDetails, update: Update, phase: Phase, before: StepColumn, gradient: StepColumn
) -> list[StepColumn]:
    optimiser, penalised = details.step.optimiser, StepColumn("g + 2λw", "penalty", update.gradient)
    assert isinstance(optimiser, StatefulOptimiser)
    gradients = [gradient, penalised] if optimiser.penalty == "l2" else [gradient]
    if phase == "penalty":
        return [before, *gradients]
    columns = [gradients[-1]] if phase == "moments" else [before, gradients[-1]]
    for symbol, was, now in zip(optimiser.moment_names, update.before, update.after, strict=True):
        if phase == "moments":
            columns.append(StepColumn(f"{symbol} before", "moments", was, given=True))
        name = optimiser.moment_names[symbol] + " " if len(update.after) == 1 else ""
        columns.append(StepColumn(name + symbol, "moments", now))
    if not isinstance(optimiser, Momentum):
        columns.append(StepColumn("step size r", "moments", update.reach))
    return columns


def texts_table(details: StepDetails, phase: Phase) -> StepTableData:
    """The mean or the sum, then each text of the batch."""
    columns = _by_score(details, np.s_[:, details.column], details.losses)
    texts = details.dataset.corpus.texts
    name, total = ("sum", np.sum) if details.notation.summed else ("mean", np.mean)
    return StepTableData(
        "text",
        lambda row: f"{row}. {texts[details.rows[row - 1]][:200]}" if row else name,
        [
            column._replace(values=np.append(total(column.values), column.values))
            for column in columns
        ],
        0 if details.text is None else details.text + 1,
        special_rows=1,
    )


def classes_table(details: StepDetails, phase: Phase) -> StepTableData:
    """Each class's numbers for the chosen text."""
    text = details.text or 0
    losses = details.column_losses(text) if details.step.loss.by_column else None
    columns = _by_score(details, np.s_[text, :], losses)
    return StepTableData("class", details.problem.columns.__getitem__, columns, details.column)


TABLES = {
    "words": words_table,
    "units": units_table,
    "texts": texts_table,
    "classes": classes_table,
}


def tables_for(details: StepDetails, phase: Phase) -> list[str]:
    """The tables that apply, with the one that suits `phase` first."""
    words = ["words", "units"] if details.units else ["words"]
    whole = details.text is None
    if phase in ("scores", "gradient", "hidden", "backward"):
        words.reverse()
    texts = ["texts"] if details.size > 1 else []
    classes = ["classes"] if len(details.problem.columns) > 1 and not whole else []
    if phase == "pick" or (phase == "scores" and whole):
        return texts + words + classes
    return classes + texts + words if phase in ("squash", "loss") else words + texts + classes


def _by_score(
    details: StepDetails, cut: tuple[int | slice, int | slice], losses: Floats | None
) -> list[StepColumn]:
    step, targets = details.step, details.targets[cut]
    weights = details.class_weights
    return [
        StepColumn("label y", "pick", labels_of(details, targets)),
        *([] if weights is None else [StepColumn("weight c", "pick", weights[cut])]),
        StepColumn("score z", "scores", step.scores[cut]),
        StepColumn("probability p", "squash", details.probabilities[cut]),
        *([] if losses is None else [StepColumn("loss L", "loss", losses)]),
        StepColumn("δ = ∂L/∂z", "gradient", step.score_gradients[cut]),
    ]
