"""Where the lessons are, and how to run one with extra code after its last cell."""

import re
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from lecturelib.exercises import find

ROOT = Path(__file__).resolve().parents[2]
LESSONS = sorted((ROOT / "notebooks").glob("[0-9][0-9]_*.ipynb"))
EXERCISES = {
    name: find(name)
    for file in sorted((ROOT / "notebooks/exercises").glob("*.py"))
    for name in re.findall(r"^@(\w+)\.mistake", file.read_text("utf-8"), re.M)
}


def read(path):
    return nbformat.read(path, as_version=4)


def run_lesson(path, then, folder):
    """Run a lesson in `folder`, then the code `then`. Returns the notebook and what `then` printed."""
    notebook = read(path)
    imports = f"import sys\nsys.path.insert(0, {str(ROOT / 'tests/support')!r})\n"
    notebook.cells.append(nbformat.v4.new_code_cell(imports + then))
    resources = {"metadata": {"path": str(folder)}}
    NotebookClient(notebook, timeout=600, store_widget_state=False, resources=resources).execute()
    return notebook, "".join(output.get("text", "") for output in notebook.cells.pop().outputs)
