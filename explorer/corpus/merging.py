"""Merging a partner's labels, and measuring how well the two of you agree."""

import unicodedata
from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from explorer.corpus import annotations, edits
from explorer.corpus.annotations import BY_MODEL, PARTNERS_LABEL, UNSETTLED, YOUR_LABEL, cell_of
from explorer.corpus.class_matching import ClassSets, guesses, listed
from explorer.corpus.corpus import Corpus, Labels, Part, plain, sorted_classes
from explorer.wording import counted
from explorer.work import Progress, Work

_SLICE = 5_000


class Agreement(NamedTuple):
    texts: int
    """How many texts both people labelled."""
    agreed: int
    chance: float
    """The agreement to expect if each gave their labels at random, in their own proportions."""

    @classmethod
    def between(cls, first: Sequence[object], second: Sequence[object]) -> "Agreement":
        agreed = sum(one == other for one, other in zip(first, second, strict=True))
        sizes = Counter(second)
        pairs = sum(size * sizes[label] for label, size in Counter(first).items())
        return cls(len(first), agreed, pairs / max(len(first), 1) ** 2)

    @classmethod
    def of(cls, merged: Corpus) -> "Agreement":
        """From the labels as they were at the merge, so settling a text does not raise it."""
        columns = (merged.columns.get(name, ()) for name in (YOUR_LABEL, PARTNERS_LABEL))
        pairs = [pair for pair in zip(*columns, strict=False) if all(pair)]
        return cls.between([yours for yours, _ in pairs], [theirs for _, theirs in pairs])

    @property
    def share(self) -> float | None:
        return self.agreed / self.texts if self.texts else None

    @property
    def kappa(self) -> float | None:
        """Cohen's κ. It is undefined without texts, or if both gave one label to all of them."""
        if self.share is None or self.chance == 1:
            return None
        return (self.share - self.chance) / (1 - self.chance)


class Merge(NamedTuple):
    corpus: Corpus
    """Where the two disagree, a text keeps your label and is marked as unsettled."""
    notes: tuple[str, ...]


def merge(yours: Corpus, partners: Corpus) -> Work[Merge]:
    """Labels that a model gave are nobody's opinion, so they are never compared."""
    matches = _class_matches(yours, partners)
    partners = annotations.without_columns(partners, annotations.OF_A_MERGE)
    renamed = {
        kind: kind and sorted_classes({matches.get(name, name) for name in kind})
        for kind in set(partners.labels)
    }
    partners = Corpus.of(
        partners.texts,
        [renamed[kind] for kind in partners.labels],
        # A new part would take the place of your whole validation set or test set.
        parts=_only_parts_of(yours, partners),
        columns=partners.columns,
    )
    row_of = yield from _shared_texts(yours, partners)
    taken: dict[int, Labels] = {}
    cells: dict[str, dict[int, str]] = {name: {} for name in annotations.OF_A_MERGE}
    for place, (partners_row, row) in enumerate(row_of.items()):
        if place % _SLICE == 0:
            yield Progress("Comparing the labels", place / len(row_of))
        mine, theirs = yours.labels[row], partners.labels[partners_row]
        if theirs is None or annotations.is_by_model(partners, partners_row):
            continue
        if mine is None or annotations.is_by_model(yours, row):
            taken[row] = theirs
            continue
        mine = sorted_classes(mine)
        cells[YOUR_LABEL][row], cells[PARTNERS_LABEL][row] = cell_of(mine), cell_of(theirs)
        cells[UNSETTLED][row] = "" if mine == theirs else annotations.YES

    merged = annotations.without_columns(yours, annotations.OF_A_MERGE)
    for name in partners.used_classes:
        if name not in merged.class_named:
            merged = edits.add_class(merged, name)
    merged = replace(merged, labels=tuple(taken.get(*each) for each in enumerate(merged.labels)))
    merged = annotations.with_cells(merged, BY_MODEL, dict.fromkeys(taken, ""))
    merged = replace(merged, multi_label=merged.multi_label or partners.multi_label)
    if added := len(partners) - len(row_of):
        merged = edits.join(merged, edits.delete_texts(partners, row_of))
    for name, column in cells.items():
        merged = annotations.with_cells(merged, name, column)

    notes = [f"The partner's class “{name}” is taken as “{own}”." for name, own in matches.items()]
    if new := [name for name in partners.used_classes if name not in yours.class_named]:
        notes.append(f"Only the partner has these classes: {listed(new)}.")
    if added:
        notes.append(f"Added {counted(added, 'text')} that only the partner has.")
    if taken:
        texts = counted(len(taken), "text")
        notes.append(f"Took the partner's label for {texts} that you had not labelled.")
    return Merge(merged, tuple(notes))


def without_disputed_labels(merged: Corpus) -> Corpus:
    """The texts that are unsettled lose their label. Both people's answers stay noted."""
    disputed = set(annotations.unsettled_rows(merged))
    labels = (None if row in disputed else kind for row, kind in enumerate(merged.labels))
    return replace(merged, labels=tuple(labels))


def _only_parts_of(yours: Corpus, partners: Corpus) -> list[Part | None]:
    named = set(yours.parts)
    return [part if part in named else None for part in partners.parts]


def _class_matches(yours: Corpus, partners: Corpus) -> dict[str, str]:
    """Your name for each of the partner's classes that is spelt in another way."""
    spelt = {plain(name): name for name in yours.class_named}
    others = [name for name in partners.used_classes if name not in yours.class_named]
    matches = {name: spelt[plain(name)] for name in others if plain(name) in spelt}
    theirs = sorted_classes({matches.get(name, name) for name in partners.used_classes})
    return matches | guesses(ClassSets(sorted_classes(yours.class_named), theirs))


def _shared_texts(yours: Corpus, partners: Corpus) -> Work[dict[int, int]]:
    """Your row for each of the partner's that you have too. Repeated texts are paired in order."""
    waiting: defaultdict[str, deque[int]] = defaultdict(deque)
    for row, text in enumerate(yours.texts):
        if row % _SLICE == 0:
            yield Progress("Matching the texts", row / len(yours) / 2)
        waiting[_key(text)].append(row)
    found = {}
    for row, text in enumerate(partners.texts):
        if row % _SLICE == 0:
            yield Progress("Matching the texts", 0.5 + row / len(partners) / 2)
        if rows := waiting.get(_key(text)):
            found[row] = rows.popleft()
    return found


def _key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).split())
