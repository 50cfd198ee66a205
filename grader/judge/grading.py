"""Grading one piece of loaded work, with one charge for one mistake."""

import re
from collections.abc import Callable, Collection
from typing import Any

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise, TypedIn
from grader.course.questions import Plot, Question, Written
from grader.judge import outcomes
from grader.judge.attempt import Attempt, add_feedback, attempt
from grader.judge.exam import Exam
from grader.judge.paper import read_value
from grader.judge.plots import collect_plots
from grader.judge.scoring import credit
from grader.judge.session import Session
from grader.judge.sessions import Sessions, Substitutes
from grader.judge.variables import mark_concept, mark_typed_in
from grader.judge.written import collect_written
from grader.records.result import Outcome
from grader.records.submission import Work
from grader.runner.protocol import Definition, Loaded
from grader.values.codec import Malformed

_UNDEFINED = Definition(defined=False)
_LOOKS_UP_BY_NAME = re.compile(r"\b(globals|getattr|eval|vars)\(")


class Grading:
    def __init__(self, exam: Exam, work: Work, sessions: Sessions, loaded: Loaded) -> None:
        self._exam, self._work, self._sessions, self._loaded = exam, work, sessions, loaded
        self._assignment = exam.assignment
        self._code = "\n".join(work.code())
        self._attempts: dict[str, Attempt] = {}
        self._outcomes: dict[str, Outcome] = {}
        self.missing_libraries: set[str] = set()

    def outcomes(self) -> list[Outcome]:
        """Return an outcome for every exercise, test and question, in that order."""
        assignment = self._assignment
        # First, since a public test may show what the runner says.
        tests = run_tests(assignment, self._sessions.scored())
        self._try_own_code()
        if assignment.settings.one_charge and (failed := self._charge_once()):
            tests = self._retry_tests(tests, failed)
        attempts = list(self._attempts.values())
        add_feedback(self._exam, self._sessions, attempts, is_random="rand" in self._code)
        for each in attempts:
            definition = self._definition(each.name)
            absent = {reply.failure.library for reply in each.trial.wrong if reply.failure}
            outcome = outcomes.of_attempt(each, definition)
            self._outcomes[each.name] = self._blame_libraries(outcome, definition, absent)
        exercises = [self._outcomes[exercise.name] for exercise in assignment.exercises]
        return [*exercises, *tests, *map(self._question, assignment.questions)]

    def passes(self, names: Collection[str]) -> bool:
        """Return whether all of these are right, stopping at the first that is not."""
        for exercise in (each for each in self._assignment.exercises if each.name in names):
            if isinstance(exercise, TypedIn):
                if not self._typed_in(exercise, self._loaded).credit:
                    return False
            elif not self._attempt(exercise).trial.passed:
                return False
        wanted = any(test.name in names for test in self._assignment.tests)
        tests = run_tests(self._assignment, self._sessions.scored()) if wanted else []
        return all(outcome.credit for outcome in tests if outcome.name in names)

    def _try_own_code(self) -> None:
        stalled = False
        for exercise in self._assignment.exercises:
            name, definition = exercise.name, self._definition(exercise.name)
            if isinstance(exercise, TypedIn):
                self._outcomes[name] = self._typed_in(exercise, self._loaded)
            elif not definition.defined or definition.is_stub:
                self._outcomes[name] = self._absent(name, definition)
            # After an endless loop in a helper, try the reference's first: it saves the wait.
            elif not stalled:
                self._attempts[name] = own = self._attempt(exercise)
                stalled = own.trial.timed_out and self._can_be_substituted(exercise)

    def _charge_once(self) -> Substitutes:
        """Retry each failure with the earlier ones substituted. Return those that stay failed."""
        failed: Substitutes = ()
        for exercise in self._assignment.exercises:
            name = exercise.name
            if isinstance(exercise, TypedIn):
                self._retry_typed_in(exercise, failed)
                continue
            if name not in self._outcomes:
                self._attempts[name] = self._best_attempt(exercise, failed)
            elif failed and _fell_with_another_name(self._definition(name)):
                retry = self._attempt(exercise, failed)
                if retry.trial.passed and retry.helped_by:
                    self._attempts[name] = retry
            passed = name in self._attempts and self._attempts[name].trial.passed
            if not passed and self._can_be_substituted(exercise):
                failed += (name,)
        return failed

    def _best_attempt(self, exercise: Exercise, failed: Substitutes) -> Attempt:
        own = self._attempts.get(exercise.name)
        if own and (own.trial.passed or not failed):
            return own
        retry = self._attempt(exercise, failed)
        if own is None:
            if retry.trial.passed or retry.trial.timed_out or not retry.helped_by:
                return retry
            own = self._attempt(exercise)
        return retry if retry.helped_by and credit(retry.trial) >= credit(own.trial) else own

    def _retry_typed_in(self, exercise: TypedIn, failed: Substitutes) -> None:
        own, definition = self._outcomes[exercise.name], self._definition(exercise.name)
        if not failed or own.credit or definition.is_literal or definition.code is None:
            return
        self._sessions.close()
        session = self._sessions.scored(failed)
        loaded = session.try_load()
        helpers = session.take_substitutes_called()
        if loaded and helpers and self._typed_in(exercise, loaded).credit:
            # The answer on show stays their own: the other is the one that we withhold.
            self._outcomes[exercise.name] = outcomes.forgiven(exercise.name, helpers, own.answer)

    def _retry_tests(self, tests: list[Outcome], failed: Substitutes) -> list[Outcome]:
        if all(test.status in ("passed", "missing") for test in tests):
            return tests
        again = run_tests(self._assignment, self._sessions.scored(failed))
        return [
            retry if retry.forgiven and not own.credit else own
            for own, retry in zip(tests, again, strict=True)
        ]

    def _attempt(self, exercise: Exercise, substitutes: Substitutes = ()) -> Attempt:
        return attempt(self._exam, self._sessions, exercise.name, substitutes)

    def _can_be_substituted(self, exercise: Exercise) -> bool:
        """A class cannot, as a runner may reach no attribute of ours. An unused name need not."""
        if isinstance(exercise.reference, type) or not self._assignment.settings.one_charge:
            return False
        use = re.search(rf"""(?<!def )(?<!["'])\b{exercise.name}\b""", self._code)
        return bool(use or _LOOKS_UP_BY_NAME.search(self._code))

    def _definition(self, name: str) -> Definition:
        return self._loaded.definitions.get(name, _UNDEFINED)

    def _question(self, question: Question) -> Outcome:
        if isinstance(question, Plot):
            return collect_plots(question.name, self._assignment, self._work, self._loaded)
        if isinstance(question, Written):
            text = _value(self._definition(question.name))
            return collect_written(question.name, self._assignment, self._work, text)
        return self._variable(question.name, self._loaded, lambda v: mark_concept(question, v))

    def _typed_in(self, exercise: TypedIn, loaded: Loaded) -> Outcome:
        return self._variable(exercise.name, loaded, lambda value: mark_typed_in(exercise, value))

    def _variable(self, name: str, loaded: Loaded, mark: Callable[[Any], Outcome]) -> Outcome:
        definition = loaded.definitions.get(name, _UNDEFINED)
        value = _value(definition)
        if isinstance(value, dict) and value and all(item is None for item in value.values()):
            return self._absent(name, replace(definition, is_stub=True))
        if value is None:
            return self._absent(name, definition)
        if definition.banned:
            return outcomes.banned(name, definition, definition.banned)
        try:
            outcome = mark(value)
        except (ValueError, TypeError, OverflowError):  # No right answer is that strange.
            outcome = Outcome(name, "failed", message="This is not an answer of the right kind.")
        return outcome if outcome.credit == 1 else replace(outcome, code=outcomes.code(definition))

    def _absent(self, name: str, definition: Definition) -> Outcome:
        absent = {definition.problem.library} if definition.problem else set()
        return self._blame_libraries(
            outcomes.absent(name, definition, self._work), definition, absent
        )

    def _blame_libraries(
        self, outcome: Outcome, definition: Definition, absent: set[str]
    ) -> Outcome:
        """Needing a banned library is the same offence whether or not it is installed."""
        if banned := sorted(absent.intersection(self._assignment.settings.banned)):
            return outcomes.banned(outcome.name, definition, banned[0])
        self.missing_libraries |= absent
        return outcome


def run_tests(assignment: Assignment, session: Session) -> list[Outcome]:
    if not assignment.tests:
        return []
    from grader.judge.suite import run_suite  # pytest is slow to import.

    return run_suite(assignment, session)


def _fell_with_another_name(definition: Definition) -> bool:
    problem = definition.problem
    return definition.code is not None and problem is not None and problem.kind == "NameError"


def _value(definition: Definition) -> Any:
    if definition.value is None or definition.is_stub:
        return None
    try:
        return read_value(definition.value)
    except Malformed:
        return None
