"""Add-k's perplexity as a chart over k, on logarithmic axes."""

import numpy as np

from explorer.charts import Chart, Curve, Element, LegendItem, Points, Rule, Stroke, Text, Tooltip
from explorer.explain.hints import hint
from explorer.explain.language.log_axis import log_axis
from explorer.explain.language.methods import perplexity_text
from explorer.explain.language.smoothings import K_VALUES, SmoothingComparison
from explorer.wording import brief

PART_COLOURS = {"Training": "ink", "Validation": "accent"}
_LOG_K = np.log10(K_VALUES)
_IN_USE = Stroke("ink", 1.2, dashed=True)


def k_chart(found: SmoothingComparison) -> Chart:
    heights = np.log10(found.curve)
    low, high = np.nanmin(heights), np.nanmax(heights)
    room = max(0.15, 0.12 * (high - low))
    elements: list[Element] = [Rule(np.log10(found.study.settings.lm_k), stroke=_IN_USE)]
    legend = []
    for (part, colour), curve in zip(PART_COLOURS.items(), heights, strict=True):
        elements.append(Curve(_LOG_K, curve, Stroke(colour)))
        legend.append(LegendItem(Stroke(colour, 3), part))
    legend.append(LegendItem(_IN_USE, "Current k"))

    best = found.best_k_index
    if best is None:
        caption = "The validation set is empty. Add texts, or raise the validation share."
    else:
        x, y, perplexity = _LOG_K[best], heights[1, best], perplexity_text(found.curve[1, best])
        elements.append(Points(x, y, radius=5, ring=True))
        elements.append(Text(x, y, perplexity, offset=(0, 18), small=False))
        caption = (
            f"Of the values tried, k = {brief(K_VALUES[best])} gives the lowest perplexity on the "
            "validation set. " + hint("Click the curve to choose a value of k.")
        )
    across = log_axis(_LOG_K[0] - 0.3, _LOG_K[-1] + 0.2, "k")
    return Chart(across, log_axis(low - room, high + room, "Perplexity"), elements, legend, caption)


def nearest_k_index(log_k: float) -> int:
    return int(np.abs(_LOG_K - log_k).argmin())


def k_tooltip(found: SmoothingComparison, log_k: float) -> Tooltip:
    index = nearest_k_index(log_k)
    lines = [(f"Click to use k = {brief(K_VALUES[index])}", "ink")]
    for (part, colour), curve in zip(PART_COLOURS.items(), found.curve, strict=True):
        lines.append((f"{part} perplexity: {perplexity_text(curve[index])}", colour))
    return Tooltip(lines, [Rule(_LOG_K[index], stroke=Stroke("accent", 1.0))])
