"""Mistakes that can be made in any exercise, so need no library."""

import contextlib
import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.feedback.causes.cause import Cause
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.facts import ORDINALS, leaves_of
from grader.judge.trial import Reply
from grader.values.adapter import LabelledRows
from grader.values.difference import describe
from grader.values.patterns import OneOf
from grader.values.plain import comparable, is_sequence, plain

ENOUGH_WRONG = 3  # Fewer wrong answers than this could have too many causes.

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


def plain_facts(evidence: Evidence) -> Cause | None:
    """Return a mistake that can be read straight off the replies."""
    wrong, replies, unscored = evidence.wrong, evidence.replies, evidence.unscored
    if len(wrong) == len(replies) and all(_is_nothing(reply) for reply in replies):
        if all(reply.printed for reply in replies[:ENOUGH_WRONG]):
            hint = "You print, but return nothing. Only what you `return` reaches the caller."
            return Cause("printed_instead_of_returned", hint)
        return Cause("no_return", "Your code returns None. Is a `return` missing?")
    if all(_is_nothing(reply) and not reply.case.is_script for reply in wrong):
        hint = (
            "For some inputs your code returns None. Does a path end with no `return`, "
            "or return a variable that is still None?"
        )
        return Cause("no_return_on_some_paths", hint)
    if all(reply.failure for reply in wrong) and (
        raised := [r.failure for r in unscored if r.failure]
    ):
        kinds = {reply.failure.kind for reply in wrong if reply.failure}
        if kinds == {"NotImplementedError"}:
            return Cause("unfinished", "The code reaches a blank that is not filled in yet.")
        if kinds == {"NameError"} and not raised[0].cause:
            hint = "The code uses a name that is not defined. Check its spelling and your imports."
            return Cause("undefined_name", hint)
        if kinds == {"TypeError"} and " argument" in raised[0].message and not raised[0].traceback:
            hint = "Your parameters are not those in the handout. Keep the template's signature."
            return Cause("wrong_signature", hint)
    if len(wrong) >= ENOUGH_WRONG and not any(
        reply.failure or reply.case.is_script for reply in wrong
    ):
        if all(_holds_the_answer(reply, alone=True) for reply in wrong):
            hint = "The right answer is there, but inside a list or array. Return it by itself."
            return Cause("wrapped_answer", hint)
        if all(_holds_the_answer(reply, alone=False) for reply in wrong):
            hint = "The right answer is one of several things that you return. Return only it."
            return Cause("extra_results", hint)
    return None


def general_mistakes(evidence: Evidence) -> Iterator[tuple[Cause, Prediction]]:
    """Yield possible causes, each with the answers that it would give."""
    exercise, wrong = evidence.study.exercise, evidence.wrong
    for name, change, hint in _SAME_EVERYWHERE:
        yield _numeric(name, change, hint)
    for digits in range(7):
        hint = f"Your answers are rounded to {digits} decimals. Return them at full precision."
        yield _numeric("rounded", lambda x, d=digits: _rounded(x, d), hint)  # type: ignore[misc]
    yield _numeric("text_for_number", str, "You return the right values as strings of text.")
    yield (
        Cause("transposed", "Your rows and columns are swapped."),
        lambda case: _each_result(case, lambda value: np.array(plain(value)).T),
    )
    yield from _swapped_results(wrong[0].case)
    yield from _swapped_arguments(exercise, wrong[0].case)


def fitted_constants(evidence: Evidence) -> Iterator[tuple[Cause, Prediction]]:
    """Yield a factor and an offset. They come from an unscored case, since the hint quotes them."""
    wrong = evidence.wrong
    pairs = (pair for reply in evidence.failing for pair in _number_pairs(reply))
    got, wanted = next(((g, w) for g, w in pairs if g and w and g != w), (0.0, 0.0))
    if (
        got
        and math.isfinite(got)
        and len({str(reply.value) for reply in wrong[:50]}) >= ENOUGH_WRONG
    ):
        factor, offset = got / wanted, got - wanted
        times = "the same multiple of" if evidence.is_helped else f"{_apart(factor, 1)} times"
        hint = f"Your answers are always {times} the right ones."
        yield _numeric("constant_factor", lambda x: x * factor, hint)
        is_tuple = isinstance(wrong[0].case.reference_answer, tuple)
        for place, ordinal in enumerate(ORDINALS if is_tuple else ()):
            hint = f"Your {ordinal} result is always {times} the right one. The rest is right."
            yield Cause("constant_factor", hint), partial(_with_one_part_times, factor, place)
        amount = "the same amount" if evidence.is_helped else f"{offset:+.4g}"
        yield _numeric(
            "constant_offset", lambda x: x + offset, f"Your answers are always off by {amount}."
        )


def _numeric(name: str, change: Callable[[Any], Any], hint: str) -> tuple[Cause, Prediction]:
    return Cause(name, hint), lambda case: each_number(_expected(case), change)


def wrong_labels(evidence: Evidence) -> Cause | None:
    tables = (isinstance(comparable(r.case.reference_answer), LabelledRows) for r in evidence.wrong)
    if evidence.failing and all(tables) and all(map(_has_the_right_values, evidence.wrong)):
        hint = "Your values are right, but their labels are not. Check the index and column names."
        return Cause("wrong_labels", hint)
    return None


def _has_the_right_values(reply: Reply) -> bool:
    right = plain(reply.case.reference_answer)
    return not reply.failure and reply.case.compare(plain(reply.value), right) is None


def _apart(number: float, neutral: float) -> str:
    """Write a number with digits enough to tell it from the one that would change nothing."""
    texts = (f"{number:.{digits}g}" for digits in range(4, 18))
    return next((text for text in texts if abs(float(text)) != neutral), repr(number))


def _is_nothing(reply: Reply) -> bool:
    values = reply.value if reply.case.is_script and not reply.failure else [reply.value]
    return not reply.failure and all(value is None for value in values)


def _holds_the_answer(reply: Reply, *, alone: bool) -> bool:
    items = plain(reply.value)
    if not isinstance(items, list) or not (len(items) == 1 if alone else 2 <= len(items) <= 4):
        return False
    if not alone and not isinstance(reply.value, tuple):  # A list of neighbours holds it by chance.
        return False
    return any(reply.case.compare(item, _expected(reply.case)) is None for item in items)


def _expected(case: Case) -> Any:
    return case.reference_answer if case.exercise.rule else case.expected


def _rounded(number: float, digits: int) -> OneOf:
    return OneOf(round(number - 1e-12, digits), round(number + 1e-12, digits))


def each_number(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, OneOf):
        return OneOf(*(each_number(option, change) for option in value.options))
    value = plain(value)
    if isinstance(value, dict):
        return {key: each_number(item, change) for key, item in value.items()}
    if isinstance(value, list):
        return [each_number(item, change) for item in value]
    return change(value) if isinstance(value, int | float) else value


def _each_result(case: Case, change: Callable[[Any], Any]) -> Any:
    expected = _expected(case)
    return [change(result) for result in expected] if case.is_script else change(expected)


def _number_pairs(reply: Reply) -> Iterator[tuple[float, float]]:
    got, wanted = (list(leaves_of(plain(v))) for v in (reply.value, reply.case.reference_answer))
    if len(got) == len(wanted) and all(isinstance(n, int | float) for n in got + wanted):
        with contextlib.suppress(OverflowError):
            yield from zip(map(float, got), map(float, wanted), strict=True)


def _with_one_part_times(factor: float, place: int, case: Case) -> list[Any]:
    parts = list(_expected(case))
    parts[place] = each_number(parts[place], lambda number: number * factor)
    return parts


def _swapped_results(case: Case) -> Iterator[tuple[Cause, Prediction]]:
    model = case.reference_answer[0] if case.is_script else case.reference_answer
    if not isinstance(model, tuple) or len(model) > 4:
        return
    for order in itertools.permutations(range(len(model))):

        def reordered(case: Case, order: tuple[int, ...] = order) -> Any:
            return _each_result(case, lambda results: [results[place] for place in order])

        hint = "You return the right things in another order than the handout gives."
        yield Cause("swapped_results", hint), reordered


def _swapped_arguments(exercise: Exercise, case: Case) -> Iterator[tuple[Cause, Prediction]]:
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
