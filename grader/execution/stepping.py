"""A runner that is given a notebook a few cells at a time, so that tests can come between them."""

from typing import Any

from grader.execution.connection import broken_protocol
from grader.execution.faults import Fault, RunnerLost
from grader.execution.session import Session
from grader.runner.failure import TIMEOUT, Failure
from grader.runner.protocol import Exhausted, Invoke, Loaded, Returned, Running, RunOn

_REPLY_BYTES = 8 * 2**20


class SteppingSession(Session):
    """It starts with no code. A lost runner is not replaced, as its state is gone too."""

    lost: RunnerLost | Fault | None = None

    def run_on(self, request: RunOn) -> Loaded:
        """Run these cells. A statement that has to be killed is left out by the next session."""
        plan, connection, place = self._plan, self.connection, ""
        connection.watchdog.allow(plan.request.statement_seconds)
        deadline = connection.watchdog.spent + 3 * self.limits.load_seconds
        try:
            connection.send(request)
            while True:
                match connection.receive(_REPLY_BYTES + plan.request.output_limit):
                    case Running(place):
                        if connection.watchdog.spent > deadline:
                            raise RunnerLost(Failure(TIMEOUT))
                        connection.watchdog.allow(plan.request.statement_seconds)
                    case Loaded() as loaded:
                        plan.skip |= dict.fromkeys(loaded.timed_out[:100], Failure(TIMEOUT))
                        return loaded
                    case Exhausted():
                        raise RunnerLost(Failure("MemoryError"))
                    case _:
                        raise broken_protocol()
        except RunnerLost as lost:
            self.close()
            if not place or place[:300] in plan.skip:
                plan.hopeless = lost.failure
            plan.skip[place[:300]] = lost.failure
            raise

    def invoke(self, request: Invoke, *args: Any, **kwargs: Any) -> Returned:
        if self.lost:
            raise self.lost
        try:
            return super().invoke(request, *args, **kwargs)
        except (RunnerLost, Fault) as lost:
            self.lost = lost  # A test's bare `except` may swallow it.
            raise
