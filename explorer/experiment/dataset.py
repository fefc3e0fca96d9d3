"""A corpus made ready to learn from: split, vectorised and laid out on a map."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from explorer.arrays import Flags, Indices
from explorer.corpus.corpus import Corpus, LabelClass, Part
from explorer.engine.problem import Problem
from explorer.errors import Refusal
from explorer.experiment.transform import Transform, TwoAxes
from explorer.features.other_columns import lacking_columns
from explorer.features.vectors import Vectors, Vocabulary
from explorer.maps.layout import MapLayout
from explorer.maps.planes import Plane

NO_TEXTS = "There are no texts yet. Open a file, or add some in the Texts tab."


@dataclass(frozen=True, eq=False)
class Dataset:
    source: Corpus
    """The user's corpus."""
    corpus: Corpus
    """The corpus as the model sees it: the same, unless it is corrupted."""
    classes: tuple[str, ...]
    """The classes that have a text outside the test set, in the model's order."""
    members: Flags
    """(texts, classes): whether a text is in a class."""
    labelled: Flags
    parts: Indices
    """Each text's `Part`."""
    vectors: Vectors
    repeats: dict[Part, int]
    """Where files fix the parts, how many validation and test texts repeat a training text."""
    trouble: str = ""
    """Why nothing can be trained, and what to do about it. Then there is no problem or map."""
    problem: Problem | None = None
    map_layout: MapLayout | None = None
    transform: Transform = field(default_factory=Transform)

    @property
    def input_plane(self) -> Plane | None:
        """The plane whose two axes are the model's input, if the words are not."""
        return self.transform.plane if isinstance(self.transform, TwoAxes) else None

    @property
    def vocabulary(self) -> Vocabulary:
        return self.vectors.vocabulary

    @cached_property
    def styles(self) -> tuple[LabelClass, ...]:
        """What gives each of the model's classes its colour and shape."""
        return tuple(self.corpus.class_named[name] for name in self.classes)

    @cached_property
    def unknown_test_classes(self) -> dict[str, int]:
        """The classes that only test texts have, with their numbers of texts."""
        sizes = self.source.class_sizes
        return {name: sizes[name] for name in self.source.used_classes if name not in self.classes}

    @cached_property
    def of_unknown_class(self) -> Flags:
        """(texts,): those that the model cannot get right."""
        if not (unknown := self.unknown_test_classes.keys()):
            return np.zeros(len(self.corpus), bool)
        return np.array([not unknown.isdisjoint(labels or ()) for labels in self.corpus.labels])

    @cached_property
    def lacking_columns(self) -> dict[Part, str]:
        """A sentence for each held-out part whose file lacks a column that is a feature."""
        return lacking_columns(self.source, self.vocabulary.settings.other_columns)

    @cached_property
    def truth_on_map(self) -> Indices:
        """For each text shown, its class, or whether it has the label in focus; −1 if unknown."""
        assert self.map_layout is not None
        members, several = self.members[self.map_layout.rows], self.corpus.multi_label
        truth = members[:, self.map_layout.focus] if several else members.argmax(axis=1)
        return np.where(self.labelled[self.map_layout.rows], truth, -1)

    @property
    def left_out(self) -> Flags:
        """The labelled texts that are in no part, as when the training set is shrunk."""
        return self.labelled & np.equal(self.parts, Part.UNUSED)

    @cached_property
    def unsealed(self) -> Indices:
        """The rows of all but the test texts."""
        return np.flatnonzero(self.parts != Part.TEST)

    def rows_of(self, part: Part) -> Indices:
        """The labelled texts of a part."""
        return np.flatnonzero(self.labelled & (self.parts == part))

    def trainable(self) -> Problem:
        if self.problem is None:
            raise Refusal(self.trouble)
        return self.problem
