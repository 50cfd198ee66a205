"""The feedback stage: every mechanism, in the order in which each adds to an outcome."""

from grader.execution.runners import Runners
from grader.feedback.explainer import Explainer
from grader.feedback.repair.repairer import Repairer
from grader.feedback.rule_explainer import RuleExplainer
from grader.judge.judge import Judge, Judgement
from grader.judge.narrowing import runners_for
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
        own = runners
        if score.trial and score.trial.wrong:
            own = runners_for(self._scorers[score.outcome.name], score, runners, judgement.loaded)
        outcome = self._explainer.explain(own, score)
        outcome = self._repairer.point_out(own, judgement, score, outcome)
        if breaches := judgement.breaches.get(outcome.name):
            definition = judgement.loaded.definition(outcome.name)
            return self._rules.explain(runners, score, outcome, breaches, definition)
        return outcome
