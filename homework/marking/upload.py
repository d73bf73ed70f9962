"""The files that go back to the platform: its own sheet with the marks, and a zip of feedback."""

import io
import re
import zipfile
from copy import deepcopy
from pathlib import Path
from typing import NamedTuple

from .course import Homework, Refusal
from .files import remove, save
from .result import Result
from .roster import plain
from .sheet import Sheet

NUMBER = re.compile(r"\d+([.,]\d+)?")
# The heading over a column that takes marks as points.
HEADING = {
    "Moodle": r"(?P<title>Grade)",
    "Canvas": r"(?P<title>.+) \(\d+\)",
    "Blackboard": r"(?P<title>.+) \[Total Pts: (?P<most>[\d.,]+)( Score)?\].*",
    "Brightspace": r"(?P<title>.+) Points Grade( <Numeric MaxPoints:(?P<most>[\d.,]+).*>)?",
}


class Column(NamedTuple):
    place: int
    title: str
    most: str  # its full marks, as the sheet writes them


def columns_in(sheet: Sheet) -> list[Column]:
    rows, columns = sheet.table.rows, []
    possible = next((row for row in rows if row and plain(row[0]) == "pointspossible"), [])
    for place, heading in enumerate(sheet.headings):
        if found := re.fullmatch(HEADING[sheet.platform], heading.strip()):
            most = found.groupdict().get("most") or "".join(possible[place : place + 1])
            most = most or sheet.cells(sheet.students[0][0]).get("maximumgrade", "")
            columns.append(Column(place, found["title"], most))
    return columns


def choose_column(sheet: Sheet | None, text: str) -> None:
    if not sheet:
        raise Refusal("--column needs the platform's grading sheet. Give it with --students FILE.")
    columns = columns_in(sheet)
    fits = [c for c in columns if plain(c.title) == plain(text)]
    fits = fits or [c for c in columns if text in c.title or text == sheet.headings[c.place]]
    if len(fits) != 1:
        headings = "; ".join(sheet.headings[c.place] for c in columns) or "none"
        raise Refusal(f"--column: {text} is not one column of marks. The sheet has: {headings}.")
    sheet.column = sheet.headings[fits[0].place]


def column_for(homework: Homework, sheet: Sheet) -> Column | None:
    """A guess could overwrite another assignment's marks, so the title must be the set's name."""

    def short(title: str) -> str:
        return re.sub(r"(?<!\d)0+(?=\d)", "", plain(title).replace("homework", "hw"))

    columns = columns_in(sheet)
    if sheet.column:
        columns = [c for c in columns if sheet.headings[c.place] == sheet.column]
    elif sheet.platform != "Moodle":  # whose worksheet is for one assignment
        heads = [(c, re.split(r"[:·–(]| - ", c.title)[0]) for c in columns]
        columns = [c for c, head in heads if short(head) == short(homework.name)]
    return columns[0] if len(columns) == 1 else None


def as_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text.strip()) else None


def filled_in(sheet: Sheet, column: Column, results: dict[str, Result]) -> tuple[bytes, list[str]]:
    table, most = deepcopy(sheet.table), as_number(column.most)
    point = "," if "," in column.most or table.separator == ";" else "."
    said, replaced, stale = set(), [], []
    for line, row in sheet.students:
        if not (result := results.get(row["id"])):
            continue
        cells = table.rows[line]
        cells += [""] * (column.place + 1 - len(cells))
        before = as_number(cells[column.place])
        if not result.is_final:
            stale += [row["id"]] * (before is not None)
            continue
        if cells[column.place].strip().upper() in ("EX", "EXEMPT"):
            said.add(f"{row['id']} is excused in the sheet, and was left so.")
            continue
        mark = round(result.total * (most or result.out_of) / result.out_of, 2)
        if most and most != result.out_of:
            said.add(f"The sheet's marks are scaled from {result.out_of:g} to its {most:g} points.")
        replaced += [row["id"]] * (before not in (None, mark))
        cells[column.place] = f"{mark:g}".replace(".", point)
    for what, students in [
        ("The sheet had other marks, now replaced, for", replaced),
        ("The sheet keeps the marks that it came with for these, who wait for yours:", stale),
        ("The sheet has no row for", sorted(results.keys() - {row["id"] for row in sheet.rows})),
    ]:
        if students:
            said.add(f"{what} {', '.join(students)}.")
    return table.to_bytes(), sorted(said)


def feedback_zip(homework: Homework, names: dict[str, str]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for student, name in names.items():
            archive.write(homework.page(student), name)
    return content.getvalue()


def write_uploads(homework: Homework, sheet: Sheet | None, results: dict[str, Result]) -> list[str]:
    """Only final marks go back. Returns what to tell the lecturer."""
    folder, said, files = homework.results / "upload", list[str](), {}
    final = {student: result for student, result in results.items() if result.is_final}
    if sheet and (column := column_for(homework, sheet)):
        suffix = ".csv" if sheet.table.separator != "\t" else Path(sheet.name).suffix
        name = f"marks-for-{sheet.platform}{suffix}"
        files[name], said = filled_in(sheet, column, results)
        said.append(
            f'For {sheet.platform}, with final marks under "{column.title}": {folder / name}'
        )
    elif sheet:
        titles = ", ".join(each.title for each in columns_in(sheet))
        said.append(
            f"The {sheet.platform} sheet was not filled in. "
            + (f"Name its column with --column. It has: {titles}." if titles else "")
            + ("" if titles else "Export it with the assignment's column, shown as points.")
        )
    replies = {s: r.attempt.reply for s, r in final.items() if r.attempt and r.attempt.reply}
    if replies:
        names = {student: f"{start}feedback.html" for student, start in replies.items()}
        files["feedback.zip"] = feedback_zip(homework, names)
        said.append(f"Feedback to upload, for {len(names)}: {folder / 'feedback.zip'}")
        if others := sorted(final.keys() - replies.keys()):
            said.append(
                f"Send theirs yourself, as it did not come through the platform: {', '.join(others)}."
            )
    for name, content in files.items():
        save(folder / name, content)
    for old in [*folder.glob("marks-for-*"), folder / "feedback.zip"]:
        if old.name not in files:
            remove(old)
    return said
