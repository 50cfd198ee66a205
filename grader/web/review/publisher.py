"""Keeping the reports in step with TAs' edits, without making a TA wait."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.records.grade import Grade
from grader.reports.publish import publish, publish_moved
from grader.web.review.site import Site

SHORTEST_REST = 0.5  # Seconds.


class Published(NamedTuple):
    """What an assignment's files show."""

    revision: int | None
    last_edit: int
    grades: dict[str, Grade]


@contextmanager
def publishing(site: Site, is_busy: Callable[[], bool] = lambda: False) -> Iterator[None]:
    """Publish in the background, except while the server `is_busy`, and once more at the end."""
    publisher = Publisher(site, is_busy)
    publisher.start()
    try:
        yield
    finally:
        publisher.finish()
    if site.publishing_problem:
        raise GraderError(f"All is saved, but the reports are behind. {site.publishing_problem}")


class Publisher(threading.Thread):
    def __init__(self, site: Site, is_busy: Callable[[], bool] = lambda: False) -> None:
        super().__init__(daemon=True)
        self._site, self._is_busy = site, is_busy
        self._stopping = threading.Event()
        self._published: dict[str, Published] = {}

    def run(self) -> None:
        is_last = False
        while not is_last:
            started = time.monotonic()
            is_last = self._stopping.is_set()
            if is_last or not self._is_busy():
                self.catch_up()
            # Rest for twice as long as the work took, so that the pages stay quick.
            self._stopping.wait(max(SHORTEST_REST, min(2 * (time.monotonic() - started), 10)))

    def finish(self) -> None:
        """Publish the last edits, and stop."""
        self._stopping.set()
        self.join()

    def catch_up(self) -> None:
        try:
            with Gradebook(self._site.out) as book:
                self._site.course.catch_up(book)
                for name in book.assignments():
                    self._publish(book, name)
            self._site.publishing_problem = None
        except Exception as error:  # Whatever it was, TAs must learn that the files are behind.
            is_explained = isinstance(error, GraderError | OSError)
            self._site.publishing_problem = str(error) if is_explained else repr(error)

    def _publish(self, book: Gradebook, assignment: str) -> None:
        revision, last_edit = book.revision(assignment), book.edits(assignment).last_id()
        # It is put back only on success, so that everything is written again after a failure.
        before = self._published.pop(assignment, None)
        room = self._site.classrooms.current(book, assignment)
        grades = dict(room.grades)
        if before is None or before.revision != revision:
            grades = {grade.student: grade for grade in publish(book, assignment)}
        elif before.last_edit != last_edit:
            moved = [each for each in grades.values() if each != before.grades.get(each.student)]
            publish_moved(book, room.grading, list(grades.values()), moved)
        else:
            grades = before.grades
        self._published[assignment] = Published(revision, last_edit, grades)
