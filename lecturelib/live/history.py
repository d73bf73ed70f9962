"""A student's work in a figure, which is its points and its typed text, and the way back to it."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from .pointer import Points


def _pieces(value: Points | str) -> set[Any]:
    return {value} if isinstance(value, str) else set(zip(*value, strict=True))


class History:
    """`names` are the controls that hold work. What the lesson has `given` them is not the student's."""

    def __init__(self, names: Sequence[str], given: Sequence[Mapping[str, Any]]) -> None:
        self.given = {n: {""}.union(*(_pieces(g[n]) for g in given if n in g)) for n in names}
        self.steps: deque[tuple[Any, dict[str, Any]]] = deque(maxlen=500)

    def record(self, old: Mapping[str, Any], new: Mapping[str, Any], run: Any = None) -> None:
        """Keep what `new` replaces, if the work changes. One `run`, such as a drag, is one step."""
        changed = any(_pieces(old[n]) != _pieces(new[n]) for n in self.given.keys() & new.keys())
        if changed and not (run and self.steps and self.steps[-1][0] == run):
            self.steps.append((run, {name: old[name] for name in new}))

    def losses(self, old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
        """A notice for each piece of the student's own work that `new` replaces."""
        for name in self.given.keys() & new.keys():
            if lost := len(_pieces(old[name]) - _pieces(new[name]) - self.given[name]):
                one = f"“{old[name]}”" if isinstance(old[name], str) else "1 point that you placed"
                many = f"{lost} points that you placed were replaced. Undo brings them back."
                yield many if lost > 1 else f"{one} was replaced. Undo brings it back."
