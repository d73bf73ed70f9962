"""Look for what would stop the lessons on this machine, and name the fix."""

import re
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from .resources import PACKAGE, folder

__all__ = ["check_setup"]

PYPROJECT = PACKAGE.parent / "pyproject.toml"
# Each package with a half that runs in the browser, and that half's folder in labextensions.
EXTENSIONS = {"jupyterlab_widgets": "@jupyter-widgets/jupyterlab-manager", "anywidget": "anywidget"}
CORE = ("numpy", "scipy", "matplotlib", "ipywidgets", "anywidget")  # what every lesson needs


def check_setup() -> None:
    """Check the packages, the data and the widget extensions, and print any fixes.

    It looks at the environment of the Python that runs it, which in a notebook is the kernel's.
    """
    # In a browser, packages are fetched as lessons need them, and the page brings the extensions.
    in_browser = sys.platform == "emscripten"
    findings = {
        "Packages": _packages([r for r in _declared() if not in_browser or r.name in CORE]),
        "Data files": _data(),
        "Widget extensions": None if in_browser else _extensions(),
    }
    for part, problem in findings.items():
        print(f"{part + ':':<19}{problem or 'ok'}".replace("\n", "\n" + " " * 19))
    print("Fix that, then run this check again." if any(findings.values()) else "You are ready.")


def _declared() -> list[Requirement]:
    """The packages that the course needs: from a clone, or else from the wheel."""
    file = tomllib.loads(PYPROJECT.read_text("utf-8")) if PYPROJECT.is_file() else {}
    in_a_clone = file.get("project", {}).get("name") == "lecturelib"
    lines = file["project"]["dependencies"] if in_a_clone else metadata.requires("lecturelib")
    return [r for r in map(Requirement, lines or []) if not r.marker or r.marker.evaluate()]


def _packages(requirements: list[Requirement]) -> str | None:
    faults = []
    for requirement in requirements:
        name, wanted = requirement.name, requirement.specifier
        try:
            if not wanted.contains(found := metadata.version(name) or "0", prereleases=True):
                faults.append(f"{name} is {found}, but the course needs {wanted}")
        except metadata.PackageNotFoundError:
            faults.append(f"{name} is missing")
    if not faults:
        return None
    return (
        f"{'; '.join(faults)}.\n"
        "Fix: stop JupyterLab and run `python run.py` in your clone, which sets everything up.\n"
        "Or run `pip install -r requirements.txt` there, then `jupyter lab`."
    )


def _data() -> str | None:
    """The headings of SOURCES.md name every table."""
    sources = folder("data") / "SOURCES.md"
    credits = sources.read_text("utf-8") if sources.is_file() else ""
    headings = "\n".join(re.findall(r"^## .*", credits, flags=re.M))
    files = [sources, *(folder("data") / n for n in sorted(re.findall(r"\w+\.csv", headings)))]
    lost = [file.name for file in files if not (file.is_file() and file.stat().st_size)]
    if not lost:
        return None
    return (
        f"missing or empty in {folder('data')}: {', '.join(lost)}.\n"
        "Fix: run `git restore data` in your clone, or download the course again."
    )


def _extensions() -> str | None:
    try:
        from jupyter_core.paths import jupyter_path
    except ImportError:
        return "Jupyter is missing.\nFix: run `python run.py` in your clone."
    places = [Path(place) for place in jupyter_path("labextensions")]
    lost = [
        package
        for package, name in EXTENSIONS.items()
        if not any((place / name / "package.json").is_file() for place in places)
    ]
    if not lost:
        return None
    return (
        f"JupyterLab lacks the browser half of {' and '.join(lost)}, so figures stay still.\n"
        f"Fix: run `%pip install --force-reinstall --no-deps {' '.join(lost)}` in a cell,\n"
        "then stop JupyterLab and start it again."
    )
