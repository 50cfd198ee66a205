"""Noticing an answer that changes when the rows of the inputs come in another order."""

import ast
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.drawing import changed_case
from grader.errors import GraderError
from grader.syntax import definition_of, last_name
from grader.values.adapter import LabelledRows
from grader.values.compare import compare
from grader.values.plain import comparable, is_sequence, plain
from grader.values.precision import tables_in
from grader.values.tolerance import Tolerance

_LARGEST_CASE = 100_000  # Bytes.


class Reordered(NamedTuple):
    """A case's inputs with their rows in another order, and the answer that they then get."""

    case: Case
    inputs: list[Any]
    answer: Any


def changed_by_reordering(cases: list[Case], *, sorts: bool) -> Iterator[Reordered]:
    """Yield the cases of one exercise that accept one answer and hang on the order, smallest first.

    Unless the reference `sorts`, a table's rows may just follow those of the inputs.
    """
    calls = [case for case in cases if not case.is_script and case.size <= _LARGEST_CASE]
    if calls and not _takes_an_index(calls[0].exercise, calls):
        tables = list(_tables(calls))
        for case in sorted(calls, key=lambda case: case.size):
            for rows in () if case.has_other_answers() else tables:
                yield from _changes(case, rows, sorts)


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


def _changes(case: Case, positions: list[int], sorts: bool) -> Iterator[Reordered]:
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
        if not _follows(answer, case.reference_answer, order, tolerance):
            yield Reordered(case, inputs, answer)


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
