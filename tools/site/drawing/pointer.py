"""For a figure with `drag`: where in its picture each value of a dragged slider lies."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lecturelib.live import Live

from .axes import Axis


def pointer_map(figure: Live, axes: Mapping[str, Axis]) -> dict[str, Any] | None:
    """Positions as shares of the picture's width and height, from its lower left corner.

    The positions are the first picture's: should the panel shift
    later, the pointer is a little off, while the readings stay true.
    """
    panel = figure.panels[figure.drag.get("panel", 0)] if figure.drag else None
    sliders = []
    for direction, letter in enumerate("xy"):
        if panel and (axis := axes.get(figure.drag.get(letter, ""))):
            places = np.tile(panel.position(panel.box.get_points().mean(0)), (len(axis.values), 1))
            places[:, direction] = axis.values
            shares = panel.to_pixels.transform(places)[:, direction] / figure.size[direction]
            at = np.nan_to_num(shares, nan=-1, neginf=-1).round(4).tolist()
            sliders.append({"name": axis.name, "label": axis.label, "along": direction, "at": at})
    if not (panel and sliders):
        return None
    return {"box": (panel.box.get_points() / figure.size).round(4).tolist(), "sliders": sliders}
