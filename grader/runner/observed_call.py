"""A call that a test makes, with all that the test would see of it in plain Python."""

import io
import sys
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from typing import Any

from grader.runner.failure import sendable
from grader.runner.operations import SPECIAL_METHODS
from grader.runner.protocol import Effects, ObjectClass
from grader.values.codec import Export, Handle, encode_except
from grader.values.in_place import OldPart, Snapshot
from grader.values.libraries import adapter_for
from grader.values.pytorch.gradients import answer_remote
from grader.values.pytorch.shared_tensors import is_shared

_SCALARS = type(None), bool, int, float, complex, str, bytes, date, datetime, time, timedelta
_DATA = frozenset({list, dict, set, tuple, frozenset, *_SCALARS})
_SPECIAL = {f"__{name}__": name for name in SPECIAL_METHODS}


class LookedUp:
    """The top-level objects that tests have been given. The judge need not ask for them again."""

    def __init__(self) -> None:
        self._found: dict[str, tuple[dict[str, Any], str, object]] = {}

    def note(self, key: str, module: object, name: str, value: object) -> None:
        if _would_change_type(value):  # Data goes as a copy, which is asked for each time.
            self._found[key] = vars(module), name, value

    def take_rebound(self) -> bool:
        for names, name, value in self._found.values():
            if names.get(name) is not value:
                self._found = {}
                return True
        return False


class ObservedCall:
    def __init__(self, export: Export, shares_tensors: bool) -> None:
        self._export_object = export
        self._stays = _stays_or_is_shared if shares_tensors else _would_change_type
        self._effects = Effects()

    def run(self, function: Callable[..., Any], args: Any, kwargs: dict[str, Any]) -> Any:
        given = *args, *kwargs.values()
        before, value = Snapshot(given, self.encode, self._stays), None
        stderr, sys.stderr = sys.stderr, io.StringIO()  # A warning is not printed output.
        try:
            value = answer_remote(function, args, kwargs)
        finally:
            sys.stderr = stderr
            self._effects.changed = before.changes()
        if before.holds(value):
            same = (number for number, each in enumerate(given) if each is value)
            self._effects.returned_argument = next(same, None)
        return value

    def encode(self, value: Any) -> bytes:
        return encode_except(value, self._export, self._stays)

    def changes(self, error: BaseException | None) -> Effects:
        """Return only what it did to its arguments, and the class of what it raised."""
        raised = None if error is None else _describe(type(error))
        return Effects(changed=self._effects.changed, raised=raised)

    def effects(self, error: BaseException | None, printed: str) -> Effects:
        self._effects.printed = printed
        self._effects.raised = None if error is None else _describe(type(error))
        return self._effects

    def _export(self, value: Any) -> Handle:
        if type(value) is OldPart:
            return value.handle
        handle = self._export_object(value)
        kind: type = type(value)
        self._effects.classes[handle.key] = _describe(kind)
        if isinstance(value, type) and issubclass(value, Exception):
            self._effects.exceptions[handle.key] = _describe(value)
        return handle


def _would_change_type(value: Any) -> bool:
    return type(value) not in _DATA and not adapter_for(value)


def _stays_or_is_shared(value: Any) -> bool:
    return is_shared(value) or _would_change_type(value)


def _describe(kind: type) -> ObjectClass:
    lineage = [(sendable(str(each.__module__)), sendable(each.__name__)) for each in kind.__mro__]
    own = set[str]().union(*map(vars, kind.__mro__))
    return ObjectClass(lineage, [name for method, name in _SPECIAL.items() if method in own])
