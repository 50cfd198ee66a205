"""A runner that is given a notebook a few cells at a time, so that tests can come between them."""

from typing import Any

from grader.execution.connection import broken_protocol
from grader.execution.faults import Fault, RunnerLost
from grader.execution.loading import LoadProgress
from grader.execution.session import Session
from grader.runner.failure import TIMEOUT, Failure
from grader.runner.protocol import Invoke, Loaded, Returned, RunOn


class SteppingSession(Session):
    """It starts with no code. A lost runner is not replaced, as its state is gone too."""

    lost: RunnerLost | Fault | None = None

    def run_on(self, request: RunOn) -> Loaded:
        """Run these cells. A statement that has to be killed is left out by the next session."""
        plan, connection, progress = self._plan, self.connection, LoadProgress()
        connection.watchdog.allow(plan.request.statement_seconds)
        deadline = connection.watchdog.spent + 3 * self.limits.load_seconds
        try:
            connection.send(request)
            if not isinstance(loaded := progress.follow(connection, plan, deadline), Loaded):
                raise broken_protocol()
        except RunnerLost as lost:
            self.close()
            if not progress.place or progress.place in plan.skip:
                plan.hopeless = lost.failure
            plan.skip[progress.place or ""] = lost.failure
            raise
        plan.skip |= dict.fromkeys(loaded.timed_out[:100], Failure(TIMEOUT))
        return loaded

    def invoke(self, request: Invoke, *args: Any, **kwargs: Any) -> Returned:
        if self.lost:
            raise self.lost
        try:
            return super().invoke(request, *args, **kwargs)
        except (RunnerLost, Fault) as lost:
            self.lost = lost  # A test's bare `except` may swallow it.
            raise
