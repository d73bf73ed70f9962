"""Collect what a figure's function prints and warns. ipywidgets would send both to the log console."""

import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

# JupyterLab may answer widgets on a second thread while a cell runs, and matplotlib is not made for that.
one_at_a_time = threading.RLock()


class Captured:
    """Stands in for stdout. It keeps its own thread's text, and lets a running cell's through."""

    def __init__(self) -> None:
        self._stdout, self._thread = sys.stdout, threading.current_thread()
        self.printed = ""
        self.warned: list[str] = []

    def write(self, text: str) -> int:
        if threading.current_thread() is not self._thread:
            return self._stdout.write(text)
        self.printed += text
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stdout, name)


@contextmanager
def capture() -> Iterator[Captured]:
    captured = Captured()
    with redirect_stdout(captured), warnings.catch_warnings(action="always"):
        warnings.simplefilter("ignore", DeprecationWarning)
        warnings.showwarning = lambda message, *_, **__: captured.warned.append(str(message))
        yield captured
