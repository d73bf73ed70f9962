"""What run.py does once it knows that Python is new enough. Standard library only."""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = SCRIPTS / ("python.exe" if os.name == "nt" else "python")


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


def install(extra: str) -> None:
    """Install, unless a stamp says that these requirements were installed here in full."""
    requirements = b"".join(
        (ROOT / name).read_bytes() for name in ("requirements.txt", "pyproject.toml")
    )
    wanted = hashlib.sha256(os.fsencode(ROOT) + requirements).hexdigest()
    stamps = [VENV / f"installed-{name}" for name in {"course", extra or "course"}]
    if all(stamp.exists() and stamp.read_text() == wanted for stamp in stamps) and works("-c", ""):
        return
    make_environment()
    for stamp in stamps:
        stamp.unlink(missing_ok=True)
    print("Installing. The first time, this takes a few minutes.", flush=True)
    command = [str(PYTHON), "-m", "pip", "install", "-r", "requirements.txt"]
    if not sys.dont_write_bytecode:  # compiling every file takes longer than the install itself
        command.append("--no-compile")
    if subprocess.run(command + (["-e", f".[{extra}]"] if extra else []), cwd=ROOT).returncode:
        sys.exit(
            "The install failed; pip's reason is above. Check the network (behind a proxy, set "
            "HTTPS_PROXY) and the free disk space (1.5 GB), then run this command again.\n"
            f"If it keeps failing, delete {VENV} and try Python 3.12 or 3.13."
        )
    for stamp in stamps:
        stamp.write_text(wanted)


def run(*arguments: str) -> int:
    os.chdir(ROOT)
    os.environ["PATH"] = f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"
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
    if command not in ("", "test", "refresh") and not command.startswith("-"):
        sys.exit(f"There is no command {command!r}. Use run.py alone, or with test or refresh.")
    install("test" if command == "test" else "")
    if command == "test":
        return run("-m", "pytest", *map(from_anywhere, rest))
    if command == "refresh":
        return run("tools/refresh.py", *map(from_anywhere, rest))
    return run("-m", "lecturelib", "start", "notebooks", *arguments)


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit("Stopped. Run the same command again to carry on.")
