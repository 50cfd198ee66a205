"""Remembering that a reference has earned full marks on this machine."""

import platform
import sys
from functools import cache
from pathlib import Path

import grader
from grader.cache import recall, remember
from grader.course.assignment import Assignment
from grader.course.course_files import state_of_files
from grader.course.fingerprint import digest, fingerprints, installed_packages


class Proof:
    """It holds until the course, the grader, the installed packages or the system changes."""

    def __init__(self, assignment: Assignment, *, sandbox: bool) -> None:
        course = assignment.folder, fingerprints(assignment).credit, assignment.settings.drop
        self._key = digest(course, installation(), sandbox)
        self.holds = recall(self._key) is not None

    def keep(self) -> None:
        self.holds = True
        remember(self._key, b"")


@cache
def installation() -> str:
    """Return a digest that changes with the grader, the installed packages or the system."""
    return digest(
        sorted(state_of_files([Path(grader.__file__).parent]).items()),
        installed_packages(),
        (sys.executable, sys.version, platform.node(), platform.release()),
    )
