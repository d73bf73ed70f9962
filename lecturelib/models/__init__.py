"""The methods of the course. The package re-exports each."""
# ruff: noqa: F401

from ..contract import NotFittedError
from .gaussian_process import GaussianProcess
from .gaussian_process_classifier import GaussianProcessClassifier
from .kernel_logistic import KernelLogisticRegression
from .kernel_neighbors import KernelNeighborsClassifier
from .kernel_ridge import KernelRidge
from .linear import BayesianLinearRegression, LeastSquares, Ridge
from .local import BayesianLocalRegression, LocalRegression
from .rbf_network import RBFNetwork
from .sparse_gaussian_process import SparseGaussianProcess
from .support_vector import SupportVectorClassifier, SupportVectorRegression
