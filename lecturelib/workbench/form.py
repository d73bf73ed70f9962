"""The form of lesson 16: choose a file and its columns, then compare."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from ..contract.progress import no_progress
from ..datasets.cells import MAX_BYTES
from ..datasets.table import TableFile
from ..live import outputs
from .columns import as_numbers, kind_of, suggested_inputs, varies
from .comparison import compare
from .report import ALT, SIZE, STYLE, Report, message, preview, show, text_box
from .result import Comparison
from .source import Source, Upload

UPLOAD_HELP = f"CSV, other text in columns, or a workbook, up to {MAX_BYTES // 10**6} MB."
NOT_UNICODE = (
    "Not Unicode, so cp1252 (Western European) was assumed. If letters look wrong, "
    "type cp1250 (Central European) or cp1251 (Cyrillic) here."
)


def _reading_options() -> dict[str, widgets.ValueWidget]:
    """One control for each option of `read_table`. Unset is "": a menu shows None as a blank."""
    marks = [("automatic", ""), ("point: 1.5", "."), ("comma: 1,5", ",")]
    days = [("automatic", ""), ("day first: 31/12", True), ("month first: 12/31", False)]
    rows = [("automatic", ""), ("none", 0), *((str(row), row) for row in range(1, 51))]
    typed: Any = {"continuous_update": False, "style": {"description_width": "130px"}}
    menu: Any = {"style": typed["style"]}
    return {
        "decimal": widgets.Dropdown(options=marks, description="decimal mark", **menu),
        "dayfirst": widgets.Dropdown(options=days, description="dates (dayfirst)", **menu),
        "encoding": widgets.Text(description="encoding", placeholder="such as cp1250", **typed),
        "sheet": widgets.Text(description="sheet", placeholder="its name", **typed),
        "header_row": widgets.Dropdown(options=rows, description="header_row", **menu),
    }


class Form:
    """Shows the comparison for `source`, a path or a bundled table's name, and takes other files.

    `table` is the table in use, and `result` the comparison on show, or None.
    """

    def __init__(self, source: str | Path = "penguins", target: str | None = None) -> None:
        self.table: pd.DataFrame | None = None
        self._held: tuple[Source, TableFile] | None = None
        self._waiting: Source | None = None  # a refused file, to which the options now belong
        self._strays: dict[str, list[Any]] = {}  # the cells for which it was refused
        self._suggested: list[str] = []
        self._compared: tuple[Any, ...] = ()  # the choices behind the result
        self._filling = False
        self._build()
        self._open(Source(str(source)))
        if self.table is not None:
            with self._reporting(self.status):
                if target is not None and target not in self.table.columns:
                    raise ValueError(
                        f"The table has no column {target!r}. Choose the target above."
                    )
                self.target.value = self.target.value if target is None else target
                self._compare()

    @property
    def result(self) -> Comparison | None:
        return self.report.result

    def _build(self) -> None:
        self.upload = Upload(self._on_receiving, self._open)
        self.path = text_box("", "or a path", "data.csv")
        self.open = widgets.Button(description="Open")
        self.options = _reading_options()
        self.assumed = widgets.HTML(layout={"flex": "1 1 300px"})
        self.as_missing = widgets.Button(description="Treat as missing")
        self.go_back = widgets.Button(description="Keep the table below")
        self.target = widgets.Dropdown(description="target")
        self.inputs = widgets.SelectMultiple(description="inputs", rows=7)
        self.split = widgets.Dropdown(description="hold out")
        self.compare = widgets.Button(description="Compare", button_style="primary")
        self.file_status, self.preview, self.status = (widgets.HTML() for _ in range(3))
        self.report = Report()

        self.open.on_click(self._on_path)
        for control in self.options.values():
            control.observe(self._on_option, "value")
        self.as_missing.on_click(self._on_strays)
        self.go_back.on_click(lambda _: self._wait_for(None))
        self.report.as_missing.on_click(self._on_placeholders)
        self.target.observe(self._suggest_inputs, "value")
        self.split.observe(self._suggest_inputs, "value")
        for control in (self.target, self.inputs, self.split):
            control.observe(self._on_choice, "value")
        self.compare.on_click(self._compare)

        tip = widgets.HTML("<small>Ctrl-click or ⌘-click adds or removes an input.</small>")
        self.widget = widgets.VBox(
            [
                widgets.HTML(f"{STYLE}<h4>Your table</h4>{UPLOAD_HELP}"),
                widgets.HBox([self.upload, self.path, self.open]),
                widgets.HBox([c for name, c in self.options.items() if name != "encoding"]),
                widgets.HBox([self.options["encoding"], self.assumed]),
                self.file_status,
                widgets.HBox([self.as_missing, self.go_back]),
                self.preview,
                widgets.HTML("<h4>Your question</h4>"),
                widgets.HBox(
                    [widgets.VBox([self.target, self.split, tip, self.compare]), self.inputs]
                ),
                self.status,
                self.report.widget,
            ]
        ).add_class("lecturelib-form")

    @contextmanager
    def _reporting(self, line: widgets.HTML, before: str = "", after: str = "") -> Iterator[None]:
        """Show a failure in the form. ipywidgets would send it to the log console."""
        try:
            with no_progress():
                yield
        except KeyboardInterrupt:
            line.value = message(f"Interrupted. {after}", problem=True)
        except Exception as error:
            plain = isinstance(error, ValueError | OSError)
            words = str(error) if plain else f"{type(error).__name__}: {error}"
            line.value = message(f"{before} {words} {after}".strip(), problem=True)

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        """Set controls without taking it for the student's doing."""
        self._filling = True
        try:
            yield
        finally:
            self._filling = False

    def _on_receiving(self, name: str, share: float) -> None:
        self.file_status.value = message(f"Receiving {name}: {share:.0%}")

    def _on_path(self, _: Any) -> None:
        if name := self.path.value.strip().strip("\"'"):
            self._open(Source(name))
        else:
            self.file_status.value = message("Type a file's path first.", problem=True)

    def _on_option(self, change: Any) -> None:
        source = self._waiting or (self._held[0] if self._held else None)
        if source and not self._filling:
            name = next(name for name, control in self.options.items() if control is change.owner)
            options = {**source.options, name: change.new}
            if name in ("encoding", "sheet", "header_row"):  # these change the columns' names
                options.pop("missing", None)
            self._open(replace(source, options={n: v for n, v in options.items() if v != ""}))

    def _on_strays(self, _: Any) -> None:
        if self._waiting:
            self._open(self._waiting.with_missing(self._strays))

    def _on_placeholders(self, _: Any) -> None:
        if self._held and self.result and self.result.placeholders:
            self._open(self._held[0].with_missing(self.result.placeholders))
            self._compare()

    def _open(self, source: Source) -> None:
        """A newly offered file has no options: the last one's decimal mark might misread it."""
        self.file_status.value = message(f"Reading {source.name}…")
        kept = f"The form still holds {self._held[0].name}." if self._held else ""
        with self._reporting(self.file_status, f"Could not read {source.name}.", kept):
            try:
                file = source.read()
            except BaseException as error:
                self._wait_for(source, getattr(error, "strays", None))
                raise
            self.preview.value = preview(source.name, file)
            self.report.clear()
            self._offer_columns(file.table)
            self._held = source, file
            self._wait_for(None)
            self.status.value = message("Choose the target and inputs, then press Compare.")

    def _wait_for(self, source: Source | None, strays: dict[str, list[Any]] | None = None) -> None:
        """Give the reading options to a refused file or, with None, back to the table held."""
        self._waiting, self._strays, self.file_status.value = source, strays or {}, ""
        show(self.as_missing, bool(strays))
        show(self.go_back, bool(source and self._held))
        options, assumed = source.options if source else {}, ""
        if self._held and not source:
            options = self._held[0].options
            if self._held[1].encoding == "cp1252" and "encoding" not in options:
                assumed = NOT_UNICODE
        self.assumed.value = message(assumed)
        with self._quietly():
            for name, control in self.options.items():
                control.value = options.get(name, "")

    def _offer_columns(self, table: pd.DataFrame) -> None:
        """Fill the menus, unless the columns are as before: then the choices still make sense."""
        kinds = {name: kind_of(column) for name, column in table.items()}
        old = {} if self.table is None else {n: kind_of(c) for n, c in self.table.items()}
        self.table = table
        if kinds == old:
            return
        numbers = [n for n in kinds if kinds[n] == "number" and varies(as_numbers(table[n]))]
        splits = [("random rows", {}), ("later rows, in file order", {"order_by": True})]
        splits += [(f"later rows, by {n}", {"order_by": n}) for n in kinds if kinds[n] != "text"]
        splits += [(f"whole groups of {n}", {"group_by": n}) for n in kinds]
        with self._quietly():
            self.target.options, self.split.options = list(kinds), splits
            self.target.value, self.split.index = (numbers or list(kinds))[-1], 0
            self.inputs.value, self._suggested = (), []
        self._suggest_inputs()

    def _suggest_inputs(self, _: Any = None) -> None:
        """Follow the target and the split, unless the student has chosen other inputs."""
        if self._filling or self.table is None:
            return
        target, chosen = self.target.value, list(self.inputs.value)
        suggested = suggested_inputs(self.table, target, **self.split.value)
        chosen, self._suggested = suggested if chosen == self._suggested else chosen, suggested
        with self._quietly():
            self.inputs.options = [name for name in self.table.columns if name != target]
            self.inputs.value = tuple(name for name in chosen if name != target)

    def _choices(self) -> tuple[Any, ...]:
        inputs = [name for name in self.inputs.options if name in self.inputs.value]
        return self.target.value, inputs, self.split.value

    def _on_choice(self, _: Any) -> None:
        if not self._filling:
            self.report.mark(outdated=bool(self.result) and self._choices() != self._compared)
            earlier = " The results below are for your earlier choices." * self.report.outdated
            current = self.result and not self.report.outdated
            self.status.value = message("" if current else f"Press Compare.{earlier}")

    def _compare(self, _: Any = None) -> None:
        def report(share: float) -> None:
            self.status.value = (
                f'<label>Comparing <progress value="{share:.2f}"></progress></label>'
            )

        earlier = "The results below are from before." if self.result else ""
        self.compare.disabled = True
        with self._reporting(self.status, after=earlier):
            if self._held is None:
                raise ValueError("Upload a table or give its path first.")
            self._wait_for(None)
            source, file = self._held
            target, inputs, split = choices = self._choices()
            self.report.show(source, compare(file, target, inputs, **split, report=report))
            self._compared, self.status.value = choices, ""
            with self._reporting(
                self.status, "No copy of your upload was kept for the code below."
            ):
                source.store()
        self.compare.disabled = False

    def _ipython_display_(self) -> None:
        alt = ALT if self.result else "No comparison yet."
        outputs.show_widget(self.widget, self.report.png, alt, SIZE)
        note = f"{ALT} A still picture; run the lesson to get the form, which takes your own file."
        outputs.show_note("lecturelib-form", "lecturelib-form-note", note)
