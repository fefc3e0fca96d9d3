"""One step of stochastic gradient descent. Every weight that the app shows comes from here."""

from explorer.arrays import Floats
from explorer.engine.batches import Batch
from explorer.engine.losses import Loss
from explorer.engine.settings import Penalty
from explorer.engine.weights import Weights


def step(
    weights: Weights, batch: Batch, loss: Loss, rate: float, penalty: Penalty, strength: float
) -> tuple[Floats, Floats]:
    """Learn from one batch. Returns its scores and the loss's slopes, from before the update.

    z = XW + b
    g = Xᵀ·slopes / n,   g_b = Σ slopes / n
    W ← penalised(W) − ηg,   b ← b − η·g_b
    """
    scores = batch.times(weights.unscaled(batch.words)) * weights.scale + weights.bias
    slopes = loss.slope(scores, batch.targets)
    weights.charge(penalty, rate, strength)
    # What is stored gets multiplied by the scale when it is read, so divide the move by it.
    moved = batch.push(weights.stored, slopes * (-rate / batch.size / weights.scale))
    weights.bias = weights.bias + moved * weights.scale
    return scores, slopes
