"""The course's real data, the lectures' simulated examples, and a reader for your own table."""

from .bundled import load, names, path
from .examples import cosine, parabola, wave, wave_function

__all__ = ["cosine", "load", "names", "parabola", "path", "wave", "wave_function"]
