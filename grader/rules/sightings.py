"""What to watch for while an exercise runs, and what was seen."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from inspect import isroutine
from typing import Any, Literal

Kind = Literal["loop", "forbidden", "call", "no call", "change", "slow", "wrong"]


@dataclass(frozen=True)
class Focus:
    """What one run of an exercise is watched for. Loops are always noted."""

    method: str | None = None  # If the exercise is a method, only calls of it count.
    functions: tuple[str, ...] = ()  # Those of the assignment, as `path` or `module:path`.
    forbidden: tuple[str, ...] = ()  # Those of Python and of libraries.
    inputs: bool = False
    slowest_line: bool = False

    def covers(self, function: Callable[..., Any]) -> bool:
        """Tell whether this call, of those that a case makes, is one of the exercise itself."""
        if self.method in (None, getattr(function, "__name__", "")):
            return True
        if isinstance(function, type):
            return self.method == "__init__"
        if self.method in ("forward", "__call__") and not isroutine(function):
            return hasattr(type(function), self.method)  # As in `model(x)`.
        # A decorator may have changed its name.
        return bool(function == getattr(getattr(function, "__self__", None), str(self.method), 0))


def path_of(function: str) -> str:
    """Return the name of a function of the focus, without its module."""
    return function.rpartition(":")[2]


@dataclass(frozen=True)
class Sighting:
    """Something that the code did."""

    kind: Kind
    subject: str = ""  # What was called.
    inside: tuple[str, ...] = ()  # The functions of the focus that were running.
    file: str = ""  # Empty if no line of the student's did it.
    line: int = 0
    source: str = ""
