import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from zoo import WORDS, problem

import lecturelib as ll
from lecturelib.selection import cross_validate, grid_search, k_fold, leave_one_out, rmse

X, y, _ = problem(n=30)


def test_folds_hold_out_each_row_once():
    folds = k_fold(11, 3)
    assert sorted(np.concatenate([held for _, held in folds])) == list(range(11))
    assert all(sorted([*train, *held]) == list(range(11)) for train, held in folds)
    assert k_fold(6, 3, shuffle=False)[1][1].tolist() == [2, 3]


def test_groups_stay_whole():
    folds = k_fold(6, 3, groups=list("abcabc"))
    assert sorted(held.tolist() for _, held in folds) == [[0, 3], [1, 4], [2, 5]]


def test_rmse_never_broadcasts_a_column():
    assert rmse([[1], [2]], [4, -1]) == rmse(1, [4, -2]) == 3
    with pytest.raises(ValueError, match="1 values and y has 2"):
        rmse([1], [1, 2])


def test_cross_validation_agrees_with_scikit_learn():
    model, folds = ll.SupportVectorRegression(), k_fold(30, 4)
    expected = np.sqrt(np.mean((cross_val_predict(model, X, y, cv=folds) - y) ** 2))
    assert cross_validate(model, pd.DataFrame(X, index=range(30, 0, -1)), y, 4) == pytest.approx(
        expected
    )
    assert not hasattr(model, "X_")


def test_a_classifier_on_words_is_scored_by_its_mistakes():
    model, labels = ll.KernelNeighborsClassifier(ll.kernels.Levenshtein()), np.repeat(["+", "-"], 5)
    wrong = cross_val_predict(model, WORDS, labels, cv=k_fold(10, 10)) != labels
    assert leave_one_out(model, WORDS, labels) == wrong.mean()


def test_grid_search_agrees_with_scikit_learn():
    grid, folds = {"kernel__bandwidth": [0.1, 1, 10], "lam": [1e-4, 1]}, k_fold(30, 5)
    theirs = GridSearchCV(ll.KernelRidge(), grid, cv=folds, scoring="neg_mean_squared_error").fit(
        X, y
    )
    ours = grid_search(ll.KernelRidge(), grid, X, y)
    assert_allclose(ours.errors**2, -theirs.cv_results_["mean_test_score"].reshape(3, 2))
    assert ours.best_params == theirs.best_params_
    assert_allclose(ours.best_model.predict(X), theirs.predict(X))


@pytest.mark.parametrize(
    "model",
    [
        ll.LeastSquares(),
        ll.Ridge(lam=0.1),
        ll.BayesianLinearRegression(),
        ll.RBFNetwork(X[:5], lam=0.01),
        ll.LocalRegression(0.2),
        ll.LocalRegression(0.5, ridge=0.1, min_weight=0.01),
        ll.BayesianLocalRegression(),
        ll.GaussianProcess(),
        ll.SparseGaussianProcess(inducing=X[:6]),
        ll.KernelRidge(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_closed_form_leave_one_out_equals_thirty_fits(model):
    closed = leave_one_out(model, X, y)
    if hasattr(model, "lam"):
        model.lam *= 30 / 29  # the closed form keeps nλ
    assert closed == pytest.approx(cross_validate(model, X, y, folds=30))


def test_the_path_over_lam():
    lams = [1e-6, 1e-3, 1]
    expected = grid_search(ll.KernelRidge(), {"lam": lams}, X, y, folds="loo").errors
    assert_allclose(ll.KernelRidge().fit(X, y).loo_path(lams), expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cross_validate(ll.Ridge(), X, y, 31), "folds=31"),
        (lambda: cross_validate(ll.Ridge(), X, y, 1), "folds must"),
        (lambda: cross_validate(ll.Ridge(), X, y[1:]), "30 rows but y has 29"),
        (lambda: grid_search(ll.Ridge(), {"lam": 0.1}, X, y), "list of values"),
        (lambda: leave_one_out(ll.LeastSquares(), [0, 1], [0, 1]), "0 / 0"),
        (
            lambda: grid_search(ll.Ridge(), {"lam": [1, -1]}, [0, 1], [0, 1], "loo"),
            "at {'lam': -1}",
        ),
    ],
)
def test_bad_requests_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_seed_chooses_the_folds_and_the_best_error_is_the_best_settings():
    model = ll.Ridge()
    expected = cross_validate(model, X, y, k_fold(30, 5, random_state=7))
    assert cross_validate(model, X, y, random_state=7) == expected != cross_validate(model, X, y)
    search = grid_search(model, {"lam": [100, model.lam]}, X, y, random_state=7)
    assert search.best_error == expected


def test_a_scikit_learn_pipeline_is_scored_as_what_it_ends_in():
    for model, targets in [(ll.Ridge(), y), (ll.KernelNeighborsClassifier(), np.sign(y))]:
        assert cross_validate(make_pipeline(model), X, targets) == cross_validate(model, X, targets)
