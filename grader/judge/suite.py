"""Running an assignment's plain pytest tests here, against a stand-in for the student's module."""

from __future__ import annotations

import ast
import contextlib
import re
import sys
import textwrap
import traceback
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from grader.course.assignment import Assignment
from grader.course.course_files import graded_files
from grader.course.fingerprint import digest
from grader.course.suite import SuiteTest
from grader.errors import GraderError
from grader.execution.faults import Fault, RunnerLost, in_words
from grader.execution.library_patches import LibraryPatches
from grader.execution.module_stand_in import StandIn, comes_of_missing_name
from grader.execution.project_stand_ins import project_stand_ins
from grader.execution.session import Session
from grader.execution.transcripts import Transcripts
from grader.judge import outcomes
from grader.judge.flags import review_flags
from grader.judge.pytest_session import PytestSession
from grader.records.result import FailedCall, Outcome, StaffOnly, Status
from grader.records.skeleton import ANSWERS_FILE
from grader.runner.failure import TIMEOUT, Failure, Obstacle, sendable
from grader.runner.protocol import Definition
from grader.syntax import is_import, parse
from grader.values.generators import noting_seeds
from grader.values.seeding import repeatable, reseed

_LONGEST_TEXT = 1500
# With these, a test can judge more than the replies that it gets: how long they took, say.
_SEES_MORE = re.compile(
    rb"\b(asyncio|concurrent|datetime|hypothesis|psutil|signal|tempfile|threading|time|timeit)\b"
)


def run_suite(assignment: Assignment, session: Session, *, in_full: bool = False) -> list[Outcome]:
    """Return an outcome for each test. A public one shows what the session says.

    With `in_full`, a test may call a substitute directly, so its outcome must give no credit.
    """
    run = partial(_run, assignment, session, in_full=in_full)
    transcripts = _transcripts_for(assignment, session.limits.cpu_seconds)
    # With no sandbox, a test could also look at what the code did to files.
    is_confined = session.try_load() and session.isolation != "none"
    if not transcripts or session.substitutes or not is_confined:
        return run()
    return transcripts.outcomes(session, run)


def _run(assignment: Assignment, session: Session, *, in_full: bool) -> list[Outcome]:
    name = Path(ANSWERS_FILE).stem if assignment.project else assignment.name
    withheld = [] if in_full else [assignment.addresses[each].top for each in session.substitutes]
    stand_in = StandIn(name, assignment.reference_names, session, withheld)
    recorder = _OutcomeRecorder(assignment, session, stand_in)
    session.start_clock(session.limits.cpu_seconds)
    with (
        _as_module(stand_in),
        project_stand_ins(assignment, stand_in),
        repeatable(),
        noting_seeds(session.objects.seeded),
        session.objects.effects(),
        LibraryPatches(session).following(),
    ):
        _pytest_for(assignment).run(recorder)
    if recorder.fault:
        raise recorder.fault
    return [recorder.outcome(test) for test in assignment.tests]


@lru_cache(maxsize=16)
def _pytest_for(assignment: Assignment) -> PytestSession:
    files = dict.fromkeys(test.file for test in assignment.tests)
    return PytestSession(assignment.folder, list(files), _sources(assignment))


def _sources(assignment: Assignment) -> list[bytes]:
    files = [*graded_files(assignment), *assignment.data_files.values()]
    return [file.read_bytes() for file in files if file.suffix == ".py"]


@lru_cache(maxsize=16)
def _imports_the_reference(assignment: Assignment) -> bool:
    files = {*(test.file for test in assignment.tests), *assignment.folder.glob("*.py")}
    tests = (each for each in files if each.name != "exercises.py")
    return any(re.search(rb"(from|import) +reference\b", each.read_bytes()) for each in tests)


@lru_cache(maxsize=16)
def _transcripts_for(assignment: Assignment, cpu_seconds: float) -> Transcripts | None:
    """Return None for tests that must really run each time.

    A remembered request carries its time limit, so each limit has transcripts of its own.
    """
    trees = filter(None, map(parse, filter(_SEES_MORE.search, _sources(assignment))))
    imports = (node for tree in trees for node in ast.walk(tree) if is_import(node))
    sees_more = any(_SEES_MORE.search(ast.unparse(node).encode()) for node in imports)
    return Transcripts() if _pytest_for(assignment).is_reusable and not sees_more else None


class _OutcomeRecorder:
    """A pytest plugin that notes what happens in each test, for one student."""

    def __init__(self, assignment: Assignment, session: Session, stand_in: StandIn) -> None:
        self._assignment, self._tests = assignment, {test.name: test for test in assignment.tests}
        self._tainted: set[str] = set()  # Those whose runner may have had answers of the reference.
        self._session, self._stand_in = session, stand_in
        self._passed: set[str] = set()
        self._errors: defaultdict[str, list[tuple[str, BaseException]]] = defaultdict(list)
        self._failures: dict[str, Failure | None] = {}
        self._obstacles: defaultdict[str, list[Obstacle]] = defaultdict(list)
        self._banned: dict[str, str] = {}
        self._helped_by: defaultdict[str, dict[str, None]] = defaultdict(dict)
        # A test may use any name, so each obstacle that loading met may have failed it.
        definitions = loaded.definitions.values() if (loaded := session.try_load()) else ()
        self._met_loading = [obstacle for each in definitions for obstacle in each.obstacles]
        self._not_collected = "pytest did not run it"
        self.fault: Fault | GraderError | None = None

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._not_collected = report.longreprtext[-_LONGEST_TEXT:]

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        self._stand_in.finish_collecting()
        self._session.take_substitutes_called()
        if unknown := [item.nodeid for item in items if _name(item) not in self._tests]:
            self.fault = GraderError(f"{unknown[0]} has no points: write it as a plain function.")
            items.clear()
        for item in items:  # Nobody reads these, and pytest would look each up on the disk.
            vars(item)["location"] = "", None, item.name
        # What a public test shows must come from a runner that has seen no hidden one.
        items.sort(key=lambda item: self._tests[_name(item)].public_source is None)

    def pytest_runtest_setup(self, item: pytest.Item) -> None:
        name = _name(item)
        if any(isinstance(error, RunnerLost) for _, error in self._errors[name]):
            pytest.skip("an earlier parameter stopped the code")
        if name not in self._failures:
            self._failures[name] = None
            self._session.start_clock(self._session.limits.cpu_seconds)
        reseed(0)
        self._session.objects.seeded.clear()

    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        """Note the result. Returning a bare report spares pytest writing a traceback.

        It must not be `tryfirst`: the hook that puts a `unittest` failure into `call` is.
        """
        name, error = _name(item), call.excinfo and call.excinfo.value
        if error and isinstance(error.__context__, RunnerLost):  # Undoing a patch then fails too.
            error = error.__context__
        is_skipped = call.when == "setup" and isinstance(error, pytest.skip.Exception)
        if isinstance(error, Fault):
            self.fault = error
        elif error and not (is_skipped or item.get_closest_marker("xfail")):
            self._errors[name].append((item.name, error))
            self._failures[name] = self._failures.get(name) or self._session.last_failure
        elif call.when == "call" and not error:
            self._passed.add(name)
        if self._session.callbacks.has_answered and _imports_the_reference(self._assignment):
            self._tainted.add(name)
        self._banned[name] = self._banned.get(name) or self._session.banned_use
        self._helped_by[name] |= dict.fromkeys(self._session.take_substitutes_called())
        self._obstacles[name] += self._session.obstacles
        self._session.forget_findings()
        when: Any = call.when
        verdict: Any = "failed" if error else "passed"
        return pytest.TestReport(item.nodeid, item.location, {}, verdict, None, when)

    def outcome(self, test: SuiteTest) -> Outcome:
        errors = self._errors[test.name]
        if used := self._banned.get(test.name):
            return outcomes.banned(test.name, Definition(defined=True), used)
        if test.name in self._passed and not errors:
            return outcomes.passed(test.name, list(self._helped_by[test.name]))
        if not errors:
            staff = StaffOnly(output=self._not_collected)
            return Outcome(test.name, "error", message="This test could not be run.", staff=staff)
        case, error = errors[0]
        source = textwrap.dedent(test.public_source or f"pytest {test.file.name} -k {case}")
        failure = self._failures.get(test.name)
        frames = failure.traceback[:_LONGEST_TEXT] if failure else ""
        failed = FailedCall(source, _happened(error), "The test passes.", f"in {case}", frames)
        stopped = error.failure if isinstance(error, RunnerLost) else None
        status = _status(error)
        may_be_shown = test.public_source and test.name not in self._tainted
        message = "This test fails." if test.public_source else "This hidden test fails."
        return Outcome(
            test.name,
            status,
            message="It tests code that is not written yet." if status == "missing" else message,
            counterexample=failed if may_be_shown else None,
            behaviour=digest([(case, _happened(error)) for case, error in errors]),
            forgiven=list(self._helped_by[test.name]),
            flags=review_flags(
                [failure, stopped], [*self._obstacles[test.name], *self._met_loading]
            ),
            staff=StaffOnly({test.title: failed}),
        )


def _name(item: pytest.Item) -> str:
    return item.nodeid.partition("[")[0].partition("::")[2].replace("::", ".")


def _status(error: BaseException) -> Status:
    if isinstance(error, RunnerLost):
        return "timeout" if error.failure.kind == TIMEOUT else "error"
    if comes_of_missing_name(error) or isinstance(error, NotImplementedError):
        return "missing"
    return "failed" if isinstance(error, AssertionError | pytest.fail.Exception) else "error"


def _happened(error: BaseException) -> str:
    if isinstance(error, RunnerLost):
        return f"Your code was stopped: {in_words(error.failure)}."
    text = "".join(traceback.format_exception_only(error)).strip()[:_LONGEST_TEXT]
    return sendable(re.sub(r" at 0x[0-9a-f]+", "", text))  # An address differs in every run.


@contextlib.contextmanager
def _as_module(stand_in: ModuleType) -> Iterator[None]:
    name = stand_in.__name__
    before, sys.modules[name] = sys.modules.get(name), stand_in
    try:
        yield
    finally:
        del sys.modules[name]
        sys.modules.update({name: before} if before else {})
