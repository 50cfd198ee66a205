"""The reference's answer can be put into the types that a student's own helper returns."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from grader.values.containers import containers_of, in_containers


@pytest.mark.parametrize(
    ("references", "students"),
    [
        ([1, 2], np.array([1, 2])),
        (np.array([0, 1]), np.array([False, True])),
        (np.array([[1, 2]]), [(1, 2)]),
        (([1.5], 2.0), (np.array([1.5]), np.float64(2))),
        ({"a": 2}, Counter(a=2)),
        ({"a": 2}, pd.Series({"a": 2})),
        ({"b", "a"}, ["a", "b"]),
        ([1, 2], {1, 2}),
    ],
)
def test_the_same_data_comes_in_the_students_types(references, students):
    assert repr(in_containers(references, containers_of(students))) == repr(students)


def test_numbers_are_not_rounded_to_fit_a_students_dtype():
    assert in_containers([0.5], containers_of(np.array([1]))).tolist() == [0.5]
