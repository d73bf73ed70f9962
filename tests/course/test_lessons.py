"""Every lesson: its stored copy is fit to read."""

import re

import pytest
from lessons import LESSONS, ROOT, read

each_lesson = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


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
