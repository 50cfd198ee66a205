"""The one comparison: by value, saying what differs first.

Public tests carry a copy of this file and of what it imports, so those need only NumPy.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import numpy as np

from .adapter import LabelledRows
from .difference import Difference, brief, describe
from .dtypes import other_dtype
from .matching import alike, first_unmatched, sort_key
from .patterns import AnyOrder, Between, Maybe, OneOf
from .plain import (
    SEQUENCES,
    comparable,
    is_number,
    items_of,
    largest_float,
    plain,
)
from .tolerance import Tolerance

_DEFAULT = Tolerance()
_LARGEST_ROOT = 0.005  # Of a float32 rounding error. Above it lie ordinary shares, such as 1/128.
_MOST_UNITS = 64  # In the last binary place, which a few roundings can add up to.


def compare(answer: Any, expected: Any, tolerance: Tolerance = _DEFAULT) -> Difference | None:
    """Return None if `answer` has the expected value, whatever container holds it."""
    found = _compare(answer, expected, tolerance, 0.0)
    return found or (other_dtype(answer, expected) if tolerance.dtypes else None)


def _compare(answer: Any, expected: Any, tolerance: Tolerance, largest: float) -> Difference | None:
    """`largest` is the size of the largest float in the array that `expected` is part of."""
    answer = comparable(answer)
    if isinstance(expected, OneOf):
        return _compare_options(answer, expected, tolerance, largest)
    expected = comparable(expected)
    if answer is None and expected is not None:
        return Difference("missing", f"got None where {describe(expected)} was expected")
    if isinstance(expected, Between) or is_number(expected):
        return _compare_number(answer, expected, tolerance, largest)
    if isinstance(expected, (AnyOrder, set, frozenset)):
        return _compare_unordered(answer, expected, tolerance)
    if isinstance(expected, LabelledRows):
        return _compare_table(answer, expected, tolerance)
    if isinstance(expected, Mapping):
        return _compare_mapping(answer, expected, tolerance)
    if isinstance(expected, SEQUENCES):
        return _compare_sequence(answer, expected, tolerance, largest)
    if describe(answer) != describe(expected):
        return _wrong_type(answer, expected)
    return None if _moment(answer) == _moment(expected) else _wrong_value(answer, expected)


def _moment(value: Any) -> Any:
    """A day equals its midnight, which is all that NumPy and pandas can hold. A zone counts."""
    if isinstance(value, datetime) and value.tzinfo:
        return value, value.utcoffset()
    return datetime.combine(value, time()) if type(value) is date else value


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
    if not is_number(answer):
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
    is_default = tolerance.of_largest or tolerance.atol == _DEFAULT.atol
    if close or (is_default and abs(expected) <= allowed and _is_root_of_noise(answer, allowed)):
        return None
    if tolerance.zero and abs(answer) <= tolerance.zero >= abs(expected):
        return None
    return _wrong_value(answer, expected)


def _is_root_of_noise(answer: Any, allowed: float) -> bool:
    """Say whether its square is a rounding error, as a point's distance to itself often is.

    Where large terms cancel, what is left is a few units of their last binary place.
    """
    if not (isinstance(answer, float) and 0 < answer < _LARGEST_ROOT and answer**2 <= allowed):
        return False
    units = math.frexp(answer**2)[0] * _MOST_UNITS
    return math.isclose(units, round(units), rel_tol=1e-6)


def _compare_options(
    answer: Any, expected: OneOf, tolerance: Tolerance, largest: float
) -> Difference | None:
    differences = []
    for option in expected.options:
        difference = _compare(answer, option, tolerance, largest)
        difference = difference or (other_dtype(answer, option) if tolerance.dtypes else None)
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
    if not isinstance(answer, SEQUENCES):
        return _wrong_type(answer, expected)
    answer = items_of(answer)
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
    if isinstance(answer, LabelledRows) and answer.names is None:
        if repeated := [label for label, count in Counter(answer.labels).items() if count > 1]:
            return Difference("shape", f"the label {brief(repeated[0])} is there more than once")
        answer = dict(zip(answer.labels, answer.rows(), strict=True))
    if not isinstance(answer, Mapping):
        return _wrong_type(answer, expected)
    given = {comparable(key): value for key, value in answer.items()}
    expected = {comparable(key): value for key, value in expected.items()}
    given = _with_expected_keys(given, expected, tolerance)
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


def _with_expected_keys(
    given: dict[Any, Any], expected: dict[Any, Any], tolerance: Tolerance
) -> dict[Any, Any]:
    """Hashing tells apart keys that are equal here: two NaNs, or floats that differ by rounding."""
    if not (extra := given.keys() - expected.keys()):
        return given
    missing = expected.keys() - given.keys()
    pairs = zip(sorted(extra, key=sort_key), sorted(missing, key=sort_key), strict=False)
    same = {got: key for got, key in pairs if not compare(got, key, Tolerance(tolerance.rtol))}
    return {same.get(key, key): value for key, value in given.items()}


def _compare_table(answer: Any, expected: LabelledRows, tolerance: Tolerance) -> Difference | None:
    """Rows are compared in order, with their labels, and columns by name."""
    if isinstance(answer, list | tuple):
        answer = [_with_nan(each, is_row=expected.names is not None) for each in answer]
    if isinstance(answer, Mapping) and expected.names is None:
        values = np.fromiter(map(_with_nan, answer.values()), object, len(answer))
        answer = LabelledRows(list(answer), None, [values], is_numbered=False, dtypes=[])
    if not isinstance(answer, LabelledRows) or (answer.names is None) != (expected.names is None):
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
    both_sorted = (tuple(sorted(rows, key=sort_key)) for rows in (got_rows, wanted_rows))
    if not compare(next(both_sorted), next(both_sorted), tolerance) and any(
        compare(mine, theirs, tolerance) for mine, theirs in zip(got, wanted, strict=True)
    ):
        return Difference("value", f"the rows are right, but in another order: {in_order}")
    return in_order


def _with_nan(item: Any, *, is_row: bool = False) -> Any:
    """A table has NaN for each way to say that a value is missing."""
    if is_row and isinstance(item, list | tuple):
        return list(map(_with_nan, item))
    return math.nan if item is None else item


def _columns_by_name(answer: LabelledRows, expected: LabelledRows) -> list[Any] | Difference:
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
    labels: list[Any], columns: list[Any], expected: LabelledRows, tolerance: Tolerance
) -> Difference | None:
    if found := compare(tuple(labels), tuple(expected.labels), Tolerance(tolerance.rtol)):
        return Difference("shape", f"in the index, {found}")
    for number, (got, wanted) in enumerate(zip(columns, expected.columns, strict=True)):
        if found := _compare(got, wanted, tolerance, 0.0):
            row, *rest = found.path
            assert isinstance(row, int)
            name = expected.names[number : number + 1] if expected.names else []
            return Difference(found.kind, found.problem, (*name, expected.labels[row], *rest))
    return None


def _compare_unordered(answer: Any, expected: Any, tolerance: Tolerance) -> Difference | None:
    if not isinstance(answer, (*SEQUENCES, set, frozenset)):
        return _wrong_type(answer, expected)
    wanted = [*(expected.items if isinstance(expected, AnyOrder) else expected)]
    given = [comparable(item) for item in items_of(answer)]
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
    givens, wanteds = alike(given), alike(wanted)

    def fits(kind: int, other: int) -> bool:
        cells = zip(givens[other][0], wanteds[kind][0], scales, strict=True)
        return not any(_compare(got, cell, tolerance, scale) for got, cell, scale in cells)

    kind = first_unmatched([*map(len, wanteds)], [*map(len, givens)], fits)
    return None if kind is None else tuple(wanteds[kind][0])
