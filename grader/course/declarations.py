"""Collecting the exercises that an assignment's modules declare as they are imported."""

from __future__ import annotations

import inspect
import math
import numbers
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING, Any

from grader.sentences import first_paragraph

if TYPE_CHECKING:
    from grader.course.authoring import Exercise, TypedIn
    from grader.course.metrics.scored import Scored

_declared: ContextVar[list[Exercise | TypedIn | Scored]] = ContextVar("declared")


@contextmanager
def collecting() -> Iterator[list[Exercise | TypedIn | Scored]]:
    """Yield a list that gains each exercise that is declared inside."""
    token = _declared.set([])
    try:
        yield _declared.get()
    finally:
        _declared.reset(token)


def declared() -> list[Exercise | TypedIn | Scored]:
    """Return the exercises so far. Outside `collecting`, none is kept."""
    return _declared.get([])


def tell_apart(made: Exercise | Scored) -> None:
    """Put the name of its module before each function's name that several modules have."""
    homes = [(each, getattr(each, "address", None)) for each in (*declared(), made)]
    own = made.address
    alike: list[Any] = [each for each, at in homes if at and own and at.path == own.path]
    modules = {each.address.module for each in alike}
    if len(modules) > 1:
        is_short_enough = len({module.rpartition(".")[2] for module in modules}) == len(modules)
        for each in alike:
            module = each.address.module
            each.qualifier = f"{module.rpartition('.')[2] if is_short_enough else module}."


def register(made: Exercise | TypedIn | Scored) -> None:
    if not _is_amount(made.points):
        raise ValueError(f"{made.name} cannot be worth {made.points!r} points")
    if any(other.name == made.name for other in declared()):
        raise ValueError(f"{made.name} is an exercise already")
    declared().append(made)


def check_amounts(name: str, **given: float | None) -> None:
    for keyword, value in given.items():
        if value is not None and not _is_amount(value):
            raise ValueError(f"the {keyword} of {name} must be a number, 0 or more: not {value!r}")


def _is_amount(value: object) -> bool:
    return isinstance(value, numbers.Real) and 0 <= float(value) < math.inf


def title_of(function: Callable[..., Any]) -> str:
    name = function.__name__.replace("_", " ").capitalize()
    return first_paragraph(inspect.getdoc(function) or name)
