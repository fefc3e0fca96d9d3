"""Maps on which every text lies in the region of the class that the model gives it."""

import numpy as np

from explorer.arrays import Floats, Indices, Matrix
from explorer.maps.picture import Field
from explorer.maps.planes import orthonormal

_GOLDEN = (5**0.5 - 1) / 2


def turning(
    matrix: Matrix, differences: Floats, bias: Floats, reference: Floats, mean: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """For two or three classes: the plane that holds the weights, turned to face `reference`.

    `differences` is (features, classes − 1), each later class's weights less the first's, and
    `bias` is the same for the biases. Returns the points, (2, texts); the axes, (features, 2),
    that take x − mean to its point; and the slopes and offsets that give those differences of
    scores from a point.
    """
    basis = orthonormal(differences)
    if basis.shape[1] == 1:
        along = basis[:, 0] @ reference
        # At right angles to the weights. The reference itself serves if they are normal to it.
        across = reference @ [-along[1], along[0]]
        basis = orthonormal(np.column_stack([basis, across, reference]))[:, :2]
    elif basis.shape[1] == 0:
        basis = orthonormal(reference)
    left, _, right = np.linalg.svd(basis.T @ reference, full_matrices=False)
    axes = basis @ left @ right
    points = np.array([matrix @ axis - mean @ axis for axis in axes.T])

    # Stretch to the same spread in every direction. A linear map keeps the boundary exact, and the
    # symmetric root of the covariance moves smoothly and adds no turn.
    variances, directions = np.linalg.eigh(points @ points.T / points.shape[1])
    spreads = np.sqrt(np.maximum(variances, max(variances[-1] * 1e-6, 1e-12)))
    squeeze, stretch = directions * spreads @ directions.T, directions / spreads @ directions.T
    slopes, offsets = squeeze @ axes.T @ differences, mean @ differences + bias
    return stretch @ points, axes @ stretch, slopes, offsets


def wheel(scores: Floats, predicted: Indices, rows: Indices) -> tuple[Floats, Field]:
    """A wedge a class, clockwise from the top. A text's radius is its lead over the runner-up."""
    count = scores.shape[1]
    wedge = 2 * np.pi / count
    centres = np.pi / 2 - wedge * (np.arange(count) + 0.5)
    # Multiples of the golden ratio spread any set of rows evenly across the wedge.
    angles = centres[predicted] + wedge * 0.88 * ((rows * _GOLDEN) % 1 - 0.5)
    texts = np.arange(len(scores))
    others = scores.copy()
    others[texts, predicted] = -np.inf
    leads = np.maximum(scores[texts, predicted] - others[texts, others.argmax(axis=1)], 0)
    field = Field(np.array([np.cos(centres), np.sin(centres)]), np.zeros(count), (*range(count),))
    return leads * np.array([np.cos(angles), np.sin(angles)]), field


def lead_of_class(scores: Floats, column: int) -> Floats:
    """One class's score less each text's best other score."""
    lead: Floats = scores[:, column] - np.delete(scores, column, axis=1).max(axis=1)
    return lead
