"""Simulated sheets and downloads, in the forms that docs/homework-platforms.md describes."""

import csv
import io
import re
import zipfile
from dataclasses import dataclass

PLATFORMS = ["Moodle", "Canvas", "Blackboard", "Brightspace"]
MOODLE = "Identifier,Full name,ID number,Email address,Status,Grade,Maximum Grade"
MOODLE += ",Grade can be changed,Last modified (submission),Last modified (grade)"


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    id: str  # the university's
    user: str
    number: int  # the platform's

    @property
    def name(self):
        return f"{self.first} {self.last}"


def sheet_rows(platform, people, anonymous=False):
    if platform == "Moodle":
        time = "Monday, 2 March 2026, 9:30 AM"
        rows = [MOODLE.split(",")] + [
            [
                f"Participant {p.number}",
                p.name,
                p.id,
                f"{p.user}@example.org",
                "Submitted",
                "",
                "8.00",
                "Yes",
                time,
                "-",
            ]
            for p in people
        ]
        return [row[:1] + row[4:] for row in rows] if anonymous else rows
    if platform == "Canvas":
        return [
            [
                "Student",
                "ID",
                "SIS User ID",
                "SIS Login ID",
                "Section",
                "Quiz (70)",
                "HW 1 (71)",
                "Final Score",
            ],
            ["", "", "", "", "", "", "Manual Posting", ""],
            ["    Points Possible", "", "", "", "", "5.00", "8.00", "(read only)"],
            *(
                [f"{p.last}, {p.first}", str(p.number), p.id, p.user, "ML", "4.50", "", "90"]
                for p in people
            ),
        ]
    if platform == "Blackboard":
        top = ["Last Name", "First Name", "Username", "Student ID", "Last Access", "Availability"]
        top += ["Total [Total Pts: up to 8 Score] |70", "Homework 1 [Total Pts: 8 Score] |71"]
        return [
            top,
            *([p.last, p.first, p.user, "", "", "Yes", "", "Needs Grading"] for p in people),
        ]
    top = ["OrgDefinedId", "Username", "Last Name", "First Name"]
    top += ["hw1 Points Grade <Numeric MaxPoints:8 Weight:10>", "End-of-Line Indicator"]
    return [top, *([f"#{p.id}", f"#{p.user}", p.last, p.first, "", "#"] for p in people)]


def form_of(platform):
    """Blackboard's default is tab-separated UTF-16, in a file that it calls .xls."""
    return ("\t", "utf-16", ".xls") if platform == "Blackboard" else (",", "utf-8-sig", ".csv")


def save_sheet(folder, platform, rows):
    separator, encoding, suffix = form_of(platform)
    with (file := folder / f"sheet{suffix}").open("w", encoding=encoding, newline="") as stream:
        quoting = csv.QUOTE_ALL if platform == "Blackboard" else csv.QUOTE_MINIMAL
        csv.writer(stream, delimiter=separator, quoting=quoting).writerows(rows)
    return file


def start_of_name(platform, person, anonymous=False, title="HW 1"):
    """What the platform puts before the student's own name for a file."""
    number = person.number
    if platform == "Moodle":
        return f"{'Participant' if anonymous else person.name}_{number}_assignsubmission_file/"
    if platform == "Canvas":
        name = re.sub(r"\W", "", f"{person.last}{person.first}".lower())
        who = f"LATE_anon_x{number:04}" if anonymous else f"{name}_LATE_{number}"
        return f"{who}_{900000 + number}_"
    if platform == "Blackboard":
        user = f"Anonymous{number}" if anonymous else person.user
        return f"{title}_{user}_attempt_2026-03-02-09-30-00_"
    return f"{number}-555 - {f'Anonymous User {number}' if anonymous else person.name} - Mar 2, 2026 930 AM/"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()
