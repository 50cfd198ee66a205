"""Carrying over what a call in another process did to its copies of the arguments."""

import contextlib
import operator
from collections.abc import Iterator
from functools import reduce
from typing import Any

from grader.values.calls import content_of
from grader.values.libraries import adapter_for

Place = tuple[Any, ...]  # The indices and keys that lead to a part of a value.
Changes = list[tuple[Place, Any]]


class Original:
    """A value as it is before a call."""

    def __init__(self, value: Any) -> None:
        self._parts = [(place, part, _own_state(part)) for place, part in _mutable_parts(value, ())]

    def changes(self) -> Changes:
        """Return each part that has itself changed since, and not only in a part of its own."""
        return [(place, part) for place, part, was in self._parts if not _is_as_it_was(part, was)]


def apply_changes(value: Any, changes: Changes) -> None:
    found = []
    for place, content in changes:
        with contextlib.suppress(TypeError, LookupError):  # The copy of a generator is a list.
            found.append((reduce(operator.getitem, place, value), content))
    for target, content in found:
        overwrite(target, content)


def overwrite(target: Any, content: Any) -> None:
    if isinstance(target, list):
        target[:] = content
    elif isinstance(target, dict | set):
        target.clear()
        target.update(content)
    elif hasattr(target, "iloc"):  # A frame may gain or lose columns and rows.
        target.__init__(content)
    else:
        with contextlib.suppress(ValueError, TypeError, RuntimeError):  # Such as a read-only array.
            (target.detach() if hasattr(target, "detach") else target)[...] = content


def _mutable_parts(value: Any, place: Place) -> Iterator[tuple[Place, Any]]:
    if isinstance(value, list | dict | set) or adapter_for(value):
        yield place, value
    if isinstance(value, list | tuple | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            if not isinstance(item, float | int | str):
                yield from _mutable_parts(item, (*place, key))


def _own_state(part: Any) -> list[Any] | bytes:
    if isinstance(part, dict):
        return [*part, *part.values()]
    return list(part) if isinstance(part, list | set) else content_of(part)


def _is_as_it_was(part: Any, was: list[Any] | bytes) -> bool:
    now = _own_state(part)
    if isinstance(now, bytes):
        return now == was
    return len(now) == len(was) and all(map(operator.is_, now, was))
