"""An upload button. Its browser half is upload.js.

`ipywidgets.FileUpload` sends a file as one message, and Jupyter's server answers a message over
10 MB by closing the connection, without a word to the student.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
from traitlets import Int

from ..datasets.cells import MAX_BYTES, TOO_LARGE

UNREADABLE = "The browser could not open it. Close it in other programs, and upload it again."


class Upload(anywidget.AnyWidget):
    """Reports on a file by its name: the share received, then its content or why it `failed`."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    limit = Int(MAX_BYTES).tag(sync=True)

    def __init__(
        self,
        receiving: Callable[[str, float], None],
        arrived: Callable[[str, bytes], None],
        failed: Callable[[str, str], None],
    ) -> None:
        super().__init__()
        self._receiving, self._arrived, self._failed = receiving, arrived, failed
        self._content = bytearray()
        self.on_msg(self._on_piece)

    def _on_piece(self, _: Any, about: dict[str, Any], buffers: list[memoryview]) -> None:
        name, size = about["name"], about["size"]
        if "start" not in about:
            self._failed(name, TOO_LARGE if size > self.limit else UNREADABLE)
            return
        if about["start"] == 0:
            self._content.clear()
        if about["start"] != len(self._content):
            self._failed(name, "Part of it was lost on the way. Upload it again.")
            return
        self._content += buffers[0]
        if len(self._content) < size:
            self._receiving(name, len(self._content) / size)
        else:
            content, self._content = bytes(self._content), bytearray()
            self._arrived(name, content)
