"""Putting cases to many edited versions of a student's code, within a fixed budget of work."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from grader.course.cases.case import Case
from grader.errors import GraderError
from grader.execution.session import Session
from grader.feedback.edits.editable import Editable
from grader.judge.trial import judged
from grader.runner.edited_code import StepCounter
from grader.runner.protocol import Answer, TryEdits
from grader.values.codec import room_for

# A version may take this many steps for each of the reference's and each byte of input.
_STEPS_FACTOR = 10
_SPARE_STEPS = 300
_SECONDS_EACH = 0.25  # For work that is not counted in steps, such as a huge power.
_REMEMBERED_ANSWERS = 500
_REMEMBERED_BYTES = 1024


class OutOfWork(Exception):
    """The budget is spent."""


class TrialCase:
    """A case, with what is known about it for the whole class."""

    def __init__(self, case: Case, reference_files: list[str]) -> None:
        self.case, self._reference_files = case, reference_files
        self._verdicts: dict[tuple[bytes, ...], bool] = {}

    @cached_property
    def steps(self) -> int:
        counter = StepCounter(self._reference_files)
        with contextlib.suppress(Exception):  # It has answered once, which is what counts.
            counter.run(10**9, self.case.answer_of, self.case.exercise.reference, id)
        return _SPARE_STEPS + _STEPS_FACTOR * (counter.steps + self.case.size)

    @cached_property
    def room(self) -> int:
        return room_for(self.case.reference_answer) + 1000

    def accepts(self, values: list[bytes]) -> bool:
        if (known := self._verdicts.get(key := tuple(values))) is not None:
            return known
        try:
            is_right = bool(values) and judged(self.case, Answer(values)).is_right
        except GraderError:  # A rule need not cope with what an edit makes of an answer.
            is_right = False
        if len(self._verdicts) < _REMEMBERED_ANSWERS and sum(map(len, key)) < _REMEMBERED_BYTES:
            self._verdicts[key] = is_right
        return is_right


@dataclass(eq=False)
class Version:
    """The code with one function's text replaced, and how it has done so far."""

    number: int
    text: str
    passed: set[TrialCase] = field(default_factory=set)
    lines: set[int] = field(default_factory=set)  # Those that ran, as `StepCounter` numbers them.


class EditTrials:
    """The runner sees parts of right solutions, so nothing is kept but the judge's verdicts."""

    def __init__(self, session: Callable[[], Session], name: str, budget: int) -> None:
        self._session, self._name, self._left = session, name, budget

    def check_budget(self) -> None:
        if self._left < 0:
            raise OutOfWork

    def run(self, code: list[Editable], versions: list[Version], cases: list[TrialCase]) -> None:
        """Add to each version how it does on the cases."""
        if not versions or not cases:
            return
        request = TryEdits(
            self._name,
            [function.sent for function in code],
            [(version.number, version.text) for version in versions],
            [(each.case.seed, each.case.calls, each.steps, each.room) for each in cases],
            self._left,
            _SECONDS_EACH,
        )
        handles = {key: value for each in cases for key, value in each.case.handles.items()}
        room = len(versions) * (sum(each.room + 100 for each in cases) + 5000)
        reply = self._session().try_edits(request, handles, room)
        self._left -= max(reply.work, len(versions))
        self.check_budget()
        for version, run in zip(versions, reply.runs, strict=False):
            version.lines.update(run.lines)
            for case, values in zip(cases, run.answers, strict=False):
                if case.accepts(values):
                    version.passed.add(case)
