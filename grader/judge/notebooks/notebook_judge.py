"""Giving credit for each question of a master, and finding what a student may be told."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from grader.course.config import Limits
from grader.course.notebooks.master import CellTest, Master, MasterNotebook
from grader.execution.executor import Executor
from grader.execution.runners import Runners
from grader.intake.names import listed, shown
from grader.judge.additions import not_found
from grader.judge.notebooks.code_questions import outcome_of, with_sealed_answer
from grader.judge.notebooks.manual_questions import answer_cells, collect_answer
from grader.judge.notebooks.placing import StudentCopy, copies_in
from grader.judge.notebooks.rehearsal import Rehearsal, libraries_of, rehearse
from grader.judge.notebooks.root_cause import with_root_cause
from grader.judge.notebooks.runs import NotebookRun, TestResult
from grader.records.result import Isolation, Outcome
from grader.records.submission import Work
from grader.runner.failure import TIMEOUT, Failure
from grader.runner.notebooks.cell_test import TestRun
from grader.runner.protocol import Note, SkippedStatement

_MASTERS_SECONDS = 60


@dataclass
class NotebookJudgement:
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)  # A student may read these.
    output: str = ""
    flags: list[str] = field(default_factory=list)
    missing_libraries: set[str] = field(default_factory=set)
    isolation: Isolation | None = None


class NotebookJudge:
    def __init__(self, master: Master, executor: Executor, seed: int) -> None:
        """This runs the master."""
        self.master = master
        executor.always_preloaded = libraries_of(master)
        with executor.runners(executor.reference) as runners:
            runners.limits = _patient(runners.limits)
            self.rehearsals = {
                notebook: rehearse(master, notebook, copies[0], runners, seed)
                for notebook, copies in copies_in(executor.reference, master).items()
                if notebook.tests
            }

    @property
    def seconds(self) -> float:
        """The CPU time of the master's slowest notebook."""
        return max((each.seconds for each in self.rehearsals.values()), default=0)

    def judge(self, runners: Runners) -> NotebookJudgement:
        judgement, work = NotebookJudgement(), runners.work
        for notebook, copies in copies_in(work, self.master).items():
            if not copies:
                judgement.outcomes += _not_handed_in(notebook, work)
                continue
            if notebook.questions and (rivals := [c.file for c in copies[1:] if c.is_worked_on]):
                graded = shown(copies[0].file)
                judgement.flags.append(
                    f"{graded} was graded, but there is work in {listed(rivals)}."
                )
            self._judge_copy(copies[0], runners, judgement)
        return judgement

    def passes(self, runners: Runners, notebook: MasterNotebook) -> bool:
        """Say whether the work does as well as the master on this notebook's tests."""
        copy = copies_in(runners.work, self.master)[notebook][0]
        rehearsal = self.rehearsals[notebook]
        results, _ = _scored(rehearsal, copy, runners, frozenset())
        own = {test: each.run for test, each in rehearsal.results.items() if each.run.passed}
        return all(
            results[test].run.passed
            and (not test.gives_points or results[test].run.number == run.number)
            for test, run in own.items()
        )

    def _judge_copy(self, copy: StudentCopy, runners: Runners, into: NotebookJudgement) -> None:
        notebook, outcomes, drawn = copy.master, {}, {}
        if rehearsal := self.rehearsals.get(notebook):
            scored, run = _scored(rehearsal, copy, runners, _cells_to_draw(copy))
            readable, notes = _readable(rehearsal, copy, runners, scored, run)
            outcomes = {
                question.name: with_sealed_answer(
                    outcome_of(question, copy, rehearsal, scored, readable), copy
                )
                for question in notebook.questions
                if question.kind == "code"
            }
            outcomes = with_root_cause(outcomes, notebook, rehearsal.setup.names)
            drawn, into.isolation = run.plots, run.isolation
            # A master may raise an error on purpose, to teach a point.
            meant = set(map(_error_in, rehearsal.notes)) - {None}
            into.notes += [note for note in notes if _error_in(note) not in meant]
            into.output += run.output
            into.missing_libraries |= _missing_libraries(rehearsal, scored)
        into.outcomes += [
            outcomes.get(question.name) or collect_answer(question, copy, runners.work, drawn)
            for question in notebook.questions
        ]


def _patient(limits: Limits) -> Limits:
    """Give the master plenty of time, since the default limits are then raised to suit it."""
    if limits.cpu_seconds != Limits().cpu_seconds:
        return limits
    return replace(limits, cpu_seconds=_MASTERS_SECONDS, load_seconds=5 * _MASTERS_SECONDS)


def _scored(
    rehearsal: Rehearsal, copy: StudentCopy, runners: Runners, draws: frozenset[int]
) -> tuple[dict[CellTest, TestResult], NotebookRun]:
    sources = {test: test.source for test in copy.master.tests}
    return _run(rehearsal, copy, runners, sources, private=True, draws=draws)


def _readable(
    rehearsal: Rehearsal,
    copy: StudentCopy,
    runners: Runners,
    scored: dict[CellTest, TestResult],
    run: NotebookRun,
) -> tuple[dict[CellTest, TestResult], list[Note]]:
    """Return results and notes from runners that saw nothing hidden. That may take another run."""
    failed = [test for test, result in scored.items() if not result.run.passed]
    readable = {test: scored[test] for test in failed if scored[test].may_be_shown}
    for test in failed:
        stopped = scored[test].stopped
        if stopped and stopped.kind == TIMEOUT and not test.has_hidden_part:
            timed_out = TestResult(TestRun(False), may_be_shown=True, stopped=Failure(TIMEOUT))
            readable.setdefault(test, timed_out)
    has_more = any(test.visible and test not in readable for test in failed)
    if not has_more and (not failed or run.notes == run.shown_notes):
        return readable, run.shown_notes
    stalling = {test for test, result in readable.items() if result.stopped}
    sources = {t: t.visible for t in copy.master.tests if t.visible and t not in stalling}
    again, run = _run(rehearsal, copy, runners, sources, private=False)
    return again | readable, run.shown_notes


def _run(
    rehearsal: Rehearsal,
    copy: StudentCopy,
    runners: Runners,
    sources: dict[CellTest, str],
    *,
    private: bool,
    draws: frozenset[int] = frozenset(),
) -> tuple[dict[CellTest, TestResult], NotebookRun]:
    """The runner that answers the judge never sees the text of a test."""
    setup = rehearsal.setup
    judged = {test: source for test, source in sources.items() if test not in setup.beside}
    run = NotebookRun(setup, copy, judged, private=private, draws=draws).run(runners)
    if not (beside := [test for test in sources if test in setup.beside]):
        return run.results, run
    # An earlier test may set what a later one needs.
    tests = list(sources)[: list(sources).index(beside[-1]) + 1]
    tests = [
        t
        for t in tests
        if t in beside or (setup.notebook.tests_share_names and not run.results[t].stopped)
    ]
    own = NotebookRun(setup, copy, {t: sources[t] for t in tests}, in_judge=False, private=private)
    results = own.run(runners).results
    return run.results | {test: results[test] for test in beside}, run


def _error_in(note: Note) -> tuple[str, str, str] | None:
    """Return what tells one error from another, whoever's notebook it is in."""
    if isinstance(note, SkippedStatement) and not note.reason.obstacle:
        return note.source, note.reason.kind, note.reason.message
    return None


def _cells_to_draw(copy: StudentCopy) -> frozenset[int]:
    """A plot that the notebook has saved is not drawn again."""
    plots = (each.name for each in copy.master.questions if each.kind == "plot")
    places = (at for name in plots for at in answer_cells(copy, name))
    return frozenset(at + 1 for at in places if not copy.cells[at].images)


def _missing_libraries(rehearsal: Rehearsal, scored: dict[CellTest, TestResult]) -> set[str]:
    found: set[str] = set()
    for test, result in scored.items():
        own = rehearsal.results[test]
        if test.points and not result.run.passed:
            harmless = {each.reason.library for each in own.skipped if own.run.error != "NameError"}
            found |= {each.reason.library for each in result.skipped} - harmless
    return found - {""}


def _not_handed_in(notebook: MasterNotebook, work: Work) -> list[Outcome]:
    message = f"`{notebook.file}` was not handed in."
    return [
        Outcome(each.name, "missing", message=message, behaviour="no notebook")
        if each.kind == "code"
        else not_found(each.name, "plot" if each.kind == "plot" else "answer", work, [])
        for each in notebook.questions
    ]
