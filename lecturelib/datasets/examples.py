"""Simulated data. Each function returns x and y, and the same ones unless the seed changes."""

import numpy as np

from ..contract import Array, Seed
from ..contract.settings import positive, whole


def _draws(n: int, noise_std: float, random_state: Seed) -> tuple[Array, Array]:
    """Uniform positions in [0, 1] and noise. A larger n keeps the first points as they were."""
    for_x, for_noise = np.random.default_rng(random_state).spawn(2)
    n, noise_std = whole("n", n, least=0), positive("noise_std", noise_std, or_zero=True)
    return for_x.random(n), noise_std * for_noise.standard_normal(n)


def wave(n: int = 30, noise_std: float = 0.2, random_state: Seed = 0) -> tuple[Array, Array]:
    """The course's running example: y = sin x + ½ sin 2.3x + noise, for x in [−5, 5]."""
    u, noise = _draws(n, noise_std, random_state)
    return 10 * u - 5, wave_function(10 * u - 5) + noise


def wave_function(x: Array) -> Array:
    """The function behind `wave`, without noise."""
    return np.sin(x) + 0.5 * np.sin(2.3 * x)


def cosine(
    n: int = 20, noise_std: float = 0.1, width: float = 1.0, random_state: Seed = 0
) -> tuple[Array, Array]:
    """Lecture B's first listing: y = cos x + noise, for x in [0, width]."""
    u, noise = _draws(n, noise_std, random_state)
    return positive("width", width) * u, np.cos(width * u) + noise


def parabola(n: int = 50, noise_std: float = 2.0, random_state: Seed = 0) -> tuple[Array, Array]:
    """Lecture B's second listing: y = x² + noise, for x in [0, 5]."""
    u, noise = _draws(n, noise_std, random_state)
    return 5 * u, (5 * u) ** 2 + noise
