"""Every notebook that a student has handed in for a set, and which of them counts."""

import hashlib
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .course import Homework
from .files import load_json, save, save_json


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


@dataclass
class Attempt:
    path: str  # within its download; empty for a notebook that was found in submitted/
    raw: str  # the digest of the file as it was handed in
    work: str  # the digest of its cells, as they go into submitted/
    typed: str = ""  # the id in the notebook
    file_date: str = ""
    note: str = ""  # on how it was matched
    platform: str = ""
    account: str = ""
    reply: str = ""
    time: str = ""  # as the platform gives it
    late: bool = False
    serial: int = 0

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2] or "the notebook that was in submitted/"

    def is_same(self, other: "Attempt") -> bool:
        """The folders above a file may differ from one download to the next."""
        return (self.raw, self.reply) == (other.raw, other.reply)

    def follows(self, other: "Attempt") -> bool:
        if self.serial and other.serial:
            return self.serial >= other.serial
        return (self.time or self.file_date) >= (other.time or other.file_date)

    def rank(self, is_worked: bool) -> tuple[str, bool, int, list[int]]:
        """Among the files of one download. A zip may hold the blank copy beside the answers."""
        return (
            self.time,
            is_worked,
            self.serial,
            [int(n) for n in re.findall(r"\d{1,20}", self.path)],
        )


@dataclass
class History:
    """One student's record, in attempts/ID/SET/ beside the files themselves."""

    folder: Path
    attempts: list[Attempt] = field(default_factory=list)
    counts: int | None = None
    in_use: str = ""  # the `raw` of the attempt that the marks in the gradebook are for
    placed: list[str] = field(default_factory=list)  # digests of what has been in submitted/
    mark_again: dict[str, float] = field(default_factory=dict)  # hand marks given to older work

    @staticmethod
    def of(homework: Homework, student: str) -> "History":
        folder = homework.file("attempts", student).parent
        saved = load_json(folder / "history.json", {"attempts": []})
        return History(folder, **saved | {"attempts": [Attempt(**a) for a in saved["attempts"]]})

    @property
    def counted(self) -> Attempt | None:
        return None if self.counts is None else self.attempts[self.counts]

    def file(self, raw: str) -> Path:
        return self.folder / f"{raw}.ipynb"

    def find(self, attempt: Attempt) -> int | None:
        return next((i for i, each in enumerate(self.attempts) if each.is_same(attempt)), None)

    def add(self, attempt: Attempt, content: bytes) -> int:
        save(self.file(attempt.raw), content)
        for index, each in enumerate(self.attempts):
            if not each.path and each.work == attempt.work:  # now we learn where it came from
                self.attempts[index] = attempt
                return index
        self.attempts.append(attempt)
        return len(self.attempts) - 1

    def withdraw(self, attempt: Attempt) -> None:
        """Take out an attempt that was someone else's. The latest of the others then counts."""
        counted = self.counted
        self.attempts = [each for each in self.attempts if not each.is_same(attempt)]
        self.counts = self.find(counted) if counted else None
        if self.counts is None:
            for index, each in enumerate(self.attempts):
                if not self.counted or each.follows(self.counted):
                    self.counts = index

    def notes(self) -> list[str]:
        if not (counted := self.counted):
            return []
        said = [counted.note] if counted.note else []
        if len({each.work for each in self.attempts}) > 1:
            when = f" of {counted.time}" if counted.time else ""
            said.append(f"Of {len(self.attempts)} notebooks, {counted.name}{when} was marked.")
            if not counted.time and not counted.serial:
                said.append("The download gives no time, so check that it is the latest.")
        return said

    def keep(self) -> None:
        saved = asdict(self)
        del saved["folder"]
        save_json(self.folder / "history.json", saved)
