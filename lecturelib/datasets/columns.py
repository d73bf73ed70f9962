"""Decide whether a column holds numbers, dates or text. Where it could be read two ways, ask."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from ..contract import Array
from .dates import DATE, DAY_AND_MONTH, in_digits, moments, periods

ABSENT = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N"}
NO_NUMBER = {*map(str.lower, ABSENT), *"-–—.?", "--", "..", "none", "n.a.", "nat", "#n/a"}
# What a spreadsheet shows for a formula that failed, in any language: #DIV/0!, #NV, Err:502.
_ERROR = re.compile(r"#(N/?[ABDV]|Н/Д|[^\sa-z#]{3,}[!?])|(Err|Fehler) ?: ?5\d\d")
_CURRENCY = "[$€£¥₹]"


class Unclear(ValueError):
    """A refusal that an option can lift. `strays` holds the cells at fault, by column."""

    def __init__(self, words: str, strays: dict[str, list[Any]] | None = None) -> None:
        super().__init__(words)
        self.strays = strays or {}


def _number_pattern(decimal: str, group: str) -> re.Pattern[str]:
    digits = rf"(?:[1-9]\d{{0,2}}(?:[{group} '’\xa0\u202f]\d{{3}})+|\d+)"
    body = rf"(?:{digits}(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    gap = r"[\s\xa0\u202f]?"
    return re.compile(
        rf"(?:[-+−]?{_CURRENCY}?|{_CURRENCY}[-−]){gap}{body}{gap}(?:%|{_CURRENCY})?", re.A
    )


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_PLAIN = {
    mark: str.maketrans({"−": "-"} | dict.fromkeys("$€£¥₹% '’\xa0\u202f.,") | {mark: "."})
    for mark in ".,"
}
_SHAPE = str.maketrans("23456789", "11111111")


@lru_cache(maxsize=4096)
def _marks(text: str) -> str:
    """The decimal marks under which this text is a number: ".", ",", both or neither."""
    return "".join(mark for mark, pattern in _NUMBER.items() if pattern.fullmatch(text))


def _translated(texts: list[str], table: dict[int, Any]) -> list[str]:
    """Many times quicker than translating each text by itself."""
    return "\0".join(texts).translate(table).split("\0") if texts else []


def is_value(cell: Any) -> bool:
    """Whether a cell is a number or a date, and so no column name."""
    return not isinstance(cell, str) or bool(_marks(cell.translate(_SHAPE)) or DATE.fullmatch(cell))


def is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and (cell.lower() in NO_NUMBER or bool(_ERROR.fullmatch(cell)))


def _without_unit(cells: Sequence[Any]) -> Sequence[Any]:
    """The bare numbers, if every value is a number with one and the same unit, like "12 kg"."""
    bare, units = {}, set()
    for text in cells:
        if text not in bare and not is_blank(text):
            bare[text], _, unit = str(text).rpartition(" ")
            units.add(unit)
            if len(units) > 1 or _marks(unit) or unit == "%" or not _marks(bare[text]):
                return cells
    if units <= {"Q1", "Q2", "Q3", "Q4"}:
        return cells
    return [bare.get(text, text) for text in cells]


class Column:
    """One column's cells, and the `rows` of the file in which they stand."""

    def __init__(
        self, name: str, cells: Sequence[Any], rows: pd.Index, missing: Collection[Any]
    ) -> None:
        self.name, self.rows, self.missing = name, rows, set(missing)
        self.cells = _without_unit(["" if cell in self.missing else cell for cell in cells])
        texts = [cell for cell in self.cells if isinstance(cell, str)]
        # Numbers of one shape, like 12.5 and 98.1, are read alike, so one stands for them all.
        shapes = _translated(texts, _SHAPE)
        examples = dict(zip(reversed(shapes), reversed(texts), strict=True))
        marks = {shape: _marks(shape) for shape in dict.fromkeys(shapes)}
        self.marks = {examples[shape]: fits for shape, fits in marks.items() if fits}
        self.numbers = [text for text, shape in zip(texts, shapes, strict=True) if marks[shape]]
        others = Counter(t for t, shape in zip(texts, shapes, strict=True) if not marks[shape])
        self.blanks = {text for text in others if is_blank(text)}
        self.words = [text for text in others if text not in self.blanks]
        self.in_digits = in_digits(cell for cell in self.cells if cell not in others)
        self.periods = periods(self.words) if self.words else {}
        self.dates = [text for text in self.words if text in self.periods or DATE.fullmatch(text)]

        filled = len(cells) - sum(others[blank] for blank in self.blanks)
        self.kind, self.strays = "text", []
        if 2 * sum(others[word] for word in self.words) <= filled and not self._holds_codes():
            self.kind, self.strays = "date" if self.in_digits else "number", self.words
        elif 2 * sum(others[date] for date in self.dates) >= filled:
            good = self.blanks.union(self.dates)
            self.kind, self.strays = "date", [c for c in dict.fromkeys(self.cells) if c not in good]
        self.percent = self.kind == "number" and any("%" in text for text in self.marks)
        self.decimals = {m for m in self.marks.values() if len(m) == 1 and self.kind == "number"}
        self.doubtful = [t for t, m in self.marks.items() if len(m) == 2 and re.search("[.,]", t)]

    def _holds_codes(self) -> bool:
        """Whether its digits would lose something as numbers: leading zeros, or their last places."""
        if not all(text.isdigit() for text in self.marks):
            return False
        if any(len(text) > 16 or int(text) > 2**53 for text in self.numbers if len(text) > 15):
            return True
        padded = max((len(text) for text in self.marks if text[0] == "0"), default=0)
        if padded < 2 or (padded <= 4 and re.search("(?i)hour|time|day|hhmm", self.name)):
            return False
        return padded > 2 or any(len(text) > 2 for text in self.marks)

    def where(self, cell: Any) -> str:
        return f"Row {self.rows[self.cells.index(cell)]}, column {self.name!r}: {str(cell)[:60]!r}"

    def _refuse(self, cell: Any, problem: str, error: type[ValueError] = ValueError) -> NoReturn:
        raise error(f"{self.where(cell)} {problem}")

    def read(self, decimal: str | None, dayfirst: bool | None) -> Any:
        """The values. `decimal` and `dayfirst` settle what the column's own cells leave open."""
        if self.kind == "number":
            return self._numbers(decimal)
        if self.kind == "date":
            return self._dates(dayfirst)
        absent = ABSENT | set(filter(_ERROR.fullmatch, self.blanks))
        if self.words and all(re.fullmatch("[A-Z]{2}", word) for word in self.words):
            absent.remove("NA")  # among countries, that is Namibia
        absent = absent if self.words else self.blanks
        return [np.nan if c in absent else re.sub("\r\n?", "\n", str(c)) for c in self.cells]

    def _numbers(self, decimal: str | None) -> Array:
        own = [fits for fits in self.marks.values() if len(fits) == 1]
        mark = own[0] if own else decimal or "."
        if self.doubtful and not own and not decimal:
            problem = "may have a decimal or a thousands mark. Pass decimal='.' or ','."
            self._refuse(self.doubtful[0], problem, Unclear)
        for text, fits in self.marks.items():
            if mark not in fits:
                self._refuse(text, f"does not use the decimal mark {mark!r}. Use one throughout.")
            if self.percent and "%" not in text and re.search("[1-9]", text):  # 0 is 0 either way
                other = next(other for other in self.marks if "%" in other)
                self._refuse(text, f"has no % sign, unlike {other!r}. Write them all one way.")

        examples = _translated(list(self.marks), _PLAIN[mark])
        whole = all(re.fullmatch(r"[-+\d]{1,18}", text) for text in examples)
        parsed: Iterator[float] = map(
            int if whole else float, _translated(self.numbers, _PLAIN[mark])
        )
        if self.percent:
            parsed = (number / 100 for number in parsed)
        values = [
            np.nan if cell in self.blanks else next(parsed) if isinstance(cell, str) else cell
            for cell in self.cells
        ]
        for huge in {np.inf, -np.inf}.intersection(values):
            problem = "is too large a number. Correct it or empty the cell."
            self._refuse(self.cells[values.index(huge)], problem)
        array = np.array([np.nan if value in self.missing else value for value in values])
        return array.astype(np.int64 if array.dtype.kind == "i" else float)

    def _dates(self, dayfirst: bool | None) -> pd.DatetimeIndex:
        open_order = {text: m for text in self.dates if (m := DAY_AND_MONTH.fullmatch(text))}
        if dayfirst is None:
            # No country writes the month first with dots.
            dayfirst = any(int(m[1]) > 12 or m[2] == "." for m in open_order.values())
            months = any(int(m[3]) > 12 for m in open_order.values())
            unclear = [text for text, m in open_order.items() if int(m[1]) != int(m[3])]
            if unclear and not dayfirst and not months:
                problem = "could be day/month or month/day. Pass dayfirst=True or False."
                self._refuse(unclear[0], problem, Unclear)
        rest = [text for text in self.dates if text not in open_order and text not in self.periods]
        parsed = moments(list(open_order), dayfirst) | moments(rest, False) | self.periods
        # Years of two digits may run on from the present for a while, as a forecast's do.
        now = pd.Timestamp.now()
        begun = any(moment.year <= now.year + 1 for moment in parsed.values())
        for text, moment in parsed.items():
            parts = open_order.get(text)
            # pandas swaps day and month, unasked, when the order it was given is impossible.
            if pd.isna(moment) or (parts and moment.day != int(parts[1 if dayfirst else 3])):
                problem = "is no date in this column's order of day and month. Correct it."
                self._refuse(text, problem, Unclear)
            if moment.year > now.year + 10 * begun and str(moment.year) not in text:
                problem = "does not say which century it is in. Save years with four digits."
                self._refuse(text, problem)
        parsed |= self.in_digits
        return pd.DatetimeIndex([parsed.get(cell) for cell in self.cells]).as_unit("us")
