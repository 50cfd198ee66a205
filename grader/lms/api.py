"""What `grader pull` and `grader push` need of one LMS's API."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

from grader.lms.accounts import Account
from grader.lms.choosing import GradedActivity
from grader.lms.http import LmsConnection
from grader.records.submission import Sender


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


@dataclass(frozen=True, eq=False, kw_only=True)
class AccountState(Account):
    """An account, as it stood when it was last read."""

    user: str
    submitted_at: datetime | None
    deducts_lateness: bool  # The LMS would take points off whatever we send.
    report: str = ""  # The digest of its newest report, where the LMS shows that.


class AssignmentApi(Protocol):
    """One assignment in an LMS."""

    lms: str
    title: str
    address: str
    maximum: float
    notes: list[str]  # What in its settings the instructor should know before a push.
    takes_excusals: bool
    takes_reports: bool
    caps_scores: bool
    shares_grades: bool  # A grade for one member of a group goes to all of them.

    def __init__(
        self,
        connection: LmsConnection,
        course: int,
        choose: Callable[[list[GradedActivity]], GradedActivity],
    ) -> None: ...

    def attempts(self) -> list[ListedAttempt]: ...

    def download(self, file: ListedFile) -> bytes: ...

    def states(self) -> list[AccountState]: ...

    def refresh(self, state: AccountState) -> AccountState: ...

    def post(
        self, state: AccountState, entry: str, report: ReportFile | None, *, ours: bool
    ) -> None:
        """Send once. With `ours`, feedback that cannot be read may be replaced."""
