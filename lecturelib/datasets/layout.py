"""Find the table among a file's rows: under titles and comments, and with or without a header."""

import re
from collections.abc import Collection
from itertools import islice, takewhile

from .cells import COMMENT, Rows
from .columns import Unclear, is_blank, is_value
from .dates import DATE, month_of

_TOTAL = re.compile(r"(grand |sub)?totals?|sum|summe|gesamt(summe|ergebnis)?|average|mean", re.I)
_FOOTER = re.compile(r"(page|seite) \d+ ?(of|von|sur|/) ?\d+|(source|quelle|note)s?: .*", re.I)


def find_table(
    rows: Rows, header_row: int | None, separator: str, ended: bool
) -> tuple[int, list[str], Rows]:
    """The header's row or 0, a name or "" for each column, and the rows of data.

    `ended` says whether the file's last line is complete.
    """
    if not rows:
        raise ValueError("The file is empty. It needs a row of column names, then the data.")
    if header_row and header_row not in rows:
        raise Unclear(f"header_row={header_row} is empty. Rows count from 1.")
    comments = list(takewhile(lambda n: str(rows[n][0]).startswith(COMMENT), rows))
    top = _find_header(rows, comments) if header_row is None else header_row
    if not top and header_row is None and separator != " ":
        row = max(islice(rows, 50), key=lambda number: len(rows[number]))
        raise Unclear(
            f"No row of column names was found; row {row} holds numbers or dates. If it is a "
            "title, or the names are numbers, pass header_row= with the names' row; 0 means none."
        )
    above = top or max(comments, default=0)
    if not (body := {number: row for number, row in rows.items() if number > above}):
        raise ValueError("The file has column names but no rows under them. Add the data.")
    width = len(body[min(body)])
    names = rows[top] if top else [f"column {i + 1}" for i in range(width)]
    header = [" ".join(str(name).split()) for name in names]
    if separator == " " and header[0] in COMMENT and len(header) > width:
        header = header[1:]  # "# x y", as numpy writes it
    elif separator and _has_row_names(header, body, separator):
        header = ["", *header]
    if separator:
        _check_lengths(header, body, ended)
    _check_last_rows(body)
    return top, header, body


def _find_header(rows: Rows, comments: Collection[int]) -> int:
    """The first of the fullest rows that hold only names, or 0. Titles above it are shorter."""
    sample = islice((n for n in rows if n >= max(comments, default=0)), 50)
    filled = {n: [cell for cell in rows[n] if not is_blank(cell)] for n in sample}
    names = [n for n, row in filled.items() if not any(map(is_value, row))]
    # The last comment may be the header, unless a full row of names stands between it and the data.
    data = [n for n in filled if n not in names and n not in comments]
    full = max((len(filled[n]) for n in data), default=0)
    between = [n for n in names if n not in comments and n < min(data, default=0)]
    if any(len(filled[n]) + (rows[n][0] == "") >= full for n in between):
        filled = {n: row for n, row in filled.items() if n not in comments}
    top = max((n for n in names if n in filled), key=lambda n: len(filled[n]), default=0)
    size, widest = len(filled.get(top, ())), max(map(len, filled.values()))
    data_above = any(n < top and len(filled[n]) >= size for n in data)
    return 0 if not top or data_above or 2 * size <= widest - (rows[top][0] == "") else top


def _has_row_names(header: list[str], body: Rows, separator: str) -> bool:
    """Whether each row starts with a label of its own that the header leaves out."""
    rows = body.values()
    if any(len(row) != len(header) + 1 for row in rows) or not any(row[-1] for row in rows):
        return False
    # Decimal commas that lack their quotes lengthen every row too.
    split = separator == "," and not any("." in cell for row in rows for cell in row)
    labels = {row[0] for row in rows if row[0].isdigit() or not is_value(row[0])}
    return len(labels) == len(body) and not (split and all(row[-1].isdigit() for row in rows))


def _check_lengths(header: list[str], body: Rows, ended: bool) -> None:
    """Rows may be short only at the end of the file, where people add those to be predicted."""
    named = max(i for i, name in enumerate(header) if name) + 1
    short = takewhile(lambda number: len(body[number]) < named, reversed(body))
    added = {n for n in short if any(is_value(c) or month_of(c) for c in body[n])}
    start = body[max(body)][0]
    cut_off = len(added) == 1 and not (ended or DATE.fullmatch(start) or month_of(start))
    if cut_off or len(added) == len(body):
        added.clear()
    for number, row in body.items():
        if (len(row) < named and number not in added) or any(row[len(header) :]):
            raise ValueError(
                f"Row {number} has {len(row)} cells, but the header has {named}. Remove a note, "
                "complete the row, or put quotes round a value that holds the separator."
            )


def _check_last_rows(body: Rows) -> None:
    """A total may be followed by a footer, or by rows to predict. Those have fewer cells."""
    fullest = max(len(row) - row.count("") for row in body.values())
    extra = []
    for number, row in reversed(body.items()):
        label, *rest = (str(cell) for cell in row if cell != "")
        total = _TOTAL.fullmatch(label.rstrip(":")) and any(map(is_value, rest))
        if total and sum(label in other for other in body.values()) == 1:
            extra.append(f"Row {number} ({label!r}) looks like a summary, not data.")
        elif _FOOTER.fullmatch(label) and not rest:
            extra.append(f"Row {number} ({label[:60]!r}) looks like a footer, not data.")
        elif len(rest) + 1 == fullest:
            break
    if extra:
        raise ValueError(f"{' '.join(extra[::-1][:5])} Delete or rename such rows.")
