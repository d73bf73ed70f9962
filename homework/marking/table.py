"""A CSV file or workbook as rows of text, so that an id such as 007 keeps its zeros."""

import codecs
import csv
import io
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from .course import Refusal

MAX_MB = 20
WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how one starts; Blackboard's .xls is text


@dataclass
class Table:
    """The rows, and what is needed to save them again in the form in which they came."""

    rows: list[list[str]]
    separator: str = ","
    encoding: str = "utf_8"
    quote_all: bool = False

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        csv.writer(
            text,
            delimiter=self.separator,
            quoting=csv.QUOTE_ALL if self.quote_all else csv.QUOTE_MINIMAL,
        ).writerows(self.rows)
        return text.getvalue().encode(self.encoding)


def readings(file: Path) -> list[Table]:
    """Each sheet of a workbook, or a text file split at each usual separator.

    The caller takes the one that has the headings it needs, so nothing is guessed.
    """
    if not file.is_file():
        raise Refusal(f"There is no file {file}. Check the folder and the spelling.")
    if file.stat().st_size > MAX_MB * 2**20:
        raise Refusal(f"{file} is larger than {MAX_MB} MB. Is it the right file?")
    raw = file.read_bytes()
    try:
        return sheets(raw) if raw.startswith(WORKBOOK) else splits(raw)
    except (CalamineError, csv.Error, UnicodeError):
        raise Refusal(f"{file} cannot be read as a table. Save it as CSV (UTF-8).") from None


def sheets(raw: bytes) -> list[Table]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    pages = (book.get_sheet_by_name(name).to_python() for name in book.sheet_names)
    return [Table([[as_shown(cell) for cell in row] for row in page]) for page in pages]


def as_shown(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)


def splits(raw: bytes) -> list[Table]:
    found = charset_normalizer.from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=10
    )
    decoded = min(found, key=lambda each: each.encoding != "utf_8", default=None)
    if decoded is None:
        raise UnicodeError
    text = str(decoded)
    encoding = "utf_8_sig" if raw.startswith(codecs.BOM_UTF8) else decoded.encoding
    return [Table(rows_in(text, mark), mark, encoding, text[:1] == '"') for mark in ",;\t|"]


def rows_in(text: str, mark: str) -> list[list[str]]:
    padded = f"{mark} " in text.partition("\n")[0] and f'{mark} "' in text
    rows = list(csv.reader(io.StringIO(text, newline=""), delimiter=mark, skipinitialspace=padded))
    if text.count('"') % 2 and any("\n" in cell for row in rows for cell in row):
        raise Refusal("The class list opens a quotation mark that is never closed. Remove it.")
    return rows
