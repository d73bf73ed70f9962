"""nbgrader's converters for one notebook, which replace a file only when its successor is whole.

nbgrader's own loop first deletes the old file, and takes the folder's name for a pattern.
"""

import logging
import os
from pathlib import Path
from typing import Any

from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.converters.base import BaseConverter
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from .course import Homework
from .files import save


def config(homework: Homework) -> Config:
    return PyFileConfigLoader("nbgrader_config.py", str(homework.root)).load_config()


def gradebook(homework: Homework) -> Gradebook:
    course = config(homework).CourseDirectory
    return Gradebook(course.db_url, course.course_id)


def other_files(folder: Path) -> list[Path]:
    """What goes with a notebook, such as its data."""

    def is_wanted(file: Path) -> bool:
        names = file.relative_to(folder).parts
        hidden = any(name.startswith(".") or name in ("__pycache__", "feedback") for name in names)
        return file.is_file() and file.suffix != ".ipynb" and not hidden

    return sorted(filter(is_wanted, folder.rglob("*")))


class OneNotebook(BaseConverter):
    def init_notebooks(self) -> None:
        self.ids = self.coursedir.assignment_id, self.coursedir.student_id
        self.notebooks = [os.path.join(self._format_source(*self.ids), f"{self.ids[0]}.ipynb")]

    def convert_notebooks(self) -> None:
        self.run_pre_convert_hook()
        self.init_assignment(*self.ids)
        self.convert_single_notebook(self.notebooks[0])
        self.run_post_convert_hook()

    def copy_files(self, folder: str) -> None:
        for file in other_files(Path(folder)):
            save(Path(self._format_dest(*self.ids), file.relative_to(folder)), file.read_bytes())

    def write_single_notebook(self, output: str, resources: Any) -> None:
        self.writer.build_directory = self._format_dest(*self.ids)
        save(Path(self.writer.build_directory, f"{self.ids[0]}.ipynb"), output)


class GenerateOne(GenerateAssignment, OneNotebook):
    def init_assignment(self, assignment_id: str, student_id: str) -> None:
        self.copy_files(self._format_source(*self.ids))
        with Gradebook(self.coursedir.db_url, self.coursedir.course_id) as book:
            book.update_or_create_assignment(assignment_id)


class AutogradeOne(Autograde, OneNotebook):
    def init_assignment(self, assignment_id: str, student_id: str) -> None:
        course, submitted = self.coursedir, self._format_source(*self.ids)
        self.copy_files(submitted)
        self.copy_files(course.format_path(course.source_directory, ".", assignment_id))
        time = course.get_existing_timestamp(submitted)  # which a hub's exchange writes
        with Gradebook(course.db_url, course.course_id) as book:
            book.update_or_create_student(student_id)
            book.update_or_create_submission(*self.ids, **({"timestamp": time} if time else {}))


def convert(converter: type[OneNotebook], homework: Homework, student: str = "*") -> None:
    """What `nbgrader COMMAND SET --student ID --force` does, without starting Python again."""
    settings, name = config(homework), homework.name
    settings.Exporter.optimistic_validation = True  # once, and not after every step
    course = CourseDirectory(
        config=settings, assignment_id=name, notebook_id=name, student_id=student
    )
    converter(
        coursedir=course, config=settings, log=logging.Logger("nbgrader", logging.FATAL)
    ).start()
