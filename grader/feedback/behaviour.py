"""The key that students share when one mark by a TA fits them all."""

import re
from typing import Any

from grader.course.fingerprint import digest
from grader.feedback.causes.cause import Cause
from grader.judge.trial import Reply, Trial
from grader.values.plain import plain


def behaviour(trial: Trial, credit: float, cause: Cause | None) -> str:
    """Return a key that is equal only for the same credit, lost to the same cause."""
    if cause and cause.is_authors:
        return digest(credit, cause.name)  # Not its hint, which may be reworded.
    # A general hint, such as that the answer is constant, covers many different slips.
    return digest(credit, [reply.once(_of_reply) for reply in trial.wrong])


def _of_reply(reply: Reply) -> str:
    if failure := reply.failure:
        return digest(reply.case.key, (failure.kind, re.sub(r"0x\w+", "", failure.message)))
    return digest(reply.case.key, _coarse(plain(reply.value)))


def _coarse(value: Any) -> Any:
    """Leave out what differs between students who compute the same thing."""
    if isinstance(value, dict):
        return sorted((str(_coarse(key)), str(_coarse(item))) for key, item in value.items())
    if isinstance(value, list):
        return [_coarse(item) for item in value]
    if isinstance(value, int) and abs(value) > 2**63:
        return hex(value)
    if isinstance(value, int | float):
        return f"{round(value, 9) + 0.0:.6g}"
    return getattr(value, "__name__", value)
