"""Maps on which every text lies in the region of the class that the model gives it."""

import numpy as np

from explorer.arrays import Floats, Indices, evenly_spread
from explorer.engine.outputs import highest
from explorer.maps.picture import Field
from explorer.maps.planes import orthonormal


def turning(spanning: Floats, coordinates: Floats) -> tuple[Floats, Floats, Floats]:
    """For two or three classes: the plane that holds the weights, turned to face a reference.

    The columns of `spanning` are each later class's weights less the first's, then the two axes of
    the reference plane. The rows of `coordinates` are every text's (x − mean)·column. Returns the
    points, (2, texts); the mix of columns, (columns, 2), that gives the map's axes; and the slopes
    that give the differences of scores from a point.
    """
    # R keeps all lengths and angles, so the geometry needs only these few dimensions.
    small = np.asarray(np.linalg.qr(spanning, mode="r"))
    differences, reference = small[:, :-2], small[:, -2:]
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
    lengths = np.maximum(np.abs(small).max(axis=0), np.finfo(float).tiny ** 0.5)
    mix = np.linalg.lstsq(small / lengths, axes, rcond=1e-11)[0] / lengths[:, None]
    points = mix.T @ coordinates

    # Stretch to the same spread in every direction. A linear map keeps the boundary exact, and the
    # symmetric root of the covariance moves smoothly and adds no turn.
    products = np.array([[one @ other for other in points] for one in points])
    variances, directions = np.linalg.eigh(products / points.shape[1])
    spreads = np.sqrt(np.maximum(variances, max(variances[-1] * 1e-6, 1e-12)))
    squeeze, stretch = directions * spreads @ directions.T, directions / spreads @ directions.T
    return stretch @ points, mix @ stretch, squeeze @ axes.T @ differences


def wheel(count: int, predicted: Indices, leads: Floats, rows: Indices) -> tuple[Floats, Field]:
    """A wedge a class, clockwise from the top. A text's radius is its lead over the runner-up."""
    wedge = 2 * np.pi / count
    centres = np.pi / 2 - wedge * (np.arange(count) + 0.5)
    angles = centres[predicted] + wedge * 0.88 * (evenly_spread(rows) - 0.5)
    field = Field(np.array([np.cos(centres), np.sin(centres)]), np.zeros(count), (*range(count),))
    return leads * np.array([np.cos(angles), np.sin(angles)]), field


def lead_of_class(scores: Floats, column: int) -> Floats:
    """One class's score less each text's best other score."""
    lead: Floats = scores[:, column] - highest(np.delete(scores, column, axis=1))
    return lead
