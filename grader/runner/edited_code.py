"""Running many edited versions of a student's functions, each for a fixed number of steps."""

import __future__

import gc
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from types import FrameType, FunctionType
from typing import Any

from grader.runner.guard import Guard
from grader.runner.protocol import EditRun, EditRuns, TryEdits
from grader.values.calls import Call
from grader.values.seeding import reseed

LINES_PER_FUNCTION = 10_000  # A line is reported as its function's number times this, plus its own.
# In units of work. One is about what it takes to run and count a line.
_WORK_FOR_A_CALL = 4
_WORK_FOR_A_CASE = 100
_WORK_FOR_A_TIMEOUT = 400_000


class OutOfSteps(BaseException):
    """Not an `Exception`, so that `except Exception` lets it through."""


class StepCounter:
    """Counts the lines that run in some files, and the calls that are made anywhere."""

    def __init__(self, files: Collection[str], numbered: dict[str, int] | None = None) -> None:
        self.lines: set[int] = set()  # Those that ran in the `numbered` files.
        self.steps = self.calls = self._limit = 0
        self._tracers = dict.fromkeys(files, self._tracer(-1))
        self._tracers |= {file: self._tracer(n) for file, n in (numbered or {}).items()}

    def run(self, limit: int, function: Callable[..., Any], *args: Any) -> Any:
        self.steps, self.calls, self._limit = 0, 0, limit
        before = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            return function(*args)
        finally:
            sys.settrace(before)

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.calls += 1
        return self._tracers.get(frame.f_code.co_filename)

    def _tracer(self, number: int) -> Any:
        offset, note = number * LINES_PER_FUNCTION, self.lines.add

        def on_line(frame: FrameType, event: str, argument: Any) -> None:
            self.steps += 1
            if number >= 0 and event == "line":
                note(offset + frame.f_lineno)
            if self.steps > self._limit:
                raise OutOfSteps

        return on_line


class EditedCode:
    """Changes function objects in place, so that every caller gets the edited code."""

    def __init__(self, guard: Guard, play: Callable[[str, list[Call]], list[bytes]]) -> None:
        self._guard, self._play = guard, play
        self._live: defaultdict[tuple[str, int, str], list[FunctionType]] = defaultdict(list)
        for each in gc.get_objects():
            if type(each) is FunctionType and each.__code__.co_filename in guard.student_files:
                code = each.__code__
                self._live[code.co_filename, code.co_firstlineno, code.co_name].append(each)
        self._compiled: dict[tuple[int, str], FunctionType] = {}
        self._work = 0

    def run(self, request: TryEdits) -> EditRuns:
        numbered = {_file(number): number for number in range(len(request.functions))}
        counter = StepCounter(self._guard.student_files, numbered)
        runs: list[EditRun] = []
        self._work = 0
        with warnings.catch_warnings(action="ignore"):
            for number, function in enumerate(request.functions):
                self._guard.run(self._install, request, number, function.text)
            for number, text in request.edits:
                if self._work > request.work:
                    break
                counter.lines.clear()
                with self._edited(request, number, text) as is_installed:
                    answers = list(self._answers(request, counter)) if is_installed else []
                runs.append(EditRun(answers, list(counter.lines)))
        self._guard.take_output()
        return EditRuns(runs, self._work)

    @contextmanager
    def _edited(self, request: TryEdits, number: int, text: str) -> Iterator[bool]:
        self._guard.start_clock(request.seconds_each)
        yield self._guard.run(self._install, request, number, text)[1] is None
        self._guard.stop_clock()
        self._guard.expired = False
        self._guard.run(self._install, request, number, request.functions[number].text)

    def _answers(self, request: TryEdits, counter: StepCounter) -> Iterator[list[bytes]]:
        for seed, calls, steps, room in request.cases:
            reseed(seed)
            values, _ = self._guard.run(counter.run, steps, self._play, request.name, calls)
            if self._guard.expired:
                self._work += _WORK_FOR_A_TIMEOUT
                return
            self._work += _WORK_FOR_A_CASE + counter.steps + _WORK_FOR_A_CALL * counter.calls
            is_answer = values and counter.steps <= steps and sum(map(len, values)) <= room
            yield values if is_answer else []
            if self._work > request.work:
                return

    def _install(self, request: TryEdits, number: int, text: str) -> None:
        place = request.functions[number]
        for function in self._live[place.file, place.first_line, place.name]:
            if (number, text) not in self._compiled:
                self._work += len(text)
                self._compiled[number, text] = _compile(text, _file(number), function.__globals__)
            new = self._compiled[number, text]
            function.__code__ = new.__code__
            function.__defaults__, function.__kwdefaults__ = new.__defaults__, new.__kwdefaults__


def _file(number: int) -> str:
    return f"<function {number}>"


def _compile(text: str, file: str, namespace: dict[str, Any]) -> FunctionType:
    """The text is one `def`, alone or in a bare class."""
    defined: dict[str, Any] = {}
    exec(compile(text, file, "exec", __future__.annotations.compiler_flag), namespace, defined)
    (made,) = defined.values()
    members = vars(made).values() if isinstance(made, type) else [made]
    return next(each for each in members if isinstance(each, FunctionType))
