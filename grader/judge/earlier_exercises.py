"""The exercises that one student has been scored on so far, as helpers of those that follow."""

from collections.abc import Iterator

from grader.execution.runners import Runners, Substitutes
from grader.judge.helper_ways import (
    HelperWays,
    helper_ways,
    is_a_batch,
    names_read,
    only_passes_on_to,
)
from grader.judge.scorers import Score
from grader.judge.trial import Trial
from grader.runner.protocol import Loaded


class EarlierExercises:
    """It holds only those that the reference can answer for."""

    def __init__(self, runners: Runners, loaded: Loaded, every_name: list[str]) -> None:
        self._runners, self._loaded, self._every_name = runners, loaded, every_name
        self._scores: dict[str, Score] = {}
        self._ways: dict[str, HelperWays] = {}
        self.failed: Substitutes = ()
        self.right: list[str] = []

    def add(self, name: str, score: Score, *, has_failed: bool) -> None:
        self._scores[name] = score
        if has_failed:
            self.failed += (name,)
        else:
            self.right.append(name)

    @property
    def names(self) -> Substitutes:
        return tuple(self._scores)

    def right_networks(self) -> list[str]:
        """Return those that passed with weights that we gave them, and not with their own."""
        trials = {name: self._scores[name].trial for name in self.right}
        return [name for name, t in trials.items() if t and any(case.weights for case in t.cases)]

    def look_at(self, name: str, score: Score) -> None:
        """Find out the ways of a failed helper, with the same help as it had for this score."""
        can_run = score.trial and not score.trial.was_stopped
        session = self._runners.scored(score.substitutes) if can_run else None
        self._ways[name] = helper_ways(score.trial, self._loaded.definition(name), session)

    def ways_of(self, name: str) -> HelperWays:
        if name not in self._scores:  # A later exercise, which the cases pass in.
            return HelperWays()
        score, ways = self._scores[name], self._ways.get(name)
        # A helper that gives no answer by itself may give one with its own helpers mended.
        if ways is None or (not ways.is_known and score.substitutes):
            self.look_at(name, score)
        return self._ways[name]

    def runners_in_ways_of(self, helpers: list[str]) -> Runners:
        """Return those in which the reference fits in with the student's code."""
        containers = {name: self.ways_of(name).containers for name in helpers}
        return self._runners.in_students_ways(containers, list(self.right))

    def gone_around(self, name: str, substituted: list[str]) -> Iterator[str]:
        """Yield each failed one whose work is done by a function that `name` calls directly."""
        own, code = self._loaded.definition(name).code, "\n".join(self._runners.work.code())
        for helper in (each for each in self.failed if each not in substituted):
            inner = only_passes_on_to(self._loaded.definition(helper))
            is_private = inner == helper or inner not in self._every_name
            if own and is_private and f"def {inner}(" in code and f"{inner}(" in own.source:
                yield helper

    def got_a_batch(self, trial: Trial | None) -> bool:
        """Say whether the reference was called, in that trial, on many inputs at once."""
        calls = trial.passed_on if trial else {}
        return any(is_a_batch(calls[n], own.trial) for n, own in self._scores.items() if n in calls)

    def may_mislead(self, name: str, helpers: list[str], *, crashes: bool) -> bool:
        """Say whether the code of `name` may rest on more than these helpers' checked values."""
        ways = list(map(self.ways_of, helpers))
        if any(each.has_other_form or (crashes and not each.is_known) for each in ways):
            return True
        if unchecked := {part for each in ways for part in each.unchecked}:
            unchecked &= names_read(name, self._every_name, self._loaded, self._runners.work)
        return bool(unchecked)
