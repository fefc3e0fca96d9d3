"""A sentence's probability as a chain of next-word probabilities."""

import math
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Floats
from explorer.charts import Axis, Chart, Curve, Element, LegendItem, Points, Stroke, Text
from explorer.explain.language.methods import method_title, product_text, same_as_add_k
from explorer.explain.language.study import Study
from explorer.language.grams import END, MARKS, UNKNOWN
from explorer.language.smoothing import Unsmoothed, surprise
from explorer.wording import one_line

_CANDIDATES = 200
_LONGEST_EXAMPLE = 12
_MOST_NAMED = 40
_MOST_DOTS = 100


@dataclass(frozen=True, eq=False)
class SentenceChain:
    """Each list and array has an entry for each word and for the end mark."""

    study: Study
    text: str
    typed: list[str]
    read: list[str]
    """The same, with <unk> for an unknown word."""
    given: list[str]
    counts: Floats
    totals: Floats
    unsmoothed: Floats
    smoothed: Floats


def chain(study: Study, text: str | None) -> SentenceChain:
    """If `text` is None, a validation text is chosen that shows the effect of a zero count."""
    if text is None:
        texts = study.material.validation_texts or study.material.training_texts
        openings = (" ".join(full[:500].split()[:_LONGEST_EXAMPLE]) for full in texts[:_CANDIDATES])
        return min((chain(study, opening) for opening in openings), key=_example_rank)
    material, grams = study.material, study.model.grams
    words, keys = material.read(text)
    keys = keys % grams.size**grams.order
    spelt = [
        [material.vocabulary[word] for word in gram] for gram in np.array(grams.words_of(keys)).T
    ]
    return SentenceChain(
        study,
        text,
        [*words, MARKS[END]],
        [gram[-1] for gram in spelt],
        [" ".join(gram[:-1]) for gram in spelt],
        grams.count(keys),
        grams.total(keys),
        Unsmoothed(grams).probabilities(keys),
        study.model.probabilities(keys),
    )


def _example_rank(example: SentenceChain) -> tuple[float, ...]:
    """The lowest rank goes to a short sentence of known words with one zero, near word six."""
    zeros, length = np.flatnonzero(example.counts == 0), len(example.typed)
    return (
        not 5 <= length <= _LONGEST_EXAMPLE,
        not len(zeros),
        MARKS[UNKNOWN] in example.read,
        len(zeros),
        abs(zeros[0] - 5) if len(zeros) else 0,
    )


def chain_chart(found: SentenceChain) -> Chart:
    """The probability so far, as a power of 10. At a zero, the line drops out of the picture."""
    bits = surprise(np.array([[1, *found.unsmoothed], [1, *found.smoothed]]))
    heights = -bits.cumsum(axis=1) * math.log10(2)
    depth = 1.15 * max(1.0, -heights[np.isfinite(heights)].min())
    length, settings = len(found.typed), found.study.settings

    elements: list[Element] = []
    if length <= _MOST_NAMED:
        for x, word in enumerate(found.typed, 1):
            elements.append(Curve([x, x], [-1.15 * depth, 0.07 * depth], Stroke("sunken", 1.0)))
            name = one_line(word, 20)
            elements.append(Text(x, -np.inf, name, offset=(0, 9), small=False, optional=True))
    for curve, colour in zip(heights, ("muted", "accent"), strict=True):
        y = curve[np.isfinite(curve)]
        elements.append(Curve(np.arange(len(y)), y, Stroke(colour)))
        if length <= _MOST_DOTS:
            elements.append(Points(np.arange(len(y)), y, colour, 2.5))
        if len(y) < len(curve):
            zero_at = len(y)
            elements += [
                Curve([zero_at - 1, zero_at], [y[-1], -depth], Stroke("danger", dashed=True)),
                Points(zero_at, -depth, "danger", 10),
                Text(zero_at, -depth, "0", "on_accent", small=False, bold=True),
            ]

    legend = [LegendItem(Stroke(), method_title(settings.lm_smoothing, settings))]
    if settings.lm_smoothing != "none":
        legend.insert(0, LegendItem(Stroke("muted"), "No smoothing"))
    powers = range(0, math.ceil(depth), math.ceil(depth / 5))
    ticks = [(-power, f"1e−{power}" if power else "1") for power in powers]
    up = Axis(-1.4 * depth, 0.07 * depth, "Probability so far", ticks)
    caption = f"{_verdict(found)} {same_as_add_k(found.study.model)}".strip()
    return Chart(Axis(-0.1, length + 0.5, ticks=[]), up, elements, legend, caption)


def _verdict(found: SentenceChain) -> str:
    zeros, bits = np.flatnonzero(found.counts == 0), surprise(found.smoothed).sum()
    if not len(zeros):
        return "Every n-gram of this sentence occurs in the training set, so no probability is 0."
    gram = one_line(f"{found.given[zeros[0]]} {found.read[zeros[0]]}", 80)
    unsmoothed = (
        f"“{gram}” never occurs in the training set, so without smoothing the sentence has "
        "probability 0."
    )
    if math.isinf(bits):
        return unsmoothed
    return f"{unsmoothed} With smoothing, its probability is {product_text(bits)}."
