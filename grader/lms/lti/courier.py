"""Keeping each connected course in step with the gradebook, for as long as the portal runs."""

import logging
import threading
import time
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.lti import LtiRecords
from grader.lms.http import MAX_LOST_IN_A_ROW
from grader.lms.lti.passback import GradeSender
from grader.lms.lti.people import follow_roster
from grader.lms.lti.progress import GradeInColumn, grades_in
from grader.lms.lti.tool import LtiTool
from grader.records.grade import Enrolled
from grader.records.lti import LtiColumn, LtiCourse

LOOK_EVERY = 600  # Seconds between readings of the roster, the columns, and grades left alone.
LONGEST_WAIT = 300  # Between tries of one grade.
_SHORTEST_REST = 0.5


class _Retry(NamedTuple):
    failures: int = 0
    at: float = 0.0

    def after_failure(self) -> "_Retry":
        return _Retry(self.failures + 1, time.monotonic() + min(2**self.failures, LONGEST_WAIT))


class Courier(threading.Thread):
    """Sends each grade that differs from the last one that the LMS confirmed.

    There is no queue to lose in a restart, and every cause of a change is noticed alike.
    """

    def __init__(self, out: Path, tool: LtiTool) -> None:
        super().__init__(daemon=True)
        self._out, self._tool = out, tool
        self._stopping = threading.Event()
        self._roster: list[Enrolled] = []
        self._looks: dict[LtiCourse, _Retry] = {}
        self._retries: dict[tuple[str, str], _Retry] = {}  # By column and user.
        self._settled: dict[LtiColumn, object] = {}  # The gradebook's state when nothing was owed.

    def run(self) -> None:
        rest, reported = 0.0, ""
        while not self._stopping.wait(rest):
            started = time.thread_time()
            try:
                with Gradebook(self._out) as book:
                    self.catch_up(book)
            except Exception as error:  # Keep running, and try again.
                problem = str(error) if isinstance(error, GraderError) else type(error).__name__
                if problem != reported:
                    logging.getLogger(__name__).error(
                        "Error: grades are not being sent. %s", problem
                    )
                reported = problem
            # Grading and pages come first: this takes at most a tenth of a core.
            rest = max(_SHORTEST_REST, min(10 * (time.thread_time() - started), 30))

    def stop(self) -> None:
        self._stopping.set()

    def catch_up(self, book: Gradebook) -> None:
        records = LtiRecords(book)
        if not (courses := records.courses(connected=True)):
            return
        if (roster := book.listed_roster()) != self._roster or self._tool.look_again.is_set():
            self._tool.look_again.clear()
            self._roster, self._looks = roster, {}
        for course in courses.values():
            is_looking = self._looks.get(course, _Retry()).at <= time.monotonic()
            if is_looking:
                self._look(book, course)
            columns = [each for each in records.columns() if each.course == course.code]
            self._send(book, course, [g for c in columns for g in self._owed(book, c, is_looking)])

    def _look(self, book: Gradebook, course: LtiCourse) -> None:
        problems, following = [], _Retry(0, time.monotonic() + LOOK_EVERY)
        for step in self._follow_roster, self._follow_columns:
            try:
                problems += step(book, course)
            except GraderError as error:
                problems.append(str(error))
                following = self._looks.get(course, _Retry()).after_failure()
        self._tool.problems[course.code], self._looks[course] = problems, following

    def _follow_roster(self, book: Gradebook, course: LtiCourse) -> list[str]:
        if not course.members_url:
            return ["The LMS has not offered its roster, so students are known only as they come."]
        return follow_roster(book, course, self._tool.services(book, course))

    def _follow_columns(self, book: Gradebook, course: LtiCourse) -> list[str]:
        """Find the columns of links that nobody has opened yet, and drop those that are gone."""
        if not course.columns_url:
            return ["The LMS has not offered its gradebook, so no grades can be sent."]
        records = LtiRecords(book)
        known = {each.url: each for each in records.columns() if each.course == course.code}
        for item in self._tool.services(book, course).columns(course.columns_url):
            if not known.pop(item.id, None) and item.resource_id in book.assignments():
                name = item.resource_id
                records.save_column(LtiColumn(item.id, course.code, name, name))
        for column in known.values():
            records.remove_column(column)
        return []

    def _owed(self, book: Gradebook, column: LtiColumn, is_looking: bool) -> list[GradeInColumn]:
        with book.database.transaction(write=False):
            state = book.revision(column.assignment), book.edits(column.assignment).last_id()
            if self._settled.get(column) == state and not is_looking:
                return []
            grades = [each for each in grades_in(book, column) if each.share is not None]
        # A person may have removed the grade that we left alone, so it is read again at each look.
        unsettled = ("waiting", "left alone") if is_looking else ("waiting",)
        owed = [e for e in grades if e.delivery.share != e.share or e.delivery.state in unsettled]
        self._settled[column] = None if owed else state
        return owed

    def _send(self, book: Gradebook, course: LtiCourse, owed: list[GradeInColumn]) -> None:
        def retry_of(each: GradeInColumn) -> _Retry:
            return self._retries.get((each.column.url, each.user), _Retry())

        failed_in_a_row = 0
        # Those that keep failing go last, so that they hold up no other.
        for each in sorted(owed, key=retry_of):
            if self._stopping.is_set() or failed_in_a_row == MAX_LOST_IN_A_ROW:
                return
            if retry_of(each).at > time.monotonic():
                continue
            column, user, grade, share, last = each
            assert share is not None
            save = partial(LtiRecords(book).save_delivery, column, user)
            services = self._tool.services(book, course)
            sender = GradeSender(services, course.product, column.url, user, last, save)
            if sender.deliver(grade, share).state == "waiting":
                self._retries[column.url, user] = retry_of(each).after_failure()
                failed_in_a_row += 1
            else:
                self._retries.pop((column.url, user), None)
                failed_in_a_row = 0
