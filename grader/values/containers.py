"""The types in which an answer comes, which make no difference to whether it is right."""

import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from grader.values.plain import is_number, is_sequence, plain

_FIRST_ITEMS = 8
_SEQUENCES: dict[str, Callable[[list[Any]], Any]] = {"list": list, "tuple": tuple, "iterator": iter}
_MAPPINGS: dict[str, Callable[[dict[Any, Any]], Any]] = {
    "dict": dict,
    "Counter": Counter,
    "defaultdict": lambda items: defaultdict(int, items),
    "Series": lambda items: sys.modules["pandas"].Series(items),
}


class Containers(NamedTuple):
    name: str  # Of the value's type.
    dtype: str = ""  # NumPy's letter for its kind.
    items: tuple["Containers", ...] = ()  # Of the first few.


def containers_of(value: Any, depth: int = 3) -> Containers:
    name = type(value).__name__
    if name in ("list", "tuple"):
        items = value[:_FIRST_ITEMS] if depth else ()
        return Containers(name, items=tuple(containers_of(item, depth - 1) for item in items))
    if name == "ndarray":
        return Containers(name, value.dtype.kind)
    if isinstance(value, Iterator):
        return Containers("iterator")
    if isinstance(value, np.generic):
        return Containers("scalar")
    return Containers(name if name in (*_MAPPINGS, "Tensor", "set") else "")


def in_containers(value: Any, containers: Containers) -> Any:
    """Return the same data in these types, as far as they can hold it."""
    name, dtype, inside = containers
    if name == "scalar" and is_number(value):
        return np.asarray(value)[()]
    if name == "Tensor" and (is_sequence(value) or is_number(value)):
        return sys.modules["torch"].as_tensor(value)
    if name in _MAPPINGS and (isinstance(value, Mapping) or type(value).__name__ == "Series"):
        return value if type(value).__name__ == name else _MAPPINGS[name](dict(value))
    if name == "set" and is_sequence(value):
        return set(plain(value))
    if name in (*_SEQUENCES, "ndarray") and isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    if not is_sequence(value):
        return value
    if name == "Series":
        return _MAPPINGS[name](value)
    if name == "ndarray":
        array = np.asarray(value)
        # A mask of booleans and one of ones and zeros are equal, but index in different ways.
        if array.dtype.kind in "biuf" and (kind := {"b": bool, "i": int, "f": float}.get(dtype)):
            return array.astype(kind) if (array.astype(kind) == array).all() else array
        return array
    if name not in _SEQUENCES:
        return value
    items = list(value) if isinstance(value, list | tuple) else plain(value)
    if inside:  # A tuple has one for each item. In a longer list, the last serves for the rest.
        items = [in_containers(v, inside[min(n, len(inside) - 1)]) for n, v in enumerate(items)]
    return _SEQUENCES[name](items)
