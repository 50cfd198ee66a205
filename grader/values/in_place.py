"""Carrying over what a call in another process did to its copies of the arguments.

Each changed list, dict or array is sent by itself, under its path in the arguments. The parts that
it held before are sent as their paths, so they stay the objects that the caller's other code holds.
"""

import contextlib
import math
import operator
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

import numpy as np

from grader.values.codec import Handle, Malformed, Resolve, decode
from grader.values.exact_types import FILES, MAPPINGS
from grader.values.libraries import adapter_for

Changes = dict[str, bytes]  # By path: "0/2" is the third part of the first argument.

_NESTING = frozenset({list, tuple, dict, deque, *MAPPINGS})
_NUMBERS = frozenset({type(None), bool, int, float})
_SCALARS = _NUMBERS | {str, bytes}
_LARGEST = 10**8  # In items, characters and entries of arrays.


class OldPart:
    """In the new content of an argument, something that the arguments held before the call."""

    def __init__(self, path: str) -> None:
        self.handle = Handle("part", path, "")


class Snapshot:
    """Arguments as they are before a call. `encode` must export an `OldPart` as its handle."""

    def __init__(
        self, arguments: Sequence[Any], encode: Callable[[Any], bytes], stays: Callable[[Any], bool]
    ) -> None:
        self._encode, self._stays = encode, stays
        self._parts: dict[int, tuple[str, Any, Any]] = {}  # With its path and state, by `id`.
        self._add_parts("", arguments)

    def holds(self, value: Any) -> bool:
        return id(value) in self._parts

    def changes(self) -> Changes:
        found = {}
        for path, part, before in self._parts.values():
            # It may now hold something that cannot be sent.
            with contextlib.suppress(Malformed, TypeError, RecursionError):
                if not _is_same(self._state(part), before):
                    found[path] = self._encode(self._with_old_parts(held_by(part)))
        return found

    def _add_parts(self, prefix: str, holder: Any) -> None:
        parts = _parts_in(holder)
        for place, part in () if _SCALARS.issuperset(map(type, parts)) else enumerate(parts):
            if (_is_nesting(part) or self._is_changeable(part)) and not self.holds(part):
                self._parts[id(part)] = f"{prefix}{place}", part, self._state(part)
                self._add_parts(f"{prefix}{place}/", part)

    def _is_changeable(self, part: Any) -> bool:
        if adapter_for(part):
            return not (self._stays(part) or isinstance(part, np.generic))
        return type(part) in (set, *FILES)

    def _state(self, part: Any) -> Any:
        if _is_nesting(part):
            return list(chain.from_iterable(part.items()) if isinstance(part, dict) else part)
        if type(part) is np.ndarray and not part.dtype.hasobject:  # The usual case, made quick.
            return part.shape, part.dtype, part.tobytes()
        return self._encode(held_by(part))

    def _with_old_parts(self, holder: Any) -> Any:
        def sent(part: Any) -> Any:
            known = self._parts.get(id(part))
            return OldPart(known[0]) if known else self._with_old_parts(part)

        if type(holder) is dict:
            return {key: sent(part) for key, part in holder.items()}
        return type(holder)(map(sent, holder)) if type(holder) in (list, tuple) else holder


def changed_parts(
    arguments: Sequence[Any], changes: Changes, resolve: Resolve, *, exact: bool = False
) -> list[tuple[Any, Any]]:
    """Return the caller's own parts that were changed, each with the content to `overwrite` it."""
    if not changes:
        return []

    @cache
    def parts_at(path: str) -> list[Any]:
        return list(_parts_in(find(path) if path else arguments))

    def find(path: str) -> Any:
        above, _, place = path.rpartition("/")
        return parts_at(above)[int(place)]

    def resolve_part(handle: Handle) -> Any:
        return find(handle.key) if handle.owner == "part" else resolve(handle)

    def found() -> Iterator[tuple[Any, Any]]:
        for path, encoded in changes.items():
            # A path may lead into something that was sent as a list, such as an iterator.
            with contextlib.suppress(LookupError, ValueError, RecursionError, Malformed):
                yield find(path), decode(encoded, resolve_part, exact=exact)

    pairs = [(own, new) for own, new in found() if _fits(new, own)]
    return list(_within_reason(pairs))


def _fits(content: Any, own: Any) -> bool:
    return content is not None and issubclass(type(held_by(own)), type(content))


def _within_reason(pairs: list[tuple[Any, Any]]) -> Iterator[tuple[Any, Any]]:
    """With old parts that hold each other, a few bytes could stand for an endless value."""
    contents, sizes = {id(own): new for own, new in pairs}, dict[int, float]()

    def size(part: Any) -> float:
        if id(part) not in sizes:
            sizes[id(part)] = math.inf  # Until it is known not to hold itself.
            content = contents.get(id(part), part)
            parts = _parts_in(content)
            is_flat = _NUMBERS.issuperset(map(type, parts))
            sizes[id(part)] = _own_size(content) + (0 if is_flat else sum(map(size, parts)))
        return sizes[id(part)]

    room: float = _LARGEST
    for own, new in pairs:
        with contextlib.suppress(RecursionError):
            if size(own) < room:
                room -= size(own)
                yield own, new


def _own_size(value: Any) -> int:
    if adapter_for(value):
        return int(getattr(value, "nnz", math.prod(getattr(value, "shape", ()))))
    return len(value) if issubclass(type(value), (*_NESTING, str, bytes, set)) else 1


def held_by(argument: Any) -> Any:
    """Return its content, in the form that `overwrite` takes."""
    if isinstance(argument, FILES):
        return None if argument.closed else (argument.getvalue(), argument.tell())
    if isinstance(argument, deque):
        return list(argument)
    return dict(argument) if type(argument) in MAPPINGS else argument


def overwrite(target: Any, content: Any) -> None:
    if isinstance(target, FILES):
        with contextlib.suppress(ValueError, TypeError, IndexError):  # It has been closed, say.
            target.seek(target.truncate(0))
            target.write(content[0])
            target.seek(content[1])
    elif isinstance(target, list | deque):
        target.clear()
        target.extend(content)
    elif isinstance(target, dict | set):
        target.clear()
        target.update(content)
    elif hasattr(target, "iloc"):  # A frame may gain or lose columns and rows.
        target.__init__(content)
    else:
        with contextlib.suppress(ValueError, TypeError, RuntimeError):  # Such as a read-only array.
            is_as_large = isinstance(target, np.ndarray) and target.size == content.size
            if is_as_large and target.shape != content.shape:
                target.resize(content.shape, refcheck=False)
            (target.detach() if hasattr(target, "detach") else target)[...] = content


def _is_nesting(value: Any) -> bool:
    """Not a class of the student's own, whose objects stay where they are."""
    return type(value) in _NESTING or (issubclass(type(value), tuple) and hasattr(value, "_fields"))


def _parts_in(holder: Any) -> Any:
    if issubclass(type(holder), dict):
        return holder.values()
    return holder if issubclass(type(holder), list | tuple | deque) else ()


def _is_same(now: Any, before: Any) -> bool:
    if type(now) is list:
        return len(now) == len(before) and all(map(operator.is_, now, before))
    return bool(now == before)
