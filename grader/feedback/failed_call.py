"""Writing down a call that failed, so that it can be read and pasted."""

import dataclasses
import re
from functools import lru_cache

from msgspec.structs import replace

from grader.course.cases.case import Case
from grader.course.cases.source import source_of
from grader.execution.faults import in_words
from grader.judge.trial import Reply
from grader.records.result import FailedCall, Picture, Pointer
from grader.runner.failure import EndlessLoop, Failure, StuckAt, sendable
from grader.sentences import code_names
from grader.values.difference import describe
from grader.values.plain import comparable, plain
from grader.values.pytorch.weights import by_name_alone
from grader.values.shown import LONGEST_SHOWN, shown

_LARGEST_INPUTS = 20_000
_LARGEST_PICTURE = 100_000
_WHY_ENDLESS = {
    "unchanged": "from some turn on, nothing changes {}",
    "goes round": "it keeps coming back to the same values of {}",
    "moves away": "{} never moves towards the value that would end it",
    "grows": "it keeps adding to {} while it runs over it",
}
_STUCK = {
    "loop": "Your code was still in this loop when its time ran out.",
    "call": "When your code was stopped, many calls from this line had begun and not yet returned.",
}
_IMPORTS = {"np": "import numpy as np", "pd": "import pandas as pd"}


def failed_call(reply: Reply) -> FailedCall:
    return reply.once(_write_down)


def illustrated_call(reply: Reply) -> FailedCall:
    """Add the exercise's picture of a wrong answer, if it has one."""
    return replace(failed_call(reply), picture=None if reply.failure else reply.once(_picture))


def without_the_answer(reply: Reply) -> FailedCall:
    """Say of the right answer at most what kind of value it is."""
    call, difference = replace(failed_call(reply), expected=""), reply.difference
    if not difference:
        return call
    is_other_kind = difference.kind == "type" and not difference.path
    wanted = describe(comparable(reply.case.reference_answer))
    return replace(call, difference=f"{wanted} was expected" * is_other_kind)


def stopped_call(call: str, expected: str, failure: Failure) -> FailedCall:
    """Write down a call that raised or was stopped."""
    happened = in_words(failure)
    got, frames = happened[0].upper() + happened[1:], failure.traceback[:LONGEST_SHOWN]
    return FailedCall(call, got, expected, failure.cause[:LONGEST_SHOWN], frames)


def _write_down(reply: Reply) -> FailedCall:
    case, failure = reply.case, reply.failure
    value, difference, only = reply.value, reply.difference, _first_wrong_check(reply)
    if difference and only is not None:
        value, difference = value[only], dataclasses.replace(difference, path=difference.path[1:])
    call, expected = _question(case, only)
    call = by_name_alone(call, reply.printed)
    printed = reply.printed[:LONGEST_SHOWN]
    if failure:
        loop = _pointer(failure)
        return replace(stopped_call(call, expected, failure), printed=printed, endless_loop=loop)
    got = shown(value, case.names())
    return FailedCall(call, got, expected, str(difference), printed=printed)


def _first_wrong_check(reply: Reply) -> int | None:
    """Return its index in a script's answer. A pattern or a rule judges the answer as a whole."""
    exercise, path = reply.case.exercise, reply.difference.path if reply.difference else ()
    if not reply.case.is_script or exercise.pattern or exercise.rule:
        return None
    return path[0] if path and isinstance(path[0], int) else None


def _pointer(failure: Failure) -> Pointer | None:
    place: EndlessLoop | StuckAt
    if failure.endless:
        place = failure.endless
        names = code_names([name[:60] for name in place.names[:4]]) or "its condition"
        reason = f"This loop never ends: {_WHY_ENDLESS[place.how].format(names)}."
    elif failure.stuck:
        place, reason = failure.stuck, _STUCK[failure.stuck.what]
    else:
        return None
    return Pointer(place.file[:200], place.line, place.source[:300], reason)


@lru_cache(maxsize=4096)
def _question(case: Case, only: int | None) -> tuple[str, str]:
    if case.size > _LARGEST_INPUTS:
        call = f"{case.exercise.name}(...)  # The inputs are too large to show."
    else:
        statements, expression = source_of(case, only=only)
        call = _with_imports("\n".join([*statements, expression]))
    note = "  # or any other that the handout allows" if case.has_other_answers() else ""
    expected = case.reference_answer if only is None else case.reference_answer[only]
    return call, shown(expected, case.names()) + note


def _with_imports(call: str) -> str:
    """The student's file need not import a library, or may know it by another name."""
    used = re.findall(r"(?<![\w.'\"])(\w+)\.\w", call)
    return "\n".join([*(line for name, line in _IMPORTS.items() if name in used), call])


def _picture(reply: Reply) -> Picture | None:
    case, drawing = reply.case, reply.case.exercise.drawing
    if drawing is None or case.size > _LARGEST_INPUTS:
        return None
    try:
        svg = drawing(plain(reply.value), plain(case.reference_answer), *case.inputs())
    except Exception:  # A drawing need not cope with every wrong answer.
        return None
    if not svg or len(svg) > _LARGEST_PICTURE:
        return None
    alt = " ".join((drawing.__doc__ or "The failing case.").split())
    return Picture(sendable(svg), alt)
