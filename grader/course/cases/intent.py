"""What a reference's source shows that it means, where the comparison alone cannot tell."""

import ast
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.syntax import definition_of, words_in
from grader.values.adapter import LabelledRows
from grader.values.difference import Difference
from grader.values.dtypes import other_dtype
from grader.values.plain import comparable
from grader.values.precision import tables_in

SET_AN_ORDER = {
    "argsort",
    "nlargest",
    "nsmallest",
    "reindex",
    "sort_index",
    "sort_values",
    "sorted",
}
# These leave rows in an order of pandas' choosing, which another right solution need not have.
LEAVE_AN_ORDER = {"crosstab", "groupby", "merge", "pivot", "pivot_table", "unique", "value_counts"}
_LABELLED = LabelledRows, Mapping
_SET_A_DTYPE = {"astype", "Categorical", "convert_dtypes", "to_numeric"}
# Right code gives any of these for an array, whatever the reference's `astype` says.
_ORDINARY_DTYPES = "bool", "int64", "float64", "object"


def sorts_a_dict(cases: list[Case]) -> bool:
    """Say whether it returns a sorted dict, and the author has not said if that order counts."""
    exercise = cases[0].exercise
    if exercise.any_row_order or exercise.rule:
        return False
    has_order = (
        isinstance(e.reference_answer, dict) and len(e.reference_answer) > 1 for e in cases
    )
    return any(has_order) and _sorts_as_it_returns(exercise)


@lru_cache(maxsize=256)
def _sorts_as_it_returns(exercise: Exercise) -> bool:
    found = definition_of(exercise.reference)
    nodes = ast.walk(found[0]) if found else ()
    return any(words_in(each) & SET_AN_ORDER for each in nodes if isinstance(each, ast.Return))


@lru_cache(maxsize=256)
def leaves_the_order(exercise: Exercise) -> bool:
    """Say whether its rows come as pandas leaves them, and the author has not spoken of that."""
    found = definition_of(exercise.reference)
    words = words_in(found[0]) if found and not exercise.order_matters else set()
    return bool(words & LEAVE_AN_ORDER) and not words & SET_AN_ORDER


def lacks_new_labels(case: Case, answer: Any) -> bool:
    """Say whether the answer has no labels, where the reference makes some that no input has."""
    right = case.reference_answer
    is_several = isinstance(right, list | tuple) and isinstance(answer, list | tuple)
    pairs = zip(answer, right, strict=False) if is_several else [(answer, right)]
    for got, wanted in ((a, b) for a, b in pairs if type(a) is not type(b)):
        table = comparable(wanted)
        if isinstance(table, LabelledRows) and not isinstance(comparable(got), _LABELLED):
            given = tables_in([step.args for step in case.script.steps])
            known = [each for source in given for each in (source.labels, source.names)]
            made = [None if table.is_numbered else table.labels, table.names]
            if any(each and each not in [*known, list(range(len(each)))] for each in made):
                return True
    return False


def missed_dtype(case: Case, answer: Any) -> Difference | None:
    """Return where the answer lacks a dtype that the reference seems to set on purpose."""
    if not _sets_dtypes(case.exercise):
        return None
    ignored = () if says(case.exercise, "dtype") else _ORDINARY_DTYPES
    return other_dtype(answer, case.reference_answer, ignored)


@lru_cache(maxsize=256)
def _sets_dtypes(exercise: Exercise) -> bool:
    """Say whether it converts or speaks of dtypes, and the author has not said if they count."""
    if exercise.dtypes is not None or exercise.rule or exercise.pattern:
        return False
    found = definition_of(exercise.reference)
    return says(exercise, "dtype") or bool(found and words_in(found[0]) & _SET_A_DTYPE)


def says(exercise: Exercise, word: str) -> bool:
    """Say whether the docstring that students are given has this word."""
    return word in (exercise.reference.__doc__ or "").lower()
