"""A trained model: all that is needed to classify new texts, and its file."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorer.arrays import Floats
from explorer.corpus.writing import replacing
from explorer.engine.settings import Output
from explorer.experiment.dataset import Dataset
from explorer.features.vectors import Vocabulary
from explorer.maps.planes import Plane

FORMAT_VERSION = 1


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
        if dataset.input_plane:
            weights, bias = _in_words(dataset.input_plane, weights, bias)
        vocabulary = dataset.vectors.vocabulary
        return cls(problem.classes, vocabulary, weights, bias, problem.output, problem.multi_label)

    def save(self, path: Path) -> None:
        idf = self.vocabulary.idf
        content: dict[str, Any] = {
            "format": "sgd-explorer model",
            "version": FORMAT_VERSION,
            "classes": self.classes,
            "output": self.output,
            "multi_label": self.multi_label,
            "feature_settings": self.vocabulary.settings.model_dump(),
            "features": self.vocabulary.features,
            "idf": None if idf is None else idf.tolist(),
            "weights": self.weights.tolist(),
            "bias": self.bias.tolist(),
        }
        with replacing(path) as temporary:
            temporary.write_text(json.dumps(content), encoding="utf-8")


def _in_words(plane: Plane, weights: Floats, bias: Floats) -> tuple[Floats, Floats]:
    """A model of two axes is linear in the words too: (x·axes − origin)·W + b."""
    return plane.axes @ weights, bias - plane.origin @ weights
