"""Score every method on the same held-out rows, with all preparation inside the folds."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
import pandas as pd

from ..contract import Array, one_thread
from ..contract.progress import progress
from ..datasets.table import AS_DATES, TableFile
from ..models import SparseGaussianProcess
from .columns import (
    MOST_COLUMNS,
    Recipe,
    as_numbers,
    counted,
    kind_of,
    placeholders,
    quoted,
    suggested_inputs,
    target_values,
    varies,
    why_no_input,
    with_dates,
)
from .methods import MANY_ROWS, METHODS, MOST_BANDWIDTHS, Predictor, Training, at_most, unwarned
from .result import LAST_VALUE, MEAN, Comparison, Question

FEWEST_ROWS = 15


def compare(
    table: pd.DataFrame | TableFile,
    target: str,
    inputs: Sequence[str] | None = None,
    *,
    order_by: str | bool | None = None,
    group_by: str | None = None,
    report: Callable[[float], None] | None = None,
) -> Comparison:
    """Predict `target` from `inputs` (by default the other columns) with each regression method.

    Rows are held out at random, unless `order_by` names a time column (True means the order of the
    rows) or `group_by` a column whose groups must stay whole. `report` is told the share done.
    Given a TableFile, the result is saved beside that file's own cells.
    """
    file = table if isinstance(table, TableFile) else None
    given = table.table if isinstance(table, TableFile) else table
    question = _question(given, target, inputs, order_by, group_by)
    table = with_dates(given, {*question.inputs, question.split_column} - {None, target, group_by})
    dated = [name for name in table if kind_of(table[name]) != kind_of(given[name])]
    y = target_values(table, target)
    split, used, folds = question.plan(table, y)
    X, many = table[list(question.inputs)], len(used) > MANY_ROWS
    _check_rows(question, y, used, folds)
    _check_inputs(X.iloc[used])

    gp = "sparse Gaussian process" if many else "Gaussian process"
    status = np.full(len(table), "left out", dtype=object)
    status[np.isnan(y)], status[used] = "no target", "training"
    moments, guesses, fitted_on = np.empty((len(table), 3)), [], {}
    with progress("Comparing") as bar, one_thread(), unwarned():
        report, steps = report or bar, len(METHODS) + 1
        for number, (train, held) in enumerate(folds):
            data = Training.of(X.iloc[train], y[train], split.take(train), many)
            scored = at_most(held, MANY_ROWS)
            guess = pd.DataFrame({MEAN: data.centre}, index=scored)
            fitted_on[MEAN] = len(train)
            if split.kind == "order":
                latest = train[split.keys[train] == split.keys[train].max()]
                guess[LAST_VALUE], fitted_on[LAST_VALUE] = y[latest].mean(), len(latest)
            for step, (name, method) in enumerate(METHODS.items()):
                report((number + step / steps) / (len(folds) + 1))
                model = method(data)
                guess[name] = data.predict(model, X.iloc[scored])
                fitted_on[name] = len(model.y_)
                del model
            moments[held], status[held] = Predictor.fit(data)(X.iloc[held]), "held out"
            guess[gp], fitted_on[gp] = moments[scored, 0], len(data.y)
            guesses.append(guess)
            del data
        report(len(folds) / (len(folds) + 1))
        data = Training.of(X.iloc[used], y[used], split.take(used), many)
        final = Predictor.fit(data)
        moments[status != "held out"] = final(X[status != "held out"])

    doubts, new = np.full(len(table), "", dtype=object), np.isin(status, ["no target", "left out"])
    doubts[new] = final.recipe.doubts(X[new])
    moments[doubts != "", 1:] = np.nan
    all_guesses = pd.concat(guesses).sort_index()
    suspect = {n: found for n in (target, *X) if (found := placeholders(table[n]))}
    return Comparison(
        question,
        table,
        y,
        status,
        moments,
        all_guesses,
        fitted_on,
        final,
        notes=[
            *_notes_on_rows(question, status, len(folds), len(all_guesses), final),
            *(file.notes if file else []),
            *(f"{quoted(name)}: {given[name].dropna().iloc[0]} {AS_DATES}" for name in dated),
            *_notes_on_inputs(question, table, data),
        ],
        cautions=[
            *_caution_on_doubts(doubts),
            *_cautions_on_leaks(question, X.iloc[used], y[used]),
            *_cautions_on_codes(table, suspect),  # last, above the form's button
        ],
        doubts=doubts,
        placeholders=suspect,
        file=file,
    )


def _question(
    table: pd.DataFrame,
    target: str,
    inputs: Sequence[str] | None,
    order_by: str | bool | None,
    group_by: str | None,
) -> Question:
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise ValueError(f"Two columns are called {quoted(twice)}. Rename one of them.")
    if inputs is None:
        inputs = suggested_inputs(table, target, order_by, group_by)
    names = tuple(dict.fromkeys([inputs] if isinstance(inputs, str) else inputs))
    keys = [key for key in (order_by, group_by) if not isinstance(key, bool | None)]
    for name in (target, *names, *keys):
        if name not in table.columns:
            known = ", ".join(map(quoted, table.columns[:30]))
            raise ValueError(f"The table has no column {quoted(name)}. It has {known}.")
    if target in names:
        raise ValueError(f"{quoted(target)} is the target, so it cannot also be an input.")
    if not names:
        raise ValueError("There are no inputs. Choose at least one column besides the target.")
    return Question(target, names, None if order_by is False else order_by, group_by)


def _check_rows(
    question: Question, y: Array, used: Array, folds: list[tuple[Array, Array]]
) -> None:
    target = quoted(question.target)
    if len(used) < FEWEST_ROWS:
        key = question.split_column
        needs = target if key is None else f"both {target} and {quoted(key)}"
        raise ValueError(
            f"Too few rows: {len(used)} of {counted(len(y), 'row')} have a value for {needs}. "
            f"Holding some out and tuning on the rest takes at least {FEWEST_ROWS}."
        )
    if not varies(y[used]):
        raise ValueError(f"{target} is the same in every row, so there is nothing to predict.")
    if min((len(train) for train, _ in folds), default=0) < 5:
        raise ValueError(
            f"Splitting by {quoted(question.split_column)} leaves too few rows to train on. "
            "Choose a column with more different values, or split at random."
        )


def _check_inputs(inputs: pd.DataFrame) -> None:
    recipe = Recipe.learn(inputs)
    if not recipe.steps:
        raise ValueError(f"No usable inputs. {' '.join(recipe.notes[:5])} Choose other columns.")
    if (width := recipe(inputs[:1]).shape[1]) > MOST_COLUMNS:
        raise ValueError(
            f"These inputs make {width:,} columns of numbers, and the limit is {MOST_COLUMNS}. "
            "Choose fewer inputs."
        )


def _notes_on_rows(
    question: Question, status: Array, folds: int, scored: int, final: Predictor
) -> Iterator[str]:
    untold, keyless = int(np.sum(status == "no target")), int(np.sum(status == "left out"))
    used, held = len(status) - untold - keyless, int(np.sum(status == "held out"))
    yield f"Used {used:,} of {counted(len(status), 'row')} and left out {untold + keyless:,}."
    for count, name in ((untold, question.target), (keyless, question.split_column)):
        if count:
            yield f"{counted(count, 'row')} without {quoted(name)}: not trained on, but predicted."
    how = "at random"
    if question.group_by is not None:
        how = f"in whole groups of {quoted(question.group_by)}"
    elif question.order_by is not None:
        order = "the file" if question.order_by is True else quoted(question.order_by)
        how = f"in the order of {order}, each predicted from earlier rows only"
    yield f"{counted(held, 'row')} were put into {counted(folds, 'fold')}, {how}. Each fold was held out once."
    if how != "at random":
        yield "The standard errors treat rows as independent, so here they may be too small."
    if scored < held:
        yield f"The errors are measured on a random {scored:,} of the held-out rows."
    if isinstance(final.model, SparseGaussianProcess):
        yield (
            f"With more than {MANY_ROWS:,} rows the GP is a SparseGaussianProcess "
            f"({counted(len(final.model.inducing_), 'inducing point')}), and the costly methods "
            "are fitted to a random sample."
        )
    if len(final.model.y_) < used:
        yield f"To save time the final GP is fitted to a random {len(final.model.y_):,} rows."


def _notes_on_inputs(question: Question, table: pd.DataFrame, data: Training) -> Iterator[str]:
    for name in table.columns.drop([question.target, *question.inputs]):
        if why := "names the groups" if name == question.group_by else why_no_input(table[name]):
            yield f"{quoted(name)}: not an input, because it {why}."
    yield from data.recipe.notes
    if (width := data.X.shape[1]) > data.most_bandwidths:
        yield (
            f"The inputs make {width} columns of numbers. Per-input bandwidths stop at "
            f"{MOST_BANDWIDTHS} inputs, and need five rows for each, so here the GP has one for all "
            "and cannot ignore idle inputs. Fewer inputs may predict better."
        )


def _cautions_on_codes(table: pd.DataFrame, suspect: dict[str, list[float]]) -> Iterator[str]:
    for name, values in suspect.items():
        yield (
            f"{quoted(name)} is {' or '.join(map(str, values))} in "
            f"{counted(table[name].isin(values).sum(), 'row')}, far from its other values. If that "
            "stands for “unknown”, treat it as missing: it was used as a measurement."
        )


def _caution_on_doubts(doubts: Array) -> Iterator[str]:
    if len(rows := np.flatnonzero(doubts != "")):
        named = ", ".join(f"data row {row + 1} ({doubts[row]})" for row in rows[:3])
        yield (
            f"No error bar for {counted(len(rows), 'row')} to predict, because an input is missing or "
            f"new: {named}{', …' * (len(rows) > 3)}. The saved file marks each under “caution”."
        )


def _cautions_on_leaks(question: Question, inputs: pd.DataFrame, y: Array) -> Iterator[str]:
    at_random = question.order_by is None and question.group_by is None
    for label, column in inputs.items():
        name = quoted(label)
        if kind_of(column) == "date" and at_random:
            yield (
                f"{name} holds dates, but rows were held out at random. That measures "
                "filling gaps. To measure forecasting, hold out later rows."
            )
        if (reason := why_no_input(column)) and question.order_by is None:
            yield f"{name} {reason}. Keep it only if it is a time or a dose."
        pair = pd.DataFrame({"x": as_numbers(column), "y": y})
        correlation = (pair / pair.abs().max()).corr(min_periods=10).x.y  # scaled, or it overflows
        if kind_of(column) == "number" and abs(correlation) > 0.999:
            yield f"{name} is almost a copy of the target. Will you know it when you predict?"
    whole_rows = pd.util.hash_pandas_object(inputs, index=False).to_frame().assign(y=y)
    repeats = int(whole_rows.duplicated().sum())
    if at_random and repeats > 0.01 * len(y):
        yield (
            f"Repeats of an earlier row's inputs and target: {repeats:,}. If they are copies, "
            "remove them: a held-out row with a twin in training is too easy."
        )
