"""The feedback stage: every mechanism, in the order in which each adds to an outcome."""

from grader.execution.runners import Runners
from grader.feedback.explainer import Explainer
from grader.feedback.narrowing import runners_for
from grader.feedback.repair.repairer import Repairer
from grader.feedback.rule_explainer import RuleExplainer
from grader.judge.judge import Judge, Judgement
from grader.judge.scorers import Score
from grader.records.result import Outcome


class Feedback:
    def __init__(self, judge: Judge) -> None:
        self._scorers = judge.case_scorers
        self._explainer = Explainer(judge)
        self.pool = self._explainer.pool
        self._repairer = Repairer(judge, self.pool)
        self._rules = RuleExplainer(self.pool, judge.assignment.course.config.seed)

    def on(self, runners: Runners, judgement: Judgement, score: Score) -> Outcome:
        """Return the score's outcome with its feedback, and the same credit."""
        name = score.outcome.name
        breaches = judgement.breaches.get(name)
        if score.trial and (score.trial.wrong or breaches):
            runners = runners_for(
                self._scorers[name], score, score.runners or runners, judgement.loaded
            )
        outcome = self._explainer.explain(runners, score)
        outcome = self._repairer.point_out(runners, judgement, score, outcome)
        if breaches:
            definition = judgement.loaded.definition(name)
            return self._rules.explain(runners, score, outcome, breaches, definition)
        return outcome
