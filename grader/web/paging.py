"""Showing a long list a page at a time."""

from collections.abc import Sequence
from math import ceil
from typing import Generic, TypeVar

from flask import request

T = TypeVar("T")


class ListPage(Generic[T]):
    """The part of a long list that the address asks for."""

    def __init__(self, everything: Sequence[T], size: int = 100) -> None:
        self.total = len(everything)
        self.last = max(1, ceil(self.total / size))
        self.number = min(max(request.args.get("page", 1, type=int), 1), self.last)
        self.skipped = (self.number - 1) * size
        self.rows = everything[self.skipped : self.skipped + size]
