"""Painting over a cached background must give what drawing from scratch gives."""

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg

from lecturelib import plots
from lecturelib.live.canvas import Canvas

x = np.linspace(0.1, 5, 30)
SCENES = {
    "fixed axes": lambda ax, v: (
        plots.band(ax, x, np.sin(v * x), x / 9),
        ax.set(xlim=(0, 5), ylim=(-3, 3)),
    ),
    "autoscale and colour cycle": lambda ax, v: [ax.plot(x, v * x**k) for k in range(v)],
    "limits only sometimes": lambda ax, v: (ax.plot(x, x), v == 2 and ax.set_xlim(9, -9)),
    "titles only sometimes": lambda ax, v: v == 2 and ax.set(title="t", xlabel="x", ylabel="y"),
    "label colour": lambda ax, v: ax.set_xlabel("x", **({"color": "red"} if v == 2 else {})),
    "label weight": lambda ax, v: ax.set_title("x", **({"fontweight": "bold"} if v == 2 else {})),
    "log only sometimes": lambda ax, v: (ax.semilogy if v == 2 else ax.plot)(x, x**v),
    "always log": lambda ax, v: ax.loglog(x, x**v),
    "symlog": lambda ax, v: (ax.set_yscale("symlog", linthresh=v), ax.set_ylim(-9, 9)),
    "ticks": lambda ax, v: v > 1 and ax.set_xticks([0, 1], [f"a{v}", "b"]),
    "tick spacing": lambda ax, v: ax.xaxis.set_major_locator(mpl.ticker.MultipleLocator(v / 10)),
    "tick format": lambda ax, v: ax.xaxis.set_major_formatter(lambda t, _: f"{t * v:.1f}"),
    "tick bins": lambda ax, v: v == 2 and ax.locator_params(nbins=2),
    "tick style": lambda ax, v: v == 2 and ax.ticklabel_format(scilimits=(5, 6)),
    "legend text": lambda ax, v: ax.plot(x, x, label=f"ℓ = {v}") if v > 1 else ax.plot(x, x),
    "legend colour": lambda ax, v: ax.plot(x, x, color=f"C{v}", label="line"),
    "own legend": lambda ax, v: (ax.plot(x, x, label=str(v)), ax.legend()),
    "image then line": lambda ax, v: plots.gram(ax, np.outer(x, x)) if v == 2 else ax.plot(x, x),
    "colour bar": lambda ax, v: ax.figure.colorbar(ax.imshow(v * np.outer(x, x))),
    "twin": lambda ax, v: ax.twinx().plot(x, v * x),
    "grid only sometimes": lambda ax, v: v == 2 and ax.grid(),
    "categories": lambda ax, v: ax.bar(list("abcd")[v:], 1, label="bars"),
    "bars, text and contours": lambda ax, v: (
        ax.bar(x, v),
        ax.text(v, 1, "t"),
        ax.contour(np.outer(x, x) * v),
    ),
    "axis off": lambda ax, v: v == 2 and ax.axis("off"),
    "suptitle": lambda ax, v: v == 2 and ax.figure.suptitle("all"),
    "cleared": lambda ax, v: (ax.clear(), ax.plot(x, v * x)),
    "spine moved": lambda ax, v: v == 2 and ax.spines["left"].set_position("center"),
}


def picture(canvas, scene, value):
    canvas.draw(lambda ax: scene(ax, value))
    return np.array(canvas.render().convert("RGB"), dtype=int)


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_a_redraw_equals_a_drawing_from_scratch(scene):
    canvas = Canvas(1, (400, 220), None)
    fresh = {value: picture(Canvas(1, (400, 220), None), scene, value) for value in (1, 2, 3)}
    for value in (1, 2, 3, 2, 1):
        redrawn = picture(canvas, scene, value)
        assert np.array_equal(redrawn, fresh[value]), value
    with mpl.rc_context(plots.STYLE):
        whole = FigureCanvasAgg(canvas.figure)
        whole.draw()
    # Ticks lie under the data here and over it in matplotlib's order: a few pixels at the edge.
    assert np.mean(np.abs(np.asarray(whole.buffer_rgba())[..., :3] - redrawn) > 8) < 5e-4


def test_the_background_is_drawn_once_while_the_axes_stay_still(monkeypatch):
    draws, draw = [], FigureCanvasAgg.draw
    monkeypatch.setattr(FigureCanvasAgg, "draw", lambda self: draws.append(draw(self)))
    canvas = Canvas(1, (400, 220), None)

    def scene(ax, value):
        SCENES["fixed axes"](ax, value)
        ax.set_xscale("log")
        ax.set_xticks([1, 2], ["one", "two"])

    assert len({picture(canvas, scene, value).tobytes() for value in range(5)}) == 5
    assert len(draws) == 1


def test_the_legend_shows_its_lines():
    canvas = Canvas(1, (400, 220), None)
    legend_strip = picture(canvas, lambda ax, _: ax.plot(x, x, color="red", label="line"), 0)[-20:]
    assert (legend_strip == [255, 0, 0]).all(axis=-1).any()
