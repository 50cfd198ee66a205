"""Remembering the requests and replies of test runs that passed, so as not to run the tests again.

Seeded tests that get the same replies make the same requests, and reach the same verdicts. So a
student's runner is asked what a remembered run asked, for as long as it replies as that one did.
It gets one request at a time, just as from the tests, since a later one may hold an earlier answer.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from grader.execution.faults import RunnerLost
from grader.execution.session import Session
from grader.records.result import Outcome
from grader.runner.failure import CRASH, Failure
from grader.runner.protocol import Invoke, Returned

_RUN_BYTES = 8 * 2**20
_ALL_BYTES = 64 * 2**20
_STEP_BYTES = 500  # What Python needs to hold one.
_MOST_REPLIES = 32  # To one request. Past that, the next student's is unlikely to be a repeat.
_encode = msgspec.msgpack.Encoder().encode


class _Request(NamedTuple):
    message: Invoke
    seconds: float | None  # If a test starts its clock here.


@dataclass(slots=True)
class _Step:
    """A point that passing runs have reached. It has a request, or else their outcomes."""

    request: _Request | None = None
    after: dict[bytes, _Step] = field(default_factory=dict)  # By the reply.
    outcomes: list[Outcome] | None = None


class Transcripts:
    """Those of one suite, whose verdicts must depend on nothing but the replies."""

    def __init__(self) -> None:
        self._first, self._room = _Step(), _ALL_BYTES

    def outcomes(self, session: Session, run_tests: Callable[[], list[Outcome]]) -> list[Outcome]:
        """Return what `run_tests` would. No call is made twice in one runner."""
        run, step = _Transcript(session), self._first
        while step.request and (following := step.after.get(run.ask_ahead(step.request))):
            step = following
        session.forget_findings()
        if step.outcomes:
            return list(step.outcomes)
        if len(step.after) >= _MOST_REPLIES or self._room <= 0:
            run.stop_noting()
        outcomes = run.serve(run_tests)
        if run.has_strayed:  # These tests do not repeat themselves, so none is remembered again.
            self._first, self._room = _Step(), 0
            session.close()
            return run_tests()
        if run.is_repeatable and all(outcome.status == "passed" for outcome in outcomes):
            self._remember(run.exchanges, outcomes)
        return outcomes

    def _remember(self, exchanges: list[tuple[_Request, bytes]], outcomes: list[Outcome]) -> None:
        step = self._first
        for request, reply in exchanges:
            step.request = request
            if reply not in step.after:
                step.after[reply] = _Step()
                self._room -= _size(request, reply)
            step = step.after[reply]
        step.outcomes = list(outcomes)


class _Transcript:
    """One student's run. The tests get the replies that came ahead of them, and then new ones."""

    def __init__(self, session: Session) -> None:
        self._session, self._connection = session, session.connection
        self._ahead: deque[tuple[_Request, Returned | RunnerLost]] = deque()
        self._room = _RUN_BYTES
        self.exchanges: list[tuple[_Request, bytes]] = []
        self.has_strayed = False

    @property
    def is_repeatable(self) -> bool:
        """Whether the exchanges are all that passed between the tests and the student's code."""
        return self._room > 0 and self._session.has_only_answered(self._connection)

    def stop_noting(self) -> None:
        self._room = 0

    def ask_ahead(self, request: _Request) -> bytes:
        self._session.allowance = request.seconds
        try:
            reply = self._session.invoke(request.message)
        except RunnerLost as lost:
            self._ahead.append((request, lost))
            return b""
        self._ahead.append((request, reply))
        return self._note(request, reply)

    def serve(self, run_tests: Callable[[], list[Outcome]]) -> list[Outcome]:
        objects = self._session.objects
        objects.invoke = self._invoke
        try:
            return run_tests()
        finally:
            objects.invoke = self._session.invoke
            self.has_strayed |= bool(self._ahead)

    def _invoke(self, message: Invoke) -> Returned:
        request = _Request(message, self._session.allowance)
        if not self._ahead:
            reply = self._session.invoke(message)
            self._note(request, reply)
            return reply
        if self.has_strayed or request != self._ahead[0][0]:
            self.has_strayed = True
            # This run will not count, so end it quickly.
            raise RunnerLost(Failure(CRASH))
        return self._session.invoke(message, self._ahead.popleft()[1])

    def _note(self, request: _Request, reply: Returned) -> bytes:
        """Return all of the reply that a test can see."""
        if self._room <= 0:
            return b""
        if reply.failure:
            reply = replace(reply, failure=replace(reply.failure, traceback=""))
        seen = _encode(reply)
        self.exchanges.append((request, seen))
        self._room -= _size(request, seen)
        return seen


def _size(request: _Request, reply: bytes) -> int:
    return _STEP_BYTES + len(request.message.arguments or b"") + len(reply)
