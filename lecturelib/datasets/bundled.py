"""The files of data/. Their sources and terms are in data/SOURCES.md."""

from pathlib import Path
from typing import TYPE_CHECKING

from ..resources import folder

if TYPE_CHECKING:
    import pandas as pd


def names() -> list[str]:
    """The names that `load` knows."""
    return sorted(file.stem for file in folder("data").glob("*.csv"))


def path(name: str) -> Path:
    """Where a bundled table is stored."""
    if name not in names():
        raise ValueError(
            f"There is no data set {name!r}. Choose from {', '.join(names())}; "
            "for a file of your own, use read_table."
        )
    return folder("data") / f"{name}.csv"


def load(name: str) -> "pd.DataFrame":
    """A bundled table, by its file's name without ".csv"."""
    import pandas as pd

    return pd.read_csv(path(name))
