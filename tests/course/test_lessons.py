"""Every lesson: its live figures work at every setting, and its stored copy is fit to read."""

import re

import pytest
from lessons import LESSONS, ROOT, read, run_lesson

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
SWEEP = """
import sweep
figures = sweep.figures_in(globals())
for figure in figures:
    sweep.check_figure(figure)
print(len(figures), sweep.peak_megabytes())
"""


def kinds_of_output(cell):
    return [kind for output in cell.get("outputs", []) for kind in output.get("data", {})]


@each_lesson
def test_every_control_works_within_binders_memory(path, tmp_path):
    notebook, printed = run_lesson(path, SWEEP, tmp_path)
    swept, peak = map(float, printed.split()[-2:])
    shown = sum(html.count('"lecturelib-still') for html in html_outputs(notebook))
    assert swept == shown > 0, "each live figure needs a name of its own"
    assert 50 < peak < 330  # Binder guarantees 450 MB, and the server takes 115 of them
    for fresh, stored in zip(notebook.cells, read(path).cells, strict=True):
        assert kinds_of_output(fresh).count("image/png") == kinds_of_output(stored).count(
            "image/png"
        )


def html_outputs(notebook):
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    return [output.get("data", {}).get("text/html", "") for output in outputs]


@each_lesson
def test_stored_copy_is_clean_and_was_run_in_order(path):
    notebook, text = read(path), path.read_text(encoding="utf-8")
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert "widgets" not in notebook.metadata
    assert not any("execution" in cell.metadata for cell in notebook.cells)
    for unwanted in [
        "widget-view",
        '"stderr"',
        '"output_type": "error"',
        "site-packages",
        str(ROOT),
    ]:
        assert unwanted not in text


@each_lesson
def test_prose_renders_everywhere(path):
    prose = "\n\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    assert not re.search(r"\\Kappa|\\bm\b", prose)
    for block in re.finditer(r"\$\$.*?\$\$", prose, flags=re.S):
        around = prose[block.start() - 2 : block.start()] + prose[block.end() : block.end() + 2]
        assert around == "\n\n\n\n", f"this needs a paragraph of its own: {block[0]}"
