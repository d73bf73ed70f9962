"""The controls of one figure, taken together: their values, their presets and their layout."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import ipywidgets as widgets

from .controls import Just, allowed, clamped, reading, value_of
from .history import History
from .pointer import PointEditor, Points


class Board:
    """Controls by name. When they have moved, it calls `on_move(quick, notice)` once.

    `quick` says that more moves may follow at once, as in a drag. `notice` is for the student.
    """

    def __init__(
        self,
        controls: Mapping[str, Any],
        presets: Mapping[str, Mapping[str, Any]],
        only: Mapping[str, Mapping[str, Any]],
        on_move: Callable[[bool, str], None],
    ) -> None:
        self.all, self.presets, self.only = dict(controls), presets, only
        self.points = {name: c for name, c in controls.items() if isinstance(c, PointEditor)}
        self.controls = {name: c for name, c in controls.items() if name not in self.points}
        self._check_wiring()
        self.start = self.values
        self._on_move, self._paused = on_move, False
        typed = [name for name, c in self.controls.items() if isinstance(c, widgets.Text)]
        given = [self.start, *map(self.checked, presets.values())]
        self.history = History([*self.points, *typed], given)
        self._undo: list[widgets.Button] = []  # its button, if the figure can hold any work

    @property
    def values(self) -> dict[str, Any]:
        return {name: value_of(control) for name, control in self.all.items()}

    def _check_wiring(self) -> None:
        for name, control in self.all.items():
            is_control = isinstance(control, widgets.Widget | PointEditor)
            if not (is_control and hasattr(control, "value")):
                raise TypeError(f"{name} is {control!r}. Give it a control, such as slider(0, 9).")
            self.check_names(getattr(control, "resets", ()))
        for names in [self.only, *self.only.values()]:
            self.check_names(names)

    def check_names(self, names: Iterable[str]) -> None:
        if unknown := [name for name in names if name not in self.all]:
            known = ", ".join(self.all)
            raise ValueError(f"The figure has no control {unknown[0]!r}. It has: {known}.")

    def checked(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """The values that the controls would take if asked for these."""
        self.check_names(values)
        return {name: allowed(self.all[name], value) for name, value in values.items()}

    def move(self, asked: Mapping[str, Any], quick: bool = False, notice: str = "") -> None:
        values, self._paused = self.checked(asked), True
        try:
            for name, value in values.items():
                self.all[name].value = value
                notice += clamped(self.all[name], asked[name])
        finally:
            self._paused = False
        self._on_move(quick, notice.strip())

    def preset_values(self, preset: Mapping[str, Any]) -> dict[str, Any]:
        """`just` sets what it names. A dict also resets the other controls, but not the points."""
        others = {} if isinstance(preset, Just) else {n: self.start[n] for n in self.controls}
        return others | self.checked(preset)

    def apply(self, preset: Mapping[str, Any]) -> None:
        """What a preset's button does."""
        for name in () if isinstance(preset, Just) else self.points.keys() & preset.keys():
            if menu := self.points[name].menu:
                menu.index = 0
        self._replace(self.values, self.preset_values(preset), quick=False)

    def _replace(self, old: Mapping[str, Any], new: Mapping[str, Any], quick: bool) -> None:
        self.history.record(old, new)
        self.move(new, quick, " ".join(self.history.losses(old, new)))

    def edit(self, new: Points) -> None:
        """What the pointer does to the points."""
        ((name, editor),) = self.points.items()
        self.history.record(self.values, {name: new}, run=editor.presses)
        if editor.permanent:
            self.history.steps.clear()
        removed = len(new.x) < len(editor.value.x)
        self.move({name: new}, True, "A point was removed. Undo brings it back." * removed)

    def undo(self) -> None:
        if self.history.steps:
            self.move(self.history.steps.pop()[1], notice="The last change was undone.")

    def _on_change(self, change: Any) -> None:
        if isinstance(change.new, float) and math.isclose(change.new, change.old, rel_tol=1e-6):
            return  # the browser has only rounded a value that it was given
        if not self._paused:
            name = next(name for name, c in self.controls.items() if c is change.owner)
            old, new = self.values | {name: change.old}, {name: change.new}
            # Drawing now, before the kernel reports idle, lets ipywidgets merge the values that wait.
            if resets := {n: self.start[n] for n in getattr(change.owner, "resets", ())}:
                return self._replace(old, new | resets, quick=True)
            self.history.record(old, new, run=name)
            self.move({}, quick=True)

    def grey_out(self) -> None:
        """Disable the controls that do not apply at the present values."""
        values = self.values
        for button in self._undo:
            button.disabled = not self.history.steps
        for name, when in self.only.items():
            self.controls[name].disabled = not all(
                values[other] in (wanted if isinstance(wanted, list) else [wanted])
                for other, wanted in when.items()
            )

    def in_words(self) -> str:
        """The settings that apply, as a reader sees them."""
        return ", ".join(
            f"{control.description} = {reading(control)}"
            for control in self.controls.values()
            if not isinstance(control, widgets.Button) and not getattr(control, "disabled", False)
        )

    def connect(self) -> list[widgets.Box]:
        """Start to follow the controls. Returns a box of the fields and a box of the buttons."""

        def shortcut(label: str, action: Callable[..., None], *arguments: Any) -> widgets.Button:
            button = widgets.Button(description=str(label))
            button.on_click(lambda _: action(*arguments))
            return button

        for name, control in self.controls.items():
            control.description = control.description or name
            control.observe(self._on_change, "value")
        buttons = [c for c in self.controls.values() if isinstance(c, widgets.Button)]
        fields = [c for c in self.controls.values() if c not in buttons]
        fields += [editor.menu for editor in self.points.values() if editor.menu]
        buttons += [shortcut(label, self.apply, preset) for label, preset in self.presets.items()]
        self._undo = [shortcut("Undo", self.undo)] if self.history.given else []
        buttons.append(shortcut("Reset", self.apply, self.start).add_class("lecturelib-reset"))
        return [
            widgets.Box(fields).add_class("lecturelib-controls"),
            widgets.Box(buttons + self._undo).add_class("lecturelib-buttons"),
        ]

    def disconnect(self) -> None:
        for control in self.controls.values():
            control.unobserve(self._on_change, "value")
