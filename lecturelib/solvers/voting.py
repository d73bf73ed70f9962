"""Count the votes of many queries' neighbours at once."""

import numpy as np

from ..contract import Array


def majority(votes: Array) -> Array:
    """The commonest number in each row. Of equally common ones, that which comes first."""
    row = np.arange(len(votes))[:, None]
    counts = np.zeros((len(votes), votes.max(initial=0) + 1), dtype=int)
    np.add.at(counts, (row, votes), 1)
    return votes[row[:, 0], counts[row, votes].argmax(axis=1)]
