"""Open a text file or a workbook as rows of cells, just as they are written."""

import codecs
import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product
from pathlib import Path
from statistics import mode
from typing import Any

from .columns import Unclear, is_value

Rows = dict[int, tuple[Any, ...]]  # by their number in the file

MAX_BYTES, MAX_CELLS = 20_000_000, 1_500_000  # so that reading stays within Binder's memory
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"]
WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how one starts
COMMENT = ("#", "%", "//")
SMALLER = "Save fewer rows or columns, or load it with pandas."
TOO_LARGE = f"The file is larger than the limit of {MAX_BYTES // 10**6} MB. {SMALLER}"
_OTHER_FORMATS = {
    "ARFF, Weka's format": r"(?im)^@attribute\s",
    "HTML or XML": r"(?i)\A\s*<(\?xml|!doctype|html|table)",
    "JSON": r'\A\s*(\[\s*)?\{\s*"',
}


class Cells:
    """A file's rows, as often as they are asked for. A workbook has no `encoding` or `separator`."""

    def __init__(
        self, source: Any, encoding: str | None = None, sheet: str | int | None = None
    ) -> None:
        self._raw, self._sheet = read_bytes(source), sheet
        self.text, self.encoding, self.separator = "", "", ""
        if not self._raw.startswith(WORKBOOK):
            self.text, self.encoding = decode(self._raw, encoding)
            self._raw, self.separator = b"", find_separator(self.text)

    def __iter__(self) -> Iterator[Sequence[Any]]:
        if self.separator:
            return text_rows(self.text, self.separator)
        return iter(sheet_rows(self._raw, self._sheet))


def read_bytes(source: Any) -> bytes:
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


def filled(rows: Iterable[Sequence[Any]]) -> Rows:
    """The rows that hold anything, without the spaces round their cells."""
    kept, cells = {}, 0
    for number, row in enumerate(rows, start=1):
        stripped = tuple([cell.strip() if isinstance(cell, str) else cell for cell in row])
        if stripped.count("") < len(stripped):
            kept[number], cells = stripped, cells + len(stripped)
        if cells > MAX_CELLS:
            raise ValueError(f"The table has more than the limit of {MAX_CELLS:,} cells. {SMALLER}")
    return kept


def decode(raw: bytes, encoding: str | None) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    import charset_normalizer

    try:
        names = [codecs.lookup(encoding).name.removesuffix("-sig")] if encoding else ENCODINGS
    except LookupError:
        raise Unclear(f"encoding={encoding!r} is unknown. Try 'utf-8' or 'cp1252'.") from None
    readings = charset_normalizer.from_bytes(raw, cp_isolation=names, threshold=10)
    decoded = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    if decoded is None or "\0" in (text := str(decoded).lstrip("\ufeff")):
        raise (ValueError if b"\0" in raw and not encoding else Unclear)(
            "The file is neither a workbook nor text in a known encoding. "
            "Save it as CSV (UTF-8), or pass encoding=, such as 'cp1250' or 'cp1251'."
        )
    for name, sign in _OTHER_FORMATS.items():
        if re.search(sign, text[:20_000]):
            raise ValueError(f"This file is {name}, which is not read. Export it as CSV.")
    return text, decoded.encoding


def text_rows(text: str, separator: str) -> Iterator[list[str]]:
    """The separator " " stands for any run of spaces and tabs."""
    if separator == " ":
        text = re.sub(r'("[^"]*")|\t', lambda found: found[1] or " ", text)
        text = re.sub(r'("[^"]*")|(?<! ) ++(?![^\r\n])', r"\1", text)  # at the end of a line
    padded = separator == " " or bool(re.search(f'[{separator}\n] +"', text))
    # Spaces after a closing quote are harmless, so strict=True is too strict. But a quote that is
    # never closed would silently swallow the rest of the file, and with it this extra line.
    ending = "\0" if text.endswith(("\n", "\r")) else "\n\0"
    lines = io.TextIOWrapper(io.BytesIO((text + ending).encode()), "utf-8", newline="")
    reader, number, line = csv.reader(lines, delimiter=separator, skipinitialspace=padded), 1, 0
    try:
        for row in reader:
            if row == ["\0"]:
                return
            if row and row[-1].endswith("\0"):
                break
            yield row
            number, line = number + 1, reader.line_num
    except csv.Error:
        if reader.line_num == line + 1:
            raise ValueError(
                f"Row {number} has a cell of over {csv.field_size_limit():,} letters. Shorten it."
            ) from None
    raise ValueError(
        f'Row {number} opens a quotation mark (") that is never closed. Close or remove it.'
    )


def _fit(sample: str, separator: str) -> tuple[float, float, bool]:
    """The share of rows of one length, the share of digits in values, and whether values run together."""
    rows: list[list[str]] = []
    with suppress(ValueError):
        rows.extend([cell.strip() for cell in row] for row in text_rows(sample, separator))
    if (width := mode([len(row) for row in rows] or [0])) < 2:
        return 0, 0, False
    cells = [cell for row in rows for cell in row]
    bare = (cell if is_value(cell) else cell.rpartition(" ")[0] for cell in cells)  # of "12 kg"
    values = "".join(filter(is_value, bare))
    digits = sum(map(str.isdigit, values)) / max(1, sum(map(str.isdigit, sample)))
    joined = sum(not is_value(cell) and sum(map(is_value, cell.split())) > 1 for cell in cells)
    return sum(len(row) == width for row in rows) / len(rows), digits, 2 * joined >= len(rows)


def find_separator(text: str) -> str:
    """The one that gives rows of equal length, and leaves numbers and dates whole."""
    lines = [line for line in text[:200_000].splitlines() if line.strip(",;\t| ")]
    lines = [line for line in lines if not line.startswith(COMMENT)][:60]
    sample = "\n".join(lines)
    if "," in sample and not re.search("[,;\t|]", lines[0]) and all(map(is_value, lines[1:])):
        return ";"  # one column, with decimal commas
    fits = {separator: _fit(sample, separator) for separator in "\t;|, "}
    best = max("\t;|,", key=lambda mark: (sum(fits[mark][:2]), sample.count(mark)))
    (even, digits, joined), (even_spaced, digits_spaced, _) = fits[best], fits[" "]
    # Spaces also stand inside cells, so they separate only where nothing else does it well.
    poor = joined or even <= 0.5 or best not in re.sub(r'"[^"]*"|\d,\d', "", text[:200_000])
    if poor and even_spaced >= max(even, 0.5) and digits_spaced >= max(digits, 0.01):
        alone = len(lines) > 1 and len(lines[0].split()) == 1 and is_value(lines[1].split()[0])
        return "," if alone else " "  # a single name above "1 200" or "12 kg" heads one column
    return best if even else ","


def sheet_rows(raw: bytes, sheet: str | int | None) -> list[list[Any]]:
    """A cell is a number where the workbook stores one, and text otherwise."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        if raw.startswith(b"PK"):
            _check_size(zipfile.ZipFile(io.BytesIO(raw)))
        page = _chosen(CalamineWorkbook.from_filelike(io.BytesIO(raw)), sheet)
    except (zipfile.BadZipFile, CalamineError):
        raise ValueError(
            "The file is damaged, protected by a password, or no workbook. Save it as xlsx or CSV."
        ) from None
    rows = [[_plain(cell) for cell in row] for row in page.to_python(skip_empty_area=False)]
    used = {number for number, row in enumerate(rows) if row.count("") < len(row)}
    for (top, left), (bottom, right) in page.merged_cell_ranges or []:
        if top in used and left < len(rows[top]):
            # Text that is merged sideways is a title, and must not pass for a row of names.
            last = left if isinstance(rows[top][left], str) else min(right, len(rows[top]) - 1)
            for i, j in product(used.intersection(range(top, bottom + 1)), range(left, last + 1)):
                rows[i][j] = rows[top][left]
    return rows


def _check_size(archive: zipfile.ZipFile) -> None:
    """calamine allots memory to every cell up to the farthest that is filled, so look first."""
    if sum(member.file_size for member in archive.infolist()) > 5 * MAX_BYTES:
        raise ValueError(f"The workbook unpacks to over {MAX_BYTES // 200_000} MB. {SMALLER}")
    for name in (name for name in archive.namelist() if "worksheets/" in name):
        places = re.finditer(rb' r="([A-Z]{1,3})(\d+)"[^>/]*>(?!</)', archive.read(name))
        last_rows = {place[1].decode(): int(place[2]) for place in places} or {"A": 0}
        column, row = max(last_rows, key=lambda c: (len(c), c)), max(last_rows.values())
        width = sum((ord(letter) - 64) * 26**i for i, letter in enumerate(reversed(column)))
        if width * row > 4 * MAX_CELLS:
            raise ValueError(
                f"A sheet has entries as far out as column {column} and row {row:,}. "
                "Delete the stray ones, or copy the table to a new workbook."
            )


def _chosen(book: Any, sheet: str | int | None) -> Any:
    from python_calamine import CalamineError, SheetVisibleEnum

    if sheet is not None:
        named = [name for i, name in enumerate(book.sheet_names) if sheet in (i, name)]
        if not named:
            raise Unclear(f"There is no sheet {sheet!r}. Choose from {book.sheet_names}.")
        return book.get_sheet_by_name(named[0])
    shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    sizes = {}  # of the first rows of each sheet
    for name in shown or book.sheet_names:
        top = book.get_sheet_by_name(name).to_python(nrows=50)
        sizes[name] = [size for row in top if (size := len(row) - row.count(""))]
    tables = [name for name, rows in sizes.items() if sum(size > 1 for size in rows) > 1]
    if len(tables) > 1:
        raise Unclear(f"Several sheets hold tables: {tables}. Pass sheet= with one.")
    if not sizes:
        raise CalamineError("no sheets")
    return book.get_sheet_by_name(max(tables or sizes, key=lambda name: len(sizes[name])))


def _plain(cell: Any) -> Any:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, int | float):
        return int(cell) if cell % 1 == 0 and abs(cell) < 2**63 else cell
    return str(cell)
