"""Run a student's function on one input: on a copy, with its printing kept and its time limited."""

import contextvars
import copy
import dis
import io
import random
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from types import FrameType
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Function: TypeAlias = Callable[..., Any]
Case: TypeAlias = tuple[Any, ...]
_EMPTY_LOOP = bytes([dis.opmap["JUMP_BACKWARD"], 1])  # `while True: pass`


class OutOfTime(BaseException):
    """Not an Exception, so that a student's `except Exception` lets it through."""


class Trial(NamedTuple):
    case: Case
    result: Any  # or the exception
    printed: str


class _Limit:
    """A trace function that stops a student's code at a deadline. It needs no thread or signal.

    A library that is stopped halfway may be left broken, so it has a second longer to return.
    """

    def __init__(self, seconds: float) -> None:
        self.deadline, self.running = time.monotonic() + seconds, True

    def __call__(self, frame: FrameType, *_: Any) -> "_Watch | None":
        names = frame.f_globals
        library = names.get("__package__") or names.get("__name__") in sys.stdlib_module_names
        late = time.monotonic() > self.deadline + 1 and names is not globals()
        if library and not late:
            return None
        frame.f_trace_opcodes = _EMPTY_LOOP in frame.f_code.co_code  # it never starts a new line
        return _Watch(self)


class _Watch:
    """Looks at the clock on each line of one call."""

    def __init__(self, limit: _Limit) -> None:
        self.limit = limit
        self.stopped: FrameType | None = None

    def __call__(self, frame: FrameType, event: str, _: Any) -> "_Watch":
        late = self.limit.running and time.monotonic() > self.limit.deadline
        if late and event in ("line", "opcode"):
            self.stopped = frame
            del self  # or the traceback would keep this object alive
            raise OutOfTime
        return self

    def __del__(self) -> None:
        # Python drops a trace function that raises. Start again: a bare `except:` may carry on.
        if self.stopped and self.limit.running:
            sys.settrace(self.limit)
            self.stopped.f_trace = _Watch(self.limit)


@contextmanager
def _isolated() -> Iterator[io.StringIO]:
    """Keep what is printed, and put back the settings and the random numbers afterwards."""
    states = np.random.get_state(), random.getstate()  # noqa: NPY002
    with warnings.catch_warnings(), np.errstate(), np.printoptions():
        warnings.simplefilter("ignore")
        with redirect_stdout(io.StringIO()) as printed:
            yield printed
    np.random.set_state(states[0])  # noqa: NPY002
    random.setstate(states[1])


def attempt(function: Function, case: Case, seconds: float) -> Trial:
    inputs, limit, tracer = copy.deepcopy(case), _Limit(seconds), sys.gettrace()
    with _isolated() as printed:
        try:
            sys.settrace(limit)
            result = contextvars.copy_context().run(function, *inputs)
        except (Exception, SystemExit, OutOfTime) as error:
            result = error
        finally:
            limit.running = False
            sys.settrace(tracer)
    return Trial(case, result, printed.getvalue())


def same(wanted: Any, got: Any) -> bool:
    """Whether two results agree, to six digits. A failure agrees with nothing."""
    if isinstance(wanted, BaseException) or isinstance(got, BaseException):
        return False
    try:
        if isinstance(wanted, tuple):
            return len(wanted) == len(got) and all(map(same, wanted, got))
        a, b = np.asarray(wanted), np.asarray(got)
        if a.shape != b.shape or a.dtype.kind not in "biuf":
            return np.array_equal(a, b)
        floor = 1e-9 * np.abs(a[np.isfinite(a)].astype(float)).max(initial=1e-3)
        return b.dtype.kind != "U" and np.allclose(b.astype(float), a, 1e-6, floor, equal_nan=True)
    except (TypeError, ValueError):
        return False
