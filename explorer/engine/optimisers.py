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


def penalty_size(weights: Floats, penalty: Penalty) -> float:
    """R(W): Σ|W|, ΣW² or nothing."""
    if penalty == "none":
        return 0.0
    return float((np.abs(weights) if penalty == "l1" else np.square(weights)).sum())


@dataclass(frozen=True, slots=True)
class SGD:
    penalty: Penalty
    strength: float = 0.0

    title: ClassVar = "SGD"
    formula: ClassVar = "w ← w − ηg + r"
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
        """What L2 leaves of a weight."""
        decay = 1 - 2 * rate * self.strength
        return decay if decay > 0 else 0.0

    def penalty_moves(
        self, before: TrainableModel, after: TrainableModel, words: Indices, rate: float
    ) -> Floats:
        """(words, columns) of r, in the update from `before` to `after`."""
        if self.penalty == "l2":
            return (self.decay(rate) - 1) * before.rows(words)
        return after.shrinkage(words) - before.shrinkage(words)

    @property
    def penalty_formula(self) -> str:
        moves = {"none": "0, no penalty", "l1": "L1's pull to 0", "l2": "−2ηλ·w"}
        return f"r ← {moves[self.penalty]}"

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
    """g, with L2's 2λw in it."""
    before: Floats
    """The moments, as (moments, weights, columns), before the step and after it."""
    after: Floats
    reach: Floats
    move: Floats
    """What is taken from the weight, before L1 has its turn."""
    steps: int
    """t: the steps that the optimiser has taken, with this one."""


@dataclass(frozen=True, slots=True)
class StatefulOptimiser(ABC):
    """PyTorch's rules. They remember past gradients, and so move every weight at every step.

    A rule works on whole arrays: `moments` has one like the weights for each of `moment_names`.
    """

    penalty: Penalty
    strength: float = 0.0
    momentum: float = 0.9

    title: ClassVar[str]
    moment_names: ClassVar[dict[str, str]]
    """The symbol and the name of each number that is kept for a weight."""
    share: ClassVar = 1.0
    """`accumulate` is given this share of g, which saves Adam a pass over the weights."""
    moments_formula: ClassVar[str]
    formula: ClassVar[str]
    function_script: ClassVar[str]
    """Defines a function, named as the optimiser is, that returns the move and the reach."""

    @property
    def penalty_formula(self) -> str:
        lines = {"none": "no penalty", "l1": "L1 waits for the move", "l2": "g ← g + 2λw"}
        return lines[self.penalty]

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
        beta = ", beta" * isinstance(self, Momentum)
        return f"{self.title.lower()}({gradient}, memory[{weights!r}], rate{beta})"

    @staticmethod
    @abstractmethod
    def starting_rate(sgd_rate: float) -> float:
        """The η that suits it, on texts that `sgd_rate` suits under plain SGD."""

    @abstractmethod
    def accumulate(self, moments: Floats, g: Floats) -> None: ...

    @abstractmethod
    def reach(self, moments: Floats, rate: float, t: int) -> Floats | float:
        """r: how far a steady gradient of 1 moves the weight in a step."""

    @abstractmethod
    def move(
        self, moments: Floats, g: Floats, reach: Floats | float, rate: float, t: int
    ) -> Floats: ...

    def update(self, model: TrainableModel, gradient: Gradient, rate: float) -> None:
        state = model.optimiser_state = model.optimiser_state or self._at_rest(model)
        state.steps += 1
        g, bias_g = self._whole(gradient, model, self.share)
        moves, reach = self._step(state.weights, g, rate, state.steps)
        model.subtract(moves, self._step(state.bias, bias_g, rate, state.steps)[0])
        if self.penalty == "l1":
            pull = reach * self.strength
            model.stored -= model.stored.clip(-pull, pull)

    def recorded(
        self,
        before: TrainableModel,
        after: TrainableModel,
        gradient: Gradient,
        words: Indices | None,
        rate: float,
    ) -> Update:
        """The update from `before` to `after`, for some words or, with none, for the bias."""
        old, new = before.optimiser_state or self._at_rest(before), after.optimiser_state
        assert new is not None
        g, bias_g = self._whole(gradient, before)
        if words is None:
            g, was, now = bias_g[None], old.bias[:, None], new.bias[:, None]
        else:
            g = g.reshape(before.shape)[words]
            was, now = (state.weights.reshape(-1, *before.shape)[:, words] for state in (old, new))
        reach = self.reach(now, rate, new.steps)
        move = self.move(now, g, reach, rate, new.steps)
        return Update(g, was, now, np.broadcast_to(reach, g.shape), move, new.steps)

    def _step(
        self, moments: Floats, g: Floats, rate: float, t: int
    ) -> tuple[Floats, Floats | float]:
        self.accumulate(moments, g)
        reach = self.reach(moments, rate, t)
        return self.move(moments, g, reach, rate, t), reach

    def _whole(
        self, gradient: Gradient, model: TrainableModel, share: float = 1.0
    ) -> tuple[Floats, Floats]:
        """A share of g for every weight, to which L2 adds 2λW, and for the bias."""
        l2 = self.penalty == "l2"
        g = 2 * self.strength * share * model.stored if l2 else np.zeros_like(model.stored)
        return g, np.array(gradient.add_to(g, share), ndmin=1)

    def _at_rest(self, model: TrainableModel) -> OptimiserState:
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
    """m̂ = m / (1 − 0.9ᵗ) and ŝ = s / (1 − 0.999ᵗ) make up for their start at zero."""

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
    share: ClassVar = 0.1

    @staticmethod
    def starting_rate(sgd_rate: float) -> float:
        return 0.001

    def accumulate(self, moments: Floats, g: Floats) -> None:
        m, s = moments[0], moments[1]
        m *= 0.9
        m += g  # It comes as 0.1g. The move has no use for it, so it can become 0.001g².
        g *= g
        g *= 0.1
        s *= 0.999
        s += g

    def _step(
        self, moments: Floats, g: Floats, rate: float, t: int
    ) -> tuple[Floats, Floats | float]:
        # All is worked out in g's memory, since fresh memory costs more than the arithmetic.
        self.accumulate(moments, g)
        reach = self.reach(moments, rate, t, out=g)
        return self.move(moments, g, reach, rate, t, None if self.penalty == "l1" else g), reach

    def reach(self, moments: Floats, rate: float, t: int, out: Floats | None = None) -> Floats:
        # Above and below are multiplied by √(1 − 0.999ᵗ), which saves a pass over the weights.
        correction, root = math.sqrt(1 - 0.999**t), np.sqrt(moments[1], out=out)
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
