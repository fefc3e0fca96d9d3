"""Edits, each of which gives a new corpus."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from explorer import limits
from explorer.corpus.clues import plain
from explorer.corpus.corpus import Corpus, LabelClass, Labels, sorted_classes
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
    name = " ".join(name.split())
    if not name:
        raise Refusal("A class needs a name.")
    # Names that the reader takes for one class would merge when an export is opened again.
    for other in corpus.classes:
        if plain(name) == plain(other.name):
            raise Refusal(f"There is a class “{other.name}” already. Choose another name.")
    if len(corpus.classes) >= limits.CLASSES:
        raise Refusal(f"That would pass the limit of {limits.CLASSES:,} classes.")
    taken = {other.slot for other in corpus.classes}
    new = LabelClass(name, next(slot for slot in count() if slot not in taken))
    return replace(corpus, classes=tuple(sorted((*corpus.classes, new), key=lambda c: c.slot)))


def set_labels(corpus: Corpus, rows: Sequence[int], labels: Labels) -> Corpus:
    """Give each of `rows` these labels. If they have them already, the corpus stays the same."""
    changed = list(corpus.labels)
    for row in rows:
        changed[row] = labels
    return corpus if tuple(changed) == corpus.labels else replace(corpus, labels=tuple(changed))


def toggle_label(corpus: Corpus, rows: Sequence[int], name: str) -> Corpus:
    """Add a label to the others of each of `rows` or, if they all have it, take it away."""
    kinds = {corpus.labels[row] for row in rows}
    added = () if all(name in (kind or ()) for kind in kinds) else (name,)
    toggled = {
        kind: sorted_classes({*(other for other in kind or () if other != name), *added})
        for kind in kinds
    }
    changed = list(corpus.labels)
    for row in rows:
        changed[row] = toggled[corpus.labels[row]]
    return replace(corpus, labels=tuple(changed))
