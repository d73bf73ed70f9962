"""Numbers that lesson 14 states in its prose and no cell prints."""

import tracemalloc

import numpy as np
import pytest

from lecturelib import BayesianLinearRegression, GaussianProcess, SparseGaussianProcess, datasets
from lecturelib.features import RandomFourier
from lecturelib.kernels import SquaredExponential
from lecturelib.selection import rmse

GRID = np.linspace(-5, 5, 201)
PRIOR = SquaredExponential([1.5, 10, 5, 3, 20, 20], variance=2.0)


def gap_from_exact(model, bandwidth=0.8):
    x, y = datasets.wave(400)
    x, y = x[np.abs(x) > 1], y[np.abs(x) > 1]
    exact = GaussianProcess(SquaredExponential(bandwidth), 0.2).fit(x, y)
    return np.abs(model.fit(x, y).predict(GRID) - exact.predict(GRID)).max()


def peak_bytes(model, x, y):
    tracemalloc.start()
    try:
        model.fit(x, y)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module")
def on_diamonds():
    table = datasets.load("diamonds")
    X, y = table.to_numpy()[:, :6].copy(), np.log(table.price_usd.to_numpy())
    X[:, 0] = np.log(X[:, 0])
    X, y = (X - X[:12_000].mean(axis=0)) / X[:12_000].std(axis=0), y - y[:12_000].mean()

    def fitted(model, rows=12_000):
        model.fit(X[:rows], y[:rows])
        return model, X[12_000:], y[12_000:]

    return X, fitted


def error(model, X, y):
    return rmse(model.predict(X), y)


def test_an_exact_fit_holds_two_matrices_and_a_sparse_one_not_even_k_nm():
    exact = peak_bytes(GaussianProcess(), *datasets.wave(1000))
    assert exact == pytest.approx(2 * 8 * 1000**2, rel=0.1)
    assert peak_bytes(SparseGaussianProcess(inducing=30), *datasets.wave(100_000)) < 8 * 30e5


@pytest.mark.parametrize(
    ("bandwidth", "m", "enough"), [(0.8, 20, True), (0.4, 20, False), (0.4, 40, True)]
)
def test_half_the_bandwidth_takes_twice_the_inducing_points(bandwidth, m, enough):
    sparse = SparseGaussianProcess(SquaredExponential(bandwidth), 0.2, np.linspace(-5, 5, m))
    assert (gap_from_exact(sparse, bandwidth) < 0.02) == enough


def test_seven_inducing_points_are_overconfident_at_the_one_in_the_gap():
    x, y = datasets.wave(400)
    x, y, kernel = x[np.abs(x) > 1], y[np.abs(x) > 1], SquaredExponential(0.8)
    models = SparseGaussianProcess(kernel, 0.2, np.linspace(-5, 5, 7)), GaussianProcess(kernel, 0.2)
    sparse, exact = (gp.fit(x, y).predict([0.0], return_std=True)[1][0] for gp in models)
    assert sparse < exact / 2


def test_random_features_need_more_terms_than_inducing_points():
    few, many = (
        gap_from_exact(BayesianLinearRegression(RandomFourier(m, 0.8), 0.2)) for m in (20, 200)
    )
    assert many < 0.1 < few


def test_ten_random_features_predict_better_than_ten_inducing_points_but_cover_88(on_diamonds):
    X, fitted = on_diamonds
    phi = RandomFourier(10, PRIOR.bandwidth, PRIOR.variance)
    model, X_test, y_test = fitted(BayesianLinearRegression(phi, 0.11))
    mean, std = model.predict(X_test, return_std=True, include_noise=True)
    assert round(np.mean(np.abs(y_test - mean) < 2 * std), 2) == 0.88
    assert error(model, X_test, y_test) < error(*fitted(SparseGaussianProcess(PRIOR, 0.11, X[:10])))


def test_subsets_of_the_diamonds(on_diamonds):
    X, fitted = on_diamonds
    assert round(error(*fitted(GaussianProcess(PRIOR, 0.11), 3000)), 3) == 0.112
    sparse = error(*fitted(SparseGaussianProcess(PRIOR, 0.11, X[:100])))
    assert sparse < error(*fitted(GaussianProcess(PRIOR, 0.11), 2000))


def test_a_hundred_times_the_data_gives_about_a_tenth_of_the_band():
    x, y = datasets.wave(100_000, noise_std=1.0)
    every = SparseGaussianProcess(noise_std=1.0, inducing=30).fit(x, y)
    subset = GaussianProcess(noise_std=1.0).fit(x[:1000], y[:1000])
    wide, narrow = (gp.predict(GRID, return_std=True)[1].mean() for gp in (subset, every))
    assert 8 < wide / narrow < 12
