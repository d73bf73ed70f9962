"""What each platform writes into the name of a file that it hands to the lecturer.

The rest of the name is the student's choice, and is never believed.
"""

import re
from dataclasses import dataclass
from datetime import datetime

from dateutil import parser

MOODLE = re.compile(r"(?P<who>.*?)_(?P<number>\d+)_assignsubmission_")
BLACKBOARD = re.compile(r"(?P<who>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})")
BRIGHTSPACE = re.compile(
    r"(?P<number>\d+)-\d+ - (?P<who>.+?)"
    r"(?: ?- (?P<day>(?:\w+\.? \d\d?|\d\d? \w+\.?),? \d{4}) (?P<hour>\d\d?)[_.:]?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AP]M))?(?P<flat> - )?|$)",
    re.I,
)
CANVAS = re.compile(
    r"(?:(?P<who>\w*?)_)??(?P<late>late_)?(?:anon_(?P<code>[^\W_]{5})|(?<=_)(?P<number>\d+))"
    r"_(?:(?P<serial>\d+)_|(?=(?:text|link)\.html$))",
    re.I,
)


@dataclass(frozen=True)
class Stamp:
    platform: str
    who: str  # a name; for Blackboard, the assignment's title and a user name; "" if hidden
    number: str  # the platform's own for the sender, which is not their id
    reply: str  # how the name of a feedback file must start
    time: str = ""
    late: bool = False
    serial: int = 0  # Canvas numbers files in the order in which they arrive


def moment(text: str) -> str:
    """A date and time with the month in words, in the form that sorts. Empty if it is not one."""
    try:
        return (
            f"{parser.parse(text):%Y-%m-%d %H:%M:%S}" if re.search("[a-z]{3}", text, re.I) else ""
        )
    except (ValueError, OverflowError):
        return ""


def moodle(part: str) -> Stamp | None:
    if not (found := MOODLE.match(part)):
        return None
    who, number = found["who"], found["number"]
    reply = f"{who.replace('_', ' ')}_{number}_assignsubmission_file_"
    return Stamp("Moodle", "" if who == "Participant" else who, number, reply)


def blackboard(part: str) -> Stamp | None:
    if not (found := BLACKBOARD.match(part)):
        return None
    try:
        time = str(datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S"))
    except ValueError:
        time = ""
    return Stamp("Blackboard", found["who"], "", f"{found[0]}_", time)


def brightspace(part: str) -> Stamp | None:
    if not (found := BRIGHTSPACE.match(part)):
        return None
    who = "" if re.match(r"anonymous\b", found["who"], re.I) else found["who"]
    time = f"{found['day']} {found['hour']}:{found['minute']} {found['half'] or ''}"
    reply = found[0] if found["flat"] else f"{found[0]}/"
    return Stamp("Brightspace", who, found["number"], reply, moment(time) if found["day"] else "")


def canvas(part: str) -> Stamp | None:
    if not (found := CANVAS.match(part)):
        return None
    number, serial = found["number"] or f"anon_{found['code']}", int(found["serial"] or 0)
    who, late = found["who"] or "", bool(found["late"])
    if found["code"] and who.upper() == "LATE":
        who, late = "", True
    return Stamp("Canvas", who, number, found[0], late=late, serial=serial)


def stamps_in(part: str) -> list[Stamp]:
    """Every way to read one name. Canvas's comes last, since many other names look like it."""
    clear = filter(None, (read(part) for read in (moodle, blackboard, brightspace)))
    return [*sorted(clear, key=lambda stamp: len(stamp.reply)), *filter(None, [canvas(part)])]
