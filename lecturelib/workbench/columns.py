"""Turn a table's columns into scaled numbers, by a recipe learned from training rows alone."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from ..contract import Array
from ..datasets.dates import in_digits

MOST_LEVELS = 12  # of a category; rarer ones share the code "none of these"
MOST_COLUMNS = 100  # after encoding
CYCLES = {"time of day": 1.0, "day of the week": 7.0, "time of year": 365.2425}  # in days


def quoted(value: object) -> str:
    """A name or a value for a message, cut short if it is long."""
    text = str(value)
    return f"“{text if len(text) <= 40 else text[:39] + '…'}”"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * int(count != 1)}"


def kind_of(column: pd.Series) -> str:
    """Whether a column holds a "number", a "date" or "text"."""
    if pd.api.types.is_datetime64_any_dtype(column):
        return "date"
    return "number" if pd.api.types.is_numeric_dtype(column) else "text"


def as_numbers(column: pd.Series) -> Array:
    """Floats, with dates in days since 1970, and NaN for all that is not a finite number."""
    if kind_of(column) == "date":
        column = (column.dt.tz_localize(None) - np.datetime64(0, "s")) / pd.Timedelta(days=1)
    elif kind_of(column) == "text":
        column = pd.to_numeric(column.astype(object), errors="coerce")
    values = column.to_numpy(dtype=float, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def with_dates(table: pd.DataFrame, names: Iterable[Any], surely: bool = False) -> pd.DataFrame:
    """A copy in which those of the named columns that hold numbers like 201901 hold dates."""
    table = table.copy()
    for name in (name for name in names if kind_of(table[name]) == "number"):
        values = as_numbers(table[name])
        if found := in_digits(np.unique(values[~np.isnan(values)]), surely):
            table[name] = pd.DatetimeIndex([found.get(value) for value in values])
    return table


def varies(values: Array) -> bool:
    """Whether the known values differ by more than rounding, as 0.3 and 0.1 + 0.2 do not."""
    known = values[~np.isnan(values)]
    return bool(len(known) and np.ptp(known) > 1e-14 * np.abs(known).max())


def centre_and_scale(values: Array) -> tuple[float, float]:
    """The mean and the standard deviation, without overflow. A constant has scale 1."""
    if not varies(values):
        return float(values[0]), 1.0
    unit = np.abs(values).max()
    return float(unit * np.mean(values / unit)), float(unit * np.std(values / unit))


@dataclass(frozen=True)
class Numbers:
    """A standardised column, then a flag for its gaps and a circle for each cycle of a date."""

    name: str
    fill: float
    centre: float
    scale: float
    flagged: bool
    cycles: tuple[float, ...]

    def __call__(self, column: pd.Series) -> Array:
        values = as_numbers(column)
        missing = np.isnan(values)
        values = np.where(missing, self.fill, values)
        angles = [2 * np.pi * values / period for period in self.cycles]
        waves = [wave(angle) * ~missing for angle in angles for wave in (np.sin, np.cos)]
        flags = [missing] if self.flagged else []
        return np.column_stack([(values - self.centre) / self.scale, *flags, *waves])

    def unknown(self, column: pd.Series) -> Array:
        return np.isnan(as_numbers(column))


@dataclass(frozen=True)
class Categories:
    """One 0/1 column for each common level. A rare, unseen or missing level is all zeros."""

    name: str
    levels: tuple[str, ...]

    def __call__(self, column: pd.Series) -> Array:
        codes = pd.Index(_folded(pd.Series(self.levels))).get_indexer(_folded(column))
        return (codes[:, None] == np.arange(len(self.levels))).astype(float)

    def unknown(self, column: pd.Series) -> Array:
        """In a column that is ticked or left empty, empty is a level like the other."""
        return ~self(column).any(axis=1) & (column.notna().to_numpy() | (len(self.levels) > 1))


def _folded(column: pd.Series) -> pd.Series:
    """Levels without their letter case, so that "Male" and "male" are one."""
    return column.astype(str).str.casefold().where(column.notna())


def _cycles(days: Array) -> list[str]:
    """The cycles that these dates cover twice and sample at least three times a turn."""
    step = np.median(np.diff(np.unique(days)))
    return [name for name, period in CYCLES.items() if 3 * step <= period <= np.ptp(days) / 2]


def _learn_numbers(name: str, column: pd.Series) -> tuple[Numbers | None, str]:
    values = as_numbers(column)
    known = values[~np.isnan(values)]
    if not varies(known):
        return None, "left out, because it has no two different values"
    gaps, cycles, done = len(values) - len(known), [], []
    if kind_of(column) == "date":
        cycles = _cycles(known)
        done.append(", plus ".join(["dates turned into elapsed time", *cycles]))
    if gaps:
        what = "missing or non-numeric value" if kind_of(column) == "text" else "missing value"
        done.append(f"{counted(gaps, what)} filled with the median and flagged")
    periods = tuple(CYCLES[cycle] for cycle in cycles)
    step = Numbers(name, float(np.median(known)), *centre_and_scale(known), gaps > 0, periods)
    return step, "; ".join(done)


def _learn_categories(name: str, column: pd.Series) -> tuple[Categories | None, str]:
    counts = _folded(column).value_counts().sort_index()
    counts = counts.sort_values(ascending=False, kind="stable")
    common, gaps = counts[counts > 1][:MOST_LEVELS], int(column.isna().sum())
    if len(counts) + bool(gaps) < 2:
        return None, "left out, because it has no two different values"
    if common.empty or (len(counts) > MOST_LEVELS and len(counts) > counts.sum() / 2):
        return None, f"left out, because its {len(counts):,} different values look like identifiers"
    done = [f"the categories were turned into {counted(len(common), 'new column')} of 0 or 1"]
    if merged := column.dropna().astype(str).nunique() - len(counts):
        done.append(
            f"{counted(merged, 'spelling')} merged with one that differs only in letter case"
        )
    if rare := len(counts) - len(common):
        done.append(f"{counted(rare, 'rarer level')} pooled as all zeros")
    if gaps:
        done.append(f"each new column is 0 in the {counted(gaps, 'row')} with no value")
    spellings = column.dropna().astype(str).value_counts().index[::-1]  # the commonest last
    spelled = {text.casefold(): text for text in spellings}
    return Categories(name, tuple(spelled[level] for level in common.index)), "; ".join(done)


def _learn(name: str, column: pd.Series) -> tuple[Numbers | Categories | None, str]:
    if kind_of(column) == "text":
        # A few entries such as "<0.5" or "n.d." must not turn measurements into categories.
        sample = column.dropna().iloc[:: len(column) // 2000 + 1]
        codes = sample.astype(str).str.fullmatch(r"0\d+|\d{16,}").any()
        if sample.empty or codes or np.isnan(as_numbers(sample)).mean() > 0.2:
            return _learn_categories(name, column)
    return _learn_numbers(name, column)


@dataclass(frozen=True)
class Recipe:
    """How each usable input becomes numbers. `notes` says so in words."""

    steps: tuple[Numbers | Categories, ...]
    notes: tuple[str, ...]

    @classmethod
    def learn(cls, training: pd.DataFrame) -> Self:
        learned = {name: _learn(name, training[name]) for name in training.columns}
        notes = [f"{quoted(name)}: {note}." for name, (_, note) in learned.items() if note]
        steps = tuple(step for step, _ in learned.values() if step)
        if any(isinstance(step, Numbers) for step in steps):
            notes.append("Numeric inputs were scaled to mean 0 and standard deviation 1.")
        return cls(steps, tuple(notes))

    def __call__(self, table: pd.DataFrame) -> Array:
        """One row of numbers for each row. With no usable input, that is a single zero."""
        parts = [step(table[step.name]) for step in self.steps]
        return np.hstack(parts or [np.zeros((len(table), 1))])

    def doubts(self, table: pd.DataFrame) -> Array:
        """For each row, the inputs that tell the model nothing, in words; or ""."""
        words = np.full(len(table), "", dtype=object)
        for step in self.steps:
            rows, empty = step.unknown(table[step.name]), table[step.name].isna().to_numpy()
            words[rows & empty] += f"; lacks {quoted(step.name)}"
            words[rows & ~empty] += f"; rare or unseen value of {quoted(step.name)}"
        return np.array([text.removeprefix("; ") for text in words], dtype=object)


def target_values(table: pd.DataFrame, target: str) -> Array:
    """The target as floats, with NaN where it is missing."""
    column = table[target]
    if kind_of(column) == "date":
        raise ValueError(f"The target {quoted(target)} holds dates. Choose a column of numbers.")
    values = as_numbers(column)
    words = np.flatnonzero(np.isnan(values) & column.notna().to_numpy())
    if kind_of(column) == "text" and len(words):
        raise ValueError(
            f"The target {quoted(target)} holds text, such as {quoted(column.iloc[words[0]])} in "
            f"data row {words[0] + 1}. Regression predicts a number: choose another column, or correct "
            "those cells. For classes, see lessons 11 and 13."
        )
    return values


def why_no_input(column: pd.Series) -> str:
    """Why a column of whole numbers measures nothing, or "". Years and Unix times do measure."""
    if kind_of(column) != "number" or not len(values := as_numbers(column.dropna())):
        return ""
    years = "year" in str(column.name).lower() or 1500 <= values[0] <= values[-1] <= 2200
    if len(values) == len(column) and np.all(np.diff(values) == 1) and not years:
        return "only counts the rows"
    digits = {len(f"{value:.0f}") for value in (values.min(), values.max())}
    long = len(digits) == 1 and values.min() >= 1e10 and not 1e12 <= values.min() < 2e12
    named = re.search(r"(?i:(\b|_)id)$|[a-z]I[Dd]$", str(column.name))
    coded = (named or (long and np.any(values % 10))) and not np.any(values % 1)
    return "looks like an identifier" if coded else ""


def suggested_inputs(
    table: pd.DataFrame,
    target: str,
    order_by: str | bool | None = None,
    group_by: str | None = None,
) -> list[str]:
    """Every column but the target, the groups and, if that leaves any, row numbers and identifiers."""
    others = [name for name in table.columns if name not in (target, group_by)]
    return [name for name in others if name == order_by or not why_no_input(table[name])] or others


def placeholders(column: pd.Series) -> list[float]:
    """Values such as −999 or 99.99 that lie far from the rest, as a code for "unknown" would."""
    values = np.unique(as_numbers(column)) if kind_of(column) == "number" else np.array([])
    values = values[~np.isnan(values)]
    ends = {*values[:2].tolist(), *values[-2:].tolist()}
    nines = sorted(v for v in ends if re.fullmatch(r"-?99+(\.9+|\.0)", str(v)))
    rest = values[~np.isin(values, nines)]
    if len(rest) < 2:
        return []
    low, high, span = rest[0], rest[-1], np.ptp(rest)
    far = [v for v in nines if v < low - span or v > high + span or v < 0 <= low]
    return [int(v) if v.is_integer() else v for v in far]
