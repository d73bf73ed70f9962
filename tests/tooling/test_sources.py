"""Fetching Pyodide, from a folder and from a stand-in for its makers' host."""

import hashlib
import json

import pytest
import reader

from tools.site.browser import sources
from tools.site.cache import BuildError


@pytest.fixture
def release(tmp_path, monkeypatch):
    """A folder with a lock file and the one wheel that it lists, served on loopback."""
    (folder := tmp_path / "release").mkdir()
    entry = {"file_name": "a.whl", "sha256": hashlib.sha256(b"right").hexdigest()}
    (folder / "pyodide-lock.json").write_text(json.dumps({"packages": {"a": entry}}))
    (folder / "package.json").write_text('{"version": "1.2"}')
    (folder / "a.whl").write_bytes(b"right")
    monkeypatch.setattr(sources, "FROM_MAKERS", ["a"])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with reader.served(folder) as address:
        monkeypatch.setattr(sources, "MAKERS", address)
        yield folder


@pytest.mark.parametrize("local", [False, True])
def test_a_file_is_checked_against_the_lock_file_and_fetched_once(release, tmp_path, local):
    def fetch():
        return sources.from_makers(release, tmp_path / "cache", release if local else None)

    (release / "a.whl").write_bytes(b"wrong")
    with pytest.raises(BuildError, match=r"a\.whl is not the file that Pyodide 1\.2 lists"):
        fetch()
    (release / "a.whl").unlink()
    with pytest.raises(BuildError if local else sources.NoPython, match="--pyodide"):
        fetch()
    (release / "a.whl").write_bytes(b"right")
    (file,) = fetch()
    (release / "a.whl").unlink()
    assert fetch() == [file] and file.read_bytes() == b"right"
