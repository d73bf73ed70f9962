"""The course's real data, the lectures' simulated examples, and a reader for your own table."""

from .bundled import load, names, path
from .examples import cosine, parabola, wave, wave_function
from .table import read_table

__all__ = ["cosine", "load", "names", "parabola", "path", "read_table", "wave", "wave_function"]
