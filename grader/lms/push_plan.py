"""Deciding what a push would change."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from hashlib import sha256

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.pushes import Push, PushLog
from grader.lms.accounts import EXCUSED, Skipped
from grader.lms.api import AccountState, AssignmentApi, ReportFile
from grader.lms.matching import Matches, match
from grader.lms.outgoing import decide, general_notes, is_penalised, outgoing
from grader.policy.people import People
from grader.records.grade import Grade
from grader.records.submission import Sender
from grader.reports.publish import student_report


@dataclass(frozen=True)
class GradeChange:
    state: AccountState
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
        # Our record counts only if the grade that went with it was saved. A lost reply leaves
        # no record, but then the LMS shows the comment.
        arrived = last.report if now.entry == last.after else "", now.report
        return None if self.report and self.report.digest in arrived else self.report

    def conflict(self, now: AccountState, last: Push) -> str:
        """Say why `now` is somebody else's to keep, if it is."""
        if now.entry in (self.entry, last.before, last.after):
            return ""
        if self.overwrite and now.entry == self.state.entry:
            return ""
        found = f"entered {now.entry}" if now.entry else "cleared the grade"
        return f"someone has {found} there, and we have {self.entry}. To replace it: --overwrite"


@dataclass
class PushPlan:
    matches: Matches[AccountState]
    changes: list[GradeChange] = field(default_factory=list)
    settled: list[GradeChange] = field(default_factory=list)  # The LMS has them already.
    skipped: list[Skipped] = field(default_factory=list)  # There is nothing to send.
    held: list[Skipped] = field(default_factory=list)  # The instructor must decide.
    notes: list[str] = field(default_factory=list)


def plan_push(
    book: Gradebook,
    assignment: str,
    api: AssignmentApi,
    *,
    unreviewed: bool,
    overwrite: Collection[str] = (),
) -> PushPlan:
    grades = outgoing(book, assignment, unreviewed=unreviewed)
    if unknown := set(overwrite) - {grade.student for grade in grades}:
        raise GraderError(f'--overwrite: {assignment} has no student "{min(unknown)}".')
    plan = PushPlan(match(grades, api.states(), api.lms, book.roster()))
    if api.shares_grades:
        _include_team_mates(plan.matches)
    log = PushLog(book.database, api.address)
    attempts = People(book.roster(), book.attempts(assignment)).attempts
    groups: dict[str, list[GradeChange | Skipped]] = defaultdict(list)
    for state, grade in plan.matches.pairs.items():
        outcome: GradeChange | Skipped
        entry = decide(grade, state, api, plan.notes)
        if isinstance(entry, Skipped):
            plan.skipped.append(outcome := entry)
        else:
            report = _report(book, grade) if api.takes_reports and entry != EXCUSED else None
            outcome = GradeChange(state, grade, entry, report, grade.student in overwrite)
            senders = [each.sender for each in attempts.get(grade.student, [])]
            why = (
                _resubmitted(state, senders)
                or _penalised_twice(state, grade)
                or outcome.conflict(state, log.last(state.user))
            )
            if why:
                plan.held.append(outcome := Skipped(f"{state.label}, id {grade.student}", why))
        together = state.group if api.shares_grades else ""
        groups[together or f"user {state.user}"].append(outcome)

    for members in groups.values():
        changes = [each for each in members if isinstance(each, GradeChange)]
        if len(changes) < len(members) or len({each.entry for each in changes}) > 1:
            why = "the group shares one grade there, but its members' differ or one is left alone"
            plan.held += [Skipped(each.state.label, why) for each in changes]
            continue
        for change in changes:
            now = change.state
            is_due = now.entry != change.entry or change.report_for(now, log.last(now.user))
            (plan.changes if is_due else plan.settled).append(change)
    plan.notes += general_notes(book, assignment, (each.grade for each in plan.changes))
    plan.notes += api.notes
    return plan


def _include_team_mates(matches: Matches[AccountState]) -> None:
    """A download names one member of each group, and the others need the report too."""
    by_group = {each.group: grade for each, grade in matches.pairs.items() if each.group}
    matches.pairs |= {e: by_group[e.group] for e in matches.only_theirs if e.group in by_group}
    matches.only_theirs = [each for each in matches.only_theirs if each not in matches.pairs]


def _report(book: Gradebook, grade: Grade) -> ReportFile | None:
    if not grade.work:
        return None
    html = student_report(book, grade).encode(errors="replace")
    return ReportFile(html, sha256(html).hexdigest()[:10])


def _resubmitted(state: AccountState, senders: list[Sender]) -> str:
    times = [s.submitted_at for s in senders if s.submitted_at and _is_pulled(s)]
    ours = {each.lms["attachment"] for each in senders if "attachment" in each.lms}
    theirs = {value for kind, value in state.ids if kind == "attachment"}
    seen = bool(ours & theirs) or any(t >= (state.submitted_at or t) for t in times)
    if seen or not (times or (ours and theirs)):
        return ""
    return "submitted again since this was fetched. Pull and grade again"


def _is_pulled(sender: Sender) -> bool:
    return sender.lms.get("lms") in ("canvas", "moodle")


def _penalised_twice(state: AccountState, grade: Grade) -> str:
    if not (state.deducts_lateness and is_penalised(grade)):
        return ""
    return (
        "our late penalty is taken off, and the LMS would deduct its own. Turn that off, or "
        "remove the penalty from assignment.yaml"
    )
