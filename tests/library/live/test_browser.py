"""Live figures in real JupyterLab, used as a student uses them."""

import json
import os
import re

import axe
import lab
import nbformat
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from playwright.sync_api import expect

pytestmark = pytest.mark.browser
FIGURE = '''
import numpy as np
from lecturelib import GaussianProcess, kernels, plots
from lecturelib.live import choice, live, log_slider, points, slider

grid = np.linspace(-5, 5, 50)

@live(
    data=points([0.0], [0.0]),
    bandwidth=log_slider(0.05, 5, value=0.7, label="bandwidth"),
    trouble=slider(0, 1, label="trouble"),
    presets={"exact": {"bandwidth": 0.123}},
)
def shown(ax, data, bandwidth, trouble):
    """A GP through your points."""
    if trouble:
        raise ValueError("<b>trouble</b> on purpose")
    gp = GaussianProcess(kernels.SquaredExponential(bandwidth)).fit(data.x, data.y)
    plots.band(ax, grid, *gp.predict(grid, return_std=True))
    plots.data(ax, data.x, data.y)
    ax.set(xlim=(-5, 5), ylim=(-3, 3))
    return f"{len(data.x)} points at {bandwidth:.3f}, largest x {max(data.x, default=0):.1f}"
'''
EMPTY_SPOT, OTHER_SPOT = (0.3, 0.3), (0.7, 0.2)


@pytest.fixture(scope="module")
def server(browser, tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    with lab.jupyter_lab(folder, lab.LECTURELIB_START) as url:
        yield folder, url


@pytest.fixture(scope="module")
def shared_tab(browser, server):
    tab = lab.Notebook(browser, server[1]("lab/tree/00_start_here.ipynb"))
    yield tab
    tab.close()


@pytest.fixture
def open_notebook(browser, server, request):
    """Open and run a lesson, or one cell of `code`. Options for the browser get a tab of their own."""
    (folder, url), own_tabs = server, []

    def start(name=None, code=FIGURE, **context):
        if not name:
            name = f"{request.node.originalname}.ipynb"
            metadata = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
            nbformat.write(
                nbformat.v4.new_notebook(
                    cells=[nbformat.v4.new_code_cell(code)], metadata=metadata
                ),
                folder / name,
            )
        if context:
            own_tabs.append(notebook := lab.Notebook(browser, url(f"lab/tree/{name}"), **context))
        else:
            notebook = request.getfixturevalue("shared_tab")
            notebook.switch_to(name)
        notebook.run_all()
        return notebook

    yield start
    for notebook in own_tabs:
        notebook.close()


def stills(notebook):
    return notebook.page.locator(".jp-RenderedImage img:visible")


def test_a_slider_changes_the_one_picture_in_place(open_notebook):
    notebook = open_notebook()
    figure = notebook.figure()
    with figure.changes():
        figure.drag_slider("bandwidth", 1.05)
    figure.expect_text("at 5.000")
    figure.press("bandwidth", "ArrowLeft")
    figure.expect_text("at 4.775")
    figure.root.get_by_role("button", name="exact").click()
    figure.expect_text("at 0.123")
    for typed, taken in [
        ("2.5", "2.500"),
        ("nonsense", "2.500"),
        ("1e9", "5.000"),
        ("-1", "0.050"),
        ("1", "1.000"),
    ]:
        figure.type("bandwidth", typed)
        notebook.evaluate("0")
        figure.expect_text(f"at {taken}")
    expect(notebook.page.locator("canvas.lecturelib-canvas")).to_have_count(1)
    expect(stills(notebook)).to_have_count(0)
    expect(figure.canvas).to_have_attribute("aria-label", "A GP through your points.")
    notebook.command("logconsole:open")
    expect(notebook.page.locator(".jp-LogConsolePanel")).to_be_visible()
    expect(notebook.page.locator(".jp-LogConsolePanel .jp-OutputArea-child")).to_have_count(0)
    notebook.command("logconsole:open")  # closes it


def test_an_error_shows_under_the_picture_until_the_next_good_value(open_notebook):
    figure = open_notebook().figure()
    figure.press("trouble", "ArrowRight")
    figure.expect_text("ValueError: <b>trouble</b> on purpose", "error")
    figure.press("trouble", "ArrowLeft")
    expect(figure.text("error")).to_be_hidden()
    figure.expect_text("1 points")


def test_points_by_mouse(open_notebook):
    notebook = open_notebook()
    figure = notebook.figure()
    with figure.changes():
        figure.click(*EMPTY_SPOT)
    figure.expect_text("2 points")
    figure.click(*OTHER_SPOT)
    figure.drag(OTHER_SPOT, (1.1, 0.2))
    figure.expect_text("3 points at 0.700, largest x 5.0")
    figure.click(*OTHER_SPOT)
    figure.drag(OTHER_SPOT, EMPTY_SPOT)
    figure.expect_text("4 points")
    figure.click(*EMPTY_SPOT)
    figure.click(*EMPTY_SPOT)
    figure.expect_text("2 points")
    notebook.evaluate("shown.set(data=([], []))")
    figure.click(*EMPTY_SPOT)
    figure.expect_text("1 points")
    figure.click(*EMPTY_SPOT)
    figure.expect_text("0 points")
    for count in (1, 0):
        figure.canvas.dblclick(position={"x": 200, "y": 60})
        notebook.page.wait_for_timeout(450)
        assert notebook.evaluate("print(len(shown.values['data'].x))") == str(count)
    expect(figure.text("error")).to_be_hidden()


def test_touch_keyboard_density_and_full_screen(open_notebook):
    notebook = open_notebook(has_touch=True, device_scale_factor=2)
    figure = notebook.figure()
    expect(figure.canvas).to_have_attribute("width", "1520")
    figure.canvas.tap(position={"x": 200, "y": 60})
    figure.expect_text("2 points")
    for key in ["ArrowRight"] * 10 + ["Enter"]:
        figure.canvas.press(key)
    figure.expect_text("3 points")
    with figure.changes():
        figure.canvas.press("Shift+ArrowUp")
    figure.canvas.press("Enter")
    figure.expect_text("2 points")
    figure.root.get_by_role("button", name="Full screen").click()
    expect(figure.canvas).not_to_have_attribute("width", "1520")
    box = figure.canvas.bounding_box()
    assert box["width"] > 1000
    figure.click(*OTHER_SPOT)
    figure.expect_text("3 points")
    figure.click(OTHER_SPOT[0] + 4 / 760, OTHER_SPOT[1])  # the marker has grown with the picture
    figure.expect_text("2 points")


def test_a_students_work_with_the_mouse_and_without(open_notebook):
    notebook = open_notebook()
    figure, keys = notebook.figure(), notebook.page.keyboard
    reset, undo = (figure.root.get_by_role("button", name=name) for name in ("Reset", "Undo"))
    expect(undo).to_be_disabled()
    figure.click(*EMPTY_SPOT)
    figure.click(EMPTY_SPOT[0] + 8 / 760, EMPTY_SPOT[1])  # beside the marker, not on it
    figure.expect_text("3 points")
    reset.click()
    figure.expect_text("2 points that you placed were replaced", "notice")
    figure.expect_text("were replaced. Undo brings them back.", "spoken")
    undo.click()
    figure.expect_text("3 points")

    def xs():
        return json.loads(notebook.evaluate("print(shown.values['data'].x.tolist())"))

    reset.click()
    expect(figure.text("keys")).to_be_hidden()
    figure.canvas.focus()
    expect(figure.text("keys")).to_be_visible()
    for key in ["Enter", *["ArrowLeft"] * 4]:
        keys.press(key)
    figure.expect_text(re.compile(r"The cross is at \(-0\.\d\d, 0\.\d\d\)"), "notice")
    keys.press("Enter")
    figure.expect_text("3 points")
    _, neighbour, start = xs()
    for _ in range(8):
        keys.press("Shift+ArrowRight")
    figure.expect_text(f"largest x {2 * neighbour - start:.1f}")
    assert xs()[1] == neighbour

    # Sixty repeats of a held key, a new point behind them, and Reset pressed at once.
    notebook.evaluate("calls = []; shown._picture.on_msg(lambda _, e, __: calls.append(e['kind']))")
    reset.scroll_into_view_if_needed()
    box = reset.bounding_box()
    figure.canvas.evaluate(
        """canvas => {
            jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute(
                {code: '__import__("time").sleep(1)'});
            const press = (key, shiftKey) => canvas.dispatchEvent(new KeyboardEvent('keydown', {key, shiftKey}));
            for (let i = 0; i < 60; i++) press('ArrowLeft', true);
            for (const key of ['ArrowUp', ...Array(30).fill('ArrowRight'), 'Enter']) press(key, false);
        }"""
    )
    notebook.page.mouse.click(box["x"] + 9, box["y"] + 9)
    figure.expect_text("3 points that you placed were replaced", "notice")
    assert xs() == [0]
    # The first move leaves at once, unless another event is still with the kernel.
    assert notebook.evaluate("print(calls.count('move'))") in ("1", "2")

    for typed in ("5", "1"):
        figure.readout("bandwidth").click()
        keys.type(f"{typed}\n")
        figure.expect_text(f"at {typed}.000")
    handle = figure.root.get_by_role("slider", name="bandwidth")
    for name, value in {"text": "1", "now": "1", "min": "0.05", "max": "5"}.items():
        expect(handle).to_have_attribute(f"aria-value{name}", value)
    figure.type("bandwidth", "51")
    figure.expect_text("bandwidth runs from 0.05 to 5, so 51 became 5.", "notice")

    keys.press("Escape")
    expect(notebook.page.locator(".jp-Notebook .jp-Cell")).to_be_focused()

    figure.text("summary").click()
    expect(figure.root.get_by_role("table", name="data").get_by_role("row")).to_have_count(2)
    figure.click(*EMPTY_SPOT)
    figure.expect_text("2 points", "spoken")
    expect(figure.root.get_by_role("table", name="data").get_by_role("row")).to_have_count(3)
    assert axe.violations(notebook.page, ".lecturelib-live") == []


SLIDERS = """
from lecturelib.live import live, log_slider, slider, toggle
print("said first")

@live(
    shift=slider(-2.0, 2.0, value=-1.0, step=0.1),
    lam=log_slider(1e-8, 25, value=1.0),
    count=log_slider(1, 5000, value=1, whole=True),
    pad=slider(0, 30, step=30),
    idle=slider(0, 9),
    on=toggle(),
    only={"idle": {"on": True}},
)
def shown(ax, shift, lam, count, pad, idle, on):
    ax.set_xlabel("x", labelpad=pad)
    return f"[{shift:.1f}] [{lam:.3g}] [{count}]"
"""


def test_readouts_take_what_is_typed_and_show_what_is_drawn(open_notebook):
    figure = open_notebook(code=SLIDERS).figure()
    figure.readout("shift").click()
    for key in ["End", "Backspace", "5", "Enter"]:
        figure.page.keyboard.press(key)
    figure.expect_text("[-1.5]")
    for count in (2, 3):
        figure.press("count", "ArrowRight")
        figure.expect_text(f"[{count}]")
    for label, typed, taken, shown in [
        ("shift", "−0,5", "-0.5", "−0.5"),
        ("count", "2,500", "2500", "2500"),
        ("lam", "4", "4", "4"),
        ("lam", "1,250", "1.25", "1.25"),
        ("lam", "1e-2", "0.01", "0.01"),
        ("lam", "2.57e-6", "2.57e-06", "0.00000257"),
    ]:
        figure.type(label, typed)
        figure.expect_text(f"[{taken}]")
        expect(figure.readout(label)).to_have_text(shown)
    expect(figure.readout("idle")).to_be_hidden()
    expect(figure.control("idle").locator(".noUi-handle")).to_be_hidden()
    for _ in ("into full screen", "and out"):
        with figure.changes():
            figure.root.get_by_role("button", name="Full screen").click()
        assert figure.readout("lam").evaluate("node => node.scrollWidth <= node.clientWidth")

    figure.page.set_viewport_size({"width": 550, "height": 720})
    try:
        figure.page.wait_for_function(
            "document.querySelector('.lecturelib-live').offsetWidth < 300"
        )
        assert figure.control("lam").locator(".noUi-base").bounding_box()["width"] > 120
    finally:
        figure.page.set_viewport_size({"width": 1280, "height": 720})


def test_the_picture_is_drawn_from_scratch_at_rest_but_not_during_a_drag(open_notebook):
    notebook = open_notebook(code=SLIDERS)
    figure, mouse = notebook.figure(), notebook.page.mouse
    with figure.changes():  # only a drawing from scratch shows the label's new pad
        figure.press("pad", "ArrowRight")
    figure.control("shift").locator(".noUi-handle").hover()
    mouse.down()
    figure.readout("shift").hover()
    figure.expect_text("[2.0]")
    notebook.page.wait_for_timeout(1200)
    assert notebook.evaluate("print(shown._picture.draft)") == "True"
    expect(figure.text("spoken")).not_to_contain_text("[2.0]")
    mouse.up()
    figure.expect_text("[2.0]", "spoken")
    assert axe.violations(notebook.page, ".lecturelib-live") == []


def test_the_form_passes_axe_and_escape_leaves_it(open_notebook):
    code = "from lecturelib import workbench\nworkbench.Form('copper_expansion')"
    page = open_notebook(code=code).page
    form = page.locator(".lecturelib-form")
    form.get_by_role("button", name="Compare").click()
    expect(form).to_contain_text("Results for", timeout=lab.PATIENCE)
    assert axe.violations(page, ".lecturelib-form") == []
    for label in ("or a path", "inputs"):
        cells = page.locator(".jp-Notebook .jp-Cell").count()
        form.get_by_label(label).press("Escape")
        page.keyboard.press("b")  # JupyterLab's key for a new cell
        expect(page.locator(".jp-Notebook .jp-Cell")).to_have_count(cells + 1)


def test_a_figure_says_when_its_kernel_is_shut_down(open_notebook):
    notebook = open_notebook(code=SLIDERS)
    figure = notebook.figure()
    notebook.command("kernelmenu:shutdown")
    figure.expect_text("no kernel", "warning")
    figure.drag_slider("shift", 0.9)
    expect(figure.readout("shift")).to_have_text("−1.0")


def test_a_stored_figure_hides_none_of_the_cells_own_output(browser):
    cell = nbformat.v4.new_code_cell(SLIDERS + "shown")  # two figures in a row
    stored = NotebookClient(
        nbformat.v4.new_notebook(cells=[cell]), store_widget_state=False
    ).execute()
    cell = stored.cells[0]
    cell.outputs = [output for output in cell.outputs if "widget-view" not in str(output)]
    page = browser.new_page()
    page.route("**", lambda request: request.abort())
    page.set_content(HTMLExporter().from_notebook_node(stored)[0])
    expect(page.locator(".jp-OutputArea-child:visible")).to_have_count(5)
    page.close()


def test_a_slow_figure_follows_keys_and_releases(open_notebook):
    figure = open_notebook(
        code=FIGURE.replace(
            "    if trouble:", "    __import__('time').sleep(0.25)\n    if trouble:"
        )
    ).figure()
    figure.press("bandwidth", "ArrowRight")
    figure.expect_text("at 0.733")
    figure.drag_slider("bandwidth", -0.05)
    figure.expect_text("at 0.050")


def test_the_still_picture_takes_over_when_the_kernel_is_gone(open_notebook, server):
    notebook = open_notebook()
    notebook.figure()
    notebook.figure().press("bandwidth", "Control+s")
    saved = server[0] / "test_the_still_picture_takes_over_when_the_kernel_is_gone.ipynb"
    expect(notebook.page.locator(".lm-TabBar-tab.jp-mod-dirty")).to_have_count(0, timeout=30_000)
    assert "widget-view" in saved.read_text(encoding="utf-8")
    notebook.page.evaluate(
        "async () => { await jupyterapp.shell.currentWidget.sessionContext.restartKernel() }"
    )
    expect(stills(notebook)).to_have_count(1)
    expect(notebook.page.locator("canvas.lecturelib-canvas")).to_be_hidden()

    notebook.page.evaluate("async () => { await jupyterapp.serviceManager.sessions.shutdownAll() }")
    notebook.open(server[1](f"lab/tree/{saved.name}"))
    expect(notebook.page.get_by_text("model not found")).to_be_attached(timeout=60_000)
    expect(notebook.page.get_by_text("model not found")).to_be_hidden()
    expect(stills(notebook)).to_have_count(1)
    expect(notebook.page.locator(".lecturelib-still")).to_contain_text("A GP through your points.")

    notebook.run_all()
    figure = notebook.figure()
    with figure.changes():
        figure.press("bandwidth", "ArrowRight")
    expect(stills(notebook)).to_have_count(0)


@pytest.mark.endurance
def test_nothing_piles_up_over_25_runs_and_many_moves(open_notebook):
    census = """
import gc, ipywidgets, matplotlib.figure, psutil
gc.collect()
things = gc.get_objects()
count = lambda kind: sum(issubclass(type(thing), kind) for thing in things)
print(count(matplotlib.figure.Figure), count(ipywidgets.Widget), psutil.Process().memory_info().rss >> 20)
del things
"""
    notebook = open_notebook()
    figures, widgets, _ = notebook.evaluate(census).split()
    for _ in range(25):
        notebook.run_all()
    figure = notebook.figure()
    handle = figure.control("bandwidth").locator(".noUi-handle")
    move = """async (handle, count) => {
        const canvas = handle.closest('.lecturelib-live').querySelector('canvas');
        for (let i = 0; i < count; i++) {
            const painted = new Promise(done => new MutationObserver((_, observer) => {
                observer.disconnect(); done() }).observe(canvas, {attributes: true}));
            const key = i % 40 < 20 ? 'ArrowRight' : 'ArrowLeft';
            handle.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true}));
            await Promise.race([painted, new Promise((_, fail) => setTimeout(fail, 30000))]);
        }
    }"""
    handle.evaluate(move, 40)
    before = int(notebook.evaluate(census).split()[2])
    handle.evaluate(move, int(os.environ.get("LECTURELIB_MOVES", 200)))  # .ci/full makes 2,000
    after = notebook.evaluate(census).split()
    assert after[:2] == [figures, widgets] and int(after[2]) - before < 15


@pytest.mark.parametrize(
    ("lesson", "labels"),
    [
        ("03_locally_weighted_regression", ["bandwidth", "λ", "degree"]),
        ("05_gp_prior", ["bandwidth", "λ", "degree"]),
        ("06_gp_posterior", ["bandwidth", "λ", "degree"]),
    ],
)
def test_the_lessons_main_sliders_redraw(open_notebook, lesson, labels):
    page = open_notebook(f"{lesson}.ipynb").page
    for label in labels:
        having = page.locator(".widget-slider", has_text=label)
        figure = lab.Figure(page, page.locator(".lecturelib-live", has=having).first)
        if figure.control(label).locator("[disabled]").count():
            with figure.changes():
                figure.control("kernel").locator("select").select_option(label="polynomial")
            expect(figure.control(label).locator("[disabled]")).to_have_count(0)
        with figure.changes():
            figure.drag_slider(label, 0.9)
    assert axe.violations(page, ".lecturelib-live, .lecturelib-caption") == []


def test_support_vectors_come_and_go_with_epsilon(open_notebook):
    figure = open_notebook("10_support_vector_regression.ipynb").figure()
    for share, count in [(-0.05, 40), (1.05, 0)]:
        figure.drag_slider("tube ε", share)
        figure.expect_text(re.compile(f"^The fit has {count} support vectors among 40 "))


def test_a_lesson_by_keyboard_alone(browser, server):
    notebook = lab.Notebook(browser, server[1]("lab/tree/06_gp_posterior.ipynb"))
    page, keys = notebook.page, notebook.page.keyboard
    for _ in range(page.locator(".jp-Notebook .jp-Cell").count()):
        keys.press("Shift+Enter")
    expect(page.locator(".lecturelib-live canvas[data-frames]")).to_have_count(
        4, timeout=lab.PATIENCE
    )
    notebook.wait_until_idle()
    keys.press("Escape")
    for _ in range(60):
        keys.press("ArrowUp")

    def tab_to(selector):
        for _ in range(120):
            keys.press("Tab")
            if page.evaluate("selector => document.activeElement.matches(selector)", selector):
                return
        pytest.fail(f"Tab never reaches {selector}")

    for index, selector, key in [
        (0, ".noUi-handle", "ArrowRight"),
        (0, ".lecturelib-buttons button", "Enter"),
        (1, ".noUi-handle[aria-label^=bandwidth]", "ArrowLeft"),
        (1, "select", "ArrowDown"),
        (2, "[type=checkbox]", "Space"),
        (2, "canvas", "Enter"),
    ]:
        tab_to(f".lecturelib-live {selector}")
        with notebook.figure(index).changes():
            keys.press(key)
    tab_to(".jp-MarkdownCell summary")
    keys.press("Enter")
    expect(page.locator("details[open]")).to_have_count(1)
    notebook.close()
