"""A trained model: all that is needed to classify new texts, and its file."""

import copyreg
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any, Self

import numpy as np
from pydantic import Field, StrictBool, StrictFloat, StrictInt, StrictStr, model_validator

from explorer.arrays import Floats, presence
from explorer.documents import heading, read_document
from explorer.engine.model import LinearModel
from explorer.engine.network import ACTIVATIONS, Activation, Classifier, Network
from explorer.engine.outputs import class_probabilities
from explorer.engine.settings import ActivationName, Output
from explorer.engine.task import Task
from explorer.features.other_columns import OtherColumns
from explorer.features.settings import FeatureSettings
from explorer.features.vectors import SMALLEST_SCALE, Vocabulary
from explorer.files import replacing
from explorer.options import Options
from explorer.work import Work

FORMAT_VERSION = 3
_LARGEST = 1e150
"""No sum of products of two numbers up to this can overflow."""
_LARGEST_IN_NETWORK = 1e75


class _HiddenLayer(Options):
    activation: ActivationName
    weights: list[list[float]]
    bias: list[float] = Field(min_length=1)


class _ModelFile(Options):
    classes: tuple[str, ...] = Field(min_length=1)
    labels: tuple[StrictBool | StrictInt | StrictFloat | StrictStr, ...] = ()
    output: Output
    multi_label: bool
    threshold: float = Field(default=0.5, ge=0, le=1)
    feature_settings: FeatureSettings
    features: list[str] = Field(min_length=1)
    idf: list[float] | None
    scales: list[float] | None = None
    means: list[float] | None = None
    binary: bool = False
    hidden: _HiddenLayer | None = None
    weights: list[list[float]]
    bias: list[float]

    @property
    def task(self) -> Task:
        return Task.of(self.classes, multi_label=self.multi_label, threshold=self.threshold)

    @model_validator(mode="after")
    def _parts_agree(self) -> Self:
        classes, features, idf = len(self.classes), len(self.features), self.idf
        if len(set(self.classes)) < classes or len(set(self.features)) < features:
            raise ValueError("a class or a feature is named twice")
        if self.labels and len(self.labels) != classes:
            raise ValueError("it must have one label for each class")
        if self.multi_label and self.output == "softmax":
            raise ValueError("softmax cannot give a text several labels")
        if not self.multi_label and classes < 2:
            raise ValueError("it has only one class")
        columns = self.task.columns(self.output)
        if self.hidden:
            units = len(self.hidden.bias)
            _check_layer("its hidden layer", self.hidden, features, units, _LARGEST_IN_NETWORK)
            _check_layer("it", self, units, columns, _LARGEST_IN_NETWORK)
        else:
            _check_layer("it", self, features, columns, _LARGEST)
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


def _check_layer(
    name: str, layer: _HiddenLayer | _ModelFile, inputs: int, outputs: int, largest: float
) -> None:
    rows = [*layer.weights, layer.bias]
    if len(layer.weights) != inputs or any(len(row) != outputs for row in rows):
        raise ValueError(f"{name} needs {inputs:,} rows of weights and a bias, {outputs} wide")
    if np.abs(rows).max() > largest:
        raise ValueError("a weight is too large to compute with")


def _read_layer(layer: _HiddenLayer | _ModelFile) -> LinearModel:
    return LinearModel(np.array(layer.weights), np.array(layer.bias))


def _written(layer: LinearModel) -> dict[str, Any]:
    return {"weights": layer.weights.tolist(), "bias": layer.bias.tolist()}


def _from_format_1(model: dict[str, Any]) -> None:
    if isinstance(settings := model.get("feature_settings"), dict):
        model["feature_settings"] = {"tidy": False, "scale": False} | settings


def _from_format_2(model: dict[str, Any]) -> None:
    """Format 2 had no threshold, and the default is what it used."""
    if isinstance(settings := model.get("feature_settings"), dict):
        model["feature_settings"] = {"informal": False} | settings


def _activation_named(name: ActivationName) -> Activation:
    return ACTIVATIONS[name]


# scikit-learn pickles models, and an activation's lambdas cannot be pickled.
copyreg.pickle(Activation, lambda activation: (_activation_named, (activation.name,)))


def _storable(label: object) -> bool:
    return isinstance(label, str | int) or (isinstance(label, float) and math.isfinite(label))


@dataclass(frozen=True, eq=False)
class Model:
    task: Task
    vocabulary: Vocabulary
    classifier: Classifier
    output: Output
    binary: bool = False
    """Whether every value above 0 counts as 1, and the rest as 0."""
    labels: tuple[Any, ...] = ()
    """Each class as a Python caller gave it, such as 1 for the class "1". It may be empty."""

    @property
    def classes(self) -> tuple[str, ...]:
        return self.task.classes

    @classmethod
    def load(cls, path: Path) -> "Model":
        file = read_document(path, "model", _ModelFile, [_from_format_1, _from_format_2])
        arrays = (
            None if values is None else np.array(values)
            for values in (file.idf, file.scales, file.means)
        )
        vocabulary = Vocabulary(file.feature_settings, file.features, *arrays)
        last = _read_layer(file)
        classifier: Classifier = last
        if hidden := file.hidden:
            classifier = Network(_read_layer(hidden), ACTIVATIONS[hidden.activation], last)
        return cls(file.task, vocabulary, classifier, file.output, file.binary, file.labels)

    def scores(self, texts: Sequence[str], cells: OtherColumns | None = None) -> Work[Floats]:
        """z, as (texts, columns)."""
        vectors = yield from self.vocabulary.vectorise(texts, cells)
        return self.classifier.scores(presence(vectors) if self.binary else vectors)

    def probabilities(self, scores: Floats) -> Floats:
        """(texts, classes). After hinge training they are squashed scores, not calibrated."""
        return class_probabilities(scores, self.output)[:, -len(self.classes) :]

    def predict(self, scores: Floats) -> list[tuple[str, ...]]:
        """Each text's labels: just one, unless the model is multi-label."""
        return [tuple(compress(self.classes, row)) for row in self.task.predict(scores)]

    def save(self, path: Path) -> None:
        idf, scales, means = self.vocabulary.idf, self.vocabulary.scales, self.vocabulary.means
        content: dict[str, Any] = {
            **heading("model", FORMAT_VERSION),
            "classes": self.classes,
            "output": self.output,
            "multi_label": self.task.multi_label,
            "threshold": self.task.threshold,
            "feature_settings": self.vocabulary.settings.model_dump(),
            "features": self.vocabulary.features,
            "idf": None if idf is None else idf.tolist(),
            "scales": None if scales is None else scales.tolist(),
            "means": None if means is None else means.tolist(),
            **_written(self.classifier.layers[-1]),
        }
        if self.labels and self.labels != self.classes and all(map(_storable, self.labels)):
            content["labels"] = self.labels
        if self.binary:
            content["binary"] = True
        if isinstance(network := self.classifier, Network):
            content["hidden"] = {"activation": network.activation.name, **_written(network.hidden)}
        with replacing(path) as temporary:
            temporary.write_text(json.dumps(content), encoding="utf-8")
