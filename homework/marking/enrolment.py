"""The class that a course folder remembers, and how a new class list changes it."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from .course import Homework, Refusal
from .files import load_json, save_json
from .roster import Roster, Row, id_in, name_in, participant
from .sheet import Sheet, read_sheet

KEYS = ["studentid", "username", "idnumber", "orgdefinedid", "emailaddress", "email"]
KEYS += ["canvasid", "sisuserid", "sisloginid"]


def known_as(row: Row, old: Roster, new: Roster, from_platform: bool) -> str | None:
    """The id under which the course already knows the student in this row of a new list."""
    if not from_platform:
        same = old.labelled(id_in(row), ["id"])
        return next((s for s in same if new.labelled(s, ["id"]) == {id_in(row)}), None)
    name, keys = name_in(row), [key for key in KEYS if row.get(key)]
    fits = {s for key in keys for s in old.labelled(row[key], [key])}
    # Under another heading, the same number may be a coincidence, so the name must fit too.
    elsewhere = {s for key in keys for s in old.labelled(row[key])}
    fits = fits or {s for s in elsewhere if not name or old.could_be_called(s, name)}
    if not fits and len(new.named(name)) == 1:
        fits = {s for s in old.named(name) if not any(map(old.rows[s].get, keys))}
    return min(fits) if len(fits) == 1 else None


def carry_over(sheet: Sheet, old: Roster, root: Path) -> tuple[list[Row], list[str]]:
    """The new class, in which everyone keeps their id, and what to tell the lecturer about it."""
    new, said = Roster(sheet.rows), []
    earlier = [known_as(row, old, new, bool(sheet.platform)) for row in sheet.rows]
    claims = Counter(earlier)
    for row, student in zip(sheet.rows, earlier, strict=True):
        if student and claims[student] == 1:
            if sheet.platform:
                labels = {c: cell for c, cell in old.rows[student].items() if c in old.columns}
                row.update(labels | row)
            row["id"] = student
    new = Roster(sheet.rows)
    rows = list(new.rows.values())
    for student, name in old.names.items():
        if not (root / "submitted" / student).exists():
            continue
        if student not in new.rows:
            rows.append(old.rows[student] | {"unlisted": "yes"})
        elif name and new.names[student] and student not in old.named(new.names[student]):
            change = f"The id {student} was {name}, and in {sheet.name} it is {new.names[student]}."
            if old.named(new.names[student]) or new.named(name):
                raise Refusal(
                    f"{change} Its marks would go to the wrong student. Correct the list."
                )
            said.append(change)
    for_this_set = ["identifier"] if sheet.platform else []
    return [{c: cell for c, cell in row.items() if c not in for_this_set} for row in rows], said


@dataclass
class Enrolment:
    """The class for one set. Nothing is written until `keep`."""

    homework: Homework
    rows: list[Row]  # for the whole course
    sheet: Sheet | None  # for this set alone
    said: list[str] = field(default_factory=list)

    def take(self, file: Path) -> None:
        sheet, before = read_sheet(file), self.sheet
        numbers = {participant(row) for row in sheet.rows}
        if before and before.anonymous and numbers & set(map(participant, before.rows)):
            sheet.anonymous = True  # the names are now shown, but the marks are under the numbers
            for row in sheet.rows:
                row["id"] = f"participant{participant(row)}"
        if not sheet.anonymous:
            self.rows, self.said = carry_over(sheet, Roster(self.rows), self.homework.root)
        if sheet.platform:
            sheet.column = before.column if before and before.column in sheet.headings else ""
            self.sheet = sheet

    def roster(self) -> Roster:
        """Everyone in the class, and everyone who has left it but has work here."""
        anonymous = bool(self.sheet and self.sheet.anonymous)
        in_sheet = {id_in(row): row for row in self.sheet.rows} if self.sheet else {}
        rows = in_sheet if anonymous else {id_in(row): row for row in self.rows}
        for student in rows.keys() & in_sheet.keys():
            rows[student] = rows[student] | {"worksheet": participant(in_sheet[student])}
        others = [s for s in self.homework.senders() if s not in rows]
        return Roster([*rows.values(), *({"id": s, "unlisted": "yes"} for s in others)], anonymous)

    def keep(self) -> None:
        if self.rows:
            save_json(self.homework.root / "class.json", self.rows)
        if self.sheet:
            self.sheet.keep(self.homework)


def enrol(homework: Homework, file: Path | None) -> Enrolment:
    kept = Enrolment(homework, load_json(homework.root / "class.json", []), Sheet.kept(homework))
    if file:
        kept.take(file)
    return kept
