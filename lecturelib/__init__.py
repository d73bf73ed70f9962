"""Regression without hand-made features, and kernel methods: the code behind the course."""

from . import features, kernels, selection
from .models import (
    BayesianLinearRegression,
    BayesianLocalRegression,
    GaussianProcess,
    KernelLogisticRegression,
    KernelNeighborsClassifier,
    KernelRidge,
    LeastSquares,
    LocalRegression,
    NotFittedError,
    RBFNetwork,
    Ridge,
    SparseGaussianProcess,
    SupportVectorClassifier,
    SupportVectorRegression,
)
from .validation import NumericalWarning

__version__ = "0.1.0"
__all__ = [
    "BayesianLinearRegression",
    "BayesianLocalRegression",
    "GaussianProcess",
    "KernelLogisticRegression",
    "KernelNeighborsClassifier",
    "KernelRidge",
    "LeastSquares",
    "LocalRegression",
    "NotFittedError",
    "NumericalWarning",
    "RBFNetwork",
    "Ridge",
    "SparseGaussianProcess",
    "SupportVectorClassifier",
    "SupportVectorRegression",
    "features",
    "kernels",
    "selection",
]
