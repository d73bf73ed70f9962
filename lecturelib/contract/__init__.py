"""What every model promises: checked input, parameters by name, roll-back, chunks and limits."""
# ruff: noqa: F401

from .limits import at_most, chunks, one_thread, within_memory
from .model import Classifier, Model, NotFittedError, Regressor
from .validation import Array, Inputs, Seed, as_labels, as_vector, same_length, warn
