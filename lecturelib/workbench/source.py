"""Where a table came from, and the lines of code that repeat what was done with it."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from .. import datasets
from .result import Question


@dataclass(frozen=True)
class Source:
    """A path, a bundled table's name, or an upload's name and `content`; and how to read it."""

    name: str
    content: bytes | None = field(default=None, repr=False)
    options: Mapping[str, Any] = field(default_factory=dict)

    @property
    def bundled(self) -> bool:
        return self.content is None and self.name in datasets.names()

    def _path(self) -> Path:
        return datasets.path(self.name) if self.bundled else Path(self.name).expanduser()

    def read(self) -> pd.DataFrame:
        file = self._path() if self.content is None else io.BytesIO(self.content)
        return datasets.read_table(file, **self.options)

    def code(self, question: Question) -> str:
        """A user's text enters only through repr, so it stays a string whatever it holds."""
        where = f"datasets.path({self.name!r})" if self.bundled else repr(str(self._path()))
        reading = [where, *(f"{name}={value!r}" for name, value in self.options.items())]
        asked = vars(question) | {"inputs": list(question.inputs)}
        lines = ["from lecturelib import datasets, workbench", ""]
        if self.content is not None:
            lines.append("# An upload is not stored: put a copy of the file beside this notebook.")
        lines += [
            f"table = datasets.read_table({', '.join(reading)})",
            "result = workbench.compare(",
            "    table,",
            *(f"    {name}={value!r}," for name, value in asked.items() if value is not None),
            ")",
            "print(result)",
            "predictions = result.predictions()  # result.save('predictions.csv') writes them",
        ]
        return "\n".join(lines)
