"""The judge of one assignment: work goes in, a result comes out."""

from __future__ import annotations

import contextlib
import traceback
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise, TypedIn
from grader.course.fingerprint import fingerprints
from grader.course.questions import Plot
from grader.errors import GraderError, did_you_mean
from grader.judge.faults import Fault, Lost
from grader.judge.forkserver import CannotIsolate, ForkServer
from grader.judge.grading import Grading, Sessions
from grader.judge.paper import Papers
from grader.judge.preload import check_installed, modules_for
from grader.judge.session import Program, Session, in_words
from grader.judge.substitute import ReferenceCalls
from grader.records.result import Outcome, Result, StaffOnly
from grader.records.submission import Cell, Work
from grader.runner.protocol import Definition, Failure, Isolation, Load, Loaded

_FULL_OUTPUT_BYTES = 2**23
_MAX_NOTES = 30


class Exam:
    """All that is worked out once for a class. It holds no process, so workers can inherit it."""

    def __init__(self, assignment: Assignment) -> None:
        check_installed(assignment.course)
        self.assignment = assignment
        self.fingerprints = fingerprints(assignment)
        seed = assignment.course.config.seed
        functions = [each for each in assignment.exercises if isinstance(each, Exercise)]
        self.papers = {exercise.name: Papers(exercise, seed) for exercise in functions}

    @cached_property
    def _input_libraries(self) -> list[str]:
        cases = (case for papers in self.papers.values() for case in papers.scored.cases)
        return ["pandas"] if any(case.holds_pandas() for case in cases) else []

    def preload(self, work: Work) -> tuple[str, ...]:
        return modules_for(work, self.assignment.course, self._input_libraries)

    def program(self, work: Work, output_limit: int | None = None) -> Program:
        assignment = self.assignment
        limits = assignment.course.config.limits
        request = Load(
            main=work.main,
            cells=[(n, cell.source) for n, cell in enumerate(work.cells, 1) if cell.kind == "code"],
            is_notebook=work.is_notebook,
            files=assignment.data | work.files,
            functions=list(self.papers),
            variables=[name for name in assignment.names() if name not in self.papers],
            banned=assignment.settings.banned,
            statement_seconds=limits.cpu_seconds,
            load_seconds=limits.load_seconds,
            output_limit=output_limit or limits.output_kb * 1024,
        )
        return Program(request, self.preload(work))

    @cached_property
    def reference(self) -> Work:
        """The reference as a piece of work, with the course's modules that it may import."""
        root = self.assignment.course.root
        modules = [
            path for path in self.assignment.sources if path.is_relative_to(root / "reference")
        ]
        files = {path.relative_to(root).as_posix(): path.read_bytes() for path in modules}
        imports = [
            f"from {papers.exercise.reference.__module__} import {name}"
            for name, papers in self.papers.items()
        ]
        whole = f"from reference.{self.assignment.name} import *"
        return Work("solution.py", [Cell("code", "\n".join([whole, *imports]))], files)


class Judge:
    """Use it as a context manager: it keeps a fork server."""

    def __init__(
        self, assignment: Assignment | Exam, hidden: Iterable[Path] = (), *, sandbox: bool = True
    ) -> None:
        self.assignment = assignment.assignment if isinstance(assignment, Exam) else assignment
        self._hidden, self._sandbox = list(hidden), sandbox
        self._isolation: Isolation = "landlock" if sandbox else "none"
        # Started first, so that it imports its libraries while the cases are drawn.
        self._server = self._new_server()
        try:
            self.exam = assignment if isinstance(assignment, Exam) else Exam(assignment)
        except BaseException:
            self._server.close()
            raise
        self._reference_calls = ReferenceCalls(
            lambda: self._session(self.exam.program(self.exam.reference))
        )

    def __enter__(self) -> Judge:
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.close()

    def grade(self, work: Work, previous: Result | None = None) -> Result:
        """Return the result. Exercises that `previous` passed, and are unchanged, are not run.

        Raises only where nobody can be graded. A fault with this work alone is in the result.
        """
        if work.unreadable:
            return Result([], self.exam.fingerprints, self._isolation)
        try:
            try:
                return self._grade(work, self._still_passed(previous))
            except Fault:  # Most are passing: a killed process, or a moment's lack of memory.
                return self._grade(work, {})
        except CannotIsolate:
            raise
        except (Fault, GraderError) as error:
            fault = str(error)
        except Exception:
            fault = f"A bug in the grader:\n{traceback.format_exc(-4)}"
        return Result([], self.exam.fingerprints, self._isolation, fault=fault)

    def check(self) -> Result:
        """Raise unless a runner can be confined here, and the reference passes the plain tests."""
        work = self.exam.reference if self.assignment.tests else Work("empty.py")
        try:
            with self._sessions(self.exam.program(work)) as sessions:
                sessions.scored().load()
                tests = self._run_tests(sessions.scored())
        except (Fault, Lost) as error:
            raise GraderError(f"No code can be run here: {error}.") from None
        for outcome in tests:
            if outcome.staff:
                details = [failure.got for failure in outcome.staff.failures.values()]
                raise GraderError(
                    f"{self.assignment.folder}: the reference does not pass {outcome.name}. "
                    "This is an error in the course.\n" + ("".join(details) or outcome.staff.output)
                )
        return Result([], self.exam.fingerprints, self._isolation)

    def replay(self, work: Work, name: str) -> Outcome:
        """Grade one exercise again, keeping far more of its output."""
        if name not in (names := self.exam.fingerprints):
            raise GraderError(f'There is no exercise "{name}". {did_you_mean(name, names)}')
        result = self._grade(work, {}, _FULL_OUTPUT_BYTES)
        outcome = next(outcome for outcome in result.outcomes if outcome.name == name)
        if outcome.staff or name not in self.exam.papers:
            return outcome
        with self._session(self.exam.program(work, _FULL_OUTPUT_BYTES)) as session:
            trial = self.exam.papers[name].scored.put_to(session, self._seconds(name))
        return replace(outcome, staff=StaffOnly(output="".join(r.printed for r in trial.replies)))

    def passes(self, work: Work, names: Collection[str]) -> bool:
        """Return whether the work gets all of these right, stopping at the first failure."""
        with self._sessions(self.exam.program(work)) as sessions:
            loaded = sessions.scored().try_load()
            if loaded is None:
                return False
            grading = Grading(self.assignment, self.exam.papers, work, sessions, loaded)
            for exercise in self.assignment.exercises:
                if exercise.name not in names:
                    continue
                if isinstance(exercise, TypedIn):
                    if not grading.typed_in(exercise, loaded).credit:
                        return False
                elif not grading.attempt(exercise).trial.passed:
                    return False
            wanted = any(test.name in names for test in self.assignment.tests)
            tests = self._run_tests(sessions.scored()) if wanted else []
            return all(outcome.credit for outcome in tests if outcome.name in names)

    def _grade(
        self, work: Work, settled: dict[str, Outcome], output_limit: int | None = None
    ) -> Result:
        assignment = self.assignment
        with self._sessions(self.exam.program(work, output_limit)) as sessions:
            session = sessions.scored()
            try:
                loaded = session.load(plots=any(isinstance(q, Plot) for q in assignment.questions))
                flags = []
            except Lost as lost:
                loaded = self._nothing_loaded(lost.failure)
                flags = [f"The code could not be loaded at all: {in_words(lost.failure)}."]
            self._isolation = session.isolation or self._isolation
            tests = self._run_tests(session)
            grading = Grading(assignment, self.exam.papers, work, sessions, loaded)
            outcomes = [
                *grading.exercises(settled),
                *tests,
                *map(grading.question, assignment.questions),
            ]
        return Result(
            outcomes,
            self.exam.fingerprints,
            self._isolation,
            notes=[note[:500] for note in loaded.notes[:_MAX_NOTES]],
            flags=flags,
            missing_libraries=sorted(name[:60] for name in grading.missing_libraries if name)[:10],
            load_output=loaded.output[
                : output_limit or 2 * 1024 * assignment.course.config.limits.output_kb
            ],
        )

    def _run_tests(self, session: Session) -> list[Outcome]:
        if not self.assignment.tests:
            return []
        from grader.judge.suite import run_suite  # pytest is slow to import.

        return run_suite(self.assignment, session)

    def _nothing_loaded(self, failure: Failure) -> Loaded:
        cause = f"Your code could not be loaded: {in_words(failure)}."
        missing = Definition(defined=False, problem=Failure(failure.kind, cause=cause))
        return Loaded(dict.fromkeys(self.assignment.names(), missing), [cause])

    def _still_passed(self, previous: Result | None) -> dict[str, Outcome]:
        if previous is None or (previous.isolation == "none" and self._sandbox):
            return {}
        return {
            outcome.name: outcome
            for outcome in previous.outcomes
            if outcome.name in self.exam.papers
            and (outcome.status, outcome.forgiven) == ("passed", [])
            and previous.fingerprints.get(outcome.name) == self.exam.fingerprints[outcome.name]
        }

    def _seconds(self, name: str) -> float:
        return (
            self.exam.papers[name].exercise.cpu_seconds
            or self.assignment.course.config.limits.cpu_seconds
        )

    @contextlib.contextmanager
    def _sessions(self, program: Program) -> Iterator[Sessions]:
        programs: dict[tuple[str, ...], Program] = {(): program}

        def start(substitutes: tuple[str, ...]) -> Session:
            if substitutes not in programs:
                programs[substitutes] = program.with_second_chances()
            return self._session(programs[substitutes], substitutes)

        sessions = Sessions(start)
        # A server holds just what this work asks for, so that classmates change nothing.
        if not self._server.preloaded <= set(program.preload) or not self._server.is_alive():
            self._server.close()
            self._server = self._new_server()
        try:
            yield sessions
        finally:
            sessions.close()
            self._reference_calls.close()

    def _session(self, program: Program, substitutes: tuple[str, ...] = ()) -> Session:
        limits = self.assignment.course.config.limits
        return Session(
            self._server, program, limits, dict.fromkeys(substitutes, self._reference_calls)
        )

    def _new_server(self) -> ForkServer:
        return ForkServer(self.assignment.course, self._hidden, sandbox=self._sandbox)
