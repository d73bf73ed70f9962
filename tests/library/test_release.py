"""What was written or stored with a release keeps working. Its files come from git's history."""

import io
import os
import pickle
import subprocess
import sys
import zipfile
from functools import cache
from itertools import product

import pytest
import release_models
from lessons import ROOT, run_lesson
from numpy.testing import assert_allclose, assert_array_equal

# Each release's commit, and how many lessons and kinds of model it has.
FIRST, SECOND = (
    "3c983ae09ccc66e9942fc3ffbe4b3278706f25e4",
    "8f835b4731a0b0304b4deb3a4100461e351e9836",
)
LESSONS, KINDS = {FIRST: 17, SECOND: 19}, {FIRST: 13, SECOND: 14}
QUICK_LESSONS = [(FIRST, 6), (SECOND, 13)]

SIGNATURES = """
import importlib, inspect, pickle, sys
found = {}
for name in ["", ".datasets", ".exercises", ".features", ".kernels", ".live", ".plots",
             ".selection", ".setup_check", ".workbench"]:
    module = importlib.import_module("lecturelib" + name)
    own = [n for n, v in vars(module).items()
           if n.isupper() or getattr(v, "__module__", None) == module.__name__ and n[0] != "_"]
    for public in getattr(module, "__all__", own):
        value = getattr(module, public)
        callable_ = inspect.isfunction(value) or hasattr(value, "get_params")
        parameters = inspect.signature(value).parameters.values() if callable_ else []
        found[f"{name}.{public}"] = [
            (p.name, p.kind == p.POSITIONAL_OR_KEYWORD, p.default is p.empty and "*" not in str(p))
            for p in parameters
        ]
sys.stdout.buffer.write(pickle.dumps(found))
"""


@pytest.fixture(scope="module", params=LESSONS, ids=lambda commit: commit[:7])
def release(request, tmp_path_factory):
    """The released files. Only a download without history, outside CI, may skip these tests."""
    if not (ROOT / ".git").exists() and not os.environ.get("LECTURELIB_REQUIRE_RELEASE"):
        pytest.skip("This copy has no git history, which holds the release.")
    command = [
        "git",
        "archive",
        "--format=zip",
        request.param,
        "lecturelib",
        "data",
        "docs",
        "notebooks",
    ]
    git = subprocess.run(command, cwd=ROOT, capture_output=True)
    if git.returncode:
        pytest.fail(f"This clone lacks the release. Run `git fetch --unshallow`.\n{git.stderr}")
    folder = tmp_path_factory.mktemp("release") / request.param
    zipfile.ZipFile(io.BytesIO(git.stdout)).extractall(folder)
    return folder


@cache
def python(code, library):
    """What `code` writes when it runs on the lecturelib in the folder `library`."""
    check = f"import lecturelib; assert lecturelib.__file__.startswith({str(library)!r})\n"
    path = os.pathsep.join([str(library), str(ROOT / "tests/support")])
    return subprocess.check_output(
        [sys.executable, "-c", check + code], cwd=library, env=os.environ | {"PYTHONPATH": path}
    )


def test_pickled_models_load_and_give_the_same_answers(release):
    python("import pathlib, release_models; release_models.store(pathlib.Path('models'))", release)
    kinds = set()
    for stored, expected in pickle.loads((release / "models").read_bytes()):
        model = pickle.loads(stored)
        kinds.add((type(model), "predict" in expected and "X_" in expected))
        for loaded in (model, pickle.loads(pickle.dumps(model))):
            now = release_models.answers(loaded)
            assert set(expected) <= set(now), model
            for name, answer in expected.items():
                if answer.dtype.kind == "f":
                    digits = 1e-4 if name == "fitted again" else 1e-7  # a search may end elsewhere
                    assert_allclose(now[name], answer, 0, digits, err_msg=f"{name} of {model}")
                else:
                    assert_array_equal(now[name], answer, err_msg=f"{name} of {model}")
    assert len(kinds) == 2 * KINDS[release.name]


def test_every_released_name_takes_the_same_arguments(release):
    then, now = (pickle.loads(python(SIGNATURES, library)) for library in (release, ROOT))
    assert {".plots.band", ".workbench.compare", ".KernelRidge"} <= set(then) <= set(now)
    for name, old in then.items():
        in_order = [p[0] for p in old if p[1]]
        assert [p[0] for p in now[name] if p[1]][: len(in_order)] == in_order, name
        assert {p[0] for p in old} <= {p[0] for p in now[name]}, name
        assert {p[0] for p in now[name] if p[2]} <= {p[0] for p in old if p[2]}, name


def test_the_released_manuals_examples_pass(release):
    pages = [str(page) for page in release.glob("docs/*.md") if ">>>" in page.read_text("utf-8")]
    assert len(pages) >= 2
    code = f"""
import doctest
results = [doctest.testfile(page, False, encoding="utf-8") for page in {pages!r}]
print("passed" if all(tried and not failed for failed, tried in results) else "failed")
"""
    printed = python(code, ROOT).decode(errors="replace")
    assert printed.split()[-1] == "passed", printed


@pytest.mark.parametrize(
    ("release", "number"),
    [
        pytest.param(*lesson, marks=() if lesson in QUICK_LESSONS else pytest.mark.endurance)
        for commit, count in LESSONS.items()
        for lesson in product([commit], range(count))
    ],
    indirect=["release"],
    ids=lambda value: str(value)[:7],
)
def test_a_released_lesson_runs_without_an_error_or_a_warning(release, number, tmp_path):
    (path,) = release.glob(f"notebooks/{number:02}_*.ipynb")
    then = """
from lecturelib.live import Live
figures = [value for value in list(globals().values()) if isinstance(value, Live)]
print(bool(figures), [f.error or f.warning for f in figures if f.error or f.warning])
"""
    notebook, printed = run_lesson(path, then, tmp_path)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    assert printed.strip() == "True []"
