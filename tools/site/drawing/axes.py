"""A live figure's controls as axes: for each, the few values at which frames can be drawn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets
import numpy as np

from lecturelib.live import Live, Points, ends, on_a_step

PRESSES = 3  # how many values a button goes round


@dataclass
class Axis:
    """`kind` is "slider", "menu", "toggle", "button", "words" or "points"."""

    name: str
    label: str
    kind: str
    values: list[Any]
    readings: list[str]

    def index(self, value: Any) -> int:
        return next(i for i, known in enumerate(self.values) if same(known, value))

    def for_page(self) -> list[Any]:
        """The values as JSON can hold them: a menu's by position, and points as lists."""
        if self.kind == "menu":
            return list(range(len(self.values)))
        if self.kind == "points":
            return [[array.tolist() for array in value] for value in self.values]
        return [np.asarray(value).tolist() for value in self.values]


def same(a: Any, b: Any) -> bool:
    if isinstance(a, Points):
        return all(map(np.array_equal, a, b))
    if isinstance(a, float) and isinstance(b, float):
        return math.isclose(a, b, rel_tol=1e-9)  # a log slider's ends are powers of logarithms
    return a is b or bool(np.array_equal(a, b))


def distinct(values: Sequence[Any]) -> list[Any]:
    return [v for i, v in enumerate(values) if not any(same(v, seen) for seen in values[:i])]


def kind_of(control: Any) -> str:
    kinds = {widgets.Dropdown: "menu", widgets.Checkbox: "toggle", widgets.Button: "button"}
    found = (kind for widget, kind in kinds.items() if isinstance(control, widget))
    return "slider" if ends(control) else next(found, "words")


def _roundest(value: float, reach: float) -> float:
    """The roundest number whose logarithm is within `reach`. Those are what a lesson's text names."""
    power = math.floor(math.log10(value))
    numbers = [float(f"{leading}e{power}") for leading in (1, 10, 5, 2, 3)]
    numbers += [float(f"{value:.{digits}g}") for digits in (1, 2, 3)]
    return next((n for n in numbers if abs(math.log(n / value)) <= reach), value)


def _evenly(control: Any, steps: int) -> list[float]:
    """About `steps` round values from one end of a slider to the other."""
    low, high = ends(control) or (0, 1)
    if isinstance(control, widgets.FloatLogSlider):
        reach = 0.45 * math.log(high / low) / (steps - 1)
        inner = [_roundest(v, reach) for v in np.geomspace(low, high, steps)[1:-1]]
        return [on_a_step(control, v) for v in [low, *inner, high]]
    stride = max(round((high - low) / control.step) // (steps - 1), 1) * control.step
    even = low + stride * np.arange(round((high - low) / stride) + 1)
    if len(even) > 1.25 * steps:
        even = np.linspace(low, high, steps)
    return [on_a_step(control, v) for v in [*even[:-1], high]]


def slider_values(control: Any, exact: Sequence[float], steps: int) -> list[float]:
    """Even steps, in which each of the `exact` values takes the place of a close neighbour."""
    even = distinct(_evenly(control, steps))
    scale: Any = np.log if isinstance(control, widgets.FloatLogSlider) else np.asarray
    gap = (scale(even[-1]) - scale(even[0])) / max(len(even) - 1, 1)
    inner = [v for v in even[1:-1] if np.abs(scale(exact) - scale(v)).min() > 0.499 * gap]
    values = distinct([*exact, even[0], *inner, even[-1]])
    return sorted(values if len(values) >= min(steps, len(even)) else distinct([*exact, *even]))


def _number(value: float) -> str:
    rounded = float(f"{value:.4g}") + 0.0
    if 0 < abs(rounded) < 1e-4:
        return np.format_float_scientific(rounded, trim="-", exp_digits=1).replace("-", "−")
    text = str(value) if isinstance(value, int) else np.format_float_positional(rounded, trim="-")
    return text.replace("-", "−")


def axis(figure: Live, name: str, exact: Sequence[Any], steps: int) -> Axis:
    """A control's axis. It holds the `exact` values, which are those of the start and the presets."""
    values = distinct(exact)
    if name in figure.points:
        return Axis(name, "points", "points", values, [f"{len(v.x)} points" for v in values])
    control = figure.controls[name]
    kind, readings = kind_of(control), list(map(str, values))
    if kind == "slider":
        values = slider_values(control, values, steps)
        readings = list(map(_number, values))
    elif kind == "menu":
        pairs = [o if isinstance(o, tuple) else (str(o), o) for o in control.options]
        readings, values = [str(key) for key, _ in pairs], [value for _, value in pairs]
    elif kind == "toggle":
        values, readings = [False, True], ["off", "on"]
    elif kind == "button":
        values = sorted({*values, *range(steps)})
        readings = list(map(str, values))
    return Axis(name, control.description, kind, values, readings)
