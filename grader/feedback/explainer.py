"""Adding to each failed exercise its counterexample, its cause, and what staff may see of it."""

from msgspec.structs import replace

from grader.course.drawing import unscored_cases
from grader.execution.runners import Runners
from grader.feedback.behaviour import behaviour
from grader.feedback.counterexample import PoolSearch
from grader.feedback.diagnosis import diagnose
from grader.feedback.exception_hints import exception_hint
from grader.feedback.failed_call import failed_call
from grader.feedback.general_mistakes import near_miss
from grader.feedback.leftover_state import leftover_state
from grader.feedback.messages import summary
from grader.feedback.rehearsal import rehearsed
from grader.judge.judge import Judge
from grader.judge.scorers import Score
from grader.judge.trial import CaseSet, Trial
from grader.records.result import Outcome, StaffOnly


class Explainer:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._pools: dict[str, CaseSet] = {}

    def pool(self, name: str) -> CaseSet:
        """Return an exercise's unscored cases. They are drawn when somebody first needs them."""
        if name not in self._pools:
            scorer, seed = self._judge.case_scorers[name], self._judge.assignment.course.config.seed
            cases = unscored_cases(scorer.exercise, seed, "pool", scorer.scored.cases)
            self._pools[name] = CaseSet(cases)
        return self._pools[name]

    def explain(self, runners: Runners, score: Score) -> Outcome:
        """Return the outcome with its feedback, and the same credit."""
        outcome, trial = score.outcome, score.trial
        if measuring := self._judge.metric_scorers.get(outcome.name):
            return rehearsed(measuring, runners, outcome)
        if trial is None or not trial.wrong or trial.banned:
            return outcome
        scorer = self._judge.case_scorers[outcome.name]
        search = PoolSearch(runners, scorer, score.substitutes)
        unscored = search.replies(self.pool(outcome.name), trial)
        failing = [reply for reply in unscored if not reply.is_right]
        cause = None
        if not trial.was_stopped:
            cause = diagnose(scorer.exercise, trial.replies, unscored, quote=not score.substitutes)
            if cause is None and (found := leftover_state(search, unscored)):
                cause, failing = found[0], [found[1]]
            # These say less than a hint of the author's, so they come last.
            wrong = [*trial.wrong, *failing]
            cause = cause or exception_hint(wrong) or near_miss(wrong)
        example = search.to_show(failing)
        return replace(
            outcome,
            message=summary(trial, has_example=example is not None),
            mistake=cause.name if cause else None,
            hint=cause.hint if cause else None,
            counterexample=failed_call(example, with_picture=True) if example else None,
            behaviour=behaviour(trial, outcome.credit, cause),
            staff=_for_staff(trial),
        )


def _for_staff(trial: Trial) -> StaffOnly:
    """What a scored trial returned, raised or printed goes here, and nowhere else."""
    first_by_group = {reply.case.group: reply for reply in reversed(trial.wrong)}
    return StaffOnly(
        {group: failed_call(reply) for group, reply in reversed(first_by_group.items())},
        "".join(reply.printed for reply in trial.replies),
    )
