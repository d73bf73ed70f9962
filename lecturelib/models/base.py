"""What the kernel models share: the kernel that reads their inputs, and a limit on their size."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from ..contract import Array, Classifier, Inputs, Model
from ..contract.settings import whole
from ..contract.validation import refuse_huge
from ..kernels import Kernel, SquaredExponential
from .cautions import looks_continuous


class KernelModel(Model):
    """A model that sees its inputs only through a kernel. `fit` finds that kernel in `kernel_`."""

    kernel: Kernel | None
    max_points: int = 5000
    _defaults: ClassVar[Mapping[str, Any]] = {"kernel": SquaredExponential()}
    _builds_gram: ClassVar[bool] = True  # of all n points, so `max_points` limits n

    def _kernel(self) -> Kernel:
        if self.kernel is not None and not isinstance(self.kernel, Kernel):
            raise ValueError(
                f"kernel is {self.kernel!r}. Pass one from lecturelib.kernels, such as "
                "SquaredExponential(), or wrap your own function in kernels.Custom."
            )
        return self.kernel or self._defaults["kernel"]

    def _inputs(self, X: Inputs) -> Array:
        return self._kernel().inputs(X)

    def _keep(self, X: Inputs, y: Inputs) -> None:
        super()._keep(X, y)
        refuse_huge(self.X_)
        self.kernel_ = self._kernel()
        if self._builds_gram and len(self.y_):
            regressor = self._estimator_type == "regressor"
            fix = "Use SparseGaussianProcess" if regressor else "Use fewer points"
            refuse_too_many(len(self.y_), self.max_points, fix)


def refuse_too_many(n: int, max_points: int, fix: str) -> None:
    if n > whole("max_points", max_points):
        raise ValueError(
            f"{n:,} points are more than max_points={max_points}: each n × n matrix would "
            f"take {8e-6 * n**2:,.0f} MB. {fix}, or raise max_points if you have the memory."
        )


class TwoClassModel(Classifier, KernelModel):
    """A classifier that decides by the sign of a function f, its `decision_function`."""

    _two_classes = True

    def _signs(self, labels: Array) -> Array:
        """y = −1 for the first class in sorted order, and +1 for the second."""
        self.classes_, index = np.unique(labels, return_inverse=True)
        if (count := len(self.classes_)) != 2:
            fix = "Give points of two classes, or use KernelNeighborsClassifier for any number"
            if looks_continuous(labels):
                fix = "To predict a quantity, use regression, such as KernelRidge"
            name = type(self).__name__
            raise ValueError(f"{name} needs exactly two classes, but y has {count}. {fix}.")
        return 2.0 * index - 1
