import runpy

import nbformat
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
