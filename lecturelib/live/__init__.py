"""Controls around an ordinary matplotlib function. This package knows no model."""

from .controls import button, choice, ends, just, log_slider, on_a_step, slider, text, toggle
from .decorators import live, still
from .figure import Live, on_screen
from .outputs import caption_html
from .pointer import Points, points

__all__ = [
    "Live",
    "Points",
    "button",
    "caption_html",
    "choice",
    "ends",
    "just",
    "live",
    "log_slider",
    "on_a_step",
    "on_screen",
    "points",
    "slider",
    "still",
    "text",
    "toggle",
]
