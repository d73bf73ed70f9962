"""A lesson's live figures, in the worker of a page. The page's controls stand in for their widgets.

A value travels as drawing/axes.py describes it: a menu's by its position, and points as lists.
"""

import io
import json
import os
from contextlib import redirect_stdout
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from ipywidgets import Button, Dropdown
from traitlets.config import Config

from lecturelib.live import Live, just

os.environ["MPLBACKEND"] = "agg"


def _from_page(figure: Live, name: str, value: Any) -> Any:
    if isinstance(menu := figure.controls.get(name), Dropdown):
        option = menu.options[value]
        return option[1] if isinstance(option, tuple) else option
    return value


def _for_page(figure: Live) -> dict[str, Any]:
    values = figure.values | {n: [a.tolist() for a in p.value] for n, p in figure.points.items()}
    return values | {n: c.index for n, c in figure.controls.items() if isinstance(c, Dropdown)}


def _follow(figure: Live, values: dict[str, Any]) -> None:
    """One field that has moved gets a quick draft, as it does in JupyterLab."""
    now = _for_page(figure)
    moved = {name: _from_page(figure, name, v) for name, v in values.items() if v != now[name]}
    fields = [figure.controls.get(name) for name in moved]
    if len(fields) == 1 and fields[0] and not isinstance(fields[0], Button):
        (fields[0].value,) = moved.values()
    elif moved:
        figure.set(**moved)


class Lesson:
    def __init__(self, cells: str) -> None:
        self.cells = json.loads(cells)
        self.shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
        self.figures: list[dict[str, Live]] = []  # for each cell that has run, those known after it

    def figure(self, cell: int, name: str) -> Live | None:
        """Run the cells up to this one, unless they have run."""
        for source, may_fail in self.cells[len(self.figures) : cell + 1]:
            with redirect_stdout(io.StringIO()):
                result = self.shell.run_cell(source, silent=True)
            if not may_fail:
                result.raise_error()
            found = (value for value in self.shell.user_ns.values() if isinstance(value, Live))
            self.figures.append({figure.function.__name__: figure for figure in found})
        return self.figures[cell].get(name)

    def answer(self, text: str) -> tuple[str, bytes]:
        request = json.loads(text)
        figure = self.figure(request["cell"], request.get("name", ""))
        if "name" not in request:
            return "{}", b""
        if not figure:
            raise LookupError(
                "Only a figure that is made at the top level of a cell can be redrawn."
            )
        figure.widget.children[-1].scale = request["scale"]
        try:
            self._act(figure, request)
        except Exception:
            if not figure.error:  # a figure shows its own function's failure, and carries on
                raise
        told = ("caption", "notice", "warning", "error", "can_undo")
        reply = {name: getattr(figure, name) for name in told} | {
            "values": _for_page(figure),
            "idle": [name for name, control in figure.controls.items() if control.disabled],
            "numbers": figure.numbers() if request["kind"] == "numbers" else None,
        }
        return json.dumps(reply), figure.frame

    @staticmethod
    def _act(figure: Live, request: dict[str, Any]) -> None:
        for editor in figure.points.values():
            if editor.menu:
                editor.menu.index = request["adds"]
        if request["kind"] == "set":
            _follow(figure, request["values"])
        elif request["kind"] == "preset":
            values = request["values"].items()
            figure.apply(just(**{name: _from_page(figure, name, v) for name, v in values}))
        elif request["kind"] != "numbers":
            figure.handle(request)
