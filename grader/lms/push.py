"""Carrying out a push, so that it can stop at any point and be run again."""

import fcntl
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.pushes import Push, PushLog
from grader.lms.accounts import Skipped
from grader.lms.api import AccountState, AssignmentApi, ReportFile
from grader.lms.grade_change import GradeChange, last_push
from grader.lms.http import MAX_LOST_IN_A_ROW, ReplyLost, RequestRefused, pause
from grader.lms.push_plan import PushPlan

ROUNDS = 3


@dataclass
class PushSummary:
    confirmed: int = 0
    failed: list[Skipped] = field(default_factory=list)


@contextmanager
def only_push(book: Gradebook) -> Iterator[None]:
    """Lock out other pushes, since two at once would post every comment twice."""
    with (book.out / ".push.lock").open("a") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise GraderError(f"{book.out}: another push is running. Wait for it.") from None
        yield


def push(
    book: Gradebook,
    api: AssignmentApi,
    plan: PushPlan,
    progress: Callable[[list[GradeChange]], Iterable[GradeChange]] = iter,
) -> PushSummary:
    log, pushed = PushLog(book.database, api.address), PushSummary()
    with book.database.transaction():
        for change in plan.settled:
            _confirm(log, change)
    waiting = plan.changes
    # A request whose reply was lost may still be running, so it is not repeated at once.
    for round_ in range(ROUNDS):
        if not waiting:
            break
        if round_:
            pause(round_ + 1)
        sent = _send_all(api, log, progress(waiting), pushed)
        waiting = _read_back(api, log, sent, pushed) if sent else []
    for change in waiting:
        why = f"{change.entry} was sent {ROUNDS} times, but it is not there when read back"
        pushed.failed.append(Skipped(change.state.label, why))
    return pushed


def _send_all(
    api: AssignmentApi, log: PushLog, changes: Iterable[GradeChange], pushed: PushSummary
) -> list[GradeChange]:
    """Send each change once, and return those that may have arrived."""
    sent, lost = [], 0
    for change in changes:
        try:
            _send(api, log, change)
            lost = 0
        except RequestRefused as refusal:
            pushed.failed.append(Skipped(change.state.label, str(refusal)))
            continue
        except ReplyLost as error:
            if (lost := lost + 1) == MAX_LOST_IN_A_ROW:
                raise GraderError(f"{error} Push again later: nothing is sent twice.") from None
        sent.append(change)
    return sent


def _send(api: AssignmentApi, log: PushLog, change: GradeChange) -> None:
    # Minutes may have passed since the plan was made, and an earlier try may have arrived.
    now = api.refresh(change.state)
    last = last_push(log, now)
    if change.has_arrived(now, last):
        return
    if objection := change.objection(now, last):
        raise RequestRefused(objection)
    report = change.report_for(now, last)
    if api.may_ignore_points:  # A report must not arrive without its grade.
        _post(api, log, now, change, None)
        now = replace(now, entry=change.entry)
    _post(api, log, now, change, report)


def _post(
    api: AssignmentApi,
    log: PushLog,
    now: AccountState,
    change: GradeChange,
    report: ReportFile | None,
) -> None:
    """Log the request before it is sent, so that what it leaves is known as ours."""
    last, student = last_push(log, now), change.grade.student
    digest = report.digest if report else last.report
    # If the reply is lost and the LMS does not list reports, a changed grade is the only proof.
    is_proven_by_grade = now.report is None and now.entry != change.entry
    intent = Push(
        before=now.entry,
        after=change.entry,
        report=digest if is_proven_by_grade else last.report,
        attempt=now.attempt,
        stamp=last.stamp,
    )
    log.save(now.user, student, intent)
    try:
        stamp = api.post(now, change.entry, report)
    except RequestRefused:
        log.save(now.user, student, last)
        raise
    log.save(now.user, student, intent._replace(report=digest, stamp=stamp))


def _read_back(
    api: AssignmentApi, log: PushLog, sent: list[GradeChange], pushed: PushSummary
) -> list[GradeChange]:
    """Count what has arrived, and return the rest."""
    states = {each.user: each for each in api.states()}
    missing = []
    for change in sent:
        now = states.get(change.state.user)
        if now and (now.attempt, now.entry) != (change.state.attempt, change.entry):
            now = api.refresh(change.state)  # The list omits some grades, as of a closed attempt.
        if now and change.has_arrived(now, last_push(log, now)):
            _confirm(log, change)
            pushed.confirmed += 1
        else:
            missing.append(change)
    return missing


def _confirm(log: PushLog, change: GradeChange) -> None:
    state, digest = change.state, change.report.digest if change.report else ""
    confirmed = Push(change.entry, change.entry, digest, state.attempt, last_push(log, state).stamp)
    log.save(state.user, change.grade.student, confirmed)
