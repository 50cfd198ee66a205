"""Grading one piece of work: its own answers, then one charge for one mistake, then feedback."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise, Mistake, TypedIn
from grader.course.questions import Plot, Question, Written
from grader.judge import outcomes
from grader.judge.counterexample import search_pool
from grader.judge.diagnosis import diagnose
from grader.judge.paper import Paper, Papers, Reply, Trial, read_value
from grader.judge.scoring import credit
from grader.judge.session import Session
from grader.judge.slips import REMEMBERS
from grader.judge.variables import mark_concept, mark_typed_in
from grader.judge.written import collect_plots, collect_written
from grader.records.result import Outcome
from grader.records.submission import Work
from grader.runner.protocol import Definition, Loaded
from grader.values.codec import Malformed

_SUBSTITUTED_TIME_FACTOR = 2  # A call to the reference costs a round trip.
_UNDEFINED = Definition(defined=False)


@dataclass
class Attempt:
    """How a function or class fared."""

    trial: Trial
    substitutes: tuple[str, ...] = ()  # What the reference answered for.
    helped_by: list[str] = field(default_factory=list)  # The ones among them that were called.
    example: Reply | None = None  # The smallest unscored case that fails.
    mistake: Mistake | None = None


class Sessions:
    """Hands out one runner at a time, so that none runs unwatched."""

    def __init__(self, start: Callable[[tuple[str, ...]], Session]) -> None:
        self._start = start
        self._current: tuple[object, Session] | None = None

    def scored(self, substitutes: tuple[str, ...] = ()) -> Session:
        return self._switch(True, substitutes)

    def unscored(self, substitutes: tuple[str, ...] = ()) -> Session:
        """Return a runner that has seen no scored input, so what it says may be shown."""
        return self._switch(False, substitutes)

    def close(self) -> None:
        if self._current:
            self._current[1].close()
        self._current = None

    def _switch(self, is_scored: bool, substitutes: tuple[str, ...]) -> Session:
        if self._current is None or self._current[0] != (is_scored, substitutes):
            self.close()
            self._current = (is_scored, substitutes), self._start(substitutes)
        return self._current[1]


class Grading:
    def __init__(
        self,
        assignment: Assignment,
        papers: Mapping[str, Papers],
        work: Work,
        sessions: Sessions,
        loaded: Loaded,
    ) -> None:
        self._assignment, self._papers, self._work = assignment, papers, work
        self._sessions, self._loaded = sessions, loaded
        self._attempts: dict[str, Attempt] = {}
        self._outcomes: dict[str, Outcome] = {}
        self.missing_libraries: set[str] = set()

    def exercises(self, settled: Mapping[str, Outcome]) -> Iterator[Outcome]:
        """Grade each exercise but the `settled` ones, whose outcomes still hold."""
        self._outcomes.update(settled)
        to_do = [each for each in self._assignment.exercises if each.name not in settled]
        self._try_own_code(to_do)
        if self._assignment.settings.one_charge:
            self._charge_once(to_do)
        self._find_counterexamples()
        for name, attempt in self._attempts.items():
            self._outcomes[name] = outcomes.of_trial(
                attempt.trial,
                attempt.example,
                attempt.mistake,
                self._definition(name),
                attempt.helped_by,
            )
            failures = (reply.failure for reply in attempt.trial.wrong if reply.failure)
            self.missing_libraries |= {failure.library for failure in failures}
        return (self._outcomes[exercise.name] for exercise in self._assignment.exercises)

    def question(self, question: Question) -> Outcome:
        if isinstance(question, Plot):
            return collect_plots(question.name, self._work, self._loaded.plots)
        if isinstance(question, Written):
            names = [each.name for each in self._assignment.questions]
            text = _value(self._definition(question.name))
            return collect_written(question.name, names, self._work, text)
        return self._variable(question.name, self._loaded, lambda v: mark_concept(question, v))

    def _try_own_code(self, exercises: list[Exercise | TypedIn]) -> None:
        stalled = False
        for exercise in exercises:
            name, definition = exercise.name, self._definition(exercise.name)
            if isinstance(exercise, TypedIn):
                self._outcomes[name] = self.typed_in(exercise, self._loaded)
            elif not definition.defined or definition.is_stub:
                self._outcomes[name] = self._absent(name, definition)
            # After an endless loop in a helper, try the reference's first: it saves the wait.
            elif not stalled:
                self._attempts[name] = attempt = self.attempt(exercise)
                stalled = attempt.trial.timed_out and self._can_be_substituted(exercise)

    def _charge_once(self, exercises: list[Exercise | TypedIn]) -> None:
        failed: tuple[str, ...] = ()
        for exercise in exercises:
            name = exercise.name
            if isinstance(exercise, TypedIn):
                self._retry_typed_in(exercise, failed)
                continue
            if name not in self._outcomes:
                self._attempts[name] = self._best_attempt(exercise, failed)
            elif failed and _fell_with_another_name(self._definition(name)):
                retry = self.attempt(exercise, failed)
                if retry.trial.passed and retry.helped_by:
                    self._attempts[name] = retry
            attempt = self._attempts.get(name)
            passed = attempt.trial.passed if attempt else self._outcomes[name].credit == 1
            if not passed and self._can_be_substituted(exercise):
                failed += (name,)

    def _best_attempt(self, exercise: Exercise, failed: tuple[str, ...]) -> Attempt:
        own = self._attempts.get(exercise.name)
        if own and (own.trial.passed or not failed):
            return own
        retry = self.attempt(exercise, failed)
        if own is None:
            if retry.trial.passed or retry.trial.timed_out or not retry.helped_by:
                return retry
            own = self.attempt(exercise)
        return retry if retry.helped_by and credit(retry.trial) >= credit(own.trial) else own

    def _retry_typed_in(self, exercise: TypedIn, failed: tuple[str, ...]) -> None:
        own, definition = self._outcomes[exercise.name], self._definition(exercise.name)
        if not failed or own.credit or definition.is_literal or definition.code is None:
            return
        self._sessions.close()
        session = self._sessions.scored(failed)
        loaded = session.try_load()
        if loaded and session.substitutes_called and self.typed_in(exercise, loaded).credit:
            # The answer on show stays their own: the other is the one that we withhold.
            helpers = [name for name in failed if name in session.substitutes_called]
            self._outcomes[exercise.name] = outcomes.forgiven(exercise.name, helpers, own.answer)

    def _find_counterexamples(self) -> None:
        failed = {n: a for n, a in self._attempts.items() if a.trial.wrong and not a.trial.banned}
        for name, attempt in sorted(failed.items(), key=lambda item: len(item[1].substitutes)):
            papers = self._papers[name]
            session = self._sessions.unscored(attempt.substitutes)
            seconds = self._seconds(papers.exercise, attempt.substitutes)
            unscored = search_pool(papers, session, attempt.trial, seconds)
            attempt.example = next((reply for reply in unscored if not reply.is_right), None)
            if not attempt.trial.was_stopped:
                attempt.mistake = diagnose(papers.exercise, attempt.trial.replies, unscored)
        for attempt in failed.values():
            if attempt.mistake is None and self._fails_only_after_other_calls(attempt):
                attempt.mistake = REMEMBERS

    def _fails_only_after_other_calls(self, attempt: Attempt) -> bool:
        """Then the counterexample would pass when pasted, and the student needs to know why."""
        if attempt.example is None or attempt.trial.was_stopped or attempt.example.failure:
            return False
        if any("rand" in source for source in self._work.code()):  # It may pass by luck.
            return False
        self._sessions.close()
        case = attempt.example.case
        session = self._sessions.unscored(attempt.substitutes)
        return Paper([case]).put_to(session, self._seconds(case.exercise, ())).passed

    def attempt(self, exercise: Exercise, substitutes: tuple[str, ...] = ()) -> Attempt:
        session = self._sessions.scored(substitutes)
        session.try_load()
        while_loading, session.substitutes_called = session.substitutes_called, set()
        seconds = self._seconds(exercise, substitutes)
        trial = self._papers[exercise.name].scored.put_to(session, seconds)
        called = session.substitutes_called or (while_loading if trial.passed else set())
        session.substitutes_called = set()
        helped_by = [name for name in substitutes if name in called]
        return Attempt(trial, substitutes if helped_by else (), helped_by)

    def _seconds(self, exercise: Exercise, substitutes: tuple[str, ...]) -> float:
        seconds = exercise.cpu_seconds or self._assignment.course.config.limits.cpu_seconds
        return seconds * (_SUBSTITUTED_TIME_FACTOR if substitutes else 1)

    def _can_be_substituted(self, exercise: Exercise) -> bool:
        """A class cannot, as a runner may reach no attribute of ours. An unused name need not."""
        if isinstance(exercise.reference, type) or not self._assignment.settings.one_charge:
            return False
        use = re.compile(rf"(?<!def )(?<!check\(\")\b{exercise.name}\b")
        return any(use.search(source) for source in self._work.code())

    def _definition(self, name: str) -> Definition:
        return self._loaded.definitions.get(name, _UNDEFINED)

    def typed_in(self, exercise: TypedIn, loaded: Loaded) -> Outcome:
        return self._variable(exercise.name, loaded, lambda value: mark_typed_in(exercise, value))

    def _variable(self, name: str, loaded: Loaded, mark: Callable[[Any], Outcome]) -> Outcome:
        definition = loaded.definitions.get(name, _UNDEFINED)
        value = _value(definition)
        if value is None:
            return self._absent(name, definition)
        if definition.banned:
            return outcomes.banned(name, definition)
        try:
            outcome = mark(value)
        except (ValueError, TypeError, OverflowError):  # No right answer is that strange.
            outcome = Outcome(name, "failed", message="This is not an answer of the right kind.")
        return outcome if outcome.credit == 1 else replace(outcome, code=outcomes.code(definition))

    def _absent(self, name: str, definition: Definition) -> Outcome:
        self.missing_libraries.add(definition.problem.library if definition.problem else "")
        return outcomes.absent(name, definition, self._work)


def _fell_with_another_name(definition: Definition) -> bool:
    problem = definition.problem
    return definition.code is not None and problem is not None and problem.kind == "NameError"


def _value(definition: Definition) -> Any:
    try:
        return (
            None if definition.value is None or definition.is_stub else read_value(definition.value)
        )
    except Malformed:
        return None
