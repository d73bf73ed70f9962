"""One student's marks. The CSV, the feedback page and the platform's sheet are all made from this."""

from dataclasses import dataclass
from typing import Any

from nbformat import NotebookNode
from nbgrader.api import Grade, Gradebook
from nbgrader.preprocessors import SaveAutoGrades

from .attempts import Attempt, History
from .course import Homework, name_of, read
from .deadline import Deadline, Lateness


class SaveMarks(SaveAutoGrades):
    """nbgrader doubts every hand mark after every run. We do so only when the answer has changed."""

    def _add_score(self, cell: NotebookNode, resources: Any) -> None:
        ids = self.notebook_id, self.assignment_id, self.student_id
        grade = self.gradebook.find_grade(name_of(cell), *ids)
        was_doubted = grade.needs_manual_grade
        super()._add_score(cell, resources)
        if grade.manual_score is not None and not was_doubted:
            grade.needs_manual_grade = False
            self.gradebook.db.commit()


@dataclass(frozen=True)
class Part:
    points: float
    score: float | None  # none until a written answer is marked
    automatic: float | None
    by_hand: bool
    doubted: bool  # the hand mark was given to other work, or out of other points

    @staticmethod
    def of(grade: Grade, history: History) -> "Part":
        by_hand, points = grade.manual_score is not None, grade.max_score
        stands = (
            grade.needs_manual_grade and history.mark_again.get(grade.name) == grade.manual_score
        )
        doubted = by_hand and (stands or grade.manual_score > points)
        score = grade.score if by_hand or grade.auto_score is not None else None
        return Part(points, score, grade.auto_score, by_hand, doubted)

    @property
    def waiting(self) -> bool:
        return self.score is None or self.doubted


@dataclass
class Result:
    notebook: NotebookNode
    parts: dict[str, Part]
    comments: dict[str, str]
    attempt: Attempt | None
    lateness: Lateness
    penalty: float

    @staticmethod
    def of(book: Gradebook, homework: Homework, student: str) -> "Result":
        work = book.find_submission_notebook(homework.name, homework.name, student)
        history = History.of(homework, student)
        parts = {grade.name: Part.of(grade, history) for grade in work.grades}
        lateness = Deadline.of(homework).judge(student, history.counted)
        penalty = lateness.share * sum(part.points for part in parts.values())
        penalty += work.late_submission_penalty or 0  # nbgrader's own, on a hub
        return Result(
            read(homework.file("autograded", student)),
            parts,
            {each.name: each.manual_comment for each in work.comments if each.manual_comment},
            history.counted,
            lateness,
            round(min(penalty, sum(part.score or 0 for part in parts.values())), 6),
        )

    def marks(self, by_hand: bool) -> float:
        chosen = (part for part in self.parts.values() if part.by_hand == by_hand)
        return round(float(sum(part.score or 0 for part in chosen)), 6)

    @property
    def total(self) -> float:
        return round(self.marks(False) + self.marks(True) - self.penalty, 6)

    @property
    def out_of(self) -> float:
        return sum(part.points for part in self.parts.values())

    @property
    def is_final(self) -> bool:
        return not any(part.waiting for part in self.parts.values())
