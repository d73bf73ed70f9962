"""From a table of your own to a fair comparison, error bars and saved predictions (lesson 16)."""

from .comparison import compare
from .form import Form
from .result import Comparison

__all__ = ["Comparison", "Form", "compare"]
