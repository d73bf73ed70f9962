"""The files in a platform's download, and the notebooks among them."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import IO

import nbformat
from nbformat import NotebookNode

from .course import Refusal
from .restore import NEW_CELL, is_copy_of

MAX_MB = 50
MAX_DEPTH = 3  # a folder's zip of the platform's zip of a student's zip
BAD_ZIP = (zipfile.BadZipFile, zlib.error, RuntimeError, NotImplementedError, EOFError)


@dataclass
class File:
    path: str  # within the download
    date: str
    content: bytes = b""
    fault: str = ""

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


def is_hidden(path: str) -> bool:
    junk = r"(^|/)(\.[^/]+/|__MACOSX/|(\._[^/]*|\.DS_Store|\.git\w*|Thumbs\.db|desktop\.ini)$)"
    return bool(re.search(junk, path))


def opened(file: File, stream: IO[bytes], size: int, depth: int) -> Iterator[File]:
    if size > MAX_MB * 2**20 and (depth or not file.path.lower().endswith(".zip")):
        yield File(file.path, file.date, fault=f"is larger than {MAX_MB} MB")
    elif file.path.lower().endswith(".zip") and depth < MAX_DEPTH:
        with zipfile.ZipFile(BytesIO(stream.read()) if depth else stream) as archive:
            yield from list(members(archive, file, depth + 1)) or [file]
    else:
        yield File(file.path, file.date, stream.read())


def members(archive: zipfile.ZipFile, outer: File | None, depth: int) -> Iterator[File]:
    for info in archive.infolist():
        path = info.filename.replace("\\", "/")
        with suppress(UnicodeError):  # many programs write UTF-8 names and do not say so
            path = path.encode("cp437").decode() if not info.flag_bits & 0x800 else path
        if path.endswith("/") or is_hidden(path):
            continue
        date = "{}-{:02}-{:02} {:02}:{:02}:{:02}".format(*info.date_time)
        file = File(f"{outer.path}/{path}", outer.date) if outer else File(path, date)
        try:
            with archive.open(info) as stream:
                yield from opened(file, stream, info.file_size, depth)
        except BAD_ZIP:
            yield File(file.path, file.date, fault="is damaged, or needs a password")


def on_disk(path: Path, folder: Path) -> Iterator[File]:
    date = f"{datetime.fromtimestamp(path.stat().st_mtime):%Y-%m-%d %H:%M:%S}"
    file = File(path.relative_to(folder).as_posix(), date)
    try:
        with path.open("rb") as stream:
            yield from opened(file, stream, path.stat().st_size, 0)
    except (*BAD_ZIP, OSError):
        yield File(file.path, date, fault="is damaged, or cannot be opened")


def files_in(download: Path) -> Iterator[File]:
    if download.is_dir():
        for path in sorted(download.rglob("*")):
            if path.is_file() and not is_hidden(path.relative_to(download).as_posix()):
                yield from on_disk(path, download)
    elif zipfile.is_zipfile(download):
        with zipfile.ZipFile(download) as archive:
            yield from members(archive, None, 1)
    elif download.is_file() and download.suffix == ".ipynb":
        yield from on_disk(download, download.parent)
    else:
        raise Refusal(f"{download} is not a folder, a whole zip file or a notebook.")


def open_submission(content: bytes, blank: NotebookNode) -> NotebookNode:
    """The cells' text, pictures and names, whatever the file is called. A ValueError gives the cause."""
    if not content:
        raise ValueError("is empty")
    work = nbformat.v4.new_notebook()
    by_id = {each.id: each.metadata.nbgrader.grade_id for each in blank.cells}
    try:
        for saved in json.loads(content)["cells"]:
            cell = NEW_CELL[saved["cell_type"]]("".join(saved["source"]))
            name = saved.get("metadata", {}).get("nbgrader", {}).get("grade_id")
            if name := name or by_id.get(saved.get("id")):
                cell.metadata.nbgrader = {"grade_id": str(name)}
            if saved.get("attachments") and cell.cell_type != "code":
                cell.attachments = {
                    file: {kind: "".join(data) for kind, data in forms.items()}
                    for file, forms in saved["attachments"].items()
                }
            cell.id = f"cell-{len(work.cells)}"  # the same file must always give the same bytes
            work.cells.append(cell)
        nbformat.writes(work).encode()
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("is damaged, or is not a notebook") from None
    if not is_copy_of(work, blank):
        raise ValueError("is a notebook, but not this set")
    return work


def typed_id(work: NotebookNode) -> str:
    code = "\n".join(cell.source for cell in work.cells if cell.cell_type == "code")
    return ["", *re.findall(r"""^STUDENT_ID *= *["'](.*?)["']""", code, re.M)][-1].strip()
