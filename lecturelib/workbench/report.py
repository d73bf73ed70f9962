"""The lower half of the form: a comparison's results, and the button that saves them."""

import base64
import warnings
from collections.abc import Callable
from typing import Any

import ipywidgets as widgets

from ..live.canvas import Canvas
from . import figures, markup
from .result import Comparison
from .source import Source

SIZE = (760, 290)
ALT = "Each method's held-out error, and held-out targets with the GP's error bars for y."


def _render(draw: Callable[[Any], Any], panels: int) -> tuple[bytes, Any]:
    canvas = Canvas(panels, SIZE, (2, 3) if panels == 2 else None)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script the font lacks
        caption = canvas.draw(draw)
        return canvas.png(), caption


def _image(png: bytes, alt: str) -> str:
    return markup.picture(base64.b64encode(png).decode(), alt, SIZE[0])


class Report:
    """Shows one comparison, or nothing."""

    def __init__(self) -> None:
        self.result: Comparison | None = None
        self.png, self.code = b"", ""
        self.summary, self.fit, self.saved, self.listing = (widgets.HTML() for _ in range(4))
        self.along = widgets.Dropdown(description="fit along")
        self.file_name = widgets.Text("predictions.csv", description="save as")
        self.save = widgets.Button(description="Save predictions")
        self.along.observe(self._draw_fit, "value")
        self.save.on_click(self._save)
        saving = widgets.HBox([self.file_name, self.save])
        self.widget = widgets.VBox(
            [self.summary, self.along, self.fit, saving, self.saved, self.listing]
        )
        self.clear()

    def clear(self) -> None:
        self.result, self.png, self.code = None, b"", ""
        self.widget.layout.display = "none"
        self.along.options = []
        for part in (self.summary, self.fit, self.saved, self.listing):
            part.value = ""

    def show(self, source: Source, result: Comparison) -> None:
        png, _ = _render(lambda ax: figures.overview(ax, result), panels=2)
        self.clear()
        self.result, self.png, self.code = result, png, source.code(result.question)
        self.summary.value = (
            markup.summary(source.name, result) + _image(png, ALT) + markup.notes(result)
        )
        self.listing.value = markup.code(self.code)
        self.along.options = [step.name for step in result.final.recipe.steps]
        self.along.index = 0
        self.widget.layout.display = None

    def _draw_fit(self, _: Any) -> None:
        if (result := self.result) and self.along.value is not None:
            png, caption = _render(lambda ax: figures.along(ax, result, self.along.value), panels=1)
            alt = f"The GP's mean along {self.along.value}, with 2 sd of f and of y either side."
            self.fit.value = _image(png, alt) + markup.message(caption)

    def _save(self, _: Any) -> None:
        if not self.result:
            return
        name = self.file_name.value.strip() or "predictions.csv"
        self.saved.value = markup.message("Saving…")
        try:
            path = self.result.save(name if name.lower().endswith(".csv") else f"{name}.csv")
        except (OSError, ValueError) as error:
            self.saved.value = markup.message(f"Not saved. {error}", problem=True)
        else:
            self.saved.value = markup.message(
                f"Saved {len(self.result.y):,} rows to {path}. To download the file, right-click "
                "it in the file browser."
            )
