"""A class list as a file: a plain table, or the grading sheet that a platform exports."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from pathlib import Path

from .course import Homework, Refusal
from .files import load_json, save_json
from .roster import ID, ID_COLUMNS, NAME_COLUMNS, Row, id_in, participant, plain
from .table import Table, readings

# The headings by which each platform's sheet is known.
SIGNS = {
    "Moodle": [{"identifier", "grade"}, {"identifier", "fullname"}],
    "Canvas": [{"student", "id", "section"}, {"id", "sisloginid"}, {"id", "sisuserid"}],
    "Blackboard": [{"username", "lastaccess"}, {"username", "availability"}],
    "Brightspace": [{"endoflineindicator"}, {"orgdefinedid"}],
}
# The other cells of such a sheet are marks and dates, which must not pass for labels.
ABOUT_THE_STUDENT = {*ID_COLUMNS, *(column for columns in NAME_COLUMNS for column in columns)}
ABOUT_THE_STUDENT |= {"identifier", "sisuserid", "sisloginid"}


def platform_of(headings: list[str]) -> str:
    header = set(map(plain, headings))
    if any("[Total Pts:" in heading for heading in headings):
        return "Blackboard"
    return next((name for name, signs in SIGNS.items() if any(s <= header for s in signs)), "")


@dataclass
class Sheet:
    name: str
    table: Table
    top: int  # the row of the headings
    students: list[tuple[int, Row]] = field(default_factory=list)  # each with their row's number
    anonymous: bool = False
    column: str = ""  # the heading over this set's marks, if the lecturer has named it

    @property
    def headings(self) -> list[str]:
        return self.table.rows[self.top]

    @property
    def platform(self) -> str:
        return platform_of(self.headings)

    @property
    def rows(self) -> list[Row]:
        return [row for _, row in self.students]

    def cells(self, line: int) -> Row:
        cells = [cell.strip() for cell in self.table.rows[line]] + [""] * len(self.headings)
        return dict(zip(map(plain, self.headings), cells, strict=False))

    def student_at(self, line: int) -> Row:
        """Empty for a row that is not a student's."""
        row = self.cells(line)
        if not any(row.values()) or (self.platform == "Canvas" and not row["id"]):
            return {}  # such as Canvas's row of "Points Possible"
        for column in row.keys() & ID_COLUMNS:
            row[column] = row[column].removeprefix("#")  # Brightspace puts it before every key
        if not self.platform:
            return row
        row = {column: cell for column, cell in row.items() if column in ABOUT_THE_STUDENT}
        if self.platform == "Canvas":
            row["canvasid"] = row["id"]
        usable = (row[c] for c in ID_COLUMNS if ID.fullmatch(row.get(c, "")))
        number = participant(row)
        return row | {"id": next(usable, f"participant{number}" if number else id_in(row))}

    def keep(self, homework: Homework) -> None:
        save_json(homework.results / "sheet.json", asdict(self))

    @staticmethod
    def kept(homework: Homework) -> Sheet | None:
        saved = load_json(homework.results / "sheet.json", None)
        return saved and Sheet(**saved | {"table": Table(**saved["table"])})


def read_sheet(file: Path) -> Sheet:
    found = [
        Sheet(file.name, table, top)
        for table in readings(file)
        for top, row in enumerate(table.rows)
        if {*ID_COLUMNS, "identifier"} & set(map(plain, row))
    ]
    if not found:
        raise Refusal(
            f"The class list {file} has no column of ids. Give that column the heading id."
        )
    sheet = max(found, key=lambda each: (-each.top, len(each.headings)))
    lines = range(sheet.top + 1, len(sheet.table.rows))
    sheet.students = [(line, row) for line in lines if (row := sheet.student_at(line))]
    if not sheet.students:
        raise Refusal(f"The class list {file} has headings, but no students under them.")
    known = set(map(plain, sheet.headings)) & {"fullname", *ID_COLUMNS}
    sheet.anonymous = sheet.platform == "Moodle" and not known
    return sheet
