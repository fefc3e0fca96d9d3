"""One hidden layer: h = f(xW₁ + b₁) and z = hW + b. Each layer is a linear model of its input."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Floats, Indices, Matrix
from explorer.engine.averaging import AveragedModel
from explorer.engine.model import Gradient, LinearModel, TrainableModel
from explorer.engine.settings import ActivationName, TrainSettings


class Activation(NamedTuple):
    name: ActivationName
    function: Callable[[Floats], Floats]
    derivative: Callable[[Floats], Floats]
    """f′(a). Its argument is h = f(a), not a."""
    formulas: tuple[str, str]
    """f(a), and f′(a)."""
    scripts: tuple[str, str]
    """The same two, as code."""


ACTIVATIONS = {
    "tanh": Activation(
        "tanh", np.tanh, lambda h: 1 - h * h, ("tanh(a)", "1 − h²"), ("np.tanh(a)", "(1 - h**2)")
    ),
    "relu": Activation(
        "relu",
        lambda a: np.maximum(a, 0.0),
        np.sign,
        ("max(0, a)", "1 if a > 0, else 0"),
        ("np.maximum(0, a)", "(h > 0)"),
    ),
}


def unit_name(unit: int) -> str:
    return f"unit {unit + 1}"


@dataclass(frozen=True, eq=False)
class Network:
    hidden: LinearModel
    """W₁, as (features, units), and b₁."""
    activation: Activation
    output: LinearModel
    """W, as (units, columns), and b."""

    def units(self, inputs: Matrix | Floats) -> Floats:
        """(texts, features) → (texts, units) of h"""
        return self.activation.function(self.hidden.scores(inputs))

    def scores(self, inputs: Matrix | Floats) -> Floats:
        """(texts, features) → (texts, columns)"""
        return self.output.scores(self.units(inputs))

    @property
    def layers(self) -> tuple[LinearModel, ...]:
        return self.hidden, self.output

    @property
    def untrained(self) -> bool:
        return self.output.untrained

    @property
    def size(self) -> int:
        return self.hidden.size + self.output.size

    @property
    def zeros(self) -> int:
        return self.hidden.zeros + self.output.zeros


class HiddenPass(NamedTuple):
    """The hidden layer's values in one step. Each array is (texts, units), or (units,)."""

    sums: Floats
    """a = xW₁ + b₁"""
    units: Floats
    """h = f(a)"""
    hidden_gradients: Floats
    """∂L/∂h = δWᵀ"""
    hidden_layer_gradient: Gradient
    """∂L/∂W₁ and ∂L/∂b₁"""
    output_layer_gradient: Gradient
    """∂L/∂W and ∂L/∂b"""

    @property
    def score_gradients(self) -> Floats:
        """(texts, units) of δ₁ = ∂L/∂a"""
        return np.atleast_2d(self.hidden_layer_gradient.score_gradients)

    def by_text(self) -> "HiddenPass":
        """A copy whose arrays are all (texts, units), even for a batch of one text."""
        sums, units, hidden_gradients = np.atleast_2d(self.sums, self.units, self.hidden_gradients)
        return self._replace(sums=sums, units=units, hidden_gradients=hidden_gradients)


@dataclass(frozen=True, eq=False)
class TrainableNetwork:
    hidden: TrainableModel
    activation: Activation
    output: TrainableModel

    @property
    def layers(self) -> tuple[TrainableModel, ...]:
        return self.hidden, self.output

    def frozen(self) -> Network:
        return Network(self.hidden.frozen(), self.activation, self.output.frozen())

    def prediction_model(self) -> Network:
        return Network(
            self.hidden.prediction_model(), self.activation, self.output.prediction_model()
        )

    def copy(self, words: Indices | None = None) -> "TrainableNetwork":
        return TrainableNetwork(self.hidden.copy(words), self.activation, self.output.copy())


Classifier: TypeAlias = LinearModel | Network
Trainable: TypeAlias = TrainableModel | TrainableNetwork


def length_of(model: Classifier) -> float:
    """‖W‖, over all layers."""
    return math.hypot(*(float(np.linalg.norm(layer.weights)) for layer in model.layers))


def same_weights(one: Classifier, other: Classifier) -> bool:
    if isinstance(one, Network) and isinstance(other, Network):
        layers = map(same_weights, one.layers, other.layers)
        return one.activation is other.activation and all(layers)
    if isinstance(one, Network) or isinstance(other, Network):
        return False
    return np.array_equal(one.bias, other.bias) and np.array_equal(one.weights, other.weights)


def starting_model(features: int, columns: int, settings: TrainSettings) -> Trainable:
    """A linear model starts at zero, and a network at random (Glorot initialisation).

    Hidden units that started with the same weights would get the same gradients, and never differ.
    """
    kind = AveragedModel if settings.average else TrainableModel
    if not settings.hidden:
        return kind(features, columns, flat=columns == 1, has_bias=settings.bias)
    random = np.random.default_rng(settings.seed)
    layers = []
    for inputs, outputs in ((features, settings.hidden), (settings.hidden, columns)):
        layer = kind(inputs, outputs, flat=False, has_bias=settings.bias)
        bound = math.sqrt(6 / (inputs + outputs))
        layer.stored = random.uniform(-bound, bound, (inputs, outputs))
        layers.append(layer)
    return TrainableNetwork(layers[0], ACTIVATIONS[settings.activation], layers[1])
