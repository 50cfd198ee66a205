"""An assignment in Canvas, through its REST API."""

import re
from datetime import datetime
from functools import cached_property
from typing import Any

from msgspec import UNSET

from grader.lms.accounts import EXCUSED, Skipped
from grader.lms.api import AccountState, Chooser, ListedAttempt, ListedFile, ReportFile, SeenWhen
from grader.lms.canvas.client import CanvasClient, NotFound
from grader.lms.canvas.replies import (
    CanvasAnonymousId,
    CanvasAssignment,
    CanvasAttempt,
    CanvasSubmission,
)
from grader.lms.choosing import GradedActivity
from grader.lms.http import LmsConnection, RequestRefused, typed
from grader.lms.penalty_check import LmsTiming
from grader.records.submission import Sender
from grader.reports.words import points

_COMMENT = "Your autograder report is attached. Download it and open it in a browser. [report {}]"
_DIGEST = re.compile(r"\[report (\w+)\]")
_INCLUDE = ["user", "group", "submission_comments"]


class CanvasApi:
    lms = "canvas"
    takes_excusals = True
    takes_reports = True
    caps_scores = False
    may_ignore_points = False

    def __init__(self, connection: LmsConnection, course: int, choose: Chooser) -> None:
        self._client = CanvasClient(connection)
        self._course = f"courses/{course}"
        self._submissions: dict[str, CanvasSubmission] = {}  # By user, as last read.
        # By default, a teacher is given the latest of all the students' due dates.
        listed = self._client.pages(
            f"{self._course}/assignments", CanvasAssignment, override_assignment_dates=False
        )
        graded = {
            GradedActivity.numbered(each.name, each.id): each
            for each in listed
            if each.points_possible and each.grading_type not in ("pass_fail", "not_graded")
        }
        self._assignment = chosen = graded[choose(list(graded))]
        self._path = f"{self._course}/assignments/{chosen.id}"
        self.title = chosen.name
        self.address = f"{connection.url}/{self._path}"
        self.maximum = chosen.points_possible or 0.0
        self.shares_grades = bool(
            chosen.group_category_id and not chosen.grade_group_students_individually
        )
        self.due = chosen.due_at
        self.notes: list[str] = []

    def attempts(self, deadline: datetime | None) -> list[ListedAttempt | Skipped]:
        include = ["user", "group", "submission_history"]
        return [
            ListedAttempt(
                self._sender(submission, attempt),
                [ListedFile(a.display_name, a.url, a.size) for a in attempt.attachments or []],
            )
            for submission in self._client.pages(
                f"{self._path}/submissions", CanvasSubmission, include=include
            )
            for attempt in {
                each.submitted_at: each for each in [*submission.submission_history, submission]
            }.values()
            if attempt.submitted_at
        ]

    def download(self, file: ListedFile) -> bytes:
        if not file.url:
            raise RequestRefused("Canvas gives no address for it")
        return self._client.download(file.url, file.size)

    def states(self) -> list[AccountState]:
        listed = self._client.pages(f"{self._path}/submissions", CanvasSubmission, include=_INCLUDE)
        # A list that shifts between pages can name a student twice.
        return list({each.user_id: self._state(each) for each in listed}.values())

    def in_full(self, state: AccountState) -> AccountState:
        return state

    def refresh(self, state: AccountState) -> AccountState:
        path = f"{self._path}/submissions/{state.user}"
        return self._state(
            typed(self._client.call("GET", path, include=_INCLUDE), CanvasSubmission)
        )

    def timing(self, state: AccountState) -> LmsTiming:
        submission = self._submissions[state.user]
        return LmsTiming(
            sent=state.submitted_at,
            is_late=submission.late,
            knows_due=True,
            own_due=self._extension(submission),
            deducts=submission.late and self._has_late_policy,
        )

    def post(self, state: AccountState, entry: str, report: ReportFile | None) -> str:
        path = f"{self._path}/submissions/{state.user}"
        change: dict[str, Any] = {}
        if entry != state.entry:
            change["submission"] = {"excuse": True} if entry == EXCUSED else {"posted_grade": entry}
            change["prefer_points_over_scheme"] = True
        if report:
            file = self._client.upload(f"{path}/comments/files", "report.html", report.html)
            change["comment"] = {"text_comment": _COMMENT.format(report.digest), "file_ids": [file]}
            # Without its number, the comment is filed under the first attempt.
            if attempt := self._submissions[state.user].attempt:
                change["comment"]["attempt"] = attempt
        self._client.call("PUT", path, **change)
        return ""

    def _extension(self, submission: CanvasSubmission) -> datetime | None:
        due = submission.cached_due_date
        if submission.late_policy_status in ("none", "extended"):
            return submission.submitted_at  # A teacher has declared it on time.
        if due is UNSET or _minute(due) == _minute(self.due):
            return None
        return due or submission.submitted_at  # An override can remove the due date.

    def _sender(self, submission: CanvasSubmission, attempt: CanvasAttempt) -> Sender:
        user = submission.user
        lms = {"lms": self.lms, "user": str(submission.user_id)}
        if submission.group and submission.group.id:
            lms["group"] = str(submission.group.id)
        student, name = lms["user"], user.name
        if self._assignment.anonymize_students:
            student, name = f"anon_{self._aliases.get(submission.id) or submission.id}", None
        else:
            known = {"login": user.login_id, "sis": user.sis_user_id, "email": user.email}
            lms |= {kind: value for kind, value in known.items() if value}
        return Sender(student, name, attempt.submitted_at, lms, self._extension(submission))

    def _state(self, submission: CanvasSubmission) -> AccountState:
        self._submissions[str(submission.user_id)] = submission
        user, alias = submission.user, self._aliases.get(submission.id)
        ids = {"user": str(submission.user_id), "anonymous": alias, "email": user.email}
        ids |= {"login": user.login_id, "sis": user.sis_user_id, "full name": user.name}
        files = [("attachment", str(each.id)) for each in submission.attachments or []]
        entry = EXCUSED if submission.excused else ""
        if submission.score is not None and submission.grader_id is not None and not entry:
            entry = points(submission.score + (submission.points_deducted or 0))
        group = submission.group.id if submission.group and self.shares_grades else None
        comments = " ".join(each.comment or "" for each in submission.submission_comments)
        anonymous = self._assignment.anonymize_students
        is_hidden = self._assignment.post_manually and not submission.posted_at
        return AccountState(
            user=str(submission.user_id),
            label=f"anon_{alias or submission.id}" if anonymous else f"{user.name} ({ids['user']})",
            ids=[*((kind, value) for kind, value in ids.items() if value), *files],
            entry=entry,
            group=str(group or ""),
            submitted_at=submission.submitted_at,
            seen_when=SeenWhen.POSTED if is_hidden else SeenWhen.AT_ONCE,
            report=next(reversed(_DIGEST.findall(comments)), ""),
        )

    @cached_property
    def _aliases(self) -> dict[int, str | None]:
        if not self._assignment.anonymize_students:
            return {}
        listed = self._client.pages(
            f"{self._path}/submissions", CanvasAnonymousId, anonymize_user_id=True
        )
        return {each.id: each.anonymous_id for each in listed}

    @cached_property
    def _has_late_policy(self) -> bool:
        try:
            reply = self._client.call("GET", f"{self._course}/late_policy")
        except RequestRefused as refusal:  # Assume a policy, unless Canvas says there is none.
            return not isinstance(refusal, NotFound)
        return bool(reply.get("late_policy", reply).get("late_submission_deduction_enabled"))


def _minute(time: datetime | None) -> datetime | None:
    return time.replace(second=0, microsecond=0) if time else None
