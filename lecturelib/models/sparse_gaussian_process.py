"""A Gaussian process for many points, summarised by its values at m inducing points."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from ..contract import Array, Inputs, chunks
from ..contract.settings import squarable, squarable_or_zero, whole
from ..contract.validation import same_columns
from ..contract.wrappers import fitting, or_prior, weighing
from ..kernels import Kernel
from ..kernels.validity import never_negative, valid_gram
from ..solvers.cholesky import factorise, inverse_root
from ..solvers.hyperparameters import maximise
from ..solvers.inducing import bound_and_gradient, lower_bound, sum_over_data
from ..solvers.placement import spread_over
from .base import refuse_too_many
from .linear import LinearInTheta
from .pickles import SparseSummary, restore_sparse
from .process import Process, plus_noise, predicting_in_units_of_y

_Summary = SparseSummary  # the name under which version 0.1.0's pickles look for it


@dataclass(eq=False)
class SparseGaussianProcess(Process, LinearInTheta):
    """The variational inducing-point GP: time n m², and memory m² beyond the data.

    `inducing` is their number or their positions. The variance keeps what they cannot explain, so
    it returns to the prior's away from them. `log_marginal_likelihood` is a lower bound on the
    exact GP's, and `optimize` maximises it with the inducing points held still.
    """

    kernel: Kernel | None = None
    noise_std: float = 0.1
    inducing: Any = 200
    optimize: bool = False
    normalize_y: bool = False
    _: KW_ONLY
    fixed: Sequence[str] = ()
    restarts: int = 2
    tolerance: float = 1e-11
    max_points: int = 5000

    _builds_gram = False
    __setstate__ = restore_sparse

    @fitting(noise_std=squarable_or_zero)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """Bayesian linear regression, θ = (ΦᵀΦ + σ²I)⁻¹ Φᵀy, on features made of the kernel.

        With inducing points Z and TTᵀ = K(Z, Z)⁻¹, they are Φ = K(X, Z) T. So α = Tθ.
        """
        Z = self._points = self._inducing_points()
        y, self.noise_std_ = self._normalized(y), self.noise_std
        if self.optimize and len(y):
            bound = partial(bound_and_gradient, X, y, Z)
            self.kernel_, self.noise_std_ = maximise(bound, self, X, y)
        noise = squarable("noise_std", self.noise_std_, or_zero=not len(y)) ** 2
        T = self._T = inverse_root(valid_gram(self.kernel_, Z))
        sums = sum_over_data(self.kernel_, X, y, Z, T)  # ΦᵀΦ and Φᵀy, without storing Φ
        self._factor = factorise(sums.PhiT_Phi, noise)
        theta = self._factor.solve(sums.PhiT_y)
        self.alpha_ = T @ theta
        self._log_evidence = lower_bound(sums, self._factor, noise)
        return self

    @or_prior
    @predicting_in_units_of_y
    def predict(
        self,
        X: Inputs,
        return_std: bool = False,
        include_noise: bool = False,
        return_cov: bool = False,
    ) -> Any:
        """The mean K(x*, Z) α and, on request, the deviation or the covariance.

        That is k** − φᵀφ, which the features miss, plus σ² φᵀ (ΦᵀΦ + σ²I)⁻¹ φ for the doubt about θ.
        It is of f, or with `include_noise` of y.
        """
        k_star = self.kernel_(X, self._points).T
        mean = k_star.T @ self.alpha_
        if not (return_std or return_cov):
            return mean
        phi = self._T.T @ k_star
        V = self.noise_std_ * self._factor.whiten(phi)
        noise = include_noise * self.noise_std_**2
        if return_cov:
            covariance = self._prior_covariance(X) - phi.T @ phi + V.T @ V
            return mean, plus_noise(covariance, noise)
        variance = self.kernel_.diag(X) - (phi**2).sum(axis=0) + (V**2).sum(axis=0)
        return mean, np.sqrt(never_negative(variance, self.kernel_, X) + noise)

    @property
    def inducing_(self) -> Array:
        """The inducing points that the fit used."""
        self._require_fit()
        return self._points

    def log_marginal_likelihood(self, return_gradient: bool = False) -> Any:
        """A lower bound on log p(y | X); on request, its derivatives by each log hyperparameter."""
        if not len(getattr(self, "X_", ())):
            return (0.0, {}) if return_gradient else 0.0
        if not return_gradient:
            return self._log_evidence
        y = self._normalized(self.y_)
        return bound_and_gradient(self.X_, y, self._points, self.kernel_, self.noise_std_)

    @weighing
    def influence(self, X: Inputs) -> Array:
        """φᵀ (ΦᵀΦ + σ²I)⁻¹ Φᵀ, one row for each query: `influence(X) @ y` is `predict(X)`."""
        return self._with_the_mean(super().influence(X))

    def _whitened(self, X: Array) -> Array:
        """Rows L⁻¹φ(x), where LLᵀ = ΦᵀΦ + σ²I."""
        return self._factor.whiten((self.kernel_(X, self._points) @ self._T).T).T

    def _inducing_points(self) -> Array:
        X, counted = self.X_, np.isscalar(self.inducing)
        if not len(X):
            return X
        points = X if counted else self.kernel_.inputs(self.inducing, "inducing").copy()
        m = min(whole("inducing", self.inducing if counted else len(points)), len(points))
        refuse_too_many(m, self.max_points, "Use fewer inducing points")
        same_columns(X, points, "inducing")
        if not counted:
            return points
        return spread_over(X, m) if self.kernel_.on_vectors else X[np.arange(m) * len(X) // m]

    def _chunks(self, X: Array) -> Iterator[slice]:
        return chunks(len(X), len(self._points))
