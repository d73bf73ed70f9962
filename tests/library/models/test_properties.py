"""Invariances that the mathematics promises, on seeded random problems."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from zoo import MODELS, VECTOR_KERNELS, outputs, problem

import lecturelib as ll
from lecturelib.kernels import Custom, Matern, Periodic, RationalQuadratic, SquaredExponential

pytestmark = pytest.mark.parametrize("seed", range(4))


def same(first, second, atol=1e-6):
    assert_allclose(first, second, atol=atol, rtol=1e-6)


@pytest.mark.parametrize("Model", MODELS)
def test_the_order_of_rows_does_not_matter(Model, seed):
    X, y, Q = problem(seed, model=Model)
    order = np.random.default_rng(seed).permutation(len(y))
    same(outputs(Model().fit(X[order], y[order]), Q), outputs(Model().fit(X, y), Q))


@pytest.mark.parametrize("Model", MODELS)
def test_integers_give_what_floats_give(Model, seed):
    X, y, Q = problem(seed, model=Model)
    X, Q = (3 * X).astype(np.int8), (3 * Q).astype(np.int8)
    y = (50 * y).astype(np.int8) if y.dtype.kind == "f" else y
    as_floats = Model().fit(X * 1.0, y * 1.0 if y.dtype.kind == "i" else y)
    same(outputs(Model().fit(X, y), Q), outputs(as_floats, Q * 1.0), atol=0)


@pytest.mark.parametrize("Model", [M for M in MODELS if "features" not in M().get_params()])
def test_shifting_x_changes_nothing(Model, seed):
    X, y, Q = problem(seed, model=Model)
    model = Model()
    if "kernel" in model.get_params():
        model.kernel = [SquaredExponential(), Matern(), RationalQuadratic(), Periodic(period=5)][
            seed
        ]
    same(outputs(model.fit(X + 1e8, y), Q + 1e8), outputs(model.fit(X, y), Q), atol=1e-4)


def test_shifting_y_shifts_a_centred_local_fit(seed):
    X, y, Q = problem(seed)
    model = ll.LocalRegression(0.5, degree=2, ridge=0.3)
    same(model.fit(X, y + 1000).predict(Q) - 1000, model.fit(X, y).predict(Q))


@pytest.mark.parametrize(
    "make",
    [
        lambda a, b: ll.LeastSquares(ll.features.Polynomial(3)),
        lambda a, b: ll.RBFNetwork(8, a),
        lambda a, b: ll.RBFNetwork(4, a, learn=("bandwidth", "centres"), steps=10),
        lambda a, b: ll.LocalRegression(0.6 * a, 1, ridge=0.2 * a**2),
        lambda a, b: ll.BayesianLinearRegression(lambda X: X / a, 0.1 * b, 1 / b**2),
        lambda a, b: ll.GaussianProcess(Matern(a, b**2), 0.1 * b),
        lambda a, b: ll.SparseGaussianProcess(SquaredExponential(a, b**2), 0.1 * b, inducing=10),
        lambda a, b: ll.KernelRidge(SquaredExponential(a)),
        lambda a, b: ll.SupportVectorRegression(SquaredExponential(a), 0.01 / b, 0.1 * b, True),
    ],
)
def test_a_change_of_units_rescales_the_answer(make, seed):
    X, y, Q = problem(seed)
    a, b = [(1e6, 1e-6), (1e-6, 1e6), (1e3, 1e9), (1e-4, 1e-9)][seed]
    same(make(a, b).fit(a * X, b * y).predict(a * Q) / b, make(1, 1).fit(X, y).predict(Q))


@pytest.mark.parametrize(
    "Model", [M for M in MODELS if {"lam", "noise_std"} & set(M().get_params())]
)
def test_repeating_every_row(Model, seed):
    """No change under `lam`, which averages the loss; like σ / √2 for a Bayesian model."""
    X, y, Q = problem(seed, model=Model)
    once = Model() if hasattr(Model, "lam") else Model(noise_std=0.1 / np.sqrt(2))
    same(outputs(Model().fit(np.r_[X, X], np.r_[y, y]), Q), outputs(once.fit(X, y), Q))


@pytest.mark.parametrize("kernel", VECTOR_KERNELS, ids=repr)
def test_data_never_raise_the_variance(kernel, seed):
    X, y, Q = problem(seed)
    for model in (ll.GaussianProcess(kernel), ll.SparseGaussianProcess(kernel, inducing=7)):
        std = model.fit(X, y).predict(3 * Q, return_std=True)[1]
        assert np.all(std >= 0) and np.all(std**2 <= kernel.diag(3 * Q) * (1 + 1e-12))


def test_gp_kernel_ridge_and_bayesian_regression_agree(seed):
    X, y, Q = problem(seed)
    phi, noise, precision = ll.features.Polynomial(2), 0.1 * (seed + 1), 2.5
    kernel = Custom(lambda a, b: phi([a])[0] @ phi([b])[0])
    mean, std = ll.BayesianLinearRegression(phi, noise, precision).fit(X, y).predict(Q, True)
    same(
        ll.GaussianProcess(kernel * (1 / precision), noise).fit(X, y).predict(Q, True), (mean, std)
    )
    lam = noise**2 * precision / len(y)
    same(ll.KernelRidge(kernel, lam).fit(X, y).predict(Q), mean)
    same(ll.Ridge(phi, lam).fit(X, y).predict(Q), mean)
