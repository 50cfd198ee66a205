"""What was pushed to an LMS, so that our own grades there can be told from other people's."""

from typing import NamedTuple

from grader.gradebook.database import Database


class Push(NamedTuple):
    """A change of grade, logged before it is sent. Until confirmed, the LMS may hold either."""

    before: str = ""
    after: str = ""
    report: str = ""  # The digest of the report that goes with `after`.
    attempt: int | None = None  # The LMS's number of the graded attempt, if it was logged.
    stamp: str = ""  # Who had last saved the grade there, and when, just after we did.


class PushLog:
    def __init__(self, database: Database, destination: str) -> None:
        self._database = database
        self._destination = destination

    def last(self, account: str) -> Push:
        sql = (
            "SELECT before, after, report, attempt, stamp FROM pushes"
            " WHERE destination = ? AND account = ?"
        )
        rows = self._database.run(sql, self._destination, account)
        return Push(*rows[0]) if rows else Push()

    def save(self, account: str, student: str, push: Push) -> None:
        sql = "INSERT OR REPLACE INTO pushes VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        self._database.run(sql, self._destination, account, student, *push)
