"""Taking one piece of work through its two stages: credit, then feedback."""

import contextlib
import sys
import traceback
from collections.abc import Callable, Collection, Iterable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.config import package_of
from grader.course.course_files import record_of_other_reads
from grader.course.fingerprint import GRADING_VERSION, digest, fingerprints, read_files
from grader.course.loading.reads import state_of_libraries
from grader.course.loading.usage import Usage
from grader.errors import GraderError, did_you_mean
from grader.execution.executor import Executor
from grader.execution.faults import Fault, RunnerLost
from grader.execution.forkserver import CannotIsolate
from grader.execution.head_start import expect_libraries, expected_libraries
from grader.execution.room import with_room
from grader.feedback.load_notes import load_notes
from grader.feedback.taught_hints import TaughtHints
from grader.intake.names import listed
from grader.intake.scanning import imported_names
from grader.judge.judge import Judge, Judgement
from grader.pipeline.full_marks import expect_full_marks
from grader.pipeline.kept_cases import KeptCases
from grader.pipeline.proof import Proof
from grader.records.result import (
    OTHER_LIBRARIES,
    OTHER_READS,
    Isolation,
    Outcome,
    Result,
    StaffOnly,
)
from grader.records.submission import Work

if TYPE_CHECKING:
    from grader.feedback.stage import Feedback

_FULL_OUTPUT_BYTES = 2**23
_MOST_LIBRARIES = 50
_OVERRULED = "Provided files run as the course has them. The copies sent differ"
_REPLACED = "The copies sent of provided data differ, and were read in its place"


class Grader:
    """Grades work on one assignment. Use it as a context manager: it keeps a fork server."""

    def __init__(
        self,
        assignment: Assignment,
        hidden: Iterable[Path] = (),
        *,
        sandbox: bool = True,
        reference_first: bool = False,
        use_kept_cases: bool = False,
    ) -> None:
        self.assignment = assignment
        read_files(assignment)  # Now, since drawing the cases may take long.
        self._isolation: Isolation = "landlock" if sandbox else "none"
        self._proof = Proof(assignment, sandbox=sandbox)
        # Started first, so that it imports its libraries while the cases are drawn.
        self.executor = Executor(
            assignment,
            hidden,
            sandbox=sandbox,
            input_libraries=expected_libraries(assignment.course, assignment.name),
            reference_first=reference_first and not self._proof.holds,
        )
        with contextlib.ExitStack() as on_error:
            on_error.callback(self.executor.close)
            self.kept_cases = KeptCases(assignment)
            drawn = self.kept_cases.recall() if use_kept_cases else {}
            with self.kept_cases.drawing() as answering:
                self.judge = Judge(assignment, drawn)
            self._fingerprints = fingerprints(assignment)
            answering.seconds = self.judge.slowest_reference()
            limits, key = assignment.course.config.limits, digest(self._fingerprints.credit)
            loading = assignment.loading
            if master := assignment.master:
                from grader.judge.notebooks.notebook_judge import NotebookJudge

                seed = assignment.course.config.seed
                self.judge.notebooks = NotebookJudge(master, self.executor, seed)
                loading = Usage(loading.seconds + self.judge.notebooks.seconds, loading.megabytes)
            self.executor.use_limits(with_room(limits, loading, answering, key))
            self.executor.input_libraries = self.judge.input_libraries()
            expect_libraries(assignment.course, assignment.name, self.executor.input_libraries)
            self.taught = TaughtHints(assignment, self._untaught)
            on_error.pop_all()

    @cached_property
    def feedback(self) -> "Feedback":
        from grader.feedback.stage import Feedback  # Right answers need none of its many modules.

        return Feedback(self.judge)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.executor.close()

    def grade(self, work: Work, *, credit_only: bool = False) -> Result:
        """Raise only where nobody can be graded. A fault with this work alone is in the result.

        With `credit_only`, a result that needs feedback comes without it, for `explain` to add.
        """
        result = self._untaught(work, credit_only=credit_only)
        if not result.feedback:
            return result
        return replace(result, outcomes=list(map(self.taught.add_to, result.outcomes)))

    def explain(self, work: Work, standing: Result) -> Result:
        """Return a stored result with today's feedback. Its credit stands, whatever happens now."""
        fresh = self.grade(work)
        if fresh.fault or not fresh.feedback:
            return standing
        again = {outcome.name: outcome for outcome in fresh.outcomes}
        outcomes = [
            new if (new := again.get(old.name, old)).credit == old.credit else old
            for old in standing.outcomes
        ]
        return replace(
            standing,
            outcomes=outcomes,
            notes=fresh.notes,
            flags=fresh.flags,
            feedback=fresh.feedback,
        )

    def check(self, *, reference: bool = True) -> Result:
        """Raise unless a runner can be confined here and, if asked, the reference earns full marks.

        What the reference cannot pass, no student could.
        """
        try:
            if reference and not self._proof.holds:
                expect_full_marks(
                    self.assignment, _with_one_retry(partial(self._grade, self.executor.reference))
                )
                self._proof.keep()
            else:
                with self.executor.runners(Work("empty.py")) as runners:
                    runners.scored().load()
        except (Fault, RunnerLost) as error:
            raise GraderError(f"No code can be run here: {error}.") from None
        return self._empty_result()

    def replay(self, work: Work, name: str) -> Outcome:
        """Grade one exercise again, keeping far more of its output."""
        if name not in (names := self._fingerprints.credit):
            raise GraderError(f'There is no exercise "{name}". {did_you_mean(name, names)}')
        with self.executor.runners(work, _FULL_OUTPUT_BYTES) as runners:
            judgement = self.judge.judge(runners)
            score = next(s for s in judgement.scores if s.outcome.name == name)
            outcome = self.feedback.on(runners, judgement, score)
        if outcome.staff or not score.trial:
            return outcome
        printed = "".join(reply.printed for reply in score.trial.replies)
        return replace(outcome, staff=StaffOnly(output=printed))

    def passes(self, work: Work, names: Collection[str]) -> bool:
        """Return whether the work gets all of these right, with no time spent on feedback."""
        with self.executor.runners(work) as runners:
            return self.judge.passes(runners, names) and self.judge.keeps_rules(runners, names)

    def _untaught(self, work: Work, *, credit_only: bool = False) -> Result:
        if work.unreadable:
            return self._empty_result()
        try:
            return _with_one_retry(partial(self._grade, work, credit_only=credit_only))
        except CannotIsolate:
            raise
        except Exception as error:
            return self._empty_result(fault=_in_words(error))

    def _grade(self, work: Work, *, credit_only: bool = False) -> Result:
        with self.assignment.reads.noting(), self.executor.runners(work) as runners:
            judgement = self.judge.judge(runners)
            result = _noting(
                self._result(work, judgement), _OVERRULED, self.executor.overruled(work)
            )
            result = _noting(result, _REPLACED, self.executor.replaced(work))
            # Students see whether feedback is to come, so no guessable answer may decide it.
            is_wrong = any(each.trial and each.trial.wrong for each in judgement.scores)
            if credit_only and (is_wrong or judgement.breaches):
                return replace(result, feedback="")
            has_error = any(each.status == "error" for each in result.outcomes)
            if not (is_wrong or judgement.breaches or has_error):
                return result
            try:
                outcomes = [self.feedback.on(runners, judgement, s) for s in judgement.scores]
            except Exception as error:  # The score stands, and the next run tries again.
                flag = f"No feedback could be written: {_in_words(error)}"
                return replace(result, feedback="", flags=[*result.flags, flag])
        return replace(result, outcomes=outcomes)

    def _result(self, work: Work, judgement: Judgement) -> Result:
        self._isolation = judgement.isolation or self._isolation
        loaded, output_limit = judgement.loaded, self.assignment.course.config.limits.output_kb
        # A runner can say anything, at any length.
        missing = sorted(name[:60] for name in judgement.missing_libraries)[:10]
        empty = self._empty_result()
        others = state_of_libraries({*missing, *self._unlisted_libraries(work)})
        return replace(
            empty,
            fingerprints=empty.fingerprints | ({OTHER_LIBRARIES: others} if others else {}),
            outcomes=[score.outcome for score in judgement.scores],
            notes=[*judgement.notes, *load_notes(judgement)],
            flags=judgement.flags,
            missing_libraries=missing,
            load_output=loaded.output[: 2048 * output_limit],
        )

    def _unlisted_libraries(self, work: Work) -> list[str]:
        """Return those that it imports, and whose versions no fingerprint of the course covers."""
        config = self.assignment.course.config
        listed = "numpy", *config.libraries, *config.optional_libraries, *self.assignment.libraries
        own = (path.partition("/")[0].removesuffix(".py") for path in work.files)
        imported = imported_names("\n".join(work.code()), relative=False)
        others = imported.difference(map(package_of, listed), own, sys.stdlib_module_names)
        return sorted(name[:60] for name in others)[:_MOST_LIBRARIES]

    def _empty_result(self, fault: str | None = None) -> Result:
        reads = record_of_other_reads(self.assignment)
        return Result(
            [],
            self._fingerprints.credit | ({OTHER_READS: reads} if reads else {}),
            self._isolation,
            fault=fault,
            grading_version=GRADING_VERSION,
            feedback=self._fingerprints.feedback,
        )


def _noting(result: Result, what: str, files: list[str]) -> Result:
    if not files:
        return result
    note = f"{what}: {listed(files)}."
    may_have_cost = any(each.status in ("failed", "error", "timeout") for each in result.outcomes)
    flags = [*result.flags, *[note] * may_have_cost]
    return replace(result, notes=[*result.notes, note], flags=flags)


def _in_words(error: Exception) -> str:
    if isinstance(error, Fault | GraderError):
        return str(error)
    return f"A bug in the grader:\n{''.join(traceback.format_exception(error, limit=-4))}"


def _with_one_retry(grade: Callable[[], Result]) -> Result:
    """Most faults do not last: a killed process, or a moment's lack of memory."""
    try:
        return grade()
    except Fault:
        return grade()
