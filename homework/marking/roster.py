"""The class list: each student's id, and the other labels by which a platform knows them."""

import json
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from .course import Refusal
from .table import readings

ID_COLUMNS = ["id", "studentid", "username", "idnumber"]
NAME_COLUMNS = [["name"], ["fullname"], ["student"], ["firstname", "lastname"]]
NAME_COLUMNS += [["firstname", "surname"]]


def plain(label: str) -> str:
    """A label without its case, spaces and punctuation, which platforms alter in file names."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", label).casefold()))


class Roster:
    def __init__(self, rows: list[dict[str, str]]) -> None:
        self.names: dict[str, str] = {}
        self._ids: dict[str, str] = {}
        self._owners: dict[str, set[str]] = defaultdict(set)
        for row in rows:
            student = next(row[column] for column in ID_COLUMNS if column in row)
            if not re.fullmatch(r"\w[\w.@-]*", student):
                raise Refusal(
                    f"In the class list, the row {', '.join(row.values())} has the id {student!r}. "
                    "An id needs letters or digits, and may also hold . _ - and @."
                )
            if student.lower() in self._ids:
                raise Refusal(f"The class list has the id {student} twice. Remove one.")
            named = next((columns for columns in NAME_COLUMNS if row.keys() >= set(columns)), [])
            self._ids[student.lower()] = student
            self.names[student] = " ".join(row[column] for column in named)
            for label in [*row.values(), self.names[student]]:
                self._owners[plain(label).removeprefix("participant")].add(student)

    def find(self, label: str) -> str | None:
        """The student with this id, or else the only one who has this label."""
        owners = self._owners.get(plain(label), set()) if plain(label) else set()
        return self._ids.get(label.lower()) or (min(owners) if len(owners) == 1 else None)


def read_rows(file: Path) -> list[dict[str, str]]:
    """The cells as they were written, so that an id such as 007 keeps its zeros."""
    for table in readings(file):
        rows = [[cell.strip() for cell in row] for row in table.rows]
        for top, row in enumerate(rows):
            header = [plain(cell) for cell in row]
            if set(header) & set(ID_COLUMNS):
                body = [row + [""] * len(header) for row in rows[top + 1 :] if any(row)]
                return [dict(zip(header, row, strict=False)) for row in body]
    raise Refusal(f"The class list {file} has no column of ids. Give that column the heading id.")


def class_list(root: Path, file: Path | None) -> Roster:
    """The list in `file`, which the course folder then remembers."""
    kept = root / "class.json"
    if file is None and not kept.exists():
        raise Refusal("Give the class list once, with --students FILE: a table of id and name.")
    rows = read_rows(file) if file else json.loads(kept.read_text())
    roster = Roster(rows)
    kept.write_text(json.dumps(rows))
    return roster
