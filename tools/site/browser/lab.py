"""The site's folder `lab/`: JupyterLite, with the course's pages as its files."""

import json
import mimetypes
import subprocess
import sys
from collections import defaultdict
from functools import partial
from importlib.metadata import version
from pathlib import Path, PurePosixPath
from typing import Any

from ..cache import BuildError, Files, digest, digest_of_files, made_once
from ..course.model import Course
from ..course.published import Published
from .sources import HERE, from_pypi, kernel_extension

# The kernel installs any of these that is not named. runtime.mjs has seen to all that it needs.
INSTALLED = ["micropip", "piplite", "ipykernel", "comm", "pyodide-kernel", "jedi", "ipython"]
SETTINGS = {
    "exposeAppInBrowser": True,
    # The open tabs are not remembered, or each link would add one, and each tab starts a Python.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "litePluginSettings": {
        "@jupyterlite/pyodide-kernel-extension:kernel": {
            "pyodideUrl": "./../python/runtime.mjs",
            "disablePyPIFallback": True,
            "loadPyodideOptions": {"packages": INSTALLED},
        }
    },
    "settingsOverrides": {"@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 10}},
}
OURS = (
    '<link rel="icon" href="favicon.ico"><link rel="stylesheet" href="../course.css">'
    '<script src="../course.js"></script>'
)


def _build_application(wheels: list[Path], folder: Path) -> None:
    """JupyterLite with the widgets' extensions. It does not depend on the course, so it is kept."""
    widgets = [wheel for wheel in wheels if wheel.name.startswith(("anywidget", "jupyterlab_"))]
    config = {
        "apps": ["lab"],
        "no_sourcemaps": True,
        "no_unused_shared_packages": True,
        "ignore_sys_prefix": ["federated_extensions"],
        "federated_extensions": [str(path) for path in [*widgets, kernel_extension()]],
    }
    (folder / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": config}))
    command = [sys.executable, "-m", "jupyterlite_core", "build"]
    result = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
    if result.returncode:
        raise BuildError(f"JupyterLite could not build the lab:\n{result.stderr[-2000:]}")


def _application(cache: Path) -> Path:
    versions = map(version, ["jupyterlite-core", "jupyterlite-pyodide-kernel"])
    folder = cache / "lite" / digest(*versions, digest_of_files([HERE / "wheels.txt"]))
    return made_once(folder, partial(_build_application, from_pypi(cache))) / "_output"


def _listings(sizes: dict[str, int], when: str) -> Files:
    """What a Jupyter server would answer for each folder."""

    def model(path: PurePosixPath) -> dict[str, Any]:
        kind = "notebook" if path.suffix == ".ipynb" else "file"
        return {
            **dict.fromkeys(["content", "format"]),
            **dict.fromkeys(["created", "last_modified"], when),
            "name": path.name,
            "path": str(path) if path.name else "",
            "type": kind if str(path) in sizes else "directory",
            "mimetype": mimetypes.guess_type(path.name)[0],
            "size": sizes.get(str(path)),
            "writable": True,
        }

    folders: dict[PurePosixPath, set[PurePosixPath]] = defaultdict(set, {PurePosixPath(): set()})
    for file in map(PurePosixPath, sizes):
        for path in [file, *file.parents[:-1]]:
            folders[path.parent].add(path)
    return {
        str("api/contents" / folder / "all.json"): json.dumps(
            model(folder) | {"format": "json", "content": [model(path) for path in sorted(inside)]}
        )
        for folder, inside in folders.items()
    }


def lab_files(course: Course, published: Published, cache: Path) -> Files:
    app = _application(cache)
    files: Files = {f.relative_to(app).as_posix(): f for f in app.rglob("*") if f.is_file()}
    contents = {page.name: text.encode() for page, text in published.pages.items()}
    contents |= {name: file.read_bytes() for name, file in published.beside.items()}
    files |= {f"files/{name}": content for name, content in contents.items()}
    files |= _listings({n: len(c) for n, c in contents.items()}, f"{course.on}T00:00:00Z")

    # By these, course.js sees that a page has changed since the student saved a copy.
    versions = {name: digest(content) for name, content in contents.items()}
    config = json.loads((app / "jupyter-lite.json").read_bytes())
    config["jupyter-config-data"] |= SETTINGS | {
        "appName": course.title,
        "contentsAllJsonFile": "all.json",
        "courseFiles": versions,
    }
    files["jupyter-lite.json"] = json.dumps(config)
    page = (app / "lab/index.html").read_text(encoding="utf-8")
    files["lab/index.html"] = page.replace("<title>", f"{OURS}<title>", 1)
    files |= {file.name: file for file in (HERE / "lab").iterdir()}
    lab: Files = {f"lab/{name}": content for name, content in files.items()}
    return lab | {
        f"python/lessons/{page.path.stem}.json": json.dumps(_program(page.name, cells, inputs))
        for (page, cells), inputs in zip(
            published.code.items(), published.inputs.values(), strict=True
        )
    }


def _program(name: str, cells: list[Any], inputs: list[str]) -> dict[str, Any]:
    """What the worker behind a page's figures runs."""
    code = [[c.source, "raises-exception" in c.metadata.get("tags", [])] for c in cells]
    return {"name": name, "cells": code, "files": inputs}
