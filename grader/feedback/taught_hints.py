"""Hints that staff teach by example: a wrong solution in `hints/`, headed by what to say to it."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.course.assignment import Assignment
from grader.course.course_files import HINTS, works_in
from grader.errors import GraderError, did_you_mean
from grader.intake.work import read_work
from grader.records.result import Outcome, Result
from grader.records.submission import Work

# Every endless loop and every blank looks the same, so no example of one says anything of another.
TEACHABLE = "failed", "error"

_HEADING = re.compile(r"(?mi)^#+ *hint(?: for +`?([^\s:`]+)`?)? *:(.*(?:\n#.*)*)")


@dataclass(frozen=True)
class WrongSolution:
    path: Path
    work: Work
    item: str | None  # Without one, the hint is for whatever the solution gets wrong.
    hint: str


def wrong_solutions(assignment: Assignment) -> list[WrongSolution]:
    return [_read(assignment, path) for path in works_in(assignment.folder / HINTS)]


class TaughtHints:
    """Gives a hint to those whom a TA would see in one group with its wrong solution."""

    def __init__(self, assignment: Assignment, grade: Callable[[Work], Result]) -> None:
        self.solutions = wrong_solutions(assignment)
        self._grade = grade  # In the sandbox, since most are a student's code.
        self._failures: dict[Path, list[Outcome]] = {}

    def add_to(self, outcome: Outcome) -> Outcome:
        """Return the outcome with the hint that fits it, if any. Its group stays as it is."""
        if outcome.status not in TEACHABLE or not outcome.behaviour:
            return outcome
        for solution in (each for each in self.solutions if each.item in (None, outcome.name)):
            for failure in self.failures(solution):
                if (failure.name, failure.behaviour) == (outcome.name, outcome.behaviour):
                    return replace(outcome, mistake=solution.path.stem, hint=solution.hint)
        return outcome

    def failures(self, solution: WrongSolution) -> list[Outcome]:
        """Return the outcomes that the solution teaches. It is graded when first needed."""
        if solution.path not in self._failures:
            self._failures[solution.path] = [
                outcome
                for outcome in self._grade(solution.work).outcomes
                if outcome.status in TEACHABLE and solution.item in (None, outcome.name)
            ]
        return self._failures[solution.path]


def hint_in(code: str) -> tuple[str | None, str]:
    """Return the exercise that the code's heading names, and its hint. It may have neither."""
    if not (heading := _HEADING.search(code)):
        return None, ""
    return heading[1], " ".join(re.sub(r"\n#+", " ", heading[2]).split())


def _read(assignment: Assignment, path: Path) -> WrongSolution:
    work = read_work(path, assignment.name, assignment.sought, assignment.skeleton)
    if work.unreadable:
        raise GraderError(f"{path}: {work.unreadable}")
    item, hint = hint_in("\n\n".join(work.code()))
    if not hint:
        raise GraderError(f'{path}: it has no hint. Start it with "# Hint for EXERCISE: the hint".')
    names = [*assignment.names(), *(test.name for test in assignment.tests)]
    if item and item not in names:
        raise GraderError(f'{path}: there is no exercise "{item}". {did_you_mean(item, names)}')
    return WrongSolution(path, work, item, hint)
