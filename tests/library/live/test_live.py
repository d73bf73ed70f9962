import io
import threading
import warnings

import ipywidgets as widgets
import nbformat
import numpy as np
import pandas as pd
import pytest
import sweep
from lessons import run_lesson
from PIL import Image
from sweep import gesture, press

from lecturelib import plots
from lecturelib.live import (
    Live,
    button,
    choice,
    figure,
    just,
    live,
    log_slider,
    points,
    slider,
    text,
    toggle,
)
from lecturelib.live.canvas import Canvas


def make(function=None, **options):
    def line(ax, slope, **_):
        """A straight line through the origin."""
        ax.plot([0, 1], [0, slope])
        ax.set(xlim=(0, 1), ylim=(0, 10), xlabel="x", ylabel="y")
        return f"The slope is {slope:.3g}."

    return live(slope=log_slider(0.1, 10, value=1), **options)(function or line)


def test_a_figure_has_stock_controls_a_frame_and_alt_text():
    shown = make()
    assert isinstance(shown, Live) and type(shown.controls["slope"]) is widgets.FloatLogSlider
    assert Image.open(io.BytesIO(shown.frame)).size == figure.SIZE
    assert shown.alt == "A straight line through the origin."
    first = shown.frame
    shown.controls["slope"].value = 2
    assert shown.frame != first


def test_set_clamps_looks_up_and_draws_once():
    calls = []
    shown = make(
        lambda ax, **values: calls.append(values),
        n=slider(1, 5),
        kind=choice({"A": "a", "B": "b"}),
        on=toggle(),
        word=text(),
    )
    shown.set(slope=-3, n=99.0, kind="B", on=True, word="hi")
    assert calls[1:] == [
        {"slope": pytest.approx(0.1), "n": 5, "kind": "b", "on": True, "word": "hi"}
    ]
    for bad, message in [
        ({"slop": 1}, "no control 'slop'"),
        ({"n": 2, "slope": np.nan}, "needs a number"),
        ({"kind": "c"}, "no option 'c'"),
    ]:
        with pytest.raises(ValueError, match=message):
            shown.set(**bad)
    assert shown.values["n"] == 5


def test_a_log_slider_can_count():
    shown = make(n=log_slider(1, 500, value=7, whole=True))
    shown.set(n=19.9999)
    assert repr(shown.values["n"]) == "20"


def test_presets_reset_buttons_and_greying_out():
    shown = make(
        n=slider(1, 5),
        seed=button("Again"),
        presets={"steep": {"slope": 9}},
        only={"seed": {"n": [1, 2]}},
    )
    press(shown, "Again")
    shown.set(n=3)
    assert shown.values["seed"] == 1 and shown.controls["seed"].disabled
    press(shown, "steep")
    assert shown.values == {"slope": 9, "n": 1, "seed": 0} and not shown.controls["seed"].disabled
    press(shown, "Reset")
    assert shown.values["slope"] == 1


def test_a_just_preset_changes_only_what_it_names():
    shown = make(n=slider(1, 5), presets={"steep": just(slope=9)})
    shown.set(n=3)
    press(shown, "steep")
    assert shown.values == {"slope": 9, "n": 3}


def test_a_preset_keeps_placed_points_unless_it_names_them():
    data = points([0.2, 0.4], [2, 4], [-1, 1])
    one = {"data": ([0.5], [5], [1])}
    shown = make(data=data, presets={"steep": {"slope": 9}, "one": one})
    for label, x, adds in [
        ("steep", [0.2, 0.4, 0.8], 1),
        ("one", [0.5], -1),
        ("Reset", [0.2, 0.4], -1),
    ]:
        data.menu.value = 1
        gesture(shown, (0.8, 8))
        press(shown, label)
        assert (data.value.x.tolist(), data.menu.value) == (pytest.approx(x), adds)


def test_a_button_resets_other_controls_in_the_same_redraw():
    calls = []
    shown = make(
        lambda ax, **values: calls.append(values),
        guess=choice(["?", "linear"]),
        puzzle=button("Next", resets=["guess"]),
    )
    shown.set(slope=2, guess="linear")
    press(shown, "Next")
    assert calls[2:] == [{"slope": 2, "guess": "?", "puzzle": 1}]


@pytest.mark.parametrize(
    ("labels", "names", "options"),
    [
        ([1, -1], None, (("−1", -1), ("+1", 1))),
        (["a-b", "c"], None, (("a-b", "a-b"), ("c", "c"))),
        ([1, 1], {-1: "class −1", 1: "class +1"}, (("class −1", -1), ("class +1", 1))),
    ],
)
def test_the_menu_of_classes(labels, names, options):
    assert points([0, 1], [0, 1], labels, names=names).menu.options == options


def test_render_draws_elsewhere_and_leaves_the_figure_alone():
    def line(ax, slope, n):
        ax.plot([0, 1], [0, slope])
        return f"{slope} {n!r}"

    shown = make(line, n=log_slider(1, 9, value=1, whole=True))
    before = shown.frame, shown.caption, shown.values
    image, caption = shown.render({"slope": 99, "n": 2.5})
    assert caption == "<div>10.0 3</div>" and shown.render(scale=2)[0].size == (1520, 640)
    assert (shown.frame, shown.caption, shown.values) == before
    shown.set(slope=10)
    assert image.tobytes() == shown._canvas.render().convert("RGB").tobytes()


UNLISTED = {
    "label pad": lambda ax: ax.set_xlabel("x", labelpad=25),
    "title pad": lambda ax: ax.set_title("t", pad=25),
    "label position": lambda ax: ax.xaxis.set_label_position("top"),
    "one tick's colour": lambda ax: ax.get_xticklabels()[2].set_color("red"),
    "spine bounds": lambda ax: ax.spines["left"].set_bounds(0.2, 0.6),
    "legend marker fill": lambda ax: ax.lines[0].set_fillstyle("none"),
}


@pytest.mark.parametrize("change", UNLISTED.values(), ids=UNLISTED)
def test_the_frame_at_rest_equals_a_drawing_from_scratch(change):
    def scene(ax, on):
        ax.plot([0, 1], "o", label="points")
        ax.set(xlabel="x", title="t")
        if on:
            change(ax)

    off, on = (live(on=slider(0, 1, value=v), size=(300, 200))(scene) for v in (0, 1))
    fresh = [off.frame, on.frame]
    assert fresh[0] != fresh[1]
    for value in (1, 0):
        off.controls["on"].value = value
        off.handle({"kind": "rest"})
        assert off.frame == fresh[value]
        on.set(on=1 - value)
        assert on.frame == fresh[1 - value]


def test_a_control_reuses_the_axes_and_coming_to_rest_does_not():
    seen = []
    shown = make(lambda ax, **_: seen.append(ax), seed=button("Again"))
    shown.controls["slope"].value = 2
    press(shown, "Again")
    shown.handle({"kind": "rest"})
    assert [ax is seen[0] for ax in seen] == [True, True, True, False]


def test_problems_show_and_the_next_good_value_clears_them():
    def fragile(ax, slope):
        if slope > 5:
            raise ArithmeticError("too steep")
        if slope < 0.5:
            warnings.warn("rather flat", stacklevel=1)

    shown = make(fragile)
    shown.controls["slope"].value = 6
    assert shown.error == "ArithmeticError: too steep"
    with pytest.raises(ArithmeticError):
        shown.set(slope=7)
    shown.set(slope=0.2)
    assert (shown.error, shown.warning) == ("", "rather flat")
    shown.reset()
    assert (shown.error, shown.warning) == ("", "")


def test_text_tables_and_prints_stay_text():
    def talkative(ax, slope):
        print("<i>printed")
        return "<b>bold", pd.DataFrame({"<u>": ["<s>"], "n": [1 / 3]})

    caption = make(talkative).caption
    assert all(f"&lt;{tag}&gt;" in caption for tag in "bius") and "<td>0.3333</td>" in caption


def test_what_a_running_cell_prints_meanwhile_stays_in_that_cell(capsys):
    def beside_a_cell(ax, slope):
        cell = threading.Thread(target=print, args=["from the cell"])
        cell.start()
        cell.join()

    assert make(beside_a_cell).caption == ""
    assert capsys.readouterr().out == "from the cell\n"


def test_a_slow_figure_waits_for_the_release(monkeypatch):
    assert make(lambda ax, slope: None).controls["slope"].continuous_update
    monkeypatch.setattr(figure, "SLOW", 0)
    assert not make().controls["slope"].continuous_update


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: slider(1, 1), "min < max"),
        (lambda: slider(0, 1, value=2), "outside"),
        (lambda: log_slider(0, 1), "above 0"),
        (lambda: choice([]), "empty"),
        (lambda: make(n=3), "Give it a control"),
        (lambda: make(lambda ax: None), r"must take \(ax, slope\)"),
        (lambda: make(presets={"p": {"slop": 1}}), "no control"),
        (lambda: make(data=points([0], [0], panel=1)), "panel"),
        (lambda: make(go=button(resets=["slop"])), "no control 'slop'"),
        (lambda: points([1, 2], [1, 2], [0, 1], names={0: "no"}), "no entry for the label 1"),
        (lambda: points([1, 2], [1, 2], [0, 1], names={0: "a", 1: "a"}), "same name"),
        (lambda: points([1], [1], names={0: "no"}), "labels too"),
        (lambda: make().render(scale=0), "0.1 to 10"),
        (lambda: points([1, 2], [1]), "2 rows"),
    ],
)
def test_wrong_wiring_is_named(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_points_are_added_dragged_and_removed():
    data = points([0.2, 0.4], [2, 4], ["a", "b"])
    shown = make(data=data)
    data.menu.value = "b"
    gesture(shown, (0.8, 8))
    gesture(shown, (0.2, 2), (0.3, 5), (-1, 99))
    gesture(shown, (0.4, 4))
    gesture(shown, (0.5, -3))
    np.testing.assert_allclose(data.value.xy, [[0, 10], [0.8, 8]], atol=1e-9)
    assert data.value.labels.tolist() == ["a", "b"]
    shown.reset()
    assert data.value.x.tolist() == [0.2, 0.4]


def test_the_pointer_can_drive_sliders():
    shown = make(at=slider(0.0, 1.0, step=0.1), drag={"x": "at", "y": "slope"})
    gesture(shown, (0.1, 1), (0.72, 4))
    assert shown.values == pytest.approx({"at": 0.7, "slope": 4})


def test_the_sweep_catches_a_dead_control_and_a_crash_at_one_end():
    sweep.check_figure(make())
    with pytest.raises(AssertionError, match="idle changes nothing"):
        sweep.check_figure(make(idle=slider(0, 1)))
    broken = make()
    broken.function = lambda ax, slope, line=broken.function: line(ax, 1 / int(slope))
    broken.function.__name__ = "line"
    with pytest.raises(AssertionError, match="fails at slope"):
        sweep.check_figure(broken)


@pytest.mark.parametrize(
    ("draw", "fault"),
    [
        (lambda ax: ax.plot([0, 1], color="#E69F00"), "faint"),
        (lambda ax: ax.plot([0, 1], "b", [1, 0], "k"), "colour alone"),
        (lambda ax: ax.axvline(0, color=plots.FOCUS) and ax.set_xlim(0, 1), "hides"),
        (lambda ax: ax.set_yticks([0, 1], ["0", "10"]), "reads 10"),
    ],
)
def test_the_sweep_catches_what_is_hard_to_see(draw, fault):
    canvas = Canvas(1, (300, 200), None)
    canvas.draw(draw)
    (found,) = sweep.hard_to_see(canvas.axes[0])
    assert fault in found


def in_a_kernel(tmp_path, *cells, then="pass"):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbformat.write(notebook, tmp_path / "scratch.ipynb")
    return run_lesson(tmp_path / "scratch.ipynb", then, tmp_path)


def test_a_figure_keeps_its_own_data_when_later_cells_reuse_the_names(tmp_path):
    first = """
from lecturelib.live import live, slider
x = 1
def helper(): return x
@live(n=slider(0, 5))
def shown(ax, n): return f"{x} {helper()} {[x for _ in 'a']} {n}"
"""
    _, printed = in_a_kernel(tmp_path, first, "x = 2", then="shown.set(n=3); print(shown.caption)")
    assert printed.strip() == "<div>1 1 [1] 3</div>"


def test_long_work_shows_a_bar_that_leaves_nothing_behind(tmp_path):
    watch = """
import lecturelib as ll, lecturelib.contract.progress
ll.contract.progress.PATIENCE, seen = -1, []
get_ipython().display_pub.register_hook(lambda m: seen.append(m["content"]["data"]) or m)
_ = ll.selection.grid_search(ll.Ridge(), {"lam": [0.1, 1]}, range(9), range(9))
"""
    notebook, printed = in_a_kernel(tmp_path, watch, then="print(seen)")
    assert "Searching the grid <progress" in printed and "Cross-validating" not in printed
    assert [output.data for output in notebook.cells[0].outputs] == [{}]
