"""Decide whether a column holds numbers, dates or text. Where it could be read two ways, ask."""

import re
import warnings
from typing import Any, NoReturn

import numpy as np
import pandas as pd

ABSENT = {"", "NA", "N/A", "n/a", "NaN", "nan", "#N/A", "NULL", "null", "<NA>", "\\N"}
NO_NUMBER = {marker.lower() for marker in ABSENT} | {
    "-",
    "--",
    "–",
    "—",
    ".",
    "..",
    "?",
    "none",
    "n.a.",
    "nat",
}
_CURRENCY = "[$€£¥₹]"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_TIME = r"(?:[ t,]+\d{1,2}:\d\d.*)?"
_DAY_AND_MONTH = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2(\d{{4}}|\d\d){_TIME}", re.I)
_DATE = re.compile(
    rf"{_DAY_AND_MONTH.pattern}|\d{{4}}(?:-(?:0\d|1[0-2])|[-/.]\d\d?[-/.]\d\d?{_TIME})"
    rf"|(?:[a-z]{{3,9}},? )?(?:\d\d?\w*[-. ]+{_MONTH}|{_MONTH}[-. ]+\d\d?\w*)[-., ]+(?:\d{{4}}|\d\d){_TIME}"
    rf"|{_MONTH}[-., ]+\d{{4}}",
    re.I,
)


def _number_pattern(decimal: str, group: str) -> re.Pattern[str]:
    digits = rf"(?:[1-9]\d{{0,2}}(?:[{group} '’\xa0\u202f]\d{{3}})+|\d+)"
    body = rf"(?:{digits}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return re.compile(
        rf"(?:[-+−]?{_CURRENCY}?|{_CURRENCY}[-−])\s?{body}\s?(?:%|{_CURRENCY})?", re.A
    )


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = {
    mark: str.maketrans({"−": "-"} | dict.fromkeys("$€£¥₹% '’\xa0\u202f.,") | {mark: "."})
    for mark in ".,"
}
_SHAPE = str.maketrans("23456789", "11111111")


def _marks(text: str) -> str:
    """The decimal marks under which this text is a number: ".", ",", both or neither."""
    text = text.replace("\xa0", " ").replace("\u202f", " ")
    return "".join(mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(text))


def is_value(cell: Any) -> bool:
    """Whether a cell is a number or a date, and so no column name."""
    return not isinstance(cell, str) or bool(_marks(cell) or _DATE.fullmatch(cell))


def _without_unit(cells: pd.Series) -> pd.Series:
    """The bare numbers, if every value is a number with one and the same unit, like "12 kg"."""
    bare, units = {}, set()
    for text in cells.unique():
        if str(text).lower() not in NO_NUMBER:
            bare[text], _, unit = str(text).rpartition(" ")
            units.add(unit)
            if len(units) > 1 or _marks(unit) or unit == "%" or not _marks(bare[text]):
                return cells
    return cells.map(lambda text: bare.get(text, text)).astype(object)


class Column:
    """One column's cells, indexed by their row in the file."""

    def __init__(self, name: str, cells: pd.Series) -> None:
        self.name, self.cells = name, _without_unit(cells)
        self.blanks: list[str] = []
        self.words: list[str] = []
        # Numbers of one shape, like 12.5 and 98.1, are read alike, so one stands for them all.
        examples: dict[str, str] = {}
        for text in self.cells.unique():
            if not isinstance(text, str) or (shape := text.translate(_SHAPE)) in examples:
                continue
            if text.lower() in NO_NUMBER:
                self.blanks.append(text)
            elif _marks(text):
                examples[shape] = text
            else:
                self.words.append(text)
        self.marks = {text: _marks(text) for text in examples.values()}
        self.dates = [text for text in self.words if _DATE.fullmatch(text)]
        self.filled = len(cells) - self._count(self.blanks)
        self.numeric = 2 * self._count(self.words) <= self.filled
        self.decimals = {m for m in self.marks.values() if len(m) == 1 and self.numeric}

    def _count(self, texts: list[str]) -> int:
        return int(self.cells.isin(texts).sum())

    def _refuse(self, text: Any, problem: str) -> NoReturn:
        row = self.cells.index[self.cells == text][0]
        raise ValueError(f"Row {row}, column {self.name!r}: {str(text)[:60]!r} {problem}")

    def read(self, decimal: str | None, usual: set[str], dayfirst: bool | None) -> pd.Series:
        """The values. `usual` holds the decimal marks that the rest of the file shows."""
        if self.numeric:
            return self._numbers(decimal, usual)
        if 2 * self._count(self.dates) >= self.filled:
            return self._dates(dayfirst)
        codes = all(re.fullmatch("[A-Z]{2}", word) for word in self.words)  # NA is Namibia too
        absent = self.cells.isin(ABSENT - {"NA"} if codes else ABSENT)
        return self.cells.map(str).mask(absent)

    def _numbers(self, decimal: str | None, usual: set[str]) -> pd.Series:
        if self.words:
            self._refuse(
                self.words[0], "is text in a column of numbers. Correct it or empty the cell."
            )
        known = {decimal} if decimal else self.decimals or usual
        mark = next((m for m in self.marks.values() if m in known), min(known, default="."))
        percent = all("%" in text for text in self.marks)
        for text, fits in self.marks.items():
            if mark not in fits:
                self._refuse(text, f"does not use the decimal mark {mark!r}. Use one throughout.")
            if len(known) != 1 and len(fits) == 2 and ("," in text or "." in text):
                self._refuse(
                    text, "may have a decimal or a thousands mark. Pass decimal='.' or ','."
                )
            if "%" in text and not percent:
                self._refuse(text, "is a percentage among plain numbers. Write them all one way.")

        def number(cell: Any) -> float:
            if not isinstance(cell, str):
                return cell
            if cell in self.blanks:
                return np.nan
            plain = cell.translate(_PLAIN[mark])
            if percent:
                return float(plain) / 100
            return int(plain) if len(plain) < 19 and plain.lstrip("+-").isdigit() else float(plain)

        values = pd.Series([number(cell) for cell in self.cells], index=self.cells.index)
        for cell in self.cells[values.abs() == np.inf]:
            self._refuse(cell, "is too large a number. Correct it or empty the cell.")
        return values

    def _dates(self, dayfirst: bool | None) -> pd.Series:
        dates = set(self.dates)
        for cell in self.cells.unique():
            if cell not in dates and cell not in self.blanks:
                self._refuse(cell, "is not a date, as the rest are. Correct it.")
        open_order = {text: m for text in self.dates if (m := _DAY_AND_MONTH.fullmatch(text))}
        if dayfirst is None:
            # No country writes the month first with dots.
            days = any(int(m[1]) > 12 or m[2] == "." for m in open_order.values())
            months = any(int(m[3]) > 12 for m in open_order.values())
            unclear = [text for text, m in open_order.items() if int(m[1]) != int(m[3])]
            if unclear and not days and not months:
                self._refuse(
                    unclear[0], "could be day/month or month/day. Pass dayfirst=True or False."
                )
            dayfirst = days
        parsed: dict[str, Any] = {}
        for texts, first in (
            (list(open_order), dayfirst),
            ([t for t in self.dates if t not in open_order], False),
        ):
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                moments = pd.to_datetime(
                    texts, format="mixed", dayfirst=first, errors="coerce", utc=True
                )
            parsed |= zip(texts, moments.tz_localize(None), strict=True)
        for text, moment in parsed.items():
            parts = open_order.get(text)
            # pandas swaps day and month, unasked, when the order it was given is impossible.
            if pd.isna(moment) or (parts and moment.day != int(parts[1 if dayfirst else 3])):
                self._refuse(
                    text, "is no date in this column's order of day and month. Correct it."
                )
            if str(moment.year) not in text and moment > pd.Timestamp.now():
                self._refuse(
                    text, "does not say which century it is in. Save years with four digits."
                )
        return pd.to_datetime(self.cells.map(parsed)).astype("datetime64[us]")
