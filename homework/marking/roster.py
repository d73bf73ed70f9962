"""The class: each student's id and name, and the other labels by which a platform knows them."""

import re
import unicodedata
from collections import defaultdict
from functools import cache

from .course import Refusal

Row = dict[str, str]  # one student's cells, under headings that have been through `plain`

ID = re.compile(r"\w[\w.@-]*")
# A student's id is in the first of these columns that is filled in.
ID_COLUMNS = ["id", "studentid", "username", "idnumber", "orgdefinedid", "emailaddress", "email"]
NAME_COLUMNS = [["name"], ["fullname"], ["student"], ["firstname", "lastname"]]
NAME_COLUMNS += [["firstname", "surname"]]
# Headings over cells that are no labels, even if every student's happens to be different.
NO_LABEL = re.compile(
    r"^(name|fullname|student|firstname|lastname|surname|unlisted|worksheet|no|)$"
    r"|mark|grade|score|total|group|section|year"
)


def words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())


@cache
def plain(label: str) -> str:
    """A label without its case, spaces and punctuation, which platforms alter in file names."""
    return "".join(words(label))


def unaccented(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text)))


def spellings(name: str) -> set[str]:
    """A name with the family name first or last. We cannot tell which of its words that is."""
    parts = words(name)
    return {"".join(parts[i:] + parts[:i]) for i in range(len(parts))}


def unpadded(label: str) -> str:
    """A label as it is once a spreadsheet has taken it for a number."""
    return label.lstrip("0") or "0" if label.isdecimal() else label.casefold()


def id_in(row: Row) -> str:
    return next(filter(None, map(row.get, ID_COLUMNS)), "")


def name_in(row: Row) -> str:
    named = next((columns for columns in NAME_COLUMNS if row.keys() >= set(columns)), [])
    return " ".join(row[column] for column in named).strip()


def participant(row: Row) -> str:
    """Moodle's number for a student, which holds for one assignment only."""
    found = (re.fullmatch(r"Participant ?(\d+)", cell, re.I) for cell in row.values())
    return next((match[1] for match in found if match), "")


class Roster:
    """`anonymous` says that the ids stand for senders whose names the platform hides."""

    def __init__(self, rows: list[Row], anonymous: bool = False) -> None:
        self.anonymous = anonymous
        self.rows: dict[str, Row] = {}
        taken = set()
        for row in rows:
            student = id_in(row)
            if not ID.fullmatch(student):
                raise Refusal(
                    f"In the class list, the row {', '.join(row.values())} has the id {student!r}. "
                    "An id needs letters or digits, and may also hold . _ - and @."
                )
            if student.lower() in taken:
                raise Refusal(f"The class list has the id {student} twice. Remove one.")
            taken.add(student.lower())
            self.rows[student] = row | {"id": student}
        self.names = {student: name_in(row) for student, row in self.rows.items()}
        self.columns = self._columns_of_labels()
        self._labels: dict[str, list[tuple[str, str, str]]] = defaultdict(list)
        self._named: dict[str, set[str]] = defaultdict(set)
        self._nearly_named: dict[str, set[str]] = defaultdict(set)
        for student, row in self.rows.items():
            for column in filter(row.get, self.columns):
                self._labels[unpadded(row[column])].append((student, column, row[column]))
            for spelling in spellings(self.names[student]):
                self._named[spelling].add(student)
                self._nearly_named[unaccented(spelling)].add(student)

    def _columns_of_labels(self) -> list[str]:
        """A column in which a value comes twice, such as a group, says who nobody is."""
        cells = defaultdict(list)
        for row in self.rows.values():
            for column in filter(row.get, row):
                cells[column].append(row[column])
        return [c for c, v in cells.items() if len(set(v)) == len(v) and not NO_LABEL.search(c)]

    def labelled(self, label: str, columns: list[str] | None = None) -> set[str]:
        """Who has this label. Leading zeros count only if someone has exactly the same."""
        hits = [
            hit for hit in self._labels.get(unpadded(label), []) if not columns or hit[1] in columns
        ]
        exact = [hit for hit in hits if hit[2].casefold() == label.casefold()]
        return {student for student, _, _ in exact or hits}

    def named(self, name: str) -> set[str]:
        key = plain(name)
        return self._named.get(key) or self._nearly_named.get(unaccented(key), set())

    def could_be_called(self, student: str, name: str) -> bool:
        """Whether a name fits a student whom a number has picked out. It may have more words."""
        if others := self.named(name):
            return student in others
        key, listed = unaccented(plain(name)), list(map(unaccented, words(self.names[student])))
        return all(key.count(word) >= listed.count(word) for word in listed)

    def find(self, label: str) -> str | None:
        """The only student who has this label."""
        owners = self.labelled(label)
        return min(owners) if len(owners) == 1 else None

    def require(self, label: str) -> str:
        if student := label if label in self.rows else self.find(label):
            return student
        raise Refusal(f"Nobody in the class list has the id {label}.")

    def describe(self, students: set[str]) -> str:
        each = (f"{s} ({self.names[s]})" if self.names[s] else s for s in sorted(students))
        return " and ".join(each)
