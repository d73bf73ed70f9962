import pickle
from dataclasses import FrozenInstanceError

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.gaussian_process import kernels as sk
from sklearn.preprocessing import PolynomialFeatures
from zoo import VECTOR_KERNELS, WORDS, problem

from lecturelib import features
from lecturelib.kernels import (
    Custom,
    Levenshtein,
    Linear,
    Matern,
    Periodic,
    Polynomial,
    RationalQuadratic,
    SquaredExponential,
    check_kernel,
)

X, Z = np.random.default_rng(0).normal(size=(2, 12, 2))
each_kernel = pytest.mark.parametrize("kernel", VECTOR_KERNELS, ids=repr)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (SquaredExponential(0.7, 2.0), 2.0 * sk.RBF(0.7)),
        (SquaredExponential([0.5, 3]), sk.RBF([0.5, 3])),
        *[(Matern([0.5, 3], nu=nu), sk.Matern([0.5, 3], nu=nu)) for nu in (0.5, 1.5, 2.5)],
        (RationalQuadratic(0.7, alpha=0.3), sk.RationalQuadratic(0.7, 0.3)),
        (Linear(3.0), 3.0 * sk.DotProduct(0)),
        (Polynomial(3, offset=4.0), sk.DotProduct(2.0) ** 3),
        (
            np.float64(2) * (Matern() + Linear()) * Matern(2),
            2 * (sk.Matern() + sk.DotProduct(0)) * sk.Matern(2),
        ),
    ],
    ids=repr,
)
def test_values_agree_with_scikit_learn(ours, theirs):
    assert_allclose(ours(X, Z), theirs(X, Z), atol=1e-12)
    assert_allclose(ours.diag(X), theirs.diag(X))


def test_periodic_is_a_product_over_coordinates():
    one = sk.ExpSineSquared(0.8, 1.7)
    assert_allclose(
        Periodic(0.8, period=1.7)(X, Z), one(X[:, :1], Z[:, :1]) * one(X[:, 1:], Z[:, 1:])
    )
    assert_allclose(Periodic()([[0, 0], [0, 1], [1, 0], [1, 1]]), 1)


@each_kernel
@pytest.mark.parametrize("seed", range(3))
def test_gram_matrices_are_symmetric_and_semidefinite(kernel, seed):
    points = np.random.default_rng(seed).normal(size=(40, 2)) * 10.0 ** (seed - 1)
    K = kernel(points)
    assert_allclose(K, K.T, rtol=1e-12)
    assert np.linalg.eigvalsh(K)[0] > -1e-12 * K.trace()
    assert_allclose(kernel.diag(points), K.diagonal())
    assert check_kernel(kernel, points)


@each_kernel
def test_kernels_are_immutable_values(kernel):
    assert pickle.loads(pickle.dumps(kernel)) == kernel
    with pytest.raises(FrozenInstanceError):
        setattr(kernel, next(iter(kernel.get_params())), 2)


@each_kernel
def test_a_large_gram_matrix_equals_the_cross_matrix(kernel):
    points = np.random.default_rng(0).normal(size=(700, 2))
    assert_allclose(kernel(points), kernel(points, points.copy()), atol=1e-12)


def test_timestamps_keep_their_digits():
    for kernel in [SquaredExponential(0.3), Matern([0.3]), Periodic(period=0.7)]:
        assert_allclose(kernel(1.7e9 + np.arange(4)), kernel(np.arange(4)), rtol=1e-12)


def test_levenshtein_counts_edits_and_ignores_case():
    assert Levenshtein().edits(["kitten", "", "Flaw"], ["SITTING"]).ravel().tolist() == [3, 7, 7]
    assert_allclose(
        Levenshtein(5).distance_squared(["Tremendous"], ["horrendous"]), 0.5477, atol=1e-4
    )


def test_custom_takes_anything():
    assert Custom(lambda a, b: len(a & b))([{1, 2}, {2}, set()]).tolist() == [
        [2, 1, 0],
        [1, 1, 0],
        [0, 0, 0],
    ]
    assert_allclose((Custom(np.dot) + Linear())(X, Z), 2 * X @ Z.T)
    assert Custom(min)([1, 2]).tolist() == [[1, 1], [1, 2]]


def test_the_check_shows_its_evidence():
    report = check_kernel(Levenshtein(5), WORDS)
    assert report.symmetric and not report.semidefinite and "-0.002" in repr(report)
    assert report.witness @ report.gram @ report.witness == pytest.approx(-0.0027, abs=1e-4)
    assert "2 for rows 0 and 1, but 3" in repr(check_kernel(lambda a, b: a + 1, [1, 2]))


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: SquaredExponential(0), "bandwidth must be a positive"),
        (lambda: SquaredExponential([1, np.nan]), "bandwidth must be a positive"),
        (lambda: SquaredExponential("wide"), "bandwidth must be a positive"),
        (lambda: SquaredExponential([1, 2, 3])(X), "3 values but X has 2"),
        (lambda: SquaredExponential()(X, [1, 2]), "2 columns but Z has 1"),
        (lambda: SquaredExponential()(["a"]), "Levenshtein"),
        (lambda: Matern(nu=2), "nu"),
        (lambda: Periodic(period=-1), "period"),
        (lambda: Polynomial(1.5), "degree"),
        (lambda: Polynomial(offset=-1), "offset"),
        (lambda: Polynomial(200)([1e9]), "overflows"),
        (lambda: -1 * Linear(), "positive"),
        (lambda: Levenshtein()(["a", None]), "row 1"),
        (lambda: Custom(lambda a, b: np.nan)([1]), "finite number"),
        (lambda: features.Polynomial(10)(np.ones((1, 50))), "kernels.Polynomial"),
    ],
)
def test_bad_settings_name_themselves(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_polynomial_features():
    assert_allclose(features.Polynomial(4)(X), PolynomialFeatures(4).fit_transform(X))
    assert features.Polynomial(10)(np.array([100, 3]))[:, -1].tolist() == [1e20, 59049]


def test_radial_basis_features():
    assert_allclose(features.RadialBasis(Z, 0.6)(X), sk.RBF(0.6)(X, Z))


def test_random_features_approach_their_kernel_and_stay_put():
    phi = features.RandomFourier(
        40_000, [0.8, 2], variance=2.0, random_state=np.random.default_rng(0)
    )
    assert_allclose(phi(X) @ phi(Z).T, 2 * sk.RBF([0.8, 2])(X, Z), atol=0.08)
    few, more = features.RandomFourier(10)(X), features.RandomFourier(40)(X)
    assert_allclose(few, 2 * more[:, :10])


@pytest.mark.parametrize("kernel", [k for k in VECTOR_KERNELS if hasattr(k, "profile")], ids=repr)
def test_a_profile_is_the_log_of_the_kernels_own_formula(kernel):
    A, _, B = problem()
    assert_allclose(kernel.variance * np.exp(kernel.log_correlation(A, B)), kernel(A, B))
