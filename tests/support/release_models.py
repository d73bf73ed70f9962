"""Models for a release to pickle, and every question that they answer.

Both releases and today's library import this file, so it uses only released names.
"""

import copy
import pickle
import warnings

import numpy as np

import lecturelib as ll
from lecturelib import features, kernels

rng = np.random.default_rng(0)
X, QUERIES = rng.uniform(-2, 2, (30, 2)), rng.uniform(-2, 2, (7, 2))
Y = 3 + 2 * np.sin(2 * X[:, 0]) + 0.3 * rng.normal(size=30)
WORDS = [a + b for a in ("fig", "pear", "plum", "apple", "melon") for b in "abcdef"]


def inverse_quadratic(x, z):
    return 1 / (1 + np.sum((x - z) ** 2))


def own_features(X):
    return np.column_stack([np.ones(len(X)), np.sin(X)])


KERNELS = [
    None,
    kernels.SquaredExponential([0.8, 2.0], 1.3),
    *[kernels.Matern(0.9, nu=nu) for nu in (0.5, 1.5, 2.5)],
    kernels.RationalQuadratic(alpha=0.6),
    kernels.Periodic(period=2.3),
    kernels.Linear(0.7),
    kernels.Polynomial(3, 0.8, 0.2),
    kernels.SquaredExponential(2.0) * kernels.Periodic() + kernels.Linear(),
    kernels.Levenshtein(0.5),
    kernels.Custom(inverse_quadratic),
]
FEATURES = [
    None,
    features.Polynomial(3),
    features.RadialBasis(X[:5], 0.8),
    features.RandomFourier(12),
    own_features,
]
ON_KERNELS = [
    ll.GaussianProcess,
    ll.SparseGaussianProcess,
    ll.KernelRidge,
    ll.SupportVectorRegression,
    ll.SupportVectorClassifier,
    ll.KernelLogisticRegression,
    ll.KernelNeighborsClassifier,
]
if hasattr(ll, "GaussianProcessClassifier"):  # from the second release on
    ON_KERNELS.append(ll.GaussianProcessClassifier)
ON_FEATURES = [ll.LeastSquares, ll.Ridge, ll.BayesianLinearRegression]
MODELS = [
    *[Model(kernel) for Model in ON_KERNELS for kernel in KERNELS],
    *[Model(phi) for Model in ON_FEATURES for phi in FEATURES],
    ll.GaussianProcess(optimize=True, normalize_y=True),
    ll.SparseGaussianProcess(inducing=12, optimize=True, normalize_y=True),
    ll.SparseGaussianProcess(inducing=X[:6]),
    ll.SupportVectorRegression(intercept=True),
    ll.SupportVectorClassifier(intercept=True),
    ll.KernelNeighborsClassifier(k=4),
    ll.RBFNetwork(),
    ll.RBFNetwork(4, learn=["bandwidth", "centres"], steps=5),
    ll.RBFNetwork(4, learn=["bandwidth"], steps=5, learning_rate=0.01),
    *[
        ll.LocalRegression(0.9, degree, ridge, centred, min_weight)
        for degree in (0, 2)
        for ridge in (0, 0.1)
        for centred in (False, True)
        for min_weight in (0, 1e-3)
    ],
    *[ll.BayesianLocalRegression(centred=centred) for centred in (False, True)],
]


def on_words(model):
    return isinstance(getattr(model, "kernel", None), kernels.Levenshtein)


def data_for(model):
    classifies = "Classifier" in type(model).__name__ or "Logistic" in type(model).__name__
    return WORDS if on_words(model) else X, np.where(Y > 3, "up", "down") if classifies else Y


def answers(model):
    """What each public method and attribute gives, for those that give something."""
    Q = ["figs", "pearl", "lemon"] if on_words(model) else QUERIES
    Q = Q[:, :1] if np.shape(getattr(model, "X_", 0))[1:] == (1,) else Q
    questions = {
        **{name: lambda name=name: getattr(model, name) for name in dir(model) if name[-1] == "_"},
        **{
            name: lambda name=name: getattr(model, name)(Q)
            for name in "predict latent predict_proba decision_function influence neighbors weights".split()  # noqa: SIM905
        },
        "deviation": lambda: model.predict(Q, return_std=True),
        "with noise": lambda: model.predict(Q, True, True),
        "covariance": lambda: model.predict(Q, return_cov=True, include_noise=True)[1],
        "sample": lambda: model.sample(Q, 2, random_state=0),
        "likelihood": lambda: model.log_marginal_likelihood(),
        "gradient": lambda: np.hstack(
            [v for _, v in sorted(model.log_marginal_likelihood(True)[1].items())]
        ),
        "loo_residuals": lambda: model.loo_residuals(),
        "loo_path": lambda: model.loo_path([0.01, 1]),
        "local_curve": lambda: model.local_curve(Q[0], Q),
        "path_": lambda: [step.loss for step in model.path_],
        "score": lambda: model.score(*data_for(model)),
        "fitted again": lambda: copy.deepcopy(model).fit(*data_for(model)).predict(Q),
    }
    found = {}
    for name, ask in questions.items():
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ll.NumericalWarning)
                answer = None if name.startswith("_") else np.array(ask())
        except (AttributeError, TypeError, ValueError):  # this model has no such thing, or not yet
            continue
        if answer is not None and answer.dtype != object:
            found[name] = answer
    return found


def store(path):
    """Pickle each model unfitted, fitted and, if it has a prior, fitted to no points."""
    warnings.simplefilter("ignore", ll.NumericalWarning)
    models = [*MODELS, *(copy.copy(model).fit(*data_for(model)) for model in MODELS)]
    models += [
        copy.copy(model).fit(data_for(model)[0][:0], [])
        for model in MODELS
        if hasattr(model, "noise_std")
    ]
    line = np.linspace(-2, 2, 1200)  # enough points for the windows of one input
    models.append(ll.LocalRegression(0.1).fit(line, np.sin(line)))
    path.write_bytes(pickle.dumps([(pickle.dumps(model), answers(model)) for model in models]))
