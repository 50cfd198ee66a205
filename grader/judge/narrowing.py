"""Sparing a failed exercise the rest of a file that is slow to load.

Its second try and its feedback take several fresh runners. If each loaded the whole file, time
would grow with the square of the exercises, and a notebook's experiments would run again and again.
"""

from dataclasses import replace

from grader.execution.runners import Runners
from grader.judge.scorers import Score, Scorer
from grader.judge.trial import Reply
from grader.runner.protocol import Loaded
from grader.values.shown import shown


def runners_for(scorer: Scorer, score: Score, runners: Runners, loaded: Loaded) -> Runners:
    """Return runners of just the code that the exercise needs, if that answers just the same."""
    if score.runners is None:
        definition = loaded.definition(scorer.name)
        is_run = definition.code and not (definition.is_stub or definition.is_literal)
        # A flag may stand for a file that another statement should have written.
        part = runners.narrowed(scorer.name) if is_run and not score.outcome.flags else None
        score.runners = part if part and _repeats(scorer, score, part) else runners
    return score.runners


def _repeats(scorer: Scorer, score: Score, part: Runners) -> bool:
    if (loaded := part.scored().try_load()) is None:
        return False
    again = scorer.score(part, loaded, score.substitutes)
    if not (score.trial and again.trial):
        return again.outcome == score.outcome
    first, second = score.trial, again.trial
    return replace(first, replies=[]) == replace(second, replies=[]) and (
        len(first.replies) == len(second.replies)
        and all(map(_are_alike, first.replies, second.replies))
    )


def _are_alike(first: Reply, second: Reply) -> bool:
    if first.failure and second.failure:
        return all(
            getattr(first.failure, k) == getattr(second.failure, k) for k in ("kind", "message")
        )
    return first is second or (
        first.failure is second.failure and shown(first.value) == shown(second.value)
    )
