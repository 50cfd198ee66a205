"""What `grader pull` and `grader push` need of one LMS's API."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, Protocol

from grader.lms.accounts import Account
from grader.lms.choosing import Candidate
from grader.lms.http import Connection
from grader.records.submission import Sender


class RemoteFile(NamedTuple):
    path: str
    url: str
    size: int


class RemoteAttempt(NamedTuple):
    sender: Sender
    files: list[RemoteFile]


class Report(NamedTuple):
    html: bytes
    digest: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Standing(Account):
    """An account, as it stood when it was last read."""

    user: str
    submitted_at: datetime | None
    deducts_lateness: bool  # The LMS would take points off whatever we send.
    report: str = ""  # The digest of its newest report, where the LMS shows that.


class Remote(Protocol):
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
        self, connection: Connection, course: int, choose: Callable[[list[Candidate]], Candidate]
    ) -> None: ...

    def attempts(self) -> list[RemoteAttempt]: ...

    def download(self, file: RemoteFile) -> bytes: ...

    def standings(self) -> list[Standing]: ...

    def refresh(self, standing: Standing) -> Standing: ...

    def post(self, standing: Standing, entry: str, report: Report | None, *, ours: bool) -> None:
        """Send once. With `ours`, feedback that cannot be read may be replaced."""
