"""Reading what markers have saved in Moodle, so that a push destroys none of it."""

import re
from dataclasses import replace
from functools import cached_property

from grader.lms.api import AccountState, SeenWhen
from grader.lms.http import RequestRefused
from grader.lms.moodle.client import MoodleClient
from grader.lms.moodle.participants import Participants
from grader.lms.moodle.replies import (
    MoodleAssignment,
    MoodleFeedback,
    MoodleFlags,
    MoodleGrade,
    MoodleGradebookItem,
    MoodleGradeReport,
    MoodleModuleReply,
    MoodleStatus,
)
from grader.lms.moodle.wording import NOT_SUBMITTED
from grader.reports.words import points

REPORT = "/feedback.html"  # As in the feedback ZIP, so that either replaces the other.
_NEVER_NOTIFIED = 2
_SHOWN_POINTS = re.compile(r"(\d+)(?:[.,](\d+))?(?:&nbsp;| )/")


class MoodleMarking:
    def __init__(
        self, client: MoodleClient, assignment: MoodleAssignment, participants: Participants
    ) -> None:
        self._client = client
        self._assignment = assignment
        self._participants = participants
        self._grades: dict[tuple[int, int], MoodleGrade] = {}  # By user and attempt.
        self._newest = 0  # The time of the last change among those that were listed.
        self._flags: dict[int, MoodleFlags] = {}
        self.feedback: dict[int, MoodleFeedback] = {}  # By user, as `in_full` last read it.

    def read_grades(self, *, only_changes: bool = False) -> None:
        since = self._newest if only_changes else 0
        grades = self._client.records("get_grades", self._assignment.id, since=since).grades
        self._grades |= {(each.userid, each.attemptnumber): each for each in grades}
        self._newest = max((each.timemodified for each in grades), default=since)
        if self._assignment.markingworkflow:
            flags = self._client.records("get_user_flags", self._assignment.id).userflags
            self._flags = {each.userid: each for each in flags}

    def entry(self, user: int, attempt: int) -> str:
        record = self._grades.get((user, attempt))
        return "" if record is None or record.points is None else points(record.points)

    def workflow_state(self, user: int) -> str:
        return (self._flags[user].workflowstate or "") if user in self._flags else ""

    def is_unreleased(self, user: int) -> bool:
        """Say whether the workflow hides the feedback, as it does even from markers."""
        return self._assignment.markingworkflow and self.workflow_state(user) != "released"

    def stamp(self, user: int, attempt: int) -> str:
        """Identify the last save, or return nothing if nobody has saved anything."""
        record = self._grades.get((user, attempt))
        # Files that a marker uploads in bulk leave no trace but a pending notification.
        mailed = self._flags[user].mailed if user in self._flags else _NEVER_NOTIFIED
        if record is None or (record.grader <= 0 and mailed == _NEVER_NOTIFIED):
            return ""
        return f"{record.grader} {record.timemodified} {mailed}"

    @cached_property
    def has_grading_form(self) -> bool | None:
        """Whether a rubric or marking guide sets the grade. Only editing teachers are told."""
        found = self._client.read_if_allowed(
            "core_course_get_course_module", MoodleModuleReply, cmid=self._assignment.cmid
        )
        areas = found.cm.advancedgrading if found else None
        return None if areas is None else any(area.method for area in areas)

    def in_full(self, state: AccountState) -> AccountState:
        user = int(state.user)
        status = self._status(user)
        is_readable = status is not None and not self.is_unreleased(user)
        status = status or MoodleStatus()
        self.feedback[user] = status.feedback or MoodleFeedback()
        # The list of grades lacks earlier attempts, and students who joined their group late.
        self._grades |= {(user, each.attemptnumber): each for each in status.grades}
        state = replace(state, entry=self.entry(user, state.attempt))

        if (latest := status.submission) and latest.attemptnumber > state.attempt:
            return replace(state, closed=NOT_SUBMITTED["reopened"])
        if latest:
            closed = NOT_SUBMITTED.get(latest.status, "")
            state = replace(state, closed=closed, submitted_at=latest.submitted_at)
        item = self._gradebook_item(user)
        return replace(
            state,
            closed=state.closed or _set_in_gradebook(item, status),
            obstacle=state.obstacle or self._obstacle(state),
            stamp="" if is_readable else self.stamp(user, state.attempt),
            seen_when=self._seen_when(user, item),
        )

    def _obstacle(self, state: AccountState) -> str:
        user, assignment = int(state.user), self._assignment
        feedback = self.feedback[user]
        if self._participants.joined_late(user) and (
            assignment.is_blind or self.is_unreleased(user)
        ):
            return (
                "joined the group after it had submitted, and Moodle does not let us read their "
                "grade until students can see it. Use `grader export`"
            )
        if assignment.reopens_groups and (
            feedback.comment or any(file.path != REPORT for file in feedback.files)
        ):
            return (
                "a grade must go to the whole group at once here, and would replace a marker's "
                "comment or files. Enter it in Moodle"
            )
        # Saving points where a rubric is in use blanks the grade. Moodle writes a grade with
        # fixed spaces only where there is no rubric.
        shown = feedback.gradefordisplay
        may_be_rubric = "&nbsp;/" not in shown if shown else assignment.is_blind
        if state.entry and may_be_rubric and self.has_grading_form is None:
            return (
                "the grade there may come from a rubric, which a push would blank. Use an editing "
                "teacher's token, or `grader export`"
            )
        return ""

    def _seen_when(self, user: int, item: MoodleGradebookItem | None) -> SeenWhen:
        if self.is_unreleased(user):
            return SeenWhen.RELEASED
        if self._assignment.is_blind:
            return SeenWhen.REVEALED
        if item is None:
            return SeenWhen.UNLESS_HIDDEN
        return SeenWhen.UNHIDDEN if item.gradeishidden else SeenWhen.AT_ONCE

    def _status(self, user: int) -> MoodleStatus | None:
        about = {"assignid": self._assignment.id, "userid": user}
        try:
            return self._client.read("mod_assign_get_submission_status", MoodleStatus, **about)
        except RequestRefused:
            return None

    def _gradebook_item(self, user: int) -> MoodleGradebookItem | None:
        about = {"courseid": self._assignment.course, "userid": user}
        report = self._client.read_if_allowed(
            "gradereport_user_get_grade_items", MoodleGradeReport, **about
        )
        items = (item for each in report.usergrades for item in each.gradeitems) if report else ()
        return next((item for item in items if item.cmid == self._assignment.cmid), None)


def _set_in_gradebook(item: MoodleGradebookItem | None, status: MoodleStatus) -> str:
    """Say so if the gradebook overrules the assignment. Moodle then ignores any grade we save."""
    if item:
        is_set, grade = item.gradeisoverridden or item.gradeislocked, item.graderaw
    elif shown := _SHOWN_POINTS.match((status.feedback and status.feedback.gradefordisplay) or ""):
        # Without the gradebook, the sign is a displayed grade that no attempt has.
        grade, rounding = float(f"{shown[1]}.{shown[2] or 0}"), 10 ** -len(shown[2] or "")
        saved = (each.points for each in status.grades)
        is_set = not any(each is not None and abs(each - grade) < rounding for each in saved)
    else:
        return ""
    if not is_set:
        return ""
    value = "the grade" if grade is None else points(grade)
    return f"{value} was entered or locked in Moodle's gradebook, and can be changed only there"
