"""Answering a student's calls to a failed exercise with the reference.

Their arguments are untrusted, so the reference runs in a confined runner of its own.
"""

from collections.abc import Callable, Iterator
from types import FunctionType

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise
from grader.execution.faults import RunnerLost
from grader.execution.session import Session
from grader.runner.failure import OF_AN_UNUSABLE_OBJECT, Failure, Obstacle
from grader.runner.protocol import (
    CALLER,
    GLOBAL,
    PLUMBING,
    ClassOutline,
    Invoke,
    MethodKind,
    Returned,
)
from grader.values.address import Address
from grader.values.codec import Malformed, holds_handles

_REMEMBERED_BYTES = 64 * 2**20


def class_outlines(assignment: Assignment) -> dict[str, ClassOutline]:
    exercises = [each for each in assignment.exercises if isinstance(each, Exercise)]
    graded_apart = [getattr(each.reference, "__func__", each.reference) for each in exercises]

    def methods_of(kind: type) -> Iterator[tuple[str, MethodKind]]:
        if hasattr(kind, "save_for_backward"):  # Only PyTorch calls an autograd function's own.
            yield "apply", "static"
            return
        for name, member in vars(kind).items():
            function = getattr(member, "fget", getattr(member, "__func__", member))
            is_private = name.startswith("_") and not name.endswith("__")
            is_method = isinstance(function, FunctionType) and function not in graded_apart
            if is_method and not is_private and name not in PLUMBING:
                wrapped: MethodKind = "property" if isinstance(member, property) else "static"
                yield name, "plain" if function is member else wrapped

    def address_of(base: type) -> Address:
        is_own = assignment.home.owns(base.__module__)
        return (
            assignment.home.address_of(base) if is_own else Address(base.__module__, base.__name__)
        )

    return {
        each.name: ClassOutline(list(map(address_of, kind.__bases__)), dict(methods_of(kind)))
        for each in exercises
        if isinstance(kind := each.reference, type)
    }


def of_own_design(assignment: Assignment) -> list[Address]:
    """Return the classes of method exercises whose `__init__` students write, ungraded."""
    home, exercises = assignment.home, [e for e in assignment.exercises if isinstance(e, Exercise)]
    graded = [each.reference for each in exercises]

    def is_up_to_students(kind: type) -> bool:
        made_by = vars(kind).get("__init__")
        is_written = made_by and home.owns(kind.__module__) and not home.is_given(made_by)
        return bool(is_written) and made_by not in graded and kind not in graded

    owners = {each.address.subject: each.subject for each in exercises if each.address.method}
    return [at for at, kind in owners.items() if any(map(is_up_to_students, kind.__mro__))]


class ReferenceSession(Session):
    """While it answers a student's call, it may call back."""

    caller: Session | None = None
    has_called_back = False  # From then on it may hold what a student's code returned.

    def _sends_models(self) -> bool:
        return True

    def _serve(self, request: Invoke) -> Returned:
        if request.key != CALLER or not self.caller or request.arguments is None:
            return super()._serve(request)
        self.has_called_back = True
        caller = self.caller
        reply = caller.invoke(Invoke(CALLER, None, _passed_on(request.arguments, self, caller)))
        if reply.value is None:
            self.callbacks.failures += 1
            return Returned(None, reply.failure)
        return Returned(_passed_on(reply.value, caller, self))


class ReferenceCalls:
    """Classmates pass the same arguments, so most calls are answered from memory."""

    def __init__(self, start: Callable[[], ReferenceSession]) -> None:
        self._start = start
        self._session: ReferenceSession | None = None
        self._known: dict[tuple[str, str, bytes], Returned] = {}
        self._room = _REMEMBERED_BYTES
        self._depth = 0

    def __call__(self, name: str, arguments: bytes, caller: Session) -> Returned:
        if known := self._known.get((name, caller.asking, arguments)):
            return known
        reference = self.session()
        self._depth += 1
        try:
            return self._relay(name, arguments, caller, reference)
        except Malformed as error:
            return _refusal(str(error))
        finally:
            self._depth -= 1

    def session(self) -> ReferenceSession:
        self._session = self._session or self._start()
        return self._session

    def close(self) -> None:
        """End the reference's runner, so that none serves two students."""
        if self._session:
            self._session.close()
        self._session = None

    def _relay(
        self, name: str, arguments: bytes, caller: Session, reference: ReferenceSession
    ) -> Returned:
        if self._depth == 1:
            reference.start_clock(reference.limits.cpu_seconds)
        caller.connection.watchdog.helpers[:] = [reference.connection.runner.pid]
        passed = _passed_on(arguments, caller, reference)
        reference.caller = caller
        failed_before = reference.callbacks.failures
        try:
            reply = reference.invoke(Invoke(GLOBAL + name, None, passed, during=caller.asking))
        except RunnerLost as lost:
            # The call is the student's, and so is its end. The reference's frames are not.
            raise RunnerLost(Failure(lost.failure.kind, lost.failure.message)) from None
        if reply.value is None:
            assert reply.failure
            kind = reply.failure.builtin
            # An error in a function that the student passed is theirs, whoever calls it.
            is_passed = reply.failure.is_from_input or reference.callbacks.failures > failed_before
            is_ours = kind in OF_AN_UNUSABLE_OBJECT and not is_passed
            obstacle = Obstacle("helper", name) if is_ours else None
            failure = Failure(kind, reply.failure.message, builtin=kind, obstacle=obstacle)
            return Returned(None, failure)
        answer = Returned(_passed_on(reply.value, reference, caller))
        is_data = not (holds_handles(arguments) or holds_handles(reply.value))
        size = len(arguments) + len(reply.value) + 300
        if is_data and not reference.has_called_back and size < self._room:
            self._known[name, caller.asking, arguments] = answer
            self._room -= size
        return answer


def _passed_on(data: bytes, sender: Session, receiver: Session) -> bytes:
    return receiver.encode(sender.decode(data)) if holds_handles(data) else data


def _refusal(reason: str) -> Returned:
    return Returned(None, Failure("ValueError", reason, builtin="ValueError"))
