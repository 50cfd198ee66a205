"""The code that a reference may run: its own, and that of the helpers in its module."""

import inspect
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from grader.reachability import reachable


@lru_cache(maxsize=256)
def functions_reached(reference: Any) -> frozenset[FunctionType]:
    def called_by(function: FunctionType) -> Iterator[FunctionType]:
        scope = function.__globals__
        owner = function.__qualname__.partition(".")[0]  # A method may call the others.
        values = (scope.get(name) for name in (owner, *_names_in(function)))
        return (f for each in values for f in _functions_in(each) if f.__globals__ is scope)

    return frozenset(reachable(_functions_in(reference), called_by))


@lru_cache(maxsize=256)
def words_reached(reference: Any) -> frozenset[str]:
    """Return the names, attributes and keywords in all that code."""
    codes = [code for each in functions_reached(reference) for code in codes_in(each.__code__)]
    keywords = (each for code in codes for each in code.co_consts if isinstance(each, tuple))
    return frozenset().union(*(code.co_names for code in codes), *keywords)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """Yield it, and that of each function, class or comprehension inside it."""
    yield code
    for each in code.co_consts:
        if isinstance(each, CodeType):
            yield from codes_in(each)


def _names_in(function: FunctionType) -> set[str]:
    return {name for code in codes_in(function.__code__) for name in code.co_names}


def _functions_in(value: Any) -> Iterator[FunctionType]:
    members = vars(value).values() if isinstance(value, type) else [value]
    return filter(inspect.isfunction, map(inspect.unwrap, members))
