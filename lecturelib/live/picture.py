"""The widget that shows a frame. Its browser half is picture.js, with pointer.js and sliders.js."""

from pathlib import Path

import anywidget
from traitlets import Bool, Bytes, Float, List, Unicode

_HERE = Path(__file__).parent


class Picture(anywidget.AnyWidget):
    # Text, not paths: given a path, anywidget starts a thread to watch the file.
    _esm = "\n".join(script.read_text(encoding="utf-8") for script in sorted(_HERE.glob("*.js")))
    _css = (_HERE / "picture.css").read_text(encoding="utf-8")

    frame = Bytes().tag(sync=True)  # a JPEG
    alt = Unicode().tag(sync=True)
    caption = Unicode().tag(sync=True)  # HTML that outputs.caption_html has escaped
    error = Unicode().tag(sync=True)
    warning = Unicode().tag(sync=True)
    notice = Unicode().tag(sync=True)
    numbers = Unicode().tag(sync=True)  # HTML tables, as they were when last asked for
    hint = Unicode().tag(sync=True)  # a line on the pointer and one on the keys; or empty
    slow = Bool().tag(sync=True)  # whether sliders report only when released
    draft = Bool().tag(sync=True)  # whether the frame was painted over an earlier background
    size: List[int] = List().tag(sync=True)  # in CSS pixels
    scale = Float(1.0).tag(sync=True)  # device pixels for each of those; the browser sets it
