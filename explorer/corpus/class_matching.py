"""Matching a test file's class names to those of the training texts."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from explorer.corpus.corpus import Corpus, Part, sorted_classes
from explorer.corpus.edits import merge_classes

_SIDES = (
    {"negative", "neg", "0", "-1", "-", "no", "false", "bad"},
    {"positive", "pos", "1", "+1", "+", "yes", "true", "good"},
)


class ClassSets(NamedTuple):
    known: tuple[str, ...]
    """The classes of all but the test texts."""
    test: tuple[str, ...]

    @classmethod
    def of(cls, corpus: Corpus) -> "ClassSets":
        if Part.TEST not in corpus.parts:
            return cls(corpus.used_classes, ())
        names: dict[bool, set[str]] = {False: set(), True: set()}
        for part, labels in set(zip(corpus.parts, corpus.labels, strict=True)):
            names[part == Part.TEST].update(labels or ())
        return cls(sorted_classes(names[False]), sorted_classes(names[True]))

    @property
    def unknown(self) -> tuple[str, ...]:
        return sorted_classes(set(self.test) - set(self.known))

    @property
    def mismatch(self) -> str:
        """A message if the two sets have no class in common, and otherwise an empty string."""
        if not (self.known and self.test) or self.unknown != self.test:
            return ""
        return (
            f"None of the classes of the test set ({listed(self.test)}) is a class of the "
            f"training set ({listed(self.known)})."
        )


def listed(names: Sequence[str], most: int = 8) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(f"“{name[:40]}”" for name in names[:most]) + more


def guesses(sets: ClassSets) -> dict[str, str]:
    """For unknown classes, the known one that is likely meant. No two get the same."""
    free = {name.casefold(): name for name in sets.known if name not in sets.test}
    two_sided = len(sets.known) == len(sets.test) == 2 and all(
        side & {name.casefold() for name in names} for side in _SIDES for names in sets
    )
    found: dict[str, str] = {}
    for name in sets.unknown:
        folded = name.casefold()
        if two_sided:
            like = [other for side in _SIDES if folded in side for other in side & free.keys()]
        elif any(map(str.isdigit, folded)):
            like = []  # 1 is not short for 10.
        else:
            like = [other for other in free if other.startswith(folded) or folded.startswith(other)]
            like = like or get_close_matches(folded, free, 2, 0.8)
        if len(like) == 1:
            found[name] = like[0]
    meant = list(found.values())
    return {name: free[other] for name, other in found.items() if meant.count(other) == 1}


def match_classes(corpus: Corpus, matches: Mapping[str, str]) -> Corpus:
    for name, known in matches.items():
        corpus = merge_classes(corpus, name, known)
    return corpus
