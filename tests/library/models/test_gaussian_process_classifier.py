import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit
from sklearn import gaussian_process
from sklearn.gaussian_process import kernels as sk
from zoo import VECTOR_KERNELS, WORDS, problem

from lecturelib import GaussianProcessClassifier, KernelLogisticRegression, NotFittedError
from lecturelib.kernels import Levenshtein, Matern, SquaredExponential
from lecturelib.solvers.quadrature import logistic_average

X, y, Q = problem(n=80, model=GaussianProcessClassifier)
y[::9] = "up"  # so that no boundary is perfect


@pytest.mark.parametrize("variance", [0.1, 1, 30, 1000])
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(SquaredExponential(0.7), sk.RBF(0.7)), (Matern([1, 2]), sk.Matern([1, 2]))],
)
def test_agrees_with_scikit_learn(ours, theirs, variance):
    ours = GaussianProcessClassifier(variance * ours).fit(X, y)
    theirs = gaussian_process.GaussianProcessClassifier(variance * theirs, optimizer=None).fit(X, y)
    queries = np.r_[Q, X, 3 * Q]
    assert_allclose(ours.predict_proba(queries), theirs.predict_proba(queries), atol=0.002)
    assert_array_equal(ours.predict(queries), theirs.predict(queries))
    assert ours.log_marginal_likelihood() == pytest.approx(
        theirs.log_marginal_likelihood(), abs=1e-4
    )


def test_the_peak_is_kernel_logistic_regression_and_averaging_tempers_it():
    gp = GaussianProcessClassifier(SquaredExponential(variance=1 / (2 * 80 * 0.003))).fit(X, y)
    peak = KernelLogisticRegression(lam=0.003).fit(X, y)
    assert_allclose(gp.decision_function(Q), peak.decision_function(Q), atol=1e-8)
    assert np.all(np.abs(gp.predict_proba(Q) - 0.5) < np.abs(peak.predict_proba(Q) - 0.5))


def test_the_latent_mean_and_variance_are_laplaces():
    kernel = Matern(variance=4)
    model = GaussianProcessClassifier(kernel).fit(X, y)
    K, k_star, f = kernel(X), kernel(X, Q), model.decision_function(X)
    assert_allclose(f, K @ ((y == "up") - expit(f)), atol=1e-8)  # the slope is 0 at the peak
    inverse = np.linalg.inv(K + np.diag(1 / (expit(f) * expit(-f))))
    expected = k_star.T @ np.linalg.solve(K, f), 4 - np.diag(k_star.T @ inverse @ k_star)
    assert_allclose(model.latent(Q), expected, atol=1e-8)
    assert_allclose(model.latent([[99, 99]]), [[0], [4]], atol=1e-12)


@pytest.mark.parametrize("std", [0.01, 0.5, 1, 1.01, 3, 1000])
def test_the_average_of_the_logistic_function(std):
    for mean in (-20, -2, 0.3, 7):
        exact = mpmath.quad(
            lambda z, mean=mean: mpmath.npdf(z) / (1 + mpmath.exp(-mean - std * z)),
            sorted([-9, -3, 0, 3, 9, *np.clip((np.array([-20, 0, 20]) - mean) / std, -9, 9)]),
        )
        ours = logistic_average(np.array([mean]), np.array([std**2]))
        assert ours[0] == pytest.approx(float(exact), abs=1e-7)


@pytest.mark.parametrize("kernel", VECTOR_KERNELS, ids=repr)
def test_gradients_match_finite_differences(kernel):
    value, gradient = GaussianProcessClassifier(kernel).fit(X, y).log_marginal_likelihood(True)
    direction = {name: np.cos(1 + np.arange(np.size(g))) for name, g in gradient.items()}

    def moved(step):
        given = kernel.get_params()
        changed = {
            n: (given[n] * np.exp(step * d)).squeeze().tolist() for n, d in direction.items()
        }
        return (
            GaussianProcessClassifier(kernel.replace(**changed)).fit(X, y).log_marginal_likelihood()
        )

    slope = sum(np.sum(gradient[name] * d) for name, d in direction.items())
    assert value == pytest.approx(moved(0))
    assert slope == pytest.approx((moved(1e-5) - moved(-1e-5)) / 2e-5, rel=1e-5, abs=1e-5)


def test_the_optimum_is_scikit_learns_and_parameters_can_be_held():
    ours = GaussianProcessClassifier(optimize=True).fit(X, y)
    theirs = gaussian_process.GaussianProcessClassifier(1 * sk.RBF()).fit(X, y)
    assert ours.log_marginal_likelihood() == pytest.approx(
        theirs.log_marginal_likelihood(), abs=1e-4
    )
    held = GaussianProcessClassifier(optimize=True, fixed=["variance"]).fit(X, y).kernel_
    assert held.variance == 1 and held.bandwidth != 1


@pytest.mark.parametrize("variance", [1e-8, 1, 1e4, 1e8])
@pytest.mark.parametrize(
    ("x", "labels"), [([-2, -1, 1, 2], "aabb"), ([0, 0, 0, 0, 1, 1], "aaabbb"), ([0, 0], "ab")]
)
def test_separable_classes_repeated_points_and_extreme_variances(x, labels, variance):
    model = GaussianProcessClassifier(SquaredExponential(1, variance)).fit(x, list(labels))
    p = model.predict_proba(np.linspace(-9, 9, 50))
    assert np.all((p > 0) & (p < 1)) and np.isfinite(model.log_marginal_likelihood())
    assert_allclose(p.sum(axis=1), 1)
    if labels == "aaabbb" and variance > 1:
        assert model.predict_proba([0])[0, 0] == pytest.approx(0.7, abs=0.02)


def test_a_search_on_separable_classes_ends_with_a_confident_fit():
    x = np.r_[np.linspace(-3, -1, 10), np.linspace(1, 3, 10)]
    model = GaussianProcessClassifier(optimize=True).fit(x, x > 0)
    assert model.score(x, x > 0) == 1 and model.predict_proba([2])[0, 1] > 0.75


def test_words_and_bad_requests():
    model = GaussianProcessClassifier(Levenshtein(1)).fit(WORDS, list("+++++-----"))
    assert model.predict(["awfully"]) == "-" and model.predict_proba(["awfully"])[0, 1] > 0.5
    with pytest.raises(ValueError, match="no gradient"):
        model.log_marginal_likelihood(return_gradient=True)
    with pytest.raises(ValueError, match="exactly two classes"):
        model.fit(WORDS[:3], list("abc"))
    with pytest.raises(NotFittedError):
        GaussianProcessClassifier().log_marginal_likelihood()


def test_a_warning_names_no_setting_that_the_classifier_lacks(monkeypatch):
    monkeypatch.setattr("lecturelib.solvers.newton.MAX_STEPS", 1)
    with pytest.warns(UserWarning, match="lower the kernel's variance") as caught:
        GaussianProcessClassifier().fit([0, 1, 2], [0, 1, 1])
    assert "lam" not in str(caught[0].message)
