"""Regression without hand-made features, and kernel methods: the code behind the course."""

from . import features, kernels, models, selection
from .contract.validation import NumericalWarning
from .models import *  # noqa: F403

__version__ = "0.1.0"
__all__ = ["NumericalWarning", "features", "kernels", "selection"]
__all__ += [name for name, value in vars(models).items() if isinstance(value, type)]
