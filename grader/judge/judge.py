"""The judge of one assignment: work goes in, a result comes out."""

from __future__ import annotations

import contextlib
import traceback
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.questions import Plot
from grader.errors import GraderError, did_you_mean
from grader.judge.attempt import attempt
from grader.judge.exam import Exam
from grader.judge.faults import Fault, Lost, in_words
from grader.judge.forkserver import CannotIsolate, ForkServer
from grader.judge.grading import Grading, run_tests
from grader.judge.program import Program
from grader.judge.session import Session
from grader.judge.sessions import Sessions
from grader.judge.substitute import ReferenceCalls
from grader.records.result import Isolation, Outcome, Result, StaffOnly
from grader.records.submission import Work
from grader.runner.protocol import Definition, Failure, Loaded

_FULL_OUTPUT_BYTES = 2**23
_MAX_NOTES = 30


class Judge:
    """Use it as a context manager: it keeps a fork server."""

    def __init__(
        self, assignment: Assignment, hidden: Iterable[Path] = (), *, sandbox: bool = True
    ) -> None:
        self.assignment = assignment
        self._hidden, self._sandbox = list(hidden), sandbox
        self._isolation: Isolation = "landlock" if sandbox else "none"
        self._reference_calls = ReferenceCalls(self._reference_session)
        # Started first, so that it imports its libraries while the cases are drawn.
        self._server = self._new_server()
        try:
            self.exam = Exam(assignment)
        except BaseException:
            self._server.close()
            raise

    def __enter__(self) -> Judge:
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.close()

    def grade(self, work: Work) -> Result:
        """Raise only where nobody can be graded. A fault with this work alone is in the result."""
        if work.unreadable:
            return self._empty_result()
        try:
            try:
                return self._grade(work)
            except Fault:  # Most are passing: a killed process, or a moment's lack of memory.
                return self._grade(work)
        except CannotIsolate:
            raise
        except (Fault, GraderError) as error:
            return self._empty_result(fault=str(error))
        except Exception:
            return self._empty_result(fault=f"A bug in the grader:\n{traceback.format_exc(-4)}")

    def check(self) -> Result:
        """Raise unless a runner can be confined here, and the reference passes the plain tests."""
        work = self.exam.reference if self.assignment.tests else Work("empty.py")
        try:
            with self._sessions(self.exam.program(work)) as sessions:
                sessions.scored().load()
                self._isolation = sessions.scored().isolation or self._isolation
                tests = run_tests(self.assignment, sessions.scored())
        except (Fault, Lost) as error:
            raise GraderError(f"No code can be run here: {error}.") from None
        for outcome in tests:
            if outcome.staff:
                details = [failure.got for failure in outcome.staff.failures.values()]
                raise GraderError(
                    f"{self.assignment.folder}: the reference does not pass {outcome.name}. "
                    "This is an error in the course.\n" + ("".join(details) or outcome.staff.output)
                )
        return self._empty_result()

    def replay(self, work: Work, name: str) -> Outcome:
        """Grade one exercise again, keeping far more of its output."""
        if name not in (names := self.exam.fingerprints):
            raise GraderError(f'There is no exercise "{name}". {did_you_mean(name, names)}')
        result = self._grade(work, _FULL_OUTPUT_BYTES)
        outcome = next(outcome for outcome in result.outcomes if outcome.name == name)
        if outcome.staff or name not in self.exam.papers:
            return outcome
        with self._sessions(self.exam.program(work, _FULL_OUTPUT_BYTES)) as sessions:
            replies = attempt(self.exam, sessions, name, tuple(outcome.forgiven)).trial.replies
        return replace(outcome, staff=StaffOnly(output="".join(each.printed for each in replies)))

    def passes(self, work: Work, names: Collection[str]) -> bool:
        """Return whether the work gets all of these right, with no time spent on feedback."""
        with self._sessions(self.exam.program(work)) as sessions:
            loaded = sessions.scored().try_load()
            return loaded is not None and Grading(self.exam, work, sessions, loaded).passes(names)

    def _grade(self, work: Work, output_limit: int | None = None) -> Result:
        program = self.exam.program(work, output_limit)
        wants_plots = any(isinstance(question, Plot) for question in self.assignment.questions)
        flags = []
        with self._sessions(program) as sessions:
            session = sessions.scored()
            try:
                loaded = session.load(plots=wants_plots)
            except Lost as lost:
                loaded = self._nothing_loaded(lost.failure)
                flags.append(f"The code could not be loaded at all: {in_words(lost.failure)}.")
            self._isolation = session.isolation or self._isolation
            grading = Grading(self.exam, work, sessions, loaded)
            outcomes = grading.outcomes()
        # A runner can say anything, at any length.
        return Result(
            outcomes,
            self.exam.fingerprints,
            self._isolation,
            notes=[note[:500] for note in loaded.notes[:_MAX_NOTES]],
            flags=flags,
            missing_libraries=sorted(name[:60] for name in grading.missing_libraries if name)[:10],
            load_output=loaded.output[: 2 * program.request.output_limit],
        )

    def _empty_result(self, fault: str | None = None) -> Result:
        return Result([], self.exam.fingerprints, self._isolation, fault=fault)

    def _nothing_loaded(self, failure: Failure) -> Loaded:
        cause = f"Your code could not be loaded: {in_words(failure)}."
        missing = Definition(defined=False, problem=Failure(failure.kind, cause=cause))
        return Loaded(dict.fromkeys(self.assignment.names(), missing), [cause])

    @contextlib.contextmanager
    def _sessions(self, program: Program) -> Iterator[Sessions]:
        # A server holds just what this work asks for, so that classmates change nothing.
        if not self._server.preloaded <= set(program.preload) or not self._server.is_alive():
            self._server.close()
            self._server = self._new_server()
        sessions = Sessions(self._server, program, self.exam.limits, self._reference_calls)
        with contextlib.closing(sessions), contextlib.closing(self._reference_calls):
            yield sessions

    def _reference_session(self) -> Session:
        return Session(self._server, self.exam.program(self.exam.reference), self.exam.limits)

    def _new_server(self) -> ForkServer:
        return ForkServer(self.assignment.course, self._hidden, sandbox=self._sandbox)
