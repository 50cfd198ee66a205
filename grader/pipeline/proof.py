"""Remembering that a reference has earned full marks on this machine."""

from grader.cache import recall, remember
from grader.course.assignment import Assignment
from grader.course.course_files import record_of_other_reads
from grader.course.fingerprint import digest, fingerprints, installation
from grader.course.loading.reads import is_unchanged


class Proof:
    """It holds until the course, the grader, the installed packages or the system changes."""

    def __init__(self, assignment: Assignment, *, sandbox: bool) -> None:
        self._assignment = assignment
        self._key = f"proof-{digest(assignment.folder, sandbox)}"
        version, _, reads = (recall(self._key) or b"").decode().partition(" ")
        is_current = bool(version) and version == self._version()  # A first run needs none yet.
        self.holds = is_current and is_unchanged(reads, assignment.course.root)

    def keep(self) -> None:
        self.holds = True
        remember(self._key, f"{self._version()} {record_of_other_reads(self._assignment)}".encode())

    def _version(self) -> str:
        credit, dropped = fingerprints(self._assignment).credit, self._assignment.settings.drop
        return digest(credit, dropped, installation())
