"""One weight over the epochs, as a chart."""

import numpy as np

from explorer.arrays import Floats
from explorer.charts import Axis, Chart, Curve, Element, Points, Rule, Stroke, Tooltip, round_top
from explorer.explain.hints import hint
from explorer.explain.weights.history import WordHistory
from explorer.wording import term


def history_chart(history: WordHistory, negative_colour: str, positive_colour: str) -> Chart:
    """The curve is pale beyond the present step. A dashed line marks each intervention."""
    plan, step = history.snapshot.plan, history.snapshot.step
    steps, epochs, weights = _curve(history)
    past, future = steps <= step, steps >= step
    colour = "ink"
    if history.weight:
        colour = positive_colour if history.weight > 0 else negative_colour
    elements: list[Element] = [Rule(y=0)]
    for change in plan.interventions:
        epoch = float(plan.epochs_at(change.step))
        elements.append(Rule(x=epoch, stroke=Stroke("faint", 1, dashed=True)))
    elements += [
        Curve(epochs[future], weights[future], Stroke("ink", opacity=0.18)),
        Curve(epochs[past], weights[past], Stroke("ink")),
        Points(float(plan.epochs_at(step)), history.weight, colour, radius=5.5),
    ]
    last_epoch = plan.settings.epochs
    caption = f"The weight goes from {term(weights[0])} to {term(history.weight)} by step {step:,}."
    return Chart(
        Axis(
            -0.025 * last_epoch,
            1.03 * last_epoch,
            "epoch" + hint(" (click the chart to go to that step)"),
        ),
        _weight_axis(weights),
        elements,
        caption=caption,
    )


def history_tooltip(history: WordHistory, epoch: float) -> Tooltip | None:
    """The nearest point of the curve, unless `epoch` is well beyond its end."""
    steps, epochs, weights = _curve(history)
    if epoch > epochs[-1] + 0.02 * history.snapshot.plan.settings.epochs:
        return None
    nearest = np.abs(epochs - epoch).argmin()
    lines = [(f"step {steps[nearest]:,.0f}", "muted"), (f"weight {term(weights[nearest])}", "ink")]
    return Tooltip(lines, [Points(epochs[nearest], weights[nearest], "ink")])


def _curve(history: WordHistory) -> Floats:
    """(3, points): step, epochs and weight, with a point at the present step."""
    snapshot, steps, step = history.snapshot, history.curve[0], history.snapshot.step
    before = history.curve[:, steps < step]
    now = np.array([[step], [float(snapshot.plan.epochs_at(step))], [history.weight]])
    after = history.curve[:, (steps > step) & (steps <= snapshot.last_step)]
    return np.hstack([before, now, after])


def _weight_axis(weights: Floats) -> Axis:
    top = round_top(weights) if weights.max() > 0 else 0.0
    bottom = -round_top(-weights) if weights.min() < 0 else 0.0
    if top == bottom:
        top, bottom = 1.0, -1.0
    spare = 0.06 * (top - bottom)
    return Axis(bottom - spare, top + spare, "weight")
