"""The charts that compare the rows: their scores with intervals, and their learning curves."""

from collections.abc import Sequence
from math import inf

import numpy as np

from explorer.charts import (
    Axis,
    Chart,
    Curve,
    Element,
    LegendItem,
    Points,
    Rule,
    Stroke,
    Text,
    round_top,
)
from explorer.engine.settings import METRIC_NAMES, Metric
from explorer.explain.comparison.pins import FOLDS
from explorer.explain.comparison.rows import NOW, ComparedRow, RowScore
from explorer.explain.notation import notation_of
from explorer.explain.scores import axis_scale, score_text
from explorer.wording import counted

_CURVES = {
    "validation_loss": "Validation loss",
    "training_loss": "Training loss",
    "validation_accuracy": "Validation accuracy",
    "training_accuracy": "Training accuracy",
    "validation_macro_f1": "Validation macro F1",
    "training_macro_f1": "Training macro F1",
    "penalty": "Penalty term",
}
_SUMMED = {"validation_loss": "Validation loss (mean × m)", "training_loss": "Training loss (sum)"}


def interval_chart(scores: Sequence[RowScore], metric: Metric, height: float) -> Chart:
    """A dot with whiskers for each row. The y axis counts pixels, of which there are `height`."""
    scale, row_height = axis_scale(metric), height / len(scores)
    # Where the rows are too close for a title above each, its letter stands on its line.
    has_titles = len(scores) <= 5 or row_height >= 30
    elements: list[Element] = []
    values: list[float] = []
    captions = []
    for place, (row, assessment, interval) in enumerate(scores):
        y, score = height - (place + 0.5) * row_height, assessment.by(metric)
        written = score_text(score, metric)
        if has_titles:
            y -= 7
            names = [
                Text(-inf, y + 14, row.title, align="left", spare=48),
                Text(inf, y + 14, written, align="right", bold=True),
            ]
        else:
            names = [Text(-inf, y, row.key, align="left")]
        ends = scale * np.array(interval or (score, score))
        folds = [scale * fold.by(metric) for fold in row.folded.folds] if row.folded else []
        stroke = Stroke(row.colour)
        elements += [Rule(y=y), *names, Curve(ends, [y, y], stroke)]
        elements += [Curve([end, end], [y - 4, y + 4], stroke) for end in ends]
        elements.append(Points(folds, y, row.colour, radius=3.5, opacity=0.45))
        elements.append(Points(scale * score, y, row.colour, radius=6.5))
        values += [*ends, scale * score, *folds]
        captions.append(f"{row.title}, {written}")
    low, high = min(values) - 0.03 * scale, max(values) + 0.03 * scale
    if len(scores) > 5:
        low -= 0.2 * (high - low)  # Room for the letters.
    folded = any(score.row.folded for score in scores)
    kind = f"{FOLDS}-fold cross-validated" if folded else "validation"
    name = "accuracy (%)" if metric == "accuracy" else METRIC_NAMES[metric]
    title = f"{kind} {name} on {counted(len(scores[0].assessment), 'text')}"
    return Chart(
        Axis(low, high, title), Axis(0, height, ticks=()), elements, caption="; ".join(captions)
    )


def curve_titles(notation: object) -> dict[str, str]:
    """The curves that a run records, by their field."""
    return _CURVES | _SUMMED if notation_of(notation, 1).summed else _CURVES


def runs_among(rows: Sequence[ComparedRow]) -> list[ComparedRow]:
    """The rows that were trained step by step, and so have curves."""
    return [row for row in rows if row.outcome and row.outcome.trained.solution.curves is not None]


def run_stroke(row: ComparedRow) -> Stroke:
    return Stroke(row.colour, dashed=row.key == NOW)


def curves_chart(runs: Sequence[ComparedRow], field: str, notation: object) -> Chart | None:
    """One curve for each run. None if no run has taken a step yet."""
    curves, legend, heights, epochs = [], [], [], 0
    for row in runs:
        assert row.outcome is not None
        trained = row.outcome.trained
        samples = trained.solution.curves
        assert samples is not None
        if "accuracy" in field:
            heights.append(100 * samples[field])
        elif "f1" in field:
            heights.append(samples[field])
        else:
            heights.append(notation_of(notation, len(row.outcome.training)).scale * samples[field])
        stroke = run_stroke(row)
        curves.append(Curve(samples["epochs"], heights[-1], stroke))
        legend.append(LegendItem(stroke, row.title))
        epochs = max(epochs, trained.experiment.settings.epochs)
    if not any(len(values) > 1 for values in heights):
        return None
    title = curve_titles(notation)[field]
    y_title = title[0].lower() + title[1:]
    if "accuracy" in field:
        top, y_title = 100.0, f"{y_title} (%)"
    else:
        top = 1.0 if "f1" in field else round_top(*heights)
    return Chart(
        Axis(-0.02 * epochs, 1.02 * epochs, "epoch"),
        Axis(-0.04 * top, 1.06 * top, y_title),
        curves,
        legend,
        f"{title} by epoch of {', '.join(row.title for row in runs)}",
    )
