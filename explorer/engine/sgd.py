"""One step of stochastic gradient descent. Every weight that the app shows comes from here."""

from explorer.arrays import Floats
from explorer.engine.batches import Batch
from explorer.engine.losses import Loss
from explorer.engine.model import Gradient, TrainableModel
from explorer.engine.optimisers import SGD


def step(
    model: TrainableModel, loss: Loss, optimiser: SGD, batch: Batch, rate: float
) -> tuple[Floats, Floats, Gradient]:
    """Learn from one batch, and return what was found on the way."""
    scores = model.scores(batch)  #                z ← x·w + b
    slopes = loss.slope(scores, batch.targets)  #  δ ← ∂L/∂z, such as p − y
    gradient = model.gradient(batch, slopes)  #    g ← mean of δ·x
    optimiser.update(model, gradient, rate)  #     w ← w − ηg + r, with r the penalty's move
    return scores, slopes, gradient
