"""test_lessonNN.py gets lesson NN as `lesson`: its variables, its figures and its sentences."""

import io
import re
import sys
from contextlib import chdir, redirect_stdout
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from lessons import LESSONS, read
from sweep import hard_to_see

from lecturelib.live import Live
from lecturelib.live.canvas import Canvas

# As prose writes them: −14.9, 1,030, 93%, 2/3, \tfrac{2}{3}, 10^{-6}, ten.
WORDS = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
NUMBER = (
    r"([−-]?(?:\\t?frac\{\d+\}\{\d+\}|10\^\{?-?\d+\}?|\d+/\d+|\d+(?:,\d{3})*(?:\.\d+)?)(?:\\?%)?"
    f"|(?i:{'|'.join(WORDS)}))"
)


def value_and_rounding(text):
    """A number in the prose, and how far it may lie from the value that it was rounded from."""
    if text.lower() in WORDS:
        return WORDS.index(text.lower()), 0.5
    unit = 0.01 if text.endswith("%") else 1
    text = text.rstrip("\\%").replace("−", "-").replace(",", "")
    text = re.sub(r"\\t?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text)
    text = re.sub(r"10\^\{?(-?\d+)\}?", r"1e\1", text)
    rounding = 0 if "/" in text or "e" in text else 0.5 * 10.0 ** -len(text.partition(".")[2])
    return unit * float(Fraction(text)), unit * rounding


def drawn_by(function, canvas, values):
    """The function's local variables as it returns, `ax` among them, and its `caption`."""
    found = {}

    def watch(frame, event, _):
        if event == "return" and frame.f_code is function.__code__:
            found.update(frame.f_locals)

    def draw(ax):
        sys.setprofile(watch)
        try:
            return function(ax, **values)
        finally:
            sys.setprofile(None)

    caption = canvas.draw(draw)
    caption = "\n".join(caption) if isinstance(caption, tuple) else caption
    return SimpleNamespace(**found | {"caption": caption})


class Lesson:
    """A lesson that has run. Its variables are attributes, as the last cell left them."""

    def __init__(self, path):
        cells = read(path).cells
        self.prose = " ".join(
            w for c in cells if c.cell_type == "markdown" for w in c.source.split()
        )
        self._cells, self._stills = [], {}
        self._names = {"__name__": "__main__", "get_ipython": None}
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(io.StringIO()):
            patch.setattr("lecturelib.live.still", self._still)
            for cell in (cell for cell in cells if cell.cell_type == "code"):
                exec(cell.source, self._names)
                self._cells.append((cell.source, SimpleNamespace(**self._names)))

    def _still(self, panels=1, size=(760, 320), widths=None):
        def decorate(function):
            self._stills[function.__name__] = drawn_by(function, Canvas(panels, size, widths), {})
            for ax in np.ravel(self._stills[function.__name__].ax):
                assert not (ax.axison and (faults := list(hard_to_see(ax)))), faults
            return function

        return decorate

    def __getattr__(self, name):
        return self._names[name]

    def after(self, code):
        """The variables as they were after the one cell that holds `code`."""
        (names,) = (names for source, names in self._cells if code in source)
        return names

    def draw(self, figure, preset=None, /, **values):
        """What a figure works out at its start or a preset, with `values` set by its controls."""
        if not isinstance(shown := self._names[figure], Live):
            return self._stills[figure]
        asked = (shown.presets[preset] if preset else {}) | values
        reached = shown.checked(asked)
        for name, value in asked.items():
            if isinstance(value, int | float) and isinstance(reached[name], int | float):
                assert reached[name] == pytest.approx(value), f"{name} cannot be set to {value}"
        canvas = Canvas(shown._canvas.grid, shown._canvas.size, None)
        return drawn_by(shown.function, canvas, shown.values | reached)

    def numbers(self, sentence):
        """The numbers that stand in the lesson where `sentence` has a #."""
        return [value_and_rounding(text)[0] for text in self._find(sentence)]

    def says(self, sentence, *values, exactly=False):
        """The lesson has this sentence, and each # in it is one of `values`, rounded as printed."""
        for text, value in zip(self._find(sentence), values, strict=True):
            printed, rounding = value_and_rounding(text)
            room = 1e-6 * abs(printed) + 1e-9 * (not printed) + (0 if exactly else rounding)
            assert abs(np.asarray(value).item() - printed) <= room, f"{text} should be {value}"

    def _find(self, sentence):
        pattern = NUMBER.join(map(re.escape, " ".join(sentence.split()).split("#")))
        found = {match.groups() for match in re.finditer(rf"(?<![\d.]){pattern}", self.prose)}
        assert len(found) == 1, f"the lesson has {len(found)} versions of: {sentence}"
        return found.pop()


@pytest.fixture(scope="module")
def lesson(request, tmp_path_factory):
    (path,) = (path for path in LESSONS if path.name[:2] == request.module.__name__[-2:])
    with chdir(tmp_path_factory.mktemp("lesson")):
        return Lesson(path)
