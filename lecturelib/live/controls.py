"""The controls of a live figure: stock ipywidgets, set up to look and behave alike."""

import math
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import ipywidgets as widgets
from traitlets import Int


def _check_range(low: float, high: float, value: float | None) -> None:
    if not -math.inf < low < high < math.inf:
        raise ValueError(f"A slider needs min < max, both finite, but they are {low} and {high}.")
    if value is not None and not low <= value <= high:
        raise ValueError(f"value={value} is outside the slider. Choose one from {low} to {high}.")


def slider(
    min: float, max: float, value: float | None = None, step: float | None = None, label: str = ""
) -> widgets.ValueWidget:
    """A slider with even steps. If all the numbers given are ints, so are its values."""
    _check_range(min, max, value)
    if step is not None and not 0 < step <= max - min:
        raise ValueError(f"step={step} does not fit the slider. Choose one in (0, {max - min}].")
    common = dict(min=min, max=max, value=min if value is None else value, description=label)
    if all(isinstance(n, Integral | None) for n in (min, max, value, step)):
        return widgets.IntSlider(step=step or 1, **common)
    step = step or 10.0 ** math.floor(math.log10((max - min) / 40))
    decimals = next((d for d in range(9) if math.isclose(round(step, d), step)), 3)
    return widgets.FloatSlider(step=step, readout_format=f".{decimals}f", **common)


def log_slider(
    min: float, max: float, value: float | None = None, label: str = "", whole: bool = False
) -> widgets.ValueWidget:
    """A slider on which equal steps are equal factors. `min` and `max` are values, not exponents.

    With `whole`, it shows a count, and the function receives an int.
    """
    _check_range(min, max, value)
    if min <= 0:
        raise ValueError(f"A log slider cannot reach min={min}. Start above 0, or use slider().")
    low, high = math.log10(min), math.log10(max)
    # ".3" drops trailing zeros and is plain from 0.000001 to 999. ".3r" is plain at any size.
    digits = ".3r" if max >= 999.5 and min >= 1e-6 and max < 1e9 else ".3"
    control = widgets.FloatLogSlider(
        value=math.sqrt(min * max) if value is None else value,
        min=low,
        max=high,
        # The browser would round typed values and presets to the step. sliders.js sizes a key's step.
        step=1e-7,
        description=label,
        readout_format=".0f" if whole else digits,
    )
    return control.add_class("lecturelib-whole") if whole else control


def choice(
    options: Iterable[Any] | Mapping[str, Any], value: Any = None, label: str = ""
) -> widgets.ValueWidget:
    """A menu. With a dict, it shows the keys and the function receives the values."""
    pairs = [*options.items()] if isinstance(options, Mapping) else [(str(o), o) for o in options]
    if not pairs:
        raise ValueError("options is empty. Give the menu at least one.")
    menu = widgets.Dropdown(options=pairs, description=label)
    if value is not None:
        menu.value = allowed(menu, value)
    return menu


def toggle(value: bool = False, label: str = "") -> widgets.ValueWidget:
    """A tick box."""
    return widgets.Checkbox(value=value, description=label, indent=False)


def text(value: str = "", label: str = "") -> widgets.ValueWidget:
    """A box to type in."""
    return widgets.Text(value=value, description=label)


class CountingButton(widgets.Button):
    value = Int(0)
    resets: tuple[str, ...] = ()


def button(label: str = "", resets: Iterable[str] = ()) -> widgets.Button:
    """A button. The function receives how often it was pressed, which makes a good seed.

    A press also puts the controls named in `resets` back where they started.
    """
    counter = CountingButton(description=label)
    counter.resets = (resets,) if isinstance(resets, str) else tuple(resets)
    counter.on_click(lambda pressed: setattr(pressed, "value", pressed.value + 1))
    return counter


class Just(dict[str, Any]):
    """A preset that leaves the other controls as they are."""


def just(**values: Any) -> Just:
    """A preset whose button changes only the controls that it names."""
    return Just(values)


def ends(control: Any) -> tuple[float, float] | None:
    """A slider's smallest and largest value; None for any other control."""
    if isinstance(control, widgets.FloatLogSlider):
        return control.base**control.min, control.base**control.max
    return (control.min, control.max) if hasattr(control, "max") else None


def allowed(control: Any, value: Any) -> Any:
    """The value that `control` takes when asked for `value`: clamped, or looked up in a menu."""
    if not isinstance(control, widgets.Widget):
        return control.checked(value)  # points
    name = getattr(control, "description", "") or "The control"
    if isinstance(control, widgets.Dropdown):
        pairs = [o if isinstance(o, tuple) else (str(o), o) for o in control.options]
        found = [v for _, v in pairs if v is value or (type(v) is type(value) and v == value)]
        found += [v for key, v in pairs if isinstance(value, str | Real) and value in (key, v)]
        if not found:
            raise ValueError(f"{name} has no option {value!r}. Choose from {[*dict(pairs)]}.")
        return found[0]
    if (span := ends(control)) and isinstance(control.value, Real):
        if not isinstance(value, Real) or math.isnan(value):
            raise ValueError(f"{name} needs a number, but it got {value!r}.")
        inside = min(max(float(value), span[0]), span[1])
        return round(inside) if isinstance(control.value, int) else inside
    return control.traits()["value"].validate(control, value)


def clamped(control: Any, asked: Any) -> str:
    """A notice, if a slider does not reach the value that it was asked for."""
    span = ends(control) if isinstance(asked, Real) else None
    if not span or math.isclose(asked, taken := sorted([*span, asked])[1]):
        return ""
    reach = f"{control.description} runs from {span[0]:g} to {span[1]:g}"
    return f"{reach}, so {asked:g} became {taken:g}. "


def on_a_step(control: Any, value: float) -> Any:
    """The nearest value that a slider can give its function."""
    if not isinstance(control, widgets.FloatLogSlider):
        value = round(control.min + round((value - control.min) / control.step) * control.step, 12)
    return received(control, allowed(control, value))


def received(control: Any, value: Any) -> Any:
    """What the function receives from a control that holds `value`."""
    counts = isinstance(control, widgets.FloatLogSlider) and control.readout_format == ".0f"
    return math.floor(value + 0.5) if counts else value  # a half goes up, as in the readout


def value_of(control: Any) -> Any:
    return received(control, control.value)


def reading(control: Any) -> str:
    """A control's value as a reader sees it."""
    value = getattr(control, "label", value_of(control))
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{float(f'{value:.3g}'):g}" if isinstance(value, float) else str(value)
