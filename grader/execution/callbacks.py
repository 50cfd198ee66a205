"""The judge's callables that one runner has been given, and its calls to them."""

from collections.abc import Callable
from typing import Any

from grader.execution.connection import broken_protocol
from grader.execution.copies import source_of_copy
from grader.execution.faults import Fault
from grader.execution.mocks import is_mock, use_mock
from grader.execution.object_stand_in import is_student_object
from grader.runner.failure import Failure, builtin_class, sendable
from grader.runner.mocks import MOCK
from grader.runner.protocol import Returned
from grader.values.codec import Handle
from grader.values.pytorch.gradients import answer_remote


class Callbacks:
    def __init__(self, encode: Callable[[Any], bytes], decode: Callable[[bytes], Any]) -> None:
        self._encode, self._decode = encode, decode
        self.granted: dict[str, Any] = {}  # By key. The runner may call nothing else.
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
        try:
            args, kwargs = self._decode(arguments)
            function = self.granted[key]
            if is_mock(function):
                return Returned(self._encode(use_mock(function, args, kwargs)))
            if is_student_object(function):  # Its own runner works out any gradients.
                return Returned(self._encode(function(*args, **kwargs)))
            return Returned(self._encode(answer_remote(function, args, kwargs)))
        except Fault:
            raise
        except Exception as error:
            self.failures += 1
            kind = builtin_class(error)
            return Returned(None, Failure(kind, sendable(str(error)[:500]), builtin=kind))
