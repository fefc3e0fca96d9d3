"""One step of stochastic gradient descent. Every weight that the app shows comes from here."""

from explorer.arrays import Floats
from explorer.engine.batches import Batch, dense_batch
from explorer.engine.losses import Loss
from explorer.engine.model import Gradient, TrainableModel
from explorer.engine.network import HiddenPass, TrainableNetwork
from explorer.engine.optimisers import Optimiser


def step(
    model: TrainableModel, loss: Loss, optimiser: Optimiser, batch: Batch, rate: float
) -> tuple[Floats, Floats, Gradient]:
    """Learn from one batch, and return what was found on the way."""
    scores = model.scores(batch)  #                z ← x·w + b
    slopes = loss.slope(scores, batch.targets)  #  δ ← ∂L/∂z, such as p − y
    gradient = model.gradient(batch, slopes)  #    g ← mean of δ·x
    optimiser.update(model, gradient, rate)  #     w ← w − ηg + r, with r the penalty's move
    return scores, slopes, gradient


def backpropagation_step(
    network: TrainableNetwork, loss: Loss, optimiser: Optimiser, batch: Batch, rate: float
) -> tuple[Floats, Floats, HiddenPass]:
    """The same with a hidden layer: forward through both layers, and then back."""
    hidden, f, output = network.hidden, network.activation, network.output

    sums = hidden.scores(batch)  #                     a ← xW₁ + b₁
    units = f.function(sums)  #                        h ← f(a)
    inputs = dense_batch(units, batch.targets)
    scores = output.scores(inputs)  #                  z ← hW + b

    slopes = loss.slope(scores, batch.targets)  #      δ ← ∂L/∂z
    returns = slopes @ output.rows(inputs.words).T  #  ∂L/∂h ← δWᵀ
    hidden_slopes = returns * f.derivative(units)  #   δ₁ ← ∂L/∂h · f′(a)

    output_gradient = output.gradient(inputs, slopes)  #        g ← mean of δ·h
    hidden_gradient = hidden.gradient(batch, hidden_slopes)  #  g₁ ← mean of δ₁·x
    optimiser.update(output, output_gradient, rate)
    optimiser.update(hidden, hidden_gradient, rate)
    return scores, slopes, HiddenPass(sums, units, returns, hidden_gradient, output_gradient)
