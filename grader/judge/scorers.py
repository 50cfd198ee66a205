"""How each kind of exercise earns its credit. A new kind of exercise is a new scorer."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from msgspec.structs import replace

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.in_place import asking_for_side_effects
from grader.execution.runners import Runners, Substitutes
from grader.judge import outcomes
from grader.judge.case_set import CaseSet
from grader.judge.doubts.passes import IN_PLACE_FLAG
from grader.judge.flags import opaque_flag, review_flags
from grader.judge.trial import Trial, read_value
from grader.records.result import Outcome
from grader.runner.failure import Obstacle
from grader.runner.protocol import Definition, LaterChange, Loaded
from grader.sentences import code_names
from grader.values.codec import Malformed

_SUBSTITUTED_TIME_FACTOR = 2  # A call to the reference costs a round trip.


@dataclass
class Score:
    """An outcome, with the evidence that feedback needs to explain it."""

    outcome: Outcome
    trial: Trial | None = None
    substitutes: Substitutes = ()  # Those that the trial ran with.
    runners: Runners | None = None  # Those that it ran in, if they are not the usual ones.


class Scorer(Protocol):
    name: str
    can_be_substituted: bool  # Whether the reference can answer for it once it has failed.

    def score(self, runners: Runners, loaded: Loaded, substitutes: Substitutes = ()) -> Score:
        """`loaded` is the student's code as it loaded with no substitute."""


class CaseScorer:
    """Scores a function or a class on groups of drawn cases."""

    can_be_substituted = True

    def __init__(self, exercise: Exercise, cases: list[Case]) -> None:
        self.exercise, self.name = exercise, exercise.name
        self.scored = CaseSet(cases, always_together=True)
        self._passed = {address for case in cases for address in case.passed}

    def seconds(self, runners: Runners, substitutes: Substitutes = ()) -> float:
        seconds = self.exercise.cpu_seconds or runners.limits.cpu_seconds
        return seconds * (_SUBSTITUTED_TIME_FACTOR if substitutes else 1)

    def passed(self, runners: Runners) -> list[str]:
        """Return the other exercises that its cases pass to it."""
        names = runners.exercises_at(self._passed) if self._passed else []
        return [name for name in names if name != self.name]

    def score(self, runners: Runners, loaded: Loaded, substitutes: Substitutes = ()) -> Score:
        definition = loaded.definition(self.name)
        if definition.defined and not definition.is_stub:
            score = self._run(runners, definition, substitutes)
            if score.outcome.credit == 1:
                return score
            as_written = self._run_as_written(runners, definition, substitutes)
            return as_written or self._with_right_inputs(score, runners, definition, substitutes)
        if substitutes and _needs_another_name(definition):
            retry = self._run(runners, definition, substitutes)
            if retry.outcome.credit == 1 and retry.outcome.forgiven:
                return retry
        return Score(outcomes.absent(self.name, definition, runners.work))

    def _with_right_inputs(
        self, score: Score, runners: Runners, definition: Definition, substitutes: Substitutes
    ) -> Score:
        """Where the cases pass it another exercise, that one's faults cost it nothing."""
        if not (more := [name for name in self.passed(runners) if name not in substitutes]):
            return score
        retry = self._run(runners, definition, (*substitutes, *more))
        return retry if retry.outcome.credit > score.outcome.credit else score

    def _run_as_written(
        self, runners: Runners, definition: Definition, substitutes: Substitutes
    ) -> Score | None:
        """Return a pass that it earns before other code reuses or changes what it needs."""
        clashes: list[Obstacle | LaterChange]
        if runners.work.is_notebook:
            clashes = [each for each in definition.obstacles if each.kind == "name clash"]
            clashes += definition.later_changes
        else:  # What a module itself does counts, as for any importer.
            clashes = [each for each in definition.later_changes if each.is_by_an_answer]
        if not clashes:
            return None
        as_written = runners.without([clash.place for clash in clashes])
        score = self._run(as_written, definition, substitutes)
        if score.outcome.credit < 1:
            return None
        names = code_names(sorted({clash.subject[:100] for clash in clashes})[:5])
        message = f"This is right with {names} as first written, so it keeps its points."
        outcome = replace(score.outcome, message=message)
        return Score(outcome, score.trial, score.substitutes, as_written)

    def _run(self, runners: Runners, definition: Definition, substitutes: Substitutes) -> Score:
        session = runners.scored(substitutes)
        session.try_load()
        session.take_substitutes_called()
        seconds = self.seconds(runners, substitutes)
        trial = self.scored.put_to(session, seconds)
        if trial.passed and not trial.helped_by:
            trial.helped_by = _bearing_on(self.name, session.called_while_loading, runners)
        outcome = outcomes.of_trial(self.name, trial, definition)
        if trial.passed and self._side_effects.put_to(session, seconds).wrong:
            outcome = replace(outcome, flags=[*outcome.flags, IN_PLACE_FLAG])
        return Score(outcome, trial, substitutes if trial.helped_by else ())

    @cached_property
    def _side_effects(self) -> CaseSet:
        return CaseSet(asking_for_side_effects(self.scored.cases), always_together=True)


class VariableScorer:
    """Scores the value that a top-level variable has once the code is loaded."""

    can_be_substituted = False  # That would hand the student's code an expected value.

    def __init__(self, name: str, mark: Callable[[Any], Outcome]) -> None:
        self.name, self._mark = name, mark

    def score(self, runners: Runners, loaded: Loaded, substitutes: Substitutes = ()) -> Score:
        own, definition = self._outcome(runners, loaded), loaded.definition(self.name)
        if not substitutes or own.credit or definition.is_literal or definition.code is None:
            return Score(own)
        session = runners.scored(substitutes)
        reloaded, helpers = session.try_load(), session.called_while_loading
        if reloaded and helpers and self._outcome(runners, reloaded).credit:
            helpers = _bearing_on(self.name, helpers, runners)
            # The report shows the student's own value, since the new one is the right answer.
            return Score(outcomes.forgiven(self.name, helpers, own.answer))
        return Score(own)

    def _outcome(self, runners: Runners, loaded: Loaded) -> Outcome:
        definition = loaded.definition(self.name)
        value, opaque = value_of(definition)
        if isinstance(value, dict) and value and all(item is None for item in value.values()):
            return outcomes.absent(self.name, replace(definition, is_stub=True), runners.work)
        if value is None:
            return outcomes.absent(self.name, definition, runners.work)
        if definition.banned:
            return outcomes.banned(self.name, definition, definition.banned)
        try:
            outcome = self._mark(value)
        except (ValueError, TypeError, OverflowError):  # No right answer is that strange.
            message = "This is not an answer of the right kind."
            outcome = Outcome(self.name, "failed", message=message)
        if outcome.credit == 1:
            return outcome
        flags = [opaque_flag(opaque)] if opaque else review_flags([], definition.obstacles)
        return replace(outcome, code=outcomes.code(definition), flags=[*outcome.flags, *flags])


def value_of(definition: Definition) -> tuple[Any, str]:
    """Return a variable's value as `read_value` does. It is None if there is none to be had."""
    if definition.value is None or definition.is_stub:
        return None, ""
    try:
        return read_value(definition.value)
    except Malformed:
        return None, "value"


def _bearing_on(name: str, called: list[str], runners: Runners) -> list[str]:
    """Of the substitutes that loading called, leave out those that only an experiment needed."""
    return [each for each in called if runners.may_use(name, [each])] or called


def _needs_another_name(definition: Definition) -> bool:
    """Say whether it is written, but could not be defined for want of a name."""
    problem = definition.problem
    return definition.code is not None and problem is not None and problem.kind == "NameError"
