"""Taking one piece of work through its two stages: credit, then feedback."""

import contextlib
import traceback
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Self

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.fingerprint import GRADING_VERSION, digest, fingerprints
from grader.course.usage import Usage, measuring
from grader.errors import GraderError, did_you_mean
from grader.execution.executor import Executor
from grader.execution.faults import Fault, RunnerLost
from grader.execution.forkserver import CannotIsolate
from grader.execution.room import with_room
from grader.execution.runners import Runners
from grader.feedback.broken_rules import RuleExplainer
from grader.feedback.explainer import Explainer
from grader.feedback.repairer import Repairer
from grader.intake.names import listed
from grader.judge.judge import Judge, Judgement
from grader.judge.notebooks.notebook_judge import NotebookJudge
from grader.judge.scorers import Score
from grader.records.result import Isolation, Outcome, Result, StaffOnly
from grader.records.submission import Work
from grader.runner.notes import worded

_FULL_OUTPUT_BYTES = 2**23


class Grader:
    """Grades work on one assignment. Use it as a context manager: it keeps a fork server."""

    def __init__(
        self, assignment: Assignment, hidden: Iterable[Path] = (), *, sandbox: bool = True
    ) -> None:
        self.assignment = assignment
        self._isolation: Isolation = "landlock" if sandbox else "none"
        # Started first, so that it imports its libraries while the cases are drawn.
        self.executor = Executor(assignment, hidden, sandbox=sandbox)
        with contextlib.ExitStack() as on_error:
            on_error.callback(self.executor.close)
            self._fingerprints = fingerprints(assignment)
            with measuring(assignment.home.owns) as answering:
                self.judge = Judge(assignment)
            answering.seconds = self.judge.slowest_reference()
            limits, key = assignment.course.config.limits, digest(self._fingerprints.credit)
            loading = assignment.loading
            if master := assignment.master:
                seed = assignment.course.config.seed
                self.judge.notebooks = NotebookJudge(master, self.executor, seed)
                loading = Usage(loading.seconds + self.judge.notebooks.seconds, loading.megabytes)
            self.executor.use_limits(with_room(limits, loading, answering, key))
            self.executor.input_libraries = self.judge.input_libraries()
            on_error.pop_all()
        self.explainer = Explainer(self.judge)
        self._repairer = Repairer(self.judge, self.explainer.pool)
        self._rule_explainer = RuleExplainer(self.explainer.pool, assignment.course.config.seed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.executor.close()

    def grade(self, work: Work, *, credit_only: bool = False) -> Result:
        """Raise only where nobody can be graded. A fault with this work alone is in the result.

        With `credit_only`, a result that needs feedback comes without it, for `explain` to add.
        """
        if work.unreadable:
            return self._empty_result()
        try:
            return _with_one_retry(partial(self._grade, work, credit_only=credit_only))
        except CannotIsolate:
            raise
        except (Fault, GraderError) as error:
            return self._empty_result(fault=str(error))
        except Exception:
            return self._empty_result(fault=f"A bug in the grader:\n{traceback.format_exc(-4)}")

    def explain(self, work: Work, standing: Result) -> Result:
        """Return a stored result with today's feedback. Its credit stands, whatever happens now."""
        fresh = self.grade(work)
        if fresh.fault:
            return standing
        again = {outcome.name: outcome for outcome in fresh.outcomes}
        outcomes = [
            new if (new := again.get(old.name, old)).credit == old.credit else old
            for old in standing.outcomes
        ]
        return replace(standing, outcomes=outcomes, notes=fresh.notes, feedback=fresh.feedback)

    def check(self, *, reference: bool = True) -> Result:
        """Raise unless a runner can be confined here and, if asked, the reference earns full marks.

        What the reference cannot pass, no student could.
        """
        try:
            if reference:
                _expect_full_marks(
                    self.assignment, _with_one_retry(partial(self._grade, self.executor.reference))
                )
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
            outcome = self._explained(runners, judgement, score)
        if outcome.staff or not score.trial:
            return outcome
        printed = "".join(reply.printed for reply in score.trial.replies)
        return replace(outcome, staff=StaffOnly(output=printed))

    def passes(self, work: Work, names: Collection[str]) -> bool:
        """Return whether the work gets all of these right, with no time spent on feedback."""
        with self.executor.runners(work) as runners:
            return self.judge.passes(runners, names)

    def _grade(self, work: Work, *, credit_only: bool = False) -> Result:
        with self.executor.runners(work) as runners:
            judgement = self.judge.judge(runners)
            # Students see whether feedback is to come, so no guessable answer may decide it.
            is_wrong = any(each.trial and each.trial.wrong for each in judgement.scores)
            is_bare = credit_only and (is_wrong or bool(judgement.breaches))
            outcomes = [
                score.outcome if is_bare else self._explained(runners, judgement, score)
                for score in judgement.scores
            ]
        result = _noting_overruled(self._result(judgement, outcomes), self.executor.overruled(work))
        return replace(result, feedback="") if is_bare else result

    def _explained(self, runners: Runners, judgement: Judgement, score: Score) -> Outcome:
        outcome = self.explainer.explain(runners, score)
        outcome = self._repairer.point_out(runners, judgement, score, outcome)
        if breaches := judgement.breaches.get(outcome.name):
            definition = judgement.loaded.definition(outcome.name)
            return self._rule_explainer.explain(runners, score, outcome, breaches, definition)
        return outcome

    def _result(self, judgement: Judgement, outcomes: list[Outcome]) -> Result:
        self._isolation = judgement.isolation or self._isolation
        loaded, output_limit = judgement.loaded, self.assignment.course.config.limits.output_kb
        # A runner can say anything, at any length.
        return replace(
            self._empty_result(),
            outcomes=outcomes,
            notes=worded(loaded.notes),
            flags=judgement.flags,
            missing_libraries=sorted(name[:60] for name in judgement.missing_libraries)[:10],
            load_output=loaded.output[: 2048 * output_limit],
        )

    def _empty_result(self, fault: str | None = None) -> Result:
        return Result(
            [],
            self._fingerprints.credit,
            self._isolation,
            fault=fault,
            grading_version=GRADING_VERSION,
            feedback=self._fingerprints.feedback,
        )


def _noting_overruled(result: Result, files: list[str]) -> Result:
    if not files:
        return result
    note = f"Provided files run as the course has them. The copies sent differ: {listed(files)}."
    may_have_cost = any(each.status in ("failed", "error", "timeout") for each in result.outcomes)
    flags = [*result.flags, *[note] * may_have_cost]
    return replace(result, notes=[*result.notes, note], flags=flags)


def _with_one_retry(grade: Callable[[], Result]) -> Result:
    """Most faults do not last: a killed process, or a moment's lack of memory."""
    try:
        return grade()
    except Fault:
        return grade()


def _expect_full_marks(assignment: Assignment, result: Result) -> None:
    for outcome in result.outcomes:
        if outcome.name not in assignment.settings.drop and falls_short(assignment, outcome):
            raise GraderError(
                f"{assignment.folder}: the reference does not pass {outcome.name} when it is "
                "graded as a submission. This is an error in the course, and nobody was graded.\n"
                + why_failed(outcome)
            )


def falls_short(assignment: Assignment, outcome: Outcome) -> bool:
    """Say whether a right solution should do better. On a curve, any figure will do."""
    if any(each.name == outcome.name for each in assignment.master_questions):
        return False  # As in the tool, the class is graded. Whoever fails that test is flagged.
    if any(each.name == outcome.name and not each.reference for each in assignment.scored()):
        return outcome.status == "error"  # It need not come with a file of predictions.
    return outcome.status != "manual" and outcome.credit < 1 and not outcome.figures


def why_failed(outcome: Outcome) -> str:
    """Say to staff, in a few lines, why an exercise lost points."""
    scored = outcome.staff.failures.values() if outcome.staff else ()
    if failed := outcome.counterexample or next(iter(scored), None):
        parts = [failed.call[:1000], failed.got[:1000], failed.difference, failed.traceback]
    else:
        parts = [outcome.message, outcome.staff.output if outcome.staff else ""]
    return "\n".join(filter(None, parts))
