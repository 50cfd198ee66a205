"""What doubts about a pass and about a loss share."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from grader.course.cases.tolerance import is_in_doubt
from grader.judge.trial import Reply, Trial

TINY_FLAG = (
    "Some tiny answers are of the wrong size, but as near to 0 as rounding may bring them. To "
    "settle this for the class, give the exercise atol=0 if their size matters, or an atol such as "
    "1e-6 if it does not."
)
Doubts = Sequence[tuple[Callable[..., object], str]]  # Each with its flag.


def first_of(doubts: Doubts, *about: object) -> list[str]:
    for holds, flag in doubts:
        with suppress(Exception):  # An answer too strange to look at again raises no doubt.
            if holds(*about):
                return [flag]
    return []


def hangs_on_tiny_sizes(trial: Trial) -> bool:
    if not trial.cases[0].tiny_size:
        return False
    in_doubt = [reply for reply in trial.replies if reply.once(_is_tiny_and_off)]
    return bool(in_doubt) and all(reply in in_doubt for reply in trial.wrong)


def _is_tiny_and_off(reply: Reply) -> bool:
    return is_in_doubt(reply.case, reply.value)
