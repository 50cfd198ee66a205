"""The judge's side of the tensors that a test shares with a student's code."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from grader.execution.faults import RunnerLost
from grader.execution.object_stand_in import StudentObject, is_student_object
from grader.runner.failure import UNSENDABLE, Failure
from grader.runner.protocol import Invoke, Returned
from grader.values.codec import Handle
from grader.values.pytorch.shared_tensors import SharedTensors, is_shared

if TYPE_CHECKING:
    from grader.execution.student_objects import StudentObjects


class TensorsOfTests:
    def __init__(self, objects: StudentObjects, room: int) -> None:
        """`room` is the runner's memory. It keeps what it shares, so it cannot share more."""
        self._objects, self._room = objects, room
        self.shared = SharedTensors(self._backward, room)
        self._optimisers: dict[Any, Any] = {}  # The runner's copy of each holds its state.

    def forget(self) -> None:
        self.shared.restore()
        self.shared, self._optimisers = SharedTensors(self._backward, self._room), {}

    def as_sent(self, value: Any) -> Any:
        """Put stand-ins in the place of shared tensors, and of the objects that hold some."""
        kind, torch = type(value), sys.modules["torch"]
        if kind in (list, tuple):
            return kind(map(self.as_sent, value))
        if kind is dict:
            return {key: self.as_sent(item) for key, item in value.items()}
        if is_shared(value):
            return StudentObject(self._objects, Handle("runner", self.shared.key_of(value), ""))
        if is_student_object(value):
            return value
        if isinstance(value, torch.optim.Optimizer):
            if value not in self._optimisers:
                self._optimisers[value] = self._copy_of(value)
            return self._optimisers[value]
        return self._copy_of(value) if isinstance(value, torch.nn.Module) else value

    def with_news(self, request: Invoke) -> Invoke:
        tracks = sys.modules["torch"].is_grad_enabled()
        return replace(request, tensors=self.shared.news(), tracks_gradients=tracks)

    def take_in(self, reply: Returned) -> None:
        try:
            if reply.effects and reply.effects.tensors:
                self.shared.take_in(reply.effects.tensors)
        except MemoryError:
            raise RunnerLost(Failure("MemoryError")) from None
        except Exception:  # PyTorch refuses bad parts in many ways.
            raise RunnerLost(Failure(UNSENDABLE, "it holds a malformed tensor")) from None

    def _copy_of(self, value: Any) -> Any:
        data = self.shared.pickled(value)
        return value if data is None else self._objects.apply("unpickled", (data,), {})

    def _backward(self, key: str, sources: list[str], upstream: Any) -> Any:
        return self._objects.apply("gradients", (key, sources, upstream), {})
