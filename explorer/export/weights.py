"""The table of weights: writing it, and starting a run from one.

It has one row per input and one column per score. Each hidden unit of a network has both: a column
for its weights from the features, and a row for its weights to the classes. The cells that stand
for no weight are empty.
"""

import csv
import io
import math
import re
from pathlib import Path

from explorer.engine.network import unit_name
from explorer.engine.plan import LARGEST_WEIGHT, Intervention, SetWeight
from explorer.engine.problem import Problem
from explorer.errors import Option, Refusal, message
from explorer.experiment.experiment import Experiment
from explorer.experiment.preparing import Preparer
from explorer.experiment.snapshot import Snapshot
from explorer.explain.weights.choosing import BIAS
from explorer.features.other_columns import feature_of
from explorer.features.settings import TokenSettings
from explorer.features.tokens import typed_term
from explorer.files import csv_rows, replacing, unguard
from explorer.work import Progress, Work

_NUMBERS_A_SLICE = 2000


def write_weights(snapshot: Snapshot, path: Path) -> Work[None]:
    """First the bias, then one row per feature, then one row per hidden unit."""
    problem, layers = snapshot.problem, snapshot.model.layers
    units = [unit_name(unit) for unit in range(snapshot.settings.hidden)]
    rows_a_slice = math.ceil(_NUMBERS_A_SLICE / len(layers[0].bias))
    rest = [""] * len(problem.columns) if units else []
    with replacing(path) as temporary, csv_rows(temporary) as add:
        add(["feature", *(f"({unit})" for unit in units), *problem.columns])
        add([BIAS, *(bias for layer in layers for bias in layer.bias.tolist())])
        for index, feature in enumerate(problem.features):
            if index % rows_a_slice == 0:
                yield Progress("Writing the weights", index / len(problem.features))
            add([feature, *layers[0].weights[index].tolist(), *rest])
        for unit, weights in zip(units, layers[-1].weights, strict=False):
            add([f"({unit})", *[""] * len(units), *weights.tolist()])


def with_start_weights(experiment: Experiment, path: Path) -> Work[tuple[Experiment, str]]:
    """The table's weights in place of any that were set at step 0, and a note on what was read."""
    if (settings := experiment.settings).learner != "sgd":
        raise Refusal(
            f"Only SGD can start from given weights, but the learner is {settings.learner}."
        )
    (_, heading), *rows = _read_rows(path)
    dataset = yield from Preparer().prepare(experiment.corpus, settings, with_map=False)
    problem = dataset.trainable()
    units = {f"({unit_name(unit)})": unit_name(unit) for unit in range(settings.hidden)}
    columns = _columns([unguard(name) for name in heading[1:] if name], problem, units, path.name)
    known, weights = {*problem.features, *units}, []
    if settings.bias:
        known.add(BIAS)
    seen, unknown = set[str](), list[str]()
    taken = {_feature(unguard(cells[0]), known) for _, cells in rows}
    for count, (line, (name, *cells)) in enumerate(rows):
        if count * len(columns) % _NUMBERS_A_SLICE < len(columns):
            yield Progress("Reading the weights", count / len(rows))
        where, name = f"{path.name}, line {line:,}", _feature(unguard(name), known)
        # Several rows may have the same stem, and only one of them can give it a weight.
        if name not in known and (term := _term(name, settings)) in known and term not in taken:
            taken.add(name := term)
        if name in seen:
            raise Refusal(
                f"{where}: “{name[:40]}” has a row already. Keep only one of the two rows."
            )
        if "".join(cells[len(columns) :]).strip():
            raise Refusal(f"{where} has more cells than the heading. Use a point for decimals.")
        seen.add(name)
        given = [
            (column, sign * _number(cell, where))
            for (column, sign), cell in zip(columns, cells, strict=False)
            if cell.strip()
        ]
        if name not in known:
            # Such a weight is kept. It applies if the feature comes back, and marking reports it.
            given = [(column, value) for column, value in given if value]
            unknown += [name] * bool(given)
            if name == BIAS or (units and any(column not in units for column, _ in given)):
                continue
        for column, value in given:
            if units and name != BIAS and (name in units) == (column in units):
                raise Refusal(
                    f"{where}: A feature can have weights only for hidden units, and a hidden "
                    "unit only for classes. Leave the other cells empty."
                )
            # A linear model starts at 0 anyway.
            if value or units:
                weights.append(
                    SetWeight(
                        feature=None if name == BIAS else units.get(name, name),
                        column=units.get(column, column),
                        value=value,
                        layer=("hidden" if column in units else "output") if units else None,
                    )
                )
    if seen != {BIAS} and not seen & known - {BIAS}:
        raise Refusal(
            f"No row of {path.name} names a feature of these texts. Check its first column."
        )
    note = f"The run starts from the weights in {path.name}."
    if unknown:
        some = ", ".join(name[:30] for name in unknown[:5]) + (", …" if len(unknown) > 5 else "")
        note += (
            f" The model does not have {len(unknown):,} of the file's features, "
            f"so their weights have no effect: {some}."
        )
    start = next(
        (change for change in experiment.interventions if not change.step), Intervention(step=0)
    )
    start = start.model_copy(update={"weights": tuple(weights)})
    later = (change for change in experiment.interventions if change.step)
    changes = (start, *later) if start.weights or start.settings else tuple(later)
    return Experiment(experiment.corpus, settings, changes), note


def _read_rows(path: Path) -> list[tuple[int, list[str]]]:
    """Each with its line. The heading's first comma, semicolon or tab is the separator."""
    from explorer.reading.file import File  # The app starts without the reader.
    from explorer.reading.options import ReadOptions
    from explorer.reading.sources import ByteSource

    text = File(ByteSource(path), ReadOptions()).text
    separator = re.search(r"[,;\t]|$", text)
    assert separator is not None
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator[0] or ",", skipinitialspace=True
    )
    try:
        rows = [(reader.line_num, row) for row in reader if "".join(row).strip()]
    except csv.Error as error:
        raise Refusal(f"{path.name} cannot be read as CSV: {error}.") from None
    if len(rows) < 2:
        raise Refusal(
            f"{path.name} has no weights. It needs a row of headings, then one row per feature."
        )
    return rows


def _feature(name: str, known: set[str]) -> str:
    """As it is written or, failing that, as the vocabulary would spell it."""
    return next(
        (
            spelling
            for spelling in (name, name.strip().lower(), feature_of(name.strip()))
            if spelling in known
        ),
        name,
    )


def _term(name: str, settings: TokenSettings) -> str:
    """With its words stemmed and marked as negated, if the texts' words are."""
    if not (settings.negation or settings.stem != "none") or not name[:1].isalnum():
        return name
    term = typed_term(name, settings)
    return term if len(term.split()) == len(name.split()) else name


def _columns(
    names: list[str], problem: Problem, units: dict[str, str], source: str
) -> list[tuple[str, int]]:
    """The model's column for each of the table's, and the sign of its weights there."""
    if not names:
        raise Refusal(
            f"{source} has no column of weights. Give each feature's name, then its weights."
        )
    if names[0] not in problem.classes and re.fullmatch(r"[-+−]?[\d.,]+", names[0]):
        raise Refusal(f"{source} starts with a weight. Give it a heading, such as feature,weight.")
    if (wanted := sum(name.startswith("(unit ") for name in names)) != len(units):
        raise Refusal(
            message(
                "{source} has weights for {wanted} hidden units, but the model has {units}. Set "
                "{option}.",
                source=source,
                wanted=wanted,
                units=len(units),
                option=Option("hidden", str(wanted)),
            )
        )
    scored = [name for name in names if name not in units]
    if problem.shares_a_column and len(scored) == 1:
        # One sigmoid: a column for the other class counts against it, and any other name will do.
        sign = -1 if scored[0] == problem.classes[0] else 1
        return [(name, 1) if name in units else (problem.columns[0], sign) for name in names]
    for name in scored:
        if name not in problem.classes or scored.count(name) > 1:
            classes = ", ".join(name[:30] for name in problem.classes[:8])
            raise Refusal(
                f"{source} has a column “{name[:40]}”. The heading of each column must be a "
                f"different one of these classes: {classes}."
            )
    if problem.shares_a_column:
        raise Refusal(
            message(
                "{source} has a column for each class, but a two-class model with a sigmoid has "
                "only one column of weights. Set {--output softmax}.",
                source=source,
            )
        )
    return [(name, 1) for name in names]


def _number(cell: str, where: str) -> float:
    try:
        if abs(value := float(cell.replace("−", "-").replace(",", "."))) <= LARGEST_WEIGHT:
            return value
    except ValueError:
        pass
    raise Refusal(
        f"{where}: “{cell[:30]}” is not a weight. Give a number such as -1.5, between "
        f"-{LARGEST_WEIGHT:,.0f} and {LARGEST_WEIGHT:,.0f}."
    )
