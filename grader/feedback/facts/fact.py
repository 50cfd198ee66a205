"""A fact, and the views of an argument that facts are read from."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, NamedTuple

from grader.feedback.evidence.leaves import is_scalar, leaves_of
from grader.values.plain import plain


class Rank(IntEnum):
    """Of two facts that fit equally well, the lower is the likelier cause."""

    SPECIAL = 0  # A boundary that code is known to miss.
    UNIFORM = 1  # Such as all zeros, which generators also use as a handy starting point.
    PLAIN = 2
    BROAD = 3  # True of many inputs by chance.
    SIZE = 4
    UNSAID = 5  # Never shown. It only tells valid inputs from others.


class Fact(NamedTuple):
    rank: Rank
    words: str

    @property
    def order(self) -> tuple[Rank, int, str]:
        """Within a rank, what is said of one argument comes before what is said of two."""
        return self.rank, self.words.count("`"), self.words


Claim = tuple[bool, Rank, str]  # Whether it holds, and then the parts of a `Fact`.


@dataclass
class PlainArgument:
    name: str  # In backticks.
    given: Any

    @cached_property
    def value(self) -> Any:
        return plain(self.given)

    @cached_property
    def leaves(self) -> list[Any]:
        return list(leaves_of(self.value))

    @cached_property
    def items(self) -> list[Any] | None:
        """The items of a flat sequence."""
        is_flat = isinstance(self.value, list) and all(map(is_scalar, self.value))
        return self.value if is_flat else None

    @cached_property
    def rows(self) -> list[list[Any]] | None:
        """The rows of a table, or of a list of lists."""
        value = self.value if isinstance(self.value, list) else []
        flat = all(isinstance(row, list) and all(map(is_scalar, row)) for row in value)
        return value if value and flat else None
