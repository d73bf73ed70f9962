"""The numbers in lesson 09's prose that none of its cells prints."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from lecturelib import KernelRidge, datasets
from lecturelib.kernels import SquaredExponential

x, y = datasets.parabola()
grid, kernel = np.linspace(0, 5, 200), SquaredExponential(5.0)


def rms(errors):
    return np.sqrt(np.mean(errors**2))


def fitted(lam, bandwidth=5.0):
    return KernelRidge(SquaredExponential(bandwidth), lam).fit(x, y)


def as_in_the_listing(lam):
    """The listing's K + nλI, with its zero diagonal, and the curve that it gives."""
    A = squareform(np.exp(-(pdist(x[:, None]) ** 2) / (2 * 5**2))) + 50 * lam * np.eye(50)
    return A, kernel(grid, x) @ np.linalg.solve(A, y)


def test_less_penalty_repairs_the_listing_with_far_larger_terms():
    listing, repaired = fitted(0.01), fitted(1e-4)
    assert rms(repaired.predict(grid) - grid**2) == pytest.approx(0.4, abs=0.05)
    assert np.abs(repaired.alpha_).max() / np.abs(listing.alpha_).max() == pytest.approx(100, 0.1)


def test_a_large_penalty_pulls_to_zero_and_not_to_the_mean():
    assert np.abs(fitted(10.0).predict(grid)).max() < 0.1 * y.mean()


def test_alpha_is_the_scaled_residual():
    model = fitted(0.01)
    assert model.alpha_ == pytest.approx((y - model.predict(x)) / (50 * 0.01))


def test_the_listings_matrix_is_indefinite_and_fits_worse():
    A, curve = as_in_the_listing(0.01)
    assert np.sum(np.abs(np.linalg.eigvalsh(A) + 0.5) < 0.005) > 40
    assert np.linalg.eigvalsh(A).min() == pytest.approx(-0.5)
    assert rms(curve - grid**2) == pytest.approx(3.2, abs=0.05)


def test_a_zero_diagonal_lowers_the_penalty_by_one_over_n():
    A, curve = as_in_the_listing(0.0175)
    assert np.abs(np.linalg.eigvalsh(A)).min() < 0.002 and np.abs(curve).max() > 100
    assert as_in_the_listing(0.03)[1] == pytest.approx(fitted(0.01).predict(grid))


def test_leave_one_out_sees_overfitting_and_is_flat_at_the_listings_bandwidth():
    overfitted = fitted(1e-6, bandwidth=0.3)
    assert rms(overfitted.predict(x) - y) < 2 and rms(overfitted.loo_residuals()) > 3
    assert np.ptp(fitted(0.01).loo_path(np.geomspace(1e-7, 1e-4, 13))) < 0.05
