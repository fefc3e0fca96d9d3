"""One step of stochastic gradient descent. Every weight that the app shows comes from here.

x is a text's vector, w the weights, b the bias, L the loss and η the learning rate. The scores z
and their gradients δ have the shape (texts, columns). For speed, an axis of length 1 may be absent.
"""

from explorer.arrays import Floats
from explorer.engine.batches import Batch, dense_batch
from explorer.engine.losses import Loss
from explorer.engine.model import Gradient, TrainableModel
from explorer.engine.network import HiddenPass, TrainableNetwork
from explorer.engine.optimisers import Optimiser


def step(
    model: TrainableModel, loss: Loss, optimiser: Optimiser, batch: Batch, rate: float
) -> tuple[Floats, Floats, Gradient]:
    """Learn from one batch. Returns the scores z, their gradients δ and the weights' gradient g."""
    # z ← x·w + b
    scores = model.scores(batch)
    # δ ← ∂L/∂z, which is p − y for the cross-entropy loss
    score_gradients = loss.slope(scores, batch.targets)
    # g ← ∂L/∂w = Σ δ·x / B, the mean over the B texts of the batch
    gradient = model.gradient(batch, score_gradients)
    # w ← w − ηg + r, where r is the change that the penalty makes, if there is one
    optimiser.update(model, gradient, rate)
    return scores, score_gradients, gradient


def backpropagation_step(
    network: TrainableNetwork, loss: Loss, optimiser: Optimiser, batch: Batch, rate: float
) -> tuple[Floats, Floats, HiddenPass]:
    """The same step for a network with one hidden layer. a and h have the shape (texts, units)."""
    hidden, f, output = network.hidden, network.activation, network.output

    # The forward pass: a ← xW₁ + b₁, then h ← f(a), then z ← hW + b
    sums = hidden.scores(batch)
    units = f.function(sums)
    inputs = dense_batch(units, batch.targets)
    scores = output.scores(inputs)

    # The backward pass: δ ← ∂L/∂z, then ∂L/∂h ← δWᵀ, then δ₁ ← ∂L/∂a = ∂L/∂h · f′(a)
    score_gradients = loss.slope(scores, batch.targets)
    hidden_gradients = score_gradients @ output.rows(inputs.words).T
    sum_gradients = hidden_gradients * f.derivative(units)

    # The update: g ← the mean of δ·h for W, and g₁ ← the mean of δ₁·x for W₁
    output_layer_gradient = output.gradient(inputs, score_gradients)
    hidden_layer_gradient = hidden.gradient(batch, sum_gradients)
    optimiser.update(output, output_layer_gradient, rate)
    optimiser.update(hidden, hidden_layer_gradient, rate)

    record = HiddenPass(sums, units, hidden_gradients, hidden_layer_gradient, output_layer_gradient)
    return scores, score_gradients, record
