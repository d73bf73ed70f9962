"""Take every control of a live figure through its range. This runs inside a lesson's kernel."""

import re
import sys
import time
from itertools import combinations
from pathlib import Path

import ipywidgets as widgets
import numpy as np
import psutil
from matplotlib.colors import to_hex, to_rgba

from lecturelib import plots
from lecturelib.live import Live
from lecturelib.live.controls import Just, ends, on_a_step


def settings_of(figure, name):
    """The values to try for one control."""
    if name in figure.points:
        x, y, labels = figure.points[name].value
        with_twin = [0, *range(len(x))]
        moved = (x[with_twin], np.append(y[-1], y), labels[with_twin])
        return [(x[:0], y[:0], labels[:0]), (x[:1], y[:1], labels[:1]), moved]
    control = figure.controls[name]
    if isinstance(control, widgets.Dropdown):
        return [o[1] if isinstance(o, tuple) else o for o in control.options]
    if isinstance(control, widgets.Checkbox):
        return [False, True]
    if isinstance(control, widgets.Text):
        return ["", "$x^$ <b>", "zzzzzz"]
    if isinstance(control, widgets.Button):
        return [1, 2]
    return list(ends(control))


def context_of(figure, name):
    """Settings of the other controls under which this one applies."""
    when = figure.only.get(name, {})
    return {other: v[0] if isinstance(v, list) else v for other, v in when.items()}


def slide(figure, values):
    """Like `figure.set`, but by the quick path that a drag takes."""
    figure._board.move(values, quick=True)
    figure._raise_failure()


def press(figure, label):
    next(b for b in figure.widget.children[1].children if b.description == label).click()


def share_of(figure, place):
    """Where a place in data coordinates lies in the picture, from its lower left corner."""
    (use,) = [editor.panel for editor in figure.points.values()] or [figure.drag.get("panel", 0)]
    return figure.panels[use].to_pixels.transform(place) / figure.size


def gesture(figure, *places, release=True):
    """Press at the first place, in data coordinates, move through the others, and release."""
    kinds = ["down", *["move"] * (len(places) - 1), *["up"] * release]
    for kind, place in zip(kinds, [*places, places[-1]], strict=False):
        x, y = share_of(figure, place)
        figure.handle({"kind": kind, "x": x, "y": y, "reach": 0.01})


def preset_trials(figure):
    """Each preset from the start. One that leaves menus alone is tried at their last option too."""
    menus = [name for name, c in figure.controls.items() if isinstance(c, widgets.Dropdown)]
    elsewhere = {name: settings_of(figure, name)[-1] for name in menus}
    for label, values in figure.presets.items():
        yield f"preset {label}", dict(values)
        if isinstance(values, Just) and elsewhere.keys() - values.keys():
            yield f"preset {label} #elsewhere", elsewhere | values


def sweep(figure):
    """Yield (what was done, seconds it took), with the figure showing the result."""
    start = figure.values
    trials = list(preset_trials(figure))
    for name in start:
        for i, value in enumerate(settings_of(figure, name)):
            trials.append((f"{name} #{i}", context_of(figure, name) | {name: value}))
    sliders = [name for name, control in figure.controls.items() if ends(control)]
    if len(sliders) > 1:
        for corner in ([0, 0], [1, 1], [0, 1], [1, 0]):
            values = {n: ends(figure.controls[n])[corner[i % 2]] for i, n in enumerate(sliders)}
            trials.append((f"corner {corner}", values))
    for label, values in [("start", {}), *trials]:
        began = time.perf_counter()
        try:
            slide(figure, start | values)
        except Exception as error:
            raise AssertionError(
                f"{figure.function.__name__} fails at {label}: {values}"
            ) from error
        yield label, time.perf_counter() - began


def contrast(colour, alpha=None):
    """WCAG's ratio between white and a colour that is painted on it."""
    *rgb, alpha = to_rgba(colour, alpha)
    rgb = 1 - alpha * (1 - np.array(rgb))
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    return 1.05 / (linear @ [0.2126, 0.7152, 0.0722] + 0.05)


def alike_in_grey(a, b):
    """Whether two lines differ by colour alone. All the samples' purples mean the same."""
    colours = {"purple" if (c := to_hex(n.get_color())) in plots.SAMPLES else c for n in (a, b)}
    shapes = {(n.get_linestyle(), n.get_marker(), n.get_fillstyle()) for n in (a, b)}
    thin, thick = sorted(n.get_ms() if n.get_ls() == "None" else n.get_lw() for n in (a, b))
    return len(colours) == 2 and len(shapes) == 1 and thick < 1.5 * thin


def hard_to_see(ax):
    """What a reader could miss or mistake in a panel."""
    lines = [line for line in ax.lines if line.get_color() != "white" and len(line.get_xdata())]
    for line in lines:
        if contrast(line.get_color(), line.get_alpha()) < 3:
            yield f"{line.get_label()} is faint"
        if line.get_transform() == ax.get_xaxis_transform() and line.get_color() == plots.FOCUS:
            across = ax.transData.transform([line.get_xdata()[0], ax.get_ylim()[0]])[0]
            if not ax.bbox.x0 + 2 < across < ax.bbox.x1 - 2:
                yield "the query hides at the panel's edge"
    for a, b in combinations(lines, 2):
        if alike_in_grey(a, b):
            yield f"{a.get_label()} and {b.get_label()} differ by colour alone"
    for axis in (ax.xaxis, ax.yaxis):  # the table of numbers would give the position, not the label
        ticks = getattr(axis.get_major_locator(), "locs", [])
        for tick, name in zip(ticks, axis.get_major_formatter().format_ticks(ticks), strict=True):
            if re.fullmatch(r"-?[\d.]+", name) and not np.isclose(float(name), tick):
                yield f"the tick at {tick} reads {name}"


def check_figure(figure):
    name = figure.function.__name__
    assert not figure.error, f"{name} starts with {figure.error}"
    assert len(figure.alt.split()) >= 5, f"{name} needs a docstring, which is its alt text"
    for values in [figure.values, *figure.presets.values()]:
        for key, value in values.items():
            if ends(control := figure.controls.get(key)):
                assert np.isclose(on_a_step(control, value), value, atol=0), (
                    f"the browser would move {key}={value} to a step of the slider"
                )
    first, start, shown = figure.frame, figure.values, {}
    for label, _ in sweep(figure):
        assert not figure.warning, f"{name} warns at {label}: {figure.warning}"
        assert "nan" not in figure.caption.replace(">", " ").replace("<", " ").split(), (
            f"{name}: NaN at {label}"
        )
        for ax in figure._canvas.axes:
            named = [
                a.get_label_text() or a.isDefault_majfmt is False or not len(a.get_majorticklocs())
                for a in (ax.xaxis, ax.yaxis)
            ]
            assert all(named) or not ax.axison, f"{name} has an unlabelled axis at {label}"
            assert not (faults := list(hard_to_see(ax))), f"{name} at {label}: {faults}"
        shown.setdefault(label.split(" #")[0], set()).add((figure.frame, figure.caption))
    captions = {caption for seen in shown.values() for _, caption in seen}
    assert len(captions) > 1, f"{name} needs a caption that changes with it"
    for control in figure.values:
        assert len(shown[control]) > 1, f"{control} changes nothing in {name}"
    slide(figure, start)
    assert figure.frame == first, f"a drag does not return {name} to its first picture"

    # The browser does not call `set`: it changes a widget's value.
    for control_name, control in figure.controls.items():
        if ends(control) and not control.disabled:
            seen = set()
            for value in ends(control):
                control.value = value
                seen.add((figure.frame, figure.caption))
            assert len(seen) > 1, f"moving {control_name} does not redraw {name}"
            figure.reset()
            break


def peak_megabytes():
    """The most memory that this process has held; outside Linux, what it holds now."""
    if sys.platform != "linux":
        return psutil.Process().memory_info().rss / 1e6
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024 / 1e6


def figures_in(namespace):
    return list({id(v): v for v in list(namespace.values()) if isinstance(v, Live)}.values())
