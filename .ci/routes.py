"""Follow each documented route to the course in a fresh environment; run lessons; move a slider."""

import os
import re
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
import tomllib
import zipfile
from pathlib import Path
from urllib.parse import urlencode

from packaging.requirements import Requirement

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests/support"))
import lab  # noqa: E402

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
FIRST = "00_start_here.ipynb"
NBVAL = ["-m", "pytest", "-q", "--nbval", "--nbval-current-env", "-p", "no:cacheprovider"]

# The packages of Binder's conda lock file that a kernel, a widget or the server depends on.
BASE_IMAGE = re.compile(
    r"/(ipy\w+|jupyter[_-](?:client|core|server|resource-usage|offlinenotebook)|jupyterlab\w*|notebook"
    r"|widgetsnbextension|comm|traitlets|tornado|pyzmq|nbclient|nbformat|pip)-(\d[\d.]*)-"
)


def run(*command: str | Path, cwd: Path, **environment: str) -> None:
    print("+", *command, flush=True)
    subprocess.run(command, cwd=cwd, env=os.environ | environment, check=True)


def python(version: str) -> str:
    """An interpreter of this version, from the PATH or from pyenv."""
    pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv"), "versions")
    for path in [shutil.which(f"python{version}"), *pyenv.glob(f"{version}.*/bin/python")]:
        if path and not subprocess.run([path, "-V"], capture_output=True).returncode:
            return str(path)
    sys.exit(f"Python {version} is not on the PATH. Install it.")


def environment(home: Path, version: str = "3.11") -> Path:
    """Make and activate an empty environment. Returns its bin folder."""
    run(python(version), "-m", "venv", "env", cwd=home)
    os.environ["PATH"] = f"{home / 'env/bin'}{os.pathsep}{os.environ['PATH']}"
    return home / "env/bin"


def checkout(folder: Path) -> Path:
    run("git", "clone", "-q", ROOT, folder, cwd=ROOT)
    return folder


def move_a_slider(notebook: lab.Notebook) -> None:
    notebook.run_all()
    notebook.page.wait_for_timeout(2000)  # Run All scrolls to the end
    notebook.page.evaluate("jupyterapp.shell.currentWidget.content.scrollToItem(0)")
    figure = notebook.figure()
    with figure.changes():
        figure.drag_slider("bandwidth", 0.1)
    with figure.changes():
        figure.press("bandwidth", "ArrowRight")
    assert not figure.text("error").text_content()
    assert not notebook.page.locator(".lecturelib-still:visible").count()
    assert not notebook.page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
    print("A slider moved the picture at", notebook.page.url.split("?")[0], flush=True)


def use(folder: Path, command: list[str | Path], path: str = "") -> None:
    """Start a server, and use lesson 00: at `path`, or wherever the server sends a visitor."""
    with lab.jupyter_lab(folder, command, lab.PLAIN) as url, lab.chromium() as browser:
        notebook = lab.Notebook(browser, url(path))
        assert FIRST in notebook.page.url, notebook.page.url
        move_a_slider(notebook)


def binder_steps(repository: Path) -> list[str]:
    """The commands that repo2docker's Dockerfile runs after it has copied the repository in."""
    options = "--no-build --Repo2Docker.default_buildpack=None --user-name jovyan --user-id 1000"
    dockerfile = subprocess.check_output(
        [sys.executable, "-m", "repo2docker", *options.split(), repository], text=True
    )
    assert "environment-2epy-2d3-2e11" in dockerfile, "runtime.txt did not select Python 3.11"
    assert 'R2D_ENTRYPOINT="${REPO_DIR}/binder/start"' in dockerfile
    steps = re.findall(r"^RUN (.*)$", dockerfile.split("src/ ${REPO_DIR}/")[1], flags=re.M)
    assert "binder/requirements.txt" in steps[0] and "RUN ./binder/postBuild" in dockerfile, steps
    return steps


def binder(home: Path) -> None:
    import repo2docker

    repository, prefix = checkout(home / "repository"), home / "env"
    lock = Path(repo2docker.__file__).parent / "buildpacks/conda/environment.py-3.11-linux-64.lock"
    base = [f"{name}=={version}" for name, version in BASE_IMAGE.findall(lock.read_text())]
    assert len(base) > 15, base
    environment(home)
    run("pip", "install", "-q", *base, cwd=home)
    for step in binder_steps(repository):
        run(
            "bash",
            "-c",
            step,
            cwd=repository,
            KERNEL_PYTHON_PREFIX=str(prefix),
            REPO_DIR=str(repository),
        )
    run("pip", "check", cwd=home)
    use(repository, [repository / "binder/start", "jupyter", "lab"], f"lab/tree/notebooks/{FIRST}")
    run("pip", "install", "-q", "nbval", "pytest-xdist", cwd=home)
    run("binder/start", "python", *NBVAL, "-n2", "--dist=loadfile", "notebooks", cwd=repository)


def build_wheel(source: Path, home: Path) -> Path:
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", home, source, cwd=home)
    (file,) = home.glob("lecturelib-*.whl")
    names = set(zipfile.ZipFile(file).namelist())
    wanted = [*source.glob("notebooks/[0-9]*.ipynb"), *source.glob("data/**/*.*")]
    wanted += source.glob("notebooks/exercises/*.py")
    scripts = [*source.glob("lecturelib/**/*.js"), *source.glob("lecturelib/**/*.css")]
    assert {f"lecturelib/{path.relative_to(source)}" for path in wanted} <= names
    assert scripts and {str(path.relative_to(source)) for path in scripts} <= names
    assert not any("checkpoint" in name or name.startswith("tests") for name in names)
    return file


def wheel(home: Path) -> None:
    source = checkout(home / "source")
    (source / "notebooks/.ipynb_checkpoints").mkdir()
    shutil.copy(source / "notebooks" / FIRST, source / "notebooks/.ipynb_checkpoints")
    file = build_wheel(source, home)
    shutil.rmtree(source)
    environment(home, "3.13")
    run("pip", "install", "-q", file, cwd=home)
    use(home, ["lecturelib", "start", "my course"])
    run("pip", "install", "-q", "nbval", "pytest-xdist", cwd=home)
    run("lecturelib", "start", "fresh", "--no-launch", cwd=home)
    run("python", *NBVAL, "-n2", "--dist=loadfile", cwd=home / "fresh")


HUB = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.ConfigurableHTTPProxy.command = ["{home}/node_modules/.bin/configurable-http-proxy"]
c.JupyterHub.log_level = "ERROR"
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = "{password}"
c.Authenticator.allowed_users = {{"student"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = "{home}/{{username}}"
c.Spawner.http_timeout = 120
c.Spawner.env_keep = ["PATH"]
c.Spawner.environment = {{"OPENBLAS_NUM_THREADS": "1"}}
c.Spawner.args = [
    "--allow-root", "--log-level=ERROR", "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None", "--LabApp.extension_manager=readonly",
]
"""


def hub(home: Path) -> None:
    """pip install git+…, JupyterHub on loopback, and the teaching guide's nbgitpuller link."""
    source = checkout(home / "lecturelib")
    run("git", "checkout", "-q", "-B", "main", cwd=source)
    environment(home)
    run("pip", "install", "-q", f"git+{source.as_uri()}", "jupyterhub", "nbgitpuller", cwd=home)
    run("npm", "install", "--silent", "--prefix", home, "configurable-http-proxy", cwd=home)
    ports, password = [lab.free_port() for _ in range(3)], secrets.token_hex(16)
    (home / "jupyterhub_config.py").write_text(
        HUB.format(ports=ports, home=home, password=password)
    )
    address = f"http://127.0.0.1:{ports[0]}"
    link = {
        "repo": source.as_uri(),
        "branch": "main",
        "urlpath": f"lab/tree/lecturelib/notebooks/{FIRST}",
    }
    process = subprocess.Popen(["jupyterhub"], cwd=home)
    try:
        lab.wait_for(f"{address}/hub/api", process)
        with lab.chromium() as browser:
            notebook = lab.Notebook(browser)
            notebook.page.goto(f"{address}/hub/user-redirect/git-pull?{urlencode(link)}")
            notebook.page.fill("[name=username]", "student")
            notebook.page.fill("[name=password]", password)
            notebook.page.press("[name=password]", "Enter")
            notebook.page.wait_for_url("**/user/student/lab/**")
            notebook.wait_until_idle()
            move_a_slider(notebook)
    finally:
        lab.stop(process)


def lowest(home: Path) -> None:
    repository = checkout(home / "repository")
    environment(home)
    floors = [line.replace(">=", "==") for line in PROJECT["dependencies"]]
    run("pip", "install", "-q", "-r", "requirements.txt", *floors, cwd=repository)
    use(repository, ["jupyter", "lab"], f"lab/tree/notebooks/{FIRST}")
    run("pip", "install", "-q", "-e", ".[test]", *floors, cwd=repository)
    run(
        "python",
        "-m",
        "pytest",
        "-q",
        "-n2",
        "--dist=loadfile",
        "-m",
        "not browser",
        "--ignore=tests/tooling",  # the site and the homework each have their own extra
        "--ignore=tests/marking",
        cwd=repository,
    )


def clone(home: Path) -> None:
    """The README's two commands on Python 3.13, from another directory, in an awkward path."""
    script = checkout(home / "José's kernel course") / "run.py"
    library = ["tests", "-m", "not browser"]  # `wheel` runs the lessons
    run(python("3.13"), script, "test", "-q", "--ignore=tests/tooling", *library, cwd=home)
    (link,) = script.parent.glob(".venv/lib/*/site-packages/*lecturelib.pth")
    link.unlink()  # as good as hidden, which it is in iCloud's Documents
    use(home, [python("3.13"), script])


def firefox(home: Path) -> None:
    run(sys.executable, ROOT / ".ci/firefox.py", cwd=home)


def site(home: Path) -> None:
    """The README's command in a fresh clone, then every page, figure, deck and lesson in its lab."""
    repository = checkout(home / "repository")
    # Another version of matplotlib may choose other ticks, so both pictures get the browser's.
    (wheel,) = ROOT.glob("build/pyodide/matplotlib-*.whl")
    pinned = "--no-deps", f"matplotlib=={wheel.name.split('-')[1]}", "--target"
    options = "--out", "course", "--pyodide", ROOT / "build/pyodide"
    run(python("3.13"), repository / "run.py", "site", "--help", cwd=home)  # installs
    run(repository / ".venv/bin/python", "-m", "pip", "install", "-q", pinned[1], cwd=home)
    run(python("3.13"), repository / "run.py", "site", *options, cwd=home)
    run(sys.executable, "-m", "pip", "install", "-q", *pinned, home / "pinned", cwd=home)
    for check in ("whole_site.py", "whole_lab.py", "own_files_in_lab.py", "site_firefox.py"):
        run(
            sys.executable,
            ROOT / ".ci" / check,
            "course",
            cwd=home,
            PYTHONPATH=str(home / "pinned"),
            PATH=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",  # for nbgrader
        )


def endurance(home: Path) -> None:
    """Through run.py, which puts on the PATH the programs that nbgrader calls."""
    command = sys.executable, "run.py", "test", "-q", "-m", "endurance"
    run(*command, cwd=ROOT, LECTURELIB_MOVES="2000")


def quick(home: Path) -> None:
    """Without a new environment: Binder's build plan and pins, and a lesson run from the wheel."""
    binder_steps(ROOT)
    pins = dict(
        re.findall(r"^([\w-]+)==(\S+)", (ROOT / "binder/requirements.txt").read_text(), re.M)
    )
    for requirement in map(Requirement, PROJECT["dependencies"]):
        assert pins[requirement.name] in requirement.specifier, f"binder/ must pin {requirement}"
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--dry-run",
        "-r",
        "binder/requirements.txt",
        cwd=ROOT,
    )
    zipfile.ZipFile(build_wheel(ROOT, home)).extractall(home / "site")
    os.environ["PYTHONPATH"] = str(home / "site")
    run(
        sys.executable,
        "-c",
        f"import lecturelib; assert {str(home)!r} in lecturelib.__file__",
        cwd=home,
    )
    run(sys.executable, "-m", "lecturelib", "start", "course", "--no-launch", cwd=home)
    run(sys.executable, *NBVAL, "06_gp_posterior.ipynb", cwd=home / "course")


if __name__ == "__main__":
    every = (binder, wheel, hub, lowest, clone, firefox, site, endurance, quick)
    routes = {route.__name__: route for route in every}
    for name in sys.argv[1:] or list(routes)[:-1]:
        start, before = time.monotonic(), os.environ.copy()
        with tempfile.TemporaryDirectory() as folder:
            routes[name](Path(folder))
        os.environ.clear()
        os.environ.update(before)
        print(f"== {name}: passed in {time.monotonic() - start:.0f} s", flush=True)
