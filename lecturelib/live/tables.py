"""The numbers in a picture, as short HTML tables. They are read from the artists that were drawn."""

import html
import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..contract import Array
from .canvas import look
from .outputs import table_html

ROWS, MOST_POINTS = 11, 25


def reading(axis: Any, value: float) -> str:
    """A position on an axis: the name of its tick, or the digits that the picture can show."""
    named = axis.have_units() or hasattr(axis.get_major_locator(), "locs")
    if named and value in (ticks := list(axis.get_majorticklocs())):
        return axis.get_major_formatter().format_ticks(ticks)[ticks.index(value)] or f"{value:g}"
    decimals = max(0, 3 - round(math.log10(abs(np.ptp(axis.get_view_interval())))))
    digits = f"z.{decimals}f" if axis.get_scale() == "linear" else "z.3g"
    return format(value, digits) if np.isfinite(value) else "any" if np.isinf(value) else "none"


def _some(count: int, most: int) -> Array:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def _series(ax: Any) -> Iterator[tuple[Any, str, Array, bool]]:
    """Each artist, words to follow its name, its (x, y) rows, and whether y is a curve over x."""
    rules = ax.get_yaxis_transform(), ax.get_xaxis_transform()  # of axhline and axvline
    for line in ax.lines:
        xy, joined = line.get_xydata(), line.get_linestyle() != "None"
        pieces = [p[np.isfinite(p).all(1)] for p in np.split(xy, np.where(np.isnan(xy[:, 0]))[0])]
        pieces = [piece for piece in pieces if len(piece)]
        of_data = [line.get_transform() != across for across in rules]
        if not all(of_data):
            if not line.get_label().startswith("_"):
                yield line, "", np.where(of_data, xy[:1], np.inf), False
        elif not joined or (line.get_marker() != "None" and len(xy) <= MOST_POINTS):
            yield line, "", xy, False
        elif all((np.diff(piece[:, 0]) > 0).all() for piece in pieces):
            for i in _some(len(pieces), 3):
                yield line, f", {i + 1} of {len(pieces)}" * (len(pieces) > 1), pieces[i], True
        else:
            yield line, ", along the line", xy, False
    for group in ax.collections:
        if group.get_offset_transform() == ax.transData:
            yield group, "", np.asarray(group.get_offsets()), False
        elif hasattr(group, "set_verts") and group.get_paths():  # a band
            xy = np.vstack([path.vertices for path in group.get_paths()])
            for words, sign in [(", lower edge", 1), (", upper edge", -1)]:
                ordered = xy[np.argsort(sign * xy[:, 1])]
                yield group, words, ordered[np.unique(ordered[:, 0], return_index=True)[1]], True
    for bars in (bars for bars in ax.containers if hasattr(bars, "datavalues") and len(bars)):
        xy = np.array([bar.get_center() for bar in bars]).round(12)
        xy[:, int(bars.orientation == "vertical")] = bars.datavalues
        yield bars, "", xy, False


def _tables(ax: Any, labels: dict[str, str]) -> Iterator[tuple[str, list[str], Any]]:
    """The title, header and rows of each table for one panel. Its curves share one."""
    X, Y, names = ax.xaxis, ax.yaxis, [ax.get_xlabel() or "x", ax.get_ylabel() or "y"]
    (left, right), scale = sorted(ax.get_xlim()), X.get_transform()
    curves: dict[str, tuple[Array, Array]] = {}
    for artist, words, xy, is_curve in _series(ax):
        name, xy = artist.get_label() or "_", xy[~np.isnan(xy).any(axis=1)]
        name = (labels.get(repr(look(artist)), names[1]) if name[0] == "_" else name) + words
        if is_curve and len(seen := xy[(left <= xy[:, 0]) & (xy[:, 0] <= right)]):
            curves.setdefault(f"another {name}" if name in curves else name, (xy, seen))
        elif rows := [[reading(X, x), reading(Y, y)] for x, y in xy[_some(len(xy), MOST_POINTS)]]:
            yield name + f" ({len(rows)} of {len(xy)} points)" * (len(rows) < len(xy)), names, rows
    if curves:
        x = np.concatenate([xy[:, 0] for xy, _ in curves.values()]).clip(left, right)
        first, last = scale.transform(np.array([x.min(), x.max()]))
        along = scale.inverted().transform(np.linspace(first, last, ROWS)).clip(x.min(), x.max())
        columns = [[reading(X, x) for x in along] + ["lowest", "highest"]]
        for xy, seen in curves.values():
            column = [reading(Y, y) for y in np.interp(along, xy[:, 0], xy[:, 1], np.nan, np.nan)]
            extremes = seen[[find(seen[:, 1].round(9)) for find in (np.argmin, np.argmax)]]
            columns.append(column + [f"{reading(Y, y)} at {reading(X, x)}" for x, y in extremes])
        yield f"{names[1]} against {names[0]}", [names[0], *curves], zip(*columns, strict=True)
    for image in (image for image in ax.images if image.get_array().ndim == 2):
        z, (x0, x1, y0, y1) = image.get_array().filled(np.nan).round(6), image.get_extent()
        x = np.linspace(x0, x1, 2 * z.shape[1] + 1)[1::2]
        y = np.linspace(y0, y1, 2 * len(z) + 1)[1::2][:: -1 if image.origin == "upper" else 1]
        down, over = _some(len(y), 9), _some(len(x), 9)
        rows = [[reading(Y, y[i]), *(f"{value:z.3g}" for value in z[i, over])] for i in down]
        yield f"matrix, {names[0]} across", [names[1], *(reading(X, at) for at in x[over])], rows


def numbers_html(axes: Sequence[Any]) -> str:
    """Tables of what each panel shows. An unlabelled line is named after one that looks the same."""
    found, lines = [], [line for ax in axes for line in ax.lines if line.get_label()[:1] != "_"]
    labels = {repr(look(line)): line.get_label() for line in lines}
    for i, ax in enumerate(axes, start=1):
        where = "".join(f"{s}: " for s in [f"Panel {i}" * (len(axes) > 1), ax.get_title()] if s)
        for title, header, rows in _tables(ax, labels) if ax.axison else []:
            found.append(table_html(header, rows, html.escape, where + title))
    return "".join(found).replace("\\$", "$")
