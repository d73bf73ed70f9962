"""Controls around an ordinary matplotlib function. This package knows no model."""
# ruff: noqa: F401

from .controls import button, choice, ends, just, log_slider, on_a_step, slider, text, toggle
from .decorators import live, still
from .figure import Live, on_screen
from .outputs import caption_html
from .pointer import Points, points

__all__ = [name for name in dir() if callable(globals()[name])] + ["on_screen"]
