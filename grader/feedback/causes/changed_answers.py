"""Recognising answers that are the right ones after one change, such as of their sign."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.feedback.causes.cause import ENOUGH_WRONG, Cause
from grader.feedback.causes.predictions import is_predicted, predict
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.leaves import are_all_alike, each_number, leaves_of
from grader.judge.trial import Reply
from grader.sentences import ORDINALS
from grader.values.difference import describe
from grader.values.patterns import OneOf
from grader.values.plain import is_sequence, plain

_SAME_EVERYWHERE: list[tuple[str, Callable[[float], float], str]] = [
    ("wrong_sign", lambda x: -x, "Your answers have the right size but the opposite sign."),
    (
        "percent_for_fraction",
        lambda x: 100 * x,
        "You return a percentage, where a fraction is asked for.",
    ),
    (
        "fraction_for_percent",
        lambda x: x / 100,
        "You return a fraction, where a percentage is asked for.",
    ),
    (
        "squared",
        lambda x: x * x,
        "Your answers are the squares of the right ones. Is a last step missing?",
    ),
    ("square_root", math.sqrt, "Your answers are the square roots of the right ones."),
    (
        "complement",
        lambda x: 1 - x,
        "Your answers are 1 minus the right ones: you are measuring the opposite.",
    ),
    (
        "reciprocal",
        lambda x: 1 / x if x else 0.0,
        "Your answers are 1 over the right ones: the ratio is upside down.",
    ),
    ("absolute_value", abs, "Your answers lose their sign: negative ones come back positive."),
    (
        "truncated",
        math.trunc,
        "Your answers are the right ones without their fractions. Is there a whole-number "
        "division, an array of integers, or one True or False in place of a share?",
    ),
    ("rounded_down", math.floor, "Your answers are the right ones rounded down, as by `//`."),
    (
        "off_by_one",
        lambda x: x + 1,
        "Your answers are all 1 too high. Check where your counting starts.",
    ),
    (
        "off_by_one",
        lambda x: x - 1,
        "Your answers are all 1 too low. Check where your counting starts and ends.",
    ),
]

Prediction = Callable[[Case], Any]  # The answer that code with some mistake gives to a case.
_Change = tuple[Cause, Prediction]


def common_change(evidence: Evidence) -> Cause | None:
    return _first_that_fits(evidence, _common_changes(evidence))


def factor_or_offset(evidence: Evidence) -> Cause | None:
    return _first_that_fits(evidence, _fitted_constants(evidence))


def _first_that_fits(evidence: Evidence, changes: Iterable[_Change]) -> Cause | None:
    if len(evidence.failing) < ENOUGH_WRONG or any(reply.failure for reply in evidence.wrong):
        return None
    if are_all_alike([reply.value for reply in evidence.replies]):  # A stub would fit as well.
        return None
    for cause, answer in changes:
        if all(is_predicted(reply, predict(answer, reply.case)) for reply in evidence.replies):
            shown_by = partial(_is_changed, answer)
            if sum(map(shown_by, evidence.failing)) >= ENOUGH_WRONG:
                return replace(cause, is_shown_by=shown_by)
    return None


def _is_changed(answer: Prediction, reply: Reply) -> bool:
    """A change that does nothing fits any answer that is wrong in just its labels or its type."""
    case = reply.case
    return case.compare(plain(case.reference_answer), answer(case)) is not None


def _common_changes(evidence: Evidence) -> Iterator[_Change]:
    exercise, wrong = evidence.study.exercise, evidence.wrong
    for name, change, hint in _SAME_EVERYWHERE:
        yield _numeric(name, change, hint)
    for digits in range(7):
        hint = f"Your answers are rounded to {digits} decimals. Return them at full precision."
        yield _numeric("rounded", partial(_rounded, digits=digits), hint)
    yield _numeric("text_for_number", str, "You return the right values as strings of text.")
    yield (
        Cause("transposed", "Your rows and columns are swapped."),
        lambda case: _each_result(case, lambda value: np.array(plain(value)).T),
    )
    yield from _swapped_results(wrong[0].case)
    yield from _swapped_arguments(exercise, wrong[0].case)


def _fitted_constants(evidence: Evidence) -> Iterator[_Change]:
    """Yield a factor and an offset. They come from an unscored case, since the hint quotes them."""
    wrong = evidence.wrong
    pairs = (pair for reply in evidence.failing for pair in _number_pairs(reply))
    got, wanted = next(((g, w) for g, w in pairs if g and w and g != w), (0.0, 0.0))
    is_varied = len({str(reply.value) for reply in wrong[:50]}) >= ENOUGH_WRONG
    if not (got and math.isfinite(got) and is_varied):
        return
    factor, offset = got / wanted, got - wanted
    times = "the same multiple of" if evidence.is_helped else f"{_factor_as_text(factor)} times"
    hint = f"Your answers are always {times} the right ones."
    yield _numeric("constant_factor", lambda x: x * factor, hint)
    is_tuple = isinstance(wrong[0].case.reference_answer, tuple)
    for place, ordinal in enumerate(ORDINALS if is_tuple else ()):
        hint = f"Your {ordinal} result is always {times} the right one. The rest is right."
        yield Cause("constant_factor", hint), partial(_with_one_part_times, factor, place)
    amount = "the same amount" if evidence.is_helped else f"{offset:+.4g}"
    hint = f"Your answers are always off by {amount}."
    yield _numeric("constant_offset", lambda x: x + offset, hint)


def _numeric(name: str, change: Callable[[Any], Any], hint: str) -> _Change:
    return Cause(name, hint), lambda case: each_number(right_answer(case), change)


def _factor_as_text(factor: float) -> str:
    """Write it with enough digits to tell it from 1."""
    texts = (f"{factor:.{digits}g}" for digits in range(4, 18))
    return next((text for text in texts if abs(float(text)) != 1), repr(factor))


def right_answer(case: Case) -> Any:
    """Return what a change is applied to: the pattern of right answers, if there is one."""
    return case.reference_answer if case.exercise.rule else case.expected


def _rounded(number: float, digits: int) -> OneOf:
    """A number that lies halfway may go either way."""
    return OneOf(round(number - 1e-12, digits), round(number + 1e-12, digits))


def _each_result(case: Case, change: Callable[[Any], Any]) -> Any:
    expected = right_answer(case)
    return [change(result) for result in expected] if case.is_script else change(expected)


def _number_pairs(reply: Reply) -> Iterator[tuple[float, float]]:
    got, wanted = (list(leaves_of(plain(v))) for v in (reply.value, reply.case.reference_answer))
    if len(got) == len(wanted) and all(isinstance(n, int | float) for n in got + wanted):
        with contextlib.suppress(OverflowError):
            yield from zip(map(float, got), map(float, wanted), strict=True)


def _with_one_part_times(factor: float, place: int, case: Case) -> list[Any]:
    parts = list(right_answer(case))
    parts[place] = each_number(parts[place], lambda number: number * factor)
    return parts


def _swapped_results(case: Case) -> Iterator[_Change]:
    model = case.reference_answer[0] if case.is_script else case.reference_answer
    if not isinstance(model, tuple) or len(model) > 4:
        return
    for order in itertools.permutations(range(len(model))):

        def reordered(case: Case, order: tuple[int, ...] = order) -> Any:
            return _each_result(case, lambda results: [results[place] for place in order])

        hint = "You return the right things in another order than the handout gives."
        yield Cause("swapped_results", hint), reordered


def _swapped_arguments(exercise: Exercise, case: Case) -> Iterator[_Change]:
    # With swapped arguments, a change in place would only look like no change.
    args = () if case.is_script or case.calls[0].changes else case.script.inputs
    for first, second in itertools.combinations(range(len(args)), 2):
        alike = describe(args[first]) == describe(args[second])
        if not alike or (is_sequence(args[first]) and type(args[first]) is not type(args[second])):
            continue

        def swapped(*given: Any, i: int = first, j: int = second) -> Any:
            passed = list(given)
            passed[i], passed[j] = given[j], given[i]
            return exercise.reference(*passed)

        hint = (
            f"Your answers are what the right ones would be if arguments {first + 1} and "
            f"{second + 1} changed places."
        )
        yield Cause("swapped_arguments", hint), partial(Case.answer_of, subject=swapped, keep=plain)
