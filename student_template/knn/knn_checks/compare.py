"""The one comparison: by value, saying what differs first.

Public tests carry a copy of this file, so it imports NumPy and nothing else of the grader's.
"""

from __future__ import annotations

import math
import numbers
import reprlib
from collections import Counter, deque
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

import numpy as np

RELATIVE = 1e-6
ABSOLUTE = 1e-9


class OneOf:
    """Stands for any of the options: `OneOf("cat", "dog")`. Options may hold patterns too."""

    def __init__(self, *options: object) -> None:
        if not options:
            raise ValueError("OneOf needs at least one option")
        self.options = options


class AnyOrder:
    """Stands for a sequence or set of just these items, in any order."""

    def __init__(self, items: Iterable[object]) -> None:
        self.items = list(items)


@dataclass(frozen=True)
class Between:
    """Stands for any number with `low <= number < high`."""

    low: float
    high: float


@dataclass(frozen=True)
class Maybe:
    """Stands for the value of a mapping's key that may also be left out."""

    value: object


@dataclass(frozen=True)
class Difference:
    """The first thing that is wrong with an answer. `path` leads to it, by keys and positions."""

    kind: Literal["missing", "type", "shape", "value"]
    problem: str
    path: tuple[object, ...] = ()

    def __str__(self) -> str:
        where = "".join(f"[{brief(step)}]" for step in self.path)
        return f"at {where}: {self.problem}" if where else self.problem


def compare(answer: Any, expected: Any, *, tolerance: float = ABSOLUTE) -> Difference | None:
    """Return None if `answer` has the expected value, whatever container holds it.

    Floats may be off by the absolute `tolerance`, or by one part in a million.
    """
    answer = _unwrap(answer)
    if isinstance(expected, OneOf):
        return _compare_options(answer, expected, tolerance)
    expected = _unwrap(expected)
    if answer is None and expected is not None:
        return Difference("missing", f"got None where {describe(expected)} was expected")
    if isinstance(expected, Between) or _is_number(expected):
        return _compare_number(answer, expected, tolerance)
    if isinstance(expected, (AnyOrder, set, frozenset)):
        return _compare_unordered(answer, expected, tolerance)
    if _is_pandas(expected, "DataFrame") and _is_pandas(answer, "DataFrame"):
        return _compare_frames(answer, expected, tolerance)
    if _is_pandas(expected, "Series") and _is_keyed(answer) and expected.index.is_unique:
        expected = dict(expected.items())
    if isinstance(expected, Mapping):
        return _compare_mapping(answer, expected, tolerance)
    if is_sequence(expected):
        return _compare_sequence(answer, expected, tolerance)
    if describe(answer) != describe(expected):
        return _wrong_type(answer, expected)
    return None if answer == expected else _wrong_value(answer, expected)


def plain(value: Any) -> Any:
    """Return `value` in built-in types: every sequence a list, every mapping a dict."""
    value = _unwrap(value)
    if isinstance(value, Mapping):
        return {_unwrap(key): plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind != "O":
        return value.tolist()
    if is_sequence(value) or isinstance(value, (set, frozenset)):
        return [plain(item) for item in _items(value)]
    return value


def is_sequence(value: object) -> bool:
    return isinstance(value, (list, tuple, range, deque, np.ndarray)) or _is_pandas(
        value, "Series", "Index", "DataFrame", "ExtensionArray"
    )


def describe(value: Any) -> str:
    """Name the kind of a value as a student would."""
    value = _unwrap(value)
    if isinstance(value, OneOf):
        return " or ".join(dict.fromkeys(map(describe, value.options)))
    if value is None:
        return "None"
    if isinstance(value, Between) or _is_number(value):
        return "a number"
    if isinstance(value, str):
        return "a string"
    if isinstance(value, Mapping):
        return "a dict"
    if isinstance(value, (set, frozenset)):
        return "a set"
    if isinstance(value, AnyOrder) or is_sequence(value):
        return "a sequence"
    return "a function" if callable(value) else f"an object of type {type(value).__name__}"


class _Brief(reprlib.Repr):
    def repr_int(self, value: int, level: int) -> str:
        # Python refuses to write such a number out.
        return "a huge number" if value.bit_length() > 10_000 else super().repr_int(value, level)

    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.8g}"))


def brief(value: object) -> str:
    """Write a value short enough for the middle of a sentence."""
    writer = _Brief()
    writer.maxlevel, writer.maxstring, writer.maxother = 3, 60, 80
    return writer.repr(value if isinstance(value, tuple) else plain(value))


def _unwrap(value: Any) -> Any:
    if type(value) in (float, int, str, list, tuple, dict):
        return value
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.ndim == 0):
        return value.item()
    if isinstance(value, (Iterator, KeysView, ValuesView, ItemsView)):
        return list(value)
    return np.asarray(value) if isinstance(value, np.matrix) else value


def _is_pandas(value: object, *classes: str) -> bool:
    # By name, so that comparing never has to import pandas.
    return type(value).__module__.startswith("pandas") and any(
        base.__name__ in classes for base in type(value).__mro__
    )


def _is_number(value: object) -> bool:
    return isinstance(value, (float, int, Decimal, numbers.Complex))


def _is_keyed(value: Any) -> bool:
    return isinstance(value, Mapping) or (_is_pandas(value, "Series") and value.index.is_unique)


def _items(sequence: Any) -> Any:
    return sequence.to_numpy() if _is_pandas(sequence, "DataFrame", "Series") else sequence


def _inside(step: object, difference: Difference) -> Difference:
    return Difference(difference.kind, difference.problem, (step, *difference.path))


def _wrong_type(answer: object, expected: object) -> Difference:
    return Difference(
        "type", f"got {describe(answer)}, {brief(answer)}, where {describe(expected)} was expected"
    )


def _wrong_value(answer: object, expected: object) -> Difference:
    return Difference("value", f"got {brief(answer)}, expected {brief(expected)}")


def _compare_number(answer: Any, expected: Any, tolerance: float) -> Difference | None:
    if not _is_number(answer):
        return _wrong_type(answer, expected)
    answer = float(answer) if isinstance(answer, Decimal) else answer
    if isinstance(expected, Between):
        if not isinstance(answer, complex) and expected.low <= answer < expected.high:
            return None
        wanted = f"at least {brief(expected.low)} and below {brief(expected.high)}"
        return Difference("value", f"got {brief(answer)}, expected {wanted}")
    if answer == expected or (answer != answer and expected != expected):
        return None
    # Counts and labels are exact: 1000001 is not 1000000.
    allowed = ABSOLUTE if isinstance(expected, int) else max(tolerance, RELATIVE * abs(expected))
    try:
        close = abs(answer - expected) <= allowed < math.inf
    except OverflowError:
        close = False
    return None if close else _wrong_value(answer, expected)


def _compare_options(answer: Any, expected: OneOf, tolerance: float) -> Difference | None:
    differences = []
    for option in expected.options:
        difference = compare(answer, option, tolerance=tolerance)
        if difference is None:
            return None
        differences.append(difference)
    nearest = max(differences, key=lambda found: (len(found.path), found.kind != "type"))
    if nearest.kind == "value" and not nearest.path and len(expected.options) > 1:
        if any(isinstance(option, Between) for option in expected.options):
            return Difference("value", f"{nearest.problem} (or in another range that ties)")
        wanted = brief(list(expected.options))[1:-1]
        return Difference("value", f"got {brief(answer)}, expected one of {wanted}")
    return nearest


def _compare_sequence(answer: Any, expected: Any, tolerance: float) -> Difference | None:
    if not is_sequence(answer):
        return _wrong_type(answer, expected)
    answer, expected = _items(answer), _items(expected)
    if _is_numeric_array(expected) and _is_numeric_array(answer):
        return _compare_arrays(answer, expected, tolerance)
    if len(answer) != len(expected):
        return Difference("shape", f"got length {len(answer)}, expected length {len(expected)}")
    for position, (got, wanted) in enumerate(zip(answer, expected, strict=True)):
        if difference := compare(got, wanted, tolerance=tolerance):
            return _inside(position, difference)
    return None


def _is_numeric_array(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def _compare_arrays(answer: Any, expected: Any, tolerance: float) -> Difference | None:
    if answer.shape != expected.shape and (len(answer) or len(expected)):
        return Difference("shape", f"got shape {answer.shape}, expected shape {expected.shape}")
    if not expected.size:
        return None
    # Sift at array speed; the rule for single numbers has the last word.
    with np.errstate(all="ignore"):
        suspect = answer != expected
        if expected.dtype.kind == "f":
            allowed = np.maximum(tolerance, RELATIVE * np.abs(expected))
            suspect &= ~(np.abs(answer - expected) < allowed)
    for position in np.argwhere(suspect):
        path = tuple(position.tolist())
        if found := compare(answer[path], expected[path], tolerance=tolerance):
            return Difference(found.kind, found.problem, path)
    return None


def _compare_mapping(answer: Any, expected: Any, tolerance: float) -> Difference | None:
    if not _is_keyed(answer):
        return _wrong_type(answer, expected)
    given = {_unwrap(key): value for key, value in answer.items()}
    extra = [key for key in given if key not in expected]
    for key, wanted in expected.items():
        if key not in given and not isinstance(wanted, Maybe):
            instead = f"; there is {brief(extra[0])} instead" if extra else ""
            return Difference("missing", f"the key {brief(key)} is missing{instead}")
    if extra:
        return Difference("shape", f"the key {brief(extra[0])} should not be there")
    for key, got in given.items():
        wanted = expected[key].value if isinstance(expected[key], Maybe) else expected[key]
        if difference := compare(got, wanted, tolerance=tolerance):
            return _inside(key, difference)
    return None


def _compare_frames(answer: Any, expected: Any, tolerance: float) -> Difference | None:
    for axis in "columns", "index":
        if found := compare(list(getattr(answer, axis)), list(getattr(expected, axis))):
            return Difference("shape", f"in the {axis}, {found}")
    return _compare_sequence(answer, expected, tolerance)


def _compare_unordered(answer: Any, expected: Any, tolerance: float) -> Difference | None:
    if not (is_sequence(answer) or isinstance(answer, (set, frozenset))):
        return _wrong_type(answer, expected)
    wanted = [*(expected.items if isinstance(expected, AnyOrder) else expected)]
    unmatched = [_unwrap(item) for item in _items(answer)]
    if len(unmatched) != len(wanted):
        return Difference("shape", f"got length {len(unmatched)}, expected length {len(wanted)}")
    exact = all(type(item) in (int, str) for item in (*unmatched, *wanted))
    if exact and Counter(unmatched) == Counter(wanted):
        return None
    for item in wanted:
        for position, got in enumerate(unmatched):
            if compare(got, item, tolerance=tolerance) is None:
                del unmatched[position]
                break
        else:
            return Difference("value", f"{brief(item)} should be among the items, but is not")
    return None
