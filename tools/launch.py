"""What run.py does once it knows that Python is new enough. Standard library only."""

import hashlib
import os
import re
import signal
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")
SITE_PACKAGES = "Lib/site-packages" if os.name == "nt" else "lib/python*/site-packages"


class Command(NamedTuple):
    extra: str  # of pyproject.toml, installed first; empty if the course's own packages do
    program: list[str]  # Python's arguments, before those that the user typed


ON_ALL_CORES = ["-n", "auto", "--dist", "loadfile"]  # a notebook's cells must stay together
# run.py's docstring describes each of these.
COMMANDS = {
    "test": Command("test,site,homework", ["-m", "pytest", *ON_ALL_CORES]),
    "homework": Command("homework", ["-m", "homework.marking"]),
    "refresh": Command("", ["tools/refresh.py"]),
    "site": Command("site", ["-m", "tools.site"]),
}

# What pip writes, and what it means. Without a network it also finds no wheel, so the order counts.
FAILURES = {
    r"Long Path|WinError 206": (
        "A path is longer than Windows allows. Move the course to a short one, such as C:\\course"
    ),
    r"Errno 28|WinError 112": "The disk is full. Free 1.5 GB",
    r"Retry\(total=0|Max retries|Could not fetch URL|ReadTimeout|ProtocolError|incomplete-download": (
        "pip could not download a package. Check the network, and behind a proxy set HTTPS_PROXY"
    ),
    r"No matching distribution|Failed building wheel|Failed to build|metadata-generation-failed": (
        "A package has no ready-made wheel for this Python on this machine. "
        f"Install 64-bit Python 3.12 or 3.13, delete {VENV}"
    ),
}


def works(*arguments: str) -> bool:
    return (
        PYTHON.exists() and not subprocess.run([PYTHON, *arguments], capture_output=True).returncode
    )


def make_environment() -> None:
    if works("-m", "pip", "--version"):
        return
    if not os.access(ROOT, os.W_OK):
        sys.exit(
            f"{ROOT} is read-only. Copy the course to a folder of your own and start it there."
        )
    print(f"Making a private Python environment in {VENV}", flush=True)
    if subprocess.run([sys.executable, "-m", "venv", "--clear", VENV]).returncode:
        version = f"{sys.version_info.major}.{sys.version_info.minor}"
        sys.exit(
            "Python could not make the environment: its venv module is missing or incomplete.\n"
            f"On Debian or Ubuntu, run: sudo apt install python{version}-venv\n"
            "Elsewhere, install Python from python.org. Then run this command again."
        )


def make_link_ascii() -> None:
    """Point the editable install at ROOT by a relative path, which has no letter such as é in it.

    Before 3.12.4, Python reads a .pth file in the locale's encoding, and may not even start.
    """
    for link in VENV.glob(f"{SITE_PACKAGES}/*lecturelib.pth"):
        if not link.read_bytes().isascii():
            link.write_text(os.path.relpath(ROOT, link.parent) + "\n", encoding="ascii")


def pip(arguments: list[str]) -> None:
    """Install, showing pip's messages as they come. A failure ends the program with its cause."""
    command, said = [str(PYTHON), "-m", "pip", "install", *arguments], ""
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, errors="replace") as process:
        for line in process.stderr or []:
            print(line, end="", file=sys.stderr, flush=True)
            said += line
    if process.returncode:
        fixes = (fix for sign, fix in FAILURES.items() if re.search(sign, said))
        fix = next(fixes, f"pip's reason is above. If it is unclear, delete {VENV}")
        sys.exit(f"The install failed. {fix}, then run this command again.")


def install(extra: str) -> None:
    """Install, unless a stamp says that these requirements were installed here in full."""
    requirements = b"".join(
        (ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")
    )
    make_link_ascii()
    wanted = hashlib.sha256(os.fsencode(ROOT) + requirements).hexdigest()
    stamps = [VENV / f"installed-{name}" for name in {"course", extra or "course"}]
    if all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps) and works("-c", ""):
        return
    make_environment()
    for stamp in stamps:
        stamp.unlink(missing_ok=True)
    print("Installing. The first time, this takes a few minutes.", flush=True)
    arguments = ["-r", "requirements.txt", *(["-e", f".[{extra}]"] if extra else [])]
    if not sys.dont_write_bytecode:  # compiling every file takes longer than the install itself
        arguments.append("--no-compile")
    pip(arguments)
    make_link_ascii()
    for stamp in stamps:
        stamp.write_text(wanted)


def run(*arguments: str) -> int:
    os.environ["LECTURELIB_CALLED_FROM"] = os.getcwd()  # for a path that does not exist yet
    os.chdir(ROOT)
    os.environ["PATH"] = f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"
    # Python skips the install's .pth file if macOS has marked it hidden, as iCloud does.
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(ROOT), os.getenv("PYTHONPATH")]))
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"  # our kernel, not a "python3" of the user's
    if os.name != "nt":
        os.execv(PYTHON, [str(PYTHON), *arguments])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the child to answer
    return subprocess.run([PYTHON, *arguments]).returncode


def from_anywhere(argument: str) -> str:
    """A path that was typed relative to the caller's directory, made to work from ROOT."""
    path, colons, rest = argument.partition("::")
    is_path = Path(path).exists() and (Path(path).suffix or not (ROOT / path).exists())
    return f"{Path(path).resolve()}{colons}{rest}" if path and is_path else argument


def main(arguments: list[str]) -> int:
    command, rest = (arguments or [""])[0], arguments[1:]
    if command in ("-h", "--help"):
        print((ROOT / "run.py").read_text(encoding="utf-8").split('"""')[1])
        return 0
    if command in COMMANDS:
        install(COMMANDS[command].extra)
        return run(*COMMANDS[command].program, *map(from_anywhere, rest))
    if command and not command.startswith("-"):
        known = ", ".join(COMMANDS)
        sys.exit(f"There is no command {command!r}. Use run.py alone, or with one of: {known}.")
    install("")
    return run("-m", "lecturelib", "start", "notebooks", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to carry on.")
