"""A trained model: all that is needed to classify new texts, and its file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from explorer.arrays import Floats
from explorer.documents import heading, read_document
from explorer.engine.metrics import choose
from explorer.engine.model import LinearModel
from explorer.engine.outputs import class_probabilities
from explorer.engine.problem import column_count
from explorer.engine.settings import Output
from explorer.experiment.dataset import Dataset
from explorer.features.other_columns import Cells
from explorer.features.settings import FeatureSettings
from explorer.features.vectors import SMALLEST_SCALE, Vocabulary
from explorer.files import replacing
from explorer.options import Options
from explorer.work import Work

FORMAT_VERSION = 2
_LARGEST = 1e150
"""No sum of products of two numbers up to this can overflow."""


class _ModelFile(Options):
    classes: tuple[str, ...] = Field(min_length=1)
    output: Output
    multi_label: bool
    feature_settings: FeatureSettings
    features: list[str] = Field(min_length=1)
    idf: list[float] | None
    scales: list[float] | None = None
    means: list[float] | None = None
    weights: list[list[float]]
    bias: list[float]

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        classes, features, idf = len(self.classes), len(self.features), self.idf
        if len(set(self.classes)) < classes or len(set(self.features)) < features:
            raise ValueError("a class or a feature is named twice")
        if self.multi_label and self.output == "softmax":
            raise ValueError("softmax cannot give a text several labels")
        if not self.multi_label and classes < 2:
            raise ValueError("it has only one class")
        columns = column_count(self.output, classes, self.multi_label)
        rows = [*self.weights, self.bias]
        if len(self.weights) != features or any(len(row) != columns for row in rows):
            raise ValueError(f"it needs {features:,} rows of weights and a bias, {columns} wide")
        if np.abs(rows).max() > _LARGEST:
            raise ValueError("a weight is too large to compute with")
        if (idf is not None) != (self.feature_settings.values == "tfidf"):
            raise ValueError("it must have an idf exactly when its values are tfidf")
        if idf is not None and (len(idf) != features or min(idf) < 1 or max(idf) > _LARGEST):
            raise ValueError("the idf must have a number from 1 up for each feature")
        scales, settings = self.scales, self.feature_settings
        if self.means is not None and (
            settings.scale is not None
            or len(self.means) != features
            or max(map(abs, self.means)) > _LARGEST
        ):
            raise ValueError("it must have a mean for each feature, and only if it standardises")
        if (scales is not None) != bool(self.means or (settings.scale and settings.designs)):
            raise ValueError("it must have scales exactly when it scales designed features")
        if scales is not None and (len(scales) != features or min(scales) < SMALLEST_SCALE):
            raise ValueError("the scales must have a positive number for each feature")
        return self


def _from_format_1(model: dict[str, Any]) -> None:
    if isinstance(settings := model.get("feature_settings"), dict):
        model["feature_settings"] = {"tidy": False, "scale": False} | settings


@dataclass(frozen=True, eq=False)
class Model:
    classes: tuple[str, ...]
    vocabulary: Vocabulary
    weights: Floats
    """(features, columns)"""
    bias: Floats
    output: Output
    multi_label: bool

    @classmethod
    def of(cls, dataset: Dataset, weights: Floats, bias: Floats) -> "Model":
        problem = dataset.trainable()
        if plane := dataset.input_plane:
            # A model of two axes is linear in the words too: (x·axes − origin)·W + b.
            weights, bias = plane.axes @ weights, bias - plane.origin @ weights
        vocabulary = dataset.vocabulary
        return cls(problem.classes, vocabulary, weights, bias, problem.output, problem.multi_label)

    @classmethod
    def load(cls, path: Path) -> "Model":
        file = read_document(path, "model", _ModelFile, [_from_format_1])
        arrays = (
            None if own is None else np.array(own) for own in (file.idf, file.scales, file.means)
        )
        vocabulary = Vocabulary(file.feature_settings, file.features, *arrays)
        weights, bias = np.array(file.weights), np.array(file.bias)
        return cls(file.classes, vocabulary, weights, bias, file.output, file.multi_label)

    def scores(self, texts: Sequence[str], cells: Cells | None = None) -> Work[Floats]:
        """z = xW + b, as (texts, columns)."""
        vectors = yield from self.vocabulary.vectorise(texts, cells)
        return LinearModel(self.weights, self.bias).scores(vectors)

    def probabilities(self, scores: Floats) -> Floats:
        """(texts, classes). After hinge training they are squashed scores, not calibrated."""
        return class_probabilities(scores, self.output)[:, -len(self.classes) :]

    def predict(self, scores: Floats) -> list[tuple[str, ...]]:
        """Each text's labels: just one, unless the model is multi-label."""
        return [tuple(compress(self.classes, row)) for row in choose(scores, self.multi_label)]

    def save(self, path: Path) -> None:
        idf, scales, means = self.vocabulary.idf, self.vocabulary.scales, self.vocabulary.means
        content: dict[str, Any] = {
            **heading("model", FORMAT_VERSION),
            "classes": self.classes,
            "output": self.output,
            "multi_label": self.multi_label,
            "feature_settings": self.vocabulary.settings.model_dump(),
            "features": self.vocabulary.features,
            "idf": None if idf is None else idf.tolist(),
            "scales": None if scales is None else scales.tolist(),
            "means": None if means is None else means.tolist(),
            "weights": self.weights.tolist(),
            "bias": self.bias.tolist(),
        }
        with replacing(path) as temporary:
            temporary.write_text(json.dumps(content), encoding="utf-8")
