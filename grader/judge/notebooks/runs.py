"""One run of a student's notebook from top to bottom, with tests at their places."""

import ast
import contextlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import msgspec

from grader.course.notebooks.master import CellTest, Master, MasterNotebook
from grader.course.notebooks.names import MasterNames, statements_in
from grader.execution.connection import broken_protocol
from grader.execution.faults import RunnerLost
from grader.execution.runners import Runners
from grader.execution.stepping import SteppingSession
from grader.judge.flags import opaque_flag
from grader.judge.notebooks.confinement import beside_master, confined
from grader.judge.notebooks.placing import CodeStep, StudentCopy
from grader.judge.notebooks.scope import JudgeScope, Rewriting, course_imports
from grader.records.result import Isolation
from grader.runner.failure import Failure, Obstacle
from grader.runner.notebooks.cell_test import TestCode, TestRun, run_test
from grader.runner.protocol import Note, RunOn, SkippedStatement
from grader.syntax import is_import
from grader.values.seeding import repeatable, reseed

_MOST_KILLS = 8  # Of runners, by the student's own cells.
_OTTER = "import otter; grader = otter.Notebook()"


@dataclass
class Setup:
    """How the tests of one notebook are run. Running the master fills in the last four."""

    master: Master
    notebook: MasterNotebook
    names: MasterNames
    seed: int
    beside: dict[CellTest, str] = field(default_factory=dict)  # Why each cannot run in the judge.
    written: frozenset[str] = frozenset()  # The files that the notebook writes.
    attributes: dict[CellTest, set[str]] = field(default_factory=dict)  # As in `TestResult`.
    autotests: dict[CellTest, dict[str, list[str]]] | None = None


@dataclass
class TestResult:
    run: TestRun
    may_be_shown: bool  # The runner had seen nothing hidden.
    stopped: Failure | None = None
    failure: Failure | None = None  # The student's last exception.
    obstacles: list[Obstacle] = field(default_factory=list)
    skipped: list[SkippedStatement] = field(default_factory=list)  # Above the test.
    banned: str = ""
    doubt: str = ""  # For staff: why it may have failed only for running in the judge.
    read: set[str] = field(default_factory=set)  # The student's names that the test used.
    attributes: set[str] = field(default_factory=set)  # Those that it read of their objects.


class NotebookRun:
    """The tests run either all in the judge, or all in the runner."""

    def __init__(
        self,
        setup: Setup,
        copy: StudentCopy,
        tests: Mapping[CellTest, str],
        *,
        in_judge: bool = True,
        private: bool = True,
        draws: frozenset[int] = frozenset(),
    ) -> None:
        """`tests` gives the source to run for each. `draws` numbers the cells to keep plots of.

        With `private`, the runner also gets the master's private files.
        """
        self._setup, self._copy, self._tests = setup, copy, tests
        self._in_judge, self._draws = in_judge, draws
        self._files = setup.master.private_files if private else {}
        self._has_seen_hidden = bool(self._files)
        self.results: dict[CellTest, TestResult] = {}
        self.notes: list[Note] = []
        self.shown_notes: list[Note] = []  # Those from before anything hidden was seen.
        self.output = ""
        self.seconds = 0.0
        self.plots: dict[int, list[bytes]] = {}
        self.isolation: Isolation | None = None
        self.written: frozenset[str] = frozenset()

    def run(self, runners: Runners, *, is_master: bool = False) -> "NotebookRun":
        """A lost runner is replaced, and the notebook is run again without what lost it."""
        plan = runners.stepping_plan(
            {name: path.read_bytes() for name, path in self._files.items()}
        )
        for _ in range(_MOST_KILLS + len(self._tests)):
            session = runners.stepping(plan)
            try:
                with beside_master(self._setup.master), repeatable(), session.objects.effects():
                    self._run_steps(session)
                    self.seconds = session.connection.watchdog.spent
                    if is_master:
                        self.written = frozenset(session.objects.in_module("written"))
                return self
            except RunnerLost as lost:
                failure = lost.failure
                if plan.hopeless or len(plan.skip) > _MOST_KILLS:
                    break
            finally:
                self.isolation = session.isolation or self.isolation
                runners.close()
        for test in self._tests:
            self.results.setdefault(test, TestResult(TestRun(False), False, failure))
        return self

    def _run_steps(self, session: SteppingSession) -> None:
        """Cells wait until a test or a plot needs them, so those below the last are never run."""
        setup, notebook = self._setup, self._setup.notebook
        self.notes, self.output = [], ""
        session.load()
        imports = course_imports(setup.names, setup.master) if self._in_judge else {}
        shared = JudgeScope(setup.names, imports, session.objects, is_shared=True)
        waiting = [("setup", _OTTER)] if notebook.tool == "Otter" else []
        for step in self._copy.steps:
            if isinstance(step, CodeStep):
                is_drawn = step.number in self._draws
                self._run_cells(session, waiting if is_drawn else [])
                waiting.append((self._copy.place(step.number), step.source))
                if is_drawn:
                    self.plots[step.number] = self._run_cells(session, waiting, plots=True)
                continue
            for test in step.tests:
                lost_a_runner = test in self.results and self.results[test].stopped
                if test in self._tests and not lost_a_runner:
                    self._run_cells(session, waiting)
                    own = JudgeScope(setup.names, imports, session.objects, is_shared=False)
                    self._run_test(session, test, shared if notebook.tests_share_names else own)

    def _run_cells(
        self, session: SteppingSession, cells: list[tuple[str, str]], *, plots: bool = False
    ) -> list[bytes]:
        """Run them, and empty the list."""
        if not cells:
            return []
        loaded = session.run_on(RunOn(list(cells), self._setup.notebook.before_each_cell, plots))
        cells.clear()
        self.notes, self.output = loaded.notes, self.output + loaded.output
        if not self._has_seen_hidden:
            self.shown_notes = loaded.notes
        return [each for each in loaded.plots if each.startswith(b"\x89PNG")]

    def _run_test(self, session: SteppingSession, test: CellTest, scope: JudgeScope) -> None:
        setup, source = self._setup, self._tests[test]
        self._has_seen_hidden |= test.has_hidden_part and source != test.visible
        autotests = None if setup.autotests is None else setup.autotests.get(test, {})
        code = TestCode(source, test.output, autotests)
        skipped = [note for note in self.notes if isinstance(note, SkippedStatement)]
        result = self.results[test] = TestResult(TestRun(False), not self._has_seen_hidden)
        result.skipped = skipped
        session.forget_findings()
        session.start_clock(session.limits.cpu_seconds)
        session.objects.attributes_allowed = None
        try:
            if self._in_judge:
                self._judge(session, test, code, scope, result)
            else:
                result.run = self._ask(session, code)
            if session.lost:
                raise session.lost
        except RunnerLost as lost:
            result.run, result.stopped = TestRun(False), lost.failure
            raise
        result.failure, result.obstacles = session.last_failure, session.obstacles
        result.banned = session.banned_use

    def _judge(
        self,
        session: SteppingSession,
        test: CellTest,
        code: TestCode,
        scope: JudgeScope,
        result: TestResult,
    ) -> None:
        setup, objects = self._setup, session.objects
        seeding = setup.notebook.before_each_cell
        imports = filter(is_import, statements_in(code.source) if scope.is_shared else ())
        # The student's later cells may count on a test cell's imports.
        if prelude := [*filter(None, [seeding]), *map(ast.unparse, imports)]:
            objects.in_module("run quietly", prelude)
        reseed(setup.seed % 2**32)
        exec(seeding, {}, scope)
        files = setup.master.files | self._files
        readable = {str(path) for name, path in files.items() if name not in setup.written}
        objects.attributes_read, objects.attributes_allowed = set(), setup.attributes.get(test)
        objects.unexpected_kind = ""
        with confined(readable, 2 * session.limits.cpu_seconds) as confinement:
            result.run = run_test(code, scope, Rewriting(setup.names, setup.written))
        result.doubt = objects.unexpected_kind and opaque_flag(objects.unexpected_kind)
        if refused := confinement.refused:
            result.doubt = f"Points were lost to a test that tried to {refused[:200]}."
            result.run = TestRun(False, error="Refused", got=f"The test tried to {refused}.")
        result.read, result.attributes = scope.read, objects.attributes_read
        scope.finish_test()

    def _ask(self, session: SteppingSession, code: TestCode) -> TestRun:
        notebook = self._setup.notebook
        session.objects.in_module("run quietly", [notebook.before_each_cell])
        given: Any = msgspec.msgpack.encode(code), notebook.tests_share_names
        with contextlib.suppress(msgspec.DecodeError, TypeError):
            return msgspec.msgpack.decode(session.objects.in_module("test", *given), type=TestRun)
        raise broken_protocol()
