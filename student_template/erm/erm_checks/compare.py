"""The one comparison: by value, saying what differs first.

Public tests carry a copy of this file and of what it imports, so those need only NumPy.
"""

from __future__ import annotations

import copy
import math
import numbers
import reprlib
from collections import Counter, defaultdict, deque
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from dataclasses import dataclass, fields, is_dataclass
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, Literal

import numpy as np

from .adapter import Table
from .libraries import adapter_for
from .matching import first_unmatched
from .tolerance import Tolerance

_DEFAULT = Tolerance()
_BUILT_IN = frozenset({float, int, str, bool, list, tuple, dict, type(None)})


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


_OURS = Between, Maybe, Table
_SEQUENCES = list, tuple, range, deque, np.ndarray, Table


def compare(answer: Any, expected: Any, tolerance: Tolerance = _DEFAULT) -> Difference | None:
    """Return None if `answer` has the expected value, whatever container holds it."""
    return _compare(answer, expected, tolerance, 0.0)


def read_verdict(verdict: Any) -> Difference | None:
    """Return what a rule finds wrong. Raise if what it returned is no verdict."""
    verdict = comparable(verdict)
    if verdict is True:
        return None
    if isinstance(verdict, np.ndarray | Table) or (verdict and not isinstance(verdict, str)):
        raise TypeError(f"it returned {brief(verdict)}, but must return True, False or a sentence")
    return Difference("value", verdict or "this is not one of the right answers")


def comparable(value: Any) -> Any:
    """Return the outermost layer of `value` as built-in data, an array or a `Table`, if it can."""
    if type(value) in _BUILT_IN:
        return value
    if adapter := adapter_for(value):
        return adapter.comparable(value)
    if isinstance(value, (Iterator, KeysView, ValuesView, ItemsView)):
        return list(value)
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
    if isinstance(value, (*_SEQUENCES, set, frozenset)):
        return [plain(item) for item in _items(value)]
    return value


def snapshot(value: Any) -> Any:
    """Return a copy of the data in `value`, which a later call may change. Objects are kept."""
    if isinstance(value, Mapping):
        return {key: snapshot(item) for key, item in value.items()}
    if type(value) in (list, tuple, set, deque):
        return type(value)(map(snapshot, value))
    if adapter_for(value):
        return copy.deepcopy(value)
    is_record = is_dataclass(value) and comparable(value) is not value
    return snapshot(comparable(value)) if is_record else value


def is_sequence(value: object) -> bool:
    return isinstance(comparable(value) if adapter_for(value) else value, _SEQUENCES)


def largest_float(value: Any) -> float:
    """Return the largest finite size among the floats of an array or a (nested) list."""
    if isinstance(value, list):
        return max(map(largest_float, value), default=0.0)
    if isinstance(value, np.ndarray) and value.dtype.kind in "fc":
        return float(np.abs(value[np.isfinite(value)]).max(initial=0))
    if isinstance(value, np.ndarray) and value.dtype.kind == "O":
        return largest_float(value.tolist())
    return abs(float(value)) if isinstance(value, float | np.floating) and np.isfinite(value) else 0


def describe(value: Any) -> str:
    """Name the kind of a value as a student would."""
    value = comparable(value)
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
    if isinstance(value, date):
        return "a date"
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


def _compare(answer: Any, expected: Any, tolerance: Tolerance, largest: float) -> Difference | None:
    """`largest` is the size of the largest float in the array that `expected` is part of."""
    answer = comparable(answer)
    if isinstance(expected, OneOf):
        return _compare_options(answer, expected, tolerance, largest)
    expected = comparable(expected)
    if answer is None and expected is not None:
        return Difference("missing", f"got None where {describe(expected)} was expected")
    if isinstance(expected, Between) or _is_number(expected):
        return _compare_number(answer, expected, tolerance, largest)
    if isinstance(expected, (AnyOrder, set, frozenset)):
        return _compare_unordered(answer, expected, tolerance)
    if isinstance(expected, Table):
        return _compare_table(answer, expected, tolerance)
    if isinstance(expected, Mapping):
        return _compare_mapping(answer, expected, tolerance)
    if isinstance(expected, _SEQUENCES):
        return _compare_sequence(answer, expected, tolerance, largest)
    if describe(answer) != describe(expected):
        return _wrong_type(answer, expected)
    return None if _moment(answer) == _moment(expected) else _wrong_value(answer, expected)


def _moment(value: Any) -> Any:
    """A day equals its midnight, which is all that NumPy and pandas can hold."""
    return datetime.combine(value, time()) if type(value) is date else value


def _is_number(value: object) -> bool:
    return isinstance(value, (float, int, Decimal, numbers.Complex))


def _items(sequence: Any) -> Any:
    return sequence.rows() if isinstance(sequence, Table) else sequence


def _inside(step: object, difference: Difference) -> Difference:
    return Difference(difference.kind, difference.problem, (step, *difference.path))


def _wrong_type(answer: object, expected: object) -> Difference:
    return Difference(
        "type", f"got {describe(answer)}, {brief(answer)}, where {describe(expected)} was expected"
    )


def _wrong_value(answer: object, expected: object) -> Difference:
    return Difference("value", f"got {brief(answer)}, expected {brief(expected)}")


def _compare_number(
    answer: Any, expected: Any, tolerance: Tolerance, largest: float
) -> Difference | None:
    if not _is_number(answer):
        return _wrong_type(answer, expected)
    answer, expected = (float(n) if isinstance(n, Decimal) else n for n in (answer, expected))
    if isinstance(expected, Between):
        if not isinstance(answer, complex) and expected.low <= answer < expected.high:
            return None
        wanted = f"at least {brief(expected.low)} and below {brief(expected.high)}"
        return Difference("value", f"got {brief(answer)}, expected {wanted}")
    if answer == expected or (answer != answer and expected != expected):
        return None
    if isinstance(expected, int):  # Counts and labels have no relative error: 1000001 is not 10**6.
        allowed = _DEFAULT.atol if isinstance(expected, bool) else tolerance.atol
    else:
        size = abs(expected)
        allowed = tolerance.absolute(max(largest, size)) + tolerance.rtol * size
    try:
        close = abs(answer - expected) <= allowed < math.inf
    except OverflowError:
        close = False
    return None if close else _wrong_value(answer, expected)


def _compare_options(
    answer: Any, expected: OneOf, tolerance: Tolerance, largest: float
) -> Difference | None:
    differences = []
    for option in expected.options:
        difference = _compare(answer, option, tolerance, largest)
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


def _compare_sequence(
    answer: Any, expected: Any, tolerance: Tolerance, largest: float
) -> Difference | None:
    if not isinstance(answer, _SEQUENCES):
        return _wrong_type(answer, expected)
    answer = _items(answer)
    # A list of arrays, like a tuple, holds separate results, each with a scale of its own.
    if tolerance.of_largest and not _is_list_of_arrays(expected):
        largest = largest or largest_float(expected)
    if _is_numeric_array(expected) and _is_numeric_array(answer):
        return _compare_arrays(answer, expected, tolerance, largest)
    if len(answer) != len(expected):
        return Difference("shape", f"got length {len(answer)}, expected length {len(expected)}")
    for position, (got, wanted) in enumerate(zip(answer, expected, strict=True)):
        if difference := _compare(got, wanted, tolerance, largest):
            return _inside(position, difference)
    return None


def _is_list_of_arrays(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(item, np.ndarray) for item in value)


def _is_numeric_array(value: object) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "biuf"


def _compare_arrays(
    answer: Any, expected: Any, tolerance: Tolerance, largest: float
) -> Difference | None:
    if answer.shape != expected.shape and (len(answer) or len(expected)):
        return Difference("shape", f"got shape {answer.shape}, expected shape {expected.shape}")
    if not expected.size:
        return None
    # NumPy finds the entries that may differ, and the rule for single numbers decides on each.
    with np.errstate(all="ignore"):
        suspect = answer != expected
        if expected.dtype.kind == "f":
            exact = expected.astype(float, copy=False)
            allowed = tolerance.absolute(largest) + tolerance.rtol * np.abs(exact)
            suspect &= ~(np.abs(answer - exact) < allowed)
    for position in np.argwhere(suspect):
        path = tuple(position.tolist())
        if found := _compare(answer[path], expected[path], tolerance, largest):
            return Difference(found.kind, found.problem, path)
    return None


def _compare_mapping(answer: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    if isinstance(answer, Table) and answer.names is None:
        if repeated := [label for label, count in Counter(answer.labels).items() if count > 1]:
            return Difference("shape", f"the label {brief(repeated[0])} is there more than once")
        answer = dict(zip(answer.labels, answer.rows(), strict=True))
    if not isinstance(answer, Mapping):
        return _wrong_type(answer, expected)
    given = {comparable(key): value for key, value in answer.items()}
    expected = {comparable(key): value for key, value in expected.items()}
    extra = [key for key in given if key not in expected]
    for key, wanted in expected.items():
        if key not in given and not isinstance(wanted, Maybe):
            instead = f"; there is {brief(extra[0])} instead" if extra else ""
            return Difference("missing", f"the key {brief(key)} is missing{instead}")
    if extra:
        return Difference("shape", f"the key {brief(extra[0])} should not be there")
    for key, got in given.items():
        wanted = expected[key].value if isinstance(expected[key], Maybe) else expected[key]
        if difference := compare(got, wanted, tolerance):
            return _inside(key, difference)
    return None


def _compare_table(answer: Any, expected: Table, tolerance: Tolerance) -> Difference | None:
    """Rows are compared in order, with their labels, and columns by name."""
    if isinstance(answer, Mapping) and expected.names is None:
        values = np.fromiter(answer.values(), object, len(answer))
        answer = Table(list(answer), None, [values], is_numbered=False)
    if not isinstance(answer, Table) or (answer.names is None) != (expected.names is None):
        # Without labels, only its position says which row is which.
        if tolerance.any_row_order and expected.is_numbered:
            return _compare_unordered(answer, AnyOrder(expected.rows()), tolerance)
        return _compare_sequence(answer, expected.rows(), tolerance, 0.0)
    columns = _columns_by_name(answer, expected)
    if isinstance(columns, Difference):
        return columns
    if len(answer.labels) != len(expected.labels):
        return Difference(
            "shape", f"got {len(answer.labels)} rows, expected {len(expected.labels)} rows"
        )
    in_order = _compare_rows(answer.labels, columns, expected, tolerance)
    if in_order is None:
        return None
    got: list[Any] = columns
    wanted: list[Any] = expected.columns
    if not expected.is_numbered:
        got, wanted = [answer.labels, *got], [expected.labels, *wanted]
    scales = [largest_float(column) if tolerance.of_largest else 0.0 for column in wanted]
    got_rows, wanted_rows = list(zip(*got, strict=True)), list(zip(*wanted, strict=True))
    if tolerance.any_row_order:
        missing = _missing_row(got_rows, wanted_rows, tolerance, scales)
        problem = f"the row {brief(plain(missing))} should be there, but is not"
        return None if missing is None else Difference("value", problem)
    both_sorted = (tuple(sorted(rows, key=_key)) for rows in (got_rows, wanted_rows))
    if not compare(next(both_sorted), next(both_sorted), tolerance) and any(
        compare(mine, theirs, tolerance) for mine, theirs in zip(got, wanted, strict=True)
    ):
        return Difference("value", f"the rows are right, but in another order: {in_order}")
    return in_order


def _columns_by_name(answer: Table, expected: Table) -> list[Any] | Difference:
    if answer.names is None or expected.names is None or not compare(answer.names, expected.names):
        return answer.columns
    by_name = defaultdict(list)
    for name, column in zip(answer.names, answer.columns, strict=True):
        by_name[name].append(column)
    columns = []
    for name in expected.names:
        if not by_name[name]:
            return Difference("missing", f"the column {brief(name)} is missing")
        columns.append(by_name[name].pop(0))
    extra = [name for name, left in by_name.items() if left]
    if extra:
        return Difference("shape", f"the column {brief(extra[0])} should not be there")
    return columns


def _compare_rows(
    labels: list[Any], columns: list[Any], expected: Table, tolerance: Tolerance
) -> Difference | None:
    if found := compare(tuple(labels), tuple(expected.labels), Tolerance(tolerance.rtol)):
        return Difference("shape", f"in the index, {found}")
    for number, (got, wanted) in enumerate(zip(columns, expected.columns, strict=True)):
        if found := compare(got, wanted, tolerance):
            row, *rest = found.path
            assert isinstance(row, int)
            name = expected.names[number : number + 1] if expected.names else []
            return Difference(found.kind, found.problem, (*name, expected.labels[row], *rest))
    return None


def _compare_unordered(answer: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    if not isinstance(answer, (*_SEQUENCES, set, frozenset)):
        return _wrong_type(answer, expected)
    wanted = [*(expected.items if isinstance(expected, AnyOrder) else expected)]
    given = [comparable(item) for item in _items(answer)]
    if len(given) != len(wanted):
        return Difference("shape", f"got length {len(given)}, expected length {len(wanted)}")
    scale = largest_float(wanted) if tolerance.of_largest else 0.0
    missing = _missing_row([(i,) for i in given], [(i,) for i in wanted], tolerance, [scale])
    if missing is None:
        return None
    return Difference("value", f"{brief(missing[0])} should be among the items, but is not")


def _missing_row(
    given: list[Any], wanted: list[Any], tolerance: Tolerance, scales: list[float]
) -> tuple[Any, ...] | None:
    """Return a wanted row that no given one is left for, in whatever order they are."""
    givens, wanteds = _alike(given), _alike(wanted)

    def fits(kind: int, other: int) -> bool:
        cells = zip(givens[other][0], wanteds[kind][0], scales, strict=True)
        return not any(_compare(got, cell, tolerance, scale) for got, cell, scale in cells)

    kind = first_unmatched([*map(len, wanteds)], [*map(len, givens)], fits)
    return None if kind is None else tuple(wanteds[kind][0])


def _alike(rows: list[Any]) -> list[list[Any]]:
    """Group identical rows, and sort the groups. Both only serve to make matching quick."""
    groups = defaultdict(list)
    for row in rows:
        groups[_key(row, exact=True)].append(row)
    return sorted(groups.values(), key=lambda group: _key(group[0]))


def _key(value: Any, *, exact: bool = False) -> tuple[Any, ...]:
    """Return a key that sorts close values alike or, if `exact`, that only equal ones share."""
    value = comparable(value)
    if isinstance(value, int | float):
        return (1,) if value != value else (0, value if exact else round(value, 9))
    if isinstance(value, str | date | None):
        return 2, str(value), type(value).__name__ if exact else ""
    if isinstance(value, Mapping):
        pairs = [_key(pair, exact=exact) for pair in value.items()]
        return 3, *(pairs if exact else sorted(pairs))
    if isinstance(value, list | tuple | np.ndarray):
        return 4, *(_key(item, exact=exact) for item in value)
    return 5, object() if exact else 0
