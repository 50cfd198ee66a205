"""Marking answers that are the value of a variable: typed-in ones, and concept questions."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from grader.course.authoring import TypedIn
from grader.course.fingerprint import digest
from grader.course.questions import Choice, Choices, Concept, Matching, Number
from grader.records.result import Outcome
from grader.values.compare import compare
from grader.values.difference import Difference, brief, describe
from grader.values.patterns import OneOf
from grader.values.plain import plain
from grader.values.precision import typed_tolerance
from grader.values.rounding import sizes_in
from grader.values.shown import shown
from grader.values.tiny import default_for_typed
from grader.values.tolerance import Tolerance

SMALL_VALUE_FLAG = (
    "A small value passes, though it is far from the right one and no rounding of it. To settle "
    "this for the class, state a finer or a wider tolerance."
)
ROUNDED_FLAG = (
    "Points were lost to a small value that is right to three decimals. To settle this for the "
    "class, state a tolerance."
)
_DASHES = str.maketrans(dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{EM DASH}", "-"))
_NOT_RIGHT = "This is not the right answer."


def mark_typed_in(exercise: TypedIn, value: Any) -> Outcome:
    """Nothing in the outcome gives away the right value."""
    answer = shown(value)
    if isinstance(value, str) and value != exercise.value:
        value = value.strip().translate(_DASHES)  # As pasted from a typeset handout.
    tolerance = typed_tolerance(exercise.value, exercise.tolerance)
    difference = compare(value, exercise.value, tolerance)
    if difference is None:
        flags = _doubt_about_size(value, exercise.value, exercise.tolerance)
        return Outcome(exercise.name, "passed", 1.0, answer=answer, flags=flags)
    mistake, hint = _typed_in_mistake(exercise, value, tolerance)
    message = _without_the_answer(difference, value, exercise.value)
    return Outcome(
        exercise.name,
        "failed",
        0.0,
        message,
        mistake,
        hint,
        answer=answer,
        behaviour=digest(mistake or answer),
        flags=_doubt_about_rounding(value, exercise.value, exercise.tolerance),
    )


def mark_concept(question: Concept, value: Any) -> Outcome:
    match question:
        case Number():
            credit, message, withheld = _mark_number(question, value)
        case Matching():
            credit, message, withheld = _mark_matching(question, plain(value))
        case _:
            credit, message, withheld = _mark_choice(question, plain(value))
    answer = shown(value)
    if credit == 1:
        flags = []
        if isinstance(question, Number):
            flags = _doubt_about_size(value, question.answer, question.allowed)
        return Outcome(question.name, "passed", 1.0, answer=answer, flags=flags)
    is_choice = withheld and not isinstance(question, Number)
    behaviour, flags = digest(withheld if is_choice else answer), []
    if isinstance(question, Number):
        flags = _doubt_about_rounding(value, question.answer, question.allowed)
    return Outcome(
        question.name,
        "failed",
        credit,
        message,
        answer=answer,
        withheld=withheld,
        behaviour=behaviour,
        flags=flags,
    )


def _doubt_about_size(value: Any, right: Any, allowed: float) -> list[str]:
    """Three decimals are a wide tolerance for a value such as 0.0007."""
    is_exact = type(value) is type(right) and type(value) in (int, float, str) and value == right
    if is_exact or allowed != default_for_typed(right):
        return []
    own, sizes = sizes_in(value), sizes_in(right)
    if own.shape != sizes.shape:
        return []
    own, sizes = np.sort(own), np.sort(sizes)
    is_rounded = np.any([np.isclose(own, sizes.round(places)) for places in range(3, 9)], axis=0)
    return [] if np.all(is_rounded | np.isclose(own, sizes, rtol=0.05)) else [SMALL_VALUE_FLAG]


def _doubt_about_rounding(value: Any, right: Any, allowed: float) -> list[str]:
    """A handout may ask for three decimals, though the default is finer for a small value."""
    is_rounded = isinstance(right, float) and isinstance(value, float) and value == round(right, 3)
    return [ROUNDED_FLAG] if is_rounded and value and allowed == default_for_typed(right) else []


def _typed_in_mistake(
    exercise: TypedIn, value: Any, tolerance: Tolerance
) -> tuple[str | None, str | None]:
    for mistake in exercise.mistakes:
        if compare(value, mistake.value, tolerance) is None:
            return mistake.name, mistake.hint
    right = plain(exercise.value)
    if not isinstance(right, float):
        return None, None
    if 0 < right <= 1 and compare(value, 100 * right, Tolerance(atol=0.05)) is None:
        return "percent_for_fraction", "Is a percentage what is asked for?"
    if compare(value, OneOf(round(right, 1), round(right, 2))) is None:
        return "rounded", "Give three decimals, and round only at the end."
    return None, None


def _without_the_answer(difference: Difference, value: Any, right: Any) -> str:
    if difference.path:
        return f"The entry for {brief(difference.path[0])} is not right."
    if difference.kind == "type":
        return f"This should be {describe(right)}, but it is {describe(value)}."
    if difference.kind in ("missing", "shape"):
        return "It does not have just the entries that are asked for."
    return _NOT_RIGHT


def _mark_number(question: Number, value: Any) -> tuple[float, str, list[str]]:
    tolerance = typed_tolerance(question.answer, question.allowed)

    def difference_from(number: float) -> Difference | None:
        # YAML's 1000000 has become a float, but is a count: 1000001 is not close to it.
        is_whole = float(number).is_integer() and abs(number) < 2**53
        return compare(value, int(number) if is_whole else number, tolerance)

    difference = difference_from(question.answer)
    if difference is None:
        return 1.0, "", []
    known = [wrong.why for wrong in question.wrong if difference_from(wrong.value) is None]
    return 0.0, _without_the_answer(difference, value, question.answer), [*known, question.why]


def _mark_choice(question: Choice | Choices, value: Any) -> tuple[float, str, list[str]]:
    options = {key: option.text for key, option in question.options.items()}
    chosen = _chosen(value, options)
    if None in chosen:
        return 0.0, f"Answer with the keys of the options: {', '.join(options)}.", []
    right = {question.answer} if isinstance(question, Choice) else set(question.answer)
    if chosen == right:
        return 1.0, "", []
    if isinstance(question, Choice) and len(chosen) != 1:
        return 0.0, "Choose just one option.", []
    to_explain = chosen - right if isinstance(question, Choice) else chosen ^ right
    withheld = [
        f"({key}) {option.why or 'This one applies too.'}"
        for key, option in question.options.items()
        if key in to_explain
    ]
    return 0.0, _NOT_RIGHT, withheld


def _mark_matching(question: Matching, value: Any) -> tuple[float, str, list[str]]:
    if not isinstance(value, dict):
        return 0.0, f"Answer with a dict whose keys are: {', '.join(question.pairs)}.", []
    prompts = {key: pair.text for key, pair in question.pairs.items()}
    given = {_key_of(key, prompts): _chosen(item, question.options) for key, item in value.items()}
    wrong = {key: pair for key, pair in question.pairs.items() if given.get(key) != {pair.answer}}
    right = len(prompts) - len(wrong)
    message = f"{right} of the {len(prompts)} matches are right."
    return right / len(prompts), message, [f"({key}) {pair.why}" for key, pair in wrong.items()]


def _chosen(value: Any, options: Mapping[str, str]) -> set[str | None]:
    """Read "b", "(B)", "a, c", "ac", ["a", "c"] or an option's text. Any other part is None."""
    parts: Iterable[Any] = value if isinstance(value, list) else [value]
    if isinstance(value, str) and _key_of(value, options) is None:
        parts = re.findall(r"\w+", re.sub(r"\band\b", " ", value[:200]))
        if all(len(key) == 1 for key in options):
            parts = "".join(parts)
    return {_key_of(part, options) for part in parts}


def _key_of(value: Any, options: Mapping[str, str]) -> str | None:
    def folded(text: object) -> str:
        return " ".join(str(text)[:500].casefold().replace("_", " ").split()).strip("().:")

    if not isinstance(value, str | int):
        return None
    by_text = {folded(text): key for key, text in options.items()}
    return (by_text | {folded(key): key for key in options}).get(folded(value))
