"""What the prose of lesson 12 states and no cell prints."""

import numpy as np
import pytest

from lecturelib import datasets
from lecturelib.kernels import (
    KernelCheck,
    Linear,
    Matern,
    Periodic,
    SquaredExponential,
    check_kernel,
)

GRID = np.linspace(-1, 1, 101)


@pytest.mark.parametrize(
    ("c", "positive", "negative"), [(1, 4, 0), (0, 1, 0), (-0.1, 2, 2), (-1, 2, 2)]
)
def test_eigenvalues_of_the_cubic_kernel(c, positive, negative):
    values = np.linalg.eigvalsh((c + np.outer(GRID, GRID)) ** 3)
    assert (np.sum(values > 1e-9), np.sum(values < -1e-9)) == (positive, negative)


def test_eigenvalues_fall_faster_for_smooth_and_wide_kernels():
    def fall(kernel):
        values = np.linalg.eigvalsh(kernel(GRID))
        return values[-10] / values[-1]

    kernels = [SquaredExponential(0.5), *(Matern(0.5, nu=nu) for nu in (2.5, 1.5, 0.5))]
    assert (np.diff([fall(kernel) for kernel in kernels]) > 0).all()
    assert all(fall(kernel.replace(bandwidth=0.2)) > fall(kernel) for kernel in kernels)


def test_sum_and_product_are_valid_and_the_difference_is_not():
    line, wave = Linear()(GRID), Periodic(1.0, period=0.4)(GRID)
    assert line.min() < 0 and KernelCheck.of(line)
    assert KernelCheck.of(line + wave) and KernelCheck.of(line * wave)
    assert not KernelCheck.of(line - wave)
    assert (line - wave)[50, 50] == pytest.approx(-1)


def test_powers_above_two_are_invalid():
    wide, seen = np.linspace(-3, 3, 121), np.arange(30, 91, 10)

    def gram(q):
        return np.exp(-(np.abs(wide[:, None] - wide) ** q))

    for q in np.arange(5, 61) / 10:
        assert bool(KernelCheck.of(gram(q))) == (q <= 2)
    K = gram(6)
    A = K[np.ix_(seen, seen)] + 0.01 * np.eye(7)
    assert np.max(1 - np.sum(K[seen] * np.linalg.solve(A, K[seen]), axis=0)) > 1.1


@pytest.mark.parametrize("q", [0.5, 1, 2])
def test_the_formula_is_the_variance_of_kernel_ridges_error(q):
    wide, seen = np.linspace(-3, 3, 121), np.arange(30, 91, 10)
    K = np.exp(-(np.abs(wide[:, None] - wide) ** q))
    weights = np.linalg.solve(K[np.ix_(seen, seen)] + 0.01 * np.eye(7), K[seen])
    formula = 1 - np.sum(K[seen] * weights, axis=0)

    miss = np.eye(121) - weights.T @ np.eye(121)[seen]  # the error is miss @ f - weights.T @ noise
    assert np.allclose(formula, np.diag(miss @ K @ miss.T + 0.01 * weights.T @ weights))
    assert formula.min() > 0 and formula.max() < 1


def test_the_shorter_length_is_a_kernel_and_the_longer_is_not():
    words = datasets.load("sentiment_words").word.to_numpy(str)[::4]
    assert check_kernel(lambda a, b: min(len(a), len(b)), words)
    assert not check_kernel(lambda a, b: max(len(a), len(b)), words)
