"""Kernels: `k(X)` is the Gram matrix, `k(X, Z)` the cross matrix; they add, multiply and scale."""
# ruff: noqa: F401

from .base import Kernel, Product, Sum
from .dot_product import Linear, Polynomial
from .objects import Custom, Levenshtein
from .stationary import Matern, Periodic, RationalQuadratic, SquaredExponential
from .validity import KernelCheck, check_kernel

__all__ = [name for name in dir() if callable(globals()[name])]
