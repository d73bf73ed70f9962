"""After nbval has run a lesson, try every control of its figures in the same kernel."""

from collections import defaultdict
from pathlib import Path

import nbformat
import pytest
from nbval.plugin import IPyNbCell

ROOT = Path(__file__).resolve().parent
SWEEP = f"""
import sys
sys.path.insert(0, {str(ROOT / "tests/support")!r})
import sweep
figures = sweep.figures_in(globals())
for figure in figures:
    sweep.check_figure(figure)
print(len(figures), sweep.peak_megabytes())
"""


def contents(outputs, kind):
    return [output["data"][kind] for output in outputs if kind in output.get("data", {})]


class EveryControl(IPyNbCell):
    """One more cell at the end of a lesson. It needs the lesson's own cells to have run."""

    def __init__(self, *, earlier, **arguments):
        cell = nbformat.v4.new_code_cell(SWEEP)
        options = defaultdict(bool, check=False)  # there is no stored output to compare with
        super().__init__(cell_num=len(earlier), cell=cell, options=options, **arguments)
        self.earlier = earlier

    def runtest(self):
        assert all(item.test_outputs is not None for item in self.earlier), (
            "Select the whole lesson: its cells must run before its controls can be tried."
        )
        super().runtest()
        printed = "".join(output.get("text", "") for output in self.test_outputs)
        swept, peak = map(float, printed.split()[-2:])
        pages = [html for item in self.earlier for html in contents(item.test_outputs, "text/html")]
        shown = sum(html.count('"lecturelib-still') for html in pages)
        assert swept == shown > 0, "Each live figure needs a name of its own."
        assert 50 < peak < 330, f"{peak:.0f} MB: Binder guarantees 450, and the server takes 115."
        for item in self.earlier:
            fresh, stored = (
                contents(o, "image/png") for o in (item.test_outputs, item.cell.outputs)
            )
            assert len(fresh) == len(stored), f"{item.name} draws another number of pictures."


@pytest.hookimpl(tryfirst=True)  # before -k and -m choose among the tests
def pytest_collection_modifyitems(items):
    for path in ROOT.glob("notebooks/[0-9][0-9]_*.ipynb"):
        if cells := [item for item in items if item.path == path]:
            last = cells[-1]
            sweep = EveryControl.from_parent(last.parent, name="every_control", earlier=cells)
            items.insert(items.index(last) + 1, sweep)
