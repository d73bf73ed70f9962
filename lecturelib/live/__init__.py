"""Controls around an ordinary matplotlib function. This package knows no model."""

from .controls import button, choice, log_slider, slider, text, toggle
from .figure import Live, live, still
from .pointer import Points, points

__all__ = [
    "Live",
    "Points",
    "button",
    "choice",
    "live",
    "log_slider",
    "points",
    "slider",
    "still",
    "text",
    "toggle",
]
