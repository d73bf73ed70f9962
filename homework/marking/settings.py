"""nbgrader's settings for a course folder: its own steps, with ours among them."""

import warnings
from functools import partial
from pathlib import Path

from nbgrader import preprocessors as step
from sqlalchemy import URL
from traitlets.config import Config

from .execute import ExecuteToTheEnd
from .pages import TEMPLATES, FeedbackExporter, marking_page
from .prepare import Prepare, Scrub
from .restore import Restore
from .result import SaveMarks
from .tidy import Tidy


def settings(root: Path) -> Config:
    # SQLAlchemy says this of each new submission, which nbgrader does save a moment later.
    warnings.filterwarnings("ignore", "Object of type <Submitted.* not in session")
    c = Config()
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = "lecturelib"
    # Several processes mark at once, and wait for each other's turn at the gradebook.
    address = URL.create("sqlite", database=str(root / "gradebook.db"), query={"timeout": "120"})
    c.CourseDirectory.db_url = address.render_as_string()
    c.GenerateAssignment.preprocessors = [
        step.LockCells,
        step.ClearSolutions,
        Prepare,
        step.ClearOutput,
        step.CheckCellMetadata,
        step.ComputeChecksums,
        step.SaveCells,
        step.ClearHiddenTests,
        step.ClearMarkScheme,
        Scrub,
        step.ComputeChecksums,
        step.CheckCellMetadata,
    ]
    c.ClearSolutions.text_stub = "*Double-click here, and replace this line with your answer.*"
    c.Autograde.sanitize_preprocessors = [Restore, step.OverwriteCells]
    c.Autograde.autograde_preprocessors = [
        ExecuteToTheEnd,
        Tidy,
        SaveMarks,
        step.AssignLatePenalties,
    ]
    c.Execute.timeout = c.Execute.startup_timeout = 120  # by the clock, for a cell that only waits
    c.GenerateFeedback.exporter_class = FeedbackExporter
    c.HTMLExporter.template_file = str(TEMPLATES / "formgrade.html.j2")  # the formgrader's
    c.HTMLExporter.filters = {"marking_page": partial(marking_page, root)}
    return c
