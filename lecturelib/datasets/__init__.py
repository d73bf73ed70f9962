"""The course's real data, the lectures' simulated examples, and a reader for your own table."""
# ruff: noqa: F401

import typing

from .bundled import load, names, path
from .examples import cosine, parabola, wave, wave_function

__all__ = [name for name in dir() if callable(globals()[name])] + ["TableFile", "read_table"]


def __getattr__(name: str) -> typing.Any:
    """The reader of tables needs pandas, so it is imported only when it is asked for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import table

    return getattr(table, name)


def __dir__() -> list[str]:
    return __all__
