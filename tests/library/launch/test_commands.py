"""run.py and `lecturelib start`. .ci/full tries both with real installs."""

import importlib.util
import os
import shutil
import subprocess
import sys
import venv

import nbformat
import pytest
from lessons import LESSONS, ROOT

from lecturelib.launch import cli


def script(name):
    spec = importlib.util.spec_from_file_location(name, ROOT / "tools" / f"{name}.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """The launcher in an empty project. `commands` records what it runs; `failing` fails."""
    module = script("launch")
    module.ROOT, module.VENV = tmp_path, tmp_path / ".venv"
    module.PYTHON, module.commands, module.failing = module.VENV / "python", [], None
    for name in ("requirements.txt", "pyproject.toml"):
        (tmp_path / name).write_text("first")

    def pretend(command, **_):
        words = list(map(str, command))
        module.commands += [word for word in words if word in ("venv", "install")]
        if "venv" in words and module.failing != "venv":
            module.VENV.mkdir(exist_ok=True)
            module.PYTHON.touch()
        return subprocess.CompletedProcess(command, int(module.failing in words))

    def pretend_pip(command, **options):
        code = pretend(command).returncode
        script = f"import sys; print({module.complaint!r}, file=sys.stderr); sys.exit({code})"
        return real_popen([sys.executable, "-Sc", script], **options)

    module.complaint, real_popen = "", subprocess.Popen
    monkeypatch.setattr(subprocess, "run", pretend)
    monkeypatch.setattr(subprocess, "Popen", pretend_pip)
    return module


def test_an_old_python_is_told_what_to_do():
    code = f"import runpy, sys; sys.version_info = (3, 9); runpy.run_path({str(ROOT / 'run.py')!r})"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 1 and "Python 3.11 or later" in result.stderr


def test_it_installs_again_only_when_something_changed(launch):
    for extra in ("", "", "test", "test", ""):
        launch.install(extra)
    assert launch.commands == ["venv", "install", "install"]
    (launch.ROOT / "requirements.txt").write_text("second")
    launch.install("")
    assert launch.commands.count("install") == 3


@pytest.mark.parametrize(
    ("step", "fix"), [("venv", "apt install python3"), ("install", "run this command again")]
)
def test_a_failed_step_names_the_fix_and_is_tried_again(launch, step, fix):
    launch.failing = step
    with pytest.raises(SystemExit, match=fix):
        launch.install("")
    launch.failing = None
    launch.install("")
    assert launch.commands.count(step) == 2


NO_WHEEL = "ERROR: No matching distribution found for scipy"


@pytest.mark.parametrize(
    ("complaint", "cause"),
    [
        ("[Errno 2] HINT: this system does not have Windows Long Path support enabled.", "longer"),
        ("OSError: [Errno 28] No space left on device", "disk is full"),
        (f"WARNING: Retrying (Retry(total=0, connect=None))\n{NO_WHEEL}", "network"),
        (f"WARNING: Retrying (Retry(total=4, connect=None))\n{NO_WHEEL}", "wheel"),
        ("error: metadata-generation-failed", "wheel"),
        ("something new", "reason is above"),
    ],
)
def test_a_failed_install_blames_its_own_cause(launch, capsys, complaint, cause):
    launch.failing, launch.complaint = "install", complaint
    with pytest.raises(SystemExit, match=cause) as stopped:
        launch.install("")
    assert ("network" in str(stopped.value)) == (cause == "network")
    assert complaint in capsys.readouterr().err


@pytest.mark.parametrize("link", ["skipped", "misread"])
def test_kernels_find_the_package_whatever_python_makes_of_the_pth_file(tmp_path, link):
    root = tmp_path / "José"
    (root / "lecturelib").mkdir(parents=True)
    (root / "lecturelib/__init__.py").write_text("print('found')")
    shutil.copytree(ROOT / "tools", root / "tools")
    venv.create(root / ".venv", symlinks=os.name != "nt")
    if link == "misread":
        (packages,) = root.glob(f".venv/{script('launch').SITE_PACKAGES}")
        (packages / "_editable_impl_lecturelib.pth").write_bytes(os.fsencode(root))
    kernel = "import sys, subprocess; subprocess.run([sys.executable, '-c', 'import lecturelib'], cwd='..')"
    start = f"import launch; launch.make_link_ascii(); launch.run('-c', {kernel!r})"
    environment = os.environ | {"LC_ALL": "C", "PYTHONPATH": ""}
    result = subprocess.run(
        [sys.executable, "-c", start], cwd=root / "tools", env=environment, capture_output=True
    )
    assert result.stdout.strip() == b"found", result.stderr


def test_paths_typed_in_another_directory_still_lead_there(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT / "tests/library/live")
    from_anywhere = script("launch").from_anywhere
    assert (
        from_anywhere("test_live.py::test_x")
        == f"{ROOT / 'tests/library/live/test_live.py'}::test_x"
    )
    assert from_anywhere("-q") == "-q"


def test_start_never_touches_a_students_file(tmp_path, capsys):
    course = tmp_path / "my course"
    cli.main(["start", str(course), "--no-launch"])
    assert sorted(os.listdir(course)) == [lesson.name for lesson in LESSONS]
    (course / LESSONS[0].name).write_text("my work")
    (course / LESSONS[1].name).unlink()
    cli.main(["start", str(course), "--no-launch"])
    assert (course / LESSONS[0].name).read_text() == "my work"
    assert (course / LESSONS[1].name).read_bytes() == LESSONS[1].read_bytes()
    assert "1 copied" in capsys.readouterr().out.splitlines()[-1]
    with pytest.raises(SystemExit, match="Name a folder"):
        cli.main(["start", str(course / LESSONS[0].name), "--no-launch"])


def test_refresh_stores_outputs_but_not_after_a_warning(tmp_path):
    path, refresh = tmp_path / "lesson.ipynb", script("refresh").refresh
    nbformat.write(
        nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("print(6 * 7)")]), path
    )
    refresh(path)
    notebook = nbformat.read(path, 4)
    assert notebook.cells[0].outputs[0].text == "42\n"
    notebook.cells[0].source = "import warnings; warnings.warn('careful')"
    nbformat.write(notebook, path)
    with pytest.raises(SystemExit, match="careful"):
        refresh(path)
    assert nbformat.read(path, 4) == notebook
