"""Where a table comes from, a path or an upload, and the code that reads it again."""

import io
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import anywidget
from traitlets import Int

from .. import datasets
from ..datasets.cells import MAX_BYTES, TOO_LARGE
from ..datasets.table import TableFile
from ..resources import scripts
from .result import Question


@dataclass(frozen=True)
class Source:
    """A path, a bundled table's name, or an upload's name and `content`; and how to read it.

    `failure` says why an upload did not arrive.
    """

    name: str
    content: bytes | None = field(default=None, repr=False)
    options: Mapping[str, Any] = field(default_factory=dict)
    failure: str = ""

    @property
    def bundled(self) -> bool:
        return self.content is None and self.name in datasets.names()

    def _path(self) -> Path:
        if self.content is not None:  # the checksum keeps two uploads of one name apart
            return Path("uploads", f"{zlib.crc32(self.content):08x}-{Path(self.name).name}")
        return datasets.path(self.name) if self.bundled else Path(self.name).expanduser()

    def store(self) -> None:
        """Put an upload where its `code` looks for it."""
        if self.content is not None and not self._path().exists():
            self._path().parent.mkdir(exist_ok=True)
            self._path().write_bytes(self.content)

    def read(self) -> TableFile:
        if self.failure:
            raise ValueError(self.failure)
        where = self._path() if self.content is None else io.BytesIO(self.content)
        file = TableFile(where, **self.options)
        if file.table.shape[1] < 2:
            raise ValueError(
                "It has only one column, but a comparison needs a target and an input."
            )
        return file

    def with_missing(self, cells: Mapping[str, list[Any]]) -> Self:
        """The same, with these cells missing too."""
        before = self.options.get("missing", {})
        missing = before | {name: [*before.get(name, []), *new] for name, new in cells.items()}
        return replace(self, options={**self.options, "missing": missing})

    def code(self, question: Question, method: str | None) -> str:
        """A user's text enters only through repr, so it stays a string whatever it holds.

        The names start with my_, so that the code can run amid a lesson's own.
        """
        where = f"datasets.path({self.name!r})" if self.bundled else repr(str(self._path()))
        reading = [where, *(f"{name}={value!r}" for name, value in self.options.items())]
        asked = vars(question) | {"inputs": list(question.inputs)}
        chosen = f"method={method!r}" if method else ""
        lines = ["from lecturelib import datasets, workbench", ""]
        if self.content is not None:
            lines.append("# The form kept a copy of your upload in the folder uploads.")
        lines += [
            "my_file = datasets.TableFile(",
            *(f"    {argument}," for argument in reading),
            ")",
            "my_result = workbench.compare(",
            "    my_file,",
            *(f"    {name}={value!r}," for name, value in asked.items() if value is not None),
            ")",
            "print(my_result)",
            f"my_predictions = my_result.predictions({chosen})",
            f"# my_result.save({chosen}) writes them to predictions.csv.",
        ]
        return "\n".join(lines)


LOST = "Part of it was lost on the way. Upload it again."
UNREADABLE = "The browser could not open it. Close it in other programs, and upload it again."


class Upload(anywidget.AnyWidget):
    """Reports a file's name and the share received, and then the Source that `arrived`.

    `ipywidgets.FileUpload` sends a file as one message, and Jupyter's server answers a message over
    10 MB by closing the connection, without a word to the student.
    """

    _esm = scripts("live/keys.js", "workbench/form.js")
    limit = Int(MAX_BYTES).tag(sync=True)

    def __init__(
        self, receiving: Callable[[str, float], None], arrived: Callable[[Source], None]
    ) -> None:
        super().__init__()
        self._receiving, self._arrived = receiving, arrived
        self._content = bytearray()
        self.on_msg(self._on_piece)

    def _on_piece(self, _: Any, about: dict[str, Any], buffers: list[memoryview]) -> None:
        name, size = about["name"], about["size"]
        if about.get("start") == 0:
            self._content.clear()
        if about.get("start") != len(self._content):
            cause = LOST if "start" in about else TOO_LARGE if size > self.limit else UNREADABLE
            self._arrived(Source(name, failure=cause))
            return
        self._content += buffers[0]
        if len(self._content) < size:
            self._receiving(name, len(self._content) / size)
        else:
            content, self._content = bytes(self._content), bytearray()
            self._arrived(Source(name, content))
