"""The author's own mistakes and symptoms. One is named only if it accounts for every answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.mistakes import Raised, Symptom, WrongVersion
from grader.feedback.causes.cause import Cause
from grader.feedback.evidence.evidence import Evidence
from grader.judge.trial import Reply
from grader.values.plain import plain, snapshot


@dataclass(frozen=True)
class Predicted:
    """What a student with some mistake would answer to one case."""

    value: Any
    raised: Raised | None


_predictions: WeakKeyDictionary[Case, dict[object, Predicted]] = WeakKeyDictionary()


def written_mistake(exercise: Exercise, replies: list[Reply]) -> Cause | None:
    """Return the first of the author's wrong versions that gives all these replies."""
    # The wrong ones first: they rule most mistakes out at once.
    replies = sorted(replies, key=lambda reply: reply.is_right)
    wrong = [reply for reply in replies if not reply.is_right]
    always_raises = all(reply.failure for reply in replies)
    for mistake in exercise.mistakes:
        if all(_matches(mistake, reply, always_raises) for reply in replies) and any(
            answer_with(mistake, reply.case).value is not ... for reply in wrong
        ):
            return Cause(mistake.name, mistake.hint, is_authors=True)
    return None


def written_symptom(evidence: Evidence) -> Cause | None:
    for symptom in evidence.study.exercise.symptoms:
        if all(_shows(symptom, reply) for reply in evidence.wrong):
            return Cause(symptom.name, symptom.hint, is_authors=True)
    return None


def _matches(mistake: WrongVersion, reply: Reply, always_raises: bool) -> bool:
    prediction = answer_with(mistake, reply.case)
    if prediction.value is ...:  # What the mistake gives here depends on the style of code.
        return True
    if reply.failure:
        raised = prediction.raised
        if raised is None or raised.kind != reply.failure.kind:
            return False
        # Any typo can raise a TypeError on every case, so then the message has to agree too.
        return not always_raises or _gist(raised.message) == _gist(reply.failure.message)
    return reply.once(_gives_this_answer, mistake)


def _gives_this_answer(mistake: WrongVersion, reply: Reply) -> bool:
    return is_predicted(reply, answer_with(mistake, reply.case))


def answer_with(mistake: WrongVersion, case: Case) -> Predicted:
    known = _predictions.setdefault(case, {})
    if mistake not in known:
        known[mistake] = predict(lambda c: c.answer_of(mistake.function, snapshot), case)
    return known[mistake]


def predict(answer: Callable[[Case], Any], case: Case) -> Predicted:
    try:
        return Predicted(answer(case), None)
    except Exception as error:
        return Predicted(None, Raised(type(error).__name__, str(error)))


def is_predicted(reply: Reply, prediction: Predicted) -> bool:
    if prediction.raised:
        return False
    try:
        if reply.case.compare(reply.value, prediction.value) is None:
            return True
        # They broke a tie in different ways, and both are right.
        return reply.is_right and reply.case.difference(prediction.value) is None
    except Exception:
        return False


def _shows(symptom: Symptom, reply: Reply) -> bool:
    failure = reply.failure
    answer = Raised(failure.kind, failure.message) if failure else plain(reply.value)
    try:
        return bool(symptom.holds(answer, *reply.case.inputs()))
    except Exception:  # A symptom need not cope with answers that it is not about.
        return False


def _gist(message: str) -> str:
    """Leave out the numbers and functions' names, which differ from one program to the next."""
    return re.sub(r"\w+\(\)|[\d.,() ]+", "", message)
