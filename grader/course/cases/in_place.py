"""Functions that answer by changing their arguments, as `list.sort` does."""

from collections import deque
from dataclasses import replace
from typing import Any, NamedTuple

from grader.course.cases.case import Case
from grader.course.cues import Cue, says
from grader.values.calls import Argument, content_of


class _Parameter(NamedTuple):
    """The place of an argument, in terms that hold for every case of an exercise."""

    method: str | None
    calls_the_exercise: bool  # Otherwise it calls what an earlier step returned.
    is_of_this_call: bool  # Otherwise it was given to that earlier step.
    key: int | str


def answer_with_changed_arguments(cases: list[Case], scored: list[Case]) -> None:
    """Where the reference returns None, make the arguments that it changes the answer.

    One that it changes in any scored case is the answer in all cases, even where it stays the same.
    """
    changed = {
        _parameter(case, number, argument)
        for case in scored
        for number, arguments in case.effects.items()
        for argument, is_changed in arguments.items()
        if is_changed
    }
    for case in cases:
        for number, arguments in case.effects.items():
            if changes := tuple(a for a in arguments if _parameter(case, number, a) in changed):
                case.answer_with(number, changes)


def _parameter(case: Case, number: int, argument: Argument) -> _Parameter:
    call, (given_to, key) = case.calls[number], argument
    return _Parameter(call.method, call.target is None, given_to == number, key)


def changes_more_than_it_answers(case: Case) -> bool:
    """Say whether the reference, in a single call, changes an argument that it does not return."""
    return bool(_side_effects(case, even_if_returned=False))


def asking_for_side_effects(cases: list[Case]) -> list[Case]:
    """Return copies whose answer is the changed arguments, if the docstring may ask for those."""
    exercise = cases[0].exercise
    is_in_place = says(exercise, Cue.IN_PLACE)
    if not (is_in_place or says(exercise, Cue.A_CHANGE)):
        return []
    by_value, copies = replace(exercise, rule=None, pattern=None), []  # Those describe the result.
    for case in cases:
        if changed := _side_effects(case, even_if_returned=is_in_place):
            copies.append(replace(case, exercise=by_value))
            copies[-1].answer_with(0, changed)
    return copies


def _side_effects(case: Case, *, even_if_returned: bool) -> tuple[Argument, ...]:
    if case.is_script or case.answers_in_place:
        return ()
    found: list[Argument] = []

    def make(function: Any, /, *args: Any, **kwargs: Any) -> Any:
        before = {place: content_of(each) for place, each in enumerate(args) if _is_data(each)}
        result = function(*args, **kwargs)
        parts = result if isinstance(result, tuple) else [result]
        for place, old in before.items():
            is_returned = any(part is args[place] for part in parts)
            if content_of(args[place]) != old and (even_if_returned or not is_returned):
                found.append((0, place))
        return result

    case.ask_the_reference(make)
    return tuple(found)


def _is_data(value: object) -> bool:
    return isinstance(value, list | dict | set | deque) or hasattr(value, "shape")
