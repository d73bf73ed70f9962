"""Minimise ‖Φθ − y‖² + penalty ‖θ‖² by QR. Forming ΦᵀΦ would lose twice as many digits."""

from collections.abc import Iterable

import numpy as np
from scipy.linalg.lapack import dtrtri, dtrtrs

from ..contract import Array, warn, within_memory

ILL_CONDITIONED = 1e12


class NoClosedForm(ValueError):
    """Leaving one point out takes a fresh fit."""


def least_squares(
    blocks: Iterable[Array], y: Array, penalty: float, *, full: bool = False
) -> tuple[Array, Array]:
    """Return θ and a root P, where PPᵀ acts on the rows of Φ as (ΦᵀΦ + penalty I)⁻¹ does.

    `blocks` yields the rows of Φ in order, so Φ never has to fit in memory. With `full`, PPᵀ is that
    whole inverse. Where many θ fit equally well, the result is the shortest.
    """
    parts: list[Array] = []
    for Phi in blocks:
        parts, y = [_triangle(*parts, np.column_stack([Phi, y[: len(Phi)]]))], y[len(Phi) :]
    R = parts[0]  # the triangle of [Φ y] holds all that the fit needs
    D = R.shape[1] - 1
    if penalty and max(len(R), 500) < D and not full:  # far more features than points
        U, s, Vt = np.linalg.svd(R[:, :D], full_matrices=False)
        return Vt.T @ (s / (s**2 + penalty) * (U.T @ R[:, D])), Vt.T / np.sqrt(s**2 + penalty)
    if penalty:
        what = f"The covariance of the weights of {D:,} features"
        within_memory(4 * D**2, what, "Use fewer features, or a GaussianProcess, which needs none")
        R = _triangle(R, np.sqrt(penalty) * np.eye(D, D + 1))
    R, target = R[:D, :D], R[:D, D]

    # Columns of unit size: their units are no reason to call the problem ill-conditioned.
    scale = np.abs(R).max(axis=0)
    scale[scale == 0] = 1
    if len(R) == D:
        inverse, singular = dtrtri(R / scale)
        if not singular and np.abs(inverse).max() < ILL_CONDITIONED:
            return dtrtrs(R, target)[0], inverse / scale[:, None]
    return _shortest(R, target, scale)


def residuals_left_out(residuals: Array, leverage: Array) -> Array:
    """(y_i − ŷ_i) / (1 − H_ii): each residual as it would be had its point been left out."""
    room = 1 - leverage
    if room.min() < 1e-9:
        raise NoClosedForm(
            f"The fit passes through row {room.argmin()} whatever its target, so the closed form "
            "is 0 / 0. Regularise more, or use selection.cross_validate with folds=len(y)."
        )
    return residuals / room


def _triangle(*blocks: Array) -> Array:
    return np.asarray(np.linalg.qr(np.vstack(blocks) if blocks[1:] else blocks[0], mode="r"))


def _shortest(R: Array, target: Array, scale: Array) -> tuple[Array, Array]:
    U, s, Vt = np.linalg.svd(R / scale, full_matrices=False)
    kept = s > s[0] / ILL_CONDITIONED
    if not kept.all():
        warn(
            f"The features are ill-conditioned: only {kept.sum()} of {R.shape[1]} can be told apart on "
            "these inputs, so θ is not unique. Standardise X, use fewer features or raise lam."
        )
    order = np.argsort(-scale)  # QR copes with rows of very different sizes if the largest lead
    Q, T = np.linalg.qr((Vt[kept] * scale).T[order])
    root = np.empty_like(Q)
    root[order] = np.linalg.solve(T, Q.T).T / s[kept]
    return root @ (U[:, kept].T @ target), root
