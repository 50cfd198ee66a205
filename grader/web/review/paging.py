"""Showing a long list a page at a time."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from flask import request

T = TypeVar("T")
PAGE_SIZE = 100


class ListPage(Generic[T]):
    """The part of a long list that the address asks for."""

    def __init__(self, everything: Sequence[T]) -> None:
        self.total = len(everything)
        self.last = max(1, -(-self.total // PAGE_SIZE))
        self.number = min(max(request.args.get("page", 1, type=int), 1), self.last)
        self.skipped = (self.number - 1) * PAGE_SIZE
        self.rows = everything[self.skipped : self.skipped + PAGE_SIZE]
