"""Following names to the names that they use."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Name = TypeVar("Name")


def reachable(start: Iterable[Name], uses: Callable[[Name], Iterable[Name]]) -> set[Name]:
    """Return these names, those that they use, those that those use, and so on."""
    seen, waiting = set(), list(start)
    while waiting:
        if (name := waiting.pop()) not in seen:
            seen.add(name)
            waiting += uses(name)
    return seen
