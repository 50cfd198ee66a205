"""Choosing the cases that students can run themselves."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from grader.author_tools.release import checker
from grader.course.assignment import Assignment
from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.drawing import unscored_cases
from grader.course.cases.giving_away import gives_away
from grader.course.cases.layer_order import depends_on_order, expected_in, unmatched_order
from grader.course.cases.source import source_of
from grader.course.loading.importing import instructors_code
from grader.course.metrics.baseline import Baseline
from grader.course.metrics.scored import Scored
from grader.values.literal import literal
from grader.values.patterns import AnyOrder, Maybe, OneOf
from grader.values.pytorch.draw_order import Undecided
from grader.values.pytorch.weights import USE_WEIGHTS
from grader.values.scope import preamble
from grader.values.script import Function

# Not the course's seed: students could work that out from what they are given.
PUBLIC_SEED = 0
MAX_CHARACTERS = 4_000


def public_cases(
    assignment: Assignment, exercise: Exercise, scored: list[Case], rule: str | None
) -> Iterator[checker.PublicCase]:
    """Yield a few typical cases, and one of each edge. `rule` is the name of a rule that ships."""
    edges_shown = set()
    for case in unscored_cases(exercise, PUBLIC_SEED, "public", scored):
        has_source = all(isinstance(each, Function) for each in case.handles.values())
        if not has_source or case.group in edges_shown or case.size > 10 * MAX_CHARACTERS:
            continue
        written = _written_out(case, rule)
        is_short = len(repr(written).replace(repr(USE_WEIGHTS), "")) <= MAX_CHARACTERS
        if is_short and not gives_away(assignment, case) and _is_faithful(case, written, rule):
            yield _for_any_order(case, written)
            if case.role == "edge":
                edges_shown.add(case.group)


def practice_cases(exercise: Scored) -> Iterator[checker.PublicCase]:
    """Yield a call on invented inputs, which shows whether an answer has the right shape."""
    if practice := Baseline(exercise).practice:
        *setup, call = practice.statements
        answer, rule = list(practice.like.values())[-1], "True"
        if isinstance(answer, np.ndarray) and not exercise.any_shape:
            shape = answer.shape
            rule = f"np.shape(answer) == {shape} or 'its answer should have the shape {shape}'"
        yield checker.PublicCase("Invented inputs", call, setup, rule=rule)


def _written_out(case: Case, rule: str | None) -> checker.PublicCase:
    setup, call = source_of(case)
    expected = judged_by = None
    if rule:
        inputs = (literal(each, case.names(), exact=True) for each in case.script.inputs)
        judged_by = f"{rule}({', '.join(['answer', *inputs])})"
    elif case.exercise.rule is None or case.reference_answer is None:
        expected = _source_of_answer(case, case.expected)
    setup = [*(line for line in preamble(expected or judged_by or "") if line not in setup), *setup]
    tolerance, in_place = case.widest_tolerance, case.answers_in_place
    return checker.PublicCase(
        case.group, call, setup, expected, judged_by, case.seed, tolerance, in_place
    )


def _source_of_answer(case: Case, value: Any) -> str:
    if case.is_script and isinstance(value, list):  # See `Case.compare`.
        value = tuple(value)
    survives_rounding = case.tolerance.rtol >= 1e-8 and case.tolerance.atol >= 1e-11
    return literal(steady(value, case.names()) if survives_rounding else value, case.names())


def _for_any_order(case: Case, written: checker.PublicCase) -> checker.PublicCase:
    """Add what it takes to accept layers that are made in another order, as grading does."""
    is_loaded = USE_WEIGHTS in written.setup
    if written.expected is None or not depends_on_order(case, is_loaded=is_loaded):
        return written
    order = unmatched_order(case, is_loaded=is_loaded)
    try:
        answers = [expected_in(case, order.with_first(n)) for n in range(len(order.alike) + 1)]
    except Undecided:
        return written
    in_order = [_source_of_answer(case, answer) for answer in answers]
    return replace(written, alike=order.alike, in_order=in_order)


def _is_faithful(case: Case, written: checker.PublicCase, rule: str | None) -> bool:
    """Tell whether the reference passes the case as written: some values have no exact source."""
    exercise = case.exercise
    helpers = helpers_for(exercise) | ({rule: exercise.rule} if rule else {})
    home, name = exercise.home, exercise.address.top
    with instructors_code(f"A public case of {exercise.name} could not be run"), home.entered():
        try:
            return written.problem(name, exercise.subject, helpers) is None
        except Exception:
            return False


def helpers_for(exercise: Exercise) -> dict[str, Any]:
    """Return the names that a written case may use, when it is run on the reference."""
    home = exercise.home
    graded = {home.address_of(each).top: each for each in home.graded}
    known = vars(home.main) if home.main and exercise.takes_instances else graded
    return known | {"np": np, "pd": pd}


def steady(value: Any, names: dict[int, str]) -> Any:
    """Return an expected value without what varies between machines: last digits, hash order."""

    def in_order(items: Any) -> list[Any]:
        return sorted((steady(item, names) for item in items), key=lambda v: literal(v, names))

    match value:
        case float() if math.isfinite(value):
            return float(f"{round(value, 12):.10g}") + 0.0
        case np.ndarray() if value.dtype.kind == "f" and value.size:
            return np.array(steady(value.tolist(), names), value.dtype)
        case list():
            return [steady(item, names) for item in value]
        case tuple():
            return tuple(steady(item, names) for item in value)
        case dict():
            return {key: steady(value[key], names) for key in sorted(value, key=literal)}
        case OneOf():
            return OneOf(*in_order(value.options))
        case AnyOrder():
            return AnyOrder(in_order(value.items))
        case Maybe():
            return Maybe(steady(value.value, names))
    return value
