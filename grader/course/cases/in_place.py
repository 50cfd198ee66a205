"""Functions that answer by changing their arguments, as `list.sort` does."""

from typing import Any, NamedTuple

from grader.course.cases.case import Case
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
    if case.is_script or case.answers_in_place:
        return False
    found: list[int] = []

    def make(function: Any, /, *args: Any, **kwargs: Any) -> Any:
        data = [each for each in args if isinstance(each, list | dict | set) or _is_array(each)]
        before = list(map(content_of, data))
        result = function(*args, **kwargs)
        returned = map(id, result if isinstance(result, tuple) else [result])
        changed = {id(e) for e, old in zip(data, before, strict=True) if content_of(e) != old}
        found.extend(changed.difference(returned))
        return result

    case.ask_the_reference(make)
    return bool(found)


def _is_array(value: object) -> bool:
    return hasattr(value, "shape")
