import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process import kernels as sk
from zoo import VECTOR_KERNELS, WORDS, problem

from lecturelib import (
    GaussianProcess,
    KernelRidge,
    NumericalWarning,
    SparseGaussianProcess,
    SupportVectorRegression,
)
from lecturelib.kernels import (
    Custom,
    Levenshtein,
    Linear,
    Matern,
    Periodic,
    Polynomial,
    RationalQuadratic,
    SquaredExponential,
)
from lecturelib.solvers import hyperparameters

X, y, Q = problem()
each_kernel = pytest.mark.parametrize("kernel", VECTOR_KERNELS, ids=repr)


@pytest.mark.parametrize("normalize", [False, True])
def test_the_posterior_agrees_with_scikit_learn(normalize):
    ours = GaussianProcess(SquaredExponential(0.8, 2), 0.2, normalize_y=normalize).fit(X, 3 * y + 5)
    theirs = GaussianProcessRegressor(
        2 * sk.RBF(0.8), alpha=0.04, optimizer=None, normalize_y=normalize
    ).fit(X, 3 * y + 5)
    assert_allclose(ours.predict(Q, return_std=True), theirs.predict(Q, return_std=True))
    covariance = theirs.predict(Q, return_cov=True)[1]
    assert_allclose(ours.predict(Q, return_cov=True)[1], covariance, atol=1e-12)
    noise = 0.04 * (np.var(3 * y) if normalize else 1)
    assert_allclose(
        ours.predict(Q, True, include_noise=True)[1] ** 2, covariance.diagonal() + noise
    )
    assert ours.log_marginal_likelihood() == pytest.approx(theirs.log_marginal_likelihood())
    assert_allclose(np.cov(ours.sample(Q, 20_000, 0)), covariance, atol=0.05 * covariance.max())


def test_repeated_inputs_without_noise_give_the_small_noise_limit():
    with pytest.warns(NumericalWarning, match="jitter.*noise_std"):
        gp = GaussianProcess(noise_std=0).fit([0, 1, 1, 2], [0, 1, 3, 1])
    assert_allclose(gp.predict([1, 0.5], return_std=True), [[2, 1.19860], [0, 0.13376]], atol=1e-3)
    harmless = GaussianProcess(noise_std=0).fit([0, 1, 1, 2], [0, 2, 2, 1])  # and so no warning
    assert harmless.predict([0.5]) == pytest.approx(1.19860, abs=1e-3)


def test_prior_samples_on_a_dense_grid_are_smooth_and_morph():
    draws = GaussianProcess().sample(np.linspace(0, 1, 300), 2000, random_state=0)
    assert draws.shape == (300, 2000) and np.abs(draws.std(axis=1) - 1).max() < 0.1
    assert np.abs(np.diff(draws, 2, axis=0)).max() < 1e-3
    grid, widths = np.linspace(-5, 5, 100), 0.1 * 1.02 ** np.arange(200)
    path = [GaussianProcess(SquaredExponential(w)).sample(grid, 3, 0) for w in widths]
    assert np.abs(np.diff(path, axis=0)).max() < 0.1


def test_rounding_in_variances():
    x = [0, 0.25, 0.5, 0.75, 1]
    gp = GaussianProcess(SquaredExponential(1, 100), 1e-7).fit(x, [0, 1, 0, -1, 0])
    mean, std = gp.predict([*x, 0.6], return_std=True)
    assert np.all((std[:5] >= 0) & (std[:5] < 1e-3))
    assert (mean[5], std[5]) == pytest.approx((-0.5252, 0.001144), rel=0.02)
    assert_allclose(gp.predict([*x, 0.6], return_cov=True)[1].diagonal(), std**2, atol=1e-12)


def test_large_units():
    gp = GaussianProcess(SquaredExponential(1, 1e12), 1e5).fit([0, 1, 2], [1e6, 3e6, 2e6])
    assert_allclose(gp.predict([0.5], True), [[2.195878e6], [1.581787e5]], rtol=1e-6)


@each_kernel
@pytest.mark.parametrize(
    "model", [GaussianProcess(), SparseGaussianProcess(inducing=6)], ids=["exact", "sparse"]
)
def test_gradients_match_finite_differences(kernel, model):
    X, y, _ = problem(n=300)  # more than one block of the contraction
    settings = kernel.get_params() | {"noise_std": 0.4}

    def fitted(**changes):
        noise = changes.pop("noise_std", 0.4)
        return model.set_params(kernel=kernel.replace(**changes), noise_std=noise).fit(X, y)

    gradient = fitted().log_marginal_likelihood(return_gradient=True)[1]
    assert set(gradient) == {
        n for n, v in settings.items() if isinstance(v, float | tuple) and n[-2:] != "nu"
    }
    for name, exact in gradient.items():
        value = np.array(settings[name])
        for i, step in enumerate(1e-5 * np.eye(value.size)):
            up, down = (
                fitted(
                    **{name: (value * np.exp(s * step)).reshape(value.shape).tolist()}
                ).log_marginal_likelihood()
                for s in (1, -1)
            )
            assert np.ravel(exact)[i] == pytest.approx((up - down) / 2e-5, rel=1e-5, abs=1e-4), name


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SquaredExponential([1, 1]), 1 * sk.RBF([1, 1])),
        (Matern(nu=2.5), 1 * sk.Matern(nu=2.5)),
        (SquaredExponential() + Linear(), 1 * sk.RBF() + 1 * sk.DotProduct(0, "fixed")),
    ],
)
def test_the_optimum_is_scikit_learns(ours, theirs):
    reference = GaussianProcessRegressor(
        theirs + sk.WhiteKernel(), n_restarts_optimizer=3, random_state=0
    ).fit(X, y)
    gp = GaussianProcess(ours, optimize=True).fit(X, y)
    assert gp.log_marginal_likelihood() == pytest.approx(
        reference.log_marginal_likelihood(), abs=1e-4
    )
    assert_allclose(gp.predict(Q), reference.predict(Q), atol=1e-3)


@pytest.mark.filterwarnings("ignore:.*bound of the search")
@pytest.mark.parametrize(
    "kernel",
    [
        SquaredExponential(),
        Matern([1]),
        RationalQuadratic(),
        Polynomial(3),
        Periodic() + Linear(),
        Periodic() * SquaredExponential(),
    ],
    ids=repr,
)
@pytest.mark.parametrize(("a", "b"), [(1e6, 1e-5), (1e-5, 1e7)])
def test_the_optimum_does_not_depend_on_units(kernel, a, b):
    X, y, Q = problem(n=60, inputs=1)
    X, Q, y = (
        3 * X,
        3 * Q,
        np.sin(3 * X[:, 0]) + 0.1 * y + 0.1 * np.random.default_rng(1).normal(size=60),
    )
    gp = GaussianProcess(kernel, optimize=True)
    assert_allclose(gp.fit(a * X, b * y).predict(a * Q) / b, gp.fit(X, y).predict(Q), atol=2e-3)


def test_parameters_can_be_held_and_restarts_turned_off():
    x = [-3.9, -3.1, -3.0, -2.1, -1.6, -1.1, -0.1, 0.3, 1.0, 1.4, 2.2, 2.9, 3.2, 3.9]
    y = [-1.6, -1.6, -1.7, -0.6, -0.7, -0.9, 0.0, 0.4, 0.6, 0.7, 0.7, 1.3, 1.5, 1.4]
    for restarts, peak in [(0, (4.28, 0.25, -7.19)), (3, (1.02, 0.09, -6.77))]:
        gp = GaussianProcess(
            SquaredExponential(6), 0.4, True, fixed=["variance"], restarts=restarts
        ).fit(x, y)
        assert (gp.kernel_.bandwidth, gp.noise_std_, gp.log_marginal_likelihood()) == pytest.approx(
            peak, abs=0.01
        )
        assert gp.kernel_.variance == 1 and gp.kernel.bandwidth == 6
    with pytest.raises(ValueError, match=r"fixed names.*bandwidth"):
        GaussianProcess(optimize=True, fixed=["width"]).fit(x, y)


def test_the_search_says_when_it_hits_a_bound_or_stops_short(monkeypatch):
    with pytest.warns(NumericalWarning, match="noise_std ended on the lower bound"):
        GaussianProcess(optimize=True).fit(X[:, 0], np.sin(X[:, 0]))
    monkeypatch.setattr(hyperparameters, "MAX_STEPS", 1)
    with pytest.warns(NumericalWarning, match="did not converge"):
        GaussianProcess(optimize=True).fit(X, y)


@pytest.mark.parametrize(
    "Model", [GaussianProcess, SparseGaussianProcess, KernelRidge, SupportVectorRegression]
)
def test_an_indefinite_kernel_is_blamed_and_the_noise_is_not(Model):
    with pytest.raises(ValueError, match="not positive semidefinite") as caught:
        Model(Custom(lambda a, b: abs(a - b))).fit([0, 1, 3], [1, 2, 3])
    assert "noise" not in str(caught.value)


def test_a_slightly_indefinite_kernel_warns_where_the_fit_still_exists():
    with pytest.warns(NumericalWarning, match="not positive semidefinite"):
        gp = GaussianProcess(Levenshtein(5)).fit(WORDS, [1] * 5 + [-1] * 5)
    assert gp.predict(["AWFUL"]) < 0


@each_kernel
def test_with_every_point_inducing_the_sparse_gp_is_exact(kernel):
    exact, sparse = (
        GaussianProcess(kernel).fit(X, y),
        SparseGaussianProcess(kernel, inducing=X).fit(X, y),
    )
    assert_allclose(sparse.predict(Q, True), exact.predict(Q, True), atol=1e-6)
    assert_allclose(
        sparse.predict(Q, return_cov=True)[1], exact.predict(Q, return_cov=True)[1], atol=1e-6
    )
    assert sparse.log_marginal_likelihood() == pytest.approx(exact.log_marginal_likelihood())


def test_the_sparse_bound_and_its_error_bars():
    kernel, Z = SquaredExponential(), X[:5]
    gp = SparseGaussianProcess(kernel, 0.3, Z).fit(X, y)
    low_rank = kernel(X, Z) @ np.linalg.solve(kernel(Z), kernel(Z, X))
    bound = (
        multivariate_normal(cov=low_rank + 0.09 * np.eye(40)).logpdf(y)
        - (40 - low_rank.trace()) / 0.18
    )
    assert gp.log_marginal_likelihood() == pytest.approx(bound)
    assert gp.predict([[50, 50]], return_std=True)[1] == pytest.approx(1)


def test_the_sparse_gp_learns_what_the_exact_one_does():
    X, y, _ = problem(n=400, inputs=1)
    exact, sparse = (
        GaussianProcess(optimize=True).fit(X, y),
        SparseGaussianProcess(inducing=25, optimize=True).fit(X, y),
    )
    assert (sparse.kernel_.bandwidth, sparse.noise_std_) == pytest.approx(
        (exact.kernel_.bandwidth, exact.noise_std_), rel=1e-3
    )


def test_two_hundred_thousand_points_fit_in_under_100_mb():
    X, y, Q = problem(n=200_000)
    tracemalloc.start()
    gp = SparseGaussianProcess(noise_std=0.15, inducing=200).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6
    assert_allclose(gp.predict(Q), np.sin(2 * Q[:, 0]) + 0.3 * Q[:, 1], atol=0.02)


@pytest.mark.parametrize("settings", [{"restarts": -1}, {"tolerance": 0}, {"tolerance": np.nan}])
def test_the_searchs_own_settings_are_checked(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        GaussianProcess(optimize=True, **settings).fit(X, y)


both_gps = pytest.mark.parametrize("Model", [GaussianProcess, SparseGaussianProcess])


@both_gps
def test_noise_joins_the_diagonal_of_a_covariance_in_the_units_of_y(Model):
    gp = Model(noise_std=0.3, normalize_y=True).fit(X, 7 * y)
    of_f, of_y = (gp.predict(Q, include_noise=noisy, return_cov=True)[1] for noisy in (False, True))
    assert_allclose(of_y - of_f, 0.09 * np.var(7 * y) * np.eye(len(Q)), atol=1e-12)


@both_gps
def test_normalize_y_is_the_same_as_standardising_by_hand(Model):
    targets = 50 + 7 * y
    gp = Model(normalize_y=True).fit(X, targets)
    by_hand = Model().fit(X, (targets - targets.mean()) / targets.std())
    assert_allclose(gp.loo_residuals(), targets.std() * by_hand.loo_residuals())
    assert gp.log_marginal_likelihood(True)[1] == pytest.approx(
        by_hand.log_marginal_likelihood(True)[1]
    )
    assert_allclose(gp.fit(X, np.full(40, 3.0)).predict(Q), 3)


@both_gps
def test_an_invalid_kernel_is_caught_at_the_queries_too(Model):
    gp = Model(Custom(lambda a, b: 1 if a == b else 2 if a + b == 9 else 0)).fit([0, 1], [1, 2])
    with pytest.warns(NumericalWarning, match="variance came out negative"):
        assert gp.predict([9], return_std=True)[1] == 0
    with pytest.raises(ValueError, match="needs a valid kernel"):
        gp.sample([4, 5])


def test_max_points_also_limits_a_covariance_and_the_inducing_points():
    with pytest.raises(ValueError, match=r"9 points.*return_std"):
        GaussianProcess(max_points=8).predict(Q, return_cov=True)
    with pytest.raises(ValueError, match=r"9 points.*fewer inducing"):
        SparseGaussianProcess(inducing=9, max_points=8).fit(X, y)
