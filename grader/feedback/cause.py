"""What feedback can say about why an exercise failed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cause:
    name: str
    hint: str  # For the student. It names the misconception, and never gives the fix.
    is_authors: bool = False  # One of the assignment's own mistakes, which its name identifies.
