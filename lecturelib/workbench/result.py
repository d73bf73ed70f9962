"""What a comparison found: scores, a verdict in words, and a prediction for every row to save."""

import csv
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from ..contract import Array
from ..contract.progress import no_progress
from ..datasets.table import TableFile
from .columns import centre_and_scale, counted, kind_of, quoted, with_dates
from .methods import MANY_ROWS, METHODS, Predictor, Split, Training, unwarned

MEAN, LAST_VALUE = "baseline: the mean", "baseline: last value"
MOMENTS = ["prediction", "sd_f", "sd_y"]
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
# A sign and then no operator, such as -1.200,50 € or -5 kg; or the dash that marks a gap.
_QUANTITY = re.compile(r" *(--|[+-][\d\s.,'’$€£¥₹%]*([eE][+-]?\d+)?( [\w°/]+)?) *")


@dataclass(frozen=True)
class Question:
    """The arguments of `compare`, besides the table."""

    target: str
    inputs: tuple[str, ...]
    order_by: str | bool | None = None
    group_by: str | None = None

    @property
    def split_column(self) -> str | None:
        if self.group_by is not None:
            return self.group_by
        return None if isinstance(self.order_by, bool) else self.order_by

    def plan(self, table: pd.DataFrame, y: Array) -> tuple[Split, Array, list[tuple[Array, Array]]]:
        """The split, the usable rows, and each fold's training and held-out rows."""
        split = Split.of(table, self.order_by, self.group_by)
        used = np.flatnonzero(~np.isnan(y) & ~np.isnan(split.keys))
        folds = split.take(used).folds(1 if len(used) > MANY_ROWS else 5)
        return split, used, [(used[train], used[held]) for train, held in folds]


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """The result of `compare`. `notes` says what was done, and `cautions` what to check."""

    question: Question
    table: pd.DataFrame
    y: Array
    status: Array  # of each row: "held out", "training", "no target" or "left out"
    moments: Array  # of each row: the GP's mean, and its deviations of f and of y
    guesses: pd.DataFrame  # each method's held-out predictions, indexed by position in the table
    fitted_on: dict[str, int]
    final: Predictor  # the GP fitted to all the usable rows
    notes: list[str]
    cautions: list[str]
    doubts: Array | None = None  # of each row: why it has no error bar, or ""
    placeholders: dict[str, list[float]] | None = None  # by column, such as −999
    file: TableFile | None = None

    def __repr__(self) -> str:
        return "\n".join([self.scores.to_string(index=False), *self.verdict(), *self.cautions])

    def _squares(self) -> tuple[pd.DataFrame, float]:
        """The squared held-out errors, and the unit that keeps them from overflowing."""
        unit = centre_and_scale(self.y[~np.isnan(self.y)])[1]
        return (self.guesses.sub(self.y[self.guesses.index], axis=0) / unit) ** 2, unit

    @property
    def scores(self) -> pd.DataFrame:
        """Each method's held-out root mean squared error, best first, with its standard error."""
        squares, unit = self._squares()
        error = np.sqrt(squares.mean())
        columns = {
            "error": unit * error,
            "standard error": unit * (squares.sem() / (2 * error)).fillna(0),
            "share of baseline": error / error[MEAN],
            "rows fitted": pd.Series(self.fitted_on),
        }
        scores = pd.DataFrame(columns).sort_values("error", kind="stable")
        return scores.rename_axis("method").reset_index()

    def coverage(self) -> float:
        """The share of held-out targets inside the GP's y ± 2 sd. It should be near 0.95."""
        held = self.status == "held out"
        mean, _, std = self.moments[held].T
        return float(np.mean(np.abs(self.y[held] - mean) <= 2 * std))

    def verdict(self) -> list[str]:
        """Who won, and whether the lead is more than two standard errors of the paired difference."""
        squares, _ = self._squares()
        baselines = [name for name in (MEAN, LAST_VALUE) if name in squares]
        best = squares.drop(columns=baselines).mean().idxmin()
        behind = squares.sub(squares[best], axis=0)
        close = [name for name in squares if not behind[name].mean() > 2 * behind[name].sem()]
        if set(close) & set(baselines):
            lines = ["No method is clearly better than the baseline: do not rely on these fits."]
        else:
            lines = [f"Lowest error: {best}, clearly below the baseline."]
            if rivals := [name for name in close if name != best]:
                lines.append(f"Too close to separate from it: {', '.join(rivals)}.")
            if (gp := squares.columns[-1]) not in close:
                lines.append(f"Only the {gp} gives error bars. You can save another's predictions.")
        share = self.coverage()
        narrow = share < 0.95 - max(0.05, 2 * np.sqrt(0.95 * 0.05 / len(squares)))
        judged = "The error bars are too narrow." if narrow else "About 95% should."
        return [*lines, f"{share:.0%} of held-out targets lie inside the GP's y ± 2 sd. {judged}"]

    @property
    def methods(self) -> list[str]:
        """The methods whose predictions can be had, the GP first."""
        *others, gp = (name for name in self.guesses if name not in (MEAN, LAST_VALUE))
        return [gp, *others]

    def _refitted(self, method: str) -> Array:
        """A method's prediction for every row: from its fold if it was held out, as for the GP."""
        split, used, folds = self.question.plan(self.table, self.y)
        X, many = self.table[list(self.question.inputs)], len(used) > MANY_ROWS
        found = self.guesses[method].reindex(range(len(X))).to_numpy(copy=True)
        for train, rows in [*folds, (used, np.flatnonzero(self.status != "held out"))]:
            if len(rows := rows[np.isnan(found[rows])]):
                data = Training.of(X.iloc[train], self.y[train], split.take(train), many)
                with no_progress(), unwarned():
                    found[rows] = data.predict(METHODS[method](data), X.iloc[rows])
        return found

    def _found(self, method: str | None) -> pd.DataFrame:
        """The new columns. A name that the table has taken gets a suffix."""
        found: dict[str, Any] = {"data_row": np.arange(1, len(self.y) + 1), "status": self.status}
        if method in (None, self.methods[0]):
            found |= zip(MOMENTS, self.moments.T, strict=True)
        elif method in self.methods:
            found |= {"prediction": self._refitted(method), "method": method}
        else:
            raise ValueError(f"There is no method {method!r}. Choose from {self.methods}.")
        if self.doubts is not None and self.doubts.any():
            found["caution"] = self.doubts

        def free(name: str) -> str:
            return name if name not in self.table.columns else free(f"{name}_new")

        return pd.DataFrame(found).rename(columns=free)

    def predictions(self, method: str | None = None) -> pd.DataFrame:
        """The table, with each row's number (from 1), its status, and its prediction.

        That is the GP's, with its deviations, unless `method` names another. Only a "held out" row
        was predicted by a model that was tuned and fitted without it.
        """
        found = self._found(method)
        parts = [found.iloc[:, :1], self.table.reset_index(drop=True), found.iloc[:, 1:]]
        return pd.concat(parts, axis=1)

    def predict(self, table: pd.DataFrame) -> pd.DataFrame:
        """The final GP's mean and deviations for new rows, which need the same input columns.

        A row with a missing or unseen input gets no deviations, and a column "caution" says why.
        """
        if absent := [s.name for s in self.final.recipe.steps if s.name not in table.columns]:
            raise ValueError(f"The new rows lack the inputs {absent}. Add those columns.")
        dates = [s.name for s in self.final.recipe.steps if kind_of(self.table[s.name]) == "date"]
        table = with_dates(table, dates, surely=True)
        if bare := [n for n in dates if kind_of(table[n]) == "number" and table[n].notna().any()]:
            raise ValueError(f"The inputs {bare} were dates, but are now numbers. Give dates.")
        found = pd.DataFrame(self.final(table), columns=MOMENTS, index=table.index)
        if (doubts := self.final.recipe.doubts(table)).any():
            found.loc[doubts != "", MOMENTS[1:]], found["caution"] = np.nan, doubts
        return found

    def save(self, path: str | Path = "predictions.csv", method: str | None = None) -> Path:
        """Write the predictions to a new CSV file. Raises FileExistsError rather than overwrite."""
        path, changed = Path(path).expanduser(), []

        def inert(cell: Any) -> Any:
            if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell):
                changed.append(cell)
                return f"'{cell}"
            return cell

        with _new_file(path) as out:
            if self.file is None:
                table = self.predictions(method)
                table = table.apply(lambda c: c.map(inert) if kind_of(c) == "text" else c)
                header = [inert(str(name)) for name in table.columns]
                table.to_csv(out, index=False, header=header, quoting=csv.QUOTE_NONNUMERIC)
            else:
                _write_beside(out, self.file, self._found(method), inert)
        if changed:
            warnings.warn(
                f"An apostrophe was put before {counted(len(changed), 'cell')} that a spreadsheet "
                f"would run as a formula, such as {quoted(changed[0])}.",
                stacklevel=2,
            )
        return path


@contextmanager
def _new_file(path: Path) -> Iterator[TextIO]:
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent}. Make it, or choose another.")
    if path.exists():
        names = (path.resolve().with_stem(f"{path.stem}-{number}") for number in count(2))
        raise FileExistsError(
            f"{path} exists already and was not changed. "
            f"Choose another name, such as {next(n for n in names if not n.exists()).name}."
        )
    # The byte order mark is how Excel recognises UTF-8.
    out = path.open("x", encoding="utf-8-sig", newline="")
    try:
        with out:
            yield out
    except BaseException:
        path.unlink()  # half a table would pass for a whole one
        raise


def _write_beside(
    out: TextIO, file: TableFile, found: pd.DataFrame, inert: Callable[[Any], Any]
) -> None:
    """The file's own cells and the new ones, with its separator and its decimal mark."""
    separator = file.separator or ("," if file.decimal == "." else ";")
    # A formula must not start a cell even in a spreadsheet that splits at another separator.
    needs_quotes = re.compile(
        rf'[{separator}"\r\n]|[,;\t| ]\s*[=+\-@]' + r"|^$|\t" * (separator == " ")
    )

    def new_cell(value: Any) -> str:
        if isinstance(value, float):
            return "" if np.isnan(value) else str(value).replace(".", file.decimal)
        return str(value)

    def field(cell: str) -> str:
        cell = cell if _QUANTITY.fullmatch(cell) else inert(cell)
        return '"' + cell.replace('"', '""') + '"' if needs_quotes.search(cell) else cell

    new = (map(new_cell, row) for row in found.itertuples(index=False))
    for row in file.beside(list(found.columns), new):
        out.write(separator.join(map(field, row)) + "\r\n")
