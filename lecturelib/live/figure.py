"""A live figure: controls, a function that draws, and the picture that follows them."""

import inspect
import math
import time
import traceback
import warnings
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython.display import display
from PIL import Image

from ..contract import one_thread
from ..contract.progress import no_progress
from . import outputs
from .board import Board
from .canvas import Canvas, Panel
from .capture import capture, one_at_a_time
from .controls import received
from .picture import Picture
from .pointer import PointEditor, SliderDrag
from .snapshot import with_own_globals

SIZE = (760, 320)  # with six controls above it, this fits a 1280 × 720 window
SLOW = 0.2  # seconds: a figure slower than this redraws only when a slider is released
on_screen: dict["Live", tuple[Any, Any]] = {}  # each figure's cell, and which run of that cell


def description(function: Callable[..., Any]) -> str:
    text = inspect.getdoc(function) or getattr(function, "__name__", "figure").replace("_", " ")
    return " ".join(text.split())


class Live:
    """A function `f(ax, **values)` under its controls. `live` makes one and shows it.

    `controls` maps names to the widgets, `frame` is the current JPEG, `alt` its description and
    `caption` the HTML under it. `error` and `warning` hold what the last redraw raised or warned.
    """

    def __init__(
        self,
        function: Callable[..., Any],
        controls: Mapping[str, Any],
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        panels: int | tuple[int, int] = 1,
        size: tuple[int, int] = SIZE,
        widths: Sequence[float] | None = None,
        drag: Mapping[str, Any] | None = None,
        only: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> None:
        self.function, self.alt = with_own_globals(function), description(function)
        self.presets, self.drag, self.only = dict(presets or {}), dict(drag or {}), dict(only or {})
        self._board = Board(controls, self.presets, self.only, self._redraw)
        self.controls, self.points = self._board.controls, self._board.points
        self._canvas, self._drafts = Canvas(panels, size, widths), Canvas(panels, size, widths)
        self._check_function()
        self._pointer = self._use_of_pointer()
        self._panels: list[Panel] = []
        self._failure: Exception | None = None
        self._durations: deque[float] = deque(maxlen=3)

        boxes = self._board.connect()
        hint = self._pointer.hint(math.prod(self._canvas.grid)) if self._pointer else ""
        self._picture = Picture(alt=self.alt, size=list(size), hint=hint)
        self._picture.observe(lambda _: self._redraw(quick=False), "scale")
        self._picture.on_msg(self._on_message)
        self.widget = widgets.VBox([*boxes, self._picture]).add_class("lecturelib-live")
        self._redraw(quick=False)

    size = property(lambda self: self._canvas.size)
    panels = property(lambda self: self._panels)  # where they lie, if the pointer has a use
    frame = property(lambda self: self._picture.frame)
    caption = property(lambda self: self._picture.caption)
    error = property(lambda self: self._picture.error)
    warning = property(lambda self: self._picture.warning)

    @property
    def values(self) -> dict[str, Any]:
        """What the function receives now."""
        return self._board.values

    def set(self, **values: Any) -> None:
        """Move controls, clamped to their range, and redraw once. Raises what the function raises."""
        self._board.move(values)
        self._raise_failure()

    def reset(self) -> None:
        """Put every control back where it started."""
        self._board.apply(self._board.start)
        self._raise_failure()

    def render(
        self, values: Mapping[str, Any] | None = None, scale: float = 1.0, draft: bool = False
    ) -> tuple[Image.Image, str]:
        """The picture, `scale` times its size, and the caption's HTML, with `values` changed.

        It leaves the controls and the screen as they are. It draws from scratch, unless `draft`
        lets it paint over the last draft's background, as a drag does, several times sooner.
        """
        if not 0.1 <= scale <= 10:
            raise ValueError(f"scale={scale} is out of range. Choose one from 0.1 to 10.")
        asked = self._board.checked(values or {})
        changed = {name: received(self._board.all[name], value) for name, value in asked.items()}
        canvas = (
            self._drafts if draft else Canvas(self._canvas.grid, self.size, self._canvas.widths)
        )
        canvas.scale = scale
        with one_at_a_time, capture() as captured:
            result, _ = self._draw(canvas, self.values | changed, afresh=not draft)
            image = canvas.render().convert("RGB")
        for message in dict.fromkeys(captured.warned):
            warnings.warn(message, stacklevel=2)
        return image, outputs.caption_html([result, captured.printed])

    def close(self, keep: Sequence[Any] = ()) -> None:
        """Take the figure off the screen and free its widgets, except the controls in `keep`."""
        on_screen.pop(self, None)
        self._board.disconnect()
        boxes = [self.widget, *self.widget.children]
        for part in [*boxes, *(child for box in boxes[1:3] for child in box.children)]:
            if not any(part is kept for kept in keep):
                for piece in (part, part.layout, getattr(part, "style", part)):
                    piece.close()

    def _check_function(self) -> None:
        try:
            inspect.signature(self.function).bind("ax", **self._board.all)
        except TypeError as error:
            wanted = ", ".join(["ax", *self._board.all])
            raise TypeError(f"The function must take ({wanted}): {error}.") from None

    def _use_of_pointer(self) -> PointEditor | SliderDrag | None:
        if len(self.points) + bool(self.drag) > 1 or self.drag.keys() - {"x", "y", "panel"}:
            raise ValueError("Give a figure one use of the pointer: points(), or drag={'x': name}.")
        self._board.check_names(self.drag[axis] for axis in "xy" if axis in self.drag)
        sliders = SliderDrag(self.drag, self.controls) if self.drag else None
        use = next(iter(self.points.values()), sliders)
        count = math.prod(self._canvas.grid)
        if use and use.panel not in range(count):
            raise ValueError(f"There is no panel {use.panel}. They count from 0 to {count - 1}.")
        return use

    def _raise_failure(self) -> None:
        if self._failure:
            raise self._failure

    def _on_message(self, _: Any, event: dict[str, Any], buffers: Any) -> None:
        """The browser reports the pointer, or that the controls have come to rest."""
        try:
            if event["kind"] == "rest":
                if self._picture.draft:
                    self._redraw(quick=False)
            elif self._pointer and self._panels:
                size, panel = self._canvas.size, self._panels[self._pointer.panel]
                pixel, reach = np.array([event["x"], event["y"]]) * size, event["reach"] * size[0]
                if moved := self._pointer.handle(event["kind"], panel, pixel, reach):
                    values = moved if isinstance(moved, dict) else dict.fromkeys(self.points, moved)
                    self._board.move(values, quick=True)
        except ValueError as error:
            self._picture.warning = str(error)
        finally:
            self._picture.send({"done": event["id"]})

    def _redraw(self, quick: bool) -> None:
        """Show the present values. A quick frame is a draft, which the browser has redone at rest."""
        picture = self._picture
        self._board.grey_out()
        with one_at_a_time, picture.hold_sync():
            picture.draft = quick and not picture.slow  # slow work is not worth doing twice
            with capture() as captured:
                try:
                    result, self._failure = self._paint(), None
                except Exception as failure:
                    result, self._failure = None, failure
            picture.caption = outputs.caption_html([result, captured.printed])
            picture.warning = "\n".join(dict.fromkeys(captured.warned))
            problem = traceback.format_exception_only(self._failure) if self._failure else []
            picture.error = "".join(problem).strip()
            picture.slow = min(self._durations, default=0) > SLOW
        for control in self.controls.values():
            if hasattr(control, "continuous_update"):
                control.continuous_update = not picture.slow

    def _paint(self) -> Any:
        self._canvas.scale = self._picture.scale
        result, seconds = self._draw(self._canvas, self.values, afresh=not self._picture.draft)
        self._durations.append(seconds)
        self._picture.frame = self._canvas.jpeg()
        if self._pointer:
            self._panels = self._canvas.panels()
        return result

    def _draw(self, canvas: Canvas, values: Mapping[str, Any], afresh: bool) -> tuple[Any, float]:
        """What the function returns, and the seconds that it took."""

        def timed(ax: Any) -> tuple[Any, float]:
            start = time.perf_counter()
            return self.function(ax, **values), time.perf_counter() - start

        # On matrices this small, a second BLAS thread only adds jitter.
        with no_progress(), one_thread():
            return canvas.draw(timed, afresh)

    def _ipython_display_(self) -> None:
        if self._picture.draft:
            self._redraw(quick=False)
        with one_at_a_time, capture():  # the redraw has reported any warning already
            png = None if self._failure else self._canvas.png()
        outputs.show_widget(self.widget)
        if png:
            outputs.show_picture(png, self.alt, self._canvas.size)
        else:
            display({"text/plain": self.error}, raw=True)
        caption = self.caption + outputs.caption_html(self.warning)
        outputs.show_live_note(self.alt, caption, self._board.in_words())
