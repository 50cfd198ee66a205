"""Collecting the exercises that an assignment's modules declare as they are imported."""

from __future__ import annotations

import inspect
import math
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


def register(made: Exercise | TypedIn | Scored) -> None:
    if not 0 <= made.points < math.inf:
        raise ValueError(f"{made.name} cannot be worth {made.points} points")
    if any(other.name == made.name for other in declared()):
        raise ValueError(f"{made.name} is an exercise already")
    declared().append(made)


def title_of(function: Callable[..., Any]) -> str:
    name = function.__name__.replace("_", " ").capitalize()
    return first_paragraph(inspect.getdoc(function) or name)
