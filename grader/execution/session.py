"""A student's code, kept loaded in a runner that is replaced whenever it is lost."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping
from typing import Any

from msgspec.structs import replace

from grader.course.config import Limits
from grader.execution.callback_guard import CallbackGuard
from grader.execution.callbacks import Callbacks
from grader.execution.connection import Connection, broken_protocol
from grader.execution.faults import Fault, RunnerLost
from grader.execution.forkserver import ForkServer
from grader.execution.load_plan import LoadPlan
from grader.execution.loading import LoadProgress
from grader.execution.object_stand_in import is_student_object
from grader.execution.student_objects import StudentObjects
from grader.records.result import Isolation
from grader.runner.failure import TIMEOUT, UNSENDABLE, Failure, Obstacle
from grader.runner.protocol import (
    PLOTS,
    SUBSTITUTE,
    Answer,
    Answers,
    Ask,
    EditRuns,
    FromRunner,
    Invoke,
    Loaded,
    Returned,
    SetupFailed,
    TryEdits,
)
from grader.values.codec import Handle, Malformed, decode, encode_except

MESSAGE_BYTES = 2**20  # Besides what the instructor's own inputs and answers call for.
_LARGE_BYTES = 64 * 2**20  # A test may look at a whole data set, and a helper take a whole model.

# Answers for a failed exercise: it takes the name, the encoded arguments and the caller.
Substitute = Callable[[str, bytes, "Session"], Returned]


class Session:
    def __init__(
        self,
        server: ForkServer,
        plan: LoadPlan,
        limits: Limits,
        substitutes: Mapping[str, Substitute] | None = None,
    ) -> None:
        self._server, self._plan, self.limits = server, plan, limits
        self.substitutes = dict(substitutes or {})
        self._substitutes_called: set[str] = set()
        self.called_while_loading: list[str] = []  # Of the substitutes.
        self._met_in_judge: list[Obstacle] = []  # While answering a call of the runner's.
        self.first_arguments: dict[str, bytes] = {}  # Of each substitute, in the last `ask`.
        self.shows_operands = False  # Only where nothing is scored: it runs their code again.
        self.banned_use = ""  # Since `forget_findings`, like the next two.
        self.obstacles: list[Obstacle] = []
        self.last_failure: Failure | None = None
        self.asking = ""  # The exercise whose cases it is playing, if any.
        self.isolation: Isolation | None = None
        self._connection: Connection | None = None
        self._loaded: Loaded | None = None
        self.callbacks = Callbacks(self, CallbackGuard(server.settings))
        self.objects = StudentObjects(self)
        self._answer_bytes = 0
        self.allowance: float | None = None  # In seconds, if the next request starts a clock.

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """End the runner. The next question starts another."""
        if self._connection:
            self._connection.close()
        self._connection = self._loaded = None
        self.objects.forget()

    @property
    def connection(self) -> Connection:
        if self._connection is None:
            self.load()
        assert self._connection
        return self._connection

    def load(self, *, plots: bool = False) -> Loaded:
        """Load the code, leaving out each statement that has had to be killed."""
        plan = self._plan
        while self._loaded is None:
            if plan.hopeless:
                raise RunnerLost(plan.hopeless)
            progress = LoadProgress()
            try:
                self._loaded = self._start_runner(progress, plots and PLOTS not in plan.skip)
            except RunnerLost as lost:
                self.close()
                plan.note_kill(lost.failure, progress.place, is_overdue=progress.is_overdue)
        return self._loaded

    def try_load(self) -> Loaded | None:
        try:
            return self.load()
        except RunnerLost:
            return None

    def ask(
        self, batches: list[Ask], seconds: float, handles: Mapping[str, Any], answer_bytes: int
    ) -> Answers:
        """Return an answer for each case, up to and including the first that stopped the run."""
        gathered = Answers([])
        self._met_in_judge.clear()
        self.first_arguments = {}
        self.start_clock(seconds)
        self._answer_bytes = answer_bytes
        if self.substitutes:  # It may pass the inputs on.
            calls = (call for batch in batches for _, calls in batch.cases for call in calls)
            self._answer_bytes += 4 * sum(len(call.args) for call in calls)
        try:
            for batch in batches:
                self.asking = batch.name
                reply = self._exchange(batch, handles)
                if not isinstance(reply, Answers) or not _is_whole(reply, batch):
                    raise broken_protocol()
                if _stopped(reply.answers[-1]):  # An endless loop can end before the first poll.
                    self.connection.watchdog.check(waited=True)
                gathered.answers += reply.answers
                gathered.banned = gathered.banned or reply.banned
                gathered.obstacles = gathered.obstacles or reply.obstacles
                if _stopped(reply.answers[-1]):
                    break
        except RunnerLost as lost:
            gathered.answers.append(Answer([], lost.failure))
            self.close()
        self.asking = ""
        gathered.obstacles = [*gathered.obstacles, *self._met_in_judge]
        # Its threads may still be running, or its memory still be held.
        if any(a.failure and a.failure.kind in (TIMEOUT, "MemoryError") for a in gathered.answers):
            self.close()
        return gathered

    def try_edits(self, request: TryEdits, handles: Mapping[str, Any], room: int) -> EditRuns:
        self.start_clock(self.limits.cpu_seconds)
        self._answer_bytes = room
        if not isinstance(reply := self._exchange(request, handles), EditRuns):
            raise broken_protocol()
        return reply

    def take_substitutes_called(self) -> list[str]:
        """Return, in order, the substitutes that were called since the last time."""
        called, self._substitutes_called = self._substitutes_called, set()
        return [name for name in self.substitutes if name in called]

    def forget_findings(self) -> None:
        self.banned_use, self.last_failure, self.obstacles = "", None, []
        self._met_in_judge.clear()

    def start_clock(self, seconds: float) -> None:
        """Allow this much time from the next request on. Loading does not count."""
        self.allowance = seconds

    def invoke(self, request: Invoke, known: Returned | RunnerLost | None = None) -> Returned:
        """Use one of the student's objects. `known` is what came of it, if it was asked ahead."""
        try:
            reply = self._exchange(request, {}) if known is None else self._caught_up(known)
            if not isinstance(reply, Returned) or (reply.value is None) == (reply.failure is None):
                raise broken_protocol()
            if reply.failure and reply.failure.kind == TIMEOUT:
                raise RunnerLost(reply.failure)
        except RunnerLost:
            self.close()
            self.start_clock(self.limits.cpu_seconds)
            raise
        self.banned_use = self.banned_use or reply.banned
        self.obstacles = self.obstacles or [*reply.obstacles, *self._met_in_judge]
        self.last_failure = reply.failure or self.last_failure
        return reply

    def is_using(self, connection: Connection | None) -> bool:
        return connection is not None and connection is self._connection

    def may_import(self, module: str) -> bool:
        """Say whether the code may reach a module. To import any other would waste its time."""
        package, request = module.partition(".")[0], self._plan.request
        return (
            package in sys.stdlib_module_names
            or any(package in source for _, source in request.cells)
            or any(package.encode() in content for content in request.files.values())
        )

    def has_only_answered(self, connection: Connection) -> bool:
        """Return whether that runner is still the one in use, and has had nothing to call back."""
        return self.is_using(connection) and not self.callbacks.granted

    def _caught_up(self, known: Returned | RunnerLost) -> Returned:
        if isinstance(known, RunnerLost):
            raise known
        self.allowance = None  # That clock was started when the request was sent.
        if self._connection:
            self._connection.watchdog.overlook_own_time()
        return known

    def _exchange(self, request: Ask | TryEdits | Invoke, handles: Mapping[str, Any]) -> FromRunner:
        connection = self.connection
        self.callbacks.granted.update(handles)
        seconds, self.allowance = self.allowance, None
        if seconds is not None:
            connection.watchdog.allow(seconds)
        connection.send(replace(request, seconds=seconds))
        limit = MESSAGE_BYTES + self._plan.request.output_limit + self._answer_bytes
        is_for_test = isinstance(request, Invoke) and request.for_test
        return connection.receive(limit + _LARGE_BYTES * (is_for_test or self._sends_models()))

    def _sends_models(self) -> bool:
        return bool(self.substitutes) and "torch" in self._plan.preload

    def encode(self, value: object) -> bytes:
        """Encode for this runner, which may then call any callable in the value."""
        encoded = encode_except(value, self.export, _stays_here, exact=True)
        self._answer_bytes = max(self._answer_bytes, 4 * len(encoded))
        return encoded

    def decode(self, data: bytes) -> Any:
        return decode(data, self.resolve)

    def _start_runner(self, progress: LoadProgress, plots: bool) -> Loaded:
        plan, limits = self._plan, self.limits
        self.callbacks.granted.clear()
        connection = self._connection = Connection(self._server, plan.preload, limits, self._serve)
        self.isolation = connection.runner.isolation
        watchdog = connection.watchdog
        watchdog.given_files = 2 * len(plan.request.files)
        watchdog.given_bytes = sum(map(len, plan.request.files.values()))
        connection.send(
            replace(
                plan.request,
                substitutes=list(self.substitutes),
                skip=plan.skip,
                definitions_only=plan.definitions_only,
                plots=plots,
                operands=self.shows_operands,
            )
        )
        match progress.follow(connection, plan, 3 * limits.load_seconds + limits.cpu_seconds):
            case Loaded() as loaded:
                plan.note_load(loaded, watchdog.spent)
                called = self._substitutes_called
                self.called_while_loading = [name for name in self.substitutes if name in called]
                return loaded
            case SetupFailed(reason) if progress.place is None:
                raise Fault(f"a runner could not be set up: {reason}")
        raise broken_protocol()

    def _serve(self, request: Invoke) -> Returned:
        """Answer a call that the runner made. It gets no attribute of ours."""
        name = request.key.removeprefix(SUBSTITUTE)
        if request.attribute is not None or request.arguments is None:
            raise broken_protocol()
        if name != request.key and name in self.substitutes:
            self._substitutes_called.add(name)
            self.first_arguments.setdefault(name, request.arguments)
            reply = self.substitutes[name](name, request.arguments, self)
        else:
            reply = self.callbacks.answer(request.key, request.arguments)
        if reply.failure and reply.failure.obstacle:
            self._met_in_judge[:] = [reply.failure.obstacle]
        return reply

    def export(self, value: Any) -> Handle:
        return self.objects.handle_of(value) or self.callbacks.grant(value)

    def resolve(self, handle: Handle) -> Any:
        if handle.owner.startswith("runner"):
            return self.objects.resolve(handle)
        if handle.key.startswith(SUBSTITUTE):  # Passed on as an argument, such as a loss.
            return lambda *args, **kwargs: self.unwrap(
                self._serve(Invoke(handle.key, arguments=self.encode((args, kwargs))))
            )
        return self.callbacks.granted[handle.key]

    def unwrap(self, reply: Returned) -> Any:
        """Return the value in a reply, or raise the exception."""
        if reply.value is None:
            assert reply.failure
            raise reply.failure.as_exception()
        try:
            return self.decode(reply.value)
        except Malformed as error:
            raise RunnerLost(Failure(UNSENDABLE, str(error))) from None


def _stopped(answer: Answer) -> bool:
    return answer.failure is not None and answer.failure.kind == TIMEOUT


def _is_whole(reply: Answers, batch: Ask) -> bool:
    given, asked = len(reply.answers), len(batch.cases)
    return given == asked or (0 < given < asked and _stopped(reply.answers[-1]))


def _stays_here(value: object) -> bool:
    """A `MagicMock` is to be called, though it would also pass for an iterator."""
    return callable(value) or is_student_object(value)
