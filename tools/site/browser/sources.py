"""Fetch the wheels that Python in the browser is made from. Each is checked against a pinned hash."""

import hashlib
import json
import subprocess
import sys
import urllib.request
from http.client import HTTPException
from pathlib import Path

from ..cache import BuildError, digest_of_files, made_once, store

HERE = Path(__file__).parent
MAKERS = "https://cdn.jsdelivr.net/pyodide/v{version}/full/"
FROM_MAKERS = [
    *("numpy", "scipy", "matplotlib", "contourpy", "cycler", "fonttools", "kiwisolver"),
    *("pandas", "pillow", "packaging", "pyparsing", "python-dateutil", "six", "micropip"),
    *("charset-normalizer", "typing-extensions"),
]
KERNEL = "share/jupyter/labextensions/@jupyterlite/pyodide-kernel-extension"


class NoPython(Exception):
    """The site must do without Python. The message says why, and how to add it."""

    def __str__(self) -> str:
        return (
            f"The site has no lab, and its figures show only the frames drawn in advance: "
            f"{super().__str__()}"
        )


def kernel_extension() -> Path:
    return Path(sys.prefix, KERNEL)


def locked(core: Path) -> dict[str, str]:
    """The SHA-256 of each file that is taken from Pyodide, by its makers' own lock file."""
    packages = json.loads((core / "pyodide-lock.json").read_bytes())["packages"]
    return {packages[name]["file_name"]: packages[name]["sha256"] for name in FROM_MAKERS}


def version_of(core: Path) -> str:
    return json.loads((core / "package.json").read_bytes())["version"]


def _fetch(name: str, version: str, local: Path | None) -> bytes:
    if local:
        if not (local / name).is_file():
            raise BuildError(
                f"{local} has no {name}. Give --pyodide the files of Pyodide {version}."
            )
        return (local / name).read_bytes()
    print(f"Fetching {name}", flush=True)
    try:
        with urllib.request.urlopen(MAKERS.format(version=version) + name, timeout=30) as answer:
            return answer.read()
    except (OSError, HTTPException) as error:
        raise NoPython(
            f"Pyodide could not be downloaded ({error}). To add it, build again with a network. Or "
            f"unpack the release {version} from pyodide.org, and give its folder with --pyodide DIR."
        ) from None


def from_makers(core: Path, cache: Path, local: Path | None) -> list[Path]:
    folder, version = cache / "pyodide", version_of(core)
    for name, wanted in locked(core).items():
        if not (folder / wanted / name).exists():
            content = _fetch(name, version, local)
            if hashlib.sha256(content).hexdigest() != wanted:
                raise BuildError(
                    f"{name} is not the file that Pyodide {version} lists. It is damaged, or of "
                    "another release. Get it again, and run this command again."
                )
            store(folder / wanted / name, content)
    return [folder / wanted / name for name, wanted in locked(core).items()]


def _download(folder: Path) -> None:
    print("Fetching IPython and the widgets for the browser, with pip.", flush=True)
    options = ["--no-deps", "--only-binary=:all:", "--python-version=3.14", "--quiet"]
    options += ["--platform=pyemscripten_2026_0_wasm32", "--platform=manylinux_2_28_x86_64"]
    pip = [sys.executable, "-m", "pip", "download", "--disable-pip-version-check", *options]
    if subprocess.run([*pip, "-r", HERE / "wheels.txt", "-d", folder]).returncode:
        raise NoPython("pip failed, for the reason above. Check the network, and build again.")


def from_pypi(cache: Path) -> list[Path]:
    folder = made_once(cache / "wheels" / digest_of_files([HERE / "wheels.txt"]), _download)
    return sorted(folder.glob("*.whl"))
