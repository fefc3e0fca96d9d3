"""Zipf's law as a chart: each word's count against its rank, on logarithmic axes."""

import numpy as np

from explorer.charts import Bars, Chart, Curve, Element, LegendItem, Points, Stroke, Text, Tooltip
from explorer.explain.language.log_axis import log_axis
from explorer.language.grams import MARKS
from explorer.language.material import Material
from explorer.wording import counted, one_line, percent

_MOST_DOTS = 1500
_LAW = Stroke("muted", 1.2, dashed=True)


def zipf_chart(material: Material) -> Chart:
    words = material.ranked
    # Rare words would be drawn on top of each other, so only some of them get a dot.
    ranks = np.unique(np.geomspace(1, len(words), _MOST_DOTS).round().astype(np.intp))
    x, y = np.log10(ranks), np.log10(material.frequencies[ranks - 1])
    width, height = max(x.max(), 0.5), max(y.max(), 0.5)
    across = log_axis(-0.04 * width, 1.08 * width, "Rank of the word (1 is the most common)")
    up = log_axis(-0.06 * height, 1.1 * height, "Count")

    elements: list[Element] = []
    known = len(material.vocabulary) - len(MARKS)
    if known < len(words):
        elements.append(Bars(np.log10(known + 0.5), np.inf, -np.inf, np.inf, "sunken"))
        elements.append(Text(np.inf, np.inf, "<unk>", "muted", "right", (-6, -13), small=False))
    ends = np.array([0, min(y[0], across.high)])
    elements += [Curve(ends, y[0] - ends, _LAW), Points(x, y, radius=2)]
    last_named = -np.inf
    for rank, at, count in zip(ranks, x, y, strict=True):
        if last_named + 0.12 * width < at < 0.93 * width:
            word = one_line(words[rank - 1], 12)
            elements.append(Text(at, count, word, "ink", "left", (3, 14), small=False))
            last_named = at
    legend = [LegendItem(_LAW, "Zipf's law: highest count ÷ rank")]
    return Chart(across, up, elements, legend, _caption(material))


def zipf_tooltip(material: Material, log_rank: float) -> Tooltip:
    rank = min(max(1, round(10**log_rank)), len(material.ranked))
    count = int(material.frequencies[rank - 1])
    lines = [
        (one_line(material.ranked[rank - 1], 40), "ink"),
        (f"It has rank {rank:,} and occurs {counted(count, 'time')}.", "muted"),
    ]
    return Tooltip(lines, [Points(np.log10(rank), np.log10(count), radius=5)])


def _caption(material: Material) -> str:
    words, counts = material.ranked, material.frequencies
    total, once = int(counts.sum()), int(np.count_nonzero(counts == 1))
    half = int(np.searchsorted(counts.cumsum(), total / 2)) + 1
    return (
        f"The training set has {counted(total, 'token')} and "
        f"{counted(len(words), 'different word')}. Half of the tokens come from only "
        f"{counted(half, 'word')}. The number of words that occur only once is {once:,} "
        f"({percent(once / len(words))})."
    )
