"""The pictures that recur in the lessons, and the course's colours. A colour has one meaning."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib import rcsetup
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D, ScaledTranslation

from .contract import Array

# After Okabe and Ito's palette for colour-blind readers, darkened to a contrast of 3:1 with white.
DATA = "#1a1a1a"  # black: training data
FIT = "#0072B2"  # blue: the model's prediction, and its band
RIVAL = "#C67300"  # orange: what it is compared with
FOCUS = "#CC3311"  # red: the query, the support vectors, the current setting
HELD_OUT = "#009E73"  # green: test data and test error
TRUTH = "#7f7f7f"  # grey: the function that simulated data came from, and reference lines
PARTS = "#C2669A"  # pink: basis functions, local fits and other parts of a model
SAMPLES = ["#762a83", "#a476d1", "#40004b", "#8c5fd0", "#9970ab"]  # purples: random functions
CLASSES = [(RIVAL, "^"), (FIT, "o"), (HELD_OUT, "s")]  # colour and marker, in sorted class order
SIGNED = LinearSegmentedColormap.from_list("signed", ["#8c510a", "white", "#08306b"])

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#555555",
    "axes.facecolor": "white",
    "figure.facecolor": "white",
    "axes.prop_cycle": rcsetup.cycler(color=[FIT, RIVAL, HELD_OUT, PARTS, FOCUS, "#3A93C9", TRUTH]),
    "lines.linewidth": 1.8,
    "image.interpolation": "nearest",
}


def as_text(label: Any) -> str:
    """A user's text, escaped so that matplotlib does not read $…$ as mathematics."""
    return str(label).replace("$", r"\$")


def data(ax: Axes, x: Any, y: Any, label: str | None = "data", **style: Any) -> None:
    """Training points, as black dots."""
    look: Any = {"color": DATA, "markersize": 4.5 if len(x) < 150 else 2.5, "zorder": 4} | style
    ax.plot(x, y, "o", markeredgewidth=0, label=label, **look)


def held_out(ax: Axes, x: Any, y: Any, label: str | None = "held out", **style: Any) -> None:
    """Test points, as green crosses."""
    look: Any = {"color": HELD_OUT, "markersize": 4.5 if len(x) < 150 else 3, "zorder": 3} | style
    ax.plot(x, y, "x", label=label, **look)


def truth(ax: Axes, x: Any, y: Any, label: str | None = "true function") -> None:
    """The function behind simulated data, as a grey dashed line."""
    ax.plot(x, y, "--", color=TRUTH, linewidth=1.2, label=label)


def band(
    ax: Axes,
    x: Any,
    mean: Array,
    std: Array,
    of: str = "f",
    label: str | None = "mean",
    color: str = FIT,
) -> None:
    """A mean with two standard deviations either side. `of` says whose they are: "f" or "y"."""
    low, high = mean - 2 * std, mean + 2 * std
    ax.plot(x, mean, color=color, label=label, zorder=3)
    ax.fill_between(x, low, high, fc=(color, 0.2), ec=color, lw=0.7, label=f"{of} ± 2 sd")


def samples(
    ax: Axes, x: Any, functions: Array, label: str | None = "samples", **style: Any
) -> None:
    """The columns of `functions`, as thin purple lines."""
    for i, f in enumerate(functions.T):
        look: Any = {"color": SAMPLES[i % len(SAMPLES)], "linewidth": 1.1} | style
        ax.plot(x, f, label=label if i == 0 else None, **look)


def curves(ax: Axes, x: Any, columns: Array, label: str | None = None, **style: Any) -> None:
    """Many parts of a model, as thin pink lines. One line with gaps draws far faster than many."""
    gap = np.full((1, columns.shape[1]), np.nan)
    look: Any = {"color": PARTS, "linewidth": 0.9} | style
    along = np.tile(np.append(x, np.nan), columns.shape[1])
    ax.plot(along, np.vstack([columns, gap]).T.ravel(), label=label, **look)


def query(ax: Axes, x: float, label: str | None = "query") -> None:
    """A position on the horizontal axis, as a red dotted line."""
    ax.axvline(x, color=FOCUS, linestyle=":", linewidth=1.4, label=label)


def ring(ax: Axes, x: Any, y: Any, label: str | None = "support vectors") -> None:
    """Red rings around chosen points."""
    ax.plot(x, y, "o", ms=10.5, mew=1.3, color=FOCUS, fillstyle="none", label=label, zorder=5)


def stems(ax: Axes, x: Any, heights: Any, label: str | None = None, color: str = FIT) -> None:
    """One number for each point, such as α or a weight, as a line up or down from zero."""
    ax.axhline(0, color=TRUTH, linewidth=0.6)
    ax.vlines(x, 0, heights, color=color, linewidth=1.2)
    ax.plot(x, heights, "o", color=color, markersize=2.5, label=label)


def gram(ax: Axes, K: Array, x: Any = None, limit: float | None = None) -> None:
    """A matrix: white is 0, dark blue is `limit` (the largest size, unless given), brown is −limit.

    `x` gives evenly spaced positions for the rows; without it they are numbered.
    """
    limit = limit or float(np.abs(K).max()) or 1.0
    extent = None
    if x is not None:
        half = (x[-1] - x[0]) / max(2 * len(x) - 2, 1) or 0.5  # a position is a cell's middle
        extent = (x[0] - half, x[-1] + half, x[-1] + half, x[0] - half)
    ax.imshow(K, cmap=SIGNED, vmin=-limit, vmax=limit, extent=extent, interpolation_stage="data")


def classes(ax: Axes, X: Array, labels: Any, names: Sequence[Any] | None = None) -> None:
    """Points in the plane, with a colour and a marker for each of `names` (or the sorted labels)."""
    labels = np.asarray(labels)
    look: Any = {"markeredgecolor": "white", "markeredgewidth": 0.5, "zorder": 4}
    for name, (color, marker) in zip(names or np.unique(labels), CLASSES, strict=False):
        ax.plot(*np.asarray(X)[labels == name].T, marker, color=color, label=as_text(name), **look)


def _surface(
    function: Callable[[Array], Array],
    xlim: Sequence[float],
    ylim: Sequence[float],
    levels: Sequence[float],
) -> tuple[Array, Array, Array]:
    """A function on a fine grid. To save time, it is exact only in coarse cells that a level crosses."""
    cells, split = 64, 3
    u, v = np.meshgrid(*(np.linspace(low, high, cells * split + 1) for low, high in (xlim, ylim)))
    xy = np.stack([u, v], axis=-1)
    coarse = function(xy[::split, ::split].reshape(-1, 2)).reshape(cells + 1, cells + 1)
    f = coarse.repeat(split, axis=0).repeat(split, axis=1)[: len(u), : len(u)]

    zone = np.digitize(coarse, levels, right=True)  # as contourpy counts a tie
    corners = np.array([zone[:-1, :-1], zone[:-1, 1:], zone[1:, :-1], zone[1:, 1:]])
    exact = np.zeros(f.shape, dtype=bool)
    for row, column in split * np.argwhere(np.ptp(corners, axis=0)):
        exact[max(row - 1, 0) : row + split + 2, max(column - 1, 0) : column + split + 2] = True
    if exact.any():
        f[exact] = function(xy[exact])
    return u, v, f


def boundary(
    ax: Axes, model: Any, xlim: Sequence[float], ylim: Sequence[float], margins: bool = True
) -> None:
    """A two-class model's regions, its boundary f = 0 and, dashed, its margins f = ±1."""
    u, v, f = _surface(model.decision_function, xlim, ylim, [-1, 0, 1] if margins else [0])
    relief(u, v, f, [-np.inf, 0, np.inf], ["#fcf0d9", "#dcebf4"])(ax)
    ax.set(xlim=xlim, ylim=ylim)
    contour(ax, u, v, f, [0], label="boundary f = 0")
    if margins:
        contour(ax, u, v, f, [-1, 1], linestyle="--", linewidth=0.9, label="f = ±1")


def contour(ax: Axes, x: Array, y: Array, z: Array, levels: Sequence[float], **style: Any) -> None:
    """Where z equals each of `levels`, as one line. `ax.contour` takes several times as long."""
    contours = contour_generator(x, y, z, line_type="ChunkCombinedNan")
    pieces: list[Any] = [contours.lines(level)[0][0] for level in levels]
    gap = [[np.nan, np.nan]]
    xy = np.vstack([gap, *(np.vstack([piece, gap]) for piece in pieces if piece is not None)])
    ax.plot(*xy.T, **dict[str, Any](color=DATA, linewidth=1.6) | style)


def relief(x: Array, y: Array, z: Array, levels: Any, colors: Any = None) -> Callable[[Axes], Any]:
    """Filled contours, darker where z is higher, worked out once. Call the result on axes to draw it."""
    contours = contour_generator(x, y, z, fill_type="ChunkCombinedCode")
    bands: list[Any] = [contours.filled(low, high) for low, high in pairwise(levels)]
    shapes = [Path(np.empty((0, 2)) if xy is None else xy, codes) for (xy,), (codes,) in bands]
    greys = [(shade,) * 3 for shade in np.linspace(0.97, 0.43, len(shapes))]
    look: Any = {"facecolors": colors or greys, "linewidths": 0, "antialiaseds": False}
    return lambda ax: ax.add_collection(PathCollection(shapes, **look), autolim=False)


@lru_cache(1000)
def _outline(text: str, ha: str) -> Path:
    path = TextPath((0, -3), as_text(text), size=9)
    shift = 7 if ha == "left" else -7 - path.vertices[:, 0].max(initial=0)
    return path.transformed(Affine2D().translate(shift, 0).scale(1 / 72))


def beside(ax: Axes, x: float, y: float, text: str, ha: str = "left") -> None:
    """A label that starts ("left") or ends ("right") at a point. Far quicker than `ax.text`."""
    at = ax.figure.dpi_scale_trans + ScaledTranslation(x, y, ax.transData)  # type: ignore[arg-type]
    ax.add_artist(PathPatch(_outline(text, ha), transform=at, color=DATA, linewidth=0, snap=False))
