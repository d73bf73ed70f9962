"""What lesson 04 says in its prose and no cell prints."""

import numpy as np
import pytest

from lecturelib import BayesianLinearRegression, Ridge, datasets, features
from lecturelib.kernels import SquaredExponential

GRID = np.linspace(-5, 5, 200)


def scalar_products(D, x1, bandwidth=0.5):
    centres, spacing = np.linspace(-7, 7, D, retstep=True)
    phi = features.RadialBasis(centres, bandwidth)
    return phi(GRID) @ phi([x1])[0] * spacing / (np.sqrt(np.pi) * bandwidth)


def test_degree_five_on_a_hundred_inputs_has_over_96_million_features():
    with pytest.raises(ValueError, match="96,560,646 features"):
        features.Polynomial(5)(np.zeros((1, 100)))


def test_nine_features_favour_their_centres():
    assert scalar_products(9, x1=0.0).max() > 4 * scalar_products(9, x1=0.875).max()


@pytest.mark.parametrize("x1", [-3.0, 0.25, 0.6])
def test_a_spacing_of_one_bandwidth_reaches_the_wider_kernel(x1):
    limit = SquaredExponential(np.sqrt(2) * 0.5)(GRID, [x1])[:, 0]
    assert scalar_products(29, x1) == pytest.approx(limit, abs=1e-3)


def test_the_integral_has_one_constant_for_each_input():
    side, spacing = np.linspace(-5, 5, 51, retstep=True)
    centres = np.array([(u, v) for u in side for v in side])
    X = np.array([[0.0, 0.3], [0.9, -0.4]])
    Phi = features.RadialBasis(centres, 0.7)(X)
    kernel = SquaredExponential(np.sqrt(2) * 0.7, variance=(np.sqrt(np.pi) * 0.7) ** 2)
    assert np.allclose(spacing**2 * Phi @ Phi.T, kernel(X))


def test_the_penalty_is_the_noise_variance_times_the_precision():
    (x, y), phi = datasets.wave(8), features.RadialBasis(np.linspace(-7, 7, 20), 1.0)
    bayesian = BayesianLinearRegression(phi, noise_std=0.3, prior_precision=2.0).fit(x, y)
    ridge = Ridge(phi, lam=0.3**2 * 2.0 / 8).fit(x, y)
    assert np.allclose(bayesian.predict(GRID), ridge.predict(GRID))
