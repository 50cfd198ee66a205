"""The objects that cross the wall as handles, as a runner keeps them."""

import itertools
from collections.abc import Callable
from typing import Any

from grader.runner.failure import sendable
from grader.runner.mocks import MOCK, JudgeMock
from grader.runner.operations import OPERATIONS, TENSORS
from grader.runner.protocol import GLOBAL, OPERATION
from grader.runner.substitutes import CallJudge, JudgeFunction
from grader.values.codec import Handle, decode, encode, encode_answer
from grader.values.pytorch.shared_tensors import is_shared
from grader.values.script import evaluate


class Handles:
    def __init__(self, find_global: Callable[[str], Any], call_judge: CallJudge) -> None:
        self._find_global, self._call_judge = find_global, call_judge
        self._objects: dict[str, Any] = {}  # By key.
        self._handles: dict[int, Handle] = {}  # By the object's id.
        self._keys = itertools.count()

    def encode(self, value: Any) -> bytes:
        return encode(value, self._export)

    def encode_answer(self, value: Any) -> bytes:
        return encode_answer(value, self._export)

    def decode(self, data: bytes) -> Any:
        return decode(data, self.resolve, exact=True)

    def export_for_test(self, value: Any) -> Handle:
        if is_shared(value):
            return Handle("runner", TENSORS.key_of(value), "Tensor")
        return self._export(value)

    def find(self, key: str) -> Any:
        if key in TENSORS.by_key:
            return TENSORS.by_key[key]
        if key.startswith(OPERATION):
            return OPERATIONS[key.removeprefix(OPERATION)]
        if key.startswith(GLOBAL):
            return self._find_global(key.removeprefix(GLOBAL))
        return self._objects[key]

    def resolve(self, handle: Handle) -> Any:
        if handle.owner.startswith("runner"):
            return self.find(handle.key)
        if handle.key not in self._objects:
            kind = JudgeMock if handle.parts == MOCK else JudgeFunction
            made: Callable[..., Any] = (
                evaluate(handle.label)
                if handle.owner == "source"
                else kind(self._call_judge, handle.key, handle.label)
            )
            self.keep(handle, made)
        return self._objects[handle.key]

    def keep(self, handle: Handle, value: Any) -> None:
        self._objects[handle.key] = value
        self._handles[id(value)] = handle

    def _export(self, value: Any) -> Handle:
        if id(value) not in self._handles:
            key, label = str(next(self._keys)), sendable(type(value).__name__)
            self.keep(Handle("runner callable" if callable(value) else "runner", key, label), value)
        return self._handles[id(value)]
