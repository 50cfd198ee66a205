"""What a grade leaves out, for a student who may not know all of it yet."""

from typing import NamedTuple

from grader.records.outline import Outline

GUESSABLE = "typed", "concept"  # A student who is told right or wrong can guess until right.
ON_PRIVATE_DATA = ("scored",)  # A student who is told the score can fit the held-out labels.


class View(NamedTuple):
    sealed: tuple[str, ...] = ()  # The kinds of item that it leaves out. The maximum stays.
    has_marks: bool = True  # Whether what TAs have decided counts.
    ends_at_release: bool = False  # It seals nothing where the answers are released.

    def sealed_in(self, outline: Outline) -> tuple[str, ...]:
        return () if self.ends_at_release and outline.answers_released else self.sealed

    def for_slip_days(self) -> "View":
        """Return the view of the other assignments, on which slip days were spent."""
        return self._replace(ends_at_release=True)


FULL = View()
UNRELEASED = View(ON_PRIVATE_DATA)
PROVISIONAL = View((*GUESSABLE, *ON_PRIVATE_DATA), has_marks=False)
