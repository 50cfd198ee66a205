"""Finding the smallest unscored call that fails, and writing it down."""

from functools import lru_cache
from typing import Any

from grader.course.cases import Case
from grader.judge.faults import in_words
from grader.judge.paper import Paper, Papers, Reply, Trial
from grader.judge.session import Session
from grader.records.result import FailedCall, Picture
from grader.runner.protocol import CRASH, OVER_LIMIT, TIMEOUT, UNSENDABLE, sendable
from grader.values.compare import plain
from grader.values.literal import literal

_LONGEST_VALUE = 1500
_LARGEST_INPUTS = 20_000
_LARGEST_PICTURE = 100_000
_ONE_BY_ONE = 60
_SECONDS_A_CASE = 0.1  # Of the exercise's limit, when cases are tried one by one.


def search_pool(papers: Papers, session: Session, scored: Trial, seconds: float) -> list[Reply]:
    """Return replies to unscored cases, smallest first. The session must have seen no others."""
    stoppers = TIMEOUT, CRASH, OVER_LIMIT, UNSENDABLE, "MemoryError"
    if not any(reply.failure and reply.failure.kind in stoppers for reply in scored.wrong):
        trial = papers.pool.put_to(session, seconds)
        # The time ran out on the whole pool, which says nothing about its last case.
        if trial.timed_out or not trial.was_stopped:
            return trial.replies[: -1 if trial.timed_out else None]
    # Only one case at a time shows which of them stops the code.
    replies: list[Reply] = []
    for case in papers.pool.cases[:_ONE_BY_ONE]:
        replies += Paper([case]).put_to(session, seconds * _SECONDS_A_CASE).replies
        if not replies[-1].is_right:
            break
    return replies


def failed_call(reply: Reply, *, with_picture: bool = False) -> FailedCall:
    if (known := reply.notes.get(with_picture)) is None:
        known = reply.notes[with_picture] = _write_down(reply, with_picture)
    assert isinstance(known, FailedCall)
    return known


def _write_down(reply: Reply, with_picture: bool) -> FailedCall:
    case, failure = reply.case, reply.failure
    call, expected = _question(case)
    printed = reply.printed[:_LONGEST_VALUE]
    if failure:
        happened = in_words(failure)
        got = happened[0].upper() + happened[1:]
        frames = failure.traceback[:_LONGEST_VALUE]
        return FailedCall(call, got, expected, failure.cause[:_LONGEST_VALUE], frames, printed)
    picture = _picture(reply) if with_picture else None
    return FailedCall(
        call, shown(reply.value, case), expected, str(reply.difference), "", printed, picture
    )


@lru_cache(maxsize=4096)
def _question(case: Case) -> tuple[str, str]:
    if case.size > _LARGEST_INPUTS:
        call = f"{case.exercise.name}(...)  # The inputs are too large to show."
    else:
        statements, expression = case.source()
        call = "\n".join([*statements, expression])
    note = "  # or any other that the handout allows" if case.has_other_answers() else ""
    return call, shown(case.reference_answer, case) + note


def shown(value: Any, case: Case | None = None) -> str:
    text = literal(value, case.names() if case else None, most=_LONGEST_VALUE)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]} …"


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
