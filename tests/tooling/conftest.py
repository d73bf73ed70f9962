import os
import shutil
from dataclasses import replace
from datetime import date

import pytest
import reader
from lessons import LESSONS, ROOT

from tools.site import build
from tools.site.browser.sources import NoPython, locked
from tools.site.course.file import course_of
from tools.site.vendor import node_modules

PYODIDE = ROOT / "build/pyodide"


def need(present, message):
    if not present:
        (pytest.fail if os.environ.get("LECTURELIB_REQUIRE_BROWSER") else pytest.skip)(message)


@pytest.fixture(scope="session")
def core():
    """The folder of Pyodide's npm package."""
    need(shutil.which("npm"), "No npm, which the site's build needs.")
    return node_modules(build.CACHE) / "pyodide"


@pytest.fixture(scope="session")
def pyodide(core):
    """A copy of Pyodide, or None if the build has one already. Tests never ask its makers' host."""
    kept = all((build.CACHE / "pyodide" / sha).exists() for sha in locked(core).values())
    need(kept or PYODIDE.exists(), "No Pyodide yet. Run `python run.py site` once to fetch it.")
    return None if kept else PYODIDE


@pytest.fixture
def no_python(core, monkeypatch):
    def missing(*_):
        raise NoPython("it is left out.")

    monkeypatch.setattr(build, "python_files", missing)


@pytest.fixture(scope="session")
def site(pyodide, tmp_path_factory):
    out = tmp_path_factory.mktemp("site") / "course"
    course = replace(course_of([LESSONS[0], LESSONS[5]], date.today()), repository="OWNER/NAME")
    build.build(course, out, frames=0, pyodide=pyodide)
    return out


@pytest.fixture(scope="session")
def top(site):
    with reader.served(site) as address:
        yield address
