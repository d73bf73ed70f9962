"""From a platform's download to each student's history of attempts."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from .attempts import Attempt, History, digest
from .course import Homework, Refusal, is_answer, name_of, read
from .download import File, files_in, open_submission, typed_id
from .files import load_json, save_json
from .roster import Roster
from .senders import Senders, Verdict
from .sheet import Sheet
from .stamps import blackboard, moment, stamps_in
from .submitted import adopt

RECEIPT = re.compile(r"_attempt_[-\d]+\.txt$")  # Blackboard adds one to each attempt
MAX_NOTES = 3  # on one student's other files


def worksheet_times(sheet: Sheet | None) -> dict[str, str]:
    """Moodle gives the time of a submission in its worksheet, and not in the download."""
    if not sheet:
        return {}
    cells = {row["id"]: sheet.cells(line) for line, row in sheet.students}
    return {
        student: moment(row.get("lastmodifiedsubmission", "")) for student, row in cells.items()
    }


@dataclass
class Download:
    """Reads and matches a download. Nothing is written until `keep`."""

    homework: Homework
    roster: Roster
    files: dict[str, File] = field(default_factory=dict)
    works: dict[str, NotebookNode] = field(default_factory=dict)
    receipts: dict[str, str] = field(default_factory=dict)

    def read(self, download: Path) -> None:
        self.blank = read(self.homework.release)
        for file in files_in(download):
            if RECEIPT.search(file.name) and (stamp := blackboard(file.name)):
                named = re.match(r"\W*Name: .*\((.+)\)", file.content.decode(errors="replace"))
                if named and stamp.who.endswith(f"_{named[1]}"):
                    self.receipts[stamp.who] = named[1]
                continue
            if file.name == "index.html" and not any(map(stamps_in, file.path.split("/"))):
                continue  # Brightspace's table of contents
            self.files[file.path] = file
            try:
                self.works[file.path] = open_submission(file.content, self.blank)
            except ValueError as cause:
                file.fault, file.content = file.fault or str(cause), b""
        if not self.files:
            raise Refusal(f"{download} holds no files.")

    def path_for(self, text: str) -> str:
        """The notebook that the lecturer means by a whole path, or by a part of one."""
        text = text.replace("\\", "/")
        exact = [path for path in self.works if f"/{text}".endswith(f"/{path}")]
        fits = exact or [path for path in self.works if text in path]
        if len(fits) != 1:
            raise Refusal(
                f"--assign: {text} fits {len(fits)} of the download's notebooks, not one."
            )
        return fits[0]

    def match(self, assign: Sequence[tuple[str, str]], anonymous: bool) -> None:
        self.chosen = {self.path_for(text): self.roster.require(who) for text, who in assign}
        typed = {path: typed_id(work) for path, work in self.works.items()}
        senders = Senders(self.roster, list(self.files), typed, self.receipts, anonymous)
        self.assigned = load_json(self.homework.results / "assigned.json", {})
        for path, student in self.chosen.items():
            self.assigned[senders.verdict(path).account or digest(self.files[path].content)] = (
                student
            )
        by_content = {p: self.assigned.get(digest(f.content), "") for p, f in self.files.items()}
        self.histories = {s: History.of(self.homework, s) for s in self.roster.names}
        earlier = {a.account: s for s, h in self.histories.items() for a in h.attempts if a.account}
        known = {
            key: s for key, s in (self.assigned | by_content).items() if s in self.roster.names
        }
        self.verdicts = senders.match(known, earlier | {a: known[a] for a in earlier if a in known})

    def attempt(self, path: str, verdict: Verdict, date: str) -> Attempt:
        work, raw = self.works[path], digest(self.files[path].content)
        cells = digest(nbformat.writes(work).encode())
        attempt = Attempt(path, raw, cells, typed_id(work), date, verdict.note)
        if stamp := verdict.stamp:
            attempt.platform, attempt.account = stamp.platform, verdict.account
            attempt.reply, attempt.time = stamp.reply, stamp.time
            attempt.late, attempt.serial = stamp.late, stamp.serial
        return attempt

    def is_worked(self, path: str) -> bool:
        stubs = {name_of(c): c.source for c in self.blank.cells if is_answer(c)}
        stubs.pop("student_id", None)
        return any(
            cell.source != stubs.get(name_of(cell), cell.source) for cell in self.works[path].cells
        )

    def take(self, student: str, paths: list[str], time: str) -> list[str]:
        """Add one student's files to their history. Returns notes on those that do not count."""
        history, date = self.histories[student], max(self.files[path].date for path in paths)
        faulty = [self.files[path] for path in paths if path not in self.works]
        notes = [f"The file {file.name} {file.fault}." for file in faulty[:MAX_NOTES]]
        if len(faulty) > MAX_NOTES:
            notes.append(f"{len(faulty) - MAX_NOTES} more files are not notebooks of this set.")
        sent = [
            self.attempt(path, self.verdicts[path], date) for path in paths if path in self.works
        ]
        if not sent:
            return notes + ["An earlier submission stands."] * bool(history.counted)
        sent.sort(key=lambda attempt: attempt.rank(self.is_worked(attempt.path)))
        before, is_new = history.counted, history.find(sent[-1]) is None
        is_fresh = all(time != attempt.time for attempt in history.attempts)
        for attempt in sent:
            if attempt.platform == "Moodle" and is_fresh:
                attempt.time = time
            if history.find(attempt) is None:
                history.add(attempt, self.files[attempt.path].content)
        chosen = [attempt for attempt in sent if attempt.path in self.chosen]
        if chosen or not before or (is_new and sent[-1].follows(before)):
            history.counts = history.find((chosen or sent)[-1])
        history.keep()
        for attempt in chosen:
            for other, theirs in self.histories.items():
                if other != student and theirs.find(attempt) is not None:
                    theirs.withdraw(attempt)
                    theirs.keep()
        return notes

    def keep(self, times: dict[str, str]) -> None:
        sent, strays = defaultdict(list), []
        for path, verdict in self.verdicts.items():
            if verdict.student:
                sent[verdict.student].append(path)
            else:
                typed = typed_id(self.works[path]) if path in self.works else ""
                holds = f" The notebook holds the id {typed}." if typed else ""
                strays.append(f"Not marked, since {verdict.note}: {path}{holds and '.'}{holds}")
        notes = load_json(self.homework.results / "collected.json", {})
        for student, paths in sent.items():
            adopt(self.homework, student, self.histories[student])
            notes[student] = self.take(student, paths, times.get(student, ""))
        save_json(self.homework.results / "collected.json", notes)
        save_json(self.homework.results / "assigned.json", self.assigned)
        save_json(self.homework.results / "unmatched.json", strays)
