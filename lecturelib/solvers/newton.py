"""Newton's method for the logistic loss with a kernel's penalty.

    minimise Σ log(1 + exp(−y_i f_i)) + (penalty / 2) αᵀKα   with f = Kα and y_i = ±1

A step that does not lower the objective is halved until it does.
"""

import numpy as np

from ..contract import Array, warn
from .cholesky import factorise

MAX_STEPS = 100


def logistic(f: Array) -> Array:
    """1 / (1 + exp(−f)), without overflow."""
    return np.exp(-np.logaddexp(0, -f))


def minimise_logistic_loss(K: Array, y: Array, penalty: float, quietly: bool = False) -> Array:
    """The α at the minimum. A search through poor settings asks `quietly`, for no warning."""

    def objective(alpha: Array) -> float:
        f = K @ alpha
        return np.logaddexp(0, -y * f).sum() + penalty / 2 * alpha @ f

    alpha = np.zeros(len(y))
    for _ in range(MAX_STEPS):
        doubt = logistic(-y * (K @ alpha))
        slope = penalty * alpha - y * doubt
        # Solve (WK + penalty · I) step = −slope through a symmetric matrix; W is the curvature.
        s = np.sqrt(doubt * (1 - doubt))
        inner = factorise(s[:, None] * K * s, penalty).solve(s * (K @ slope))
        step = (s * inner - slope) / penalty
        now, promised = objective(alpha), abs(slope @ K @ step)
        if promised < 1e-10 * now:
            return alpha + step
        lengths = (0.5**k for k in range(30))
        length = next((t for t in lengths if objective(alpha + t * step) < now), 0.0)
        if not length:
            break
        alpha += length * step
    if promised > 1e-6 * now and not quietly:
        warn(
            "Newton's method did not converge on the logistic loss. Standardise X, or lower the "
            "kernel's variance."
        )
    return alpha
