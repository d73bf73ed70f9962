"""Draw a figure's frames into the cache. This runs in the lesson's kernel, beside the figure."""

import io
import json
import shutil
import warnings
from pathlib import Path
from typing import Any, NamedTuple

from IPython.display import display
from PIL import Image

from lecturelib.live import Live, caption_html, on_screen

from ..cache import FRAMES_MIME, digest, store
from .grid import plan

SCALE = 1.6  # 1216 pixels across for the usual figure: as wide as a slide shows it
CHECK_EVERY = 20  # drafts
_done: set[Live] = set()


class Frame(NamedTuple):
    image: Image.Image
    caption: str


def render(figure: Live, values: dict[str, Any], draft: bool) -> Frame:
    """A warning goes under the caption, as it does in JupyterLab."""
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            image, caption = figure.render(values, SCALE, draft)
        except Exception as error:
            shown = {name: v for name, v in values.items() if name not in figure.points}
            raise ValueError(f"It fails at {shown} with {error!r}.") from error
    return Frame(image, caption + caption_html([str(w.message) for w in warned]))


def save(frame: Frame, record: Path) -> None:
    """Pictures are named by their content, so equal ones are stored and sent once."""
    file = io.BytesIO()
    frame.image.save(file, "WEBP", quality=80, method=2)
    name = digest(file.getvalue())
    store(record.with_name(f"{name}.webp"), file.getvalue())
    store(record, json.dumps([name, frame.caption]).encode())


def draw(figure: Live, wanted: dict[Path, dict[str, Any]], draft: bool) -> None:
    """Draw what is missing. If a sampled draft is not what a fresh drawing gives, use no drafts."""
    missing = [record for record in wanted if not record.exists()]
    order = [*missing, next(iter(wanted))] if missing else []  # the start shows what has lingered
    for i, record in enumerate(order, start=1):
        frame = render(figure, wanted[record], draft)
        sampled = draft and (i % CHECK_EVERY == 0 or i >= len(missing))
        if sampled and frame != render(figure, wanted[record], draft=False):
            shutil.rmtree(record.parent, ignore_errors=True)
            return draw(figure, wanted, draft=False)
        save(frame, record)


def frames_of(figure: Live, job: dict[str, Any]) -> dict[str, Any]:
    grid = plan(figure, job["settings"], job["budget"])
    # With the first picture in its name, a folder never mixes two runs' unseeded random data.
    first = render(figure, {}, draft=False)
    afresh = bool(job["settings"].get("afresh"))
    origin = job["origin"] + "afresh" * afresh
    name = digest(origin, figure.function.__name__, first.image.tobytes(), first.caption)
    folder = Path(job["cache"], name)
    wanted = {}
    for values in map(grid.values, grid.states):
        plain = [[a.tolist() for a in v] if n in figure.points else v for n, v in values.items()]
        menus = [a.index(values[n]) if a.kind == "menu" else None for n, a in grid.axes.items()]
        key = [value if i is None else i for value, i in zip(plain, menus, strict=True)]
        wanted[folder / f"{digest(repr(key))}.json"] = values
    draw(figure, wanted, draft=not afresh)
    drawn = [json.loads(record.read_bytes()) for record in wanted]
    captions = list(dict.fromkeys(caption for _, caption in drawn))
    frames = [
        [state, picture, captions.index(caption)]
        for state, (picture, caption) in zip(grid.states, drawn, strict=True)
    ]
    return grid.describe() | {
        "name": figure.function.__name__,
        "cell": job["cell"],
        "widget": figure.widget.model_id,
        "alt": figure.alt,
        "hint": figure.hint,
        "size": figure.size,
        "folder": name,
        "frames": frames,
        "captions": captions,
    }


def draw_new_figures(job: dict[str, Any]) -> None:
    """Draw the figures that the last cell showed, and output a description of each."""
    for figure in [figure for figure in on_screen if figure not in _done]:
        _done.add(figure)
        if not job["shown"]:
            continue
        try:
            display({FRAMES_MIME: frames_of(figure, job)}, raw=True)
        except ValueError as error:
            raise ValueError(f"The figure {figure.function.__name__}: {error}") from error
