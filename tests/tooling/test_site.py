"""The site's builder without a browser: grids, frames, the cache, slides and the command."""

import json
import shutil
from datetime import date

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from lecturelib.live import Live, choice, just, log_slider, points, slider, text
from tools.site import __main__ as command
from tools.site import build, cache, folder, vendor
from tools.site.cache import BuildError
from tools.site.course.file import course_of
from tools.site.drawing import execute, frames
from tools.site.drawing.grid import plan


def figure_of(presets=None, only=None, **controls):
    return Live(lambda ax, **values: str(values), controls, presets, only=only)


def test_a_grid_holds_the_start_and_the_presets_exactly():
    figure = figure_of(
        {"odd": {"width": 0.123456, "n": 37}, "tiny": just(lam=1e-9)},
        width=log_slider(0.1, 5, value=0.77),
        lam=log_slider(1e-9, 1, value=1e-4),
        n=slider(0, 200, value=15),
    )
    grid = plan(figure, {}, budget=0)
    drawn = [grid.values(state) for state in grid.states]
    assert drawn[0] == figure.values
    assert all(figure.values | preset in drawn for preset in figure.presets.values())
    for name, (low, high) in {"width": (0.1, 5), "lam": (1e-9, 1), "n": (0, 200)}.items():
        axis = grid.axes[name]
        assert len({values[name] for values in drawn}) == len(set(axis.readings)) >= 15
        assert (axis.values[0], axis.values[-1]) == pytest.approx((low, high))
        read = [float(reading.replace("−", "-")) for reading in axis.readings]
        assert read == pytest.approx(axis.values, rel=5e-4, abs=0)


def test_a_log_slider_stops_at_round_numbers():
    readings = plan(figure_of(noise=log_slider(0.01, 1, value=0.1)), {}, 0).axes["noise"].readings
    assert {"0.02", "0.05", "0.2", "0.5"} <= set(readings) and len(readings) == 15


def test_controls_combine_freely_as_far_as_the_budget_goes():
    figure = figure_of(a=slider(0, 14), b=slider(0, 14), c=choice("xy"))
    counts = [len(plan(figure, {}, budget).states) for budget in (450, 449, 0)]
    assert counts == [15 * 15 * 2, 15 + 14 + 1, 15 + 14 + 1]


def test_sliders_are_drawn_from_the_presets_too_if_the_budget_allows():
    figure = figure_of({"far": {"a": 7, "b": 7}}, a=slider(0, 14), b=slider(0, 14))
    assert (7, 3) in plan(figure, {}, 56).states and (7, 3) not in plan(figure, {}, 55).states
    assert (7, 7) in plan(figure, {}, 0).states


def test_an_author_names_what_moves_and_adds_examples():
    figure = figure_of(
        only={"degree": {"kind": "polynomial"}},
        kind=choice(["linear", "polynomial"]),
        degree=slider(1, 3),
        noise=slider(0.0, 1.0),
        word=text("a"),
        data=points([0], [0]),
    )
    examples = {"more": {"word": "b", "data": [[0, 1], [0, 1]]}}
    grid = plan(figure, {"move": [["degree"]], "examples": examples}, budget=300)
    assert [c["name"] for c in grid.describe()["controls"] if c["moves"]] == ["degree"]
    drawn = [(v["kind"], v["degree"], len(v["data"].x)) for v in map(grid.values, grid.states)]
    assert drawn == [("linear", 1, 1), ("linear", 1, 2), *(("polynomial", d, 1) for d in (1, 2, 3))]
    assert grid.states[0][1] is None


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"moves": []}, "no setting 'moves'"),
        ({"move": ["a"]}, "list of groups"),
        ({"move": [["z"]]}, "no control 'z'. There are: a, b, c, d"),
        ({"steps": {"a": 1}}, "2 to 200"),
        ({"examples": {"x": 1}}, "names settings"),
        ({"move": [list("abcd")]}, "over 5,000 frames"),
    ],
)
def test_bad_settings_name_the_fix(settings, message):
    with pytest.raises(ValueError, match=message):
        plan(figure_of(**{name: slider(0.0, 1.0) for name in "abcd"}), settings, budget=300)


@pytest.mark.parametrize(("sets_it", "afresh"), [({1, 3}, False), ({1}, True)])
def test_a_setting_that_drafts_miss_still_reaches_its_frames(tmp_path, sets_it, afresh):
    def draw(ax, n):
        ax.set(xlabel="x")
        if n in sets_it:
            ax.xaxis.labelpad = 30

    figure = Live(draw, {"n": slider(0, 3)}, size=(200, 150))
    job = {
        "settings": {"afresh": afresh},
        "budget": 10,
        "origin": "",
        "cell": 0,
        "cache": str(tmp_path),
    }
    pictures = [picture for _, picture, _ in frames.frames_of(figure, job)["frames"]]
    assert [picture != pictures[0] for picture in pictures] == [n in sets_it for n in range(4)]


FIGURE = """
from pathlib import Path
from lecturelib.live import choice, live

@live(word=choice(["</script><b>", "b"], label="<i>word"), size=(200, 100))
def mine(ax, word):
    return word + Path("input.txt").read_text()
"""


def test_a_lecturers_own_notebook_is_built_and_then_only_when_it_changes(tmp_path, no_python):
    path, out = tmp_path / "my talk #1.ipynb", tmp_path / "out"
    prose = "# Mine\n\n## Part\n\n" + "\n\n".join(["word " * 60] * 3) + "[gone](other.ipynb)"
    notebook = new_notebook(cells=[new_markdown_cell(prose), new_code_cell(FIGURE)])

    def built():
        nbformat.write(notebook, path)
        report = build.build(course_of([path], date.today()), out, cache=tmp_path / "cache")
        return "run: 1" in report, (out / "my talk #1.html").read_text(encoding="utf-8")

    (tmp_path / "input.txt").write_text("first")
    ran, page = built()
    assert ran and "&lt;/script&gt;&lt;b&gt;first" in page and "<i>word" not in page
    assert "gone" in page and "other.ipynb" not in page
    assert 'href="my%20talk%20%231.html"' in (out / "index.html").read_text(encoding="utf-8")
    assert (out / "slides/my talk #1.html").read_text(encoding="utf-8").count("<section>") == 5

    notebook.cells[0].source += "\n\nNew prose."
    ran, page = built()
    assert not ran and "New prose." in page

    (tmp_path / "input.txt").write_text("second")
    ran, page = built()
    assert ran and "bsecond" in page and len(list((out / "frames").iterdir())) == 1

    assert not (out / "lab").exists() and "lab/lab" not in page
    notebook.cells[1].source = FIGURE.replace("return word", "return {'b': 1}[word[0]]")
    with pytest.raises(BuildError, match=r"(?s)my talk #1.ipynb.*The figure mine.*KeyError"):
        built()
    assert (out / "my talk #1.html").read_text(encoding="utf-8") == page


def test_the_build_replaces_and_removes_only_its_own_files(tmp_path):
    (tmp_path / "CNAME").write_text("mine")
    folder.write(tmp_path, {"a.html": "1", "old/b.html": "2"})
    folder.write(tmp_path, {"a.html": "3"})
    assert sorted(p.name for p in tmp_path.iterdir()) == [folder.LISTING, "CNAME", "a.html"]
    with pytest.raises(BuildError, match="CNAME, which it did not write"):
        folder.write(tmp_path, {"a.html": "4", "CNAME": "theirs"})
    assert [(tmp_path / name).read_text() for name in ("CNAME", "a.html")] == ["mine", "3"]


def test_a_full_disk_leaves_the_list_of_files_whole(tmp_path, monkeypatch):
    def full(path, content):
        path.touch()
        raise OSError(28, "No space left on device")

    folder.write(tmp_path, {"a.html": "1"})
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(cache.Path, "write_bytes", full)
        folder.write(tmp_path, {"b.html": "2"})
    folder.write(tmp_path, {"b.html": "2"})
    assert sorted(p.name for p in tmp_path.iterdir()) == [folder.LISTING, "b.html"]
    (tmp_path / folder.LISTING).write_text("")
    with pytest.raises(BuildError, match=r"is damaged.*delete that folder"):
        folder.write(tmp_path, {"b.html": "3"})


def test_frames_are_outdated_by_the_library_the_data_and_any_earlier_cell(tmp_path, monkeypatch):
    def origins(first="a = 1", last="c = 1"):
        cache.library_digest.cache_clear()
        cells = [new_code_cell(source) for source in (first, "b = 1", last)]
        return [job["origin"] for job in execute._jobs(tmp_path / "a.ipynb", cells, tmp_path, 0)]

    monkeypatch.setattr(cache, "ROOT", tmp_path)
    seen = [origins()]
    assert origins(last="c = 2")[:2] == seen[0][:2] and origins("a = 2")[2] != seen[0][2]
    for name in ("lecturelib/models/new.py", "data/new.csv"):
        cache.store(tmp_path / name, b"1")
        seen.append(origins())
    cache.library_digest.cache_clear()
    assert len({each[0] for each in seen}) == 3


def test_without_npm_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda name: None)
    with pytest.raises(BuildError, match=r"Install Node\.js"):
        vendor.node_modules(tmp_path)


def test_the_lock_file_pins_contents_and_names_no_registry():
    packages = json.loads(vendor.MANIFESTS[1].read_text())["packages"]
    assert all("integrity" in p and "resolved" not in p for name, p in packages.items() if name)


@pytest.mark.parametrize(
    "address", ["a-b/c.d", "https://github.com/a-b/c.d/", "git@github.com:a-b/c.d.git"]
)
def test_a_repository_may_be_given_as_people_copy_it(address):
    assert command.repository(address) == "a-b/c.d"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["none.ipynb"], "no notebook none.ipynb"),
        (["--repository", "https://example.org/a/b"], "not on GitHub"),
        (["broken.ipynb"], "cannot be read as a notebook"),
        (["index.ipynb"], "would both be index.html"),
        (["--out", "broken.ipynb"], "is a file"),
        (["--on", "1/2/2027"], "'1/2/2027' is not a date"),
        (["--course", "none.toml"], "no course file"),
        (["--course", "none.toml", "index.ipynb"], "not both"),
    ],
)
def test_the_command_refuses_bad_input_at_once(arguments, message, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("LECTURELIB_CALLED_FROM", str(tmp_path))
    for name in ("broken.ipynb", "index.ipynb"):
        (tmp_path / name).write_text("{")
    with pytest.raises(SystemExit) as stopped:
        command.main(arguments)
    assert message in f"{stopped.value} {capsys.readouterr().err}"
