"""Named parameters that nest, as in `kernel__bandwidth`, for kernels, features and models."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self


class Named:
    """Gives a dataclass's fields by name."""

    _defaults: ClassVar[Mapping[str, Any]] = {}  # what a part given as None stands for

    def get_params(self: Any, deep: bool = True) -> dict[str, Any]:
        """The settings by name; with `deep`, also those like `kernel__bandwidth`."""
        params = {field.name: getattr(self, field.name) for field in fields(self)}
        for name, value in list(params.items()) if deep else []:
            part = self._defaults.get(name) if value is None else value
            if isinstance(part, Immutable):
                params |= {f"{name}__{key}": inner for key, inner in part.get_params().items()}
        return params

    def _changed(self, changes: dict[str, Any]) -> dict[str, Any]:
        """The fields after `changes`, where `a__b` swaps in a changed copy of `a`."""
        params = self.get_params(deep=False)
        for key in sorted(changes, key=lambda key: key.count("__")):  # a part before its parameters
            name, _, inner = key.partition("__")
            part: Any = self._defaults.get(name) if params.get(name) is None else params[name]
            if name not in params or (inner and not isinstance(part, Immutable)):
                known = ", ".join(self.get_params())
                raise ValueError(
                    f"{type(self).__name__} has no parameter {key!r}. Choose from: {known}."
                )
            params[name] = part.replace(**{inner: changes[key]}) if inner else changes[key]
        return params


@dataclass(frozen=True, eq=False)
class Immutable(Named):
    """A kernel or a feature map: a value that is changed only by making a copy."""

    def replace(self, **params: Any) -> Self:
        """A copy with some parameters changed, such as `replace(k1__bandwidth=2)`."""
        return replace(self, **self._changed(params))

    def __sklearn_clone__(self) -> Self:
        return self

    def _check(self, **checks: Callable[[str, Any], Any]) -> None:
        """For `__post_init__`: check each named field, and keep the value that its check returns."""
        for name, check in checks.items():
            object.__setattr__(self, name, check(name, getattr(self, name)))
