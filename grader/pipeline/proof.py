"""Remembering that a reference has earned full marks on this machine."""

from grader.cache import recall, remember
from grader.course.assignment import Assignment
from grader.course.course_files import record_of_other_reads
from grader.course.fingerprint import digest, fingerprints, installation
from grader.course.loading.reads import is_unchanged


class Proof:
    """It holds until the course, the grader, the installed packages or the system changes."""

    def __init__(self, assignment: Assignment, *, sandbox: bool) -> None:
        course = assignment.folder, fingerprints(assignment).credit, assignment.settings.drop
        self._key = digest(course, installation(), sandbox)
        self._assignment, reads = assignment, recall(self._key)
        self.holds = reads is not None and is_unchanged(reads.decode(), assignment.course.root)

    def keep(self) -> None:
        self.holds = True
        remember(self._key, record_of_other_reads(self._assignment).encode())
