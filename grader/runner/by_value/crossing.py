"""The objects of one call, which both sides number alike."""

import io
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from grader.runner.by_value.classes import Lineage, Remote, SharedClasses, StudentsClasses
from grader.runner.by_value.forms import FORMS, is_array, is_sendable, pickled
from grader.values import generators
from grader.values.calls import content_of

Row = tuple[str, Lineage | None, Any]  # An object's form, class and state.
Table = dict[int, Row]
Packed = tuple[Any, Table]  # In the value and in a state, `[7]` stands for object 7.

_SCALARS = frozenset({type(None), bool, int, float, str, bytes})


class Crossing:
    def __init__(self, classes: SharedClasses, *, is_caller: bool) -> None:
        self._classes, self._is_caller = classes, is_caller
        self._is_students = isinstance(classes, StudentsClasses)
        self.objects: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}  # By `id`.
        self._forms: dict[int, tuple[str, Lineage | None]] = {}
        self._ready: dict[int, Any] = {}  # The states of pickled and remote objects.
        self._as_known: dict[int, bytes] = {}  # The states that the other side has.

    def packed(self, value: Any) -> Packed:
        """Return the value with each object that is new to the other side, or may have changed."""
        packed, table, number = self._pack(value), {}, 0
        while number < len(self.objects):  # A state may refer to further objects.
            name, lineage = self._forms[number]
            if number not in self._as_known or self._content(number) != self._as_known[number]:
                state = self._ready[number] if number in self._ready else self._state(number)
                table[number] = name, lineage, state
            number += 1
        return packed, table

    def unpacked(self, packed: Any, table: Table) -> Any:
        def unpack(part: Any) -> Any:
            if type(part) is tuple:
                return tuple(each if type(each) in _SCALARS else unpack(each) for each in part)
            return self._object(part[0], table, unpack) if type(part) is list else part

        filling = [(unpack([number]), table[number]) for number in sorted(table, reverse=True)]
        for value, (name, _, state) in sorted(filling, key=lambda p: FORMS[p[1][0]].turn(p[0])):
            FORMS[name].fill(value, state, unpack)
        if not self._is_caller:
            self._as_known = {number: self._content(number) for number in list(self.objects)}
        return unpack(packed)

    def number_of(self, value: Any) -> int:
        if id(value) not in self._numbers:
            self._add(len(self.objects), value, self._form_of(value))
        return self._numbers[id(value)]

    def _object(self, number: int, table: Table, unpack: Any) -> Any:
        if number not in self.objects:
            name, lineage, state = table[number]
            if name == "pickled" and not self._is_students:
                raise TypeError("the reference unpickles nothing")
            if name == "remote":
                value, self._ready[number] = self._classes.remote(state), state
            else:
                value = FORMS[name].make(lineage and self._classes.find(lineage), state, unpack)
            name = self._tensor_form if name.endswith("tensor") else name
            self._add(number, value, ("value" if name == "pickled" else name, lineage))
        return self.objects[number]

    def _add(self, number: int, value: Any, form: tuple[str, Lineage | None]) -> None:
        self.objects[number], self._forms[number] = value, form
        self._numbers[id(value)] = number

    def _pack(self, value: Any) -> Any:
        kind = type(value)
        if kind in _SCALARS or isinstance(value, np.generic):
            return value
        return tuple(map(self._pack, value)) if kind is tuple else [self.number_of(value)]

    def _state(self, number: int) -> Any:
        return FORMS[self._forms[number][0]].state(self.objects[number], self._pack)

    def _content(self, number: int) -> bytes:
        can_change = FORMS[self._forms[number][0]].can_change(self.objects[number])
        return content_of(self._state(number)) if can_change else b""

    @property
    def _tensor_form(self) -> str:
        return "input tensor" if self._is_caller else "output tensor"

    def _form_of(self, value: Any) -> tuple[str, Lineage | None]:
        classes, torch = self._classes, sys.modules.get("torch")
        if torch and type(value) in (torch.Tensor, torch.nn.Parameter):
            return self._tensor_form, None
        if is_array(value):
            return "value", None
        if isinstance(value, type):
            # A student's own class stays with them: the reference's must not run in its place.
            stays = self._is_students and classes.is_own(value)
            if not stays and (lineage := classes.lineage(value)):
                return "class", lineage
        elif generators.kind_of(value):
            return "generator", None
        elif lineage := classes.lineage(type(value)):
            return "named tuple" if isinstance(value, tuple) else "object", lineage
        if isinstance(value, Iterator) and not isinstance(value, io.IOBase):
            return "items", None
        if isinstance(classes, StudentsClasses):
            if is_sendable(value):
                return "value", None
            self._ready[len(self.objects)] = classes.keep(value)
            return "remote", None
        if isinstance(value, Remote):
            self._ready[len(self.objects)] = vars(value)["_number"]
            return "remote", None
        if data := pickled(value, classes.is_own):
            self._ready[len(self.objects)] = data
            return "pickled", None
        return "value", None
