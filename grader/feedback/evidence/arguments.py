"""A case's arguments by name, and the parts of them that belong together."""

import inspect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from grader.course.cases.case import Case
from grader.values.script import Step, placeholders_in


class Named(NamedTuple):
    name: str
    value: Any
    default: Any = inspect.Parameter.empty


class Axis(NamedTuple):
    """A dimension that some arguments share, such as the rows of `X` and the items of `y`."""

    places: tuple[tuple[int, int], ...]  # An argument's position, and which of its axes it is.

    def length(self, args: Sequence[Any]) -> int:
        position, axis = self.places[0]
        return shape_of(args[position])[axis]

    def take(self, args: Sequence[Any], kept: Sequence[int]) -> tuple[Any, ...]:
        """Return the arguments with only these positions along the axis."""
        taken = list(args)
        for position, axis in self.places:
            taken[position] = _take(taken[position], axis, list(kept))
        return tuple(taken)


def named_arguments(case: Case, step: Step) -> list[Named]:
    """Return the arguments of one step, defaults included. Without a signature there are none."""
    subject = case.exercise.subject
    function = getattr(subject, step.method, None) if step.method else subject
    is_bound = not step.calls_the_exercise  # A method of what an earlier step made.
    if function is None or step.operation or (is_bound and not step.method):
        return []
    args = (None, *step.args) if is_bound else step.args
    try:
        signature = inspect.signature(function)
        bound = signature.bind(*args, **step.kwargs)
    except (TypeError, ValueError):
        return []
    bound.apply_defaults()
    named = [
        Named(name, value, signature.parameters[name].default)
        for name, value in list(bound.arguments.items())[is_bound:]
    ]
    # The result of an earlier step has no value until the script is played.
    return [each for each in named if not list(placeholders_in(each.value))]


def shape_of(value: Any) -> tuple[int, ...]:
    if isinstance(value, list | tuple):
        return (len(value),)
    return tuple(getattr(value, "shape", ()))


def shared_axes(cases: list[Case]) -> list[Axis]:
    """Return the axes of the arguments, joining those that are equally long in every case."""
    lengths = [dict(_lengths(case)) for case in cases if not case.is_script]
    joined = defaultdict(list)
    for place in lengths[0] if lengths else ():
        if all(place in each for each in lengths):
            joined[tuple(each[place] for each in lengths)].append(place)
    return [Axis(tuple(places)) for places in joined.values()]


def _lengths(case: Case) -> Iterator[tuple[tuple[int, int], int]]:
    for position, value in enumerate(case.script.inputs):
        for axis, length in enumerate(shape_of(value)[:2]):
            yield (position, axis), length


def _take(value: Any, axis: int, kept: list[int]) -> Any:
    if isinstance(value, list | tuple):
        return type(value)(value[position] for position in kept)
    index = (slice(None), kept) if axis else kept
    if not hasattr(value, "iloc"):
        return value[index]
    was_numbered = list(value.index) == list(range(len(value)))
    return value.iloc[index].reset_index(drop=True) if was_numbered else value.iloc[index]
