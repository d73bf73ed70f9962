"""Redraw a matplotlib figure quickly: paint the data over a cached picture of everything else."""

import io
from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import TightLayoutEngine
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, Transform
from PIL import Image

from ..contract import Array
from ..plots import STYLE

DPI = 100  # at scale 1, so that a size in pixels is 100 times the size in inches


def _data_artists(ax: Axes) -> list[Artist]:
    kinds = ["images", "collections", "patches", "lines", "texts", "tables", "artists"]
    own = {id(artist) for kind in kinds for artist in getattr(ax, kind)}
    legend: list[Artist] = [ax.legend_] if ax.legend_ else []
    return [artist for artist in ax.get_children() if id(artist) in own] + legend


def _foreground(ax: Axes) -> list[Artist]:
    artists = [*_data_artists(ax), *(ax.spines.values() if ax.axison else [])]
    return sorted(filter(Artist.get_visible, artists), key=Artist.get_zorder)


def _settings(part: Any, depth: int = 2) -> Any:
    """What a tick locator, a formatter or a scale holds, in a form that can be compared."""
    if isinstance(part, np.ndarray):
        return part.tolist()
    if isinstance(part, partial):  # named ticks
        return repr(part.args)
    if isinstance(part, FunctionType):  # it may answer differently next time, so it equals nothing
        return object()
    if not hasattr(part, "__dict__"):
        return part
    own = vars(part).items() if depth else []
    passed_over = ("axis", "_parents", "_invalid")
    return type(part), [_settings(v, depth - 1) for k, v in own if k not in passed_over]


def _font(text: Text) -> Any:
    return text.get_color(), text.get_rotation(), hash(text.get_fontproperties())


def look(artist: Any) -> list[Any]:
    """What a legend would show of an artist."""
    artist = artist[0] if isinstance(artist, tuple) and artist else artist
    names = ["facecolor", "edgecolor", "color", "linestyle", "linewidth", "marker", "markersize"]
    getters = [getattr(artist, f"get_{name}", None) for name in [*names, "alpha"]]
    values = [get() for get in getters if get]
    return [v[:1].tolist() if isinstance(v, np.ndarray) else v for v in values]


class Panel(NamedTuple):
    """Where a panel lies in a picture at scale 1. It stays valid when a later drawing fails."""

    box: Bbox
    to_pixels: Transform

    def position(self, pixel: Array) -> Array:
        """The data coordinates of a pixel, kept inside the panel."""
        return self.to_pixels.inverted().transform(np.clip(pixel, self.box.min, self.box.max))


class Canvas:
    """One Agg figure, outside pyplot, that a function draws into again and again."""

    def __init__(
        self, panels: int | tuple[int, int], size: tuple[int, int], widths: Sequence[float] | None
    ) -> None:
        self.grid = (1, panels) if isinstance(panels, int) else panels
        self.size, self.widths = size, widths
        self._agg = FigureCanvasAgg()
        self._reusable = False
        self._background: Any = None
        self._background_of: Any = None
        self.axes: list[Axes] = []

    def draw(self, function: Callable[[Any], Any], afresh: bool = False) -> Any:
        """Call `function` with empty axes, and return what it returns.

        Emptied axes are quick, but keep any setting that this module does not know of.
        `afresh` makes new ones.
        """
        self._reusable &= not afresh
        with mpl.rc_context(STYLE):
            try:
                for ax in self.axes if self._reusable else []:
                    self._empty(ax)
            except AttributeError:  # a later matplotlib has moved one of the private parts it uses
                self._reusable = False
            if not self._reusable:
                self._rebuild()
            self._reusable = False
            result = function(self.axes[0] if len(self.axes) == 1 else np.array(self.axes, object))
            # What `_empty` cannot undo (a colour bar, a grid, dates) gets a new figure every time.
            self._reusable = self._structure() == self._pristine
        return result

    def _rebuild(self) -> None:
        self.figure = Figure(figsize=(self.size[0] / DPI, self.size[1] / DPI), dpi=DPI)
        # Old figures wait for the garbage collector, so they must not each hold a buffer of pixels.
        self._agg.figure = self.figure
        self.figure.set_canvas(self._agg)
        grid = self.figure.subplots(*self.grid, width_ratios=self.widths, squeeze=False)
        self.axes = list(grid.flat)
        self._legend: Artist | None = None
        self._pristine, self._background_of = self._structure(), None

    @staticmethod
    def _empty(ax: Any) -> None:
        """Undo a drawing, at a fraction of the cost of `ax.clear()`."""
        for artist in _data_artists(ax):
            artist.remove()
        ax.containers.clear()
        ax.set_prop_cycle(None)
        for title in (ax.title, ax._left_title, ax._right_title, ax.xaxis.label, ax.yaxis.label):
            title.set_text("")
        for axis, name in ((ax.xaxis, "x"), (ax.yaxis, "y")):
            if axis.get_scale() != "linear":
                getattr(ax, f"set_{name}scale")("linear")
            axis._scale.set_default_locators_and_formatters(axis)
            axis.isDefault_majloc = axis.isDefault_majfmt = True
            axis.isDefault_minloc = axis.isDefault_minfmt = True
        ax.dataLim.set_points(Bbox.null().get_points())
        ax.dataLim._minpos[:] = np.inf
        ax.ignore_existing_data_limits = True
        ax.set_xlim(0, 1, auto=True)
        ax.set_ylim(0, 1, auto=True)
        ax._tight = False
        ax.set_aspect("auto")
        ax.set_axis_on()

    def _structure(self) -> list[Any]:
        """All that a function may change and `_empty` does not change back."""
        found: list[Any] = [id(c) for c in self.figure.get_children() if c is not self._legend]
        found.append(self.figure.get_facecolor())
        for ax in self.axes:
            found += [len(ax.child_axes), ax.get_facecolor(), ax.margins(), _font(ax.title)]
            found += [ax.get_box_aspect(), ax.get_adjustable(), ax.get_frame_on()]
            found += [len(ax.get_shared_x_axes().get_siblings(ax))]
            found += [len(ax.get_shared_y_axes().get_siblings(ax))]
            for spine in ax.spines.values():
                found += [spine.get_visible(), spine.get_position(), look(spine)]
            for axis in (ax.xaxis, ax.yaxis):
                found += [axis.get_tick_params(), axis.get_visible(), axis.have_units()]
                found += [_font(axis.label), _font(axis.majorTicks[0].label1)]
        return found

    def _legend_entries(self) -> dict[str, Any]:
        entries: dict[str, Any] = {}
        for ax in self.figure.axes:
            if not ax.get_legend():
                for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
                    entries.setdefault(label, handle)
        return entries

    def _decoration(self, entries: dict[str, Any]) -> list[Any]:
        """All that the background shows."""
        found: list[Any] = [(label, look(handle)) for label, handle in entries.items()]
        for ax in self.axes:
            found += [ax.get_xlim(), ax.get_ylim(), ax.get_aspect(), ax.axison]
            found += [ax.get_title(side) for side in ("left", "center", "right")]
            for axis in (ax.xaxis, ax.yaxis):
                found += [axis.label.get_text(), _settings(axis.get_transform())]
                for ticks in (axis.major, axis.minor):
                    found += [_settings(ticks.locator), _settings(ticks.formatter)]
        return found

    def _lay_out(self, entries: dict[str, Any]) -> None:
        """Put one legend under the panels, where it covers no data, and fit the panels above it."""
        if self._legend:
            self._legend.remove()
        self._legend, bottom = None, 0.0
        style: Any = {"borderaxespad": 0.1, "columnspacing": 1.4, "handletextpad": 0.5}
        style |= {"loc": "lower center", "frameon": False}
        for rows in range(1, len(entries) + 1):
            columns = -(-len(entries) // rows)
            self._legend = self.figure.legend(entries.values(), entries, ncols=columns, **style)
            box = self._legend.get_window_extent()
            bottom = min(box.y1 / self.figure.bbox.height - 0.015, 0.5)
            if box.width <= self.figure.bbox.width or rows == len(entries):
                break
            self._legend.remove()
        margins = {"left": 0.08, "right": 0.98, "bottom": 0.2, "top": 0.95}
        self.figure.subplots_adjust(**margins, wspace=0.2, hspace=0.3)
        TightLayoutEngine(pad=0.7, w_pad=1.5, rect=(0, bottom, 1, 1)).execute(self.figure)

    def render(self, scale: float = 1.0) -> Image.Image:
        """The picture of what was last drawn, at `scale` times its size."""
        with mpl.rc_context(STYLE):
            entries = self._legend_entries()
            decoration = scale, self._decoration(entries)
            front = [a for ax in self.axes if self._reusable for a in _foreground(ax)]
            if decoration != self._background_of or not self._reusable:
                self.figure.set_dpi(DPI * scale)
                self._background_of = None
                for artist in front:
                    artist.set_in_layout(False)
                self._lay_out(entries)
                for artist in front:
                    artist.set_visible(False)
                try:
                    self._agg.draw()
                finally:
                    for artist in front:
                        artist.set_visible(True)
                self._background = self._agg.copy_from_bbox(self.figure.bbox)
                self._background_of = decoration
            else:
                self._agg.restore_region(self._background)
            for artist in front:
                artist.draw(self._agg.get_renderer())
        pixels = self._agg.buffer_rgba()
        return Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)

    def panels(self) -> list[Panel]:
        """The panels of the picture that was last rendered."""
        unscale = Affine2D().scale(DPI / self.figure.dpi)
        axes: list[Any] = self.axes
        return [Panel(ax.bbox.transformed(unscale), ax.transData.frozen() + unscale) for ax in axes]

    def jpeg(self, scale: float = 1.0) -> bytes:
        """A frame for the browser. Full colour resolution keeps thin lines crisp."""
        file = io.BytesIO()
        self.render(scale).save(file, "JPEG", quality=85, subsampling=0)
        return file.getvalue()

    def png(self) -> bytes:
        """A picture to store in the notebook: double density, and a palette to keep it small."""
        image, file = self.render(2.0).convert("RGB"), io.BytesIO()
        image.quantize(255, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(file, "PNG")
        return file.getvalue()
