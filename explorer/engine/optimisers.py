"""From a gradient to new weights: each rule, its pseudocode and its exported code."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Floats, Indices
from explorer.engine.model import Gradient, OptimiserState, TrainableModel
from explorer.engine.settings import OptimiserName, Penalty, StepSettings

_UPDATES: dict[Penalty, str] = {
    "none": "W = W - rate * gradient",
    "l2": "W = max(0, 1 - 2 * rate * strength) * W - rate * gradient  # L2 is weight decay",
    "l1": """\
W = W - rate * gradient
# L1, as the cumulative penalty of Tsuruoka, Tsujii and Ananiadou (2009)
due += rate * strength
shrunk = np.where(W > 0, np.maximum(0, W - (due + moved)), np.minimum(0, W + (due - moved)))
W, moved = shrunk, moved + (shrunk - W)""",
}
_L1_START = "due, moved = 0.0, np.zeros_like(W)  # L1's penalty so far, and its moves"
_BLOCK = 2**16
"""Work on every weight is done on so many at a time, which fit in the processor's cache."""


def _blocks(weights: Floats) -> list[slice]:
    """Ranges of rows that together cover the weights."""
    if weights.size <= _BLOCK:
        return [slice(0, len(weights))]
    rows = max(1, _BLOCK * len(weights) // weights.size)
    return [slice(first, first + rows) for first in range(0, len(weights), rows)]


def penalty_size(weights: Floats, penalty: Penalty) -> float:
    """R(W): Σ|W|, ΣW² or nothing."""
    if penalty == "none":
        return 0.0
    size_of = np.abs if penalty == "l1" else np.square
    return math.fsum(size_of(weights[block]).sum() for block in _blocks(weights))


@dataclass(frozen=True, slots=True)
class SGD:
    penalty: Penalty
    strength: float = 0.0

    title: ClassVar = "SGD"
    bias_script: ClassVar = "b = b - rate * bias_gradient"
    function_script: ClassVar = ""

    def update(self, model: TrainableModel, gradient: Gradient, rate: float) -> None:
        if self.penalty == "l2":
            model.decay(self.decay(rate))
        model.add(gradient, -rate)
        if self.penalty == "l1":
            model.shrink(rate * self.strength)

    @staticmethod
    def starting_rate(sgd_rate: float) -> float:
        return sgd_rate

    def decay(self, rate: float) -> float:
        """The factor by which L2 multiplies each weight in a step: max(0, 1 − 2ηλ)."""
        decay = 1 - 2 * rate * self.strength
        return decay if decay > 0 else 0.0

    def penalty_moves(
        self, before: TrainableModel, after: TrainableModel, words: Indices, rate: float
    ) -> Floats:
        """r, the penalty's change to each weight in one update, as (words, columns)."""
        if self.penalty == "l2":
            return (self.decay(rate) - 1) * before.rows(words)
        return after.shrinkage(words) - before.shrinkage(words)

    @property
    def formula(self) -> str:
        return "w ← w − ηg" if self.penalty == "none" else "w ← w − ηg + r"

    @property
    def penalty_formula(self) -> str:
        return {"l1": "r ← L1's move to 0", "l2": "r ← −2ηλ·w"}.get(self.penalty, "")

    @property
    def script(self) -> str:
        return _UPDATES[self.penalty]

    @property
    def start_script(self) -> list[str]:
        """Sets up what `script` keeps from step to step."""
        return [_L1_START] if self.penalty == "l1" else []


class Update(NamedTuple):
    """A stateful optimiser's numbers for some weights, each as (weights, columns)."""

    gradient: Floats
    """g, including the L2 penalty's gradient 2λw."""
    before: Floats
    """The moments, as (moments, weights, columns), before the step and after it."""
    after: Floats
    reach: Floats
    """r, the effective step size of each weight."""
    move: Floats
    """What is subtracted from the weight, before any L1 penalty."""
    steps: int
    """t: the steps that the optimiser has taken, with this one."""


@dataclass(frozen=True, slots=True)
class StatefulOptimiser(ABC):
    """An optimiser that remembers past gradients, with the same update rule as in PyTorch.

    Every weight moves at every step. `moments` holds what is remembered: one array in the shape of
    the weights for each of `moment_names`. t is the number of the step, from 1.
    """

    penalty: Penalty
    strength: float = 0.0
    momentum: float = 0.9

    title: ClassVar[str]
    moment_names: ClassVar[dict[str, str]]
    """The symbol and the name of each number that is kept for a weight."""
    gradient_factor: ClassVar = 1.0
    """`accumulate` is given g times this factor, which saves Adam one pass over the weights."""
    moments_formula: ClassVar[str]
    formula: ClassVar[str]
    function_script: ClassVar[str]
    """Defines a function, named as the optimiser is, that returns the move and the reach."""

    @property
    def penalty_formula(self) -> str:
        return {"l1": "L1 comes after update", "l2": "g ← g + 2λw"}.get(self.penalty, "")

    @property
    def script(self) -> str:
        lines = [f"move, reach = {self._call('gradient', 'W')}", "W = W - move"]
        if self.penalty == "l2":
            lines.insert(0, "gradient = gradient + 2 * strength * W  # L2")
        if self.penalty == "l1":
            lines.append("W = W - np.clip(W, -reach * strength, reach * strength)  # L1 stops at 0")
        return "\n".join(lines)

    @property
    def bias_script(self) -> str:
        return f"b = b - {self._call('bias_gradient', 'b')}[0]"

    @property
    def start_script(self) -> list[str]:
        return []

    def _call(self, gradient: str, weights: str) -> str:
        beta = ", beta" if isinstance(self, Momentum) else ""
        return f"{self.title.lower()}({gradient}, memory[{weights!r}], rate{beta})"

    @staticmethod
    @abstractmethod
    def starting_rate(sgd_rate: float) -> float:
        """A good learning rate for this optimiser, if `sgd_rate` is a good one for plain SGD."""

    @abstractmethod
    def accumulate(self, moments: Floats, g: Floats) -> None:
        """Update the moments in place with the new gradient."""

    @abstractmethod
    def reach(self, moments: Floats, rate: float, t: int) -> Floats | float:
        """The effective step size r: how far a constant gradient of 1 moves a weight per step."""

    @abstractmethod
    def move(
        self, moments: Floats, g: Floats, reach: Floats | float, rate: float, t: int
    ) -> Floats:
        """What to subtract from each weight."""

    def update(self, model: TrainableModel, gradient: Gradient, rate: float) -> None:
        if model.optimiser_state is None:
            model.optimiser_state = self._initial_state(model)
        state = model.optimiser_state
        state.steps += 1
        factor = self.gradient_factor
        rows, bias_g = gradient.scaled(factor)
        for block in _blocks(model.stored):
            g = self._dense_gradient(model, block, gradient.batch.words, rows, factor)
            moves, reach = self._step(state.weights[:, block], g, rate, state.steps)
            model.subtract(block, moves)
            if self.penalty == "l1":
                shrinkage = reach * self.strength
                model.subtract(block, model.stored[block].clip(-shrinkage, shrinkage))
        bias_move, _ = self._step(state.bias, np.array(bias_g, ndmin=1), rate, state.steps)
        model.subtract_from_bias(bias_move)

    def recorded(
        self,
        before: TrainableModel,
        after: TrainableModel,
        gradient: Gradient,
        words: Indices | None,
        rate: float,
    ) -> Update:
        """The update from `before` to `after`, for the batch's words or, with none, the bias."""
        old, new = before.optimiser_state or self._initial_state(before), after.optimiser_state
        assert new is not None
        rows, bias_g = gradient.scaled(1.0)
        if words is None:
            g, was, now = np.array(bias_g, ndmin=2), old.bias[:, None], new.bias[:, None]
        else:
            g = self._dense_gradient(before, slice(0, None), gradient.batch.words, rows, 1.0)
            g, was, now = g.reshape(before.shape)[words], old.of_words(words), new.of_words(words)
        reach = self.reach(now, rate, new.steps)
        move = self.move(now, g, reach, rate, new.steps)
        return Update(g, was, now, np.broadcast_to(reach, g.shape), move, new.steps)

    def _step(
        self, moments: Floats, g: Floats, rate: float, t: int
    ) -> tuple[Floats, Floats | float]:
        self.accumulate(moments, g)
        reach = self.reach(moments, rate, t)
        return self.move(moments, g, reach, rate, t), reach

    def _dense_gradient(
        self, model: TrainableModel, block: slice, words: Indices, rows: Floats, factor: float
    ) -> Floats:
        """factor·g for every weight of a block, including 2λW under L2.

        `rows` is factor times the loss's gradient, for the batch's `words`.
        """
        weights = model.stored[block]
        l2 = self.penalty == "l2"
        g = 2 * self.strength * factor * weights if l2 else np.zeros_like(weights)
        if len(weights) < len(model.stored):
            inside = np.flatnonzero((block.start <= words) & (words < block.stop))
            words, rows = words[inside] - block.start, rows.take(inside, 0)
        if g.ndim == 1:
            np.add.at(g, words, rows)  # A batch for a single column may list a word twice.
        else:
            g[words] = g.take(words, 0) + rows
        return g

    def _initial_state(self, model: TrainableModel) -> OptimiserState:
        count = len(self.moment_names)
        return OptimiserState(
            np.zeros((count, *model.stored.shape)), np.zeros((count, model.shape[1]))
        )


class Momentum(StatefulOptimiser):
    title, moments_formula, formula = "Momentum", "v ← βv + g", "w ← w − ηv"
    function_script = """\
def momentum(g, kept, rate, beta):
    v = kept["v"] = beta * kept.get("v", 0) + g
    return rate * v, rate / (1 - beta)"""
    moment_names: ClassVar = {"v": "velocity"}

    @staticmethod
    def starting_rate(sgd_rate: float) -> float:
        return float(f"{sgd_rate / 10:g}")

    def accumulate(self, moments: Floats, g: Floats) -> None:
        v = moments[0]
        v *= self.momentum
        v += g

    def reach(self, moments: Floats, rate: float, t: int) -> float:
        return rate / (1 - self.momentum)

    def move(
        self, moments: Floats, g: Floats, reach: Floats | float, rate: float, t: int
    ) -> Floats:
        velocity: Floats = moments[0]
        return rate * velocity


class AdaGrad(StatefulOptimiser):
    title, moments_formula, formula = "AdaGrad", "s ← s + g²,  r ← η/√s", "w ← w − r·g"
    function_script = """\
def adagrad(g, kept, rate):
    s = kept["s"] = kept.get("s", 0) + g**2
    reach = rate / (np.sqrt(s) + 1e-10)
    return reach * g, reach"""
    moment_names: ClassVar = {"s": "sum of squares"}
    epsilon: ClassVar = 1e-10

    @staticmethod
    def starting_rate(sgd_rate: float) -> float:
        return 0.3

    def accumulate(self, moments: Floats, g: Floats) -> None:
        moments[0] += np.square(g)

    def reach(self, moments: Floats, rate: float, t: int) -> Floats:
        root: Floats = np.sqrt(moments[0])
        root += self.epsilon
        return np.divide(rate, root, out=root)

    def move(
        self, moments: Floats, g: Floats, reach: Floats | float, rate: float, t: int
    ) -> Floats:
        return reach * g


class Adam(StatefulOptimiser):
    """m ← 0.9m + 0.1g,  s ← 0.999s + 0.001g²,  w ← w − ηm̂ / (√ŝ + ε)

    m̂ = m / (1 − 0.9ᵗ) and ŝ = s / (1 − 0.999ᵗ) correct the bias from starting m and s at zero.
    """

    title, moments_formula, formula = "Adam", "m, s ← means of g, g²", "w ← w − ηm / √s"
    function_script = """\
def adam(g, kept, rate):
    t = kept["t"] = kept.get("t", 0) + 1
    m = kept["m"] = 0.9 * kept.get("m", 0) + 0.1 * g
    s = kept["s"] = 0.999 * kept.get("s", 0) + 0.001 * g**2
    reach = rate / (np.sqrt(s / (1 - 0.999**t)) + 1e-8)
    return reach * m / (1 - 0.9**t), reach"""
    moment_names: ClassVar = {"m": "mean gradient", "s": "mean square"}
    epsilon: ClassVar = 1e-8
    gradient_factor: ClassVar = 0.1

    @staticmethod
    def starting_rate(sgd_rate: float) -> float:
        return 0.001

    def accumulate(self, moments: Floats, g: Floats) -> None:
        m, s = moments[0], moments[1]
        # The argument holds 0.1g. It is not needed later, so it is turned into 0.001g² in place.
        m *= 0.9
        m += g
        g *= g
        g *= 0.1
        s *= 0.999
        s += g

    def _step(
        self, moments: Floats, g: Floats, rate: float, t: int
    ) -> tuple[Floats, Floats | float]:
        # The results overwrite g, because allocating new arrays takes longer than the arithmetic.
        self.accumulate(moments, g)
        reach = self.reach(moments, rate, t, out=g)
        out = None if self.penalty == "l1" else g  # L1 still needs the step sizes that are in g.
        return self.move(moments, g, reach, rate, t, out), reach

    def reach(self, moments: Floats, rate: float, t: int, out: Floats | None = None) -> Floats:
        # Multiplying numerator and denominator by √(1 − 0.999ᵗ) saves a pass over the weights.
        correction = math.sqrt(1 - 0.999**t)
        root = np.sqrt(moments[1], out=out)
        root += self.epsilon * correction
        reach: Floats = np.divide(rate * correction, root, out=root)
        return reach

    def move(
        self,
        moments: Floats,
        g: Floats,
        reach: Floats | float,
        rate: float,
        t: int,
        out: Floats | None = None,
    ) -> Floats:
        move: Floats = np.multiply(reach, moments[0], out=out)
        if (correction := 1 - 0.9**t) < 1:  # After some 350 steps it is exactly 1.
            move *= 1 / correction
        return move


Optimiser: TypeAlias = SGD | StatefulOptimiser
OPTIMISERS: dict[OptimiserName, type[Optimiser]] = {
    "sgd": SGD,
    "momentum": Momentum,
    "adagrad": AdaGrad,
    "adam": Adam,
}


def optimiser_of(settings: StepSettings) -> Optimiser:
    kind = OPTIMISERS[settings.optimiser]
    if issubclass(kind, StatefulOptimiser):
        return kind(settings.penalty, settings.strength, settings.momentum)
    return kind(settings.penalty, settings.strength)
