"""Values written as Python that can be pasted, given `np` and `pd`."""

import math
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

import numpy as np

from grader.values.compare import AnyOrder, Between, Maybe, OneOf
from grader.values.script import Function


def literal(value: Any, names: Mapping[int, str] | None = None, *, most: int | None = None) -> str:
    """Return source that evaluates to `value`. `names` stand in for objects, by their `id`.

    With `most`, only that many characters are sure to be right, and a large value costs little.
    """
    names = names or {}
    if most and getattr(value, "size", 0) > most:
        return repr(value)

    def each(values: Iterable[object]) -> str:
        return ", ".join(literal(item, names, most=most) for item in islice(values, most))

    if id(value) in names:
        return names[id(value)]
    match value:
        case np.generic() if value.dtype.kind in "biufUS":
            return literal(value.item())
        case float() if not math.isfinite(value):
            return f"np.{value}" if value != -math.inf else "-np.inf"
        case int() if value.bit_length() > 10_000:  # Python refuses to write these in decimal.
            return hex(value)
        case list():
            return f"[{each(value)}]"
        case tuple():
            return f"({each(value)}{',' * (len(value) == 1)})"
        case set() | frozenset():
            return f"{{{each(sorted(value, key=literal))}}}" if value else "set()"
        case dict():
            pairs = (f"{literal(key, names)}: {literal(v, names)}" for key, v in value.items())
            return f"{{{', '.join(pairs)}}}"
        case np.ndarray():
            return _array(value, names)
        case OneOf():
            return f"OneOf({each(value.options)})"
        case AnyOrder():
            return f"AnyOrder([{each(value.items)}])"
        case Between():
            return f"Between({each([value.low, value.high])})"
        case Maybe():
            return f"Maybe({each([value.value])})"
        case Function():
            return value.source
    if type(value).__module__.startswith("pandas"):
        return _pandas(value)
    return getattr(value, "__name__", None) or repr(value)


def _array(array: np.ndarray[Any, Any], names: Mapping[int, str]) -> str:
    if not array.size:
        return f"np.empty({array.shape}, dtype={str(array.dtype)!r})"
    inferred = array.dtype.kind in "bU" or array.dtype in (np.float64, np.int64)
    dtype = "" if inferred else f", dtype={str(array.dtype)!r}"
    items = array.astype(str) if array.dtype.kind in "Mm" else array
    return f"np.array({literal(items.tolist(), names)}{dtype})"


def _pandas(value: Any) -> str:
    import pandas as pd

    if isinstance(value, pd.Index):
        return f"pd.Index({literal(value.tolist())})"
    if not isinstance(value, pd.Series | pd.DataFrame):
        return f"pd.{value!r}" if isinstance(value, pd.Timestamp | pd.Timedelta) else repr(value)
    labels = value.index.tolist()
    index = "" if labels == list(range(len(value))) else f", index={literal(labels)}"
    if isinstance(value, pd.Series):
        return f"pd.Series({literal(value.tolist())}{index}{_dtype(value)})"
    columns = (
        f"{literal(name)}: {_pandas(column) if _dtype(column) else literal(column.tolist())}"
        for name, column in value.items()
    )
    return f"pd.DataFrame({{{', '.join(columns)}}}{index})"


def _dtype(column: Any) -> str:
    inferred = str(column.dtype) in ("float64", "int64", "bool", "str", "object")
    return "" if inferred else f", dtype={str(column.dtype)!r}"
