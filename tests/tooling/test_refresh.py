import runpy

import nbformat
import pytest
from lessons import ROOT


def test_refresh_removes_only_what_running_adds(tmp_path):
    own = {"slideshow": {"slide_type": "fragment"}, "nbgrader": {"points": 2}, "editable": False}
    cell = nbformat.v4.new_code_cell("1", id="mine", metadata=own | {"execution": {"a": "b"}})
    kernel = {"name": "ours", "display_name": "Our course"}
    about = {"rise": {"theme": "sky"}, "kernelspec": kernel}
    path = tmp_path / "lesson.ipynb"
    nbformat.write(nbformat.v4.new_notebook(cells=[cell], metadata=about | {"widgets": {}}), path)
    runpy.run_path(ROOT / "tools/refresh.py")["refresh"](path)
    notebook = nbformat.read(path, 4)
    assert (notebook.cells[0].id, notebook.cells[0].metadata) == ("mine", own)
    assert "version" not in notebook.metadata.pop("language_info")
    assert notebook.metadata == about


def test_a_notebook_with_conflict_marks_gets_a_message_and_stays_as_it_is(tmp_path, monkeypatch):
    text = '{\n<<<<<<< HEAD\n "a": 1\n=======\n "a": 2\n>>>>>>> main\n}'
    (path := tmp_path / "mine.ipynb").write_text(text)
    monkeypatch.setattr("sys.argv", ["refresh", str(path)])
    with pytest.raises(SystemExit, match="merge conflict, from line 2"):
        runpy.run_path(str(ROOT / "tools/refresh.py"), run_name="__main__")
    assert path.read_text() == text
