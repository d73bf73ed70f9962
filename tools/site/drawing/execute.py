"""Run a notebook with its frames drawn after each cell, unless the cache has that run already."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbformat import NotebookNode

from ..cache import (
    FRAMES_MIME,
    HERE,
    BuildError,
    Files,
    digest,
    digest_of_files,
    library_digest,
    store,
)

# The kernel loads this package by its path and under another name: a notebook may have its own `tools`.
LOAD = f"""
import importlib.util, sys
spec = importlib.util.spec_from_file_location("lecturelib_site", {str(HERE / "__init__.py")!r})
sys.modules[spec.name] = importlib.util.module_from_spec(spec)
importlib.import_module("lecturelib_site.drawing.frames")
"""
LAB_ONLY = "lab-only"  # a cell's tag, or a span's class: it is left out of the site
DRAW = "__import__('lecturelib_site').drawing.frames.draw_new_figures({job!r})"


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def files_named(path: Path, cells: list[NotebookNode]) -> list[Path]:
    """The files beside a notebook, or one folder down, that its code imports or names in quotes."""
    code = "\n".join(cell.source for cell in cells)

    def named(file: Path) -> bool:
        imported = rf"^\s*(import|from) [\w., ]*\b{re.escape(file.stem)}\b"
        if file.suffix in ("", ".py") and re.search(imported, code, re.M):
            return True
        return file.name == "__init__.py" or bool(
            re.search(rf"""['"/]{re.escape(file.name)}['"/]""", code)
        )

    beside = sorted(filter(named, path.parent.iterdir()))
    below = (file for folder in beside for file in sorted(folder.glob("*")) if named(file))
    return [file for file in [*beside, *below] if file.is_file() and file.suffix != ".ipynb"]


def _jobs(path: Path, cells: list[NotebookNode], cache: Path, budget: int) -> list[dict[str, Any]]:
    """For each cell, what to draw after it. `origin` stands for all that its figures came from."""
    origin, jobs = digest(library_digest(), digest_of_files(files_named(path, cells))), []
    for number, cell in enumerate(cells):
        origin = digest(origin, cell.source)
        settings = cell.metadata.get("site", {})
        if not isinstance(settings, dict):
            raise BuildError(f'{path.name}: a cell\'s "site" is {settings!r}. Give it a {{…}}.')
        job = {"origin": origin, "settings": settings, "budget": budget, "cache": str(cache)}
        jobs.append(job | {"cell": number, "shown": LAB_ONLY not in cell.metadata.get("tags", [])})
    return json.loads(json.dumps(jobs))


def _run(
    path: Path, cells: list[NotebookNode], jobs: list[dict[str, Any]], step: Callable[[int], Any]
) -> list[list[Any]]:
    """Each cell's outputs, with the descriptions of its figures' frames at their end."""
    new = nbformat.v4.new_code_cell
    work = nbformat.v4.new_notebook(cells=[new(f"exec({LOAD!r}, {{}})")])
    for cell, job in zip(cells, jobs, strict=True):
        work.cells += [new(cell.source, metadata=cell.metadata), new(DRAW.format(job=job))]
    reached = [0]

    def on_cell_start(cell: NotebookNode, cell_index: int) -> None:
        reached[0] = max(cell_index - 1, 0) // 2
        step(cell_index % 2)

    client = NotebookClient(
        work,
        kernel_name="python3",
        timeout=None,
        store_widget_state=False,
        coalesce_streams=True,
        on_cell_start=on_cell_start,
        extra_arguments=["--log-level=ERROR"],
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        client.execute(env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    except (CellExecutionError, DeadKernelError) as error:
        cause = f"{error.ename}: {error.evalue}" if isinstance(error, CellExecutionError) else error
        start = cells[reached[0]].source.strip().partition("\n")[0]
        raise BuildError(
            f"{path.name} stopped at the cell that starts {start!r}.\n{cause}"
        ) from None
    return [a.outputs + b.outputs for a, b in zip(work.cells[1::2], work.cells[2::2], strict=True)]


def figures_in(outputs: list[Any]) -> list[dict[str, Any]]:
    return [o["data"][FRAMES_MIME] for o in outputs if FRAMES_MIME in o.get("data", {})]


def _pictures(outputs: list[Any]) -> list[str]:
    frames = (
        (figure["folder"], frame) for figure in figures_in(outputs) for frame in figure["frames"]
    )
    return [f"frames/{folder}/{picture}.webp" for folder, (_, picture, _) in frames]


def frame_files(notebook: NotebookNode, cache: Path) -> Files:
    return {name: cache / name for cell in code_cells(notebook) for name in _pictures(cell.outputs)}


def execute(
    path: Path, notebook: NotebookNode, cache: Path, budget: int, step: Callable[[int], Any]
) -> bool:
    """Give the notebook fresh outputs, and `step` the count of cells done. True if it had to run."""
    cells = code_cells(notebook)
    jobs = _jobs(path, cells, cache / "frames", budget)
    planner = digest_of_files(
        HERE / "drawing" / name for name in ("axes.py", "grid.py", "pointer.py")
    )
    record = cache / "runs" / f"{digest(planner, json.dumps(jobs))}.json"
    outputs = json.loads(record.read_bytes()) if record.exists() else []
    pictures = (cache / name for each in outputs for name in _pictures(each))
    runs = bool(cells) and not (outputs and all(map(Path.exists, pictures)))
    if runs:
        outputs = _run(path, cells, jobs, step)
        store(record, json.dumps(outputs).encode())
    else:
        step(len(cells))
    for cell, its_outputs in zip(cells, outputs, strict=True):
        cell.outputs = nbformat.from_dict(its_outputs)
    return runs
