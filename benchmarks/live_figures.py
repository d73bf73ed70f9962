"""One GP posterior scene, drawn five ways in JupyterLab: key to pixels, and frames in a drag.

It runs in a plain `jupyter lab`, and then under `lecturelib start`, and then on the static site
and in its lab. Needs the `test`, `site` and `benchmark` extras, Chromium, and one `run.py site`.
"""

import math
import statistics
import sys
import tempfile
import time
from datetime import date
from pathlib import Path
from typing import Any

import nbformat
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tests/support"))
import lab
import reader
from browser_lab import Lab

from tools.site.build import build
from tools.site.course.file import course_of

SCENE = """
import ipywidgets as widgets, numpy as np
from lecturelib import GaussianProcess, datasets, kernels, plots
x, y = datasets.wave(10)
grid = np.linspace(-5, 5, 200)
control = widgets.FloatLogSlider(0.5, min=-1.3, max=0.7, step=0.02, description="bandwidth")

def posterior(bandwidth):
    gp = GaussianProcess(kernels.SquaredExponential(bandwidth)).fit(x, y)
    return *gp.predict(grid, return_std=True), gp.sample(grid, 3, random_state=0)

def draw(ax, bandwidth):
    mean, std, samples = posterior(bandwidth)
    plots.data(ax, x, y)
    plots.band(ax, grid, mean, std)
    plots.samples(ax, grid, samples)
    ax.set(xlim=(-5, 5), ylim=(-3, 3), xlabel="x", ylabel="y")
"""
WAYS = {
    "lecturelib": """
from lecturelib.live import live, log_slider
draw = live(bandwidth=log_slider(0.05, 5, value=0.5, label="bandwidth"))(draw)
""",
    "interact, inline": """
import matplotlib.pyplot as plt
@widgets.interact(bandwidth=control)
def figure(bandwidth):
    ax = plt.subplots(figsize=(7.6, 3.2))[1]
    draw(ax, bandwidth)
    ax.legend(loc="lower left")
    plt.show()
""",
    "ipympl": """
%matplotlib widget
import matplotlib.pyplot as plt
with plt.ioff():
    figure, ax = plt.subplots(figsize=(7.6, 3.2))
draw(ax, control.value)
ax.legend(loc="lower left")
def update(change):
    for artist in [*ax.lines, *ax.collections]:
        artist.remove()
    draw(ax, change.new)
    figure.canvas.draw_idle()
control.observe(update, "value")
widgets.VBox([control, figure.canvas])
""",
    "bqplot": """
import bqplot as bq
scales = {"x": bq.LinearScale(min=-5, max=5), "y": bq.LinearScale(min=-3, max=3)}
lines = bq.Lines(x=grid, scales=scales)
band = bq.Lines(x=grid, scales=scales, fill="between", fill_opacities=[0.2], stroke_width=0)
def update(_):
    mean, std, samples = posterior(control.value)
    band.y, lines.y = [mean - 2 * std, mean + 2 * std], [mean, *samples.T]
update(None)
control.observe(update, "value")
axes = [bq.Axis(scale=scales["x"]), bq.Axis(scale=scales["y"], orientation="vertical")]
marks = [band, lines, bq.Scatter(x=x, y=y, scales=scales)]
widgets.VBox([control, bq.Figure(marks=marks, axes=axes, layout={"width": "760px", "height": "320px"})])
""",
    "a label only": """
label = widgets.Label("0.5").add_class("readout")
control.observe(lambda change: setattr(label, "value", str(change.new)), "value")
widgets.VBox([control, label])
""",
}
# On every animation frame, note what the output shows. Canvases and images are read the same way.
WATCH = """selector => {
    const probe = new OffscreenCanvas(24, 12).getContext('2d', {willReadFrequently: true});
    const output = document.querySelector(selector);
    const look = () => {
        const path = [...output.querySelectorAll('path.line')].at(-1);
        if (path) return path.getAttribute('d');
        if (output.querySelector('.readout')) return output.querySelector('.readout').textContent;
        const picture = [...output.querySelectorAll('canvas, img')].find(node => node.offsetWidth);
        if (!picture || picture.complete === false) return null;
        probe.clearRect(0, 0, 24, 12);
        probe.drawImage(picture, 0, 0, 24, 12);
        const pixels = probe.getImageData(0, 0, 24, 12).data;
        return new Set(pixels).size > 2 ? pixels.join() : null;
    };
    window.log = {key: 0, changes: [], blank: 0};
    addEventListener('keydown', () => { log.key = performance.now(); log.changes = [] }, true);
    let last = look();
    const tick = () => {
        const now = look();
        if (now === null) log.blank++;
        else if (now !== last) { log.changes.push(performance.now()); last = now }
        requestAnimationFrame(tick);
    };
    tick();
}"""
OUTPUT = ".jp-Notebook .jp-CodeCell:last-of-type .jp-OutputArea"
PRESSES, DRAG_SECONDS = 30, 5


def key_to_pixels(page: Any, handle: Any) -> float:
    delays = []
    for i in range(PRESSES + 3):
        handle.press("ArrowRight" if i % 10 < 5 else "ArrowLeft")
        page.wait_for_timeout(450)
        page.wait_for_function("log.changes.length")
        delays.append(page.evaluate("log.changes[0] - log.key"))
    return statistics.median(delays[3:])


def drag(page: Any, track: dict[str, float], height: float) -> float:
    """Move the mouse to and fro along a slider. Returns the seconds that it took."""
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < DRAG_SECONDS:
        share = 0.05 + 0.9 * abs(math.asin(math.sin(2 * elapsed + 0.8))) / (math.pi / 2)
        page.mouse.move(track["x"] + share * track["width"], height)
    return elapsed


def measure(browser: Any, url: str) -> dict[str, float]:
    notebook, received = lab.Notebook(browser), []
    page = notebook.page
    page.on("websocket", lambda ws: ws.on("framereceived", lambda data: received.append(len(data))))
    notebook.open(url)
    notebook.run_all()
    kernel = psutil.Process(int(notebook.evaluate("import os; print(os.getpid())")))
    handle = page.locator(".noUi-handle")
    handle.evaluate("node => node.scrollIntoView({block: 'start'})")
    page.wait_for_timeout(3000)
    page.evaluate(WATCH, OUTPUT)

    delay = key_to_pixels(page, handle)

    track, grip = page.locator(".noUi-base").bounding_box(), handle.bounding_box()
    height = grip["y"] + grip["height"] / 2
    page.mouse.move(grip["x"] + grip["width"] / 2, height)
    page.mouse.down()
    page.evaluate("log.changes = []")
    received.clear()
    server = kernel.parent()
    cpu = -sum(sum(process.cpu_times()[:2]) for process in (kernel, server))
    elapsed = drag(page, track, height)
    frames, traffic = page.evaluate("log.changes.length"), sum(received)
    cpu += sum(sum(process.cpu_times()[:2]) for process in (kernel, server))
    page.mouse.up()
    result = {
        "Key to pixels, ms": delay,
        "Frames/s": frames / elapsed,
        "Blank frames": page.evaluate("log.blank"),
        "kB a frame": traffic / frames / 1e3,
        "Server CPU, %": 100 * cpu / elapsed,
        "Kernel, MB": kernel.memory_info().rss / 1e6,
        "Server, MB": server.memory_info().rss / 1e6,
    }
    notebook.close()
    return result


def on_the_site(browser: Any, notebook: Path) -> dict[str, float]:
    """Key to pixels for the same notebook, built into a static site."""
    build(course_of([notebook], date.today()), notebook.parent / "site")
    with (
        reader.served(notebook.parent / "site") as top,
        reader.visit(browser, top, f"{notebook.stem}.html") as page,
    ):
        slider = page.locator("[type=range]")
        slider.evaluate("node => node.scrollIntoView({block: 'start'})")
        page.wait_for_timeout(3000)
        page.evaluate(WATCH, ".picture")
        delays = {"A drawn frame": key_to_pixels(page, slider)}
        page.evaluate("Frames.prototype.exact = () => undefined")
        reader.Player(page, "draw").type("bandwidth", 0.55)
        delays["A computed frame"] = key_to_pixels(page, slider)

        student = Lab(page, top)
        student.follow_link(notebook.name)
        student.close_the_help()
        student.wait_for_the_last_cell()
        student.figure()
        page.evaluate(WATCH, OUTPUT)
        return delays | {"The lab": key_to_pixels(page, page.locator(".noUi-handle"))}


def compare(ways: list[str], command: tuple[str, ...]) -> None:
    results, static = {}, {}
    with (
        tempfile.TemporaryDirectory() as folder,
        lab.jupyter_lab(folder, command, lab.PLAIN) as url,
        lab.chromium() as browser,
    ):
        for i, way in enumerate(ways):
            cells = [nbformat.v4.new_code_cell(code) for code in (SCENE, WAYS[way].strip())]
            metadata = {
                "kernelspec": {"name": "python3", "display_name": "Python 3"},
                "language_info": {"name": "python"},
            }
            nbformat.write(
                nbformat.v4.new_notebook(cells=cells, metadata=metadata), f"{folder}/{i}.ipynb"
            )
            results[way] = measure(browser, url(f"lab/tree/{i}.ipynb"))
            if way == "lecturelib" and command == lab.LECTURELIB_START:
                static = on_the_site(browser, Path(folder, f"{i}.ipynb").resolve())
    columns = list(results[ways[0]])
    print("| Way |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 1) + "|")
    for way, row in results.items():
        print(
            f"| {way} |", " | ".join(f"{v:.{int(k == 'Frames/s')}f}" for k, v in row.items()), "|"
        )
    ours = results[ways[0]]
    for way in ways[1:]:
        sooner, frames = (results[way][column] / ours[column] for column in columns[:2])
        print(f"Against {way}: {sooner:.2f} times sooner, {1 / frames:.2f} times the frames.")
    for place, delay in static.items():
        ratios = (f"{results[way][columns[0]] / delay:.2f} times sooner than {way}" for way in ways)
        print(f"{place}, at {delay:.0f} ms: {'; '.join(ratios)}.")


if __name__ == "__main__":
    for command in (lab.JUPYTER_LAB, lab.LECTURELIB_START):
        print("\npython", *command[1:])
        compare(sys.argv[1:] or list(WAYS), command)
