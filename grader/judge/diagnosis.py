"""Naming the mistake behind wrong answers, only where it accounts for every one of them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from grader.course.authoring import Exercise, Mistake, Raised
from grader.course.cases import Case
from grader.judge.paper import Reply
from grader.judge.slips import general_mistakes, plain_facts
from grader.values.compare import compare, plain


@dataclass(frozen=True)
class _Prediction:
    """What a student with some mistake would answer to one case."""

    value: Any
    raised: Raised | None


_predictions: WeakKeyDictionary[Case, dict[object, _Prediction]] = WeakKeyDictionary()


def diagnose(exercise: Exercise, scored: list[Reply], unscored: list[Reply]) -> Mistake | None:
    """Return the first mistake that explains all the replies.

    A hint may quote only `unscored`: the rest comes from a runner that saw scored inputs.
    """
    # The wrong ones first: they rule most mistakes out at once.
    replies = sorted([*unscored, *scored], key=lambda reply: reply.is_right)
    wrong = [reply for reply in replies if not reply.is_right]
    if not wrong:
        return None
    always_raises = all(reply.failure for reply in replies)
    for mistake in exercise.mistakes:
        if (
            not mistake.is_symptom
            and all(_matches(mistake, reply, always_raises) for reply in replies)
            and any(answer_with(mistake, reply.case).value is not ... for reply in wrong)
        ):
            return mistake
    if fact := plain_facts(wrong, replies, unscored):
        return fact
    if not any(reply.failure for reply in wrong):
        for mistake in general_mistakes(exercise, wrong, unscored):
            if all(
                _is_predicted(reply, _predict(mistake.function, reply.case)) for reply in replies
            ):
                return mistake
    for mistake in exercise.mistakes:
        if mistake.is_symptom and all(_shows(mistake, reply) for reply in wrong):
            return mistake
    return None


def _matches(mistake: Mistake, reply: Reply, always_raises: bool) -> bool:
    prediction = answer_with(mistake, reply.case)
    if prediction.value is ...:  # The slip ends differently here in different styles of code.
        return True
    if reply.failure:
        raised = prediction.raised
        if raised is None or raised.kind != reply.failure.kind:
            return False
        # Any typo can raise a TypeError on every case, so then the message has to agree too.
        return not always_raises or _gist(raised.message) == _gist(reply.failure.message)
    if (known := reply.notes.get(mistake)) is None:
        known = reply.notes[mistake] = _is_predicted(reply, prediction)
    return bool(known)


def answer_with(mistake: Mistake, case: Case) -> _Prediction:
    known = _predictions.setdefault(case, {})
    if mistake not in known:
        known[mistake] = _predict(lambda c: c.answer_of(mistake.function, _snapshot), case)
    return known[mistake]


def _predict(answer: Callable[[Case], Any], case: Case) -> _Prediction:
    try:
        return _Prediction(answer(case), None)
    except Exception as error:
        return _Prediction(None, Raised(type(error).__name__, str(error)))


def _snapshot(value: Any) -> Any:
    """A later step of a script may change what an earlier one returned."""
    return value.copy() if isinstance(value, list | dict) else value


def _is_predicted(reply: Reply, prediction: _Prediction) -> bool:
    if prediction.raised:
        return False
    try:
        if compare(reply.value, prediction.value) is None:
            return True
        # They broke a tie in different ways, and both are right.
        return reply.is_right and reply.case.difference(prediction.value) is None
    except Exception:
        return False


def _shows(symptom: Mistake, reply: Reply) -> bool:
    failure = reply.failure
    answer = Raised(failure.kind, failure.message) if failure else plain(reply.value)
    try:
        return bool(symptom.function(answer, *reply.case.inputs()))
    except Exception:  # A symptom need not cope with answers that it is not about.
        return False


def _gist(message: str) -> str:
    return re.sub(r"\w+\(\)|[\d.,() ]+", "", message)
