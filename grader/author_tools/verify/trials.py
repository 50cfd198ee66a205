"""Putting mutants to the cases, as quickly as can be."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from types import FrameType

from msgspec.structs import replace

from grader.author_tools.verify.findings import Check, Finding
from grader.author_tools.verify.mutants import Mutant, Tried
from grader.course.loading.importing import instructors_code
from grader.errors import GraderError
from grader.judge.scorers import CaseScorer
from grader.pipeline.stages import Grader

# A mutant that takes this much longer than the reference is taken to loop for ever.
_TIME_FACTOR = 10
_TIME_MARGIN = 0.3

_Callers = defaultdict[tuple[str, str], list[str]]  # Exercises, by a file and a function in it.


def try_mutants(
    grader: Grader, mutants: list[Mutant], seconds: float
) -> tuple[Tried, list[Finding]]:
    """Start none after this many seconds. The grader's time limits stay shortened afterwards."""
    callers, reference = _rehearse(grader), grader.executor.reference
    items = {mutant: _items_for(mutant, grader, callers) for mutant in mutants}
    tried, findings = Tried(never_run=[each for each in mutants if not items[each]]), []
    for mutant in tried.in_time(filter(items.get, mutants), seconds):
        file = mutant.file.removeprefix(f"reference/{grader.assignment.name}/")  # In a project.
        work = replace(reference, files=reference.files | {file: mutant.source.encode()})
        try:
            if grader.passes(work, items[mutant]):
                tried.survivors.append(mutant)
        except GraderError as error:
            text = f"A rule cannot cope with a wrong answer from a mutant of {mutant.owner}."
            findings.append(Finding(Check.COURSE, text, f"{mutant.diff()}\n{error}"))
    return tried, findings


def _items_for(mutant: Mutant, grader: Grader, callers: _Callers) -> list[str]:
    """Return the exercises and tests that could catch it."""
    if not mutant.function:
        return list(mutant.graded_through)
    tests = [name for name in mutant.graded_through if name not in grader.judge.case_scorers]
    return tests + callers[str(grader.assignment.course.root / mutant.file), mutant.function]


def _rehearse(grader: Grader) -> _Callers:
    """Fit the time limits to the reference. Return the exercises that call each function."""
    with grader.executor.runners(grader.executor.reference) as runners:
        limit = runners.limits.cpu_seconds
    callers = defaultdict(list)
    for name, scorer in grader.judge.case_scorers.items():
        start = time.process_time()
        _play(scorer)
        enough = _TIME_MARGIN + _TIME_FACTOR * (time.process_time() - start)
        scorer.exercise.cpu_seconds = min(enough, scorer.exercise.cpu_seconds or limit)
        for function in _called_by(scorer) if grader.assignment.marked else ():
            callers[function].append(name)
    return callers


def _play(scorer: CaseScorer) -> None:
    with instructors_code(f"The reference for {scorer.name} raised"):
        for case in scorer.scored.cases:
            case.answer_of(scorer.exercise.reference, lambda answer: answer)


def _called_by(scorer: CaseScorer) -> Iterator[tuple[str, str]]:
    called = set()

    def note(frame: FrameType, *_: object) -> None:
        called.add(frame.f_code)

    before = sys.gettrace()
    sys.settrace(note)
    try:
        _play(scorer)
    finally:
        sys.settrace(before)
    return ((code.co_filename, code.co_qualname) for code in called)
