"""When a set was due, for the class and for single students, and what lateness costs."""

import math
import re
from dataclasses import asdict, dataclass, field
from datetime import datetime

from .attempts import Attempt
from .course import Homework, Refusal
from .files import load_json, save_json


def when(text: str) -> str:
    """A date alone means the end of that day, and "none" takes a date away."""
    if text.lower() == "none":
        return ""
    try:
        if re.fullmatch(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d)?)?", text):
            return str(datetime.fromisoformat(text if ":" in text else f"{text} 23:59:59"))
    except ValueError:
        pass
    raise Refusal(f'{text} is not a date. Write it as 2026-03-01 or "2026-03-01 17:00".')


@dataclass(frozen=True)
class Lateness:
    late: str = ""  # "yes", "no", or empty if that is not known
    hours: float | None = None
    share: float = 0  # of the full marks, to take off
    note: str = ""


@dataclass
class Deadline:
    due: str = ""
    extensions: dict[str, str] = field(default_factory=dict)
    penalty: float = 0  # percent of the full marks, for each day that has begun

    @staticmethod
    def of(homework: Homework) -> "Deadline":
        return Deadline(**load_json(homework.results / "deadline.json", {}))

    def change(self, due: str | None, extensions: dict[str, str], penalty: float | None) -> None:
        self.due = self.due if due is None else when(due)
        self.extensions |= {student: when(date) for student, date in extensions.items()}
        self.penalty = self.penalty if penalty is None else penalty
        if not 0 <= self.penalty <= 100:
            raise Refusal("--penalty is a percentage for each day, from 0 to 100.")
        if penalty and not self.due:
            raise Refusal("A penalty needs a due date. Add --due DATE.")

    def keep(self, homework: Homework) -> None:
        save_json(homework.results / "deadline.json", asdict(self))

    def judge(self, student: str, attempt: Attempt | None) -> Lateness:
        extension = self.extensions.get(student)
        if attempt and attempt.time and (due := extension or self.due):
            delay = datetime.fromisoformat(attempt.time) - datetime.fromisoformat(due)
            hours = max(0.0, delay.total_seconds() / 3600)
            share = min(1, self.penalty / 100 * math.ceil(hours / 24))
            return Lateness("yes" if hours else "no", math.ceil(100 * hours) / 100, share)
        if attempt and attempt.late:
            note = "Canvas says that it was late, but not by how much"
            note += ", so check it against the extension" if extension else ""
            note += ". No penalty was taken." if self.penalty else "."
            return Lateness("" if extension else "yes", note=note)
        if attempt and attempt.platform == "Canvas":
            return Lateness("no")
        return Lateness(note="The time of submission is not known." if self.due else "")
