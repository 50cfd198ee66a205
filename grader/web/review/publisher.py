"""Keeping the reports in step with TAs' edits, without making a TA wait."""

import threading
import time

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.reports.publish import publish
from grader.web.review.site import Site

SHORTEST_REST = 0.5  # Seconds.


class Publisher(threading.Thread):
    def __init__(self, site: Site) -> None:
        super().__init__(daemon=True)
        self._site = site
        self._stopping = threading.Event()
        self._published: dict[str, tuple[int | None, int]] = {}

    def run(self) -> None:
        is_last = False
        while not is_last:
            started = time.monotonic()
            is_last = self._stopping.is_set()
            self._catch_up()
            # Rest for twice as long as the work took, so that the pages stay quick.
            self._stopping.wait(max(SHORTEST_REST, min(2 * (time.monotonic() - started), 10)))

    def finish(self) -> None:
        """Publish the last edits, and stop."""
        self._stopping.set()
        self.join()

    def _catch_up(self) -> None:
        try:
            with Gradebook(self._site.out) as book:
                self._site.course.catch_up(book)
                for name in book.assignments():
                    version = book.revision(name), book.edits(name).last_id()
                    if self._published.get(name) != version:
                        self._site.classrooms.current(book, name)
                        publish(book, name)
                        self._published[name] = version
            self._site.publishing_problem = None
        except Exception as error:  # Whatever it was, TAs must learn that the files are behind.
            is_explained = isinstance(error, GraderError | OSError)
            self._site.publishing_problem = str(error) if is_explained else repr(error)
