"""Kernel ridge, the support vector machines, logistic regression and k-NN."""

import tracemalloc
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import kernel_ridge, linear_model, neighbors, svm
from zoo import WORDS, problem

from lecturelib import (
    KernelLogisticRegression,
    KernelNeighborsClassifier,
    KernelRidge,
    NumericalWarning,
    SupportVectorClassifier,
    SupportVectorRegression,
)
from lecturelib.kernels import Levenshtein, Linear, Matern, Polynomial, SquaredExponential
from lecturelib.solvers import gram, svm_dual

X, y, Q = problem(n=60)
signs = np.sign(y)


def test_kernel_ridge_agrees_with_scikit_learn():
    theirs = kernel_ridge.KernelRidge(alpha=60 * 0.02, kernel="rbf", gamma=1 / (2 * 0.7**2)).fit(
        X, y
    )
    ours = KernelRidge(SquaredExponential(0.7), 0.02).fit(X, y)
    assert_allclose(ours.alpha_, theirs.dual_coef_)
    assert_allclose(ours.predict(Q), theirs.predict(Q))


@pytest.mark.parametrize("shift", [0, 1e9])
def test_kernel_ridge_far_from_the_origin(shift):
    assert KernelRidge().fit(shift + np.arange(3), [1, 3, 2]).predict(
        [shift + 0.5]
    ) == pytest.approx(2.159425)


def duality_gap(model, X, y):
    """Worked out here from α alone, after checking that α is feasible."""
    alpha, C = model.alpha_, 1 / (2 * len(y) * model.lam)
    norm = alpha @ model.kernel(X) @ alpha
    epsilon = getattr(model, "epsilon", 0)
    if isinstance(model, SupportVectorRegression):
        loss = np.maximum(0, np.abs(y - model.predict(X)) - epsilon)
    else:
        assert np.all(y * alpha >= 0)
        loss = np.maximum(0, 1 - y * model.decision_function(X))
    assert np.abs(alpha).max() <= C
    assert not model.intercept or abs(alpha.sum()) <= 1e-8 * np.abs(alpha).sum()
    primal, dual = norm / 2 + C * loss.sum(), alpha @ y - epsilon * np.abs(alpha).sum() - norm / 2
    return abs(primal - dual) / primal if primal else 0


@pytest.mark.parametrize(
    "kernel",
    [*map(SquaredExponential, (0.03, 0.3, 1, 5, 50)), Linear(), Polynomial(3), Matern(nu=0.5)],
    ids=repr,
)
@pytest.mark.parametrize("repeats", [False, True])
def test_the_duality_gap_closes_over_the_sliders_range(kernel, repeats):
    for inputs, lam, intercept in product([1, 2], [1e-6, 1e-4, 1e-2, 1, 100], [False, True]):
        X, y, _ = problem(n=60, inputs=inputs)
        X = np.round(2 * X) / 2 if repeats else X
        fits = [
            (SupportVectorRegression(kernel, lam, e, intercept), y) for e in (0, 0.01, 0.3, 1.2, 10)
        ]
        for model, targets in [
            *fits,
            (SupportVectorClassifier(kernel, lam, intercept), np.sign(y)),
        ]:
            model.fit(X, targets)
            assert duality_gap(model, X, targets) < 1e-6 and model.duality_gap_ < 1e-6, model


@pytest.mark.parametrize("lam", [1e-4, 1e-2, 1])
def test_with_an_intercept_the_svms_agree_with_libsvm(lam):
    settings = {"C": 1 / (2 * 60 * lam), "gamma": 0.5, "tol": 1e-10}
    ours, theirs = (
        SupportVectorRegression(lam=lam, intercept=True).fit(X, y),
        svm.SVR(**settings).fit(X, y),
    )
    assert_allclose(ours.predict(Q), theirs.predict(Q), atol=1e-4)
    assert_array_equal(ours.support_, theirs.support_)
    ours, theirs = (
        SupportVectorClassifier(lam=lam, intercept=True).fit(X, signs),
        svm.SVC(**settings).fit(X, signs),
    )
    assert_allclose(ours.decision_function(Q), theirs.decision_function(Q), atol=1e-4)
    assert_array_equal(ours.support_, np.sort(theirs.support_))
    assert settings["C"] == ours.C_


def test_nu_describes_the_same_fit():
    ours = SupportVectorClassifier(lam=0.005, intercept=True).fit(X, signs)
    theirs = svm.NuSVC(nu=ours.nu_, gamma=0.5, tol=1e-10).fit(X, signs)
    assert_allclose(ours.decision_function(Q), theirs.decision_function(Q), atol=1e-4)


@pytest.mark.parametrize("lam", [1e-6, 1e-3, 1])
def test_points_inside_the_tube_or_beyond_the_margin_have_alpha_exactly_zero(lam):
    model = SupportVectorRegression(lam=lam, epsilon=0.3).fit(X, y)
    inside = np.abs(y - model.predict(X)) < 0.3 - 1e-6
    assert inside.any() and not model.alpha_[inside].any()
    model = SupportVectorClassifier(lam=lam).fit(X, signs)
    assert not model.alpha_[signs * model.decision_function(X) > 1 + 1e-6].any()


def test_a_badly_scaled_polynomial_kernel():
    x = [10, 20, 30, 40, 50]
    model = SupportVectorClassifier(Polynomial(2), 0.001).fit(x, [1, -1, 1, -1, 1])
    assert_allclose(model.decision_function(x), [1, -1, -1.6667, -1, 1], atol=1e-2)
    assert model.objective_ == pytest.approx(0.55219, abs=1e-5)


def test_a_tube_that_holds_every_point():
    for intercept, level in [(False, 0), (True, 0.05)]:
        model = SupportVectorRegression(lam=0.1, epsilon=0.5, intercept=intercept).fit(
            [0, 1, 2], [0.1, -0.2, 0.3]
        )
        assert len(model.support_) == 0
        assert_allclose(model.predict([0.5, 9]), level)


def test_a_solver_that_stops_short_says_so(monkeypatch):
    with pytest.warns(NumericalWarning, match="stopped short"):
        hopeless = SupportVectorRegression(Polynomial(8), 1e-9).fit(100 * X, y)
    assert np.isfinite(hopeless.predict(X)).all()
    monkeypatch.setattr(svm_dual, "MAX_STEPS", 2)
    with pytest.warns(NumericalWarning, match="stopped short"):
        SupportVectorClassifier(lam=1e-5).fit(X, signs)


@pytest.mark.parametrize(
    ("labels", "sign"), [(["pear", "fig"], 1), ([0, 1], -1), ([True, False], 1)]
)
@pytest.mark.parametrize("order", [1, -1])
def test_labels_come_back_as_given(labels, sign, order):
    model = SupportVectorClassifier().fit([0, 2][::order], labels[::order])
    assert model.predict([0.5]).tolist() == labels[:1] and list(model.classes_) == sorted(labels)
    assert model.decision_function([0.5]) == pytest.approx(sign * 0.645157, abs=1e-6)


@pytest.mark.parametrize("Model", [SupportVectorClassifier, KernelLogisticRegression])
@pytest.mark.parametrize("labels", ["aaa", "abc"])
def test_two_class_methods_want_two_classes(Model, labels):
    with pytest.raises(ValueError, match="exactly two classes"):
        Model().fit([0, 1, 2], list(labels))


@pytest.mark.parametrize("lam", [1e-6, 1e-2, 10])
def test_logistic_regression_agrees_with_scikit_learn(lam):
    values, vectors = np.linalg.eigh(SquaredExponential()(X))
    Phi = vectors * np.sqrt(np.maximum(values, 0))
    theirs = linear_model.LogisticRegression(
        C=1 / (120 * lam), fit_intercept=False, tol=1e-12, solver="newton-cholesky"
    ).fit(Phi, signs)
    ours = KernelLogisticRegression(lam=lam).fit(X, signs)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(Phi), atol=1e-6)


@pytest.mark.parametrize(
    "kernel",
    [
        Linear(),
        SquaredExponential(0.01),
        SquaredExponential(1e9),
        Matern(0.001),
        Matern(0.01) + SquaredExponential(0.1) * Matern(),
    ],
    ids=repr,
)
def test_neighbours_are_the_euclidean_ones_even_where_the_kernel_rounds_away(kernel):
    queries = np.r_[Q, 100 * Q]
    theirs = neighbors.KNeighborsClassifier(5).fit(X, signs)
    ours = KernelNeighborsClassifier(kernel, 5).fit(X + 1e7, signs)
    assert_array_equal(ours.neighbors(queries + 1e7), theirs.kneighbors(queries)[1])
    assert_array_equal(ours.predict(queries + 1e7), theirs.predict(queries))


def test_votes_ties_and_odd_inputs():
    for labels in (["a", "b"], ["b", "a"]):
        assert KernelNeighborsClassifier(k=2).fit([0, 1], labels).predict([0.1]) == labels[0]
    assert KernelNeighborsClassifier(k=5).fit(range(5), list("abccb")).predict([0]) == "b"
    assert KernelNeighborsClassifier().fit([0, 1], ["a", "a"]).predict([9]) == "a"
    with pytest.raises(ValueError, match="k=3 but there are only 2"):
        KernelNeighborsClassifier(k=3).fit([0, 1], [0, 1])
    for k, word, label in [(1, "horrendous", 1), (3, "horrendous", -1), (1, "", -1)]:
        model = KernelNeighborsClassifier(Levenshtein(0.01), k).fit(WORDS, [1] * 5 + [-1] * 5)
        assert model.predict([word]) == label


@pytest.mark.parametrize(
    ("kernel", "inputs"),
    [
        (SquaredExponential(), 1),
        (SquaredExponential(2), 2),
        (SquaredExponential(2), 5),
        (Polynomial(3), 2),
        (Matern(nu=0.5), 1),
    ],
    ids=repr,
)
@pytest.mark.parametrize("intercept", [False, True])
def test_the_short_cuts_for_many_points_close_the_true_gap(kernel, inputs, intercept):
    X, y, _ = problem(n=400, inputs=inputs)
    X[:40] = X[40:80]
    for lam in (1e-6, 1e-3, 1):
        for model, targets in [
            (SupportVectorRegression(kernel, lam, 0.1, intercept), y),
            (SupportVectorRegression(kernel, lam, 0, intercept), y),
            (SupportVectorClassifier(kernel, lam, intercept), np.sign(y)),
        ]:
            gap = duality_gap(model.fit(X, targets), X, targets)
            assert gap < 1e-6 and model.duality_gap_ == pytest.approx(gap, abs=1e-8), model


def test_with_one_input_the_gram_matrix_is_never_built():
    X, y, Q = problem(n=2000, inputs=1)
    tracemalloc.start()
    ours = SupportVectorRegression(lam=1e-3, intercept=True).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 2000**2 / 5
    assert_allclose(
        ours.predict(Q), svm.SVR(C=ours.C_, gamma=0.5, tol=1e-8).fit(X, y).predict(Q), atol=1e-4
    )


def test_a_short_cut_that_goes_wrong_is_caught_by_the_gap(monkeypatch):
    X, y, _ = problem(n=400, inputs=1)
    monkeypatch.setattr(gram, "ROUNDING", 1e-2)
    model = SupportVectorRegression(SquaredExponential(), 1e-3, intercept=True).fit(X, y)
    assert duality_gap(model, X, y) < 1e-6


def test_a_kernel_that_is_zero_everywhere():
    y = np.arange(300.0)
    model = SupportVectorRegression(Linear(), epsilon=0, intercept=True).fit(0 * y, y)
    assert model.predict([0]) == pytest.approx(149.5, abs=0.5)


def test_the_regressions_objective_and_nu():
    model = SupportVectorRegression(lam=0.002, epsilon=0.2).fit(X, y)
    loss = np.maximum(0, np.abs(y - model.predict(X)) - 0.2)
    norm = model.alpha_ @ model.kernel_(X) @ model.alpha_
    assert model.objective_ == pytest.approx(loss.mean() + 0.002 * norm)
    assert np.mean(loss > 1e-6) < model.nu_ < len(model.support_) / 60


def test_logistic_regression_predicts_the_likelier_class():
    model = KernelLogisticRegression().fit(X, signs)
    assert_array_equal(model.predict(Q), model.classes_[model.predict_proba(Q).argmax(axis=1)])


def test_of_equally_near_points_the_earlier_row_is_nearer():
    model = KernelNeighborsClassifier(k=50).fit(np.arange(200) % 4, np.arange(200) % 3)
    assert_array_equal(model.neighbors([1])[0], np.arange(1, 200, 4))


@pytest.mark.parametrize("seed", range(3))
def test_of_many_optimal_solutions_a_large_svm_takes_a_sparse_one(seed):
    """With labels at random the best f is constant, and every common point lies on the margin."""
    rng = np.random.default_rng(seed)
    X, y = rng.normal(size=(3000, 2)), rng.random(3000) < 0.05
    ours = SupportVectorClassifier(Linear(), 1e-3, intercept=True).fit(X, y)
    theirs = svm.SVC(kernel="linear", C=ours.C_).fit(X, y)
    assert len(ours.support_) <= 2 * y.sum() + 3 and ours.duality_gap_ < 1e-9
    assert_allclose(ours.decision_function(X), theirs.decision_function(X), atol=5e-3)


def test_a_large_svr_with_most_points_on_the_tubes_edge_is_sparse():
    X = np.random.default_rng(0).normal(size=(1000, 2))
    y = np.r_[np.full(30, 5.0), np.zeros(970)]
    model = SupportVectorRegression(Linear(), 1e-3, intercept=True).fit(X, y)
    assert len(model.support_) <= 63 and model.duality_gap_ < 1e-9
    assert_allclose(model.predict(X), 0.1)
