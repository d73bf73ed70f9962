"""Read a table as people save it: find its rows, and read each column."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import Any

import pandas as pd

from .cells import Cells, filled
from .columns import Column, Unclear, is_value
from .layout import find_table

AS_DATES = "was read as a date, like the rest of its column."
AS_FRACTIONS = "is in percent. Its values and any predictions are fractions: 12% is 0.12."


def read_table(
    source: Any,
    *,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header_row: int | None = None,
) -> pd.DataFrame:
    """A text file or a workbook, by path or as a binary file object, as numbers, dates and text.

    The options are needed only when a ValueError asks for one. Rows count from 1, as in a
    spreadsheet, and header_row=0 means that there is none. The limits are 20 MB and 1.5 million cells.
    """
    options: Any = {"decimal": decimal, "dayfirst": dayfirst, "encoding": encoding, "sheet": sheet}
    return TableFile(source, header_row=header_row, **options).table


class TableFile:
    """A file's `table`, as `read_table` gives it, with the cells as they were written.

    `missing` lists, by column, the texts and numbers that stand for a missing value.
    `notes` says what was assumed in reading, and `encoding` which one the text was taken to have.
    """

    def __init__(
        self,
        source: Any,
        *,
        decimal: str | None = None,
        dayfirst: bool | None = None,
        encoding: str | None = None,
        sheet: str | int | None = None,
        header_row: int | None = None,
        missing: Mapping[str, Collection[Any]] | None = None,
    ) -> None:
        if decimal not in (None, ".", ","):
            raise ValueError(f"decimal is {decimal!r}. Pass '.' or ','.")
        self.notes: list[str] = []
        self._cells = Cells(source, encoding, sheet)
        self.encoding, self.separator = self._cells.encoding, self._cells.separator
        columns = self._columns(header_row, missing or {})
        _check_columns(columns, self._top)

        shown = set().union(*(column.decimals for column in columns))
        self.decimal = decimal or min(shown or {"," if self.separator == ";" else "."})
        values = {c.name: c.read(decimal or self._mark(c, shown), dayfirst) for c in columns}
        self.table = pd.DataFrame(values)
        for column in columns:
            if column.percent:
                self.notes.append(f"Column {column.name!r} {AS_FRACTIONS}")
            elif column.in_digits and column.kind == "date":
                self.notes.append(f"{column.where(next(iter(column.in_digits)))} {AS_DATES}")
        for name, listed in (missing or {}).items():
            self.notes.append(f"Missing in column {name!r}: {', '.join(map(repr, listed)):.200}.")

    def _columns(
        self, header_row: int | None, missing: Mapping[str, Collection[Any]]
    ) -> list[Column]:
        rows, ended = filled(self._cells), self._cells.text.endswith(("\n", "\r"))
        self._top, header, body = find_table(rows, header_row, self.separator, ended)
        self._shift = len(header) - len(rows.get(self._top, header))  # of the names, to the right
        if not self._top or self._shift > 0:
            which = "first column" if self._top else "columns"
            self.notes.append(f"The file does not name its {which}, so a number stands in.")

        self._width = max(len(header), *map(len, body.values()))
        header = _padded(header, self._width)
        names = [name or f"column {i + 1}" for i, name in enumerate(header)]
        if unknown := [name for name in missing if name not in names]:
            raise Unclear(f"missing= names {unknown}, but the columns are {names[:30]}.")
        first = zip(names, body[min(body)], strict=False)
        if len(body) > 1 and all(c in missing.get(name, ()) for name, c in first if c != ""):
            del body[min(body)]  # a row of units
        self._numbers = pd.Index(body)  # a list of them would keep the freed cells' memory in use
        columns = zip_longest(
            names, header, zip_longest(*body.values(), fillvalue=""), fillvalue=""
        )
        return [
            Column(name, column, self._numbers, missing.get(name, ()))
            for name, given, column in columns
            if given or column.count("") < len(column)
        ]

    def _mark(self, column: Column, shown: set[str]) -> str | None:
        """The decimal mark for a column whose own cells, like 1,656, allow both. None is to ask."""
        if column.kind != "number" or column.decimals or not column.doubtful:
            return None
        written = set(re.findall("[.,]", "".join(column.doubtful)))
        if written == {"."} and self.separator == "," and "," not in shown:
            return "."
        if len(shown) != 1:
            return None
        if written == shown:
            return self.decimal
        # Thousands marks need a second witness: the separator, or smaller whole numbers beside them.
        small = any(text.isdigit() and len(text) in (2, 3) for text in column.marks)
        if small or self.separator == "," or (self.separator, self.decimal) == (";", ","):
            self.notes.append(f"{column.where(column.doubtful[0])} was read as thousands.")
            return self.decimal
        return None

    def beside(self, names: list[str], new: Iterable[Iterable[str]]) -> Iterable[list[str]]:
        """Every row as it was written, with `new` cells for each row of the table, under `names`."""
        new, numbers = iter(new), set(self._numbers)
        if not self._top:
            yield [*(f"column {i + 1}" for i in range(self._width)), *names]
        for number, written in enumerate(self._cells, start=1):
            row = [str(cell) for cell in written]
            if number == self._top:
                row = row[1:] if self._shift < 0 else [""] * self._shift + row
                yield [*_padded(row, self._width), *names]
            else:
                yield [*_padded(row, self._width), *next(new)] if number in numbers else row


def _padded(row: Sequence[Any], width: int) -> list[Any]:
    return [*row, *[""] * (width - len(row))]


def _check_columns(columns: list[Column], top: int) -> None:
    name, count = Counter(column.name for column in columns).most_common(1)[0]
    if count > 1:
        raise Unclear(f"Row {top} names {count} columns {name!r}. Give each its own name.")
    first = {column.name: column.cells[0] for column in columns}
    if len(columns) == 1 and columns[0].kind == "text" and re.search(r"\d\W+\d", str(first[name])):
        raise ValueError(
            "The file has only one column. Separate columns with commas, semicolons, tabs or spaces."
        )
    strays = {column.name: column.strays for column in columns if column.strays}
    if not strays:
        return
    column = next(column for column in columns if column.strays)
    if first[column.name] == column.strays[0] and not any(map(is_value, first.values())):
        row = column.rows[0]
        raise Unclear(
            f"Rows {top} and {row} both hold names. If row {top} is a title, pass header_row={row}. "
            f"If row {row} gives units, such as {column.strays[0][:60]!r}, treat them as missing.",
            {name: [cell] for name, cell in first.items() if cell},
        )
    problem = "is text in a column of numbers" if column.kind == "number" else "is not a date"
    raise Unclear(
        f"{column.where(column.strays[0])} {problem}. Correct it, or treat it as missing.", strays
    )
