"""Parts of an expected value that stand for several right answers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass


class OneOf:
    """Stands for any of the options: `OneOf("cat", "dog")`. Options may hold patterns too."""

    def __init__(self, *options: object) -> None:
        if not options:
            raise ValueError("OneOf needs at least one option")
        self.options = options


class AnyOrder:
    """Stands for a sequence or set of just these items, in any order."""

    def __init__(self, items: Iterable[object]) -> None:
        self.items = list(items)


@dataclass(frozen=True)
class Between:
    """Stands for any number with `low <= number < high`."""

    low: float
    high: float


@dataclass(frozen=True)
class Maybe:
    """Stands for the value of a mapping's key that may also be left out."""

    value: object
