"""The ROC and precision-recall curves of a yes-or-no question, with a dot at the threshold."""

from typing import NamedTuple

import numpy as np

from explorer.charts import Axis, Chart, Curve, Points, Stroke
from explorer.engine.metrics import ThresholdCurves, ratio
from explorer.explain.evaluation import Evaluation
from explorer.wording import number

_TICKS = [(0.0, "0"), (0.5, "0.5"), (1.0, "1")]
_GUESSING = Stroke("faint", 1.0, dashed=True)


class Rates(NamedTuple):
    """At the threshold in use, for the class in focus."""

    false_positive_rate: float
    recall: float
    precision: float
    positive_share: float
    """The share of the texts that have the class, which is the precision of guessing."""


def rates_at_threshold(evaluation: Evaluation) -> Rates:
    place, texts = evaluation.focus_place, len(evaluation.rows)
    true_positives = evaluation.confusion[place, place]
    positives = evaluation.confusion[place].sum()
    predicted_positives = evaluation.confusion[:, place].sum()
    # Texts of a class that the model lacks are negatives too.
    rates = ratio(
        [predicted_positives - true_positives, true_positives, true_positives, positives],
        [texts - positives, positives, predicted_positives, texts],
    )
    return Rates(*rates.tolist())


def roc_caption(curves: ThresholdCurves) -> str:
    return f"The area under the ROC curve is {number(curves.roc_area)}."


def precision_recall_caption(curves: ThresholdCurves) -> str:
    return f"The area under the precision-recall curve is {number(curves.average_precision)}."


def roc_chart(curves: ThresholdCurves, now: Rates) -> Chart:
    return _chart(
        ("False positive rate", "Recall"),
        Curve([0, 1], [0, 1], _GUESSING),
        Curve(curves.false_positive_rate, curves.recall),
        (now.false_positive_rate, now.recall),
        roc_caption(curves),
    )


def precision_recall_chart(curves: ThresholdCurves, now: Rates) -> Chart:
    # Each precision holds over the recall that it gains, so the area is the average precision.
    steps = Curve(np.repeat(curves.recall, 2)[1:-1], np.repeat(curves.precision[1:], 2))
    return _chart(
        ("Recall", "Precision"),
        Curve([0, 1], [now.positive_share] * 2, _GUESSING),
        steps,
        (now.recall, now.precision),
        precision_recall_caption(curves),
    )


def _chart(
    titles: tuple[str, str], guessing: Curve, curve: Curve, dot: tuple[float, float], area: str
) -> Chart:
    x, y = dot
    return Chart(
        Axis(-0.04, 1.04, titles[0], _TICKS),
        Axis(-0.06, 1.08, titles[1], _TICKS),
        [guessing, curve, Points(x, y, "ink", radius=5)],
        caption=f"{area} The current threshold is at ({number(x)}, {number(y)}).",
    )
