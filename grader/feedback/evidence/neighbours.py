"""Valid inputs that differ from a given one in a single part."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from grader.course.cases.case import Case
from grader.feedback.evidence.arguments import Axis, shape_of
from grader.feedback.evidence.leaves import leaves_of
from grader.feedback.evidence.study import LARGEST_STUDIED, Study
from grader.values.plain import plain

_DONORS_TRIED = 4
_EACH_ARGUMENT = 2


def neighbours(study: Study, case: Case) -> list[Case]:
    """Return the case with an argument taken from another case, or with half of an axis gone."""
    return [] if case.is_script else study.once(_neighbours, case)


def _neighbours(study: Study, case: Case) -> Iterator[Case]:
    def valid(inputs: Iterable[tuple[Any, ...]]) -> Iterator[Case]:
        changed = filter(None, (study.changed(case, each) for each in inputs))
        return (each for each in changed if not study.is_secret(each))

    args = case.script.inputs
    for position in range(len(args)) if len(args) > 1 else ():
        # A runner knows a callable by its case, so another could not take its place.
        if not any(map(callable, leaves_of(plain(args[position])))):
            yield from islice(valid(_with_another(study, case, position)), _EACH_ARGUMENT)
    for axis in study.axes:
        if (length := axis.length(args)) > 1:
            halves = range(length // 2), range(length // 2, length)
            yield from valid(axis.take(args, half) for half in halves)


def _with_another(study: Study, case: Case, position: int) -> list[tuple[Any, ...]]:
    args = case.script.inputs
    # Other groups come first, since a group's cases share more than its point.
    donors = sorted(study.pool.cases, key=lambda each: each.group == case.group)
    values = (
        donor.script.inputs[position]
        for donor in donors
        if not donor.is_script and donor.size <= LARGEST_STUDIED
        if position < len(donor.script.inputs)
    )
    mixes = ((*args[:position], value, *args[position + 1 :]) for value in values)
    even = (mix for mix in mixes if all(_is_even(axis, mix) for axis in study.axes))
    kind = _kind(args[position])
    fitting = [mix for mix in even if _kind(mix[position]) == kind]
    return fitting[:: len(fitting) // _DONORS_TRIED + 1]


def _kind(value: Any) -> object:
    """Strings in one argument may call for strings in another."""
    return type(value), isinstance(next(leaves_of(plain(value)), None), str)


def _is_even(axis: Axis, args: tuple[Any, ...]) -> bool:
    """Say whether the arguments that share the axis are equally long."""
    return len({shape_of(args[position])[which] for position, which in axis.places}) == 1
