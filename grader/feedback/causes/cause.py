"""What feedback can say about why an exercise failed."""

from collections.abc import Callable
from dataclasses import dataclass, field

from grader.judge.trial import Reply

ENOUGH_WRONG = 3  # Fewer wrong answers than this could have too many causes.


@dataclass(frozen=True)
class Cause:
    name: str
    hint: str  # For the student. It names the misconception, and never gives the fix.
    is_authors: bool = False  # One of the assignment's own mistakes, which its name identifies.
    # Which of the wrong replies illustrate it, where not all do.
    is_shown_by: Callable[[Reply], object] | None = field(default=None, compare=False)
    example: Reply | None = field(default=None, compare=False)  # The only one that may be shown.
