"""Functions that answer by changing their arguments, as `list.sort` does."""

from typing import NamedTuple

from grader.course.cases.case import Case
from grader.values.calls import Argument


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
