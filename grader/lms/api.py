"""What `grader pull` and `grader push` need of one LMS's API."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from enum import Enum
from typing import NamedTuple, Protocol

from grader.lms.accounts import Account, Skipped
from grader.lms.choosing import GradedActivity
from grader.lms.http import LmsConnection
from grader.lms.penalty_check import LmsTiming
from grader.records.submission import Sender

Chooser = Callable[[list[GradedActivity]], GradedActivity]


class ListedFile(NamedTuple):
    path: str
    url: str
    size: int


class ListedAttempt(NamedTuple):
    sender: Sender
    files: list[ListedFile]


class ReportFile(NamedTuple):
    html: bytes
    digest: str


class SeenWhen(Enum):
    """When a student will see a grade that is pushed now. The value completes "Students see"."""

    AT_ONCE = "each grade as soon as it is pushed"
    UNLESS_HIDDEN = "each grade once it is pushed, unless you have hidden it in the gradebook"
    POSTED = "nothing until you post the grades"
    RELEASED = "nothing until you release the grades"
    REVEALED = "no grade until you reveal their identities"
    UNHIDDEN = "nothing while the grade is hidden in the gradebook"


@dataclass(frozen=True, eq=False, kw_only=True)
class AccountState(Account):
    """An account, as it was when it was last read."""

    user: str
    submitted_at: datetime | None
    seen_when: SeenWhen = SeenWhen.AT_ONCE
    attempt: int = 0  # Which one `entry` is for, where each attempt has a grade of its own.
    report: str | None = None  # The digest of its newest report. None if the LMS cannot say.
    obstacle: str = ""  # Why a grade must not be sent until the instructor has acted.
    # Identifies the last save, where a grade would replace feedback that we cannot read.
    stamp: str = ""


class AssignmentApi(Protocol):
    """One assignment in an LMS."""

    lms: str
    title: str
    address: str
    maximum: float
    due: datetime | None  # For students who have no date of their own.
    notes: list[str]  # What in its settings the instructor should know before a push.
    takes_excusals: bool
    takes_reports: bool
    caps_scores: bool
    shares_grades: bool  # A grade for one member of a group goes to all of them.

    def __init__(self, connection: LmsConnection, course: int, choose: Chooser) -> None: ...

    @property
    def may_ignore_points(self) -> bool:
        """Say whether the LMS may silently drop a score, as Moodle does under a rubric.

        While it may, `post` must be given no report, and raises if the score was dropped.
        """

    def attempts(self, deadline: datetime | None) -> list[ListedAttempt | Skipped]:
        """List the submitted work. What came after our `deadline` has its extension."""

    def download(self, file: ListedFile) -> bytes: ...

    def states(self) -> list[AccountState]:
        """List the class. Raise GraderError if the assignment cannot take a push at all."""

    def in_full(self, state: AccountState) -> AccountState:
        """Add what the LMS tells only about one student at a time."""

    def refresh(self, state: AccountState) -> AccountState:
        """Read the same attempt again, in full."""

    def timing(self, state: AccountState) -> LmsTiming: ...

    def post(self, state: AccountState, entry: str, report: ReportFile | None) -> str:
        """Send once, right after `refresh`. Return the account's new `stamp`."""
