"""Finding the smallest unscored call that fails."""

from grader.course.cases.case import Case
from grader.execution.runners import Runners, Substitutes
from grader.execution.session import Session
from grader.judge.case_set import CaseSet
from grader.judge.scorers import CaseScorer
from grader.judge.trial import Reply, Trial
from grader.runner.failure import CRASH, OVER_LIMIT, TIMEOUT, UNSENDABLE
from grader.values.shown import shown

_STOPPERS = TIMEOUT, CRASH, OVER_LIMIT, UNSENDABLE, "MemoryError"
_ONE_BY_ONE = 60
_TRIED_WITHOUT_HELP = 20
_SHARE_FOR_A_CASE = 0.1  # Of the exercise's time limit, when a few small cases are tried.
_SECONDS_TO_PROVE_A_LOOP = 0.4  # With less, an endless loop may pass for a slow one.


class PoolSearch:
    """Runs unscored cases on one exercise, with the substitutes that it was scored with."""

    def __init__(self, runners: Runners, scorer: CaseScorer, substitutes: Substitutes) -> None:
        self._runners, self._substitutes = runners, substitutes
        self._seconds = scorer.seconds(runners, substitutes)
        self._seconds_for_a_case = max(self._seconds * _SHARE_FOR_A_CASE, _SECONDS_TO_PROVE_A_LOOP)

    def replies(self, pool: CaseSet, scored: Trial) -> list[Reply]:
        """Return replies to the pool's cases, smallest first."""
        if not any(reply.failure and reply.failure.kind in _STOPPERS for reply in scored.wrong):
            trial = pool.put_to(self._session(), self._seconds)
            # The time ran out on the whole pool, which says nothing about its last case.
            if trial.timed_out or not trial.was_stopped:
                return trial.replies[: -1 if trial.timed_out else None]
        # Only one case at a time shows which of them stops the code.
        replies: list[Reply] = []
        for case in pool.cases[:_ONE_BY_ONE]:
            replies += CaseSet([case]).put_to(self._session(), self._seconds_for_a_case).replies
            if not replies[-1].is_right:
                break
        return replies

    def afresh(self, cases: list[Case]) -> Trial:
        """Run the cases in a runner that has seen no others."""
        self._runners.close()
        return CaseSet(cases).put_to(self._session(), self._seconds)

    def own(self, cases: list[Case], *, unhurried: bool = False) -> list[Reply]:
        """Run a few cases on the student's code with no substitute. The replies may be shown."""
        seconds = self._seconds if unhurried else self._seconds_for_a_case
        return CaseSet(cases).put_to(self._runners.unscored(), seconds).replies

    def to_show(self, failing: list[Reply]) -> Reply | None:
        """Return the counterexample, which comes from the student's code with no substitute.

        Code that has called the reference could pass its answers on, in a value or an exception.
        """
        if not (self._substitutes and failing):
            return next(iter(failing), None)
        failing = failing[:_TRIED_WITHOUT_HELP]
        own = self.own([reply.case for reply in failing])
        # Best is a case that ends as it did with help, since it shows only this mistake.
        alike = (a for a, b in zip(own, failing, strict=False) if ending(a) == ending(b))
        return next(alike, None) or next((reply for reply in own if not reply.is_right), None)

    def as_pasted(self, example: Reply) -> Reply:
        """Return what the call gives by itself, if earlier calls had a part in the reply."""
        if example.failure and example.failure.kind in _STOPPERS:
            return example
        if [ending(again) for again in self.own([example.case])] == [ending(example)]:
            return example
        self._runners.close()
        return next((reply for reply in self.own([example.case]) if not reply.is_right), example)

    def _session(self) -> Session:
        runners = self._runners
        return runners.scored(self._substitutes) if self._substitutes else runners.unscored()


def ending(reply: Reply) -> object:
    return (reply.failure.kind, reply.failure.message) if reply.failure else shown(reply.value)
