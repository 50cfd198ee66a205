"""What is compared: each author's code, with the ways in which they were wrong."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.records.result import Excerpt
from grader.records.submission import Work
from grader.similarity.tokens import Passage, passages

LONGEST_CODE = 100_000  # Characters read for each author, from the graded file on.


class Quirk(NamedTuple):
    """A wrong or written answer that others may share."""

    exercise: str
    behaviour: str
    description: str  # For staff.
    strength: float  # From 0 to 1: how telling it is where only two have it.


@dataclass(frozen=True, eq=False)
class Author:
    student: str | None  # None for the reference.
    code: list[Excerpt] = field(repr=False)
    group: str | None = None  # Its members are meant to hand in the same work.
    quirks: frozenset[Quirk] = frozenset()

    @property
    def label(self) -> str:
        return "the reference solution" if self.student is None else self.student

    @property
    def team(self) -> tuple[str, str | None]:
        return ("group", self.group) if self.group else ("student", self.student)

    def passages(self) -> Iterator[tuple[Excerpt, Passage]]:
        return ((excerpt, each) for excerpt in self.code for each in passages(excerpt.source))


def code_of(work: Work) -> list[Excerpt]:
    """Return the start of the work's Python."""
    room, code = LONGEST_CODE, []
    for place, source in work.placed_code():
        if room > 0:
            code.append(Excerpt(place, 1, source[:room]))
        room -= len(source)
    return code
