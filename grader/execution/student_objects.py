"""The objects of one session that tests hold, and the requests that using them makes."""

from __future__ import annotations

import contextlib
import copy
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from grader.execution.faults import RunnerLost
from grader.execution.mirrored_classes import MirroredClasses
from grader.execution.object_stand_in import NO_DATA, StudentObject, is_student_object
from grader.execution.tensors_of_tests import TensorsOfTests
from grader.runner.operations import SPECIAL_METHODS
from grader.runner.protocol import GLOBAL, OPERATION, Effects, Invoke, ObjectClass, Returned
from grader.values.codec import Handle, Malformed, decode
from grader.values.generators import global_states
from grader.values.in_place import changed_parts, held_by, overwrite

if TYPE_CHECKING:
    from grader.execution.session import Session

_GONE = "gone"


class KeptCopy(NamedTuple):
    value: Any
    encoded: bytes | None
    uses: int  # How often the runner had been used when it was last known to be current.


class StudentObjects:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.invoke: Callable[[Invoke], Returned] = session.invoke  # A transcript may step in.
        self._classes = MirroredClasses()
        self._by_key: dict[str, Any] = {}  # One stand-in for each object, so that `is` works.
        self._names: dict[int, tuple[StudentObject, str]] = {}  # By the stand-in's id.
        self._looked_up: dict[str, StudentObject] = {}  # Until the runner says that one is rebound.
        self._latest = Effects()
        self._tensors = TensorsOfTests(self, session.limits.memory_mb * 2**20)
        self._is_waiting = False  # For a reply. Meanwhile the runner may call back.
        # Within `effects`: each argument that a call has changed, and a copy from before.
        self._originals: dict[int, tuple[Any, Any]] | None = None
        self.has_sent_values = False
        self.seeded: set[str] = set()  # The generators that a test has seeded since the last call.
        self._uses = 0  # Calls and operations so far. Any of them may have changed a variable.
        self.attributes_read: set[str] = set()
        # If set, any other attribute comes from the data that an object holds. Otherwise
        # `answer.equals(expected)` could be a method of the student's.
        self.attributes_allowed: set[str] | None = None
        self.unexpected_kind = ""  # The class of the last object that held no data to take it from.

    @contextlib.contextmanager
    def effects(self) -> Iterator[None]:
        """Meanwhile, what a call prints goes to `sys.stdout`, and it may change its arguments.

        They are changed back at the end, since the next student may be given the same ones.
        """
        self._originals = {}
        try:
            yield
        finally:
            for changed, original in self._originals.values():
                overwrite(changed, original)
            self._tensors.shared.restore()
            self._originals = None
            self._looked_up = {}

    def named(self, name: str) -> Any:
        """Return a top-level name's value. A function or class outlives a restart of the runner."""
        if name in self._looked_up:
            return self._looked_up[name]
        value = self._request(Invoke(GLOBAL + name, for_test=True))
        if is_student_object(value):
            self._names[id(value)] = value, name
            if self._originals is not None and not self._latest.has_rebound:
                self._looked_up[name] = value
        return value

    def kept(self, name: str, copies: dict[str, KeptCopy]) -> Any:
        """Like `named`, but a value that the runner has not changed stays the same copy."""
        known = copies.get(name)
        if known is None or known.uses != self._uses:
            reply = self.invoke(Invoke(GLOBAL + name, for_test=True))
            value = known.value if known and known.encoded == reply.value else self._value(reply)
            known = copies[name] = KeptCopy(value, reply.value, self._uses)
        return known.value

    def in_module(self, operation: str, *args: Any) -> Any:
        return self.apply(operation, (self._module(""), *args), {})

    def set_name(self, name: str, value: Any, prefix: str) -> None:
        self._hold_on_to(prefix + name)
        self.apply("setattr", (self._module(prefix), name, value), {})

    def delete_name(self, name: str, prefix: str) -> None:
        self._hold_on_to(prefix + name)
        self.apply("delattr", (self._module(prefix), name), {})

    def attribute(self, owner: StudentObject, name: str) -> Any:
        self.attributes_read.add(name)
        allowed = self.attributes_allowed
        if allowed is not None and name not in allowed and not name.startswith("__"):
            if (data := self.data(owner)) is NO_DATA:
                kind = self.unexpected_kind = type(owner).__name__
                raise AttributeError(f"the test expects another kind of value than a {kind}")
            return getattr(data, name)
        return self._request(Invoke(self._live_handle(owner).key, name, for_test=True))

    def apply(self, operation: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self._session.load()  # Before encoding, since loading drops the handles given so far.
        return self._send(OPERATION + operation, args, kwargs)

    def call(self, function: StudentObject, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self._session.load()
        return self._send(self._live_handle(function).key, args, kwargs)

    def data(self, value: StudentObject) -> Any:
        try:
            held = self.apply("data", (value,), {})
            return decode(held, lambda handle: NO_DATA) if type(held) is bytes else NO_DATA
        except (Malformed, TypeError):
            return NO_DATA

    def handle_of(self, value: Any) -> Handle | None:
        """Return the handle of one of this session's objects."""
        is_own = is_student_object(value) and value._grader_objects is self
        return self._live_handle(value) if is_own else None

    def resolve(self, handle: Handle) -> Any:
        if handle.key in self._by_key:
            return self._by_key[handle.key]
        if handle.key in self._tensors.shared.by_key:
            return self._tensors.shared.by_key[handle.key]
        if exception := self._latest.exceptions.get(handle.key):
            return self._classes.exception(exception)
        described = self._latest.classes.get(handle.key)
        if described is None:  # An argument of a call that the runner makes.
            methods = [each for each in SPECIAL_METHODS if each != "index"]  # It is no integer.
            return self._classes.stand_in(ObjectClass([("", handle.label)], methods))(self, handle)
        made = self._by_key[handle.key] = self._classes.stand_in(described)(self, handle)
        return made

    def forget(self) -> None:
        """The runner has ended, and its keys would mean other objects in the next."""
        for each in self._by_key.values():
            each._grader_handle = each._grader_handle._replace(key=_GONE)
        self._by_key, self._looked_up = {}, {}
        self._tensors.forget()

    def _module(self, prefix: str) -> Any:
        """The prefix is empty for the graded file, and `module:` for a module of a project."""
        return self.resolve(Handle("runner", GLOBAL + prefix, "module"))

    def _hold_on_to(self, name: str) -> None:
        """What a test took from an earlier runner is found by a name that is about to change."""
        for value, known_as in list(self._names.values()):
            if known_as == name:
                self._live_handle(value)

    def _live_handle(self, value: StudentObject) -> Handle:
        if value._grader_handle.key == _GONE:
            if id(value) not in self._names:
                raise RuntimeError("the code was stopped, and this object was lost with it")
            again = self.named(self._names[id(value)][1])
            if not is_student_object(again):
                raise RuntimeError("the code was stopped, and then loaded differently")
            value._grader_handle = again._grader_handle
            self._by_key[f"again/{id(value)}"] = value
        return value._grader_handle

    def _send(self, key: str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if self.seeded:  # Only this way: a runner must not choose the inputs that a test draws.
            states = {kind: state for kind, state in global_states().items() if kind in self.seeded}
            self.seeded.clear()
            self._send(OPERATION + "restore generators", (states,), {})
        self.has_sent_values = True
        self._uses += 1
        sent = self._tensors.as_sent((args, kwargs)) if self._shares_tensors() else (args, kwargs)
        request = Invoke(key, None, self._session.encode(sent), for_test=True)
        return self._request(request, (*args, *kwargs.values()))

    def _request(self, request: Invoke, given: tuple[Any, ...] = ()) -> Any:
        if not self._shares_tensors():
            return self._value(self.invoke(request), given)
        self._is_waiting = True
        try:
            reply = self.invoke(self._tensors.with_news(request))
        finally:
            self._is_waiting = False
        try:
            self._tensors.take_in(reply)
        except RunnerLost:
            self._session.close()  # The two sides no longer agree on what they share.
            raise
        return self._value(reply, given)

    def _shares_tensors(self) -> bool:
        """Not in a call that the judge only passes on, from the reference to the student's code."""
        return "torch" in sys.modules and self._originals is not None and not self._is_waiting

    def _value(self, reply: Returned, given: tuple[Any, ...] = ()) -> Any:
        effects = self._latest = reply.effects or Effects()
        if effects.has_rebound:
            self._looked_up = {}
        if self._originals is not None:
            sys.stdout.write(effects.printed)
            for own, content in changed_parts(given, effects.changed, self._session.resolve):
                if not is_student_object(own):
                    self._overwrite(own, content)
        if reply.failure and effects.raised:
            raise reply.failure.as_instance_of(self._classes.exception(effects.raised))
        same = effects.returned_argument
        if self._originals is not None and same is not None and 0 <= same < len(given):
            return given[same]
        return self._session.unwrap(reply)

    def _overwrite(self, target: Any, content: Any) -> None:
        assert self._originals is not None
        if id(target) not in self._originals:
            self._originals[id(target)] = target, _copy(held_by(target))
        overwrite(target, content)


def _copy(value: Any) -> Any:
    return value.clone() if hasattr(type(value), "clone") else copy.copy(value)
