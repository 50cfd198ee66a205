"""The code that a reference may run: its own, and that of the helpers in its module."""

import inspect
from collections.abc import Iterable, Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from grader.reachability import reachable
from grader.syntax import definition_of, words_in


@lru_cache(maxsize=256)
def functions_reached(reference: Any) -> frozenset[FunctionType]:
    def called_by(function: FunctionType) -> Iterator[FunctionType]:
        scope = function.__globals__
        owner, names = function.__qualname__.partition(".")[0], _names_in(function)
        for name in owner, *names:
            for each in _functions_in(value := scope.get(name)):
                is_implied = name != owner and each.__name__.startswith("__")  # As `__init__` is.
                is_called = not isinstance(value, type) or is_implied or each.__name__ in names
                if is_called and each.__globals__ is scope:
                    yield each

    return frozenset(reachable(_functions_in(reference), called_by))


@lru_cache(maxsize=256)
def words_reached(reference: Any) -> frozenset[str]:
    return words_of(functions_reached(reference))


@lru_cache(maxsize=256)
def own_words(reference: Any) -> set[str]:
    """Return the words in its own definition, without those of its helpers."""
    found = definition_of(reference)
    return words_in(found[0]) if found else set()


def words_of(functions: Iterable[FunctionType]) -> frozenset[str]:
    """Return the names, attributes and keywords in their code."""
    codes = [code for each in functions for code in codes_in(each.__code__)]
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
    """Leave out what a class inherits from a library, or is given by `dataclass`."""
    members = [value]
    if isinstance(value, type):
        own = (kind for kind in value.__mro__ if kind.__module__ == value.__module__)
        members = [member for kind in own for member in vars(kind).values()]
    functions = filter(inspect.isfunction, map(inspect.unwrap, members))
    return (each for each in functions if each.__code__.co_filename != "<string>")
