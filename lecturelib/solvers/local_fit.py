"""Many small weighted least-squares problems at once, one for each query."""

import numpy as np

from ..validation import Array


def _dot(A: Array, B: Array) -> Array:
    return np.einsum("qi,qi->q", A, B)[:, None]


def local_fit(columns: list[Array], at: Array) -> tuple[Array, Array]:
    """Return v and ‖v‖², such that vᵀb is the least-squares prediction for any targets b.

    `columns[j][q]` is column j of query q's weighted design matrix A, and is overwritten.
    `at[q]` holds the features φ to predict at, so v = A (AᵀA)⁻¹ φ.

    Gram–Schmidt keeps points whose weight is 1e-18 of the largest, which AᵀA would round
    away. A column that the weights cannot tell from the earlier ones is left out of the fit.
    """
    coordinates: list[Array] = []
    for j, column in enumerate(columns):
        before, value = _dot(column, column), at[:, [j]]
        for earlier, coordinate in zip(columns, coordinates, strict=False):
            overlap = _dot(earlier, column)
            column -= overlap * earlier
            value = value - overlap * coordinate
        after = _dot(column, column) if j else before
        shrink = 1 / np.sqrt(np.where(after > 1e-20 * before + 1e-290, after, np.inf))
        column *= shrink
        coordinates.append(value * shrink)
    v = columns[-1] * coordinates[-1]
    for column, coordinate in zip(columns[-2::-1], coordinates[-2::-1], strict=True):
        v += column * (coordinate - _dot(column, v))
    return v, np.sum(np.square(coordinates), axis=0)[:, 0]
