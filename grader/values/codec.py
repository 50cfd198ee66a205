"""Values as bytes. Decoding trusts nothing, and yields only data and handles.

A value is a msgpack scalar, or an array that starts with a tag.
"""

import numbers
import sys
from collections import Counter, deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, ValuesView
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from itertools import chain, islice, repeat
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from grader.values.adapter import MAX_DEPTH, Malformed
from grader.values.exact_types import Parts, built_from, parts_of
from grader.values.libraries import ADAPTERS, adapter_for
from grader.values.plain import comparable
from grader.values.script import Placeholder

__all__ = [
    "Handle",
    "Malformed",
    "Resolve",
    "decode",
    "encode",
    "encode_answer",
    "encode_except",
    "holds_handles",
    "libraries_in",
    "room_for",
]

_MAX_COLLISIONS = 2_000_000  # Keys can be chosen with equal hashes, which makes a dict very slow.
_MOST_YIELDED = 1_000_000
_SCALARS = frozenset({type(None), bool, float, str, bytes})
_LEAVES = _SCALARS | {int}  # A large integer is sent as text, so only decoding may use this.
_CONTAINERS = frozenset({list, tuple, set, frozenset, dict})
_NUMPY_SCALARS = np.number, np.bool_
_LISTED = list, range, deque, Iterator, KeysView, ValuesView, ItemsView
_TIMES: dict[str, Any] = {"datetime": datetime, "date": date, "time": time}
_BY_TAG = {tag: adapter for adapter in ADAPTERS for tag in adapter.tags}
_dump = msgspec.msgpack.Encoder().encode
_load = msgspec.msgpack.Decoder().decode


class Handle(NamedTuple):
    """Stands for an object that stays where it is."""

    owner: Literal["judge", "source", "step", "instance", "part", "runner", "runner callable"]
    key: str
    label: str  # A name to show or, where the owner is "source", the source of a Function.
    parts: bytes = b""  # How to make an "instance".


Export = Callable[[Any], Handle]
Resolve = Callable[[Handle], Any]


def encode(value: object, export: Export, *, exact: bool = False) -> bytes:
    """Return `value` as bytes. Whatever is not data becomes the handle that `export` gives.

    With `exact`, a container such as a `Counter` keeps its type if it is decoded so too.
    """

    def pack_other(other: Any, depth: int) -> object:
        if adapter := adapter_for(other):
            node = adapter.pack_input(other, lambda part: _pack(part, pack_other, depth))
            if node is not NotImplemented:
                return node
        return ["handle", *export(other)]

    return _dump(_pack(value, pack_other, MAX_DEPTH, exact))


def encode_answer(value: object, export: Export) -> bytes:
    """Encode a value that will only be compared, so a dataclass or sparse matrix goes as data."""

    def pack_other(other: Any, depth: int) -> object:
        data = comparable(other)
        return ["handle", *export(other)] if data is other else _pack(data, pack_other, depth)

    return _dump(_pack(value, pack_other, MAX_DEPTH))


def encode_except(
    value: object, export: Export, stays: Callable[[Any], bool], *, exact: bool = False
) -> bytes:
    """Encode a value for a test, which may look at types. What `stays` becomes a handle."""

    def pack(part: Any, depth: int) -> object:
        kind = type(part)
        if kind in _SCALARS:
            return part
        if kind is int or kind is np.ndarray:
            return _pack(part, as_handle, depth, exact)
        if depth and kind in _CONTAINERS:
            items = chain.from_iterable(part.items()) if kind is dict else part
            return [kind.__name__, *map(pack, items, repeat(depth - 1))]
        if stays(part):
            return as_handle(part, depth)
        if isinstance(part, _NUMPY_SCALARS):
            return ["scalar", pack(np.asarray(part), depth)]
        return _pack(part, as_handle, depth, exact)

    def as_handle(part: Any, depth: int) -> object:
        return ["handle", *export(part)]

    return _dump(pack(value, MAX_DEPTH))


def decode(data: bytes, resolve: Resolve, *, exact: bool = False) -> Any:
    """Return a new copy of the encoded value, or raise `Malformed`.

    The judge never asks for `exact` types from a runner's bytes, since that may make a class.
    """
    try:
        return _unpack(_load(data), resolve, MAX_DEPTH, exact)
    except Malformed:
        raise
    except Exception as error:  # NumPy and pandas refuse bad parts in many ways.
        raise Malformed(f"it is not a value ({type(error).__name__})") from None


def room_for(right: object) -> int:
    """Return how many bytes a right answer can take, in any container and with any dtype."""
    size = len(encode_answer(right, lambda other: Handle("judge", "", "")))
    return 32 * size  # One byte of an array can become a float in a list of its own.


def holds_handles(data: bytes) -> bool:
    """Never wrongly False. A string in the value can make it wrongly True."""
    return b"handle" in data


def libraries_in(data: bytes) -> set[str]:
    """Return the packages, NumPy aside, that decoding may import. A string can add one wrongly."""
    in_use = (name for name in _BY_TAG if _BY_TAG[name].package == name and name in sys.modules)
    return {name for name in in_use if name.encode() in data}


def _pack(
    value: Any, other: Callable[[Any, int], object], depth: int, exact: bool = False
) -> object:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is int:
        return value if -(2**63) <= value < 2**63 else ["int", hex(value)]
    if depth == 0:
        raise Malformed(f"it is nested more than {MAX_DEPTH} deep, or holds itself")
    depth -= 1
    if exact and kind not in _CONTAINERS and (parts := parts_of(value)):
        return ["exact", *[_pack(part, other, depth, exact) for part in parts]]
    if adapter := adapter_for(value):
        node = adapter.pack(value, lambda part: _pack(part, other, depth, exact))
        if node is not NotImplemented:
            return node
    # Outside a runner, nothing else would stop an endless one.
    if exact and isinstance(value, Iterator) and kind is not Placeholder:
        value = list(islice(value, _MOST_YIELDED + 1))
        if len(value) > _MOST_YIELDED:
            raise Malformed(f"an iterator is sent whole, so it must end by {_MOST_YIELDED:,} items")
    if isinstance(value, tuple):
        return ["tuple", *[_pack(item, other, depth, exact) for item in value]]
    if isinstance(value, _LISTED) and kind is not Placeholder:
        return ["list", *[_pack(item, other, depth, exact) for item in value]]
    if isinstance(value, Mapping):
        items = chain.from_iterable(value.items())
        return ["dict", *[_pack(item, other, depth, exact) for item in items]]
    if isinstance(value, set | frozenset):
        tag = "set" if isinstance(value, set) else "frozenset"
        members = [_pack(item, other, depth, exact) for item in value]
        # An input is the same in every process, though the order of a set of strings is not.
        return [tag, *(sorted(members, key=repr) if exact else members)]
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        return _pack(int.__int__(value), other, depth)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    if isinstance(value, timedelta):
        return ["timedelta", value.days, value.seconds, value.microseconds]
    for tag, time_type in _TIMES.items():
        if isinstance(value, time_type):
            return [tag, value.isoformat()]
    return other(value, depth)


def _unpack(node: Any, resolve: Resolve, depth: int, exact: bool) -> Any:
    if type(node) is not list:
        if type(node) in _LEAVES:
            return node
        raise Malformed("it holds an unknown kind of value")
    if depth < 0:
        raise Malformed(f"it is nested more than {MAX_DEPTH} deep")
    tag = node[0]
    if adapter := _BY_TAG.get(tag):
        return adapter.unpack(tag, node[1:], lambda part: _unpack(part, resolve, depth - 1, exact))
    if tag == "handle":
        return resolve(msgspec.convert(node[1:], Handle))
    parts = [
        part if type(part) in _LEAVES else _unpack(part, resolve, depth - 1, exact)
        for part in node[1:]
    ]
    match tag:
        case "tuple":
            return tuple(parts)
        case "list":
            return parts
        case "dict":
            return dict(zip(_keys(parts[::2]), parts[1::2], strict=True))
        case "set":
            return set(_keys(parts))
        case "frozenset":
            return frozenset(_keys(parts))
        case "exact":
            return built_from(Parts(*parts)) if exact else Parts(*parts).data
        case "int":
            return int(parts[0], 16)
        case "complex":
            return complex(*parts)
        case "timedelta":
            return timedelta(*parts)
        case "datetime" | "date" | "time":
            return _TIMES[tag].fromisoformat(*parts)
    raise Malformed("it holds an unknown kind of value")


def _keys(keys: list[Any]) -> list[Any]:
    if len(keys) ** 2 > _MAX_COLLISIONS:
        sharing = Counter(map(hash, keys)).values()
        if sum(count * (count - 1) for count in sharing) > _MAX_COLLISIONS:
            raise Malformed("too many of its keys have the same hash")
    return keys
