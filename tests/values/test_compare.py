"""One comparison, by value."""

from collections import Counter
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader import AnyOrder, Between, Maybe, OneOf
from grader.values.compare import compare
from grader.values.precision import coarsest_epsilon, default_tolerance
from grader.values.tolerance import Tolerance


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        *[(kind([0, 1]), [0, 1]) for kind in (tuple, np.array, pd.Series, pd.Index, iter)],
        (range(2), np.array([0, 1])),
        (pd.DataFrame([[1, 2]], columns=["a", "b"]), np.array([[1, 2]])),
        (Counter("aab"), {"b": 1, "a": 2}),
        ({float("nan"): 1, 0.1 + 0.2: 2, 0.5: 3}, {0.3: 2, 0.5: 3, float("nan"): 1}),
        ({(0.1 + 0.2, "a"): 1}, {(0.3, "a"): 1}),
        (pd.Series({"b": 1, "a": 2}), {"a": 2, "b": 1}),
        ({np.str_("a"): np.float32(0.1)}, {"a": 0.1}),
        (True, 1),
        (np.array([True, False]), np.array([1, 0])),
        (np.array(3.0), 3),
        (1e6 + 0.9, 1e6),
        (-5e-10, 0.0),
        (np.nan, np.nan),
        (np.array([np.inf]), np.array([np.inf])),
        ([], np.empty((0, 3))),
        ("b", OneOf("a", "b")),
        ({2, 1}, AnyOrder([1, 2])),
        (1.0, Between(1, 2)),
        ({"a": 1}, {"a": 1, "b": Maybe(2)}),
    ],
)
def test_a_right_value_is_accepted_in_any_container(answer, expected):
    assert compare(answer, expected) is None


@pytest.mark.parametrize(
    ("answer", "expected", "kind", "said"),
    [
        (None, 1.0, "missing", "got None"),
        ("3", 3, "type", "got a string"),
        (3, "3", "type", "got a number"),
        ("ab", ["a", "b"], "type", "got a string"),
        ([1.0], 1.0, "type", "got a sequence"),
        ({0, 1}, [0, 1], "type", "got a set"),
        (np.zeros((2, 3)), np.zeros((3, 2)), "shape", "(2, 3)"),
        ([1, 2], [1, 2, 3], "shape", "length 2"),
        (np.array([[1, 2], [3, 5]]), np.array([[1, 2], [3, 4]]), "value", "at [1][1]: got 5"),
        (np.array([255], dtype="uint8"), np.array([-1.0]), "value", "got 255"),
        ({"a": {"b": 1}}, {"a": {"b": 2}}, "value", "at ['a']['b']"),
        ({"A": 1}, {"a": 1}, "missing", "there is 'A' instead"),
        ({"a": 1, "b": 3}, {"a": 1, "b": Maybe(2)}, "value", "at ['b']"),
        (1_000_001, 1_000_000, "value", "expected 1000000"),
        (1.000002, 1.0, "value", "got 1.000002"),
        (1e308, np.inf, "value", "expected inf"),
        (np.array([np.nan]), np.array([1.0]), "value", "got nan"),
        (10**400, 1.0, "value", "expected 1.0"),
        (2, Between(1, 2), "value", "below 2"),
        ([1, 1], AnyOrder([1, 2]), "value", "2 should be among"),
        ("c", OneOf("a", "b"), "value", "one of 'a', 'b'"),
    ],
)
def test_a_wrong_value_is_told_by_what_differs_first(answer, expected, kind, said):
    difference = compare(answer, expected)

    assert difference.kind == kind
    assert said in str(difference)


def test_the_same_instant_in_another_time_zone_is_another_answer():
    noon = pd.Timestamp("2024-01-03 12:00", tz="America/New_York")

    assert compare(pd.Timestamp("2024-01-03 12:00-05:00"), noon) is None
    assert compare(noon.tz_convert("UTC"), noon)


SERIES = pd.Series([3.0, 1.0, 2.0], ["b", "a", "b"])
FRAME = pd.DataFrame({"n": pd.array([1, None], dtype="Int64"), "s": ["x", None]}, [7, 5])
FREED = Tolerance(any_row_order=True)


@pytest.mark.parametrize(
    ("answer", "expected", "in_order", "in_any_order"),
    [
        (SERIES.copy(), SERIES, True, True),
        ({0: 2.0, 1: 1.0}, pd.Series([1.0, 2.0]).groupby(np.arange(2)).mean(), False, False),
        (SERIES.tolist(), SERIES, True, True),
        (SERIES[::-1], SERIES, False, True),
        (SERIES.set_axis([*"abb"]), SERIES, False, False),
        ({"a": 1, "b": 3}, SERIES[:2], False, True),
        (SERIES, {"a": 1, "b": 2}, False, False),
        (FRAME[["s", "n"]], FRAME, True, True),
        (FRAME.astype({"n": float, "s": object}), FRAME, True, True),
        (FRAME[::-1], FRAME, False, True),
        (FRAME.assign(more=1), FRAME, False, False),
        (FRAME.assign(s=[None, "x"]), FRAME, False, False),
        (FRAME[::-1].reset_index(), FRAME.reset_index(), False, True),
    ],
)
def test_rows_count_in_order_and_columns_by_name(answer, expected, in_order, in_any_order):
    assert (compare(answer, expected) is None) == in_order
    assert (compare(answer, expected, FREED) is None) == in_any_order


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.sets(st.integers(0, 3), min_size=1)), max_size=6))
def test_any_order_accepts_just_what_some_order_would(pairs):
    answer, allowed = [item for item, _ in pairs], [options for _, options in pairs]
    patterns = [OneOf(*options) if len(options) > 1 else min(options) for options in allowed]

    fits = any(all(map(set.__contains__, allowed, order)) for order in permutations(answer))

    assert (compare(answer, AnyOrder(patterns)) is None) == fits


def test_float32_allows_for_rounding_beside_large_entries_but_not_for_bugs():
    expected = np.array([1000, 1e-5], dtype="float32")
    tolerance = default_tolerance(coarsest_epsilon({"deep": [pd.DataFrame({"x": expected})]}))

    assert compare([1000.01, 3e-4], expected, tolerance) is None
    assert compare([1001, 1e-5], expected, tolerance)
    assert compare([1000, 0.01], expected, tolerance)
    assert compare((1000, 3e-4), (expected[0], expected[1]), tolerance)
