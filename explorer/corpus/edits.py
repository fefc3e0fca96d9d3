"""Edits, each of which gives a new corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from explorer import limits
from explorer.corpus.corpus import Corpus, LabelClass, Labels
from explorer.errors import Refusal


def add_texts(corpus: Corpus, texts: Iterable[str]) -> Corpus:
    """Add unlabelled texts at the end. Blank ones are left out."""
    new = tuple(text for text in map(str.strip, texts) if text)
    if len(corpus) + len(new) > limits.TEXTS:
        raise Refusal(f"That would pass the limit of {limits.TEXTS:,} texts. Add fewer.")
    if any(len(text) > limits.TEXT_CHARACTERS for text in new):
        raise Refusal(
            f"A text passes the limit of {limits.TEXT_CHARACTERS:,} characters. Split it."
        )
    return replace(
        corpus,
        texts=corpus.texts + new,
        labels=corpus.labels + (None,) * len(new),
        parts=corpus.parts + (None,) * len(new),
        columns={name: cells + ("",) * len(new) for name, cells in corpus.columns.items()},
    )


def add_class(corpus: Corpus, name: str) -> Corpus:
    """Add a class in the first free slot, so that every other class keeps its key and colour."""
    name = name.strip()
    if not name:
        raise Refusal("A class needs a name.")
    if any(name.casefold() == other.name.casefold() for other in corpus.classes):
        raise Refusal(f"There is a class “{name}” already. Choose another name.")
    if len(corpus.classes) >= limits.CLASSES:
        raise Refusal(f"That would pass the limit of {limits.CLASSES:,} classes.")
    taken = {other.slot for other in corpus.classes}
    new = LabelClass(name, next(slot for slot in count() if slot not in taken))
    return replace(corpus, classes=tuple(sorted((*corpus.classes, new), key=lambda c: c.slot)))


def set_labels(corpus: Corpus, rows: Sequence[int], labels: Labels) -> Corpus:
    changed = list(corpus.labels)
    for row in rows:
        changed[row] = labels
    return replace(corpus, labels=tuple(changed))
