"""The known mistakes that an author declares in `mistakes.py`, each with its hint."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class WrongVersion:
    """The reference with a mistake in it. A student whose answers match it gets the hint."""

    name: str
    hint: str
    function: Callable[..., Any]


@dataclass(frozen=True)
class Symptom:
    """A mistake that is known by what its wrong answers have in common."""

    name: str
    hint: str
    holds: Callable[..., Any]  # Takes the answer, then the inputs.


@dataclass(frozen=True)
class WrongValue:
    """What a student with some mistake types in."""

    name: str
    hint: str
    value: Any  # It may be a pattern.


@dataclass(frozen=True)
class Raised:
    """What a symptom gets in place of an answer where the student's code raised."""

    kind: str  # The name of the exception's class.
    message: str = ""
