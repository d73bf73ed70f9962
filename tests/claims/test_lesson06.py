"""What lesson 06 says about its posterior figure, which no cell prints."""

import numpy as np
import pytest

from lecturelib import GaussianProcess, datasets
from lecturelib.kernels import Polynomial, SquaredExponential

GRID = np.linspace(-5, 5, 200)
X = np.array([-1.0, 2.5, -3.5, 0.5, 4.0, -2.2, 1.4, -4.4, 3.2, -0.3])
Y = datasets.wave_function(X) + 0.1 * np.random.default_rng(0).normal(size=10)


def band(kernel):
    """The share of the true function that the band misses, and the band's median sd."""
    mean, std = GaussianProcess(kernel, 0.1).fit(X, Y).predict(GRID, return_std=True)
    return np.mean(np.abs(datasets.wave_function(GRID) - mean) > 2 * std), np.median(std)


def polynomial(degree):
    return Polynomial(degree, offset=10, variance=0.25 / 10**degree)


@pytest.mark.parametrize("kernel", [SquaredExponential(5), *map(polynomial, range(1, 6))])
def test_a_stiff_prior_gives_a_narrow_band_that_misses_most_of_the_function(kernel):
    missed, std = band(kernel)
    assert missed > 0.5 and std < 0.1


def test_degree_5_misses_two_thirds():
    assert band(polynomial(5))[0] == pytest.approx(2 / 3, abs=0.03)
