"""Values as bytes. Decoding trusts nothing, and yields only data and handles.

A value is a msgpack scalar, or an array that starts with a tag.
"""

import itertools
import math
import numbers
import operator
import re
import sys
from collections import deque
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, Sequence, ValuesView
from decimal import Decimal
from typing import Any, Literal, NamedTuple

import msgspec
import numpy as np

from grader.values import frames

MAX_DEPTH = 64
MAX_COMPOUND_KEYS = 2_000  # Tuples and huge integers can be chosen so that their hashes collide.

_SCALARS = frozenset({type(None), bool, float, str, bytes})
_LISTED = list, range, deque, Iterator, KeysView, ValuesView, ItemsView
_DTYPE = re.compile(r"[<>|](b1|[iu][1248]|f[248]|c8|c16|[US][1-9]\d{0,5}|[Mm]8\[\w{1,2}\])")
_dump = msgspec.msgpack.Encoder().encode
_load = msgspec.msgpack.Decoder().decode


class Handle(NamedTuple):
    """Stands for an object that stays where it is."""

    owner: Literal["judge", "source", "step", "runner", "runner callable"]
    key: str
    label: str  # A name to show or, where the owner is "source", the source of a Function.


class Malformed(Exception):
    """The bytes are not a value, or the value is past a limit."""


Export = Callable[[Any], Handle]
Resolve = Callable[[Handle], Any]


def encode(value: object, export: Export) -> bytes:
    """Return `value` as bytes. Whatever is not data becomes the handle that `export` gives."""
    return _dump(_pack(value, export, MAX_DEPTH))


def decode(data: bytes, resolve: Resolve) -> Any:
    """Return a new copy of the encoded value, or raise `Malformed`."""
    try:
        return _unpack(_load(data), resolve, MAX_DEPTH)
    except Malformed:
        raise
    except Exception as error:  # NumPy and pandas refuse bad parts in many ways.
        raise Malformed(f"it is not a value ({type(error).__name__})") from None


def holds_handles(data: bytes) -> bool:
    """Never wrongly False. A string in the value can make it wrongly True."""
    return b"handle" in data


def holds_pandas(data: bytes) -> bool:
    return b"pandas" in data


def _pack(value: Any, export: Export, depth: int) -> object:
    kind = type(value)
    if kind in _SCALARS:
        return value
    if kind is int:
        return value if -(2**63) <= value < 2**63 else ["int", hex(value)]
    if depth == 0:
        raise Malformed(f"it is nested more than {MAX_DEPTH} deep, or holds itself")
    depth -= 1
    if isinstance(value, np.generic):
        if value.dtype.kind in "Mm":
            return ["scalar", _pack(np.asarray(value), export, depth)]
        return float(value) if value.dtype.kind == "f" else _pack(value.item(), export, depth)
    if isinstance(value, np.ndarray):
        return _pack_array(value, export, depth)
    if isinstance(value, tuple):
        return ["tuple", *[_pack(item, export, depth) for item in value]]
    if isinstance(value, _LISTED):
        return ["list", *[_pack(item, export, depth) for item in value]]
    if isinstance(value, Mapping):
        return ["dict", *[_pack(part, export, depth) for pair in value.items() for part in pair]]
    if isinstance(value, set | frozenset):
        tag = "set" if isinstance(value, set) else "frozenset"
        return [tag, *[_pack(item, export, depth) for item in value]]
    if isinstance(value, str):
        return str.__str__(value)
    if isinstance(value, int):
        return _pack(int.__int__(value), export, depth)
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if isinstance(value, complex):
        return ["complex", value.real, value.imag]
    if "pandas" in sys.modules and (parts := frames.take_apart(value)):
        return ["pandas", *[_pack(part, export, depth) for part in parts]]
    return ["handle", *export(value)]


def _pack_array(array: np.ndarray[Any, Any], export: Export, depth: int) -> object:
    if type(array) is not np.ndarray and hasattr(array, "mask") and array.mask.any():
        array = np.where(array.mask, np.array(None), array)
    array = np.asarray(array)
    if _DTYPE.fullmatch(array.dtype.str):
        # Empty rows take no room here, but do once they are lists: they are paid for in filler.
        content = array.tobytes() or bytes(_inner_lists(array.shape))
        return ["array", array.dtype.str, array.shape, content]
    items = [_pack(item, export, depth) for item in array.flat]
    return ["objects", array.shape, *(items or [None] * _inner_lists(array.shape))]


def _unpack(node: Any, resolve: Resolve, depth: int) -> Any:
    if type(node) is not list:
        if type(node) is int or type(node) in _SCALARS:
            return node
        raise Malformed("it holds an unknown kind of value")
    if depth < 0:
        raise Malformed(f"it is nested more than {MAX_DEPTH} deep")
    tag = node[0]
    if tag == "array":
        return _unpack_array(*node[1:])
    if tag == "handle":
        return resolve(msgspec.convert(node[1:], Handle))
    parts = [
        part if type(part) in _SCALARS else _unpack(part, resolve, depth - 1)
        for part in node[1 + (tag == "objects") :]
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
        case "objects":
            count = _count(node[1], len(parts))
            return np.fromiter(parts, dtype=object, count=count).reshape(node[1])
        case "scalar":
            return parts[0][()]
        case "int":
            return int(parts[0], 16)
        case "complex":
            return complex(*parts)
        case "pandas":
            return frames.put_together(*parts)
    raise Malformed("it holds an unknown kind of value")


def _unpack_array(dtype: str, shape: list[int], content: bytes) -> np.ndarray[Any, Any]:
    if not _DTYPE.fullmatch(dtype):
        raise Malformed("it holds an array of an unknown type")
    array = np.frombuffer(content, dtype, _count(shape, len(content)))
    if dtype[1] == "U" and array.view(dtype[0] + "u4").max(initial=0) > 0x10FFFF:
        raise Malformed("it holds text that is not Unicode")
    return array.reshape(shape).copy()


def _inner_lists(shape: Sequence[int]) -> int:
    return sum(itertools.accumulate(shape[:-1], operator.mul))


def _count(shape: list[int], paid: int) -> int:
    """Return the size of an array, unless it stands for much more than was sent."""
    if len(shape) > MAX_DEPTH or not all(type(n) is int and n >= 0 for n in shape):
        raise Malformed("it holds an array with no proper shape")
    if math.prod(shape) > paid or _inner_lists(shape) > 3 * paid + MAX_DEPTH:
        raise Malformed("it holds an array of more rows than data")
    return math.prod(shape)


def _keys(keys: list[Any]) -> list[Any]:
    if len(keys) > MAX_COMPOUND_KEYS:
        simple = sum(type(k) in _SCALARS or (type(k) is int and abs(k) < 2**63) for k in keys)
        if len(keys) - simple > MAX_COMPOUND_KEYS:
            raise Malformed(f"it has more than {MAX_COMPOUND_KEYS} keys that are tuples")
    return keys
