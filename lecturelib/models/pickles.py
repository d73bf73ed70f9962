"""Open the models that earlier releases pickled, where their private state had another layout."""

from collections import namedtuple
from typing import Any

import numpy as np

SparseSummary = namedtuple("SparseSummary", "T S factor theta missed bound")


def restore_local(model: Any, state: dict[str, Any]) -> None:
    """The windows are worked out again, from the settings that the fit used."""
    vars(model).update(state)
    if "_terms" in state:
        degree, ridge, centred = len(state["_terms"][-1]), state["_ridge"], state["_centred"]
        min_weight = np.exp(-state["_reach"] / 2)
        model._prepare(degree, ridge, centred, min_weight, free_level=state["_free_level"])
    elif old := state.get("_windows"):
        ridge, centred = state["_ridge"], old.origin != "zero"
        model._prepare(state["_degree"], ridge[-1], centred, old.min_weight, not ridge[0])
    for unused in ("_terms", "_windows", "_tree", "_order"):
        vars(model).pop(unused, None)


def restore_sparse(model: Any, state: dict[str, Any]) -> None:
    if summary := state.pop("_summary", None):
        state["_T"], state["_factor"] = summary.T, summary.factor
    vars(model).update(state)
