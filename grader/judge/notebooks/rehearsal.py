"""Running the master itself, to find out where each test can run and whether it passes."""

import sys
from dataclasses import dataclass

from grader.course.notebooks.master import CellTest, Master, MasterNotebook
from grader.course.notebooks.names import MasterNames, globals_in, imported_modules, statements_in
from grader.execution.faults import in_words
from grader.execution.runners import Runners
from grader.judge.notebooks.confinement import beside_master
from grader.judge.notebooks.eligibility import why_beside
from grader.judge.notebooks.placing import StudentCopy
from grader.judge.notebooks.runs import NotebookRun, Setup, TestResult
from grader.runner.notebooks.tool_modules import provide_tool_modules
from grader.runner.protocol import Note
from grader.syntax import defined_by, parse

_NOT_LIBRARIES = "otter", "nose", "ipywidgets", "__future__"


@dataclass
class Rehearsal:
    setup: Setup
    results: dict[CellTest, TestResult]  # The master's own, wherever each test is to run.
    notes: list[Note]
    seconds: float  # Of CPU time, in the runner.

    @property
    def failed(self) -> dict[CellTest, str]:
        """What happened in each test that the master does not pass."""
        return {test: _happened(each) for test, each in self.results.items() if not each.run.passed}


def _happened(result: TestResult) -> str:
    run = result.run
    if result.stopped:
        return f"it was stopped, as {in_words(result.stopped)}"
    text = f"{run.got}, where it expects {run.expected}" if run.expected else run.got
    return " ".join(text.split())[:200].rstrip(".")


def libraries_of(master: Master) -> list[str]:
    """Import the master's libraries, and return those that a fork server may import too."""
    modules = imported_modules(master)
    own = (path.read_text(errors="replace") for n, path in master.files.items() if n[-3:] == ".py")
    provide_tool_modules("\n".join([*(f"import {module}" for module in modules), *own]))
    found = []
    with beside_master(master):
        for module in modules:
            try:
                __import__(module)
            except Exception:  # The tests that need it will say so.
                continue
            is_own = str(master.folder) in repr(sys.modules.get(module))
            if not is_own and module.partition(".")[0] not in _NOT_LIBRARIES:
                found.append(module)
    return found


def rehearse(
    master: Master, notebook: MasterNotebook, copy: StudentCopy, runners: Runners, seed: int
) -> Rehearsal:
    setup = Setup(master, notebook, MasterNames(notebook), seed)
    setup.beside = {t: why for t in notebook.tests if (why := why_beside(t.source, setup.names))}
    beside: dict[CellTest, TestResult] = {}
    seconds_beside, helpers = 0.0, _provided_names(master) - setup.names.bound
    # A test that moves out of the judge may have set something that a later one needs.
    while True:
        tests = {test: test.source for test in notebook.tests if test not in setup.beside}
        judged = NotebookRun(setup, copy, tests).run(runners, is_master=True)
        if written := judged.written - setup.written - {f for f in master.files if f[-3:] == ".py"}:
            setup.written |= written
            continue
        doubts = {t: why for t, each in judged.results.items() if (why := _doubt(t, each, helpers))}
        if (doubts or setup.beside) and not beside:
            every = {test: test.source for test in notebook.tests}
            inside = NotebookRun(setup, copy, every, in_judge=False).run(runners)
            beside, seconds_beside = inside.results, inside.seconds
        moved = {
            t: why for t, why in doubts.items() if not _fail_alike(judged.results[t], beside[t])
        }
        setup.beside |= moved
        if not (moved and notebook.tests_share_names):
            break
    results = {t: beside[t] if t in setup.beside else judged.results[t] for t in notebook.tests}
    setup.attributes = {test: each.attributes for test, each in results.items() if each.run.passed}
    setup.autotests = {test: each.run.autotests for test, each in results.items()}
    return Rehearsal(setup, results, judged.notes, max(judged.seconds, seconds_beside))


def _provided_names(master: Master) -> set[str]:
    """Return the modules that students are given, and what they define."""
    given = {
        n: f for n, f in master.files.items() if n[-3:] == ".py" and n not in master.solved_files
    }
    trees = filter(None, (parse(file.read_bytes()) for file in given.values()))
    defined = {name for tree in trees for each in tree.body for name in defined_by(each)}
    return defined | {name.partition("/")[0].removesuffix(".py") for name in given}


def _doubt(test: CellTest, result: TestResult, helpers: set[str]) -> str:
    """Return why the master's run shows that the test cannot run in the judge, or nothing."""
    used = {name for each in statements_in(test.source) for name in globals_in(each)[1]}
    if not result.run.passed:
        # Reading a stand-in's source gives ours, which would only puzzle the instructor.
        why = "it reads the student's source" if "getsource" in test.source else _happened(result)
        return f"the master does not pass it from outside ({why})"
    if not result.read and used - {"print"}:  # In the judge, anybody would pass it.
        return "it reaches the student's work by none of their names"
    if lost := sorted(result.read & helpers):  # It came from the runner, so a student can set it.
        return f"it needs `{lost[0]}`, whose module cannot be imported here"
    return ""


def _fail_alike(judged: TestResult, beside: TestResult) -> bool:
    """Then the fault is the master's, and the judge is as good a place as any."""
    ends = {(e.run.passed, e.run.error, e.run.line, bool(e.stopped)) for e in (judged, beside)}
    return len(ends) == 1 and not judged.run.passed
