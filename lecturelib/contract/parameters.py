"""Named parameters that nest, as in `kernel__bandwidth`, for kernels, features and models."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self


@dataclass(frozen=True, eq=False)
class Immutable:
    """A kernel or a feature map: a value that is changed only by making a copy."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The parameters by name; with `deep`, also those of the parts."""
        return named_parameters(self, deep)

    def replace(self, **params: Any) -> Self:
        """A copy with some parameters changed, such as `replace(k1__bandwidth=2)`."""
        return replace(self, **changed_parameters(self, params))

    def __sklearn_clone__(self) -> Self:
        return self

    def _check(self, **checks: Callable[[str, Any], Any]) -> None:
        """For `__post_init__`: check each named field, and keep the value that its check returns."""
        for name, check in checks.items():
            object.__setattr__(self, name, check(name, getattr(self, name)))


def named_parameters(
    owner: Any, deep: bool, defaults: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The dataclass fields of `owner`. `defaults` says what a part given as None stands for."""
    params = {field.name: getattr(owner, field.name) for field in fields(owner)}
    for name, value in list(params.items()) if deep else []:
        part = (defaults or {}).get(name) if value is None else value
        if isinstance(part, Immutable):
            params |= {f"{name}__{key}": inner for key, inner in part.get_params().items()}
    return params


def changed_parameters(
    owner: Any, changes: dict[str, Any], defaults: Mapping[str, Any] | None = None
) -> dict[str, Any]:
    """The fields of `owner` after `changes`, where `a__b` swaps in a changed copy of `a`."""
    params = named_parameters(owner, deep=False)
    for key in sorted(changes, key=lambda key: key.count("__")):  # a part before its parameters
        name, _, inner = key.partition("__")
        part = params.get(name)
        part = (defaults or {}).get(name) if part is None else part
        if name not in params or (inner and not isinstance(part, Immutable)):
            known = ", ".join(named_parameters(owner, True, defaults))
            raise ValueError(
                f"{type(owner).__name__} has no parameter {key!r}. Choose from: {known}."
            )
        params[name] = part.replace(**{inner: changes[key]}) if part and inner else changes[key]
    return params
