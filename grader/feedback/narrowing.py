"""Sparing the feedback on an exercise the rest of a file that is slow to load.

Feedback takes several fresh runners. If each loaded the whole file, time would grow with the square
of the exercises. Credit never uses this, since whether a file is slow depends on the machine.
"""

from dataclasses import replace

from grader.execution.runners import Runners
from grader.judge.scorers import CaseScorer, Score
from grader.judge.trial import Reply
from grader.runner.protocol import Loaded
from grader.values.shown import shown


def runners_for(scorer: CaseScorer, score: Score, runners: Runners, loaded: Loaded) -> Runners:
    """Return runners of just the code that the exercise needs, if that answers just the same."""
    definition = loaded.definition(scorer.name)
    is_run = definition.code and not definition.is_stub
    # A flag may stand for a file that another statement should have written.
    part = runners.narrowed(scorer.name) if is_run and not score.outcome.flags else None
    return part if part and _repeats(scorer, score, part) else runners


def _repeats(scorer: CaseScorer, score: Score, part: Runners) -> bool:
    if (loaded := part.scored().try_load()) is None:
        return False
    first, second = score.trial, scorer.score(part, loaded, score.substitutes).trial
    if not (first and second):
        return False
    return replace(first, replies=[]) == replace(second, replies=[]) and (
        len(first.replies) == len(second.replies)
        and all(map(_are_alike, first.replies, second.replies))
    )


def _are_alike(first: Reply, second: Reply) -> bool:
    if first.failure and second.failure:
        one, other = first.failure, second.failure
        return (one.kind, one.message) == (other.kind, other.message)
    return first is second or (
        first.failure is second.failure and shown(first.value) == shown(second.value)
    )
