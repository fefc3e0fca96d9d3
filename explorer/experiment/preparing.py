"""Splitting, vectorising and laying out a corpus, redoing only what has changed."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple, TypeVar

import numpy as np

from explorer import limits
from explorer.arrays import Flags, Floats, Indices, Matrix
from explorer.corpus.annotations import ANNOTATIONS, BY_MODEL
from explorer.corpus.corpus import Corpus, Labels, Part, matching_name, positive_last
from explorer.engine.problem import Problem
from explorer.engine.task import Task
from explorer.errors import Refusal
from explorer.experiment.dataset import NO_TEXTS, Dataset
from explorer.experiment.map_layout import Spread, choose_plane, find_spread, lay_out
from explorer.experiment.settings import Settings
from explorer.experiment.transform import TwoAxes
from explorer.features.corruption import corrupt
from explorer.features.counting import Counts, count_terms, no_terms
from explorer.features.designed import has_target
from explorer.features.given import GIVEN, GivenColumn
from explorer.features.measuring import TextMeasures, measure
from explorer.features.other_columns import cells_of, learn_column
from explorer.features.settings import (
    CorruptionSettings,
    DesignSettings,
    FeatureSettings,
    SplitSettings,
    TokenSettings,
)
from explorer.features.split import hash_texts, repeats, split_around_guesses, split_tokens
from explorer.features.tokens import TokenBlock
from explorer.features.vectors import build_vectors, with_designed
from explorer.maps.planes import Plane
from explorer.work import Progress, Work, in_one_go

T = TypeVar("T")
_PREPARING = "Preparing the texts"


class _Divided(NamedTuple):
    texts: tuple[str, ...]
    labels: tuple[Labels, ...]
    classes: tuple[str, ...]
    members: Flags
    labelled: Flags
    parts: Indices
    repeats: dict[Part, int]


@dataclass
class Preparer:
    """Makes datasets, redoing only the parts whose inputs differ from the last time."""

    _latest: dict[str, tuple[object, Any]] = field(default_factory=dict)

    def prepare(
        self, corpus: Corpus, settings: Settings, *, with_map: bool = True
    ) -> Work[Dataset]:
        dataset = yield from self._vectorise(corpus, settings)
        if trouble := dataset.trouble or _trouble(dataset, settings):
            return replace(dataset, trouble=trouble)
        if settings.train_on_axes:
            _, plane = yield from self._plane(dataset, settings)
            if plane:
                dataset = replace(dataset, transform=TwoAxes(plane))
        inputs = dataset.transform.apply(dataset.vectors.matrix)
        problem = yield from self._problem(dataset, inputs, settings)
        map_layout = None
        if with_map:
            # The problem has a copy of the training vectors, unless it has their places instead.
            training = None if dataset.input_plane else problem.training.matrix
            spread, plane = yield from self._plane(dataset, settings, training)
            shown = np.flatnonzero(~dataset.left_out & (dataset.parts != Part.TEST))
            map_layout = lay_out(problem, shown, inputs, spread, plane, settings)
        return replace(dataset, problem=problem, map_layout=map_layout)

    def hashes(self, texts: tuple[str, ...], settings: SplitSettings) -> Work[Floats]:
        """What `hash_texts` gives."""
        blocks = yield from self._split_tokens(texts)
        name, key = f"{settings.split} hashes", (texts, settings.split_seed)
        return (yield from self._cached(name, key, lambda: hash_texts(texts, settings, blocks)))

    def _split_tokens(self, texts: tuple[str, ...]) -> Work[list[TokenBlock]]:
        return self._cached("tokens", texts, lambda: split_tokens(texts))

    def _count(self, source: Corpus, texts: tuple[str, ...], settings: Settings) -> Work[Counts]:
        """`texts` are those of `source`, unless a word was planted in them."""
        blocks = (yield from self._split_tokens(texts)) if texts == source.texts else []
        return (yield from count_terms(texts, settings, blocks))

    def _plane(
        self, dataset: Dataset, settings: Settings, training: Matrix | None = None
    ) -> Work[tuple[Spread, Plane | None]]:
        def find() -> Work[Spread]:
            rows = dataset.rows_of(Part.TRAINING)
            vectors = dataset.vectors.matrix[rows] if training is None else training
            return find_spread(vectors, dataset.members[rows])

        spread = yield from self._cached("spread", dataset.vectors, find)
        return spread, choose_plane(spread, dataset.vocabulary, dataset.classes, settings)

    def _problem(self, dataset: Dataset, inputs: Matrix, settings: Settings) -> Work[Problem]:
        multi_label, plane = dataset.corpus.multi_label, dataset.input_plane
        task = Task.of(dataset.classes, multi_label=multi_label, threshold=settings.threshold)
        output = task.output(settings.output)
        make = partial(
            Problem.of,
            inputs,
            dataset.members,
            [dataset.rows_of(part) for part in (Part.TRAINING, Part.VALIDATION, Part.TEST)],
            task=task,
            features=dataset.transform.feature_names(dataset.vocabulary.features),
            output=output,
            unknown=dataset.of_unknown_class,
        )
        texts = (dataset.vectors, output, plane and (plane.names, plane.features))
        plain = yield from self._cached("texts", texts, lambda: in_one_go(make, _PREPARING))

        def completed() -> Problem:
            balanced = settings.class_weight == "balanced"
            weights = task.balanced_weights(plain.training.truth, output) if balanced else None
            return replace(plain, task=task, class_weights=weights)

        whole = (plain, task, settings.class_weight)
        return (yield from self._cached("problem", whole, lambda: in_one_go(completed, _PREPARING)))

    def _vectorise(self, source: Corpus, settings: Settings) -> Work[Dataset]:
        by_model = source.columns.get(BY_MODEL)
        key = (source.texts, source.labels, source.multi_label, source.parts, by_model)
        groups = settings.only(SplitSettings), settings.only(CorruptionSettings)
        splitting = (key, groups, settings.positive)
        divided = yield from self._cached(
            "parts", splitting, lambda: self._divide(source, settings)
        )
        texts, labels, classes, members, labelled, parts, repeated = divided
        corpus = replace(source, texts=texts, labels=labels) if settings.corrupts else source
        counts = no_terms(len(texts))
        if settings.words:
            counts = yield from self._cached(
                "counts",
                (texts, settings.only(TokenSettings)),
                lambda: self._count(source, texts, settings),
            )
        # Before anything is labelled there is no training text, yet the vectors are worth seeing.
        seen = np.flatnonzero(parts == Part.TRAINING if labelled.any() else parts != Part.TEST)
        feature_settings = settings.only(FeatureSettings)
        words = yield from self._cached(
            "vectors",
            (splitting, feature_settings),
            lambda: build_vectors(counts, seen, feature_settings),
        )
        dataset = Dataset(source, corpus, classes, members, labelled, parts, words, repeated)
        if not settings.designs:
            return dataset
        try:
            measures = yield from self._measure(dataset, settings, seen)
        except Refusal as refusal:
            return replace(dataset, trouble=str(refusal))
        vectors = yield from self._cached(
            "designed", (words, measures), lambda: with_designed(words, measures, seen)
        )
        return replace(dataset, vectors=vectors)

    def _measure(
        self, dataset: Dataset, settings: Settings, training: Indices
    ) -> Work[TextMeasures]:
        source, corpus = dataset.source, dataset.corpus
        for name in settings.other_columns:
            if matching_name(name, ANNOTATIONS) in ANNOTATIONS:
                raise Refusal(
                    f"The column “{name}” holds your notes on the labels, so it would give the "
                    "answers away. Train without it."
                )
        # Given values belong to the texts as they were before any word was planted in them.
        columns = [
            GivenColumn(
                cells_of(name, source.columns), source.texts, settings.words, training.tolist()
            )
            if name == GIVEN
            else learn_column(name, corpus.columns, training)
            for name in settings.other_columns
        ]
        texts, design = corpus.texts, settings.only(DesignSettings)
        return self._cached(
            "measures", (texts, design, columns), lambda: measure(texts, design, columns)
        )

    def _divide(self, corpus: Corpus, settings: Settings) -> Work[_Divided]:
        hashes = yield from self.hashes(corpus.texts, settings)
        yield Progress("Splitting the texts", 1.0)
        classes = corpus.used_classes if settings.split == "random" else corpus.model_classes
        members, labelled = _members(corpus, classes)
        parts = split_around_guesses(corpus, members, labelled, hashes, settings)
        yield Progress("Splitting the texts", 1.0)
        repeated = repeats(parts, hashes) if corpus.parts.count(None) < len(corpus) else {}
        # Only after the split, which must be the same whichever class is positive.
        if not corpus.multi_label and positive_last(classes, settings.positive) != classes:
            classes, members = classes[::-1], members[:, ::-1]
        if settings.corrupts:
            yield Progress("Spoiling the texts", 0.5)
            corpus, parts = corrupt(corpus, classes, members, parts, hashes, settings)
            members, labelled = _members(corpus, classes)
        return _Divided(corpus.texts, corpus.labels, classes, members, labelled, parts, repeated)

    def _cached(self, name: str, inputs: object, make: Callable[[], Work[T]]) -> Work[T]:
        if name not in self._latest or self._latest[name][0] != inputs:
            self._latest[name] = (inputs, (yield from make()))
        result: T = self._latest[name][1]
        return result


def _members(corpus: Corpus, classes: tuple[str, ...]) -> tuple[Flags, Flags]:
    """Whether each text is in each class, as (texts, classes), and whether it is labelled."""
    column_of = {name: column for column, name in enumerate(classes)}
    label_sets = {label_set: number for number, label_set in enumerate(set(corpus.labels))}
    table = np.zeros((len(label_sets), len(classes)), bool)
    for label_set, number in label_sets.items():
        table[number, [column_of[name] for name in label_set or () if name in column_of]] = True
    numbers = np.fromiter(map(label_sets.__getitem__, corpus.labels), np.intp)
    return table[numbers], numbers != label_sets.get(None, -1)


def _trouble(dataset: Dataset, settings: Settings) -> str:
    corpus, classes = dataset.corpus, dataset.classes
    features = len(dataset.vocabulary.features)
    if not len(corpus):
        return NO_TEXTS
    if dataset.labelled.any() and Part.TRAINING not in dataset.parts:
        return (
            "Every labelled text is in the validation set or the test set. Label some "
            "texts in the training set."
        )
    if not classes:
        return "No text has a label yet. Label texts of two classes in the Texts tab."
    if len(classes) == 1 and not corpus.multi_label:
        return f"Every labelled text is “{classes[0]}”. Label some texts with a second class."
    if (settings.neighbours or settings.endings) and not any(map(has_target, corpus.texts)):
        return (
            "No text marks a target word with square brackets, as in “the [bank] of the river”. "
            "Mark some target words, or turn off the features that need one."
        )
    if not (settings.words or settings.designs):
        return "The words are left out, and there is no other feature. Add a designed feature."
    if not features:
        if GIVEN in settings.other_columns and not settings.words:
            return "The features function gave no feature for any training text. Check its result."
        if settings.min_count > 1:
            return f"No word occurs {settings.min_count:,} times or more. Lower the minimum count."
        return "The training texts have no words. Add texts with words, or count punctuation."
    if features * len(classes) > limits.WEIGHTS:
        return (
            f"{features:,} features and {len(classes):,} classes need more than the limit of "
            f"{limits.WEIGHTS:,} weights. Raise the minimum count, or leave out bigrams."
        )
    if len(corpus) * len(classes) > limits.SCORES:
        return (
            f"{len(corpus):,} texts and {len(classes):,} classes need more than the limit of "
            f"{limits.SCORES:,} scores. Use fewer texts, or merge classes."
        )
    return ""
