"""Finding the lines to look at in each failed exercise, and checking what is said of them."""

import contextlib
import dataclasses
import difflib
import logging
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from importlib.util import decode_source
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

from grader.course.cases.case import Case
from grader.course.cases.drawing import confirming_cases
from grader.course.reference import solution_files
from grader.errors import GraderError
from grader.execution.faults import Fault, RunnerLost
from grader.execution.runners import Runners, Substitutes
from grader.feedback.edits.editable import (
    Editable,
    functions_in,
    global_names,
    texts_of,
    used_by,
    with_functions,
)
from grader.feedback.edits.shapes import Shapes
from grader.feedback.failed_call import failed_call
from grader.feedback.repair.search import Repair, RepairSearch, RepairStep
from grader.feedback.repair.trials import EditTrials, OutOfWork, TrialCase
from grader.judge.case_set import CaseSet
from grader.judge.judge import Judge, Judgement
from grader.judge.scorers import Score
from grader.judge.trial import Trial
from grader.records.result import Outcome, Pointer, StaffOnly
from grader.records.submission import Work

_BUDGET = 1_000_000  # For one failure, in the units of `runner/edited_code.py`.
_BUDGET_FOR_A_LOOP = _BUDGET // 4  # Its line is known already, and trying edits on it is slow.
_LARGEST_CASE = 50_000
_MOST_CHECKED = 4
_MOST_RIVALS = 2
_SECONDS_TO_FIND_A_LOOP = 2
_LONGEST_LINE = 300


class Repairer:
    def __init__(self, judge: Judge, pool: Callable[[str], CaseSet]) -> None:
        self._judge, self._pool = judge, pool
        self._for_exercise = cache(
            lambda name: _ExerciseRepairer(judge, name, pool(name), self._right_programs)
        )

    @cached_property
    def _right_programs(self) -> list[list[Editable]]:
        assignment = self._judge.assignment
        programs = [assignment.reference_sources, *([file] for file in solution_files(assignment))]
        return list(map(_functions_at, programs))

    def point_out(
        self, runners: Runners, judgement: Judgement, score: Score, outcome: Outcome
    ) -> Outcome:
        """Return the score's explained outcome with its pointers, and the same credit."""
        if not (outcome.counterexample and score.trial and score.trial.wrong):
            return outcome
        if loop := outcome.counterexample.endless_loop or self._endless_loop(runners, score.trial):
            outcome = replace(outcome, pointers=[loop])
        unaided = (each.outcome for each in judgement.scores if not each.outcome.forgiven)
        passed = [o.name for o in unaided if o.credit == 1 and o.name in self._judge.case_scorers]
        budget = _BUDGET_FOR_A_LOOP if loop and score.trial.timed_out else _BUDGET
        try:
            with contextlib.closing(runners):
                repair = self._for_exercise(outcome.name).repair(runners, score, passed, budget)
        except (OutOfWork, RunnerLost, RecursionError, GraderError):
            return outcome  # An edit can end a runner, or give an answer that a rule trips over.
        except Fault:
            raise
        except Exception:
            logging.getLogger(__name__).exception("A bug in the grader cost a student a pointer:")
            return outcome
        return _with_repair(outcome, runners.whole.work, repair) if repair else outcome

    def _endless_loop(self, runners: Runners, scored: Trial) -> Pointer | None:
        """Find the loop again on unscored cases, where the smallest fails in another way."""
        last = scored.replies[-1]
        if not (last.failure and last.failure.endless):
            return None
        pool = self._pool(last.case.exercise.name)
        replies = pool.put_to(runners.unscored(), _SECONDS_TO_FIND_A_LOOP).replies
        return failed_call(replies[-1]).endless_loop if replies else None


class _ExerciseRepairer:
    """Holds what is the same for the whole class."""

    def __init__(
        self, judge: Judge, name: str, pool: CaseSet, programs: list[list[Editable]]
    ) -> None:
        self._judge, self._scorer, self._pool = judge, judge.case_scorers[name], pool
        self._path = self._scorer.exercise.address.path
        right = [each for program in programs for each in used_by(self._path, program)]
        self._right_texts = {function.sent.text for function in right}
        self._shapes = Shapes(right)
        marked = judge.assignment.marked.values()
        self._given_lines = {line for each in marked for line in each.given_lines()}
        self._cases = self._trial_cases(pool.cases)

    def repair(
        self, runners: Runners, score: Score, passed: list[str], budget: int
    ) -> Repair | None:
        """Return a checked repair, after which the exercises that `passed` still do."""
        texts = texts_of(runners.work)
        session = partial(runners.for_edits, score.substitutes)
        trials = EditTrials(session, self._scorer.name, budget)
        search = RepairSearch(trials, self._shapes, global_names(texts), self._given_lines)
        repairs = search.repairs(Repair(self._suspects(texts)), self._cases)

        def is_checked(repair: Repair) -> bool:
            work = with_functions(runners.work, repair.edited())
            with contextlib.closing(runners.of_edited(work)) as fresh:
                is_right = self._is_right(fresh, score.substitutes, search)
                return is_right and self._harms_nothing(repair, runners, fresh, passed)

        if repair := next(filter(is_checked, islice(repairs, _MOST_CHECKED)), None):
            rivals = tuple(filter(is_checked, repair.rivals[:_MOST_RIVALS]))
            return dataclasses.replace(repair, rivals=rivals)
        return None

    def _harms_nothing(
        self, repair: Repair, runners: Runners, edited: Runners, passed: list[str]
    ) -> bool:
        """Return whether the exercises that share an edited helper still pass."""
        helpers = [each.path for each in repair.edited() if not each.is_part_of(self._path)]
        sharing = [name for name in passed if runners.whole.may_use(name, helpers)]
        if sharing and runners is not runners.whole:
            edited = runners.whole.of_edited(with_functions(runners.whole.work, repair.edited()))
        return not sharing or self._judge.passes(edited, sharing)

    @cached_property
    def _unscored(self) -> CaseSet:
        seed, scored = self._judge.assignment.course.config.seed, self._scorer.scored.cases
        return CaseSet(self._pool.cases + confirming_cases(self._scorer.exercise, seed, scored))

    def _trial_cases(self, cases: list[Case]) -> list[TrialCase]:
        files = list(map(str, self._judge.assignment.reference_sources))
        return [TrialCase(case, files) for case in cases if case.size <= _LARGEST_CASE]

    def _suspects(self, texts: dict[str, str]) -> list[Editable]:
        """Another exercise is right or has its own feedback, and provided code is right."""
        others = [scorer.exercise.address.path for scorer in self._judge.case_scorers.values()]
        return [
            function
            for function in used_by(self._path, functions_in(texts))
            if function.sent.text not in self._right_texts
            and (function.is_part_of(self._path) or not any(map(function.is_part_of, others)))
        ]

    def _is_right(self, runners: Runners, substitutes: Substitutes, search: RepairSearch) -> bool:
        """Judge the edited text, loaded afresh. A case that it fails joins the search."""
        scorer, session = self._scorer, runners.scored(substitutes)
        loaded = session.load()
        share = max(1, len(self._unscored.cases) // len(scorer.scored.cases))
        trial = self._unscored.put_to(session, min(share, 3) * scorer.seconds(runners, substitutes))
        search.cases += self._trial_cases([reply.case for reply in trial.wrong[:1]])
        return trial.passed and scorer.score(runners, loaded, substitutes).outcome.credit == 1


def _functions_at(files: list[Path]) -> list[Editable]:
    return functions_in({str(file): decode_source(file.read_bytes()) for file in files})


def _with_repair(outcome: Outcome, work: Work, repair: Repair) -> Outcome:
    repaired = with_functions(work, repair.edited())
    before, after = texts_of(work), texts_of(repaired)
    pointers = list(outcome.pointers)
    for change in *repair.changes, *(rival.changes[-1] for rival in repair.rivals):
        file = repair.code[change.number].sent.file
        source = before[file].split("\n")[change.line - 1].strip()[:_LONGEST_LINE]
        pointers.append(Pointer(file, change.line, source, _reason(change, repair)))
    is_one_file = work.main in before and not work.is_notebook and work.files == repaired.files
    staff = replace(
        outcome.staff or StaffOnly(),
        diff="\n".join(line for file in before for line in _diff(file, before[file], after[file])),
        repaired=after[work.main] if is_one_file else None,
    )
    return replace(outcome, pointers=_one_for_each_line(pointers), staff=staff)


def _reason(change: RepairStep, repair: Repair) -> str:
    changes = len(repair.changes)
    if changes == 1:
        claim = f"With one change {change.where}, your code passes every case that we tried."
    else:
        claim = f"Your code passes after {changes} changes, and one is {change.where}."
    if repair.rivals and change not in repair.changes[:-1]:
        claim += " A change at another marked line would do in its place."
    return f"{claim} Think about {change.slip.value}."


def _one_for_each_line(pointers: list[Pointer]) -> list[Pointer]:
    merged: dict[tuple[str, int], Pointer] = {}
    for pointer in pointers:
        first = merged.setdefault(key := (pointer.place, pointer.line), pointer)
        sentences = dict.fromkeys(re.split(r"(?<=\.) ", f"{first.reason} {pointer.reason}"))
        merged[key] = replace(first, reason=" ".join(sentences))
    return [merged[key] for key in sorted(merged)]


def _diff(file: str, before: str, after: str) -> Iterator[str]:
    return difflib.unified_diff(before.split("\n"), after.split("\n"), file, file, n=1, lineterm="")
