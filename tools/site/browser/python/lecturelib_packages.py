"""Install packages into Python in the browser. runtime.mjs calls this."""

import importlib
import io
import json
import sys
import sysconfig
import zipfile
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from js import XMLHttpRequest
from pyodide.ffi import JsException

# Completion by jedi would cost every student 1.7 MB. IPython's own looks at the live objects.
STARTUP = "get_ipython().Completer.use_jedi = False\n__import__('lecturelib_packages').say('')\n"
say: Callable[[str], None] = print


def unpack(buffer: Any) -> None:
    zipfile.ZipFile(io.BytesIO(buffer.to_bytes())).extractall(sysconfig.get_path("purelib"))
    importlib.invalidate_caches()


class OnDemand:
    """Downloads a package when it is first imported. A worker is allowed to wait for that."""

    def __init__(self, top: str, entries: list[dict[str, Any]]) -> None:
        self.files = {name: top + entry["file"] for entry in entries for name in entry["imports"]}

    def find_spec(self, name: str, path: Any, *_: Any) -> ModuleSpec | None:
        if name not in self.files:
            return None
        say(f"Downloading {name}…")
        request = XMLHttpRequest.new()
        request.open("GET", self.files[name], False)
        request.responseType = "arraybuffer"
        try:
            request.send()
            unpack(request.response)
        except (JsException, zipfile.BadZipFile):
            raise ImportError(
                f"{name} could not be downloaded. Check your connection, and try again."
            ) from None
        finally:
            say("")
        return PathFinder.find_spec(name, path)


def fetch_on_import(top: str, entries: str, tell: Callable[[str], None]) -> None:
    global say
    say = tell
    sys.meta_path.append(OnDemand(top, json.loads(entries)))


def prepare_kernel() -> None:
    folder = Path.home() / ".ipython/profile_default/startup"
    folder.mkdir(parents=True)
    (folder / "course.py").write_text(STARTUP)
