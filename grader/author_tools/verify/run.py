"""Sharing the checks of one assignment out among the cores."""

import contextlib
import dataclasses
import math
import multiprocessing
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass

from msgspec.structs import replace
from tqdm import tqdm

from grader.author_tools.verify.determinism import check_determinism
from grader.author_tools.verify.findings import Check, Finding, Verdict
from grader.author_tools.verify.imported import verify_master
from grader.author_tools.verify.marks import (
    check_notebooks,
    check_reference,
    check_solutions,
    check_template,
    right_solutions,
)
from grader.author_tools.verify.metrics import check_metrics
from grader.author_tools.verify.mutants import Mutant, Tried, in_turns, mutants_of
from grader.author_tools.verify.side_effects import check_side_effects
from grader.author_tools.verify.survivors import account_for, read_explanations
from grader.author_tools.verify.ties import check_ties
from grader.author_tools.verify.trials import try_mutants
from grader.author_tools.verify.unseen_names import check_unseen_names
from grader.author_tools.verify.wrong_answers import check_constants, check_mistakes
from grader.course.assignment import Assignment, load_assignment
from grader.course.config import Course
from grader.errors import GraderError
from grader.execution.forkserver import CannotIsolate
from grader.pipeline.stages import Grader
from grader.pipeline.workers import start_worker, usable_cores
from grader.reports.words import counted

SECONDS_FOR_MUTANTS = 60

Checker = Callable[[Grader], Iterator[Finding]]

_ON_EVERY_SEED: dict[Check, Checker] = {
    Check.SOLUTIONS: check_solutions,
    Check.MISTAKES: check_mistakes,
    Check.CONSTANTS: check_constants,
    Check.TIES: check_ties,
}
_ON_THE_COURSES_SEED: dict[Check, Checker] = {
    Check.TEMPLATE: check_template,
    Check.DETERMINISM: check_determinism,
    Check.METRICS: check_metrics,
    Check.SIDE_EFFECTS: check_side_effects,
    Check.UNSEEN_NAMES: check_unseen_names,
}
_ONCE = {*_ON_THE_COURSES_SEED, Check.PUBLIC_TESTS}


@dataclass(frozen=True)
class _Share:
    """What one worker does with one grader."""

    course: Course  # With the seed to try.
    assignment: str
    sandbox: bool
    checks: list[Check]
    mutants: list[Mutant]
    seconds: float  # For the mutants.


@dataclass
class _Done:
    """What came of a share."""

    findings: list[Finding]
    tried: Tried
    skipped: list[Check]


def verify_assignment(
    assignment: Assignment, seeds: int, *, sandbox: bool, seconds: float = math.inf
) -> Verdict:
    """`seconds` is the time for the mutants, on each seed."""
    if assignment.master:
        return verify_master(assignment, assignment.master, seconds, sandbox=sandbox)
    explanations, mutants = read_explanations(assignment), mutants_of(assignment)
    verdict, tries = _empty_verdict(assignment, seeds), []
    for finding in check_notebooks(assignment):
        verdict.add(finding)
    with _worker_pool() as pool:
        shares = _shares(assignment, seeds, in_turns(mutants), sandbox, seconds)
        futures = {pool.submit(_perform, share): offset for offset, share in shares}
        for future, offset in tqdm(futures.items(), assignment.name, leave=False, disable=None):
            done = future.result()
            verdict.skipped.update(done.skipped)
            for finding in done.findings:
                verdict.add(finding, () if finding.check in _ONCE else [offset])
            tries.append((offset, done.tried))

    if Check.TEMPLATE in verdict.skipped:
        verdict.skipped.add(Check.PUBLIC_TESTS)
    if Check.MUTANTS not in verdict.skipped:
        account_for(mutants, tries, explanations, verdict)
    return verdict


def _empty_verdict(assignment: Assignment, seeds: int) -> Verdict:
    mistakes = sum(len(each.mistakes) for each in assignment.exercises)
    counts = {
        Check.SOLUTIONS: f"{len(right_solutions(assignment))} in solutions/",
        Check.MISTAKES: counted(mistakes, "mistake"),
        Check.NOTEBOOKS: counted(len(assignment.notebook_questions), "question"),
        Check.METRICS: counted(len(assignment.scored()), "metric"),
    }
    applies = {
        Check.BLANK_COPY: assignment.master,
        Check.NOTEBOOKS: assignment.project and assignment.project.notebooks,
        Check.METRICS: assignment.scored(),
    }
    checks = [check for check in Check if applies.get(check, True)]
    return Verdict(assignment.name, seeds, checks, counts)


@contextlib.contextmanager
def _worker_pool() -> Iterator[ProcessPoolExecutor]:
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(usable_cores(), context, start_worker, (os.getpid(),)) as pool:
        try:
            yield pool
        except BaseException:  # After Ctrl-C, above all, nobody wants to wait for the workers.
            for worker in multiprocessing.active_children():
                worker.kill()
            raise


def _shares(
    assignment: Assignment, seeds: int, mutants: list[Mutant], sandbox: bool, seconds: float
) -> Iterator[tuple[int, _Share]]:
    course = assignment.course
    for offset in range(seeds):
        config = replace(course.config, seed=course.config.seed + offset)
        reseeded = dataclasses.replace(course, config=config)
        checks = [*_ON_EVERY_SEED, *(() if offset else _ON_THE_COURSES_SEED)]
        # Each worker draws the cases anew, so more workers pay off only with many mutants.
        count = max(1, min(usable_cores() // seeds, len(mutants) // 25))
        for n in range(count):
            own = checks[n::count], mutants[n::count]
            yield offset, _Share(reseeded, assignment.name, sandbox, *own, seconds)


def _perform(share: _Share) -> _Done:
    done = _Done([], Tried(), skipped=[Check.REFERENCE, *share.checks, Check.MUTANTS])
    try:
        assignment = load_assignment(share.course, share.assignment)
        with Grader(assignment, sandbox=share.sandbox) as grader:
            grader.check(reference=False)
            done.findings += check_reference(grader)
            is_right = not done.findings
            done.skipped.remove(Check.REFERENCE)
            for check in share.checks:
                done.findings += (_ON_EVERY_SEED | _ON_THE_COURSES_SEED)[check](grader)
                done.skipped.remove(check)
            # Where the reference itself fails, every mutant would seem caught.
            if is_right:
                done.tried, findings = try_mutants(grader, share.mutants, share.seconds)
                done.findings += findings
                done.skipped.remove(Check.MUTANTS)
    except CannotIsolate:
        raise
    except GraderError as error:
        first, _, rest = str(error).partition("\n")
        done.findings.append(Finding(Check.COURSE, first, rest))
    return done
