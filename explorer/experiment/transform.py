"""The last stage of making features: from a text's vector to what the model is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from scipy.sparse import csr_array

from explorer.arrays import Matrix
from explorer.engine.model import LinearModel
from explorer.engine.network import Classifier, Network
from explorer.maps.planes import Plane


@dataclass(frozen=True, eq=False)
class Transform:
    """This one gives the model each vector as it is."""

    def feature_names(self, features: Sequence[str]) -> Sequence[str]:
        return features

    def apply(self, vectors: Matrix) -> Matrix:
        return vectors

    def on_vectors(self, model: Classifier) -> Classifier:
        """The model that gives the same scores to vectors that have not been transformed."""
        return model


@dataclass(frozen=True, eq=False)
class TwoAxes(Transform):
    """The model is given two numbers for each text: its place on a plane."""

    plane: Plane

    def feature_names(self, features: Sequence[str]) -> Sequence[str]:
        return self.plane.names

    def apply(self, vectors: Matrix) -> Matrix:
        return csr_array(self.plane.project(vectors).T)

    def on_vectors(self, model: Classifier) -> Classifier:
        """(x·axes − origin)·W + b is linear in x too."""
        weights, bias = model.layers[0].weights, model.layers[0].bias
        first = LinearModel(self.plane.axes @ weights, bias - self.plane.origin @ weights)
        return replace(model, hidden=first) if isinstance(model, Network) else first
