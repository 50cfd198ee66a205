"""Whether a reference chooses the order of its answer, or leaves it open."""

import ast
from functools import lru_cache
from typing import Any

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.reached_code import own_words
from grader.course.cases.reordering import changed_by_reordering
from grader.course.cues import Cue, says
from grader.course.intent.details import tables_given
from grader.syntax import definition_of, last_name, words_in
from grader.values.plain import is_sequence, plain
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
LEAVE_AN_ORDER = {
    *("crosstab", "drop_duplicates", "groupby", "melt", "merge", "pivot", "pivot_table", "unique"),
    "value_counts",
}
_SORT = {*SET_AN_ORDER, "most_common", "sort"}
_COLLECT = {"argpartition", "intersect1d", "set", "setdiff1d", "union1d", "unique"}
_PICK_A_BEST = {"argmax", "argmin", "argpartition", "idxmax", "idxmin", "most_common", "topk"}


def sorts_a_dict(cases: list[Case]) -> bool:
    """Say whether it returns a sorted dict, and the author has not said if that order counts."""
    exercise = cases[0].exercise
    if exercise.any_row_order or exercise.rule:
        return False
    has_order = (
        isinstance(e.reference_answer, dict) and len(e.reference_answer) > 1 for e in cases
    )
    if not any(has_order):
        return False
    sorts = own_words(exercise.reference) & _SORT and says(exercise, Cue.ORDER)
    return _sorts_as_it_returns(exercise) or bool(sorts and all(map(_is_ranked, cases)))


def _is_ranked(case: Case) -> bool:
    answer = plain(case.reference_answer)
    scores = list(answer.values()) if isinstance(answer, dict) else []
    are_numbers = all(type(each) in (int, float) for each in scores)
    return are_numbers and sorted(scores) in (scores, scores[::-1])


@lru_cache(maxsize=256)
def _sorts_as_it_returns(exercise: Exercise) -> bool:
    """Say whether what it returns is sorted there, or in an assignment that leads there."""
    found = definition_of(exercise.reference)
    nodes = list(ast.walk(found[0])) if found else []
    words = set[str]()
    for node in reversed(nodes):
        match node:
            case ast.Return(ast.Dict()) | ast.Assign(value=ast.Dict()):
                pass  # Its keys are written out, whatever its values come from.
            case ast.Return():
                words |= words_in(node)
            case ast.Assign([ast.Name(name)], value) if name in words:
                words |= words_in(value)
    return bool(words & _SORT)


def leaves_the_order(case: Case) -> bool:
    """Say whether its rows are in an order that nobody chose: as pandas or its author left them."""
    exercise, words = case.exercise, own_words(case.exercise.reference)
    if exercise.order_matters:
        return False
    if says(exercise, Cue.ANY_ORDER):
        return True
    if _ends_by_sorting(exercise) or (words & _SORT and says(exercise, Cue.ORDER)):
        return False
    given = {label for table in tables_given(case) for label in table.labels}
    tables = tables_in(case.reference_answer)
    labels = {label for table in tables for label in table.labels if isinstance(label, str)}
    return bool(words & {*LEAVE_AN_ORDER, "concat", "stack"} or labels - given)


@lru_cache(maxsize=256)
def _ends_by_sorting(exercise: Exercise) -> bool:
    found = definition_of(exercise.reference)
    calls = [each for each in ast.walk(found[0]) if isinstance(each, ast.Call)] if found else []
    calls.sort(key=lambda call: (call.end_lineno, call.end_col_offset))
    steps = [name for call in calls if (name := last_name(call.func)) in _SORT | LEAVE_AN_ORDER]
    return bool(steps) and steps[-1] in _SORT


def leaves_a_lists_order(case: Case) -> bool:
    """Say whether it returns a list or an array in an order that students are not told."""
    exercise = case.exercise
    if case.is_script or exercise.order_matters or not exercise.accepts_one_answer:
        return False
    right = case.reference_answer
    if not is_sequence(right) or isinstance(right, tuple) or tables_in(right):
        return False
    # In most arrays each place has a meaning, and a bug easily gives the right values in others.
    is_a_collection = isinstance(right, list) or own_words(exercise.reference) & _COLLECT
    is_chosen = says(exercise, Cue.ORDER) or _ends_by_sorting(exercise)
    return says(exercise, Cue.ANY_ORDER) or bool(is_a_collection and not is_chosen)


@lru_cache(maxsize=256)
def tied_in_inputs(cases: tuple[Case, ...]) -> set[Case]:
    """Return those in which the reference ranks values that are equal in the inputs."""
    exercise = cases[0].exercise
    ranks = own_words(exercise.reference) & (SET_AN_ORDER | _PICK_A_BEST)
    if not ranks:
        return set()
    changed = changed_by_reordering([*cases], sorts=bool(ranks & SET_AN_ORDER))
    return {each.case for each in changed if _has_repeats(each.case.script.inputs)}


def _has_repeats(inputs: Any) -> bool:
    items, waiting = [], [plain(inputs)]
    while waiting:
        if isinstance(part := waiting.pop(), list | dict):
            waiting += part.values() if isinstance(part, dict) else part
        elif isinstance(part, int | float | str):
            items.append(part)
    return len(set(items)) < len(items)
