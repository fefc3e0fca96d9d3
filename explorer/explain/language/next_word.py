"""What may follow one context, before and after smoothing."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from explorer.arrays import Floats, Indices, largest
from explorer.charts import Axis, Bars, Chart, Element, Text
from explorer.explain.language.study import Study
from explorer.language.grams import UNKNOWN
from explorer.wording import percent

MOST_LISTED = 40
_SMALLEST_NAMED_SHARE = 0.16
_SMALLEST_SHARE_NAMED_IN_FULL = 0.35


@dataclass(frozen=True, eq=False)
class NextWord:
    study: Study
    text: str
    context: int
    given: tuple[str, ...]
    """The context as the model reads it."""
    counts: Floats
    """(V,)"""
    smoothed: Floats
    """(V,)"""
    seen: Indices
    """The commonest words that follow the context in training."""
    unseen: Indices
    """The likeliest of those that do not."""

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def followers(self) -> int:
        return int(np.count_nonzero(self.counts))

    @property
    def moved(self) -> float:
        """The probability of all the unseen words together."""
        return float(self.smoothed[self.counts == 0].sum())


def next_word(study: Study, text: str | None) -> NextWord:
    """After the last words of `text` or, with none given, after the commonest context."""
    material, grams = study.material, study.model.grams
    text = _commonest_context(study) if text is None else text
    last = material.read(text)[1][-1:] % grams.size**grams.order
    context = int(last[0]) // grams.size
    given = tuple(material.vocabulary[words[0]] for words in grams.words_of(last)[:-1])
    counts = grams.count(context * grams.size + np.arange(grams.size))
    smoothed = study.model.distribution(context)
    seen = np.flatnonzero(counts)
    # Words before marks, so that of many equal words the ones shown are the commonest real ones.
    unseen = np.flatnonzero(counts == 0)
    unseen = np.roll(unseen, -np.count_nonzero(unseen <= UNKNOWN))
    seen, unseen = (
        words[np.argsort(-values[words], kind="stable")[:MOST_LISTED]]
        for words, values in ((seen, counts), (unseen, smoothed))
    )
    return NextWord(study, text, context, given, counts, smoothed, seen, unseen)


def _commonest_context(study: Study) -> str:
    grams = study.material.training.at_order(max(1, study.model.grams.order - 1))
    words = np.array(grams.words_of(grams.keys))
    plain = (words > UNKNOWN).all(axis=0)
    best = words[:, plain][:, largest(grams.counts[plain], 1)]
    return " ".join(study.material.vocabulary[word] for word in best.ravel().tolist())


def _share_name(kind: str, share: float) -> str:
    in_full = share > _SMALLEST_SHARE_NAMED_IN_FULL
    return f"{kind} words: {percent(share)}" if in_full else f"{kind} {percent(share)}"


def mass_chart(found: NextWord, unseen_colour: str) -> Chart:
    """All the probability after a context as a strip, before and after smoothing."""
    strips = (
        ("Before", found.counts / max(1, found.total), "muted", 1.07),
        ("After", found.smoothed, "accent", 0.07),
    )
    elements: list[Element] = []
    for name, mass, colour, bottom in strips:
        seen, unseen = mass[found.counts > 0].sum(), mass[found.counts == 0].sum()
        top, middle = bottom + 0.87, bottom + 0.43
        text = partial(Text, y=middle, colour="on_accent", small=False, bold=True)
        elements += [
            Text(-np.inf, middle, name, "muted", "left", (7, 0), small=False),
            Bars(0, 1, bottom, top, "sunken"),
            Bars(0, seen, bottom, top, colour),
            Bars(seen, seen + unseen, bottom, top, unseen_colour),
        ]
        if seen > _SMALLEST_NAMED_SHARE:
            elements.append(text(0, text=_share_name("seen", seen), align="left", offset=(5, 0)))
        if unseen > _SMALLEST_NAMED_SHARE:
            elements.append(
                text(1, text=_share_name("unseen", unseen), align="right", offset=(-5, 0))
            )
    caption = f"After smoothing, the unseen words get {percent(found.moved)} of the probability."
    return Chart(Axis(-0.12, 1, ticks=[]), Axis(0, 1.94, ticks=[]), elements, caption=caption)
