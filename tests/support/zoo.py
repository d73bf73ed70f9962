"""One of each kernel and model, and data to try them on."""

import numpy as np

import lecturelib as ll
from lecturelib.kernels import (
    Linear,
    Matern,
    Periodic,
    Polynomial,
    RationalQuadratic,
    SquaredExponential,
)

VECTOR_KERNELS = [
    SquaredExponential(0.8, 1.3),
    SquaredExponential([0.8, 2.0]),
    *[Matern([0.8, 2.0], nu=nu) for nu in (0.5, 1.5, 2.5)],
    RationalQuadratic([0.8, 2.0], alpha=0.6),
    Periodic([0.8, 2.0], period=2.3),
    Linear(0.7),
    Polynomial(3, 0.8, 0.2),
    SquaredExponential(2.0) * Periodic(period=1.7) + 0.5 * Linear() * Matern(),
]
SMOOTHERS = [
    ll.LeastSquares,
    ll.Ridge,
    ll.BayesianLinearRegression,
    ll.RBFNetwork,
    ll.LocalRegression,
    ll.BayesianLocalRegression,
    ll.GaussianProcess,
    ll.SparseGaussianProcess,
    ll.KernelRidge,
]
REGRESSORS = [*SMOOTHERS, ll.SupportVectorRegression]
CLASSIFIERS = [
    ll.SupportVectorClassifier,
    ll.KernelLogisticRegression,
    ll.KernelNeighborsClassifier,
    ll.GaussianProcessClassifier,
]
MODELS = REGRESSORS + CLASSIFIERS
BAYESIAN = [
    ll.BayesianLinearRegression,
    ll.BayesianLocalRegression,
    ll.GaussianProcess,
    ll.SparseGaussianProcess,
]
WORDS = "awesome excellent spotless terrific tremendous awful dreadful horrific outrageous terrible".split()  # noqa: SIM905


def problem(seed=0, n=40, inputs=2, model=None):
    """Simulated X, y and queries. For a classifier, y holds labels."""
    rng = np.random.default_rng(seed)
    X, queries = rng.uniform(-2, 2, (n, inputs)), rng.uniform(-2, 2, (9, inputs))
    y = np.sin(2 * X[:, 0]) + 0.3 * X[:, -1] + 0.15 * rng.normal(size=n)
    return X, np.where(y > 0, "up", "down") if model in CLASSIFIERS else y, queries


def outputs(model, queries):
    """Numbers that pin a fitted model down."""
    result = getattr(model, "decision_function", model.predict)(queries)
    return result if result.dtype.kind == "f" else (result == "up").astype(float)
