"""The CSV of marks. nbgrader's own export does not quote, so a comma in a name would break it."""

import csv
import io
from collections import defaultdict
from typing import Any

from .attempts import History
from .course import Homework, points, read
from .files import save
from .result import Result
from .roster import Roster

FIRST = ["id", "name", "status", "total", "out_of", "automatic", "by_hand"]
LAST = ["notes", "submitted", "late", "hours_late", "penalty"]


def as_text(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def scores(result: Result) -> dict[str, Any]:
    return {
        "status": "marked" if result.is_final else "to mark by hand",
        "total": result.total,
        "automatic": result.marks(by_hand=False),
        "by_hand": result.marks(by_hand=True),
        "submitted": result.attempt and result.attempt.time,
        "late": result.lateness.late,
        "hours_late": result.lateness.hours,
        "penalty": float(result.penalty),
    } | {name: part.score for name, part in result.parts.items()}


def remarks(result: Result) -> list[str]:
    doubted = sorted(name for name, part in result.parts.items() if part.doubted)
    again = [f"Mark again, since the work or its points have changed: {', '.join(doubted)}."]
    return [*again * bool(doubted), *result.notebook.metadata.notes, result.lateness.note]


def shared_ids(results: dict[str, Result]) -> dict[str, str]:
    """Where senders are anonymous, an id that comes twice is the only sign of a copied notebook."""
    holders = defaultdict(list)
    for student, result in results.items():
        if result.attempt and result.attempt.typed:
            holders[result.attempt.typed.lower()].append(student)
    return {
        student: f"The notebooks of {' and '.join(group)} hold the same id."
        for group in holders.values()
        for student in group
        if len(group) > 1
    }


def write_marks(
    homework: Homework, roster: Roster, results: dict[str, Result], notes: dict[str, list[str]]
) -> list[dict[str, Any]]:
    """One row for each student in the class. No total is not the same as a total of 0."""
    parts, rows = points(read(homework.release)), []
    copied = shared_ids(results) if roster.anonymous else {}
    for student, name in roster.names.items():
        said = [*notes.get(student, []), *History.of(homework, student).notes()]
        row = {"id": student, "name": name, "out_of": sum(parts.values())}
        row["status"] = "not marked" if said else "no submission"
        if student in results:
            row |= scores(results[student])
            said += [*remarks(results[student]), copied.get(student, "")]
        if roster.rows[student].get("unlisted"):
            if not said and student not in results:
                continue
            said.append("No longer in the class list.")
        rows.append(row | {"notes": " ".join(filter(None, said))})
    text = io.StringIO()
    writer = csv.DictWriter(text, [*FIRST, *parts, *LAST])
    writer.writeheader()
    writer.writerows({column: as_text(value) for column, value in row.items()} for row in rows)
    save(homework.results / "marks.csv", text.getvalue().encode("utf-8-sig"))  # for Excel
    return rows
