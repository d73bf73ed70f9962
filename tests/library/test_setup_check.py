import ast
import shutil
import sys
import tomllib
from importlib import metadata

import nbformat
import pytest
from lessons import ROOT
from packaging.utils import canonicalize_name

from lecturelib import datasets, setup_check

HEALTHY = """\
Packages:          ok
Data files:        ok
Widget extensions: ok
You are ready.
"""


@pytest.fixture
def report(capsys):
    def run():
        setup_check.check_setup()
        return capsys.readouterr().out

    return run


def pretend_versions(monkeypatch, **versions):
    real = metadata.version

    def version(name):
        if versions.get(name, "") is None:
            raise metadata.PackageNotFoundError(name)
        return versions.get(name) or real(name)

    monkeypatch.setattr(metadata, "version", version)


def assert_one_problem(text, *parts):
    assert text.count(" ok\n") == 2 and "You are ready" not in text
    for part in parts:
        assert part in text


def test_every_healthy_machine_prints_the_same(report):
    assert report() == HEALTHY


def test_a_wheel_asks_for_what_the_project_declares(monkeypatch, tmp_path):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    in_a_clone = setup_check._declared()
    assert list(map(str, in_a_clone)) == project["dependencies"]

    lines = [*project["dependencies"], "nbval>=0.11; extra == 'test'"]
    (tmp_path / "lecturelib-1.dist-info").mkdir()
    (tmp_path / "lecturelib-1.dist-info/METADATA").write_text(
        f"Name: lecturelib\nRequires-Python: {project['requires-python']}\n"
        + "".join(f"Requires-Dist: {line}\n" for line in lines)
    )
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(setup_check, "PYPROJECT", tmp_path / "pyproject.toml")
    assert setup_check._declared() == in_a_clone


def test_every_package_that_the_library_imports_is_declared():
    imported = set()
    for path in (ROOT / "lecturelib").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    # Only scikit-learn itself calls the method that imports it.
    imported -= {*sys.stdlib_module_names, "lecturelib", "sklearn"}
    providers = metadata.packages_distributions()
    declared = {canonicalize_name(r.name) for r in setup_check._declared()}
    assert {canonicalize_name(providers[name][0]) for name in imported} <= declared


def test_missing_and_old_packages(report, monkeypatch):
    pretend_versions(monkeypatch, pandas=None, scipy="1.9.3")
    assert_one_problem(
        report(),
        "pandas is missing; scipy is 1.9.3, but the course needs >=1.14.1",
        "python run.py",
        "pip install -r requirements.txt",
    )


@pytest.mark.parametrize("version", ["11.0.0", "11.0", "100.1", "12.0rc1", "11.1.0.dev0+g1a"])
def test_versions_are_compared_as_numbers(report, monkeypatch, version):
    pretend_versions(monkeypatch, pillow=version)
    assert report() == HEALTHY


def test_lost_and_empty_data_files(report, monkeypatch, tmp_path):
    shutil.copy(ROOT / "data/SOURCES.md", tmp_path)
    for name in datasets.names():
        (tmp_path / f"{name}.csv").write_text("" if name == "penguins" else "x,y\n")
    (tmp_path / "concrete.csv").unlink()
    monkeypatch.setattr(setup_check, "folder", lambda _: tmp_path)
    assert_one_problem(report(), ": concrete.csv, penguins.csv.", "git restore data")
    for name in datasets.names():
        (tmp_path / f"{name}.csv").unlink(missing_ok=True)
    assert_one_problem(report(), *(f"{name}.csv" for name in datasets.names()))
    (tmp_path / "SOURCES.md").unlink()
    assert_one_problem(report(), ": SOURCES.md.")


def test_a_lost_extension(report, monkeypatch, tmp_path):
    (tmp_path / "anywidget").mkdir()
    (tmp_path / "anywidget" / "package.json").write_text("{}")
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda _: [str(tmp_path)])
    assert_one_problem(report(), "--no-deps jupyterlab_widgets`")


def test_no_jupyter_at_all(report, monkeypatch):
    monkeypatch.setitem(sys.modules, "jupyter_core.paths", None)
    assert_one_problem(report(), "Jupyter is missing", "python run.py")


@pytest.mark.parametrize("module", ["lecturelib", "numpy"])
def test_the_first_cell_of_the_course_names_the_fix_when_an_import_fails(monkeypatch, module):
    cells = nbformat.read(ROOT / "notebooks" / "00_start_here.ipynb", as_version=4).cells
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ImportError, match=rf"(?s){module}.*python run\.py.*requirements\.txt"):
        exec(next(cell.source for cell in cells if cell.cell_type == "code"), {})


def test_a_browser_needs_no_server_and_no_threads(report, monkeypatch):
    absent = dict.fromkeys(["threadpoolctl", "jupyter-server", "jupyterlab", "ipykernel", "pandas"])
    pretend_versions(monkeypatch, **absent)
    monkeypatch.setitem(sys.modules, "jupyter_core.paths", None)
    monkeypatch.setattr(sys, "platform", "emscripten")
    assert report() == HEALTHY
    pretend_versions(monkeypatch, anywidget=None)
    assert_one_problem(report(), "anywidget is missing")
