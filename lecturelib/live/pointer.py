"""What the pointer does in a picture: it edits points, or it moves sliders."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..contract import Array, as_labels, as_vector, same_length
from .canvas import Panel
from .controls import choice, on_a_step

MOST_POINTS = 300
KEYS = "Keys: the arrows move a cross, Enter clicks there, and Shift with the arrows drags."


class Points(NamedTuple):
    """What the function receives: positions and, if the points have classes, their labels."""

    x: Array
    y: Array
    labels: Array

    @property
    def xy(self) -> Array:
        """The positions as rows, shape (n, 2)."""
        return np.column_stack([self.x, self.y])


def _menu_options(classes: list[Any], names: Mapping[Any, str] | None) -> dict[str, Any]:
    if names is None:
        signed = any(isinstance(c, int | float) and c < 0 for c in classes)
        return {f"{c:+}".replace("-", "−") if signed else str(c): c for c in classes}
    if missing := [c for c in classes if c not in names]:
        raise ValueError(f"names has no entry for the label {missing[0]!r}. Name every class.")
    if len(set(names.values())) < len(names):
        raise ValueError("Two classes have the same name. Give each its own.")
    return {name: label for label, name in names.items()}


class PointEditor:
    """Click on nothing to add a point, drag a point to move it, click a point to remove it."""

    def __init__(
        self, start: Sequence[Any], panel: int, names: Mapping[Any, str] | None, permanent: bool
    ) -> None:
        self.panel, self.permanent, self.menu = panel, permanent, None
        self.value = self.checked(start)
        if len(start) == 3:
            options = _menu_options(np.unique(self.value.labels).tolist(), names)
            self.menu = choice(options, label="a click adds")
        elif names:
            raise ValueError("names are for classes. Give the points labels too.")
        self._held: tuple[int, Array] | None = None  # a row, and the points that it is a row of
        self.presses, self._grip, self._tapped = 0, np.zeros(2), False

    def hint(self, panels: int) -> str:
        more = ", drag one to move it, click one to remove it" * (not self.permanent)
        return f"Click to add a point{more}.\n{KEYS}"

    def checked(self, value: Sequence[Any]) -> Points:
        if len(value) not in ((3,) if self.menu else (2, 3)):
            raise ValueError("Give points as (x, y), or as (x, y, labels) if they have classes.")
        x, y = as_vector(value[0], "x").copy(), as_vector(value[1]).copy()
        labels = as_labels(value[2]) if len(value) == 3 else np.zeros(len(x))
        same_length(x, y)
        same_length(x, labels)
        for array in (x, y, labels):
            array.flags.writeable = False  # Reset must find them as they were
        return Points(x, y, labels)

    def handle(self, kind: str, panel: Panel, pixel: Array, reach: float) -> Points | None:
        """The points after a press, a move or a release; None if they stay as they are.

        A press takes hold of a point within its `reach`. A release without a move removes that
        point if it is within the release's reach, which may be shorter, and adds one otherwise.
        """
        xy, labels, held, self._held = self.value.xy, self.value.labels, self._held, None
        if kind == "down":
            offsets = panel.to_pixels.transform(xy) - pixel
            distance = np.nan_to_num(np.hypot(*offsets.T), nan=np.inf)
            self.presses += 1
            self._tapped = bool(len(xy) and distance.min() <= reach and not self.permanent)
            if self._tapped:
                self._held, self._grip = (int(distance.argmin()), xy), offsets[distance.argmin()]
                return None
            if (added := self._with_point(panel, pixel)) and not self.permanent:
                self._held, self._grip = (len(xy), added.xy), np.zeros(2)
            return added
        if not held or not np.array_equal(held[1], xy):  # a preset has replaced the points
            return None
        if kind == "move":
            xy[held[0]] = panel.position(pixel + self._grip)
            self._held, self._tapped = (held[0], xy), False
        elif kind != "up" or not self._tapped:
            return None
        elif np.hypot(*self._grip) > reach:
            return self._with_point(panel, pixel)
        else:
            xy, labels = np.delete(xy, held[0], axis=0), np.delete(labels, held[0])
        return self.checked((xy[:, 0], xy[:, 1], labels))

    def _with_point(self, panel: Panel, pixel: Array) -> Points | None:
        if not panel.box.contains(*pixel):
            return None
        if len(self.value.x) >= MOST_POINTS:
            raise ValueError(f"The picture holds {MOST_POINTS} points at most. Remove some first.")
        new = (*panel.position(pixel), self.menu.value if self.menu else 0.0)
        return self.checked([[*old.tolist(), v] for old, v in zip(self.value, new, strict=True)])


def points(
    x: Any,
    y: Any,
    labels: Any = None,
    panel: int = 0,
    names: Mapping[Any, str] | None = None,
    permanent: bool = False,
) -> PointEditor:
    """Editable points in one panel. The function receives them as `Points`, and draws them.

    With `labels`, a menu says which class a click adds. `names` gives its text for each label.
    A `permanent` point cannot be moved, removed or undone.
    """
    return PointEditor((x, y) if labels is None else (x, y, labels), panel, names, permanent)


class SliderDrag:
    """Sliders that follow the pointer, as in `drag={"x": "query", "y": "level", "panel": 0}`."""

    def __init__(self, drag: Mapping[str, Any], controls: Mapping[str, Any]) -> None:
        self.panel: int = drag.get("panel", 0)
        self._names = {axis: drag[letter] for axis, letter in enumerate("xy") if letter in drag}
        self._controls, self._dragging = controls, False

    def hint(self, panels: int) -> str:
        labels = " and ".join(self._controls[name].description for name in self._names.values())
        outer = {0: "first panel", panels - 1: "last panel"}
        where = outer.get(self.panel, f"panel {self.panel + 1}") if panels > 1 else "picture"
        return f"Click or drag in the {where} to set {labels}.\n{KEYS}" if labels else ""

    def handle(self, kind: str, panel: Panel, pixel: Array, reach: float) -> dict[str, Any]:
        """The sliders' new values after a press, a move or a release."""
        if kind != "move":
            self._dragging = kind == "down" and bool(panel.box.contains(*pixel))
        if not self._dragging:
            return {}
        at = panel.position(pixel)
        return {name: on_a_step(self._controls[name], at[i]) for i, name in self._names.items()}
