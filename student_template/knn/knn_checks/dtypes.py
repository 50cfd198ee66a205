"""Comparing the dtypes of two answers whose values are equal."""

from __future__ import annotations

from collections.abc import Container, Iterator, Mapping
from typing import Any

import numpy as np

from .adapter import LabelledRows
from .difference import Difference
from .plain import comparable

_Path = tuple[object, ...]
# Which of these a column gets depends on the version of pandas, or on whether it may have gaps.
_SAME_AS = {"boolean": "bool", "str": "object", "string": "object"}


def other_dtype(answer: Any, expected: Any, ignored: Container[str] = ()) -> Difference | None:
    """Return the first column or array of another dtype. An array of an `ignored` one is free."""
    given = dict(_dtypes_in(answer, (), ()))
    for path, dtype in _dtypes_in(expected, (), ignored):
        if (got := given.get(path)) != dtype:
            found = f"dtype {got}" if got else "no dtype"
            return Difference("type", f"got {found}, expected dtype {dtype}", path)
    return None


def _dtypes_in(value: Any, path: _Path, ignored: Container[str]) -> Iterator[tuple[_Path, str]]:
    """An empty one is left out, since its dtype is mostly an accident."""
    value = comparable(value)
    if isinstance(value, LabelledRows) and value.labels:
        paths = [path] if value.names is None else [(*path, name) for name in value.names]
        yield from zip(paths, map(_name, value.dtypes), strict=True)
    elif isinstance(value, np.ndarray) and value.size and _name(value.dtype) not in ignored:
        yield path, _name(value.dtype)
    elif isinstance(value, Mapping | list | tuple):
        for step, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _dtypes_in(item, (*path, step), ignored)


def _name(dtype: Any) -> str:
    """Leave out what only says how it is stored: a time's unit, or the width of text."""
    if getattr(dtype, "ordered", False):
        return f"category ({' < '.join(map(str, dtype.categories))})"
    name = "str" if dtype.kind == "U" else str(dtype).lower().partition("[")[0]
    return _SAME_AS.get(name, name)
