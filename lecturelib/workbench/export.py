"""Write predictions to a file that is safe to open in a spreadsheet."""

import csv
import re
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .columns import kind_of

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")


def beside(table: pd.DataFrame, found: pd.DataFrame) -> pd.DataFrame:
    """Row numbers, the table, then what was found. A name that is taken gets a suffix."""

    def free(name: str) -> str:
        return name if name not in table.columns else free(f"{name}_new")

    rows = pd.DataFrame({free("data_row"): np.arange(1, len(table) + 1)})
    return pd.concat([rows, table.reset_index(drop=True), found.rename(columns=free)], axis=1)


def inert(value: Any) -> Any:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return f"'{value}" if risky else value


def free_name(path: Path) -> Path:
    """The first of name-2.csv, name-3.csv, … that does not exist."""
    names = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(name for name in names if not name.exists())


def write_csv(table: pd.DataFrame, path: str | Path) -> Path:
    path, safe = Path(path).expanduser(), table.copy(deep=False)
    for name in table.columns:
        if kind_of(table[name]) == "text":
            safe[name] = table[name].map(inert)
    try:
        # The byte order mark is how Excel recognises UTF-8.
        file = path.open("x", encoding="utf-8-sig", newline="")
    except FileExistsError:
        raise FileExistsError(
            f"{path} exists already and was not changed. "
            f"Choose another name, such as {free_name(path.resolve()).name}."
        ) from None
    try:
        with file:
            header = [inert(str(name)) for name in table.columns]
            safe.to_csv(file, index=False, header=header, quoting=csv.QUOTE_NONNUMERIC)
    except BaseException:
        path.unlink()  # half a table would pass for a whole one
        raise
    return path
