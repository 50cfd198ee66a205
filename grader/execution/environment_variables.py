"""Making the environment variables that a test sets reach the runner."""

import os

from grader.execution.connection import Connection
from grader.execution.session import Session


class EnvironmentVariables:
    """Only what differs from the start is sent, since the judge's own may hold secrets."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._raw = vars(os.environ)["_data"]  # Far quicker to compare before each call.
        self._at_start, self._seen = dict(self._raw), dict(self._raw)
        self._set: dict[bytes, bytes] = {}
        self._sent: dict[bytes, bytes] = {}
        self._runner: Connection | None = None

    def send(self) -> None:
        if self._raw != self._seen:
            self._seen = dict(self._raw)
            changed = sorted(self._seen.items() - self._at_start.items())
            self._set = {name: value for name, value in changed if not name.startswith(b"PYTEST_")}
        there = self._sent if self._session.is_using(self._runner) else {}
        if there != self._set:
            self._runner, self._sent = self._session.connection, self._set
            self._session.objects.apply("set variables", (self._set,), {})
