"""Putting mutants to the cases, as quickly as can be."""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from types import FrameType

from msgspec.structs import replace

from grader.author_tools.verify.findings import Check, Finding
from grader.author_tools.verify.mutants import Mutant
from grader.course.loading.importing import instructors_code
from grader.errors import GraderError
from grader.judge.scorers import CaseScorer
from grader.pipeline.stages import Grader

# A mutant that takes this much longer than the reference is taken to loop for ever.
_TIME_FACTOR = 10
_TIME_MARGIN = 0.3


@dataclass
class Tried:
    survivors: list[Mutant] = field(default_factory=list)
    never_run: list[Mutant] = field(default_factory=list)  # No case calls their function.
    out_of_time: list[Mutant] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def try_mutants(grader: Grader, mutants: Iterable[Mutant], seconds: float) -> Tried:
    """Start none after this many seconds. This shortens the exercises' time limits for good."""
    callers, tried = _rehearse(grader), Tried()
    reference, root = grader.executor.reference, grader.assignment.course.root
    deadline = time.monotonic() + seconds
    for mutant in mutants:
        items = list(mutant.graded_through)
        if mutant.function:
            items = [name for name in items if name not in grader.judge.case_scorers]
            items += callers[str(root / mutant.file), mutant.function]
        if not items:
            tried.never_run.append(mutant)
            continue
        if time.monotonic() > deadline:
            tried.out_of_time.append(mutant)
            continue
        file = mutant.file.removeprefix(f"reference/{grader.assignment.name}/")  # In a project.
        work = replace(reference, files=reference.files | {file: mutant.source.encode()})
        try:
            tried.survivors += [mutant] * grader.passes(work, items)
        except GraderError as error:
            text = f"A rule cannot cope with a wrong answer from a mutant of {mutant.owner}."
            tried.findings.append(Finding(Check.COURSE, text, f"{mutant.diff()}\n{error}"))
    return tried


def _rehearse(grader: Grader) -> defaultdict[tuple[str, str], list[str]]:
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
