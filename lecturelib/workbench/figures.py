"""Pictures of a comparison: the errors, the held-out predictions, and the fit along one input."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib import dates
from matplotlib.axes import Axes

from .. import plots
from .columns import Categories, Numbers, as_numbers, kind_of
from .methods import at_most
from .result import LAST_VALUE, MEAN, Comparison


def _label(name: object, most: int = 28) -> str:
    text = " ".join(str(name).split())
    return plots.as_text(text if len(text) <= most else text[: most - 1] + "…")


def _name_x_axis(ax: Axes, column: pd.Series) -> None:
    ax.set_xlabel(_label(column.name))
    if kind_of(column) == "date":  # as_numbers counts days from 1970, as matplotlib does
        locator = dates.AutoDateLocator(minticks=3, maxticks=7)
        ax.xaxis.set_major_locator(locator)
        ax.xaxis.set_major_formatter(dates.ConciseDateFormatter(locator))


def errors(ax: Axes, result: Comparison) -> None:
    """A bar for each method's held-out error, with a whisker of one standard error."""
    scores = result.scores[::-1]
    colours = [plots.TRUTH if m in (MEAN, LAST_VALUE) else plots.HELD_OUT for m in scores.method]
    places = np.arange(len(scores))
    ax.barh(places, scores.error, 0.6, xerr=scores["standard error"], color=colours)
    ax.set_yticks(places, scores.method)
    ax.locator_params(axis="x", nbins=4)
    ax.set(xlabel="held-out error ± 1 standard error")


def held_out(ax: Axes, result: Comparison) -> None:
    """Some held-out targets with the GP's error bars, against its prediction or against time."""
    every = np.flatnonzero(result.status == "held out")
    rows, order = at_most(every, 60), result.question.order_by
    mean, _, std = result.moments[rows].T
    if order is None:
        x = mean
        ax.set_xlabel("the GP's prediction")
    else:
        numbers = pd.Series(np.arange(1, len(result.y) + 1), name="row")
        column = numbers if order is True else result.table[order]
        x = as_numbers(column)[rows]
        _name_x_axis(ax, column)
    look: Any = {"color": plots.FIT, "elinewidth": 0.7, "markersize": 2.5}
    ax.errorbar(x, mean, 2 * std, fmt="o", label="GP prediction, y ± 2 sd", **look)
    plots.held_out(ax, x, result.y[rows], label="measured, held out")
    title = f"{len(rows)} of {len(every):,} held-out rows"
    ax.set(ylabel=_label(result.question.target), title=title)


def along(ax: Axes, result: Comparison, name: str) -> str:
    """The final GP as one input varies and the others stay typical. Returns a caption."""
    steps = {step.name: step for step in result.final.recipe.steps}
    step, column = steps[name], result.table[name]
    rows = at_most(np.flatnonzero(~np.isnan(result.y)), 1000)
    if isinstance(step, Categories):
        values: Any = list(step.levels)
    else:
        known = as_numbers(column)
        values = np.linspace(np.nanmin(known), np.nanmax(known), 600)
    typical = {n: s.fill if isinstance(s, Numbers) else s.levels[0] for n, s in steps.items()}
    queries = pd.DataFrame(typical | {name: values})
    mean, of_f, of_y = result.final(queries).T

    if isinstance(step, Categories):
        x = np.arange(len(values))
        ax.errorbar(x, mean, 2 * of_y, fmt="none", color=plots.FIT, linewidth=1, label="y ± 2 sd")
        ax.errorbar(x, mean, 2 * of_f, fmt="_", color=plots.FIT, ms=14, lw=4, label="f ± 2 sd")
        ax.set_xticks(x, [_label(level, 80 // len(x)) for level in values])
        ax.set(xlim=(-0.5, len(x) - 0.5), xlabel=_label(name))
    else:
        plots.band(ax, values, mean, of_f, of="f")
        ax.plot(values, mean + 2 * of_y, "--", color=plots.FIT, linewidth=1, label="y ± 2 sd")
        ax.plot(values, mean - 2 * of_y, "--", color=plots.FIT, linewidth=1)
        if len(steps) == 1:
            plots.data(ax, known[rows], result.y[rows])
        else:  # the targets belong to other values of the other inputs, so only x is shown
            look: Any = {"color": plots.DATA, "transform": ax.get_xaxis_transform()}
            ax.plot(known[rows], np.full(len(rows), 0.02), "|", label="inputs in the data", **look)
        _name_x_axis(ax, column)
    ax.set_ylabel(_label(result.question.target))
    others = (
        ", with every other input at its median or commonest level. This shows what the model does, "
        "not what causes what"
    )
    return f"The GP fitted to all the usable rows{others if len(steps) > 1 else ''}."
