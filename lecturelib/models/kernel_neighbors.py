"""k nearest neighbours, with nearness measured in a kernel's feature space."""

from dataclasses import dataclass
from statistics import mode
from typing import Self

import numpy as np

from ..contract import Array, Classifier, Inputs
from ..contract.settings import whole
from ..contract.wrappers import fitting, predicting
from ..kernels import Kernel
from .base import KernelModel
from .cautions import warn_if_continuous


@dataclass(eq=False)
class KernelNeighborsClassifier(Classifier, KernelModel):
    """The k points with the smallest k(x, x) + k(x_i, x_i) − 2 k(x, x_i) vote.

    Of equally near points, the earlier row counts as nearer. A tied vote goes to the class,
    among those tied, that has the nearest neighbour.
    """

    kernel: Kernel | None = None
    k: int = 1

    _builds_gram = False

    @fitting(k=whole)
    def fit(self, X: Inputs, y: Inputs) -> Self:
        """There is nothing to solve: remember the points and their classes."""
        if self.k > len(y):
            raise ValueError(f"k={self.k} but there are only {len(y)} points. Use k ≤ {len(y)}.")
        warn_if_continuous(y)
        self._k = self.k
        self.classes_, self._class_of = np.unique(y, return_inverse=True)
        return self

    @predicting
    def neighbors(self, X: Inputs) -> Array:
        """The rows of the k nearest training points for each query, nearest first."""
        distances = self.kernel_.remoteness(X, self.X_)  # ordered as `distance_squared` is
        nearest_first = np.argsort(distances, axis=1, kind="stable")
        return nearest_first[:, : self._k].copy()

    @predicting
    def predict(self, X: Inputs) -> Array:
        """The class with the most votes among the k nearest neighbours."""
        votes = self._class_of[self.neighbors(X)].tolist()
        return self.classes_[[mode(nearest_first) for nearest_first in votes]]
