"""Run lessons again and store clean outputs: `python run.py refresh [NOTEBOOK…]`."""

import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from tools.notebook_file import read_notebook

LESSONS = Path(__file__).resolve().parent.parent / "notebooks"
WIDGET = "application/vnd.jupyter.widget-view+json"
KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
LANGUAGE = {
    "name": "python",
    "pygments_lexer": "ipython3",
}  # running would add this machine's version


def refresh(path: Path) -> None:
    """Execute one notebook. If a cell fails or writes to stderr, the file stays as it was."""
    notebook = read_notebook(path)
    resources = {"metadata": {"path": str(path.parent)}}
    NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=300,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        resources=resources,
    ).execute()
    notebook.metadata.setdefault("kernelspec", KERNEL)
    notebook.metadata.language_info = LANGUAGE
    notebook.metadata.pop("widgets", None)
    for number, cell in enumerate(notebook.cells):
        cell.metadata.pop("execution", None)
        for output in cell.get("outputs", []):
            if output.get("name") == "stderr":
                sys.exit(f"{path.name}: cell {number} warns. Mend or catch this:\n{output.text}")
        if "outputs" in cell:
            # A stored widget has no kernel behind it, and a finished progress bar is empty.
            cell.outputs = [
                o for o in cell.outputs if o.get("data") != {} and WIDGET not in o.get("data", {})
            ]
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(map(str, LESSONS.glob("[0-9][0-9]_*.ipynb"))):
        lesson = Path(name) if Path(name).exists() else LESSONS / name
        if not lesson.is_file():
            sys.exit(f"There is no notebook {name}. The lessons are in {LESSONS}.")
        start = time.monotonic()
        try:
            refresh(lesson)
        except ValueError as error:
            sys.exit(str(error))
        except CellExecutionError as error:
            sys.exit(f"{lesson.name} was not changed, because a cell failed:\n{error}")
        print(f"{lesson.name}: refreshed in {time.monotonic() - start:.0f} s")
