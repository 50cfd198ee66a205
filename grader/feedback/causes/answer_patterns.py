"""What all the wrong answers have in common, where no formula leads to them from the right ones."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

from grader.course.cases.case import UNCHANGED, Case
from grader.feedback.causes.cause import ENOUGH_WRONG, Cause
from grader.feedback.evidence.arguments import Named, named_arguments
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.leaves import are_all_alike, each_number, is_finite, leaves_of
from grader.judge.trial import Reply
from grader.sentences import ORDINALS
from grader.values.difference import describe
from grader.values.patterns import AnyOrder
from grader.values.plain import plain
from grader.values.shown import shown

_SLIGHT = 1e-3

_Test = Callable[[Reply], bool]

# A part of an argument that code can return whatever the task, and its name in a hint.
_PICKS: list[tuple[str, Callable[[Any], Any], str]] = [
    ("argument_unchanged", lambda given: given, "`{}`, as it was given"),
    ("first_item", lambda given: given[0], "the first item of `{}`"),
    ("last_item", lambda given: given[-1], "the last item of `{}`"),
    ("largest_item", max, "the largest item of `{}`"),
    ("smallest_item", min, "the smallest item of `{}`"),
]

# How a wrong list stands to the right one. Each completes "Wherever your answer is wrong, ...".
_RELATIONS: list[tuple[str, Callable[[list[Any], list[Any]], bool], str]] = [
    ("reversed", lambda got, right: got == right[::-1], "it is the right one backwards"),
    (
        "other_order",
        lambda got, right: sorted(got, key=repr) == sorted(right, key=repr),
        "it has the right items in another order",
    ),
    ("last_item_missing", lambda got, right: got == right[:-1], "just its last item is missing"),
    ("first_item_missing", lambda got, right: got == right[1:], "just its first item is missing"),
    ("stops_early", lambda got, right: got == right[: len(got)], "it is the right one cut short"),
    (
        "items_missing",
        lambda got, right: _is_within(got, right),
        "it is the right one with some items left out",
    ),
    (
        "extra_items",
        lambda got, right: _is_within(right, got),
        "it has all the right items, and others besides",
    ),
]
# The same for a dict.
_DICT_RELATIONS: list[tuple[str, Callable[[Any, Any], bool], str]] = [
    ("keys_missing", lambda got, right: got.keys() < right.keys(), "some of its keys are missing"),
    ("extra_keys", lambda got, right: got.keys() > right.keys(), "it has keys that do not belong"),
    (
        "values_cut_short",
        lambda got, right: got.keys() == right.keys() and _each_is_within(got, right),
        "it has the right keys, but their lists have items missing",
    ),
    (
        "values_too_long",
        lambda got, right: got.keys() == right.keys() and _each_is_within(right, got),
        "it has the right keys, but their lists have items that do not belong",
    ),
]


def fixed_answer(evidence: Evidence) -> Cause | None:
    """Return what every answer is, if it is a constant or just a part of an argument."""
    replies = evidence.replies
    if len(evidence.failing) < ENOUGH_WRONG or any(reply.failure for reply in replies):
        return None
    case, first = replies[0].case, replies[0].value
    if _all_pass(lambda reply: reply.case.compare(reply.value, first) is None, replies):
        hint = "Your code gave one and the same answer to every input that we tried."
        return Cause("constant_answer", hint)
    is_asked_for = are_all_alike([reply.case.reference_answer for reply in replies])
    if are_all_alike([reply.value for reply in replies]) and not is_asked_for:
        hint = "Whatever the input, your answers are filled with one and the same value."
        return Cause("constant_answer", hint)
    if case.calls[0].changes and _all_pass(_changes_nothing, replies):
        hint = "Your code leaves its argument as it was. Change that in place: a copy is not seen."
        return Cause("not_in_place", hint)
    for position, argument in enumerate(_arguments(case)):
        for name, pick, words in _PICKS:
            if _all_pass(partial(_is_picked, position, pick), replies):
                return Cause(name, f"Your answer is always {words.format(argument.name)}.")
    return None


def _changes_nothing(reply: Reply) -> bool:
    return reply.is_right or reply.difference is UNCHANGED


def near_miss(evidence: Evidence) -> Cause | None:
    """Return the one way in which all the wrong answers miss the right ones."""
    if not evidence.failing or any(reply.failure for reply in evidence.wrong):
        return None
    misses = _misses_of_form()
    if len(evidence.failing) >= ENOUGH_WRONG:
        misses = chain(misses, _misses_of_content(evidence.failing))
    return next((cause for cause, test in misses if _all_pass(test, evidence.wrong)), None)


def _misses_of_form() -> Iterator[tuple[Cause, _Test]]:
    """Undoing one of these gives the whole right answer, so a single reply is proof enough."""
    hint = (
        "The right items are there, but each is inside a list or array of its own. "
        "Your result has one dimension too many."
    )
    yield Cause("wrapped_items", hint), partial(_is_repaired, _unwrapped)
    hint = (
        "You give NaN where the right answer is 0, and are right elsewhere. "
        "Look for 0 divided by 0, the mean of nothing, or cells that are never filled."
    )
    yield Cause("nan_for_zero", hint), partial(_is_repaired, _without_nan)
    hint = "The right items are there, but some are nested in further lists. Keep the list flat."
    yield Cause("nested_items", hint), _is_nested
    hint = "Each of your pairs has the right two parts, in the other order."
    yield Cause("pairs_reversed", hint), partial(_is_repaired, _swapped_pairs)


def _misses_of_content(failing: list[Reply]) -> Iterator[tuple[Cause, _Test]]:
    def wherever(name: str, words: str) -> Cause:
        return Cause(name, f"Wherever your answer is wrong, {words}.")

    yield wherever("not_finite", "it holds a NaN or an infinity"), _is_not_finite
    for name, relation, words in _RELATIONS:
        yield wherever(name, words), partial(_is_related, relation, list)
    for name, relation, words in _DICT_RELATIONS:
        yield wherever(name, words), partial(_is_related, relation, dict)
    yield wherever("items_missing", "some of the right items are missing"), _has_too_few_items
    different_answers = len({shown(reply.value) for reply in failing[:50]})
    if different_answers >= ENOUGH_WRONG:
        yield wherever("one_too_high", "it is 1 too high"), partial(_is_off_by, 1)
        yield wherever("one_too_low", "it is 1 too low"), partial(_is_off_by, -1)
    if different_answers > 1:
        for place, given in enumerate(_arguments(failing[0].case)):
            cause = wherever(f"{given.name}_returned", f"it is `{given.name}`, as it was given")
            yield cause, partial(_is_picked, place, lambda value: value)
    words = "it is very close. Is something rounded, or is a tiny number added somewhere"
    yield Cause("slightly_off", f"Wherever your answer is wrong, {words}?"), _is_slightly_off
    for place, ordinal in enumerate(ORDINALS):
        hint = f"Of the results that you return together, only the {ordinal} is ever wrong."
        yield Cause(f"{ordinal}_result_wrong", hint), partial(_is_wrong_only_at, place)
    kind, wanted = kinds = _kinds(failing[0])
    # The names of the student's own types are theirs to choose, so they are not repeated.
    if kind != wanted and "object of type" not in kind:
        cause = wherever("wrong_kind", f"it is {kind}, where {wanted} is asked for")
        yield cause, lambda reply: _kinds(reply) == kinds and _is_refused_for_its_kind(reply)


def _arguments(case: Case) -> list[Named]:
    return [] if case.is_script else named_arguments(case, case.script.steps[0])


def _all_pass(test: _Test, replies: list[Reply]) -> bool:
    try:
        return all(map(test, replies))
    except Exception:  # A test need not cope with answers that it is not about.
        return False


def _is_picked(position: int, pick: Callable[[Any], Any], reply: Reply) -> bool:
    return reply.case.compare(reply.value, pick(plain(reply.case.script.inputs[position]))) is None


def _is_repaired(repair: Callable[[Any], Any], reply: Reply) -> bool:
    value = plain(reply.value)
    return (repaired := repair(value)) != value and reply.case.difference(repaired) is None


def _unwrapped(items: Any) -> Any:
    is_column = isinstance(items, list) and all(isinstance(i, list) and len(i) == 1 for i in items)
    return [item for (item,) in items] if is_column else items


def _swapped_pairs(pairs: Any) -> Any:
    return [[second, first] for first, second in pairs]


def _is_nested(reply: Reply) -> bool:
    return type(reply.value) is list and reply.case.difference(_flattened(reply.value)) is None


def _flattened(items: Any) -> list[Any]:
    """Only lists are undone, since a tuple may be an item."""
    return [leaf for item in items for leaf in (_flattened(item) if type(item) is list else [item])]


def _without_nan(value: Any) -> Any:
    return each_number(value, lambda number: 0 if math.isnan(number) else number)


def _is_not_finite(reply: Reply) -> bool:
    return is_finite(reply.case.reference_answer) and not is_finite(reply.value)


def _is_related(relation: Callable[[Any, Any], bool], kind: type, reply: Reply) -> bool:
    case = reply.case
    got, right = plain(reply.value), plain(case.reference_answer)
    are_alike = isinstance(got, kind) and isinstance(right, kind) and got != right
    return are_alike and not (case.is_script or case.has_other_answers()) and relation(got, right)


def _has_too_few_items(reply: Reply) -> bool:
    """This holds for answers in any order, of which `_RELATIONS` can say nothing."""
    got, expected = plain(reply.value), reply.case.expected
    right = plain(reply.case.reference_answer)
    is_part = isinstance(got, list) and 0 < len(got) < len(right)
    return is_part and isinstance(expected, AnyOrder) and all(item in right for item in got)


def _each_is_within(parts: dict[Any, Any], wholes: dict[Any, Any]) -> bool:
    return all(
        isinstance(part, list) and _is_within(part, wholes[key]) for key, part in parts.items()
    )


def _is_within(part: list[Any], whole: list[Any]) -> bool:
    rest = iter(whole)
    return all(item in rest for item in part)


def _is_off_by(amount: int, reply: Reply) -> bool:
    case = reply.case
    return not case.has_other_answers() and case.difference(reply.value - amount) is None


def _is_slightly_off(reply: Reply) -> bool:
    got, right = (list(leaves_of(plain(v))) for v in (reply.value, reply.case.reference_answer))
    pairs = zip(got, right, strict=True)
    is_close = all(math.isclose(a, b, rel_tol=_SLIGHT, abs_tol=_SLIGHT / 100) for a, b in pairs)
    is_float = all(isinstance(number, float) for number in right)
    return is_close and is_float and reply.case.compare(got, right) is not None


def _is_wrong_only_at(place: int, reply: Reply) -> bool:
    right = reply.case.reference_answer
    if not isinstance(right, tuple) or len(reply.value) != len(right) or len(right) < 2:
        return False
    repaired = [right[i] if i == place else item for i, item in enumerate(reply.value)]
    return not reply.case.has_other_answers() and reply.case.difference(repaired) is None


def _is_refused_for_its_kind(reply: Reply) -> bool:
    """Some kinds will do for others, as a dict will for a Series."""
    found = reply.difference
    return found is not None and found.kind in ("type", "missing") and not found.path


def _kinds(reply: Reply) -> tuple[str, str]:
    return describe(reply.value), describe(reply.case.reference_answer)
