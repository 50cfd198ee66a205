"""How near to the expected answer a student's has to be, on one case."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, Any

from grader.values.precision import coarsest_epsilon, default_tolerance, on_one_scale
from grader.values.rounding import (
    FLOAT32,
    FLOAT64,
    largest_in,
    most_noise,
    power_of_ten,
    room_for_noise,
    sizes_in,
    was_float32,
)
from grader.values.tiny import TinySize, is_all_tiny, may_be_tiny, tiny_atol, tiny_size
from grader.values.tolerance import Tolerance

if TYPE_CHECKING:
    from grader.course.cases.case import Case

_VOTES = 7
_ROOT_MARGIN = 10
_MASK_SHARE = 1e-3  # What is masked is at most this share of the mask.
_NEAR_FLOAT32_MAX = 3e38
_PLAINLY_OFF = 0.1
_FINE_RTOL = 1e-9
_NEAR = 0.01  # An answer that is off by a larger share is not off for rounding.


def tolerance_of(case: Case) -> Tolerance:
    """It follows the coarsest float type in the case, unless the author has stated one."""
    exercise = case.exercise
    tolerance = default_tolerance(_epsilon(case), _inputs(case))
    # Beside an ordinary value, a tiny one may be worked out from it, as `1 - p` is.
    if case.tiny_size is TinySize.MATTERS and _is_all_tiny(case):
        tolerance = replace(tolerance, atol=min(_tiny_atol(case) or 1, tolerance.atol))
    if tolerance.of_largest and exercise.atol is None:
        tolerance = replace(tolerance, ceiling=_ceiling(case, tolerance))
    if case.weights:  # A gradient that cancels out keeps the rounding error of the others.
        tolerance = on_one_scale(tolerance, case.reference_answer)
    tolerance = tolerance.overridden(exercise.rtol, exercise.atol)
    return replace(tolerance, any_row_order=exercise.any_row_order, dtypes=bool(exercise.dtypes))


def _ceiling(case: Case, tolerance: Tolerance) -> float:
    """Keep a mask, such as -1e9, from excusing the ordinary entries beside it."""
    largest = case.largest_answer
    is_round = largest > 1 and abs(largest / power_of_ten(largest) - 1) < _MASK_SHARE
    if not (is_round or largest > _NEAR_FLOAT32_MAX):
        return 0.0
    sizes = sizes_in(case.reference_answer)
    ordinary = max(float(sizes[sizes < largest / 2].max(initial=0)), 1)
    return power_of_ten(tolerance.at_most * ordinary) if ordinary < _MASK_SHARE * largest else 0.0


def near_tolerance(case: Case) -> Tolerance | None:
    """Return the most that the reference's own noise could excuse, if the default allows for it."""
    exercise, answer = case.exercise, case.reference_answer
    is_default = exercise.rule is None and exercise.atol is None and _epsilon(case) < FLOAT32
    # An author who states a finer `rtol` is asking for careful arithmetic.
    if not is_default or case.tolerance.rtol < Tolerance.rtol or not sizes_in(answer).size:
        return None
    rtol = max(case.tolerance.rtol, _NEAR)
    return replace(case.tolerance, rtol=rtol, atol=most_noise(answer, _inputs(case)))


def widest_tolerance(case: Case) -> Tolerance:
    """Return the case's tolerance, with room for the noise in the reference's own answer."""
    usual, answer = case.tolerance, case.reference_answer
    if case.near_tolerance is None:
        return usual
    room, sizes = room_for_noise(answer, _inputs(case), case.ask_the_reference), sizes_in(answer)
    is_short = room > usual.atol + usual.rtol * sizes
    # Where possible it goes by each entry's size, so that a large one hides no bug in a small one.
    by_size = is_short & (room <= _NEAR * sizes) & (case.exercise.rtol is None)
    rtol = (room[by_size] / sizes[by_size]).max(initial=0)
    atol = room[is_short & ~by_size].max(initial=0)
    return replace(
        usual,
        rtol=max(usual.rtol, rtol and power_of_ten(rtol)),
        atol=max(usual.atol, atol and power_of_ten(atol)),
    )


def differs_only_near_zero(case: Case, answer: Any) -> bool:
    """Say whether the square of each wrong float, and of the right one, could be rounding noise."""
    if case.exercise.rule or case.exercise.atol is not None or not sizes_in(answer).size:
        return False
    root = _ROOT_MARGIN * max(_epsilon(case), FLOAT64) ** 0.5 * largest_in(_inputs(case), "fi")
    # Beside large inputs, a whole answer of probabilities would otherwise count as near 0.
    zero = min(root, _NEAR * max(largest_in(case.reference_answer), _NEAR))
    return case.compare(answer, case.expected, replace(case.tolerance, zero=zero)) is None


def is_as_near_as_float32(case: Case, answer: Any) -> bool:
    """Say whether it would pass in that type, where the author has stated no tolerance."""
    exercise = case.exercise
    if exercise.rule or exercise.rtol is not None or exercise.atol is not None:
        return False
    coarse = default_tolerance(FLOAT32, _inputs(case))
    coarse = replace(coarse, any_row_order=exercise.any_row_order)
    is_fine = _epsilon(case) < FLOAT32 and case.largest_answer > _NEAR
    return is_fine and case.compare(answer, case.expected, coarse) is None


def hides_beside_large_entries(case: Case, answer: Any) -> bool:
    """Say whether an entry is off by half, and passes only for the size of the others."""
    tolerance = case.tolerance
    if not tolerance.of_largest or tolerance.absolute(case.largest_answer) <= _PLAINLY_OFF:
        return False
    strict = replace(tolerance, rtol=0.5, ceiling=_PLAINLY_OFF)
    return not case.exercise.rule and case.compare(answer, case.expected, strict) is not None


def is_off_by_whole_units(case: Case, answer: Any) -> bool:
    """Say whether it is right only because its numbers are huge, as times in seconds are."""
    is_default = case.exercise.rtol is None and case.tolerance.rtol == Tolerance.rtol
    if case.largest_answer * Tolerance.rtol < 1 or case.exercise.rule or not is_default:
        return False
    strict = replace(case.tolerance, rtol=_FINE_RTOL, atol=max(case.tolerance.atol, 0.5))
    return case.compare(answer, case.expected, strict) is not None and not case.is_noisy


def tiny_size_in(scored: list[Case]) -> TinySize:
    """Return whether the size of an exercise's tiny answers matters, by a vote among a few."""
    if not scored or scored[0].exercise.rule or scored[0].exercise.atol is not None:
        return TinySize.IRRELEVANT
    voters = [case for case in scored if _is_all_tiny(case)] or scored
    votes = (
        tiny_size(each.reference_answer, _epsilon(each), each.ask_the_reference, _arguments(each))
        for each in islice(filter(_tiny_atol, reversed(voters)), _VOTES)
    )
    cast = sorted(vote for vote in votes if vote is not None)
    if cast:
        return cast[(len(cast) - 1) // 2]
    # Words have no digits to nudge. But noise would be exactly 0 now and then.
    are_words = all(_is_all_tiny(each) and not largest_in(_inputs(each), "fi") for each in scored)
    return TinySize.MATTERS if are_words else TinySize.IRRELEVANT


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


def _is_all_tiny(case: Case) -> bool:
    answer = case.reference_answer
    return may_be_tiny(answer) and is_all_tiny(answer, _epsilon(case))


def _tiny_atol(case: Case) -> float | None:
    answer = case.reference_answer
    return tiny_atol(answer, _epsilon(case)) if may_be_tiny(answer) else None


def _epsilon(case: Case) -> float:
    # Working out the reference's answer also sets `answer_epsilon`.
    in_expected = coarsest_epsilon([case.expected, case.reference_answer])
    epsilon = max(in_expected, case.answer_epsilon, coarsest_epsilon(_inputs(case)))
    is_widened = epsilon < FLOAT32 and was_float32(case.reference_answer)
    return FLOAT32 if is_widened else epsilon


def _inputs(case: Case) -> list[Any]:
    return [*((step.args, step.kwargs) for step in case.script.steps), *case.weights]
