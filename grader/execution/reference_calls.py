"""Answering a student's calls to a failed exercise with the reference.

Their arguments are untrusted, so the reference runs in a confined runner of its own.
"""

from collections.abc import Callable
from types import FunctionType

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise
from grader.execution.faults import RunnerLost
from grader.execution.session import MESSAGE_BYTES, Session
from grader.runner.protocol import GLOBAL, Failure, Invoke, Obstacle, Returned
from grader.values.codec import Malformed, holds_handles

_REMEMBERED_BYTES = 64 * 2**20
# What the reference raises for what did not reach it whole, such as an optimiser or a `.grad`.
_OF_AN_UNUSABLE_OBJECT = "AttributeError", "TypeError"
# Python and the grader call these of their own accord, so they stay the student's.
_PLUMBING = {
    *("__new__", "__del__", "__init_subclass__", "__repr__", "__eq__", "__hash__"),
    *("__getattr__", "__getattribute__", "__setattr__", "__delattr__"),
}


def replaceable_methods(assignment: Assignment) -> dict[str, list[str]]:
    """Return, for each exercise that is a class, the methods that the reference can answer for."""
    exercises = [each for each in assignment.exercises if isinstance(each, Exercise)]
    graded_apart = [getattr(each.reference, "__func__", each.reference) for each in exercises]

    def is_replaceable(kind: type, name: str, member: object) -> bool:
        function = (
            member.fget if isinstance(member, property) else getattr(member, "__func__", member)
        )
        if name == "__init__" and hasattr(kind, "load_state_dict"):
            return False  # A network's layers must be made in the runner that trains them.
        is_private = name.startswith("_") and not name.endswith("__")
        if is_private or name in _PLUMBING or not isinstance(function, FunctionType):
            return False
        return function not in graded_apart

    return {
        each.name: [name for name, m in vars(kind).items() if is_replaceable(kind, name, m)]
        for each in exercises
        if isinstance(kind := each.reference, type)
    }


class ReferenceCalls:
    """Classmates pass the same arguments, so most calls are answered from memory."""

    def __init__(self, start: Callable[[], Session]) -> None:
        self._start = start
        self._session: Session | None = None
        self._known: dict[tuple[str, str, bytes], Returned] = {}
        self._room = _REMEMBERED_BYTES
        self._depth = 0

    def __call__(self, name: str, arguments: bytes, caller: Session) -> Returned:
        if known := self._known.get((name, caller.asking, arguments)):
            return known
        if len(arguments) > MESSAGE_BYTES:
            return _refusal("the arguments are too large")
        reference = self.session()
        self._depth += 1
        try:
            return self._relay(name, arguments, caller, reference)
        except Malformed as error:
            return _refusal(str(error))
        finally:
            self._depth -= 1

    def session(self) -> Session:
        self._session = self._session or self._start()
        return self._session

    def close(self) -> None:
        """End the reference's runner, so that none serves two students."""
        if self._session:
            self._session.close()
        self._session = None

    def _relay(self, name: str, arguments: bytes, caller: Session, reference: Session) -> Returned:
        is_data = not holds_handles(arguments)
        if self._depth == 1:
            reference.start_clock(reference.limits.cpu_seconds)
        caller.connection.watchdog.helpers[:] = [reference.connection.runner.pid]
        passed = arguments if is_data else reference.encode(caller.decode(arguments))
        failed_before = reference.failed_callbacks
        try:
            reply = reference.invoke(Invoke(GLOBAL + name, None, passed, during=caller.asking))
        except RunnerLost as lost:
            # The call is the student's, and so is its end. The reference's frames are not.
            raise RunnerLost(Failure(lost.failure.kind, lost.failure.message)) from None
        if reply.value is None:
            assert reply.failure
            kind = reply.failure.builtin
            # An error in a function that the student passed is theirs, whoever calls it.
            is_ours = kind in _OF_AN_UNUSABLE_OBJECT and reference.failed_callbacks == failed_before
            obstacle = Obstacle("helper", name) if is_ours else None
            failure = Failure(kind, reply.failure.message, builtin=kind, obstacle=obstacle)
            return Returned(None, failure)
        if holds_handles(reply.value):
            return Returned(caller.encode(reference.decode(reply.value)))
        answer = Returned(reply.value)
        size = len(arguments) + len(reply.value) + 300
        if is_data and size < self._room:
            self._known[name, caller.asking, arguments] = answer
            self._room -= size
        return answer


def _refusal(reason: str) -> Returned:
    return Returned(None, Failure("ValueError", reason, builtin="ValueError"))
