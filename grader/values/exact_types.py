"""Containers that do more than a list, dict or array does, and so keep their type as inputs.

A student's code may rely on `counts[missing]`, `step.reward` or `*` between matrices.
"""

import io
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable
from copy import deepcopy
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from grader.values.plain import plain

MAPPINGS = Counter, OrderedDict, defaultdict
FILES = io.StringIO, io.BytesIO
_FACTORIES = int, float, str, bool, list, set, dict


class Parts(NamedTuple):
    kind: str
    data: Any  # What the value counts as wherever its type does not matter.
    detail: Any = None


def parts_of(value: Any) -> Parts | None:
    """Return None for a value of any other type."""
    match value:
        case Counter():
            return Parts("Counter", dict(value))
        case OrderedDict():
            return Parts("OrderedDict", dict(value))
        case defaultdict() if factory := value.default_factory:
            is_endless = getattr(factory(), "default_factory", None) is factory
            return None if is_endless else Parts("defaultdict", dict(value), _default_of(value))
        case deque():
            return Parts("deque", list(value), value.maxlen)
        case tuple() if fields := getattr(value, "_fields", None):
            kind = type(value)
            return Parts("namedtuple", tuple(value), (kind.__name__, fields, kind.__module__))
        case io.StringIO() | io.BytesIO():
            return Parts("file", value.getvalue(), value.tell())
        case np.matrix():
            return Parts("matrix", np.asarray(value))
        case np.ndarray() if value.dtype.names:
            name = "recarray" if type(value).__name__ == "recarray" else "records"
            return Parts(name, value.tolist(), value.dtype.descr)
        case np.ndarray() if hasattr(value, "fill_value"):
            return Parts("masked", np.asarray(value), (np.ma.getmaskarray(value), value.fill_value))
    return None


def built_from(parts: Parts) -> Any:
    """Undo `parts_of`."""
    return _BUILDERS[parts.kind](parts.data, parts.detail)


def source_of(parts: Parts, write: Callable[[Any], str]) -> str:
    kind, data, detail = parts
    match kind:
        case "defaultdict":
            is_empty = type(detail) in _FACTORIES and not detail
            factory = type(detail).__name__ if is_empty else f"lambda: {write(detail)}"
            return f"collections.defaultdict({factory}, {write(data)})"
        case "deque" if detail is not None:
            return f"collections.deque({write(data)}, maxlen={detail})"
        case "namedtuple":
            made = f"collections.namedtuple({detail[0]!r}, {' '.join(detail[1])!r})"
            return f"{made}({', '.join(map(write, data))})"
        case "file":
            return f"io.{type(_file(data, 0)).__name__}({write(data[detail:])})"
        case "matrix":
            return f"np.matrix({write(data)})"
        case "masked":
            mask, filler = map(write, detail)
            return f"np.ma.masked_array({write(data)}, {mask}, fill_value={filler})"
        case "records" | "recarray":
            return f"np.{'rec.' * (kind == 'recarray')}array({write(data)}, dtype={write(detail)})"
    return f"collections.{kind}({write(data)})"


def _file(content: str | bytes, position: int) -> io.IOBase:
    file = io.StringIO(content) if isinstance(content, str) else io.BytesIO(content)
    file.seek(position)
    return file


def _default_of(mapping: defaultdict[Any, Any]) -> Any:
    first, second = object(), object()
    defaults = mapping[first], mapping[second]
    del mapping[first], mapping[second]
    if plain(defaults[0]) != plain(defaults[1]):
        raise TypeError("a defaultdict whose default changes cannot be sent. Pass a plain dict")
    return defaults[0]


@lru_cache(maxsize=64)
def _named_tuple(name: str, fields: tuple[str, ...], module: str) -> Any:
    """Return the class itself, or the student's own version of it, or else one that is like it."""
    kinds = [each for kind in tuple.__subclasses__() for each in (kind, *kind.__subclasses__())]
    alike = [k for k in kinds if (k.__name__, getattr(k, "_fields", None)) == (name, fields)]
    found = [each for each in alike if each.__module__ == module] or alike
    return found[-1] if found else namedtuple(name, fields, rename=True)


_BUILDERS: dict[str, Callable[[Any, Any], Any]] = {
    "Counter": lambda data, _: Counter(data),
    "OrderedDict": lambda data, _: OrderedDict(data),
    "defaultdict": lambda data, default: defaultdict(partial(deepcopy, default), data),
    "deque": deque,
    "namedtuple": lambda data, detail: tuple.__new__(_named_tuple(*detail), data),
    "file": _file,
    "matrix": lambda data, _: np.asarray(data).view(np.matrix),
    "masked": lambda data, detail: np.ma.masked_array(data, detail[0], fill_value=detail[1]),
    "records": np.array,
    "recarray": lambda data, dtype: np.array(data, dtype).view(np.recarray),
}
