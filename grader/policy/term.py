"""Noticing that a new class is about to be graded into the last one's gradebook."""

import time
from collections.abc import Collection

from grader.errors import GraderError
from grader.gradebook.book import Gradebook

_QUIET_DAYS = 75  # Longer than any assignment takes work, and shorter than a term.
_A_CLASS = 5


def refuse_another_class(book: Gradebook, assignment: str, students: Collection[str]) -> None:
    """Refuse many new students, long after the assignment's last work came."""
    last, known = book.last_arrival(assignment)
    new = {each.casefold() for each in students} - {each.casefold() for each in known}
    days = int((time.time() - last) / 86_400) if last else 0
    are_two_classes = min(len(known), len(new)) >= _A_CLASS and 2 * len(new) > len(students)
    if days > _QUIET_DAYS and are_two_classes:
        raise GraderError(
            f'{book.out}: its work on "{assignment}" came {days} days ago, and {len(new)} of these '
            "students are not in it. A gradebook holds one class. For a new term, move that folder "
            "away or choose another --out. To add them to the old class, grade one of them first."
        )
