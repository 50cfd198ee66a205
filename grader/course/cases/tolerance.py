"""How near to the expected answer a student's has to be, on one case."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from grader.values import rounding
from grader.values.precision import coarsest_epsilon, default_tolerance, on_one_scale
from grader.values.tolerance import Tolerance

if TYPE_CHECKING:
    from grader.course.cases.case import Case


def tolerance_of(case: Case) -> Tolerance:
    """It follows the coarsest float type in the case, unless the author has stated one."""
    exercise = case.exercise
    inputs = [*((step.args, step.kwargs) for step in case.script.steps), *case.weights]
    # Working out the reference's answer also sets `answer_epsilon`.
    in_expected = coarsest_epsilon([case.expected, case.reference_answer])
    epsilon = max(in_expected, case.answer_epsilon, coarsest_epsilon(inputs))
    tolerance = default_tolerance(epsilon, inputs)
    if not tolerance.of_largest and exercise.atol is None and exercise.rule is None:
        tolerance = replace(tolerance, atol=_float64_atol(case, inputs))
    if case.weights:  # A gradient that cancels out keeps the rounding error of the others.
        tolerance = on_one_scale(tolerance, case.reference_answer)
    tolerance = tolerance.overridden(exercise.rtol, exercise.atol)
    return replace(tolerance, any_row_order=exercise.any_row_order)


def tiny_atol_of(case: Case) -> float | None:
    answer = case.reference_answer
    if case.exercise.rule or not 0 < rounding.largest_in(answer) < rounding.TINY:
        return None
    return rounding.tiny_atol(answer, _noise(case))


def is_on_tiny_scale(scored: list[Case]) -> bool:
    """Say whether tiny answers are the exercise's point, as in a product of probabilities.

    In a function that also reaches 1, such as a sigmoid, a right solution may round them to 0.
    """
    typical = [case for case in scored if case.role == "typical"]
    if any(rounding.largest_in(case.reference_answer) > 0.99 for case in typical):
        return False
    return 2 * sum(case.tiny_atol is not None for case in typical) > len(typical)


def _float64_atol(case: Case, inputs: Any) -> float:
    """Go below the default for tiny answers, and above it for the noise of large inputs."""
    if case.is_on_tiny_scale and case.tiny_atol:
        return case.tiny_atol
    default, answer = Tolerance(), case.reference_answer
    rtol = default.rtol if case.exercise.rtol is None else case.exercise.rtol
    # An author who states a finer `rtol` is asking for careful arithmetic.
    if rtol < default.rtol or (largest := rounding.largest_in(inputs, "fi")) <= rounding.LARGE:
        return default.atol
    if (rtol * rounding.sizes_in(answer) >= rounding.most_noise(largest)).all():
        return default.atol
    return max(default.atol, rounding.large_atol(answer, _noise(case), largest, rtol))


def _noise(case: Case) -> rounding.Floats:
    return rounding.noise_in(case.reference_answer, case.ask_the_reference)
