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
    score_gradients = loss.slope(scores, batch.targets)  #  δ ← ∂L/∂z, such as p − y
    gradient = model.gradient(batch, score_gradients)  #    g ← mean of δ·x
    optimiser.update(model, gradient, rate)  #     w ← w − ηg + r, with r the penalty's move
    return scores, score_gradients, gradient


def backpropagation_step(
    network: TrainableNetwork, loss: Loss, optimiser: Optimiser, batch: Batch, rate: float
) -> tuple[Floats, Floats, HiddenPass]:
    """The same with a hidden layer: forward through both layers, and then back."""
    hidden, f, output = network.hidden, network.activation, network.output

    sums = hidden.scores(batch)  #                     a ← xW₁ + b₁
    units = f.function(sums)  #                        h ← f(a)
    inputs = dense_batch(units, batch.targets)
    scores = output.scores(inputs)  #                  z ← hW + b

    score_gradients = loss.slope(scores, batch.targets)  #      δ ← ∂L/∂z
    hidden_gradients = score_gradients @ output.rows(inputs.words).T  #  ∂L/∂h ← δWᵀ
    hidden_slopes = hidden_gradients * f.derivative(units)  #   δ₁ ← ∂L/∂h · f′(a)

    output_layer_gradient = output.gradient(inputs, score_gradients)  #        g ← mean of δ·h
    hidden_layer_gradient = hidden.gradient(batch, hidden_slopes)  #  g₁ ← mean of δ₁·x
    optimiser.update(output, output_layer_gradient, rate)
    optimiser.update(hidden, hidden_layer_gradient, rate)
    return (
        scores,
        score_gradients,
        HiddenPass(sums, units, hidden_gradients, hidden_layer_gradient, output_layer_gradient),
    )
