"""Values of any library, seen as plain data."""

from __future__ import annotations

import numbers
from array import array
from collections import deque
from collections.abc import ItemsView, Iterator, KeysView, Mapping, ValuesView
from dataclasses import fields, is_dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from grader.values.adapter import LabelledRows
from grader.values.libraries import adapter_for
from grader.values.patterns import Between, Maybe

_BUILT_IN = frozenset({float, int, str, bool, list, tuple, dict, type(None)})
_OURS = Between, Maybe, LabelledRows
SEQUENCES = list, tuple, range, deque, np.ndarray, LabelledRows


def comparable(value: Any) -> Any:
    """Turn the outermost layer into built-in data, an array or `LabelledRows`, where possible."""
    if type(value) in _BUILT_IN:
        return value
    if adapter := adapter_for(value):
        return adapter.comparable(value)
    if isinstance(value, (Iterator, KeysView, ValuesView, ItemsView, array)):
        return list(value)
    if isinstance(value, bytearray):
        return bytes(value)
    if is_dataclass(value) and not (callable(value) or isinstance(value, _OURS)):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    return value


def plain(value: Any) -> Any:
    """Return `value` in built-in types: every sequence a list, every mapping a dict."""
    value = comparable(value)
    if isinstance(value, Mapping):
        return {comparable(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind != "O":
        return value.tolist()
    if isinstance(value, (*SEQUENCES, set, frozenset)):
        return [plain(item) for item in items_of(value)]
    return value


def snapshot(value: Any) -> Any:
    """Return a copy of the data in `value`, which a later call may change. Objects are kept."""
    if isinstance(value, Mapping):
        return {key: snapshot(item) for key, item in value.items()}
    if type(value) in (list, tuple, set, deque):
        return type(value)(map(snapshot, value))
    if adapter := adapter_for(value):
        return adapter.copy(value)
    is_record = is_dataclass(value) and comparable(value) is not value
    return snapshot(comparable(value)) if is_record else value


def without_read_keys(value: Any, typed: Any, *known: Any) -> Any:
    """Leave out the keys that merely reading a `defaultdict` added to `value`.

    The other arguments have its structure. `typed` has the defaults, and the `known` keys stay.
    """
    if type(value) is tuple:
        rows = [each for each in (typed, *known) if type(each) is tuple and len(each) == len(value)]
        return tuple(map(without_read_keys, value, *rows)) if len(rows) > len(known) else value
    if not (isinstance(value, dict) and isinstance(typed, dict)):
        return value
    factory = getattr(typed, "default_factory", None)
    mappings = [each for each in known if isinstance(each, dict)]
    default, kept = factory() if factory else None, {}
    for key, item in value.items():
        inside = [each[key] for each in mappings if key in each]
        item = without_read_keys(item, typed.get(key, default), *inside)
        if inside or not factory or plain(item) != plain(default):
            kept[key] = item
    return kept


def is_sequence(value: object) -> bool:
    return isinstance(comparable(value) if adapter_for(value) else value, SEQUENCES)


def largest_float(value: Any) -> float:
    """Return the largest finite size among the floats of an array or a (nested) list."""
    if isinstance(value, list):
        return max(map(largest_float, value), default=0.0)
    if isinstance(value, np.ndarray) and value.dtype.kind in "fc":
        return float(np.abs(value[np.isfinite(value)]).max(initial=0))
    if isinstance(value, np.ndarray) and value.dtype.kind == "O":
        return largest_float(value.tolist())
    return abs(float(value)) if isinstance(value, float | np.floating) and np.isfinite(value) else 0


def is_number(value: object) -> bool:
    return isinstance(value, (float, int, Decimal, numbers.Complex))


def items_of(sequence: Any) -> Any:
    return sequence.rows() if isinstance(sequence, LabelledRows) else sequence
