"""Which texts are dates, and which moments they name."""

import re
import warnings
from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import pandas as pd

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_TIME = r"(?:[ t,]+\d{1,2}:\d\d.*)?"
DAY_AND_MONTH = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d){_TIME}", re.I)
DATE = re.compile(
    rf"{DAY_AND_MONTH.pattern}|\d{{4}}(?:-(?:0\d|1[0-2])|[-/.]\d\d?[-/.]\d\d?{_TIME})"
    rf"|(?:[a-z]{{3,9}},? )?(?:\d\d?\w*[-. ]+{_MONTH}|{_MONTH}[-. ]+\d\d?\w*)[-., ]+(?:\d{{4}}|\d\d){_TIME}"
    rf"|{_MONTH}[-., ]+\d{{4}}",
    re.I,
)
# How each month's name starts in English, German and French.
_NAMES = ["jan", "f[eé][bv]", "m[aä]r|mrz", "a[pv]r", "ma[iy]", "jui?n", "jui?l", "aug|aoû"]
_NAMES += ["sep", "o[ck]t", "nov", "d[eé][cz]"]
_YEAR, _NUMBERED = r"(?P<year>(?:19|20)\d\d)", "(?P<month>0?[1-9]|1[0-2])"
_PERIODS = [
    re.compile(r"(?P<name>[^\W\d]{3,9})[-. ]+(?P<year>\d{4}|\d\d)"),
    re.compile(r"(?P<year>[12]\d{3})[- ]?q(?P<quarter>[1-4])", re.I),
    re.compile(r"q(?P<quarter>[1-4])[-/ ]?(?P<year>[12]\d{3})", re.I),
    re.compile(rf"{_NUMBERED}[-/]{_YEAR}"),
    re.compile(rf"{_YEAR}(?:[- ]?[Mm]|/){_NUMBERED}"),
]
_IN_DIGITS = [
    re.compile(rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>\d\d)?"),
    re.compile(rf"{_NUMBERED}\.{_YEAR}"),
    re.compile(rf"{_YEAR}\.(?P<month>0[1-9]|1[0-2])(?:00)?"),
]


def _parts(patterns: list[re.Pattern[str]], text: str) -> dict[str, str]:
    return next((found.groupdict() for p in patterns if (found := p.fullmatch(text))), {})


def in_digits(cells: Iterable[Any], surely: bool = False) -> dict[Any, pd.Timestamp]:
    """The dates, if every cell is a number like 201901, 20190131, 01.2019 or 2019.01.

    Numbers can look so by chance. Unless they are `surely` dates, they must show three in two months.
    """
    found = {}
    for cell in cells:
        exact = not isinstance(cell, str) and round(cell, 4) == cell
        parts = _parts(_IN_DIGITS, f"{cell:.4f}".removesuffix(".0000") if exact else str(cell))
        try:
            day = int(parts.get("day") or 1)
            found[cell] = pd.Timestamp(int(parts["year"]), int(parts["month"]), day)
        except (KeyError, ValueError):
            return {}
    return (
        found if surely or (len(found) > 2 and len({d.month for d in found.values()}) > 1) else {}
    )


def month_of(text: str) -> tuple[str, int] | None:
    """The year as it is written and the month, for "Jan-19", "2019M01" or "2015-Q1"."""
    if not (found := _parts(_PERIODS, text)):
        return None
    if "month" in found:
        return found["year"], int(found["month"])
    if "quarter" in found:
        return found["year"], 3 * int(found["quarter"]) - 2
    months = [m for m, start in enumerate(_NAMES, 1) if re.match(start, found["name"], re.I)]
    return (found["year"], months[0]) if months else None


def periods(texts: list[str]) -> dict[str, pd.Timestamp]:
    """The first day of each month or quarter among the texts."""
    found = {text: month for text in texts if (month := month_of(text))}
    short = [month for year, month in found.values() if len(year) == 2]
    if 2 * sum(a != b for a, b in pairwise(short)) < len(short):  # "Jan-19", "Jan-20" may be days
        return {}
    latest = pd.Timestamp.now().year + 20
    return {
        text: pd.Timestamp(int(year) if year[2:] else latest - (latest - int(year)) % 100, month, 1)
        for text, (year, month) in found.items()
    }


def moments(texts: list[str], dayfirst: bool) -> dict[str, pd.Timestamp]:
    """NaT for a text that names no real day. A time with a zone becomes UTC."""
    with warnings.catch_warnings(action="ignore"):
        found = pd.to_datetime(texts, format="mixed", dayfirst=dayfirst, errors="coerce", utc=True)
    return dict(zip(texts, found.tz_localize(None), strict=True))
