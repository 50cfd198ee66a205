"""How near to the expected answer a student's has to be, on one case."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from grader.values import rounding
from grader.values.precision import coarsest_epsilon, default_tolerance, on_one_scale
from grader.values.tiny import TinySize, has_tiny, is_all_tiny, tiny_atol, tiny_size
from grader.values.tolerance import Tolerance

if TYPE_CHECKING:
    from grader.course.cases.case import Case

_VOTES = 7


def tolerance_of(case: Case) -> Tolerance:
    """It follows the coarsest float type in the case, unless the author has stated one."""
    exercise, inputs = case.exercise, _inputs(case)
    tolerance = default_tolerance(_epsilon(case), inputs)
    if exercise.atol is None and exercise.rule is None:
        # Beside an ordinary value, a tiny one may be worked out from it, as `1 - p` is.
        is_strict = case.tiny_size is TinySize.MATTERS and is_all_tiny(case.reference_answer)
        if is_strict and (atol := _tiny_atol(case)):
            tolerance = replace(tolerance, atol=atol)
        elif not tolerance.of_largest:
            tolerance = replace(tolerance, atol=_float64_atol(case, inputs))
    if case.weights:  # A gradient that cancels out keeps the rounding error of the others.
        tolerance = on_one_scale(tolerance, case.reference_answer)
    tolerance = tolerance.overridden(exercise.rtol, exercise.atol)
    return replace(tolerance, any_row_order=exercise.any_row_order)


def tiny_size_in(scored: list[Case]) -> TinySize:
    """Return whether the size of an exercise's tiny answers matters, by a vote among a few."""
    if not scored or scored[0].exercise.rule or scored[0].exercise.atol is not None:
        return TinySize.IRRELEVANT
    voters = [case for case in scored if is_all_tiny(case.reference_answer)] or scored
    votes = (
        tiny_size(each.reference_answer, _epsilon(each), each.ask_the_reference, _arguments(each))
        for each in islice(filter(_tiny_atol, reversed(voters)), _VOTES)
    )
    cast = sorted(vote for vote in votes if vote is not None)
    return cast[(len(cast) - 1) // 2] if cast else TinySize.IRRELEVANT


def is_in_doubt(case: Case, answer: Any) -> bool:
    """Say whether the answer is right only if the size of a tiny value does not matter."""
    if not (case.tiny_size and (atol := _tiny_atol(case))):
        return False
    usual = default_tolerance(_epsilon(case), _inputs(case))
    strict, lenient = (replace(case.tolerance, atol=each) for each in (atol, usual.atol))
    wrong = partial(case.compare, answer, case.expected)
    return wrong(strict) is not None and wrong(lenient) is None


def _arguments(case: Case) -> int:
    return max(len(step.args) + len(step.kwargs) for step in case.script.steps)


def _tiny_atol(case: Case) -> float | None:
    answer = case.reference_answer
    return tiny_atol(answer, _epsilon(case)) if has_tiny(answer) else None


def _epsilon(case: Case) -> float:
    # Working out the reference's answer also sets `answer_epsilon`.
    in_expected = coarsest_epsilon([case.expected, case.reference_answer])
    epsilon = max(in_expected, case.answer_epsilon, coarsest_epsilon(_inputs(case)))
    is_widened = epsilon < rounding.FLOAT32 and rounding.was_float32(case.reference_answer)
    return rounding.FLOAT32 if is_widened else epsilon


def _inputs(case: Case) -> list[Any]:
    return [*((step.args, step.kwargs) for step in case.script.steps), *case.weights]


def _float64_atol(case: Case, inputs: Any) -> float:
    """Go above the default for the noise of large inputs."""
    default, answer = Tolerance(), case.reference_answer
    rtol = default.rtol if case.exercise.rtol is None else case.exercise.rtol
    # An author who states a finer `rtol` is asking for careful arithmetic.
    if rtol < default.rtol or (largest := rounding.largest_in(inputs, "fi")) <= rounding.LARGE:
        return default.atol
    if (rtol * rounding.sizes_in(answer) >= rounding.most_noise(largest)).all():
        return default.atol
    noise = rounding.noise_in(answer, case.ask_the_reference)
    return max(default.atol, rounding.large_atol(answer, noise, largest, rtol))
