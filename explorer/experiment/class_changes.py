"""Carrying a rename, a merge or a removal of a class through everything that names the class."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, sorted_classes
from explorer.engine.plan import LARGEST_WEIGHT, Intervention, SetWeight
from explorer.experiment.settings import Settings

T = TypeVar("T")

_AXIS_NAMES = ("words for {}", "more words for {}")
_ALONG = "Along the centroids"
"""This axis runs from the first class to the second."""


class ClassChange:
    """The class `old` is now `new`, or is removed if that is None."""

    def __init__(self, corpus: Corpus, old: str, new: str | None) -> None:
        self.old, self.new = old, new
        self.renames = new is not None and new not in corpus.class_named
        self._multi_label = corpus.multi_label
        self._before = corpus.model_classes
        self._after = sorted_classes({own for own in map(self.name, self._before) if own})
        self._carried: list[tuple[Any, Any]] = []

    @classmethod
    def between(cls, before: Corpus, after: Corpus, into: str | None) -> "ClassChange | None":
        """A renamed class is known by its slot. A merged one needs the class it went `into`."""
        for own in before.classes:
            if own.name not in after.class_named:
                renamed = (other.name for other in after.classes if other.slot == own.slot)
                return cls(before, own.name, next(renamed, into))
        return None

    @property
    def reorders(self) -> bool:
        return tuple(map(self.name, self._before)) != self._after

    def carry(self, item: T, follow: Callable[["ClassChange", T], T], back: Corpus | None) -> T:
        """For what undo does not store. With `back`, the edited corpus, the change is undone.

        What was carried returns exactly as it was. What was made since follows only a rename.
        """
        for before, after in self._carried:
            if item == (before if back is None else after):
                return after if back is None else before  # type: ignore[no-any-return]
        if back is not None:
            undoing = self.renames and self.new
            return follow(ClassChange(back, undoing, self.old), item) if undoing else item
        if (carried := follow(self, item)) != item:
            self._carried.append((item, carried))
        return carried

    def name(self, name: str | None) -> str | None:
        return self.new if name == self.old else name

    def feature(self, feature: str | None) -> str | None:
        """An axis that adds up words is named after a class."""
        for pattern in _AXIS_NAMES:
            if self.new and feature == pattern.format(self.old):
                return pattern.format(self.new)
        return feature

    def corpus(self, corpus: Corpus) -> Corpus:
        if self.new is None:
            return edits.remove_class(corpus, self.old)
        edit = edits.merge_classes if self.new in corpus.class_named else edits.rename_class
        return edit(corpus, self.old, self.new)

    def settings(self, settings: Settings) -> Settings:
        changes: dict[str, Any] = {"focus": self.name(settings.focus)}
        planted = settings.planted_class
        if settings.planted_word and planted is None and self.reorders:
            planted = self._before[-1]
        changes["planted_class"] = self.name(planted)
        if planted and not changes["planted_class"]:
            changes["planted_word"] = ""
        return settings.changed(**changes)

    def interventions(
        self, interventions: Iterable[Intervention], settings: Settings
    ) -> tuple[Intervention, ...]:
        changed = (
            own.changed(weights=self._weights(own.weights, settings)) for own in interventions
        )
        return tuple(own for own in changed if own.settings or own.weights)

    def _weights(self, weights: Iterable[SetWeight], settings: Settings) -> list[SetWeight]:
        values: dict[tuple[str | None, str], float] = {}
        gone = () if self.new else [pattern.format(self.old) for pattern in _AXIS_NAMES]
        for weight in weights:
            if (column := self.name(weight.column)) and weight.feature not in gone:
                place = self.feature(weight.feature), column
                # In a merge, the class that stays keeps its own weight.
                if weight.column != self.old or place not in values:
                    values[place] = weight.value
        if len(self._before) == len(self._after) == 2 and self.reorders:
            values = {at: -value if at[0] == _ALONG else value for at, value in values.items()}
        if len(self._after) == 2 and not self._multi_label and settings.output != "softmax":
            values = self._in_one_column(values)
        return [
            SetWeight(feature=feature, column=column, value=value)
            for (feature, column), value in values.items()
        ]

    def _in_one_column(
        self, values: dict[tuple[str | None, str], float]
    ) -> dict[tuple[str | None, str], float]:
        """One sigmoid scores the second class, so a weight for the first counts against it."""
        first, second = self._after
        if len(self._before) > 2:
            leads = {
                own: values.get((own, second), 0) - values.get((own, first), 0) for own, _ in values
            }
            most = LARGEST_WEIGHT
            return {(own, second): max(-most, min(lead, most)) for own, lead in leads.items()}
        if self.reorders:
            other = {first: second, second: first}
            return {(own, other.get(c, c)): 0.0 - value for (own, c), value in values.items()}
        return values
