"""Following the course's files while the server runs."""

import threading
from pathlib import Path

from grader.course.course_files import state_of_files
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.policy.course_copy import refresh, stored_course


class CourseWatch:
    def __init__(self) -> None:
        self.problem: str | None = None  # Why the files could not be read as they now are.
        self._lock = threading.Lock()
        self._roster: Path | None = None
        self._seen: object = None

    def catch_up(self, book: Gradebook) -> None:
        """Read the course into the gradebook again, if any of its files has changed."""
        with self._lock:
            if (state := self._state(book)) == self._seen:
                return
            self._seen = state
            try:
                course = stored_course(book)
                roster = course and course.config.roster
                self._roster = course.root / roster if course and roster else None
                self._seen = self._state(book)
                refresh(book)
                self.problem = None
            except (GraderError, OSError) as error:
                self.problem = str(error)

    def _state(self, book: Gradebook) -> object:
        if not (root := book.course_root()):
            return None
        folders = "reference", *(f"assignments/{name}" for name in book.assignments())
        files = root / "config.yaml", *filter(None, [self._roster])
        return state_of_files([*files, *(root / folder for folder in folders)])
