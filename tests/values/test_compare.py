"""One comparison, by value."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from grader import AnyOrder, Between, Maybe, OneOf
from grader.values.compare import compare


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        *[(kind([0, 1]), [0, 1]) for kind in (tuple, np.array, pd.Series, pd.Index, iter)],
        (range(2), np.array([0, 1])),
        (pd.DataFrame([[1, 2]], columns=["a", "b"]), np.array([[1, 2]])),
        (Counter("aab"), {"b": 1, "a": 2}),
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
