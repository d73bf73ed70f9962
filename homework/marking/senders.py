"""Whose file is it? Work goes to its sender, or to nobody."""

import posixpath
import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from .roster import ID_COLUMNS, Roster, participant
from .stamps import Stamp, blackboard, stamps_in


class Doubt(Exception):
    """Why a file cannot be given to anyone."""


@dataclass
class Verdict:
    student: str = ""
    stamp: Stamp | None = None
    account: str = ""  # the same for all that one person sent through a platform
    sure: bool = True  # false if it rests on a person's name or on the id in the notebook
    note: str = ""  # or the reason, if there is no student


@dataclass
class Senders:
    """Matches the files of one download, since their names also explain each other."""

    roster: Roster
    paths: list[str]
    typed: dict[str, str] = field(default_factory=dict)  # the id in each notebook
    receipts: dict[str, str] = field(default_factory=dict)  # Blackboard's user, by `Stamp.who`
    anonymous: bool = False  # where a name fits nobody, believe the notebook

    def __post_init__(self) -> None:
        stamps = (blackboard(part) for path in self.paths for part in path.split("/"))
        self.titled = {stamp.who for stamp in stamps if stamp}
        self.above = self.folder_of_the_class()

    def only(self, students: set[str], evidence: str) -> str:
        if len(students) > 1:
            raise Doubt(f"{evidence} fits {self.roster.describe(students)}")
        if not students:
            raise Doubt(f"{evidence} fits nobody in the class list")
        return min(students)

    def by_notebook(self, typed: str, why: str) -> Verdict:
        if not (student := self.roster.find(typed)):
            raise Doubt(f"{why}, and it holds no id from the class list")
        return Verdict(student, sure=False, note=f"Matched by the id in the notebook, since {why}.")

    def by_name(self, stamp: Stamp, typed: str, numbers: dict[str, str]) -> Verdict:
        """For a sender whose number on the platform is not in the class list."""
        if not stamp.who:
            if any(numbers.values()) and stamp.platform == "Moodle":
                raise Doubt(f"the worksheet has no participant {stamp.number}")
            return self.by_notebook(typed, "the file is anonymous")
        named = self.roster.named(stamp.who)
        if len(named) > 1 and self.roster.find(typed) in named:
            verdict = self.by_notebook(typed, f"several students are called {stamp.who}")
        else:
            verdict = Verdict(self.only(named, f"the name {stamp.who}"), sure=False)
        if other := numbers.get(verdict.student):
            raise Doubt(
                f"{stamp.platform}'s number in it is {stamp.number}, but the class list has "
                f"{other} for {self.roster.describe({verdict.student})}"
            )
        return verdict

    def by_number(self, owners: set[str], label: str, name: str) -> Verdict:
        student = self.only(owners, label)
        if name and not self.roster.could_be_called(student, name):
            raise Doubt(f"it is from {name}, but {label} is {self.roster.describe({student})}")
        return Verdict(student)

    def told_apart(self, stamp: Stamp) -> set[str]:
        """Who has both the name and the number, in a column that is not for ids."""
        others = [column for column in self.roster.columns if column not in ID_COLUMNS]
        owners = self.roster.labelled(stamp.number, others) if others else set()
        return owners & self.roster.named(stamp.who)

    def moodle(self, stamp: Stamp, typed: str) -> Verdict:
        """Only this set's worksheet can rule a number out. A class list may be from another set."""
        rows = self.roster.rows.items()
        numbers = {student: row.get("worksheet", "") for student, row in rows}
        owners = {s for s, row in rows if (numbers[s] or participant(row)) == stamp.number}
        if not owners and not any(numbers.values()):
            owners = self.told_apart(stamp)
        if owners:
            return self.by_number(owners, f"participant {stamp.number}", stamp.who)
        return self.by_name(stamp, typed, numbers)

    def canvas(self, stamp: Stamp, typed: str) -> Verdict:
        numbers = {student: row.get("canvasid", "") for student, row in self.roster.rows.items()}
        if any(numbers.values()):
            owners = self.roster.labelled(stamp.number, ["canvasid"])
        elif len(self.roster.named(stamp.who)) > 1:
            owners = self.told_apart(stamp)
        else:
            owners = self.told_apart(stamp) or self.roster.labelled(stamp.number)
        if owners:
            if not self.roster.named(stamp.who):
                owners |= self.roster.labelled(stamp.who)  # the name may be ID_1_2_anything
            return self.by_number(owners, f"the number {stamp.number}", stamp.who)
        if not stamp.who and stamp.number.isdecimal():
            raise Doubt(f"the number {stamp.number} fits nobody in the class list")
        return self.by_name(stamp, typed, numbers)

    def brightspace(self, stamp: Stamp, typed: str) -> Verdict:
        *labels, name = stamp.who.split(" - ")  # some universities put a user name or id first
        if owners := {student for label in labels for student in self.roster.labelled(label)}:
            return self.by_number(owners, labels[0], name)
        if labels:
            raise Doubt(f"{stamp.who} fits nobody in the class list")
        return self.by_name(stamp, typed, {})

    def support(self, title: str, columns: list[str] | None) -> tuple[int, int]:
        """How many senders' files start with this title, and how many then name a student."""
        users = [who.removeprefix(title) for who in self.titled if who.startswith(title)]
        return len(users), sum(bool(self.roster.labelled(user, columns)) for user in users)

    def blackboard(self, stamp: Stamp, typed: str) -> Verdict:
        """The name is TITLE_USER, and both may hold underscores. Other files share the title."""
        columns = ["username"] if "username" in self.roster.columns else None
        if user := self.receipts.get(stamp.who):
            return Verdict(self.only(self.roster.labelled(user, columns), f"the user {user}"))
        cuts = [found.end() for found in re.finditer("_", stamp.who)]
        support = {cut: self.support(stamp.who[:cut], columns) for cut in cuts}
        cuts = [cut for cut in cuts if support[cut] == max(support.values())]
        readings = {c: fit for c in cuts if (fit := self.roster.labelled(stamp.who[c:], columns))}
        if not readings and re.search("anonymous", stamp.who, re.I):
            return self.by_notebook(typed, "the file is anonymous")
        students = set[str]().union(*readings.values())
        if confirmed := students & self.roster.labelled(typed):
            return Verdict(self.only(confirmed, "its name"))
        numbered = [cut for cut in readings if stamp.who[: cut - 1][-1].isdigit()]
        cut = min(readings, default=cuts[-1])
        title, user = stamp.who[: cut - 1], stamp.who[cut:]
        student = self.only(readings[cut] if numbered == [cut] else students, f"the user {user}")
        ends_there = re.fullmatch(r"[^_]*\d|[^\W_]+_\d+", title)  # such as HW 1 or HW_1
        if stamp.who.count("_") > 1 and support[cut][0] < 3 and not ends_there:
            raise Doubt(f"it is not clear where the user name starts in {stamp.who}")
        return Verdict(student)

    def unstamped(self, path: str) -> Verdict:
        """ID.ipynb, ID_anything.ipynb or ID/anything, under any other folders."""
        path = path.removeprefix(self.above)
        return Verdict(self.only(self.in_folders(path) | self.in_file_name(path), "its name"))

    def in_folders(self, path: str) -> set[str]:
        folders = (re.sub(r"(?i)\.zip$", "", folder) for folder in path.split("/")[:-1])
        return {student for folder in folders for student in self.whole(folder)}

    def in_file_name(self, path: str) -> set[str]:
        stem = re.sub(r"\.\w+$", "", path.rpartition("/")[2])
        starts = (stem[: mark.start()] for mark in re.finditer("[_ ]", stem))
        return self.whole(stem) or {student for start in starts for student in self.whole(start)}

    def folder_of_the_class(self) -> str:
        """A folder round several students' work is the lecturer's, even if its name is an id."""
        above = posixpath.commonpath([posixpath.dirname(p).lstrip("/") for p in self.paths]) + "/"
        inside = [path.removeprefix(above) for path in self.paths]
        named = {s for path in inside for s in self.in_folders(path) or self.in_file_name(path)}
        stamped = any(stamps_in(path.partition("/")[0]) for path in inside)
        return above if len(named) > 1 or (stamped and len(inside) > 1) else ""

    def whole(self, name: str) -> set[str]:
        by_id = {student for student in self.roster.names if student.lower() == name.lower()}
        return by_id or self.roster.labelled(name) or self.roster.named(name)

    def stamped(self, stamp: Stamp, typed: str) -> Verdict:
        return getattr(self, stamp.platform.lower())(stamp, typed)

    def stamp_of(self, path: str) -> Stamp | None:
        """The outermost one, since a student names whatever is inside their own folder or zip."""
        parts = path.split("/")
        for part in parts:
            stamps = stamps_in(part)
            if stamps and stamps[-1].platform == "Canvas" and self.roster.named(stamps[-1].who):
                return stamps[-1]
            if stamps and stamps[0].platform != "Canvas":
                return stamps[0]
        # Ordinary folders and ids can look like Canvas's names too, as in s1_2026_03_hw1.ipynb.
        in_own_folder = self.in_folders(path.removeprefix(self.above))
        for part in reversed(parts):
            for stamp in stamps_in(part):
                hidden = stamp.number.startswith("anon_")
                is_file = part == parts[-1] or part.lower().endswith(".zip")
                if hidden or (is_file and self.is_canvas(stamp)):
                    if in_own_folder:
                        raise Doubt("it has a name like Canvas's, but is in a student's folder")
                    return stamp
        return None

    def is_canvas(self, stamp: Stamp) -> bool:
        return bool(self.roster.labelled(stamp.number) or not self.roster.labelled(stamp.who))

    def verdict(self, path: str) -> Verdict:
        stamp, typed = None, self.typed.get(path, "")
        try:
            stamp = self.stamp_of(path)
            verdict = self.stamped(stamp, typed) if stamp else self.unstamped(path)
        except Doubt as doubt:
            verdict = Verdict(note=str(doubt))
            if self.anonymous and self.roster.find(typed):
                verdict = self.by_notebook(typed, "the file is anonymous")
        verdict.stamp = stamp
        verdict.account = f"{stamp.platform} {stamp.number or stamp.who}" if stamp else ""
        return verdict

    def match(self, assigned: dict[str, str], earlier: dict[str, str]) -> dict[str, Verdict]:
        """`assigned` is the lecturer's word on paths and accounts. `earlier` is whose each account was."""
        verdicts = {path: self.verdict(path) for path in self.paths}
        accounts: dict[str, set[str]] = defaultdict(set)
        owners: dict[str, set[str]] = defaultdict(set)
        for account, student in earlier.items():
            accounts[student].add(account)
            owners[account].add(student)
        for path, verdict in verdicts.items():
            if student := assigned.get(path) or assigned.get(verdict.account, ""):
                verdict.student, verdict.sure, verdict.note = student, True, "Assigned by hand."
            if verdict.student and (verdict.account or not verdict.sure):
                accounts[verdict.student].add(verdict.account or path)
                owners[verdict.account or path].add(verdict.student)
        matched = {v.stamp.reply: v for v in verdicts.values() if v.stamp and v.student}
        for path, verdict in verdicts.items():
            if verdict.stamp and not verdict.student and verdict.stamp.reply in matched:
                verdict = verdicts[path] = replace(matched[verdict.stamp.reply])  # sent together
            rivals = owners[verdict.account or path]
            if not verdict.sure and (len(rivals) > 1 or len(accounts[verdict.student]) > 1):
                whose = "its sender fits" if len(rivals) > 1 else "files from several senders fit"
                verdict.student, verdict.note = "", f"{whose} {self.roster.describe(rivals)}"
        return verdicts
