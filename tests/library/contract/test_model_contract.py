"""What every model promises, whatever its method."""

import inspect
import pickle
import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone, is_classifier
from sklearn.metrics import accuracy_score, r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from zoo import BAYESIAN, CLASSIFIERS, MODELS, REGRESSORS, SMOOTHERS, outputs, problem

import lecturelib as ll

each_model = pytest.mark.parametrize("Model", MODELS)


def test_importing_the_mathematics_loads_no_plotting_or_tables():
    code = "import sys, lecturelib; print({'matplotlib', 'ipywidgets', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@each_model
def test_every_shape_gives_the_same_numbers(Model):
    X, y, Q = problem(inputs=1, model=Model)
    expected = outputs(Model().fit(X, y), Q)
    assert expected.shape == (len(Q),)
    for x, targets in [
        (X[:, 0], y[:, None]),
        (list(X[:, 0]), list(y)),
        (pd.DataFrame(X), pd.Series(y)),
    ]:
        assert_array_equal(outputs(Model().fit(x, targets), Q[:, 0]), expected)
    assert Model().fit(X, y).predict([]).shape == (0,)


@each_model
def test_the_callers_arrays_are_neither_shared_nor_changed(Model):
    X, y, Q = problem(model=Model)
    model = Model().fit(X, y)
    expected = outputs(model, Q)
    for now, before in zip((X, y, Q), problem(model=Model), strict=True):
        assert_array_equal(now, before)
    X += 10
    y[:] = y[0]
    assert_array_equal(outputs(model, Q), expected)


@each_model
def test_bad_data_is_named_and_the_earlier_fit_survives(Model):
    X, y, Q = problem(model=Model)
    model = Model().fit(X, y)
    expected, holed = outputs(model, Q), y.astype(object)
    holed[4] = None
    for call, message in [
        (lambda: model.fit(np.where(X[3, 0] == X, np.nan, X), y), r"X has 1 missing.*row 3.*Drop"),
        (lambda: model.fit(X, holed), r"y has 1 missing.*row 4"),
        (lambda: model.fit(X, y[1:]), "X has 40 rows but y has 39"),
        (lambda: model.fit(X, np.c_[y, y]), "y has shape"),
        (lambda: model.fit(X * 1j, y), "real numbers"),
        (lambda: model.fit(np.arange(40).astype("datetime64[ns]"), y), "dates"),
        (lambda: model.predict([[np.inf, 0]]), "X has 1 infinite"),
        (lambda: model.predict(np.ma.masked_less(Q, 0)), "masked"),
        (lambda: model.predict([1, 2]), "1 column but the training X has 2"),
        (lambda: model.predict([[1, 2], [3]]), "differ in length"),
        (lambda: model.set_params(bandwith=2), "no parameter 'bandwith'"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    assert_array_equal(outputs(model, Q), expected)


@each_model
def test_every_numeric_setting_refuses_nonsense(Model):
    X, y, _ = problem(model=Model)
    for name, default in Model().get_params().items():
        if name.endswith(("bandwidth", "noise_std")):
            with pytest.raises(ValueError, match="too extreme"):
                Model().set_params(**{name: 1e200}).fit(X, y)
        if type(default) in (int, float) and name not in ("steps", "restarts", "tolerance"):
            for bad in (-1, np.nan, np.inf, "1"):
                with pytest.raises(ValueError, match=name.split("__")[-1]):
                    Model().set_params(**{name: bad}).fit(X, y)


@each_model
def test_without_data_there_is_a_prior_or_an_error(Model):
    if Model in BAYESIAN:
        for model in (Model(), Model().fit([], [])):
            mean, std = model.predict([[0.0, 0.0]], return_std=True, include_noise=True)
            assert (mean[0], std[0]) == pytest.approx((0, np.sqrt(1.01)))
    else:
        with pytest.raises(ll.NotFittedError, match=r"Call fit"):
            Model().predict([1])
        with pytest.raises(ValueError, match="empty"):
            Model().fit([], [])


@each_model
def test_columns_in_another_order_are_refused(Model):
    X, y, _ = problem(model=Model)
    frame = pd.DataFrame(X, columns=["a", "b"])
    with pytest.raises(ValueError, match="same order"):
        Model().fit(frame, y).predict(frame[["b", "a"]])


@each_model
def test_works_with_pickle_and_scikit_learn(Model):
    X, y, Q = problem(model=Model)
    model = Model().fit(X, y)
    assert_array_equal(outputs(pickle.loads(pickle.dumps(model)), Q), outputs(model, Q))
    assert not hasattr(clone(model), "X_") and is_classifier(model) == (Model in CLASSIFIERS)
    metric = accuracy_score if Model in CLASSIFIERS else r2_score
    assert model.score(X, y) == pytest.approx(metric(y, model.predict(X)))
    name = next(
        n for n in ("kernel__bandwidth", "features__degree", "bandwidth") if n in model.get_params()
    )
    key = f"{Model.__name__.lower()}__{name}"
    search = GridSearchCV(
        make_pipeline(StandardScaler(), Model()), {key: [1, 2]}, cv=2, error_score="raise"
    )
    best = search.fit(X, y).best_estimator_
    assert best[-1].get_params()[name] == search.best_params_[key] and len(best.predict(Q)) == len(
        Q
    )


def test_nested_parameters_swap_in_a_copy_and_wait_for_the_next_fit():
    kernel = ll.kernels.Matern() + ll.kernels.Linear()
    model = ll.KernelRidge(kernel).fit([0, 1], [1, 2])
    before = model.predict([0.5])
    model.set_params(kernel__k1__bandwidth=3)
    assert (kernel.k1.bandwidth, model.kernel.k1.bandwidth) == (1, 3)
    assert model.kernel_ is kernel and model.predict([0.5]) == before


def test_a_new_part_and_its_parameter_may_be_given_in_either_order():
    changes = [("kernel__bandwidth", 3), ("kernel", ll.kernels.Matern())]
    for ordered in (changes, changes[::-1]):
        kernel = ll.KernelRidge().set_params(**dict(ordered)).kernel
        assert (type(kernel), kernel.bandwidth) == (ll.kernels.Matern, 3)


@pytest.mark.parametrize(
    "Model",
    [M for M in MODELS if "max_points" in M().get_params() and M is not ll.SparseGaussianProcess],
)
def test_too_many_points_are_refused_before_anything_is_allocated(Model):
    X, y, _ = problem(n=5001, model=Model)
    tracemalloc.start()
    with pytest.raises(
        ValueError, match="max_points=5000.*" + "SparseGaussianProcess" * (Model in REGRESSORS)
    ):
        Model().fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5e6


@each_model
def test_prediction_at_many_points_works_in_chunks(Model):
    X, y, _ = problem(n=200, model=Model)
    model, many = Model().fit(X, y), np.random.default_rng(0).uniform(-2, 2, (30_000, 2))
    tracemalloc.start()
    result = model.predict(many, return_std=True)[0] if Model in BAYESIAN else outputs(model, many)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 200 * len(many) * 0.6
    assert_allclose(result[-5:], outputs(model, many[-5:]), atol=1e-6)


@pytest.mark.parametrize(
    "model",
    [
        *(Model() for Model in SMOOTHERS),
        ll.GaussianProcess(normalize_y=True),
        ll.SparseGaussianProcess(inducing=8, normalize_y=True),
        ll.LocalRegression(0.4, 2, ridge=0.1, min_weight=1e-3),
        ll.Ridge(ll.features.RandomFourier(600)),
    ],
    ids=repr,
)
def test_influence_is_how_a_prediction_responds_to_each_target(model):
    X, y, Q = problem()
    H = model.fit(X, y).influence(Q)
    other = 5 + np.random.default_rng(1).normal(size=len(y))
    assert_allclose(H @ other, model.fit(X, other).predict(Q), atol=1e-7)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("Model", REGRESSORS)
@pytest.mark.parametrize(("x_unit", "y_unit"), [(1e200, 1), (1e-200, 1), (1, 1e307), (1, 1e-300)])
def test_extreme_numbers_give_an_answer_or_an_error_and_never_nan(Model, x_unit, y_unit):
    X, y, Q = problem()
    try:
        predicted = Model().fit(x_unit * X, y_unit * y).predict(x_unit * Q)
    except ValueError as error:
        assert "tandardise" in str(error)
    else:
        assert np.isfinite(predicted).all()


@each_model
def test_each_model_defines_fit_and_predict_and_the_wrappers_keep_their_signatures(Model):
    for name in ("fit", "predict"):
        assert f"def {name}(" in inspect.getsource(vars(Model)[name])
    X, y, Q = problem(model=Model)
    model = Model().fit(X=X, y=y)
    assert list(inspect.signature(model.fit).parameters) == ["X", "y"]
    defaults = {n: p.default for n, p in inspect.signature(model.predict).parameters.items()}
    assert_array_equal(model.predict(**defaults | {"X": Q}), model.predict(Q))


def test_a_fit_leaves_the_settings_as_they_were_given():
    X, y, _ = problem()
    model = ll.RBFNetwork(lam=1, learn="bandwidth", steps=1).fit(X, y)
    assert (repr(model.lam), model.learn) == ("1", "bandwidth")


def test_on_constant_targets_the_score_is_one_only_for_a_perfect_fit():
    model = ll.LeastSquares().fit([0, 1, 2], [5, 5, 5])
    assert (model.score([3, 4], [5, 5]), model.score([3, 4], [6, 6])) == (1, 0)
