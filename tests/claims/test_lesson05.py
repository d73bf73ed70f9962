"""What lesson 05 says in its prose and no cell prints."""

import numpy as np
import pytest

from lecturelib import GaussianProcess, datasets
from lecturelib.kernels import Linear, Matern, Periodic, Polynomial, SquaredExponential

GRID = np.linspace(-5, 5, 201)


def draw(kernel):
    return GaussianProcess(kernel).sample(GRID, 5, random_state=0)


def test_quoted_correlations():
    correlations = SquaredExponential(1.0)([0.0], [0.25, 1.0, 4.0])[0]
    assert correlations == pytest.approx([0.97, 0.61, 0.0], abs=0.005)


def test_precision_four_halves_every_curve():
    kernel = SquaredExponential(1.0)
    assert draw(0.25 * kernel) == pytest.approx(draw(kernel) / 2, abs=1e-5)


def test_samples_bend_gradually_with_the_bandwidth():
    for bandwidth in (0.1, 0.5, 1.0, 4.9):
        step = draw(SquaredExponential(1.02 * bandwidth)) - draw(SquaredExponential(bandwidth))
        assert np.abs(step).max() < 0.1


def test_the_table_gives_the_kernels_of_the_menu():
    gap, product = np.abs(GRID[:, None] - GRID), np.outer(GRID, GRID)
    for kernel, formula in [
        (Matern(0.7, nu=0.5), np.exp(-gap / 0.7)),
        (Periodic(0.7, period=4), np.exp(-2 * np.sin(np.pi * gap / 4) ** 2 / 0.7**2)),
        (Linear(1 / 25), product / 25),
        (Polynomial(3, offset=10, variance=0.25 / 10**3), (1 + product / 10) ** 3 / 4),
    ]:
        assert np.allclose(kernel(GRID), formula)


def test_each_kernel_draws_its_own_kind_of_function():
    periodic, lines = draw(Periodic(1.0, period=4)), draw(Linear(1 / 25))
    assert np.allclose(periodic[80:], periodic[:-80], atol=1e-5)
    assert np.allclose(lines, np.outer(GRID / 5, lines[-1]), atol=1e-5)
    cubics = draw(Polynomial(3, offset=10, variance=0.25 / 10**3))
    quadratic_miss, cubic_miss = (np.polyfit(GRID, cubics, d, full=True)[1] for d in (2, 3))
    assert cubic_miss.max() < 1e-8 < quadratic_miss.min()


def test_the_coldest_measurement_is_14_below_the_mean():
    expansion = datasets.load("copper_expansion").expansion_coefficient
    assert round(expansion.mean() - expansion[0]) == 14
