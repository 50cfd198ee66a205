"""Deciding what a push would change."""

import time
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
from grader.lms.manifest import SOURCE
from grader.lms.matching import Matches, match
from grader.lms.outgoing import decide, general_notes, held_back, nobody_matched, outgoing
from grader.lms.penalty_check import doubts_about, is_penalised
from grader.policy.grades import GradeCalculator
from grader.records.grade import Grade
from grader.reports.publish import student_reports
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
    is_named: bool = False,
    overwrite: Collection[str] = (),
    progress: Callable[[list[AccountState]], Iterable[AccountState]] = iter,
) -> PushPlan:
    """`is_named` says that the instructor chose the LMS's assignment, and we did not guess it."""
    grading = GradeCalculator(book, assignment)
    grades = outgoing(grading, unreviewed=unreviewed)
    if unknown := set(overwrite) - {grade.student for grade in grades}:
        raise GraderError(f'--overwrite: {assignment} has no student "{min(unknown)}".')
    sources = {grade.sender.lms.get(SOURCE, "") for grade in grades} - {""}
    if sources and api.address not in sources and not is_named:
        raise GraderError(
            f'The work was pulled from {min(sources)}, but "{api.title}" is at {api.address}. '
            "Nothing was sent. Name the assignment that you mean with --lms-assignment."
        )
    plan = PushPlan(match(grades, api.states(), api.lms, grading.people.roster))
    if not plan.matches.pairs:
        advice = "Is it the right assignment, and may this token see these students?"
        raise nobody_matched(api.address, plan.matches.only_ours, advice)
    if api.shares_grades:
        _include_team_mates(plan)
    log, page_of = PushLog(book.database, api.address), student_reports(book, grading.outline)
    doubts = doubts_about(plan.matches.pairs, grading.deadlines.rules, api.timing)
    team_of = grading.people.representative
    outdated = {
        team_of(grade.student)
        for state, grade in plan.matches.pairs.items()
        if _has_newer_work(state, grading, grade.student)
    }

    def change_for(state: AccountState, grade: Grade) -> GradeChange | None:
        """Return what to send, or else enter in the plan why nothing is sent."""
        if isinstance(entry := decide(grade, state, api, plan.notes), Skipped):
            plan.skipped.append(entry)
            return None
        has_report = api.takes_reports and grade.work and entry != EXCUSED
        report = _report_file(page_of(grade)) if has_report else None
        change = GradeChange(state, grade, entry, report, grade.student in overwrite)
        is_outdated = team_of(grade.student) in outdated
        why = RESUBMITTED if is_outdated else doubts.get(grade.student)
        if not why and not change.has_arrived(state, last := last_push(log, state)):
            why = change.objection(state, last)
        if why:
            plan.held.append(held_back(state, grade, why))
        return None if why else change

    together: dict[str, list[GradeChange | None]] = defaultdict(list)
    for listed in progress(list(plan.matches.pairs)):
        state = api.in_full(listed)
        key = state.group if api.shares_grades and state.group else f"user {state.user}"
        together[key].append(change_for(state, plan.matches.pairs[listed]))
    for members in together.values():
        _add_together(plan, log, members)
    plan.notes += general_notes(grading, (each.grade for each in plan.changes))
    plan.notes += _notes(api, plan.changes) + api.notes
    return plan


def _add_together(plan: PushPlan, log: PushLog, members: list[GradeChange | None]) -> None:
    """Plan the changes of all who share one grade in the LMS, or of none of them."""
    changes = [each for each in members if each]
    if len(changes) < len(members) or len({each.entry for each in changes}) > 1:
        why = "the group shares one grade there, but its members' differ or one is left alone"
        plan.held += [Skipped(each.state.label, why) for each in changes]
        return
    for change in changes:
        has_arrived = change.has_arrived(change.state, last_push(log, change.state))
        (plan.settled if has_arrived else plan.changes).append(change)


def _include_team_mates(plan: PushPlan) -> None:
    """A download names one member of each group, and the others need the report too."""
    matches = plan.matches
    by_group = {each.group: grade for each, grade in matches.pairs.items() if each.group}
    mates = {each: by_group[each.group] for each in matches.only_theirs if each.group in by_group}
    matches.pairs |= mates
    matches.only_theirs = [each for each in matches.only_theirs if each not in mates]
    excused = {each.group for each, grade in mates.items() if grade.excused}
    for state in [each for each in matches.pairs if each.group in excused]:
        why = "the group's work came under one member, who is excused. Pull and grade again"
        plan.held.append(held_back(state, matches.pairs.pop(state), why))


def _report_file(page: str) -> ReportFile:
    html = page.encode(errors="replace")
    return ReportFile(html, sha256(html).hexdigest()[:10])


def _has_newer_work(state: AccountState, grading: GradeCalculator, student: str) -> bool:
    """Say whether the LMS holds an attempt that is none of ours, by its files, time or number."""
    team = grading.people.teammates(student)
    attempts = [each for mate in team for each in grading.history(mate)]
    from_lms = [each for each in attempts if each.sender.lms.get("lms") in ("canvas", "moodle")]
    ours = {each.sender.lms.get("attachment") for each in from_lms} - {None}
    theirs = {value for kind, value in state.ids if kind == "attachment"}
    sent = state.submitted_at
    if ours & theirs:
        return False
    if times := [each.sender.submitted_at for each in from_lms if each.sender.submitted_at]:
        return bool(sent and max(times) < sent)
    # A download has no times, but it cannot hold what was sent after we took it in.
    arrived = max(filter(None, (each.arrived for each in from_lms)), default=None)
    came_later = arrived and sent and arrived < sent.timestamp() <= time.time()
    has_more_attempts = 0 < len(grading.history(student)) <= state.attempt
    return bool(came_later or has_more_attempts or (ours and theirs))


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
