"""Deciding what a push would change."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from hashlib import sha256

from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.gradebook.pushes import PushLog
from grader.lms.accounts import EXCUSED, Skipped
from grader.lms.api import AccountState, AssignmentApi, ReportFile
from grader.lms.grade_change import RESUBMITTED, GradeChange, last_push
from grader.lms.matching import Matches, match
from grader.lms.outgoing import decide, general_notes, outgoing
from grader.lms.penalty_check import doubts_about, is_penalised
from grader.policy.people import People
from grader.records.grade import Grade
from grader.records.submission import Sender
from grader.reports.publish import student_report
from grader.reports.words import counted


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
    progress: Callable[[list[AccountState]], Iterable[AccountState]] = iter,
) -> PushPlan:
    grades = outgoing(book, assignment, unreviewed=unreviewed)
    if unknown := set(overwrite) - {grade.student for grade in grades}:
        raise GraderError(f'--overwrite: {assignment} has no student "{min(unknown)}".')
    plan = PushPlan(match(grades, api.states(), api.lms, book.roster()))
    if not plan.matches.pairs:
        examples = "".join(f"\n  {each.who}: {each.why}" for each in plan.matches.only_ours[:10])
        raise GraderError(
            f"{api.address}: no graded student was found.{examples}\n"
            "Is it the right assignment, and may this token see these students?"
        )
    if api.shares_grades:
        _include_team_mates(plan.matches)
    log = PushLog(book.database, api.address)
    attempts = People(book.roster(), book.attempts(assignment)).attempts
    doubts = doubts_about(plan.matches.pairs, book.outline(assignment).lateness, api.timing)
    groups: dict[str, list[GradeChange | Skipped]] = defaultdict(list)
    for listed in progress(list(plan.matches.pairs)):
        state, grade = api.in_full(listed), plan.matches.pairs[listed]
        outcome: GradeChange | Skipped
        entry = decide(grade, state, api, plan.notes)
        if isinstance(entry, Skipped):
            plan.skipped.append(outcome := entry)
        else:
            report = _report(book, grade) if api.takes_reports and entry != EXCUSED else None
            outcome = GradeChange(state, grade, entry, report, grade.student in overwrite)
            senders = [each.sender for each in attempts.get(grade.student, [])]
            why = _resubmitted(state, senders) or doubts.get(grade.student, "")
            if not why and not outcome.has_arrived(state, last := last_push(log, state)):
                why = outcome.objection(state, last)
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
            has_arrived = change.has_arrived(change.state, last_push(log, change.state))
            (plan.settled if has_arrived else plan.changes).append(change)
    plan.notes += general_notes(book, assignment, (each.grade for each in plan.changes))
    plan.notes += _notes(api, plan.changes) + api.notes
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
    if not times and 0 < len(senders) <= state.attempt:
        return RESUBMITTED  # A download has no times, but we hold fewer attempts than the LMS.
    seen = bool(ours & theirs) or any(t >= (state.submitted_at or t) for t in times)
    if seen or not (times or (ours and theirs)):
        return ""
    return RESUBMITTED


def _is_pulled(sender: Sender) -> bool:
    return sender.lms.get("lms") in ("canvas", "moodle")


def _notes(api: AssignmentApi, changes: list[GradeChange]) -> list[str]:
    notes = []
    late = [each.grade.late for each in changes if is_penalised(each.grade)]
    if api.due and any(each and each.due < api.due for each in late):
        notes.append(
            "Late penalties count from the deadline in assignment.yaml, which is earlier than "
            f"the due date in {api.lms.title()} ({api.due:%F %R %Z})."
        )
    seen = Counter(each.state.seen_when for each in changes)
    for when, count in seen.items():
        share = f" ({counted(count, 'student')} of {len(changes)})" if len(seen) > 1 else ""
        notes.append(f"Students see {when.value}{share}.")
    return notes
