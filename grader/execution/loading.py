"""Following a runner from statement to statement while it loads a student's code."""

from grader.execution.connection import Connection
from grader.execution.faults import RunnerLost
from grader.execution.load_plan import LoadPlan
from grader.runner.failure import TIMEOUT, Failure
from grader.runner.protocol import Exhausted, FromRunner, Running

_REPLY_BYTES = 8 * 2**20


class LoadProgress:
    """If the runner is lost, this says where."""

    def __init__(self) -> None:
        self.place: str | None = None  # Of the latest statement that it announced.
        self.is_overdue = False

    def follow(self, connection: Connection, plan: LoadPlan, deadline: float) -> FromRunner:
        """Return the message that ends the load. Each statement gets a clock of its own."""
        request, watchdog = plan.request, connection.watchdog
        room = _REPLY_BYTES + request.output_limit + sum(request.variable_bytes.values())
        while isinstance(message := connection.receive(room), Running):
            self.place = message.place[:300]
            if watchdog.spent > deadline:
                self.is_overdue = True
                raise RunnerLost(Failure(TIMEOUT))
            watchdog.allow(request.seconds_for(self.place))
        if isinstance(message, Exhausted):
            raise RunnerLost(Failure("MemoryError"))
        return message
