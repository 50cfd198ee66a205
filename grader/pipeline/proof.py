"""Remembering that a reference has earned full marks on this machine."""

from grader.cache import recall, remember
from grader.course.assignment import Assignment
from grader.course.fingerprint import digest, fingerprints, installation


class Proof:
    """It holds until the course, the grader, the installed packages or the system changes."""

    def __init__(self, assignment: Assignment, *, sandbox: bool) -> None:
        course = assignment.folder, fingerprints(assignment).credit, assignment.settings.drop
        self._key = digest(course, installation(), sandbox)
        self.holds = recall(self._key) is not None

    def keep(self) -> None:
        self.holds = True
        remember(self._key, b"")
