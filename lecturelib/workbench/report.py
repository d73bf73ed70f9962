"""What the form shows, as HTML. A user's text is escaped here, and nowhere else."""

import base64
import html
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ..datasets.table import TableFile
from ..live.canvas import Canvas
from ..live.outputs import table_html
from . import figures
from .columns import counted, kind_of, quoted
from .result import Comparison
from .source import Source

STYLE = """<style>
.lecturelib-form { max-width: 780px; }
.lecturelib-form .widget-hbox { flex-wrap: wrap; }
.lecturelib-form .widget-html-content { line-height: 1.45; min-width: 0; overflow-wrap: anywhere; }
.lecturelib-form h4 { margin: 10px 0 2px; }
.lecturelib-form ul { margin: 2px 0; padding-left: 20px; }
.lecturelib-form table { border-collapse: collapse; white-space: nowrap; }
.lecturelib-form :is(td, th) { padding: 0 8px; text-align: right; border-bottom: 1px solid #8886; }
.lecturelib-form .widget-button { width: auto; min-width: 130px; }
.lecturelib-outdated { opacity: 0.55; }
.lecturelib-form img { max-width: 100%; }
.lecturelib-form pre { padding: 6px; white-space: pre-wrap; background: #8882; user-select: all; }
.lecturelib-form [role=alert] { padding: 4px 8px; border-left: 4px solid #d55e00; background: #d55e0026; }
</style>"""


def text(value: object) -> str:
    # MathJax reads $…$ as mathematics unless a tag comes between.
    return html.escape(str(value)).replace("$", "<span>$</span>")


def show(widget: widgets.DOMWidget, shown: bool) -> None:
    widget.layout.display = "" if shown else "none"  # the kernel in a browser cannot send None


def message(words: str, problem: bool = False) -> str:
    return f'<div role="{"alert" if problem else "status"}">{text(words)}</div>' if words else ""


def _list(lines: Iterable[str]) -> str:
    return "<ul>" + "".join(f"<li>{text(line)}</li>" for line in lines) + "</ul>"


def _table(header: Iterable[object], rows: Iterable[Iterable[object]]) -> str:
    return f'<div style="overflow-x: auto">{table_html(header, rows, text)}</div>'


def text_box(value: str, description: str, placeholder: str = "") -> widgets.Text:
    """A box in which Enter presses the button that follows it; see form.js."""
    box = widgets.Text(value, description=description, placeholder=placeholder)
    box.continuous_update = False
    return box.add_class("lecturelib-enter")


def _shown(value: Any) -> str:
    if pd.isna(value):
        return ""
    return (
        f"{value:.15g}" if isinstance(value, float) else str(value).removesuffix(" 00:00:00")[:30]
    )


def preview(name: str, file: TableFile) -> str:
    """The first rows and each column's kind, so that a misread file shows at once."""
    table, top = file.table, file.table.iloc[:3, :50]
    rows = [map(_shown, row) for row in top.astype(object).values]
    kinds = [f"({kind_of(column)})" for _, column in top.items()]
    size = f"{counted(len(table), 'row')}, {counted(table.shape[1], 'column')}"
    return f"<b>{text(name)}</b>: {size}{_table(top.columns, [kinds, *rows])}{_list(file.notes)}"


def _number(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e9 else f"{value:#.3g}"


def summary(name: str, result: Comparison) -> str:
    question, scores = result.question, result.scores
    rows = [
        (method, _number(error), _number(spread), f"{share:.2f}", f"{fitted:,}")
        for method, error, spread, share, fitted in scores.itertuples(index=False)
    ]
    unused = result.table.columns.drop([question.target, *question.inputs])
    return "".join(
        [
            f"<h4>Results for {text(quoted(question.target))} in {text(name)}</h4>",
            f"From {text(', '.join(map(quoted, question.inputs)))}.",
            f" Not used: {text(', '.join(map(quoted, unused)))}." if len(unused) else "",
            _table(scores.columns, rows),
            _list(result.verdict()),
            *(message(caution, problem=True) for caution in result.cautions),
        ]
    )


SIZE = (760, 290)
ALT = "Each method's held-out error, and held-out targets with the GP's error bars for y."


def _render(draw: Callable[[Any], Any], panels: int) -> tuple[bytes, Any]:
    canvas = Canvas(panels, SIZE, (2, 3) if panels == 2 else None)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # a name in a script the font lacks
        caption = canvas.draw(draw)
        return canvas.png(), caption


def _image(png: bytes, alt: str) -> str:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return f'<img src="{source}" width="{SIZE[0]}" alt="{html.escape(alt)}">'


class Report:
    """Shows one comparison, or nothing. `outdated` says that the form's choices have moved on."""

    def __init__(self) -> None:
        self.result: Comparison | None = None
        self._source = Source("")
        self.summary, self.details, self.fit = (widgets.HTML() for _ in range(3))
        self.saved, self.listing = widgets.HTML(), widgets.HTML()
        self.as_missing = widgets.Button(description="Treat as missing")
        self.along = widgets.Dropdown(description="fit along")
        self.method = widgets.Dropdown(description="method")
        self.file_name = text_box("predictions.csv", "save as")
        self.save = widgets.Button(description="Save predictions")
        self.along.observe(self._draw_fit, "value")
        self.method.observe(self._list_code, "value")
        self.save.on_click(self._save)
        findings = [self.summary, widgets.HBox([self.as_missing]), self.details]
        saving = [widgets.HBox([self.method, self.file_name, self.save]), self.saved]
        self.widget = widgets.VBox([*findings, self.along, self.fit, *saving, self.listing])
        self.clear()

    def clear(self) -> None:
        self.result, self.png, self.code = None, b"", ""
        # The last file and method saved, and its notes.
        self._written: dict[tuple[Path, str], str] = {}
        self.mark(outdated=False)
        show(self.widget, False)
        self.along.options = self.method.options = []
        for part in (self.summary, self.details, self.fit, self.saved, self.listing):
            part.value = ""

    def mark(self, outdated: bool) -> None:
        self.outdated = outdated
        (self.widget.add_class if outdated else self.widget.remove_class)("lecturelib-outdated")

    def show(self, source: Source, result: Comparison) -> None:
        both = figures.errors, figures.held_out
        png, _ = _render(lambda ax: [f(a, result) for f, a in zip(both, ax, strict=True)], panels=2)
        self.clear()
        self.result, self.png, self._source = result, png, source
        self.summary.value = summary(source.name, result)
        self.details.value = f"{_image(png, ALT)}<h4>What was done</h4>{_list(result.notes)}"
        self.along.options = [step.name for step in result.final.recipe.steps]
        self.method.options = result.methods
        self.along.index = self.method.index = 0
        show(self.as_missing, bool(result.placeholders))
        show(self.widget, True)

    def _draw_fit(self, _: Any) -> None:
        if (result := self.result) and self.along.value is not None:
            png, caption = _render(lambda ax: figures.along(ax, result, self.along.value), panels=1)
            alt = f"The GP's mean along {self.along.value}, with 2 sd of f and of y either side."
            self.fit.value = _image(png, alt) + message(caption)

    def _list_code(self, _: Any) -> None:
        if self.result:
            method = self.method.value if self.method.index else None
            self.code = self._source.code(self.result.question, method)
            self.listing.value = f"<h4>The code that repeats this</h4><pre>{text(self.code)}</pre>"

    def _save(self, _: Any) -> None:
        if not self.result:
            return
        name, method = self.file_name.value.strip() or "predictions.csv", self.method.value
        path = Path(name if name.lower().endswith((".csv", ".tsv", ".txt")) else f"{name}.csv")
        if (path, method) not in self._written or not path.expanduser().exists():  # no double click
            self.saved.value = message("Saving…")
            try:
                with warnings.catch_warnings(record=True, action="always") as changes:
                    self.result.save(path, method)
            except (OSError, ValueError) as error:
                cause = getattr(error, "strerror", None) or error
                self.saved.value = message(f"Not saved. {cause}", problem=True)
                return
            self._written = {(path, method): "".join(message(str(w.message)) for w in changes)}
        self.saved.value = message(
            f"Saved {len(self.result.y):,} rows to {path} ({method}). To download the file, "
            "right-click it in the file browser."
        )
        self.saved.value += self._written[path, method]
        if self.result.file and not self.result.file.separator:
            self.saved.value += message("Your workbook's cells are there without their formats.")
        if self.outdated:
            self.saved.value += message(
                "These are the results for your earlier choices. For the present ones, press "
                "Compare and save again.",
                problem=True,
            )
