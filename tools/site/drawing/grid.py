"""Choose the settings at which a figure is drawn.

Controls in one group are drawn in all their combinations. Meanwhile the other controls stand
as they do at the start and then, if the budget allows, as they do at each preset.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lecturelib.live import Live

from .axes import PRESSES, Axis, axis, kind_of, same
from .pointer import pointer_map

State = tuple[int | None, ...]  # an index on each axis; None where the control does not apply
STEPS = (41, 31, 21, 15)  # for each slider: the most that fit, and never fewer than the last
MOST_FRAMES = 5000
SETTINGS = ("move", "steps", "examples", "afresh")


class Grid:
    """`states` are the frames to draw, the start first."""

    def __init__(
        self,
        figure: Live,
        settings: Mapping[str, Any],
        groups: Sequence[Sequence[str]],
        steps: int,
        from_presets: bool,
    ) -> None:
        self.figure, self.groups, self.from_presets = figure, groups, from_presets
        self.presets = figure.presets | settings.get("examples", {})
        start = figure.values
        anchors = [start]
        for preset in self.presets.values():
            anchors.append(start | figure.preset_values(preset))
        self.axes: dict[str, Axis] = {}
        for name in start:
            usual = PRESSES if kind_of(figure.controls.get(name)) == "button" else steps
            count = settings.get("steps", {}).get(name, usual)
            self.axes[name] = axis(figure, name, [anchor[name] for anchor in anchors], count)
        self.anchors = [{n: self.axes[n].index(v) for n, v in a.items()} for a in anchors]
        self.only = {
            name: {other: self._indices(other, wanted) for other, wanted in when.items()}
            for name, when in figure.only.items()
        }
        self.largest = max(
            (math.prod(len(self.axes[name].values) for name in group) for group in groups),
            default=1,
        )
        found = itertools.chain(self.anchors, self._sweeps() if self.largest <= MOST_FRAMES else [])
        self.states = list(dict.fromkeys(map(self._state, found)))

    def _indices(self, name: str, wanted: Any) -> list[int]:
        wanted = wanted if isinstance(wanted, list) else [wanted]
        return [i for i, v in enumerate(self.axes[name].values) if any(same(v, w) for w in wanted)]

    def _applies(self, name: str, at: Mapping[str, int]) -> bool:
        return all(at[other] in wanted for other, wanted in self.only.get(name, {}).items())

    def _state(self, at: Mapping[str, int]) -> State:
        return tuple(at[name] if self._applies(name, at) else None for name in self.axes)

    def _sweeps(self) -> Iterator[dict[str, int]]:
        for group in self.groups:
            bases = self.anchors[: None if self.from_presets else 1]
            for name in group:  # one that applies at no preset needs a setting where it does
                if not any(self._applies(name, base) for base in bases):
                    bases.append(bases[0] | {other: i[0] for other, i in self.only[name].items()})
            ranges = [range(len(self.axes[name].values)) for name in group]
            for base, indices in itertools.product(bases, itertools.product(*ranges)):
                yield base | dict(zip(group, indices, strict=True))

    def values(self, state: State) -> dict[str, Any]:
        """What the figure's function receives. A control that does not apply stays at its start."""
        return {
            name: axis.values[self.anchors[0][name] if index is None else index]
            for (name, axis), index in zip(self.axes.items(), state, strict=True)
        }

    def describe(self) -> dict[str, Any]:
        """All that the page and the player need to know, in plain values."""
        names, moving = list(self.axes), {name for group in self.groups for name in group}
        controls = [
            {
                "name": name,
                "label": axis.label,
                "kind": axis.kind,
                "readings": axis.readings,
                "values": axis.for_page(),
                "moves": name in moving and len(axis.values) > 1,
                "whole": all(isinstance(value, int) for value in axis.values),
                "resets": [
                    names.index(n) for n in getattr(self.figure.controls.get(name), "resets", ())
                ],
            }
            for name, axis in self.axes.items()
        ]
        presets = []
        for (label, preset), anchor in zip(self.presets.items(), self.anchors[1:], strict=True):
            changed = self.figure.preset_values(preset)
            sets = [anchor[name] if name in changed else None for name in names]
            frame = self.states.index(self._state(anchor))
            presets.append({"label": str(label), "sets": sets, "frame": frame})
        menus = [editor.menu for editor in self.figure.points.values() if editor.menu]
        return {
            "controls": controls,
            "presets": presets,
            "start": list(self.anchors[0].values()),
            "drag": pointer_map(self.figure, self.axes),
            "classes": [label for menu in menus for label, _ in menu.options],
        }


def _usual_groups(figure: Live) -> list[list[list[str]]]:
    """Ways to group the controls, from the freest to the cheapest."""

    def of(*kinds: str) -> list[str]:
        return [name for name, control in figure.controls.items() if kind_of(control) in kinds]

    sliders, menus, buttons = of("slider"), of("menu", "toggle", "words"), of("button")
    return [
        [sliders + menus + buttons + list(figure.points)],
        [[name] for name in sliders + menus + buttons],
    ]


def _check(figure: Live, settings: Mapping[str, Any]) -> None:
    if unknown := settings.keys() - set(SETTINGS):
        raise ValueError(f'"site" has no setting {min(unknown)!r}. It has: {", ".join(SETTINGS)}.')
    groups, steps = settings.get("move", []), settings.get("steps", {})
    examples = settings.get("examples", {})
    if not isinstance(groups, list) or not all(isinstance(group, list) for group in groups):
        raise ValueError('"move" is a list of groups, such as [["n", "bandwidth"], ["noise"]].')
    if not isinstance(steps, dict) or not all(
        isinstance(count, int) and 2 <= count <= 200 for count in steps.values()
    ):
        raise ValueError('"steps" gives a control from 2 to 200 values, as in {"bandwidth": 21}.')
    if not isinstance(examples, dict) or not all(isinstance(e, dict) for e in examples.values()):
        raise ValueError(
            '"examples" names settings, as in {"a long word": {"word": "tremendous"}}.'
        )
    for name in itertools.chain(*groups, steps, *examples.values()):
        if name not in figure.values:
            raise ValueError(
                f"There is no control {name!r}. There are: {', '.join(figure.values)}."
            )


def plan(figure: Live, settings: Mapping[str, Any], budget: int) -> Grid:
    """The freest and then finest grid within `budget` frames, or else the cheapest one."""
    _check(figure, settings)
    groupings = [settings["move"]] if "move" in settings else _usual_groups(figure)
    from_presets = (True,) if "move" in settings else (True, False)
    for groups, everywhere, steps in itertools.product(groupings, from_presets, STEPS):
        grid = Grid(figure, settings, groups, steps, everywhere)
        if grid.largest <= MOST_FRAMES and len(grid.states) <= budget:
            break
    if max(grid.largest, len(grid.states)) > MOST_FRAMES:
        raise ValueError(f'It needs over {MOST_FRAMES:,} frames. Name smaller groups in "move".')
    return grid
