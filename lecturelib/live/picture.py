"""The widget that shows a frame. Its browser half starts in picture.js."""

import anywidget
from traitlets import Bool, Bytes, Float, List, Unicode

from ..resources import scripts


class Picture(anywidget.AnyWidget):
    _esm = scripts("live/keys.js", "live/pointer.js", "live/sliders.js", "live/picture.js")
    _css = scripts("live/picture.css")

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
