"""Noticing an unfair tie: one accepted answer, which chance, rounding or an order decides."""

import ast
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from grader.author_tools.solution import Solution
from grader.author_tools.verify.findings import Check, Finding
from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.drawing import changed_case
from grader.errors import GraderError
from grader.pipeline.stages import Grader
from grader.syntax import definition_of, last_name, words_in
from grader.values.adapter import LabelledRows
from grader.values.compare import compare
from grader.values.literal import literal
from grader.values.plain import comparable, is_sequence, plain
from grader.values.precision import tables_in
from grader.values.tolerance import Tolerance

_LARGEST_CASE = 100_000  # Bytes.
_QUICK, _ERRATIC = 0.5, 1e-3  # Seconds for a case, and an `rtol`.
# These leave rows in an order of pandas' choosing, which another right solution need not have.
_LEAVE_AN_ORDER = {"crosstab", "groupby", "merge", "pivot", "pivot_table", "unique", "value_counts"}
_SET_AN_ORDER = {
    "argsort",
    "nlargest",
    "nsmallest",
    "reindex",
    "sort_index",
    "sort_values",
    "sorted",
}


def check_ties(grader: Grader) -> Iterator[Finding]:
    solution = Solution(grader.assignment)
    for scorer in grader.judge.case_scorers.values():
        exercise, cases = scorer.exercise, scorer.scored.cases
        if finding := _sorted_dict(exercise, cases):
            yield finding
        if exercise.order_matters:
            continue
        used = solution.names_used_by([exercise.address.top])
        if finding := (
            _by_chance(exercise, cases)
            or _by_rounding(exercise, cases)
            or _accidental_order(exercise, cases, used)
            or _order_of_columns(exercise, cases, used)
            or _by_order_of_rows(exercise, cases, used)
        ):
            yield finding


def _by_chance(exercise: Exercise, cases: list[Case]) -> Finding | None:
    if not any(case.rests_on_chance() for case in cases):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} draws random numbers, and accepts only the reference's own draws. Accept "
        "every answer\nwith `accepts`. If the handout names each draw, in order, say "
        "order_matters=True.",
    )


def _by_rounding(exercise: Exercise, cases: list[Case]) -> Finding | None:
    """Slight noise is allowed for. Where it grows this much, as in an optimiser, it is erratic."""
    quick = (case for case in cases if case.reference_seconds < _QUICK and exercise.rtol is None)
    if not any(case.is_noisy and case.widest_tolerance.rtol >= _ERRATIC for case in quick):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} magnifies rounding errors, so right code may miss its answers. Draw "
        "inputs on which it\nconverges, state an rtol, or judge the answer with `accepts`.",
    )


def _by_order_of_rows(exercise: Exercise, cases: list[Case], used: set[str]) -> Finding | None:
    calls = [case for case in cases if not case.is_script and case.size <= _LARGEST_CASE]
    if _takes_an_index(exercise, calls):
        return None
    tables, sorts = list(_tables(calls)), bool(used & _SET_AN_ORDER)
    single = sorted((c for c in calls if not c.has_other_answers()), key=lambda case: case.size)
    changes = (each for case in single for rows in tables for each in _changes(case, rows, sorts))
    if not (change := next(changes, None)):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} accepts one answer, but reordering the rows changes it. If that is a "
        "tie,\naccept every answer with `expects`. If not, say order_matters=True.",
        change,
    )


def _takes_an_index(exercise: Exercise, cases: list[Case]) -> bool:
    """Say whether the reference indexes by a number that it is given, or has a vocabulary."""
    if not (found := definition_of(exercise.reference)):
        return False
    function = found[0]
    indices = [each.slice for each in ast.walk(function) if isinstance(each, ast.Subscript)]
    used = {last_name(part) for each in indices for part in getattr(each, "elts", [each])}
    return any(
        (parameter.arg in used and isinstance(value, int | np.integer)) or _is_vocabulary(value)
        for case in cases
        for parameter, value in zip(function.args.args, case.script.inputs, strict=False)
    )


def _is_vocabulary(value: Any) -> bool:
    numbers = [n for n in value.values() if type(n) is int] if isinstance(value, dict) else []
    return len(numbers) > 2 and sorted(numbers) == [*range(len(value))]


def _accidental_order(exercise: Exercise, cases: list[Case], used: set[str]) -> Finding | None:
    """Point out a table whose order of rows counts, although the reference never chose one."""
    if exercise.any_row_order or exercise.rule:
        return None
    causes = sorted(used & _LEAVE_AN_ORDER)
    if not causes or used & _SET_AN_ORDER:
        return None
    for case in sorted(cases, key=lambda case: case.size):
        given = [table.labels for table in tables_in([step.args for step in case.script.steps])]
        if any(len(t.labels) > 1 and t.labels not in given for t in tables_in(case.expected)):
            return Finding(
                Check.TIES,
                f"{exercise.name} accepts its rows in one order, which looks accidental: it is "
                f"the one that `{causes[0]}` leaves.\nSay any_row_order=True. If the handout asks "
                "for this order, say order_matters=True.",
                f"One answer is {literal(case.reference_answer, most=200)}",
            )
    return None


def _order_of_columns(exercise: Exercise, cases: list[Case], used: set[str]) -> Finding | None:
    """Point out a result with a row for each column of an input, in an order of its own."""
    if exercise.any_row_order or exercise.rule or used & _SET_AN_ORDER:
        return None
    for case in cases:
        given = [table.names for table in tables_in([step.args for step in case.script.steps])]
        for table, names in product(tables_in(case.expected), filter(None, given)):
            in_order = [name for name in names if name in table.labels]
            if len(in_order) == len(table.labels) and in_order != table.labels:
                return Finding(
                    Check.TIES,
                    f"{exercise.name} accepts its rows in one order, which is not that of the "
                    "input's columns.\nSay any_row_order=True. If the handout asks for this "
                    "order, say order_matters=True.",
                    f"One answer is {literal(case.reference_answer, most=200)}",
                )
    return None


def _sorted_dict(exercise: Exercise, cases: list[Case]) -> Finding | None:
    """Point out that the order of a dict's keys is not compared, if the reference sets one."""
    found = definition_of(exercise.reference)
    if exercise.any_row_order or exercise.rule or not found:
        return None
    returned = (each.value for each in ast.walk(found[0]) if isinstance(each, ast.Return))
    if not any(each and words_in(each) & _SET_AN_ORDER for each in returned):
        return None
    if not any(isinstance(case.expected, dict) and len(case.expected) > 1 for case in cases):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} sorts a dict, but the order of a dict is not compared. If the handout "
        "asks for it,\ncheck `list(answer)` with `accepts`. If not, say any_row_order=True.",
    )


def _tables(cases: list[Case]) -> Iterator[list[int]]:
    """Yield the positions of the arguments that have rows, grouped where they share them."""
    arguments = enumerate(zip(*(case.script.inputs for case in cases), strict=False))
    sequences = {position: each for position, each in arguments if all(map(_has_rows, each))}
    by_lengths = defaultdict(list)
    for position, values in sequences.items():
        by_lengths[tuple(map(len, values))].append(position)
    for lengths, positions in by_lengths.items():
        others = [values for position, values in sequences.items() if position not in positions]
        # Some orders have a meaning: coordinates, rows that another input points to, bin edges.
        are_coordinates = any(tuple(map(_width, values)) == lengths for values in others)
        are_pointed_to = any(all(map(_are_indices, values, lengths)) for values in others)
        are_sorted = all(_is_ascending(each) for p in positions for each in sequences[p])
        are_images = all(getattr(sequences[p][0], "ndim", 0) > 2 for p in positions)
        if not (are_coordinates or are_pointed_to or are_sorted or are_images):
            yield positions


def _has_rows(value: Any) -> bool:
    """A named tuple's items are no rows, and a sparse matrix has no `len`."""
    return is_sequence(value) and not (hasattr(value, "_fields") or hasattr(value, "toarray"))


def _are_indices(values: Any, length: int) -> bool:
    return not _width(values) and all(type(i) is int and 0 <= i < length for i in plain(values))


def _width(rows: Any) -> int | None:
    if len(getattr(rows, "shape", ())) >= 2:
        return math.prod(rows.shape[1:])
    first = next(iter(rows), None)
    return len(first) if first is not None and is_sequence(first) else None


def _is_ascending(values: Any) -> bool:
    items = [] if _width(values) else plain(values)
    return bool(items) and all(type(i) in (int, float) for i in items) and items == sorted(items)


def _changes(case: Case, positions: list[int], sorts: bool) -> Iterator[str]:
    # Unless the reference sorts, a table's rows may just follow those of the inputs.
    tolerance = replace(
        case.widest_tolerance, any_row_order=case.exercise.any_row_order or not sorts
    )
    count = len(case.script.inputs[positions[0]])
    shuffled = np.random.default_rng(case.seed).permutation(count).tolist()
    for order in [*range(count)][::-1], shuffled:
        inputs = [
            _reordered(v, order) if n in positions else v for n, v in enumerate(case.inputs())
        ]
        try:
            answer = changed_case(case, tuple(inputs)).reference_answer
        except GraderError:  # Then the inputs are not valid in that order.
            continue
        before = case.reference_answer
        if not _follows(answer, before, order, tolerance):
            yield f"{_shown(case, case.inputs(), before)}\n{_shown(case, inputs, answer)}"


def _shown(case: Case, inputs: Iterable[Any], answer: Any) -> str:
    arguments = ", ".join(literal(each, case.names(), most=200) for each in inputs)
    return f"{case.exercise.name}({arguments}) gives {literal(answer, most=200)}"


def _reordered(rows: Any, order: list[int]) -> Any:
    if hasattr(rows, "shape") and not isinstance(comparable(rows), LabelledRows):
        return rows[order]
    return rows.take(order) if hasattr(rows, "take") else [rows[index] for index in order]


def _follows(new: Any, old: Any, order: list[int], tolerance: Tolerance) -> bool:
    """Tell whether the answer is the same, but for moving with the rows or naming their places."""
    if compare(new, old, tolerance) is None:
        return True
    if isinstance(table := comparable(old), LabelledRows) and not table.is_numbered:
        return len(table.labels) == len(order) and not compare(new, old.take(order), tolerance)
    new, old = (list(each) if type(each) is tuple else each for each in (new, old))
    if not (tables_in(old) and isinstance(old, list | dict)):
        new, old = plain(new), plain(old)
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        moved = [[old[index] for index in order]] if len(old) == len(order) else []
        return any(
            all(_follows(a, b, order, tolerance) for a, b in zip(new, each, strict=True))
            for each in [*moved, old]
        )
    if isinstance(new, dict) and isinstance(old, dict) and new.keys() == old.keys():
        return all(_follows(new[key], old[key], order, tolerance) for key in new)
    return type(new) is int and 0 <= new < len(order) and order[new] == old
