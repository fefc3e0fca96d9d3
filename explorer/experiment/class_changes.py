"""Carrying a rename, a merge or a removal of a class through everything that names the class."""

from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

from explorer.corpus import edits
from explorer.corpus.corpus import Corpus, positive_last, sorted_classes
from explorer.engine.plan import LARGEST_WEIGHT, Intervention, SetWeight
from explorer.experiment.settings import Settings
from explorer.maps.planes import ALONG_THE_CENTROIDS

_Values: TypeAlias = dict[tuple[str | None, str], float]

_AXIS_NAMES = ("words for {}", "more words for {}")


class ClassChange:
    """The class `old` is now `new`, or is removed if that is None."""

    def __init__(self, corpus: Corpus, old: str, new: str | None) -> None:
        self.old, self.new = old, new
        self._multi_label = corpus.multi_label
        self._before = corpus.model_classes
        self._after = sorted_classes({name for name in map(self.name, self._before) if name})

    @classmethod
    def between(cls, before: Corpus, after: Corpus, into: str | None) -> "ClassChange | None":
        """A renamed class is known by its slot. A merged one needs the class it went `into`."""
        for label_class in before.classes:
            if label_class.name not in after.class_named:
                renamed = (other.name for other in after.classes if other.slot == label_class.slot)
                return cls(before, label_class.name, next(renamed, into))
        return None

    def reorders(self, positive: str | None) -> bool:
        """`positive` is the class of that name after the change, if the user chose one."""
        before = tuple(map(self.name, self._before))
        return before != self._after and not (len(before) == 2 and positive in self._after)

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
        changes: dict[str, Any] = {
            "focus": self.name(settings.focus),
            "positive": self.name(settings.positive),
        }
        planted = settings.planted_class
        if settings.planted_word and planted is None and self.reorders(changes["positive"]):
            planted = self._before[-1]
        changes["planted_class"] = self.name(planted)
        if planted and not changes["planted_class"]:
            changes["planted_word"] = ""
        return settings.changed(**changes)

    def interventions(
        self, interventions: Iterable[Intervention], settings: Settings
    ) -> tuple[Intervention, ...]:
        changed = (
            change.changed(weights=self._weights(change.weights, settings))
            for change in interventions
        )
        return tuple(change for change in changed if change.settings or change.weights)

    def _weights(self, weights: Sequence[SetWeight], settings: Settings) -> list[SetWeight]:
        gone = () if self.new else [pattern.format(self.old) for pattern in _AXIS_NAMES]
        kept = [weight for weight in weights if weight.feature not in gone]
        # A hidden layer's weights feed units, and so name no class.
        found = [
            weight.changed(feature=self.feature(weight.feature))
            for weight in kept
            if weight.layer == "hidden"
        ]
        for layer in (None, "output"):
            values = self._by_class([weight for weight in kept if weight.layer == layer], settings)
            found += [
                SetWeight(feature=feature, column=column, value=value, layer=layer)
                for (feature, column), value in values.items()
            ]
        return found

    def _by_class(self, weights: Sequence[SetWeight], settings: Settings) -> _Values:
        values: _Values = {}
        for weight in weights:
            if column := self.name(weight.column):
                place = self.feature(weight.feature), column
                # In a merge, the class that stays keeps its own weight.
                if weight.column != self.old or place not in values:
                    values[place] = weight.value
        swaps = len(self._before) == len(self._after) == 2 and self.reorders(settings.positive)
        if swaps:
            values = {
                at: -value if at[0] == ALONG_THE_CENTROIDS else value
                for at, value in values.items()
            }
        if len(self._after) != 2 or self._multi_label or settings.output == "softmax":
            return values
        # One sigmoid scores the second class, so a weight for the first counts against it.
        first, second = positive_last(self._after, settings.positive)
        if len(self._before) > 2:
            leads = {
                feature: values.get((feature, second), 0) - values.get((feature, first), 0)
                for feature, _ in values
            }
            most = LARGEST_WEIGHT
            return {
                (feature, second): max(-most, min(lead, most)) for feature, lead in leads.items()
            }
        if swaps:
            other = {first: second, second: first}
            return {
                (feature, other.get(c, c)): 0.0 - value for (feature, c), value in values.items()
            }
        return values
