"""`@live` and `@still`, which show a drawing function in a notebook's cell."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from IPython import get_ipython
from IPython.display import display

from . import outputs
from .canvas import Canvas
from .capture import one_at_a_time
from .figure import SIZE, Live, description, on_screen
from .tables import numbers_html


def _replace_earlier_run(figure: Live, request: dict[str, Any]) -> None:
    """Close the figures that this cell showed when it last ran, or they would pile up."""
    cell = request.get("metadata", {}).get("cellId") or request.get("content", {}).get("code")
    run = request.get("header", {}).get("msg_id")
    on_screen[figure] = cell, run
    for other, (its_cell, its_run) in list(on_screen.items()):
        if its_cell == cell and its_run != run:
            other.close(keep=[c for f in on_screen if f is not other for c in f.controls.values()])


def live(
    *,
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    panels: int | tuple[int, int] = 1,
    size: tuple[int, int] = SIZE,
    widths: Sequence[float] | None = None,
    drag: Mapping[str, Any] | None = None,
    only: Mapping[str, Mapping[str, Any]] | None = None,
    **controls: Any,
) -> Callable[[Callable[..., Any]], Live]:
    """Decorate `f(ax, **values)` to show it under its controls. Its docstring is the alt text.

    It may return text, a data frame or a tuple of these, to show under the picture.

    presets: buttons. A dict sets some controls and resets the others, except placed points;
        `just(...)` changes only what it names.
    panels, widths, size: a number or (rows, columns), their relative widths, and all pixels.
    drag: sliders that follow the pointer, as in `{"x": "query", "y": "level", "panel": 0}`.
    only: when a control applies, as in `{"degree": {"kernel": "polynomial"}}`; a list means any.
    """

    def decorate(function: Callable[..., Any]) -> Live:
        figure = Live(function, controls, presets, panels, size, widths, drag, only)
        if kernel := getattr(get_ipython(), "kernel", None):
            _replace_earlier_run(figure, kernel.get_parent())
            display(figure)
        return figure

    return decorate


def still(
    *,
    panels: int | tuple[int, int] = 1,
    size: tuple[int, int] = SIZE,
    widths: Sequence[float] | None = None,
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Decorate `f(ax)` to show a figure without controls, in the style of the live ones."""

    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        canvas, alt = Canvas(panels, size, widths), description(function)
        with one_at_a_time:
            caption = outputs.caption_html(canvas.draw(function))
            outputs.show_picture(canvas.png(), alt, size)
            outputs.show_caption(alt, caption, numbers_html(canvas.figure.axes))
        return function

    return decorate
