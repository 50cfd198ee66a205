"""Variants in which the reference is given other inputs, or another exercise is answered."""

import inspect
import itertools
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, partial
from operator import itemgetter
from typing import Any

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.feedback.causes.cause import Cause
from grader.feedback.causes.variants import Variant, first_match
from grader.feedback.evidence.arguments import Axis, Named, named_arguments, shape_of
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.leaves import each_number
from grader.feedback.evidence.study import Study
from grader.judge.trial import Reply
from grader.sentences import code_names
from grader.values.literal import literal
from grader.values.plain import plain, snapshot

Args = tuple[Any, ...]
# A name, what it does in words, and the change.
InputChange = tuple[str, str, Callable[[Args], Args]]

_FIXED_VALUES = 3  # How many of an argument's commonest values the code may be stuck on.
_PARTS = [
    ("without_the_last", "without the last {}", slice(None, -1)),
    ("without_the_first", "without the first {}", slice(1, None)),
    ("only_the_first", "with only the first {}", slice(1)),
    ("only_the_last", "with only the last {}", slice(-1, None)),
    ("only_the_first_two", "with only the first two {}s", slice(2)),
]


def changed_inputs(evidence: Evidence) -> Cause | None:
    return first_match(evidence, _variants)


def _variants(study: Study) -> Iterator[Variant]:
    cases = study.pool.cases
    if not cases or any(case.is_script for case in cases):
        return
    named = named_arguments(cases[-1], cases[-1].script.steps[0])
    changes: list[InputChange] = []
    for position, argument in enumerate(named):
        changes += _of_setting(cases, position, argument)
    for axis in study.axes if named else ():
        changes += _of_axis(axis, named)
    for position, argument in enumerate(named):
        changes += _of_contents(position, argument)
    yield from _other_exercises(study)
    for name, words, change in changes:
        cause = Cause(name, f"Your answers are what the right ones would be {words}.")
        yield Variant(cause, partial(_fits_changed, cache(partial(_changed, study, change))))
    yield from _scaled(study, named)


def _changed(study: Study, change: Callable[[Args], Args], case: Case) -> Case | None:
    try:
        args = change(case.inputs())
    except (TypeError, ValueError, IndexError, AttributeError):  # Here it is of another type.
        return None
    return study.changed(case, args)


def _fits_changed(changed: Callable[[Case], Case | None], reply: Reply) -> bool | None:
    if (case := changed(reply.case)) is None:
        return None
    if reply.failure or case.difference(reply.value):
        return False
    # Where the change makes several answers right, one of them may fit by chance.
    return None if case.exercise.pattern and case.has_other_answers() else True


def _at(position: int, change: Callable[[Any], Any]) -> Callable[[Args], Args]:
    """An argument that is left to its default stays so."""
    return lambda args: tuple(change(a) if i == position else a for i, a in enumerate(args))


def _of_setting(cases: list[Case], position: int, argument: Named) -> Iterator[InputChange]:
    """Yield changes to an argument that is a number, a word or a function."""
    name = argument.name
    given = [case.script.inputs[position] for case in cases if position < len(case.script.inputs)]
    if all(map(callable, given)):
        words = f"if `{name}` were given its two arguments the other way round"
        yield f"{name}_called_backwards", words, _at(position, _backwards)
    if not all(value is None or isinstance(value, int | float | str) for value in given):
        return
    fixed = [value for value, _ in Counter(given).most_common(_FIXED_VALUES)]
    if not all(isinstance(value, bool | None) for value in given):  # `True` is counted with 1.
        fixed = [int(value) if isinstance(value, bool) else value for value in fixed]
    if argument.default is not inspect.Parameter.empty:
        fixed.insert(0, argument.default)
    if all(isinstance(value, int | float) for value in given):
        fixed += [1, 0]
    for value in dict.fromkeys(fixed):
        words = f"if `{name}` were always `{literal(value)}`, whatever is passed for it"
        yield f"{name}_ignored", words, partial(_always, position, value)
    if all(type(value) is int for value in given):
        yield f"{name}_one_more", f"if `{name}` were 1 more", _at(position, lambda n: n + 1)
        yield f"{name}_one_less", f"if `{name}` were 1 less", _at(position, lambda n: n - 1)


def _always(position: int, value: Any, args: Args) -> Args:
    return (*args[:position], value, *args[position + 1 :]) if position <= len(args) else args


def _backwards(function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda first, second: function(second, first)


def _of_axis(axis: Axis, named: list[Named]) -> Iterator[InputChange]:
    noun, owners = _noun(axis, named), _owners(axis, named)
    for name, words, part in _PARTS:
        change = partial(_part, axis, part)
        yield f"{name}_{noun}", f"{words.format(noun)} of {owners}", change
    words = f"if each {noun} of {owners} counted just once, however often it occurs"
    yield f"repeated_{noun}s_dropped", words, partial(_distinct, axis)


def _part(axis: Axis, part: slice, args: Args) -> Args:
    if axis.length(args) < (part.stop or 0):
        raise IndexError
    return axis.take(args, range(axis.length(args))[part])


def _distinct(axis: Axis, args: Args) -> Args:
    first: dict[str, int] = {}
    for number in range(axis.length(args)):
        taken = axis.take(args, [number])
        first.setdefault(repr([plain(taken[position]) for position, _ in axis.places]), number)
    return axis.take(args, list(first.values()))


def _of_contents(position: int, argument: Named) -> Iterator[InputChange]:
    name, dimensions = argument.name, len(shape_of(argument.value))
    if dimensions == 1:
        yield f"{name}_sorted", f"if `{name}` were sorted first", _at(position, _sorted)
        words = f"if `{name}` were in the opposite order"
        yield f"{name}_reversed", words, _at(position, lambda value: value[::-1])
    if dimensions == 2:
        words = f"if the rows of `{name}` were its columns. Check your axis"
        yield "other_axis", words, _at(position, lambda value: value.T)


def _sorted(value: Any) -> Any:
    if hasattr(value, "argsort") and not hasattr(value, "iloc"):  # An array or a tensor.
        return value[value.argsort()]
    return type(value)(sorted(value))


def _other_exercises(study: Study) -> Iterator[Variant]:
    own = study.exercise
    parameters = list(inspect.signature(own.reference).parameters)
    for other in study.assignment.exercises:
        if other is own or not isinstance(other, Exercise) or isinstance(other.reference, type):
            continue
        if list(inspect.signature(other.reference).parameters) == parameters:
            hint = f"Your answers are the right ones for `{other.name}`, which is another exercise."
            answer = cache(partial(Case.answer_of, subject=other.reference, keep=snapshot))
            yield Variant(Cause(f"computes_{other.name}", hint), partial(_fits_answer, answer))


def _fits_answer(answer: Callable[[Case], Any], reply: Reply) -> bool:
    return not reply.failure and reply.case.compare(reply.value, answer(reply.case)) is None


def _scaled(study: Study, named: list[Named]) -> Iterator[Variant]:
    """Yield variants in which a count is divided by once too often, or too seldom."""
    counts: dict[str, Callable[[Args], Any]] = {
        f"the number of {_noun(axis, named)}s of {_owners(axis, named)}": axis.length
        for axis in (study.axes if named else ())
    }
    for position, argument in enumerate(named):
        if type(argument.value) is int:
            counts[f"`{argument.name}`"] = itemgetter(position)
    factors: list[tuple[str, str, Callable[[int], float]]] = [
        ("total_for_mean", "times {}. Is a division missing?", lambda n: n),
        ("mean_for_total", "divided by {}.", lambda n: 1 / n),
        ("divided_by_one_less", "times n / (n - 1), where n is {}.", lambda n: n / (n - 1)),
        ("divided_by_one_more", "times (n - 1) / n, where n is {}.", lambda n: (n - 1) / n),
    ]
    for (name, words, factor), what in itertools.product(factors, counts):
        cause = Cause(name, f"Your answers are the right ones {words.format(what)}")
        yield Variant(cause, partial(_fits_scaled, factor, counts[what]))


def _fits_scaled(
    factor: Callable[[int], float], count: Callable[[Args], int], reply: Reply
) -> bool | None:
    case = reply.case
    try:
        by = factor(count(case.script.inputs))
    except ZeroDivisionError:
        return None
    if by == 1 and not reply.is_right:
        return False
    scaled = each_number(case.expected, lambda number: number * by)
    return not reply.failure and case.compare(reply.value, scaled) is None


def _noun(axis: Axis, named: list[Named]) -> str:
    position, which = max(axis.places, key=lambda place: len(shape_of(named[place[0]].value)))
    return ("row", "column")[which] if len(shape_of(named[position].value)) > 1 else "item"


def _owners(axis: Axis, named: list[Named]) -> str:
    return code_names(dict.fromkeys(named[position].name for position, _ in axis.places))
