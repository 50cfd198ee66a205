"""The judge's callables that one runner has been given, and its calls to them."""

from functools import partial
from typing import TYPE_CHECKING, Any

from grader.execution.callback_guard import CallbackGuard, Refused
from grader.execution.connection import broken_protocol
from grader.execution.copies import source_of_copy
from grader.execution.faults import Fault
from grader.execution.mocks import is_mock, use_mock
from grader.execution.object_stand_in import is_student_object
from grader.runner.failure import Failure, Obstacle, builtin_class, sendable
from grader.runner.mocks import MOCK
from grader.runner.observed_call import ObservedCall
from grader.runner.protocol import Returned
from grader.values.codec import Handle

if TYPE_CHECKING:
    from grader.execution.session import Session


class Callbacks:
    def __init__(self, session: "Session", guard: CallbackGuard) -> None:
        self._session, self._guard = session, guard
        self.granted: dict[str, Any] = {}  # By key. The runner may call nothing else.
        self.has_answered = False
        self.failures = 0  # How often one has raised.

    def grant(self, value: Any) -> Handle:
        key = next((key for key, known in self.granted.items() if known is value), None)
        self.granted[key := key or f"granted/{len(self.granted)}"] = value
        if source := source_of_copy(value):
            return Handle("source", key, source)
        if not callable(value):
            raise TypeError(f"a {type(value).__name__} cannot be sent to the student's code")
        if is_mock(value):
            return Handle("judge", key, "mock", MOCK)
        label = "function" if is_student_object(value) else getattr(value, "__name__", "")
        return Handle("judge", key, label)

    def answer(self, key: str, arguments: bytes) -> Returned:
        """The reply to an exception holds none of our frames."""
        if key not in self.granted:
            raise broken_protocol()
        self.has_answered = True
        session, function = self._session, self.granted[key]
        call = ObservedCall(session.export, shares_tensors=False)
        try:
            args, kwargs = session.decode(arguments)
            if is_student_object(function):  # Its own runner works out any gradients.
                return Returned(session.encode(function(*args, **kwargs)))
            with self._guard.guarding():
                called = partial(use_mock, function) if is_mock(function) else function
                value = session.encode(call.run(called, args, kwargs))
            return Returned(value, effects=call.changes(None))
        except Fault:
            raise
        except Exception as error:
            self.failures += 1
            kind = builtin_class(error)
            message = sendable(str(error)[:500])
            obstacle = Obstacle("refusal", message) if isinstance(error, Refused) else None
            failure = Failure(kind, message, builtin=kind, obstacle=obstacle)
            return Returned(None, failure, effects=call.changes(error))
