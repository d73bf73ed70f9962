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
from .tables import numbers_html, reading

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
        self._new_canvas = lambda: Canvas(panels, size, widths)
        self._canvas, self._drafts = self._new_canvas(), self._new_canvas()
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
    notice = property(lambda self: self._picture.notice)  # such as that points were replaced
    hint = property(lambda self: self._picture.hint)
    can_undo = property(lambda self: bool(self._board.history.steps))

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
        self.apply(self._board.start)

    def checked(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """What the function would receive if the controls were set to `values`."""
        return {n: received(self._board.all[n], v) for n, v in self._board.checked(values).items()}

    def preset_values(self, preset: str | Mapping[str, Any]) -> dict[str, Any]:
        """The values that a preset sets, given itself or its label. Other controls keep theirs."""
        return self.checked(self._board.preset_values(self._preset(preset)))

    def apply(self, preset: str | Mapping[str, Any]) -> None:
        """Press a preset's button."""
        self._board.apply(self._preset(preset))
        self._raise_failure()

    def undo(self) -> None:
        """Take back the last change to the points or the typed text, if there is one."""
        self._board.undo()

    def numbers(self, values: Mapping[str, Any] | None = None) -> str:
        """HTML tables of what the picture shows, or would show with `values` changed."""
        with one_at_a_time, capture():
            if values:
                self._draw(self._drafts, self.values | self.checked(values), afresh=True)
                return numbers_html(self._drafts.figure.axes)
            return "" if self._failure else numbers_html(self._canvas.figure.axes)

    def handle(self, event: Mapping[str, Any]) -> None:
        """Act on an event from the browser. The reference lists their kinds."""
        try:
            match event["kind"]:
                case "rest" if self._picture.draft:
                    self._redraw(quick=False)
                case "undo":
                    self.undo()
                case "numbers":
                    self._picture.numbers = self.numbers()
                case "typed":
                    names = {control.description: name for name, control in self.controls.items()}
                    self._board.move({names.get(event["label"], event["label"]): event["value"]})
                case "aim" | "down" | "move" | "up" | "cancel" if self._pointer and self._panels:
                    self._follow(self._pointer, event)
        except ValueError as error:
            self._picture.notice = str(error)

    def render(
        self, values: Mapping[str, Any] | None = None, scale: float = 1.0, draft: bool = False
    ) -> tuple[Image.Image, str]:
        """The picture, `scale` times its size, and the caption's HTML, with `values` changed.

        It leaves the controls and the screen as they are. It draws from scratch, unless `draft`
        lets it paint over the last draft's background, as a drag does, several times sooner.
        """
        if not 0.1 <= scale <= 10:
            raise ValueError(f"scale={scale} is out of range. Choose one from 0.1 to 10.")
        changed = self.checked(values or {})
        canvas = self._drafts if draft else self._new_canvas()
        with one_at_a_time, capture() as captured:
            result, _ = self._draw(canvas, self.values | changed, afresh=not draft)
            image = canvas.render(scale).convert("RGB")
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

    def _preset(self, preset: str | Mapping[str, Any]) -> Mapping[str, Any]:
        if not isinstance(preset, Mapping) and preset not in self.presets:
            raise ValueError(f"The figure has no preset {preset!r}. It has: {list(self.presets)}.")
        return preset if isinstance(preset, Mapping) else self.presets[preset]

    def _on_message(self, _: Any, event: dict[str, Any], buffers: Any) -> None:
        try:
            self.handle(event)
        finally:
            self._picture.send({"done": event["id"]})

    def _follow(self, pointer: PointEditor | SliderDrag, event: Mapping[str, Any]) -> None:
        panel, ax = self._panels[pointer.panel], self._canvas.axes[pointer.panel]
        pixel = np.array([event["x"], event["y"]]) * self.size
        if event["kind"] == "aim":
            x, y = map(reading, (ax.xaxis, ax.yaxis), panel.position(pixel))
            at = f"at ({x}, {y})" if panel.box.contains(*pixel) else "outside the panel"
            self._picture.notice = f"The cross is {at}."
        elif moved := pointer.handle(event["kind"], panel, pixel, event["reach"] * self.size[0]):
            if isinstance(moved, dict):
                return self._board.move(moved, quick=True)
            self._board.edit(moved)

    def _redraw(self, quick: bool, notice: str | None = None) -> None:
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
            picture.notice = picture.notice if notice is None else notice
            picture.warning = "\n".join(dict.fromkeys(captured.warned))
            problem = traceback.format_exception_only(self._failure) if self._failure else []
            picture.error = "".join(problem).strip()
            picture.slow = min(self._durations, default=0) > SLOW
        for control in self.controls.values():
            if hasattr(control, "continuous_update"):
                control.continuous_update = not picture.slow

    def _paint(self) -> Any:
        result, seconds = self._draw(self._canvas, self.values, afresh=not self._picture.draft)
        self._durations.append(seconds)
        self._picture.frame = self._canvas.jpeg(self._picture.scale)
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
            png = b"" if self._failure else self._canvas.png()
        outputs.show_widget(self.widget, png, self.error or self.alt, self.size)
        settings = f" at {words}" if (words := self._board.in_words()) else ""
        note = f"{self.alt} A still picture{settings}; run the lesson to make it live."
        caption = self.caption + outputs.caption_html(self.warning)
        outputs.show_note("lecturelib-live", "lecturelib-still", note, caption)
