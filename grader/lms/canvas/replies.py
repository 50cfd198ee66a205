"""The parts of Canvas's replies that we use, under Canvas's field names."""

from datetime import datetime

from msgspec import UNSET, Struct, UnsetType, field


class CanvasAssignment(Struct):
    id: int
    name: str
    points_possible: float | None = None
    grading_type: str = "points"
    due_at: datetime | None = None
    group_category_id: int | None = None
    grade_group_students_individually: bool | None = False
    anonymize_students: bool = False
    post_manually: bool = False


class CanvasUser(Struct):
    name: str | None = None
    login_id: str | None = None
    sis_user_id: str | None = None
    email: str | None = None


class CanvasGroup(Struct):
    id: int | None = None


class CanvasAttachment(Struct):
    id: int
    display_name: str
    size: int = 0
    url: str = ""


class CanvasComment(Struct):
    comment: str | None = None


class CanvasAttempt(Struct, kw_only=True):
    attempt: int | None = None  # From 1.
    submitted_at: datetime | None = None
    attachments: list[CanvasAttachment] | None = None


class CanvasSubmission(CanvasAttempt, kw_only=True):
    id: int = 0
    user_id: int
    score: float | None = None
    grader_id: int | UnsetType | None = UNSET  # Null where the policy for missing work set `score`.
    points_deducted: float | None = None
    posted_at: datetime | None = None
    excused: bool | None = None
    late: bool = True
    late_policy_status: str | None = None  # As a teacher has set it by hand.
    cached_due_date: datetime | UnsetType | None = UNSET  # This student's, after any override.
    user: CanvasUser = field(default_factory=CanvasUser)
    group: CanvasGroup | None = None
    submission_comments: list[CanvasComment] = []
    submission_history: list[CanvasAttempt] = []


class CanvasAnonymousId(Struct):
    id: int
    anonymous_id: str | None = None
