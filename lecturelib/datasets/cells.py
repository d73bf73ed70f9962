"""Open a CSV, TSV or xlsx file as rows of cells, without deciding what any cell means."""

import codecs
import csv
import datetime
import io
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import charset_normalizer
import clevercsv

MAX_BYTES, MAX_CELLS = 20_000_000, 1_500_000  # so that reading stays within Binder's memory
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"]
SMALLER = "Save fewer rows or columns, or load it with pandas."
TOO_LARGE = f"The file is larger than the limit of {MAX_BYTES // 10**6} MB. {SMALLER}"


def read_rows(
    source: Any, encoding: str | None, sheet: str | int | None
) -> tuple[dict[int, tuple[Any, ...]], str]:
    """The rows that hold anything, by their number in the file, and the separator ("" for xlsx).

    A cell is stripped text, or a number where a workbook stores one.
    """
    raw = _bytes_of(source)
    if raw.startswith(b"PK\x03\x04"):
        return _filled(_sheet_rows(raw, sheet)), ""
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("This is an old or password-protected Excel file. Save it as xlsx or CSV.")
    candidates = [_codec(encoding)] if encoding else ENCODINGS
    decoded = charset_normalizer.from_bytes(raw, cp_isolation=candidates, threshold=10).best()
    if decoded is None or "\0" in (text := str(decoded).lstrip("\ufeff")):
        raise ValueError(
            "The file is neither an xlsx workbook nor text in a known encoding. "
            "Save it as CSV (UTF-8), or pass encoding=, such as 'cp1251'."
        )
    sample = "\n".join([line for line in text[:20_000].splitlines() if line.strip(",;\t| ")][:60])
    dialect = (
        clevercsv.Detector().detect(sample, delimiters=[",", ";", "\t", "|"]) if sample else None
    )
    separator = (dialect and dialect.delimiter) or ","
    return _filled(_text_rows(text, separator)), separator


def _codec(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise ValueError(f"encoding={encoding!r} is unknown. Try 'utf-8' or 'cp1252'.") from None


def _bytes_of(source: Any) -> bytes:
    if hasattr(source, "read"):
        raw = source.read(MAX_BYTES + 1)
    elif (path := Path(source).expanduser()).is_file():
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    else:
        raise ValueError(
            f"There is no file at {path.absolute()}. Check the folder and the spelling."
        )
    if len(raw) > MAX_BYTES:
        raise ValueError(TOO_LARGE)
    return raw.encode() if isinstance(raw, str) else raw


def _text_rows(text: str, separator: str) -> Iterator[list[str]]:
    # Spaces after a closing quote are harmless, so strict=True is too strict. But a quote that is
    # never closed would silently swallow the rest of the file, and with it this extra line.
    lines, number = io.TextIOWrapper(io.BytesIO(f"{text}\n\0".encode()), encoding="utf-8"), 1
    with suppress(csv.Error):
        for row in csv.reader(lines, delimiter=separator, skipinitialspace=True):
            if row == ["\0"]:
                return
            if row and row[-1].endswith("\0"):
                break
            yield row
            number += 1
    raise ValueError(
        f'Row {number} opens a quotation mark (") that is never closed. Close or remove it.'
    )


def _sheet_rows(raw: bytes, sheet: str | int | None) -> Iterator[list[Any]]:
    import openpyxl  # slow to import, and most lessons never need it

    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(raw)).infolist())
        if unpacked > 5 * MAX_BYTES:
            raise ValueError(f"The workbook unpacks to over {MAX_BYTES // 200_000} MB. {SMALLER}")
        book = openpyxl.load_workbook(io.BytesIO(raw), read_only=True, data_only=True)
        for row in _chosen(book, sheet).iter_rows(values_only=True):
            yield [_from_excel(cell) for cell in row]
    except (zipfile.BadZipFile, KeyError, OSError, SyntaxError):
        raise ValueError(
            "The file is damaged, or not an xlsx workbook. Save it as xlsx or CSV."
        ) from None


def _chosen(book: Any, sheet: str | int | None) -> Any:
    for page in book.worksheets:
        page.reset_dimensions()  # the size that a file declares can be wrong
    if sheet is not None:
        named = [p for i, p in enumerate(book.worksheets) if sheet in (i, p.title)]
        if not named:
            raise ValueError(f"There is no sheet {sheet!r}. Choose from {book.sheetnames}.")
        return named[0]
    visible = [page for page in book.worksheets if page.sheet_state == "visible"] or book.worksheets
    filled = {page: _filled(page.iter_rows(max_row=50, values_only=True)) for page in visible}
    tables = [page for page in visible if sum(len(row) > 1 for row in filled[page].values()) > 1]
    if len(tables) > 1:
        raise ValueError(
            f"Several sheets hold tables: {[p.title for p in tables]}. Pass sheet= with one."
        )
    return tables[0] if tables else max(visible, key=lambda page: len(filled[page]))


def _from_excel(cell: Any) -> Any:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, datetime.date | datetime.time | datetime.timedelta):
        return str(cell)
    return "" if cell is None else cell


def _filled(rows: Iterable[Sequence[Any]]) -> dict[int, tuple[Any, ...]]:
    kept, cells = {}, 0
    for number, row in enumerate(rows, start=1):
        stripped = tuple(cell.strip() if isinstance(cell, str) else cell for cell in row)
        if any(cell not in ("", None) for cell in stripped):
            kept[number], cells = stripped, cells + len(stripped)
        if cells > MAX_CELLS:
            raise ValueError(f"The table has more than the limit of {MAX_CELLS:,} cells. {SMALLER}")
    return kept
