"""Texts with their labels. A corpus never changes: an edit makes a new one."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from enum import IntEnum
from functools import cached_property
from itertools import compress
from typing import TypeAlias

Labels: TypeAlias = tuple[str, ...] | None
"""A text's class names. None is "not labelled yet"; () is "no label applies" (multi-label only)."""


class Part(IntEnum):
    """What a text is used for."""

    TRAINING = 0
    VALIDATION = 1
    TEST = 2
    UNUSED = 3


@dataclass(frozen=True)
class LabelClass:
    """A class. Its slot fixes its key, shape and default colour, whatever is added later."""

    name: str
    slot: int
    colour: str | None = None


@dataclass(frozen=True, eq=False)
class Corpus:
    """`texts`, `labels`, `parts` and each of the other `columns` have one entry per text."""

    name: str = "Untitled"
    texts: tuple[str, ...] = ()
    labels: tuple[Labels, ...] = ()
    parts: tuple[Part | None, ...] = ()
    """Each text's part where its file names one."""
    classes: tuple[LabelClass, ...] = ()
    """In slot order. A class may have no text yet."""
    multi_label: bool = False
    columns: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    description: str = ""

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        labels: Sequence[Labels],
        *,
        name: str = "Untitled",
        parts: Sequence[Part | None] | None = None,
        columns: Mapping[str, tuple[str, ...]] | None = None,
    ) -> "Corpus":
        """A corpus whose classes are those that `labels` mention."""
        kinds = [kind for kind in set(labels) if kind is not None]
        names = sorted_classes({label for kind in kinds for label in kind})
        if parts and Part.TEST in parts:
            # A class that only test texts have must not take another's key and colour.
            taught = {kind for kind, part in zip(labels, parts, strict=True) if part != Part.TEST}
            known = {label for kind in taught for label in kind or ()}
            names = tuple(sorted(names, key=lambda label: label not in known))
        return cls(
            name=name,
            texts=tuple(texts),
            labels=tuple(labels),
            parts=(None,) * len(texts) if parts is None else tuple(parts),
            classes=tuple(LabelClass(label, slot) for slot, label in enumerate(names)),
            multi_label=any(len(kind) != 1 for kind in kinds),
            columns=columns or {},
        )

    def __len__(self) -> int:
        return len(self.texts)

    def same_as(self, other: "Corpus") -> bool:
        """Whether it has the same content. `==` only tells whether it is the same object."""
        mine, theirs = (
            [getattr(one, field.name) for field in fields(Corpus)] for one in (self, other)
        )
        return mine == theirs

    @cached_property
    def class_sizes(self) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for kind, count in Counter(self.labels).items():
            sizes.update(dict.fromkeys(kind or (), count))
        return sizes

    @property
    def used_classes(self) -> tuple[str, ...]:
        """The names of the classes that have a text, in the model's order."""
        return sorted_classes(self.class_sizes)

    @cached_property
    def model_classes(self) -> tuple[str, ...]:
        """Those of `used_classes` that have a text outside the test set."""
        if Part.TEST not in self.parts:
            return self.used_classes
        kinds = set(compress(self.labels, (part != Part.TEST for part in self.parts)))
        return sorted_classes({name for kind in kinds for name in kind or ()})

    @cached_property
    def labelled_count(self) -> int:
        return len(self.labels) - self.labels.count(None)

    @property
    def mostly_unlabelled(self) -> bool:
        return 2 * self.labelled_count < len(self)

    @cached_property
    def class_named(self) -> dict[str, LabelClass]:
        return {label_class.name: label_class for label_class in self.classes}


def sorted_classes(names: Iterable[str]) -> tuple[str, ...]:
    """Class names by value if all are numbers, else ignoring case. Of two, + comes after -."""
    by_name = sorted(names, key=lambda name: (name.casefold(), name))
    try:
        if all(math.isfinite(float(name)) for name in by_name):
            return tuple(sorted(by_name, key=float))
    except ValueError:
        pass
    return tuple(by_name[::-1] if is_plus_and_minus(by_name) else by_name)


def is_plus_and_minus(names: Sequence[str]) -> bool:
    return len(names) == 2 and names[0].startswith("+") and names[1].startswith(("-", "−", "–"))


def positive_last(classes: tuple[str, ...], positive: str | None) -> tuple[str, ...]:
    """Of two classes the second is the positive one. More have none."""
    return classes[::-1] if len(classes) == 2 and classes[0] == positive else classes


def plain(cell: str) -> str:
    """What is left of a name or label without its spelling: case, spacing, a final . or .0."""
    words = " ".join(unicodedata.normalize("NFKC", cell).casefold().replace("−", "-").split())
    return re.sub(r"(?<=\w)\.$", "", re.sub(r"^(-?\d+)\.0+$", r"\1", words))


def matching_name(name: str, names: Collection[str]) -> str:
    """A column's name as `names` spells it, whatever its case. If none matches, `name` itself."""
    if name in names:
        return name
    wanted = name.strip().casefold()
    return next((other for other in names if other.strip().casefold() == wanted), name)
