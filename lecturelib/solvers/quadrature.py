"""The logistic function averaged over a Gaussian, to 1e-7 at any mean and variance.

The average is the chance that the Gaussian f exceeds a logistic variable t. Summing over an even
grid of whichever is narrower leaves a smooth function of it, for which such sums are very accurate.
"""

import numpy as np

from ..contract import Array

Z, T = 0.75 * np.arange(-8, 9), 0.75 * np.arange(-24, 25)
GAUSSIAN, LOGISTIC = np.exp(-(Z**2) / 2), 1 / np.cosh(T / 2) ** 2


def logistic_average(mean: Array, variance: Array) -> Array:
    """∫ N(f | mean, variance) / (1 + exp(−f)) df."""
    from scipy.special import expit, ndtr

    narrow, mean, std = variance <= 1, mean[:, None], np.sqrt(variance)[:, None]
    average = np.empty(len(mean))
    average[narrow] = expit(mean[narrow] + std[narrow] * Z) @ GAUSSIAN / GAUSSIAN.sum()
    average[~narrow] = ndtr((mean[~narrow] - T) / std[~narrow]) @ LOGISTIC / LOGISTIC.sum()
    return np.minimum(average, 1)
