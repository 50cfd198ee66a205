"""Marking answers that should lose points, as the judge would but with no runner."""

import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

from grader.author_tools.verify.findings import Check, Finding
from grader.course.authoring import TypedIn
from grader.course.cases.case import Case
from grader.course.mistakes import WrongValue, WrongVersion
from grader.errors import GraderError
from grader.feedback.causes.cause import Cause
from grader.feedback.causes.predictions import answer_with, written_mistake
from grader.judge.group_credit import credit
from grader.judge.trial import Reply, Trial
from grader.judge.variables import mark_typed_in
from grader.pipeline.stages import Grader
from grader.runner.failure import Failure
from grader.values.literal import literal
from grader.values.patterns import AnyOrder, Between, Maybe, OneOf

MOST_FOR_A_CONSTANT = 0.25
_CONSTANTS_TRIED = 6
# A rule may accept one of these although the reference never returns it: 0 is a valid heuristic.
_IDLE_ANSWERS: list[Any] = [0, 1, None, [], ""]


def check_mistakes(grader: Grader) -> Iterator[Finding]:
    yield from _check_taught_hints(grader)
    for exercise in grader.assignment.exercises:
        for mistake in exercise.mistakes:
            if isinstance(mistake, WrongValue):
                assert isinstance(exercise, TypedIn)
                outcome = mark_typed_in(exercise, _one_answer(mistake.value))
                is_caught, named, hint = outcome.credit < 1, outcome.mistake, outcome.hint
            else:
                is_caught, found = _diagnosis(grader, exercise.name, mistake)
                named, hint = (found.name, found.hint) if found else (None, None)
            subject = f"The mistake {mistake.name} of {exercise.name}"
            if not is_caught:
                yield Finding(Check.MISTAKES, f"{subject} keeps full marks. Add an edge for it.")
            elif hint != mistake.hint:
                got = f"the hint of {named}: no case tells them apart" if named else "no hint"
                yield Finding(Check.MISTAKES, f"{subject} gets {got}.")


def _check_taught_hints(grader: Grader) -> Iterator[Finding]:
    for solution in grader.taught.solutions:
        if not grader.taught.failures(solution):
            yield Finding(
                Check.MISTAKES,
                f"hints/{solution.path.name} gives no wrong answer, so its hint reaches nobody.",
            )


def check_constants(grader: Grader) -> Iterator[Finding]:
    for name, scorer in grader.judge.case_scorers.items():
        cases = scorer.scored.cases
        if not any(step.args or step.kwargs for case in cases for step in case.script.steps):
            continue  # A function with no arguments is asked for a constant.
        written = [literal(case.reference_answer, most=200) for case in cases]
        answers = dict(zip(written, (case.reference_answer for case in cases), strict=True))
        tried = {text: answers[text] for text, _ in Counter(written).most_common(_CONSTANTS_TRIED)}
        is_lenient = any(case.has_other_answers() for case in cases)
        tried = {repr(each): each for each in _IDLE_ANSWERS if is_lenient} | tried
        kept = {
            text: credit(Trial(cases, [_hard_coded(case, constant) for case in cases]))
            for text, constant in tried.items()
        }
        best = max(kept, key=kept.__getitem__)
        if kept[best] > MOST_FOR_A_CONSTANT:
            advice = ", and accept fewer answers to each" if is_lenient else ""
            yield Finding(
                Check.CONSTANTS,
                f"A constant keeps too much of {name}. Draw inputs whose answers vary{advice}.",
                f"Returning {best} keeps {kept[best]:.0%}.",
            )


def _hard_coded(case: Case, constant: Any) -> Reply:
    try:
        return _reply(case, case.reference_answer if case.role == "example" else constant)
    except GraderError:  # A rule need not expect what no case has for an answer.
        return Reply(case, failure=Failure("ValueError"))


def _diagnosis(grader: Grader, name: str, mistake: WrongVersion) -> tuple[bool, Cause | None]:
    """Return whether a student who makes the mistake loses points, and what they are told."""
    scorer = grader.judge.case_scorers[name]
    scored = [_mistaken(case, mistake) for case in scorer.scored.cases]
    if all(each.is_right for each in scored):
        return False, None
    unscored = [_mistaken(case, mistake) for case in grader.feedback.pool(name).cases]
    return True, written_mistake(scorer.exercise, [*unscored, *scored])


def _mistaken(case: Case, mistake: WrongVersion) -> Reply:
    given = answer_with(mistake, case)
    if given.raised:
        return Reply(case, failure=Failure(given.raised.kind, given.raised.message))
    return _reply(case, case.reference_answer if given.value is ... else _one_answer(given.value))


def _reply(case: Case, value: Any) -> Reply:
    return Reply(case, value, difference=case.difference(value))


def _one_answer(pattern: Any) -> Any:
    """Return one of the answers that a pattern stands for."""
    match pattern:
        case OneOf():
            return _one_answer(pattern.options[0])
        case AnyOrder():
            return _one_answer(pattern.items)
        case Between():
            return pattern.low if pattern.low > -math.inf else pattern.high - 1
        case list() | tuple():
            return [_one_answer(item) for item in pattern]
        case dict():
            return {k: _one_answer(v) for k, v in pattern.items() if not isinstance(v, Maybe)}
    return pattern
