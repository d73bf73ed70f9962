"""The whole build: run the notebooks side by side, convert them, and write the folder."""

import copy
import os
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from tqdm import tqdm

from ..notebook_file import read_notebook
from . import folder
from .browser.lab import lab_files
from .browser.packages import python_files
from .browser.sources import NoPython
from .cache import ROOT, BuildError, Files
from .course.edition import edition, solutions_note
from .course.file import read_text
from .course.model import Course, Page
from .course.published import Published
from .drawing.execute import code_cells, execute, frame_files
from .pages.cells import cells_of
from .pages.lesson import Lesson
from .pages.links import resolve_links
from .pages.maths import Formulas
from .pages.render import pages
from .vendor import node_modules, vendor_files

CACHE = ROOT / "build" / "site"
FRAMES = 80  # for a figure, unless its coarsest grid needs more
MOST_KERNELS = 8


def _read(path: Path) -> NotebookNode:
    if path.suffix.lower() == ".md":
        return new_notebook(cells=[new_markdown_cell(read_text(path))])
    try:
        return read_notebook(path)
    except ValueError as error:
        raise BuildError(str(error)) from None


def _run_all(notebooks: dict[Page, NotebookNode], cache: Path, frames: int) -> int:
    """How many of the notebooks had to run."""
    total = sum(len(code_cells(notebook)) for notebook in notebooks.values())
    with (
        tqdm(total=total, desc="Running cells and drawing frames", unit="cell", smoothing=0) as bar,
        ThreadPool(min(os.cpu_count() or 1, MOST_KERNELS)) as pool,
    ):

        def run(page: Page) -> bool:
            return execute(page.path, notebooks[page], cache, frames, bar.update)

        return sum(pool.imap_unordered(run, notebooks))


def build(
    course: Course,
    out: Path,
    frames: int = FRAMES,
    pyodide: Path | None = None,
    cache: Path = CACHE,
    downloads: Path = CACHE,
) -> str:
    """Build the course's site in `out`. Returns a report."""
    stored = {page: _read(page.path) for page in course.pages}
    folder.earlier_files(out, {"index.html": ""})  # refuse now, not after the drawing
    modules, remarks = node_modules(downloads), []
    try:
        python = python_files(modules / "pyodide", downloads, pyodide)
    except NoPython as missing:
        python, remarks = {}, [str(missing)]
    executed = copy.deepcopy(stored)
    ran = _run_all(executed, cache, frames)

    def remark(page: Page, cell: int, text: str) -> None:
        remarks.append(f"{page.name}, cell {cell}: {text}")

    published, lessons = Published(course), []
    files: Files = vendor_files(modules) | python
    for page, notebook in executed.items():
        report = partial(remark, page)
        published.add_page(page, stored[page], report)
        shown = edition(notebook, page, course, report)
        cells = cells_of(shown, report, solutions_note(course, page))
        lessons.append(Lesson(page, course, cells, bool(python), report))
        files |= resolve_links(lessons[-1], published) | frame_files(notebook, cache)
    files |= pages(course, lessons, Formulas(lessons, course.macros, modules, cache))
    files |= published.downloads()
    if python:
        files |= lab_files(course, published, downloads)
    folder.write(out, files)

    if published.beside:
        remarks.append(f"Published with the pages: {', '.join(sorted(published.beside))}.")
    megabytes = sum((out / name).stat().st_size for name in files) / 1e6
    summary = (
        f"Notebooks run: {ran}; unchanged: {len(stored) - ran}. "
        f"The site has {len(files):,} files, {megabytes:.0f} MB.\n"
        f'To see it, run: python -m http.server --bind 127.0.0.1 --directory "{out}"\n'
        "Then open http://127.0.0.1:8000"
    )
    return "\n".join([*dict.fromkeys(remarks), summary])
