import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import minimize_scalar
from sklearn import linear_model
from zoo import problem

from lecturelib import BayesianLinearRegression, LeastSquares, NumericalWarning, RBFNetwork, Ridge
from lecturelib.features import Polynomial, RandomFourier

X, y, Q = problem()


@pytest.mark.parametrize(
    ("features", "n"),
    [
        (Polynomial(3), 40),
        (Polynomial(5), 8),
        (RandomFourier(700), 40),
        (RandomFourier(60), 40_000),
    ],
)
def test_ridge_agrees_with_scikit_learn(features, n):
    X, y, _ = problem(n=n)
    theirs = linear_model.Ridge(n * 0.01, fit_intercept=False).fit(features(X), y)
    assert_allclose(Ridge(features, 0.01).fit(X, y).theta_, theirs.coef_, atol=1e-9)


def test_least_squares_defaults_to_a_line():
    theirs = linear_model.LinearRegression().fit(X, y)
    assert_allclose(LeastSquares().fit(X, y).theta_, [theirs.intercept_, *theirs.coef_])


def test_a_badly_scaled_degree_ten_fit_keeps_its_digits():
    x = np.linspace(-8.8, -3.1, 60)
    y = np.tanh(x + 6) + 0.01 * np.random.default_rng(0).normal(size=60)
    with mpmath.workdps(60):
        A = mpmath.matrix([[mpmath.mpf(v) ** k for k in range(11)] for v in x])
        exact = [float(v) for v in mpmath.lu_solve(A.T * A, A.T * mpmath.matrix(y))]
    assert_allclose(LeastSquares(Polynomial(10)).fit(x, y).theta_, exact, rtol=1e-5)


def test_a_cubic_in_calendar_years():
    model = LeastSquares(Polynomial(3)).fit(range(2019, 2025), [1, 3, 2, 5, 4, 7])
    assert_allclose(model.predict([2021.5, 2025]), [3.40625, 10.66667], atol=1e-4)


def test_more_features_than_points_gives_the_shortest_solution():
    phi = Polynomial(4)
    assert_allclose(LeastSquares(phi).fit(X[:6], y[:6]).theta_, np.linalg.pinv(phi(X[:6])) @ y[:6])


def test_features_that_cannot_be_told_apart_warn():
    with pytest.warns(NumericalWarning, match="ill-conditioned.*2 of 3"):
        model = LeastSquares().fit([[1, 1], [2, 2], [3, 3], [4, 4]], [2, 4, 6, 8])
    assert_allclose(model.theta_, [0, 1, 1], atol=1e-12)


def test_the_bayesian_posterior_and_its_samples():
    phi = Polynomial(2)
    model = BayesianLinearRegression(phi, 0.3, 2.0).fit(X, y)
    Sigma = np.linalg.inv(phi(X).T @ phi(X) / 0.09 + 2 * np.eye(6))
    assert_allclose(model.covariance_, Sigma, atol=1e-12)
    assert_allclose(model.theta_, Sigma @ phi(X).T @ y / 0.09)
    draws, (mean, std) = model.sample(Q, 20_000, random_state=0), model.predict(Q, return_std=True)
    assert_allclose(draws.mean(axis=1), mean, atol=0.01)
    assert_allclose(draws.std(axis=1), std, rtol=0.03)


def test_bayesian_regression_with_fewer_points_than_weights():
    model = BayesianLinearRegression(Polynomial(3), 0.1).fit([-1, 1], [0, 2])
    assert_allclose(
        model.predict([0, 2], True), [[0.498753, 7.481297], [0.707988, 4.759817]], atol=1e-6
    )


def test_rbf_gradients_match_finite_differences():
    centres, h = Q[:4], 1e-6

    def at(centres=centres, bandwidth=0.9):
        return RBFNetwork(centres, bandwidth, 1e-3).fit(X, y).path_[0]

    assert at().bandwidth_gradient == pytest.approx(
        (at(bandwidth=0.9 + h).loss - at(bandwidth=0.9 - h).loss) / (2 * h), rel=1e-5
    )
    nudges = h * np.eye(8).reshape(8, 4, 2)
    numeric = [(at(centres + d).loss - at(centres - d).loss) / (2 * h) for d in nudges]
    assert_allclose(at().centres_gradient.ravel(), numeric, atol=1e-8)


@pytest.mark.parametrize(
    ("start", "valley"), [(0.2, (0.5, 2)), (2, (0.5, 2)), (3, (3, 9)), (9, (3, 9))]
)
def test_descent_finds_the_nearer_of_two_minima(start, valley):
    x = np.linspace(-3, 3, 61)
    y = np.sin(1.5 * x) - 0.5 * x + 0.1 * np.random.default_rng(0).normal(size=61)
    model = RBFNetwork([-2, -1, 1, 2], start, 1e-3, learn=["bandwidth"]).fit(x, y)

    def loss(width):
        Phi = np.exp(-((x[:, None] - [-2, -1, 1, 2]) ** 2) / (2 * width**2))
        theta = linear_model.ridge_regression(Phi, y, 61e-3)
        return np.mean((Phi @ theta - y) ** 2) + 1e-3 * theta @ theta

    assert model.bandwidth_ == pytest.approx(minimize_scalar(loss, bounds=valley).x, abs=1e-3)
    assert model.path_[0].bandwidth == start and np.all(np.diff([s.loss for s in model.path_]) < 0)
    assert_allclose(
        model.predict(x), RBFNetwork([-2, -1, 1, 2], model.bandwidth_, 1e-3).fit(x, y).predict(x)
    )


def test_learned_centres_find_the_bumps():
    x = np.linspace(-3, 3, 80)
    y = np.exp(-((x + 1.2) ** 2) / 0.5) - np.exp(-((x - 0.7) ** 2) / 0.5)
    model = RBFNetwork(2, learn=("bandwidth", "centres")).fit(x, y)
    assert_allclose([*model.centres_.ravel(), model.bandwidth_], [-1.2, 0.7, 0.5], atol=0.01)


@pytest.mark.parametrize("inputs", [1, 3, 12])
def test_default_centres_reach_every_cluster(inputs):
    rng = np.random.default_rng(0)
    clusters = 50 * np.arange(4)[:, None] * np.ones(inputs)
    X = np.repeat(clusters, [300, 5, 50, 5], axis=0) + rng.normal(size=(360, inputs))
    assert_allclose(RBFNetwork(4).fit(X, X[:, 0]).centres_, clusters, atol=2)


def test_bayesian_samples_move_smoothly_with_a_data_point():
    path = [
        BayesianLinearRegression(lambda X: X).fit([x], [0]).sample([1], random_state=0)
        for x in np.linspace(-0.01, 0.01, 9)
    ]
    assert np.abs(np.diff(path, axis=0)).max() < 0.01 * np.abs(path).min()


def test_the_loss_is_that_of_the_final_network():
    model = RBFNetwork(4, lam=0.01, learn=["bandwidth"], steps=3).fit(X, y)
    expected = np.mean((model.predict(X) - y) ** 2) + 0.01 * model.theta_ @ model.theta_
    assert model.loss_ == pytest.approx(expected) and model.loss_ < model.path_[0].loss
