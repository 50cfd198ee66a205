"""The portal's line of work to grade, which takes students in turn.

A job is leased, not removed, while it runs. If its server dies, the lease runs out and the job is
taken again.
"""

import time
from collections.abc import Collection
from typing import Literal, NamedTuple

from grader.gradebook.book import Gradebook
from grader.gradebook.database import placeholders

# A new upload gets its "credit", then its "feedback". A "regrade" follows a change to the course.
Stage = Literal["credit", "feedback", "regrade"]

LEASE_SECONDS = 5.0
_CREDIT_HEAD_START = 3.0  # Seconds. Scores overtake feedback, but cannot hold it up for good.


class QueuedJob(NamedTuple):
    id: int
    assignment: str
    student: str
    work: str
    stage: Stage
    failures: int


class JobQueue:
    def __init__(self, book: Gradebook) -> None:
        self._book, self._database = book, book.database

    def add(self, assignment: str, student: str, work: str, stage: Stage = "credit") -> None:
        self._database.run(
            "INSERT OR IGNORE INTO jobs (assignment, student, work, stage, turn)"
            " VALUES (?, ?, ?, ?, ?)",
            *(assignment, student, work, stage, time.time()),
        )

    def add_outdated(self, assignment: str, *, sandbox: bool) -> None:
        """Queue each work that lacks today's credit or feedback, the newest first."""
        sql = "SELECT student, work FROM attempts WHERE assignment = ? ORDER BY id DESC"
        with self._database.transaction():
            outdated = {*self._book.ungraded(assignment, sandbox=sandbox)}
            outdated |= {*self._book.unexplained(assignment)}
            for student, work in self._database.run(sql, assignment):
                if work in outdated:
                    self.add(assignment, student, work, "regrade")

    def lease(self, assignments: Collection[str]) -> QueuedJob | None:
        """Take the job that has waited longest, among students who have none running."""
        now = time.time()
        rows = self._database.run(
            "UPDATE jobs SET leased_until = ?1 + ?2 WHERE id = (SELECT id FROM jobs"
            " WHERE not_before <= ?1"
            " AND student NOT IN (SELECT student FROM jobs WHERE leased_until > ?1)"
            f" AND assignment IN {placeholders(assignments)}"
            " ORDER BY stage = 'regrade', turn + ? * (stage = 'feedback'), id LIMIT 1)"
            " RETURNING id, assignment, student, work, stage, failures",
            *(now, LEASE_SECONDS, *assignments, _CREDIT_HEAD_START),
        )
        return QueuedJob(*rows[0]) if rows else None

    def renew(self, jobs: Collection[QueuedJob]) -> None:
        for job in jobs:
            sql = "UPDATE jobs SET leased_until = ? WHERE id = ?"
            self._database.run(sql, time.time() + LEASE_SECONDS, job.id)

    def finish(self, job: QueuedJob, then: Stage | None = None) -> None:
        """End the job, and send its student to the back of the line."""
        with self._database.transaction():
            if self._database.run("DELETE FROM jobs WHERE id = ? RETURNING id", job.id) and then:
                self.add(job.assignment, job.student, job.work, then)
            self._send_to_back(job.student)

    def put_back(self, job: QueuedJob, *, wait: float = 0.0, failed: bool = False) -> None:
        with self._database.transaction():
            self._database.run(
                "UPDATE jobs SET leased_until = 0, not_before = ?, failures = failures + ?"
                " WHERE id = ?",
                *(time.time() + wait, failed, job.id),
            )
            self._send_to_back(job.student)

    def holds(self, assignment: str, work: str | None = None) -> bool:
        """Say whether there is a job for this work, or else for any on the assignment."""
        sql = "SELECT 1 FROM jobs WHERE assignment = ?1 AND (?2 IS NULL OR work = ?2) LIMIT 1"
        return bool(self._database.run(sql, assignment, work))

    def lengths(self) -> dict[str, int]:
        """Return how many jobs each assignment has, for those that have any."""
        return dict(self._database.run("SELECT assignment, count(*) FROM jobs GROUP BY 1"))

    def _send_to_back(self, student: str) -> None:
        self._database.run("UPDATE jobs SET turn = ? WHERE student = ?", time.time(), student)
