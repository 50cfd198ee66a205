"""Whether one student's grade and report may be sent, and whether they have arrived."""

from dataclasses import dataclass

from grader.gradebook.pushes import Push, PushLog
from grader.lms.api import AccountState, ReportFile
from grader.records.grade import Grade

RESUBMITTED = "submitted again since this was fetched. Pull and grade again"


def last_push(log: PushLog, now: AccountState) -> Push:
    """Return what we last sent for this attempt. A new attempt starts with no grade."""
    last = log.last(now.user)
    # Gradebooks of format 1 logged no attempt. There, a later attempt without a grade is new.
    is_current = last.attempt == now.attempt or (
        last.attempt is None and bool(now.entry or not now.attempt)
    )
    return last if is_current else Push()


@dataclass(frozen=True)
class GradeChange:
    state: AccountState  # When the change was planned.
    grade: Grade
    entry: str
    report: ReportFile | None
    overwrite: bool

    def describe(self) -> str:
        now = self.state
        if now.entry == self.entry:
            return f"{now.label}: stays {now.entry}, with a new report"
        return f"{now.label}: {now.entry or 'no grade'} -> {self.entry}"

    def report_for(self, now: AccountState, last: Push) -> ReportFile | None:
        """Return the report, unless it has arrived already."""
        # The logged report has arrived only if the grade that went with it has.
        arrived = last.report if now.entry == last.after else "", now.report
        return None if self.report and self.report.digest in arrived else self.report

    def has_arrived(self, now: AccountState, last: Push) -> bool:
        # An attempt that our grade has closed takes nothing more.
        return now.entry == self.entry and bool(now.closed or not self.report_for(now, last))

    def objection(self, now: AccountState, last: Push) -> str:
        """Say why nothing may be sent to the account as it is now, if so."""
        if now.closed or now.obstacle:
            return now.closed or now.obstacle
        if now.submitted_at != self.state.submitted_at:
            return RESUBMITTED
        if now.stamp not in ("", last.stamp):
            return (
                "A marker has saved something that the LMS does not let us read, and a grade "
                "would erase it. Use `grader export`, or push once it is released"
            )
        if now.entry in (self.entry, last.before, last.after):
            return ""
        if self.overwrite and now.entry == self.state.entry:
            return ""
        found = f"entered {now.entry}" if now.entry else "cleared the grade"
        return f"someone has {found} there, and we have {self.entry}. To replace it: --overwrite"
