"""Whether a reference puts its answer in an order on purpose."""

import ast
from functools import lru_cache

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.syntax import definition_of, words_in

SET_AN_ORDER = {
    "argsort",
    "nlargest",
    "nsmallest",
    "reindex",
    "sort_index",
    "sort_values",
    "sorted",
}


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
