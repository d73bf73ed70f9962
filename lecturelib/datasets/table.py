"""Read a table as people save it."""

import re
from collections import Counter
from itertools import islice
from typing import Any

import pandas as pd

from .cells import read_rows
from .columns import NO_NUMBER, Column, is_value

_TOTAL = re.compile(r"(grand )?totals?|sum|summe|gesamt|average|mean", re.I)


def read_table(
    source: Any,
    *,
    decimal: str | None = None,
    dayfirst: bool | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
    header_row: int | None = None,
) -> pd.DataFrame:
    """A CSV, TSV or xlsx file, by path or as a binary file object, as numbers, dates and text.

    The options are needed only when a ValueError asks for one. Rows count from 1, as in a
    spreadsheet. The limits are 20 MB and 1.5 million cells.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f"decimal is {decimal!r}. Pass '.' or ','.")
    rows, separator = read_rows(source, encoding, sheet)
    if not rows:
        raise ValueError("The file is empty. It needs a row of column names, then the data.")
    if header_row is not None and header_row not in rows:
        raise ValueError(f"header_row={header_row} is empty. Rows count from 1.")
    top = header_row or _find_header(rows)
    header = [" ".join(str(cell).split()) for cell in rows[top]]
    body = {number: row for number, row in rows.items() if number > top}
    _check_body(header, body, from_text=bool(separator))

    columns, numbers = [], pd.Index(body)
    for i in range(max(len(header), *map(len, body.values()))):
        cells = pd.Series(
            [row[i] if i < len(row) else "" for row in body.values()], numbers, object
        )
        name = header[i] if i < len(header) else ""
        if name or (cells != "").any():
            columns.append(Column(name or f"column {i + 1}", cells))
    del rows, body
    name, count = Counter(column.name for column in columns).most_common(1)[0]
    if count > 1:
        raise ValueError(f"Row {top} names {count} columns {name!r}. Give each its own name.")

    usual = set().union(*(column.decimals for column in columns))
    if separator == "," and not any("," in text for c in columns if c.numeric for text in c.marks):
        usual = {"."}
    table = pd.DataFrame({column.name: column.read(decimal, usual, dayfirst) for column in columns})
    return table.reset_index(drop=True)


def _find_header(rows: dict[int, tuple[Any, ...]]) -> int:
    """The first of the fullest rows that hold only names. Titles and notes above it are shorter."""
    filled = {
        number: [cell for cell in row if str(cell).lower() not in NO_NUMBER]
        for number, row in islice(rows.items(), 50)
    }
    names = [number for number, cells in filled.items() if not any(map(is_value, cells))]
    top = max(names, key=lambda number: len(filled[number]), default=max(filled) + 1)
    size = len(filled.get(top, ()))
    widest = max(map(len, filled.values()))
    data_above = any(
        n < top and n not in names and len(cells) >= size for n, cells in filled.items()
    )
    if data_above or 2 * size <= widest - (rows[top][0] == ""):
        row = max(filled, key=lambda number: len(filled[number]))
        raise ValueError(
            f"No row of column names was found; row {row} holds numbers or dates. Add a header, "
            "or pass header_row= with its number if the names themselves are numbers."
        )
    return top


def _check_body(header: list[str], body: dict[int, tuple[Any, ...]], from_text: bool) -> None:
    if not body:
        raise ValueError("The file has column names but no rows under them. Add the data.")
    named = max(i for i, name in enumerate(header) if name) + 1
    for number, row in body.items():
        if from_text and (len(row) < named or any(row[len(header) :])):
            raise ValueError(
                f"Row {number} has {len(row)} cells, but the header has {named}. Remove a note, "
                "complete the row, or put quotes round a value that holds the separator."
            )
    last = max(body)
    label = next(cell for cell in body[last] if cell != "")
    alone = sum(label in row for row in body.values()) == 1
    if _TOTAL.fullmatch(str(label).rstrip(":")) and alone and any(map(is_value, body[last])):
        raise ValueError(
            f"Row {last} ({label!r}) looks like a summary, not data. Delete or rename it."
        )
