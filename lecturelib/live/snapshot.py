"""Keep a figure drawing its own data after later cells have reused its variables' names."""

from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def with_own_globals(function: Callable[..., Any]) -> Callable[..., Any]:
    """A notebook's function, bound to the values that its global names have now.

    The notebook's other functions that it calls are bound too. Objects are shared, not copied.
    """
    if not isinstance(function, FunctionType) or "get_ipython" not in function.__globals__:
        return function
    notebook = function.__globals__
    own = {"__builtins__": notebook["__builtins__"], "__name__": notebook["__name__"]}

    def bind(value: Any) -> Any:
        if not isinstance(value, FunctionType) or value.__globals__ is not notebook:
            return value
        for name in _names(value.__code__):
            if name in notebook and name not in own:
                own[name] = None  # ends the recursion of a function that calls itself
                own[name] = bind(notebook[name])
        bound = FunctionType(
            value.__code__, own, value.__name__, value.__defaults__, value.__closure__
        )
        bound.__kwdefaults__ = value.__kwdefaults__
        return bound

    return bind(function)
