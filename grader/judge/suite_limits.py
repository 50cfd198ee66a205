"""Giving plain pytest tests room over the time that the reference takes on them."""

from contextlib import closing

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.config import Limits
from grader.course.fingerprint import digest, fingerprints
from grader.course.loading.usage import Usage
from grader.execution.room import with_room
from grader.execution.runners import Runners
from grader.judge.suite import run_suite

_LONGEST_REFERENCE_SECONDS = 120


def limits_for_suite(assignment: Assignment, runners: Runners) -> Limits:
    """Run the tests on the reference. Their total time stands for that of the slowest."""
    limits = assignment.course.config.limits
    if limits.cpu_seconds != Limits().cpu_seconds:
        return limits
    with closing(session := runners.reference()):
        usual, session.limits = (
            session.limits,
            replace(limits, cpu_seconds=_LONGEST_REFERENCE_SECONDS),
        )
        watchdog = session.connection.watchdog
        before = watchdog.spent
        run_suite(assignment, session)
        session.limits = usual
    key = digest("tests", fingerprints(assignment).credit)
    return with_room(limits, Usage(), Usage(watchdog.spent - before), key)
