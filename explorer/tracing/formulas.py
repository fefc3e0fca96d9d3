"""Ways to compute δ = ∂L/∂z: the correct ones, and those that students write by mistake.

The scores z, the targets t (0 or 1) and δ all have the shape (texts, columns).
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np

from explorer.arrays import Floats
from explorer.engine.losses import LOSSES
from explorer.engine.outputs import sigmoid, softmax
from explorer.engine.settings import LossName, Output
from explorer.tracing.recording import TraceLoss

_Function: TypeAlias = Callable[[Floats, Floats], Floats]


class Formula(NamedTuple):
    score_gradients: _Function
    mistakes: tuple[str, ...] = ()
    convention: str = ""

    @property
    def uses_bias(self) -> bool:
        return "score-lacks-bias" not in self.mistakes


def correct_formulas(loss: TraceLoss, columns: int) -> list[Formula]:
    """The app's own comes first."""
    if columns == 1:
        return [Formula(_of_the_app("sigmoid", loss))]
    found = [Formula(_of_the_app("softmax", loss))]
    if loss == "hinge":
        found.append(
            Formula(_of_the_app("softmax", "ranking"), convention="hinge-over-all-classes")
        )
    found.append(Formula(_of_the_app("sigmoid", loss), convention="one-against-the-rest"))
    return found


def candidate_formulas(loss: TraceLoss, columns: int, has_bias: bool) -> list[Formula]:
    """The correct formulas and the mistaken ones, also with the bias left out of the score."""
    if loss == "cross-entropy":
        mistaken = [*_cross_entropy_mistakes(columns)]
    else:
        mistaken = [*_margin_mistakes(loss, columns)]
    found = correct_formulas(loss, columns) + mistaken
    if has_bias:
        found += [one._replace(mistakes=(*one.mistakes, "score-lacks-bias")) for one in found]
    return found


def _of_the_app(output: Output, loss: LossName) -> _Function:
    return LOSSES[output, loss].slope


def _cross_entropy_mistakes(columns: int) -> Iterator[Formula]:
    """δ = p − y, with any mix of a wrong p, wrong labels and an extra factor."""
    predictions: dict[str, Callable[[Floats], Floats]]
    if columns == 1:
        predictions = {
            "": sigmoid,
            "no-sigmoid": lambda z: z,
            "sigmoid-sign": lambda z: sigmoid(-z),
            "rounded-prediction": lambda z: (z > 0).astype(float),
        }
    else:
        predictions = {
            "": softmax,
            "no-softmax": lambda z: z,
            "softmax-sign": lambda z: softmax(-z),
            "rounded-prediction": lambda z: np.eye(columns)[z.argmax(axis=1)],
            "softmax-axis": lambda z: softmax(z.T).T,
            "softmax-whole-batch": lambda z: softmax(z.reshape(1, -1)).reshape(z.shape),
        }
        yield Formula(lambda z, t: (softmax(z) - t) * t, ("correct-class-only",))

    def error(z: Floats, t: Floats, prediction: str, signed: str, extra: str) -> Floats:
        p = predictions[prediction](z)
        difference = p - (2 * t - 1 if signed else t)
        return difference * p * (1 - p) if extra else difference

    for names in product(predictions, ("", "labels-plus-minus"), ("", "extra-derivative")):
        if any(names):
            function = partial(error, prediction=names[0], signed=names[1], extra=names[2])
            yield Formula(function, tuple(filter(None, names)))


def _margin_mistakes(loss: TraceLoss, columns: int) -> Iterator[Formula]:
    output: Output = "sigmoid" if columns == 1 else "softmax"
    correct = _of_the_app(output, loss)
    limit = 1.0 if loss == "hinge" else 0.0

    def always(z: Floats, t: Floats) -> Floats:
        """With the correct class's score pushed far down, every text is inside the margin."""
        far = 2 + 2 * np.abs(z).max()
        return correct(z - far * (2 * t - 1 if columns == 1 else t), t)

    yield Formula(always, ("updates-beyond-margin" if limit else "updates-when-right",))
    yield Formula(lambda z, t: always(z, t) - correct(z, t), ("condition-reversed",))
    if limit:
        yield Formula(_of_the_app(output, "perceptron"), ("no-margin",))
    if columns == 1:
        yield Formula(lambda z, t: correct(z, t) * t, ("labels-zero-one",))
        yield Formula(lambda z, t: (1 - 2 * t) * (z < limit), ("margin-lacks-label",))
    else:
        yield Formula(lambda z, t: correct(z, t) * t, ("correct-class-only",))
