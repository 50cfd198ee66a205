"""The judge of one assignment: it gives credit for each exercise, test and question."""

from collections.abc import Collection, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise, TypedIn
from grader.course.cases.case import Case
from grader.course.cases.drawing import scored_cases
from grader.course.config import Limits
from grader.course.metrics.scored import Scored
from grader.course.questions import Plot, Question, Written
from grader.execution.faults import RunnerLost, in_words
from grader.execution.runners import Runners, Substitutes
from grader.judge import outcomes
from grader.judge.code_rules import Breaches, RuleCheck, changing_inputs, enforce
from grader.judge.given_code import flag_changed_given_code
from grader.judge.metric_scorer import MetricScorer
from grader.judge.notebooks.project_answers import collect_from_notebooks
from grader.judge.one_charge import OneCharge
from grader.judge.plots import collect_plots
from grader.judge.scorers import CaseScorer, Score, Scorer, VariableScorer, value_of
from grader.judge.variables import mark_concept, mark_typed_in
from grader.judge.written import collect_written
from grader.records.result import Isolation, Outcome
from grader.runner.failure import Failure
from grader.runner.protocol import Definition, Loaded, SkippedStatement

if TYPE_CHECKING:
    from grader.judge.notebooks.notebook_judge import NotebookJudge


@dataclass
class Judgement:
    scores: list[Score]  # For the exercises, the tests and the questions, in that order.
    loaded: Loaded
    isolation: Isolation | None
    flags: list[str]
    missing_libraries: set[str]  # Not installed here, and points were lost.
    breaches: dict[str, Breaches]  # By exercise.
    notes: list[str]  # For the student, besides those on loading.


def _scorer_for(
    exercise: Exercise | TypedIn | Scored, assignment: Assignment, drawn: Mapping[str, list[Case]]
) -> Scorer:
    match exercise:
        case Exercise():
            seed = assignment.course.config.seed
            return CaseScorer(exercise, drawn.get(exercise.name) or scored_cases(exercise, seed))
        case TypedIn():
            return VariableScorer(exercise.name, partial(mark_typed_in, exercise))
        case Scored():
            return MetricScorer(exercise, assignment.data_files)


class Judge:
    def __init__(self, assignment: Assignment, drawn: Mapping[str, list[Case]]) -> None:
        """Draw the scored cases that are not `drawn`, and ask the reference what each expects."""
        self.assignment = assignment
        self._suite_limits: Limits | None = None  # Measured once a test has run out of time.
        self.notebooks: NotebookJudge | None = None  # Making one takes runners.
        seed = assignment.course.config.seed
        self.scorers = [_scorer_for(each, assignment, drawn) for each in assignment.exercises]
        self.metric_scorers = {s.name: s for s in self.scorers if isinstance(s, MetricScorer)}
        self.case_scorers = {s.name: s for s in self.scorers if isinstance(s, CaseScorer)}
        scorers = self.case_scorers.values()
        self._rule_checks = [RuleCheck(s, scorers, seed) for s in scorers if s.exercise.code_rules]

    def scored_cases(self) -> dict[str, list[Case]]:
        return {name: scorer.scored.cases for name, scorer in self.case_scorers.items()}

    def slowest_reference(self) -> float:
        """Return the reference's longest CPU time on an exercise with no limit of its own."""
        scorers = (each for each in self.case_scorers.values() if not each.exercise.cpu_seconds)
        seconds = [sum(c.reference_seconds for c in s.scored.cases) for s in scorers]
        metrics = (each for each in self.metric_scorers.values() if not each.exercise.cpu_seconds)
        return max([*seconds, *(each.baseline.seconds for each in metrics)], default=0)

    def input_libraries(self) -> list[str]:
        """Return the libraries that a runner needs to decode the cases."""
        cases = (case for scorer in self.case_scorers.values() for case in scorer.scored.cases)
        needed = [case.libraries() for case in cases]
        needed += [scorer.baseline.run.libraries for scorer in self.metric_scorers.values()]
        return sorted({library for libraries in needed for library in libraries})

    def judge(self, runners: Runners) -> Judgement:
        assignment = self.assignment
        if not self.notebooks:
            return self._judge_declared(runners)
        master = self.notebooks.judge(runners)
        runners.close()
        has_more = assignment.exercises or assignment.tests or assignment.questions
        rest = self._judge_declared(runners) if has_more else None
        return Judgement(
            [*map(Score, master.outcomes), *(rest.scores if rest else ())],
            Loaded({}, master.notes, output=master.output),
            master.isolation,
            master.flags + (rest.flags if rest else []),
            master.missing_libraries | (rest.missing_libraries if rest else set()),
            rest.breaches if rest else {},
            rest.notes if rest else [],
        )

    def _judge_declared(self, runners: Runners) -> Judgement:
        assignment, session = self.assignment, runners.scored()
        flags = []
        try:
            loaded = session.load(plots=any(isinstance(q, Plot) for q in assignment.questions))
        except RunnerLost as lost:
            loaded = self._nothing_loaded(lost.failure)
            flags.append(f"The code could not be loaded at all: {in_words(lost.failure)}.")
        # The tests come first, since a public one shows what the runner says.
        tests = self._run_tests(runners)
        if assignment.settings.one_charge:
            charge = OneCharge(self.scorers, runners, loaded)
            if harmful := changing_inputs(self._rule_checks, runners, charge.scores):
                charge = OneCharge(self.scorers, runners, loaded, harmful)
            scores, tests = charge.scores, charge.of_tests(tests, self._run_tests)
        else:
            scores = [scorer.score(runners, loaded) for scorer in self.scorers]
        scores += map(Score, tests)
        notes = flag_changed_given_code(assignment, runners.work, scores)
        in_notebooks = collect_from_notebooks(assignment, runners.work)
        scores += [
            Score(found)
            if (found := in_notebooks.get(q.name))
            else self._question(q, runners, loaded)
            for q in assignment.questions
        ]
        missing = self._blame_libraries(scores, loaded)
        one_charge = assignment.settings.one_charge
        breaches = enforce(self._rule_checks, runners, scores, one_charge=one_charge)
        return Judgement(scores, loaded, session.isolation, flags, missing, breaches, notes)

    def passes(self, runners: Runners, names: Collection[str]) -> bool:
        """Return whether all of these are right, stopping at the first that is not."""
        if (loaded := runners.scored().try_load()) is None:
            return False
        scorers = (scorer for scorer in self.scorers if scorer.name in names)
        if any(scorer.score(runners, loaded).outcome.credit < 1 for scorer in scorers):
            return False
        has_tests = any(test.name in names for test in self.assignment.tests)
        tests = self._run_tests(runners) if has_tests else []
        return all(outcome.credit for outcome in tests if outcome.name in names)

    def keeps_rules(self, runners: Runners, names: Collection[str]) -> bool:
        """Return whether these exercises, whose answers are right, break none of their rules."""
        checks = [check for check in self._rule_checks if check.scorer.name in names]
        scores = [Score(outcomes.passed(check.scorer.name, [])) for check in checks]
        return not enforce(checks, runners, scores, one_charge=False)

    def _run_tests(
        self, runners: Runners, substitutes: Substitutes = (), *, in_full: bool = False
    ) -> list[Outcome]:
        if not self.assignment.tests:
            return []
        from grader.judge.suite import run_suite  # pytest is slow to import.
        from grader.judge.suite_limits import limits_for_suite

        tests = run_suite(self.assignment, runners.scored(substitutes), in_full=in_full)
        if all(test.status != "timeout" for test in tests):
            return tests
        limits = self._suite_limits = self._suite_limits or limits_for_suite(
            self.assignment, runners
        )
        if limits.cpu_seconds <= runners.limits.cpu_seconds:
            return tests
        runners.close()
        session = runners.scored(substitutes)
        session.limits = replace(session.limits, cpu_seconds=limits.cpu_seconds)
        with closing(runners):
            return run_suite(self.assignment, session, in_full=in_full)

    def _question(self, question: Question, runners: Runners, loaded: Loaded) -> Score:
        if isinstance(question, Plot):
            return Score(collect_plots(question.name, self.assignment, runners.work, loaded))
        if isinstance(question, Written):
            text, _ = value_of(loaded.definition(question.name))
            return Score(collect_written(question.name, self.assignment, runners.work, text))
        return VariableScorer(question.name, partial(mark_concept, question)).score(runners, loaded)

    def _blame_libraries(self, scores: list[Score], loaded: Loaded) -> set[str]:
        """Return the libraries whose absence cost points.

        Needing a banned one is the same offence whether or not it is installed.
        """
        missing: set[str] = set()
        for score in scores:
            name, definition = score.outcome.name, loaded.definition(score.outcome.name)
            if score.trial:
                failures = [reply.failure for reply in score.trial.wrong]
            else:
                failures = [definition.problem] if score.outcome.status == "missing" else []
            absent = {failure.library for failure in failures if failure and failure.library}
            if banned := absent.intersection(self.assignment.settings.banned):
                score.outcome, score.trial = outcomes.banned(name, definition, min(banned)), None
            else:
                missing |= absent
        return missing

    def _nothing_loaded(self, failure: Failure) -> Loaded:
        cause = f"Your code could not be loaded: {in_words(failure)}."
        missing = Definition(defined=False, problem=Failure(failure.kind, cause=cause))
        return Loaded(
            dict.fromkeys(self.assignment.names(), missing),
            [SkippedStatement("all of the code", "", failure)],
        )
