"""What the lab costs a student: `python benchmarks/lab_loading.py [LESSON NUMBER…]`.

The bytes that the server sends, the wait for a first figure beside an empty notebook, and Run All
beside lesson 06. Needs the `test` and `site` extras and Chromium, and one earlier `run.py site`.
"""

import os
import sys
import tempfile
import time
from datetime import date
from pathlib import Path
from typing import Any

import nbformat
from live_figures import lab, reader
from playwright.sync_api import sync_playwright

from browser_lab import Lab  # isort: skip
from lessons import LESSONS  # isort: skip

from tools.site.build import build
from tools.site.course.file import course_of

EMPTY = "import numpy, scipy.linalg, matplotlib.pyplot"
sent: list[tuple[str, int]] = []


def counted(handler: Any, source: Any, target: Any) -> None:
    """The server calls this for each whole file that it sends, and not for "not modified"."""
    sent.append((handler.path, os.fstat(source.fileno()).st_size))
    target.write(source.read())


def visit(profile: Path, top: str, name: str) -> tuple[float, float, float, float]:
    """Seconds to the first figure and to the last cell, and the MB of everything and of packages."""
    first_visit = not profile.exists()
    with sync_playwright() as playwright:
        options = {"executable_path": lab.find_chromium(playwright), "args": lab.QUIET}
        with playwright.chromium.launch_persistent_context(profile, **options) as context:
            sent.clear()
            student, start = Lab(context.new_page(), top), time.monotonic()
            student.follow_link(name)
            if first_visit:
                student.close_the_help()
            student.wait_for_the_cell(
                "find(cell => /@live|^import numpy,/.test(cell.sharedModel.source))"
            )
            first = time.monotonic() - start
            student.wait_for_the_last_cell()
            last = time.monotonic() - start
    packages = sum(size for path, size in sent if "/packages/" in path or path.endswith(".wasm"))
    return first, last, sum(size for _, size in sent) / 1e6, packages / 1e6


if __name__ == "__main__":
    reader.Files.copyfile = counted
    others = [LESSONS[int(number)] for number in sys.argv[1:] or ["05", "14"]]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        empty = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(EMPTY)])
        empty.metadata.kernelspec = {"name": "python", "display_name": "Python"}
        nbformat.write(empty, folder / "empty.ipynb")
        course = course_of([folder / "empty.ipynb", LESSONS[6], *others], date.today())
        build(course, folder / "site")
        visits = [("a", "empty.ipynb"), ("b", LESSONS[6].name), *(("b", p.name) for p in others)]
        print("| Notebook | First figure, s | Last cell, s | MB sent | Of that, packages |")
        with reader.served(folder / "site") as address:
            for profile, name in visits:
                row = " | ".join(f"{value:.1f}" for value in visit(folder / profile, address, name))
                print(f"| {name}, in browser {profile} | {row} |", flush=True)
