"""Data as a student has it: in any units, with gaps, masks, named columns and rare classes."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_diabetes
from sklearn.utils import get_tags
from zoo import CLASSIFIERS, MODELS, WORDS, problem

import lecturelib as ll
from lecturelib import features, kernels, workbench
from lecturelib.selection import cross_validate, grid_search, k_fold, leave_one_out, rmse
from lecturelib.solvers import hyperparameters

DAY, YEAR = 86_400, 365 * 86_400
u, e = np.arange(20) / 2, 0.1 * (-1) ** np.arange(20)
TWO_VISITS = np.r_[np.sin(u) + e, np.sin(u) - e]


def seconds(gap):
    return np.r_[60 * u, gap + 60 * u]


@pytest.mark.parametrize("gap", [DAY, YEAR])
@pytest.mark.parametrize("restarts", [0, 3])
@pytest.mark.parametrize("Model", [ll.GaussianProcess, ll.SparseGaussianProcess])
def test_the_search_finds_structure_at_the_spacing_of_neighbours(Model, restarts, gap):
    gp = Model(optimize=True, restarts=restarts).fit(seconds(gap), TWO_VISITS)
    assert_allclose(gp.predict([90, 270]), [0.970, -0.972], atol=1e-3)
    assert gp.log_marginal_likelihood() == pytest.approx(-4.72, abs=0.01)


@pytest.mark.filterwarnings("ignore:.*bound of the search")
@pytest.mark.parametrize("level", [0, 20])
@pytest.mark.parametrize(
    ("kernel", "inputs"),
    [
        (kernels.SquaredExponential(), 1),
        (kernels.Matern() + kernels.Matern(), 1),
        (kernels.Matern([1, 1], nu=2.5) + kernels.Linear(), 2),
    ],
    ids=repr,
)
def test_it_does_so_under_a_change_of_level_and_beside_another_input(kernel, inputs, level):
    X = np.c_[seconds(YEAR), np.random.default_rng(0).normal(size=40)][:, :inputs]
    gp = ll.GaussianProcess(kernel, optimize=True).fit(X, TWO_VISITS + level * (X[:, 0] > DAY))
    assert_allclose(gp.predict(np.array([[90, 0], [270, 0]])[:, :inputs]), [1, -1], atol=0.15)


def test_it_does_so_with_fewer_inducing_points_than_points():
    rng = np.random.default_rng(0)
    t = rng.uniform(0, 600, 600)
    x, y = t + YEAR * (np.arange(600) % 2), np.sin(t / 60) + 0.1 * rng.normal(size=600)
    gp = ll.SparseGaussianProcess(inducing=30, optimize=True).fit(x, y)
    assert_allclose(gp.predict([90, YEAR + 270]), np.sin([1.5, 4.5]), atol=0.05)


def test_it_does_so_for_labels():
    model = ll.GaussianProcessClassifier(optimize=True).fit(
        seconds(YEAR), np.tile(np.sin(u) > 0, 2)
    )
    assert_allclose(model.predict_proba([100, YEAR + 280])[:, 1], [1, 0], atol=0.3)


def test_a_first_period_is_read_from_one_side_of_a_gap():
    t = np.arange(100.0)
    x, y = np.r_[t, YEAR + t], np.tile(np.sin(2 * np.pi * t / 12), 2)
    assert kernels.Periodic().typical(x[:, None], y)["period"] == pytest.approx(12, rel=0.02)


def test_the_finer_scales_add_at_most_half_to_the_search(monkeypatch):
    calls, gram = [], kernels.Kernel.gram
    monkeypatch.setattr(kernels.Kernel, "gram", lambda *args: calls.append(1) or gram(*args))
    ll.GaussianProcess(optimize=True).fit(seconds(DAY), TWO_VISITS)
    with_them = len(calls)
    monkeypatch.setattr(hyperparameters, "_ladder", lambda *_: [])
    with pytest.warns(ll.NumericalWarning, match="bound"):
        ll.GaussianProcess(optimize=True).fit(seconds(DAY), TWO_VISITS)
    assert with_them < 1.5 * (len(calls) - with_them)


@pytest.mark.parametrize("dates", [False, True])
def test_the_workbench_finds_that_structure_too(dates):
    def table(t):
        return pd.DataFrame({"t": pd.to_datetime(t, unit="s") if dates else t})

    result = workbench.compare(table(seconds(YEAR)).assign(y=TWO_VISITS), "y")
    assert_allclose(result.final(table([90, 270]))[:, 0], [0.97, -0.97], atol=0.06)


@pytest.mark.parametrize("start", [1e-3, 1, 30, 1e4, 1e8])
@pytest.mark.parametrize("learn", [["bandwidth"], ["bandwidth", "centres"]])
def test_an_rbf_network_learns_its_bandwidth_from_any_start(start, learn):
    x = 13 + 100.0 * np.arange(40)
    y = 5 + np.sin((x - 13) / 600)
    network = ll.RBFNetwork(bandwidth=start, learn=learn, steps=60).fit(x, y)
    assert 200 < network.bandwidth_ < 2000 and rmse(network.predict(x), y) < 0.05
    assert network.path_[0].bandwidth == start and len(network.path_) <= 61


@pytest.mark.parametrize(
    "settings", [{"learn": ["centres"]}, {"learn": ["bandwidth"], "learning_rate": 0.01}]
)
def test_a_descent_that_may_not_leave_the_plateau_says_so(settings):
    x = 13 + 100.0 * np.arange(40)
    with pytest.warns(ll.NumericalWarning, match="Start near bandwidth=3[0-9][0-9],"):
        ll.RBFNetwork(steps=5, **settings).fit(x, np.sin(x / 600))


def test_local_regression_warns_when_too_few_points_carry_weight():
    X, y = load_diabetes(return_X_y=True, scaled=False)
    with pytest.warns(ll.NumericalWarning, match="Too few points carry weight") as caught:
        ll.LocalRegression().fit(X[:350], y[:350]).predict(X[350:])
    assert len(caught) == 1 and caught[0].filename == __file__
    assert cross_validate(ll.LocalRegression(2), X / X.std(axis=0), y) < 60  # with no warning


@pytest.mark.parametrize("Model", MODELS)
def test_what_a_mask_hides_is_never_fitted(Model):
    X, y, _ = problem(model=Model)
    hidden = np.arange(40) == 3
    masked = np.ma.array(X, mask=np.c_[hidden, hidden])
    for data in [(masked, y), (list(masked), y), (X, np.ma.array(y, mask=hidden))]:
        for use in (Model.fit, cross_validate, leave_one_out):
            with pytest.raises(ValueError, match=r"masked value.*row 3"):
                use(Model(), *data)
    assert Model().fit(np.ma.array(X, mask=False), np.ma.array(y)).n_features_in_ == 2


def test_masks_on_words_numeric_labels_and_groups():
    words, labels = np.ma.masked_equal(WORDS, "awful"), np.ma.masked_equal([1, 2, -999, 1], -999)
    for call in [
        lambda: kernels.Levenshtein()(words),
        lambda: kernels.Custom(lambda a, b: a == b)(words),
        lambda: ll.SupportVectorClassifier().fit(range(4), labels),
        lambda: k_fold(4, 2, groups=labels),
    ]:
        with pytest.raises(ValueError, match="1 masked"):
            call()


def test_frames_with_the_columns_in_another_order_are_refused_wherever_they_are_given():
    X, y, _ = problem()
    frame = pd.DataFrame(X, columns=["a", "b"])

    def uses(other):
        bumps, local = features.RadialBasis(other, 1.0), ll.LocalRegression().fit(frame, y)
        return [
            lambda: ll.SparseGaussianProcess(inducing=other).fit(frame, y).predict(X),
            lambda: ll.RBFNetwork(other).fit(frame, y).predict(X),
            lambda: ll.Ridge(bumps).set_params(features__bandwidth=2).fit(frame, y).predict(X),
            lambda: cross_validate(ll.RBFNetwork(other), frame, y),
            lambda: bumps(frame),
            lambda: kernels.Matern()(frame, other),
            lambda: kernels.Linear().distance_squared(frame, other),
            lambda: local.local_curve(other[:1], X),
        ]

    for use in uses(frame[["b", "a"]][:5]):
        with pytest.raises(ValueError, match=r"\['b', 'a'\].*same order"):
            use()
    for named, plain in zip(uses(frame[:5]), uses(X[:5]), strict=True):
        assert_allclose(named(), plain())
    with pytest.raises(ValueError, match="same order"):
        ll.LocalRegression().fit(frame, y).local_curve(frame[["b", "a"]].iloc[0], X)
    assert_allclose(ll.RBFNetwork(pd.DataFrame(X[:5])).fit(frame, y).centres_, X[:5])


def test_a_fold_that_loses_a_class_is_named():
    labels = list("aaaababaaa")
    with pytest.raises(ValueError, match="Fold 1 of 5 has no training row of class 'b'"):
        cross_validate(ll.SupportVectorClassifier(), range(10), labels)
    assert cross_validate(ll.KernelNeighborsClassifier(k=5), range(10), labels) == 0.2
    with pytest.raises(ValueError, match=r"(?s)k=9.*Fold 1 of 5.*8 of 10 rows"):
        cross_validate(ll.KernelNeighborsClassifier(k=9), range(10), list("ababababab"))


def test_a_setting_that_interpolates_does_not_stop_a_leave_one_out_search():
    x, y = np.arange(5.0), np.array([0, 1.1, 1.9, 3.2, 3.9])
    search = grid_search(ll.LeastSquares(), {"features__degree": [1, 4]}, x, y, folds="loo")
    Phi = np.vander(x, 5)
    guesses = [Phi[i] @ np.linalg.pinv(np.delete(Phi, i, 0)) @ np.delete(y, i) for i in range(5)]
    assert search.best_params == {"features__degree": 1}
    assert search.errors[1] == pytest.approx(rmse(guesses, y))


def test_a_quantity_given_to_a_classifier_names_regression():
    X, y = load_diabetes(return_X_y=True)
    for rows, targets in [(442, y), (442, X[:, 2] + y), (10, y / 7)]:
        with pytest.warns(ll.NumericalWarning, match="use regression"):
            ll.KernelNeighborsClassifier().fit(X[:rows], targets[:rows])
    with pytest.raises(ValueError, match="use regression"):
        ll.SupportVectorClassifier().fit(X, y)
    for classes in (np.arange(442) % 30, np.arange(442) % 3 / 2, np.arange(442).astype(str)):
        assert ll.KernelNeighborsClassifier().fit(X, classes).score(X, classes) == 1


@pytest.mark.parametrize("Model", MODELS)
def test_scikit_learn_finds_the_number_of_inputs_and_of_classes(Model):
    X, y, _ = problem(inputs=3, model=Model)
    assert not hasattr(Model(), "n_features_in_") and Model().fit(X, y).n_features_in_ == 3
    if Model in CLASSIFIERS:
        any_number = Model is ll.KernelNeighborsClassifier
        assert get_tags(Model()).classifier_tags.multi_class == any_number


@pytest.mark.parametrize(
    "model",
    [
        ll.GaussianProcess(optimize=True),
        ll.KernelRidge(kernels.Linear()),
        ll.KernelNeighborsClassifier(),
        ll.RBFNetwork(learn="bandwidth"),
        ll.LocalRegression(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_inputs_too_large_to_square_are_named_as_the_cause(model):
    with pytest.raises(ValueError, match=r"X holds 2e\+160, which is too large to square"):
        model.fit(np.linspace(1e160, 2e160, 20), np.arange(20) % 2)
