"""Playing cases on the student's code, and noting what it does on the way to its answers."""

import contextlib
import functools
import linecache
import sys
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from types import CodeType, FrameType, FunctionType
from typing import Any

from grader.rules.callees import Callees, layers
from grader.rules.probes import ParseFile, Probes
from grader.rules.sightings import Focus, Kind, Sighting, path_of
from grader.values.compare import compare
from grader.values.plain import snapshot, without_read_keys
from grader.values.tolerance import Tolerance

# Plays one case. It makes each call through its argument, as `make(function, *args, **kwargs)`.
Play = Callable[[Callable[..., Any]], Any]

_EXACT = Tolerance(0, 0)
# Finding out who is calling is slow, and so is comparing the arguments after each statement.
_LOOKS_AT_A_LINE = 50
_CHANGES_TRACED = 5
_STEPS_COMPARED = 5_000
_STEPS_TIMED = 20_000


class _SeenEnough(BaseException):
    """Ends a run that is only there to show where the time goes."""


class Watch:
    def __init__(self, focus: Focus, parse: ParseFile, find: Callable[[str], object]) -> None:
        """`find` gives the student's object for the name of a function in the focus, or None."""
        self.focus = focus
        self._seen: dict[Sighting, None] = {}
        self._probes = Probes(parse, self, stepwise=focus.slowest_line)
        self._stepwise = Probes(parse, self, stepwise=True)
        self._forbidden = Callees(focus.forbidden)
        self._functions = {name: find(name) for name in focus.functions}
        self._names_of = functools.cache(self._names_of_code)
        self._is_on = self._is_tracing = False
        self._looks: Counter[object] = Counter()
        self._arguments: list[tuple[Any, Any]] = []  # Each with a copy of it as it was.
        self._has_changed = False
        self._traced = self._steps = 0
        self._clock = 0.0
        self._seconds: defaultdict[tuple[CodeType, int], float] = defaultdict(float)
        self._slow: dict[tuple[CodeType, int], Sighting] = {}

    def take_sightings(self) -> list[Sighting]:
        """Return what was seen since the last time."""
        slowest = max(self._slow, key=self._seconds.__getitem__, default=None)
        seen = [*self._seen, *([self._slow[slowest]] if slowest else [])]
        self._seen, self._slow, self._traced = {}, {}, 0
        self._seconds.clear()
        return seen

    def run(self, play: Play) -> Any:
        self._has_changed, self._steps = False, 0
        try:
            return self._play(play, self._probes)
        except _SeenEnough:
            return None
        finally:
            if self._has_changed and self._traced < _CHANGES_TRACED:
                self._trace_the_change(play)

    def _trace_the_change(self, play: Play) -> None:
        """Play the case again, to find the statements that change an argument."""
        self._traced, self._steps, self._is_tracing = self._traced + 1, 0, True
        try:
            with contextlib.suppress(Exception):
                self._play(play, self._stepwise)
        finally:
            self._is_tracing = False
            if not any(each.kind == "change" for each in self._seen):
                self._seen[Sighting("change")] = None

    def _play(self, play: Play, probes: Probes) -> Any:
        self._looks.clear()
        try:
            with probes.in_place():
                return play(self._make)
        finally:
            self._stop()

    def _make(self, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        if not self.focus.covers(function):
            return function(*args, **kwargs)
        self._is_on = True
        if self.focus.inputs:
            given = map(_data_of, self._inputs_of(function, [*args, *kwargs.values()]))
            self._arguments += [(each, snapshot(each)) for each in given]
        self._clock = time.thread_time()
        try:
            return self.calling(function)(*args, **kwargs)
        finally:
            # Otherwise the rest of the case counts too: a generator runs after its call returns.
            if self.focus.method:
                self._stop()

    def _inputs_of(self, function: Callable[..., Any], arguments: list[Any]) -> list[Any]:
        """A method may change its own object, unless it has nothing else that a rule could mean."""
        if arguments and hasattr(type(arguments[0]), self.focus.method or ""):
            return arguments[1:] or arguments
        return arguments or [getattr(function, "__self__", None)]

    def _stop(self) -> None:
        self._is_on = False
        self._has_changed |= self._take_change()
        self._arguments = []

    def _take_change(self) -> bool:
        """Tell whether an argument has changed since the last time."""
        if all(_is_as_before(*pair) for pair in self._arguments):
            return False
        self._arguments = [(each, snapshot(each)) for each, _ in self._arguments]
        return True

    # The probes in the student's code call the next five.

    def entered(self) -> None:
        frame = sys._getframe(1)
        for name in self._names_of(frame.f_code):
            self._note("call", name, frame.f_back)
        self._look_for_a_change(frame.f_back)

    def looped(self) -> bool:
        self._note("loop", "", sys._getframe(1))
        return True

    def calling(self, callee: Any) -> Any:
        for kind, name in self._recognised(callee):
            self._note(kind, name, sys._getframe(1))
        return callee

    def passing(self, value: Any) -> Any:
        """In `map(sorted, rows)` it is the student who has `sorted` called, if it is called."""
        if not (self._is_on and callable(value)) or isinstance(value, type):
            return value
        if not (name := self._forbidden.name_of(value)):
            return value
        sighting = self._sighting("forbidden", name, sys._getframe(1))

        @functools.wraps(value)
        def reporting(*args: Any, **kwargs: Any) -> Any:
            self._seen[sighting] = None
            return value(*args, **kwargs)

        return reporting

    def ran(self, line: int) -> None:
        """`line` is that of the statement or, inside a loop, that of the outermost loop."""
        frame = sys._getframe(1)
        self._look_for_a_change(frame)
        if self._is_on and self.focus.slowest_line:
            place = frame.f_code, line
            self._seconds[place] += time.thread_time() - self._clock
            if place not in self._slow:
                self._slow[place] = self._sighting("slow", "", frame, line)
            self._steps += 1
            if self._steps > _STEPS_TIMED:
                raise _SeenEnough
            self._clock = time.thread_time()

    def _recognised(self, callee: object) -> Iterator[tuple[Kind, str]]:
        if name := self._forbidden.name_of(callee):
            yield "forbidden", name
        # A function with probes in it says so itself, but a compiled or a provided one cannot.
        yield from (("call", name) for name, known in self._functions.items() if known is callee)

    def _look_for_a_change(self, frame: FrameType | None) -> None:
        if self._is_tracing and self._is_on and self._steps < _STEPS_COMPARED:
            self._steps += 1
            if self._take_change():
                self._note("change", "", frame)

    def _note(self, kind: Kind, subject: str, frame: FrameType | None) -> None:
        key = kind, subject, frame and (id(frame.f_code), frame.f_lasti)
        if self._is_on and self._looks[key] < _LOOKS_AT_A_LINE:
            self._looks[key] += 1
            self._seen[self._sighting(kind, subject, frame)] = None

    def _sighting(
        self, kind: Kind, subject: str, frame: FrameType | None, line: int = 0
    ) -> Sighting:
        own = []
        for each, number in traceback.walk_stack(frame) if frame else ():
            if each.f_code is Watch.run.__code__:  # Beyond it is whoever runs the checks.
                break
            if self._probes.is_probed(each.f_code):
                own.append((each.f_code, number))
        if not own:
            return Sighting(kind, subject)
        inside = tuple(sorted({name for code, _ in own for name in self._names_of(code)}))
        file, line = own[0][0].co_filename, line or own[0][1]
        source = linecache.getline(file, line).strip()[:200]
        return Sighting(kind, subject, inside, file, line, source)

    def _names_of_code(self, code: CodeType) -> list[str]:
        """Return the functions and classes of the focus that this code belongs to."""
        return [name for name, found in self._functions.items() if _is_part_of(code, name, found)]


def _is_part_of(code: CodeType, name: str, found: object) -> bool:
    inner = [each.__code__ for each in layers(found) if isinstance(each, FunctionType)]
    # A nested function does not count, since a decorator's wrapper serves other functions too.
    if places := [_place(each) for each in inner if "<locals>" not in each.co_qualname]:
        return _place(code) in places
    return f"{code.co_qualname}.".startswith(f"{path_of(name)}.")


def _place(code: CodeType) -> object:
    return code.co_filename, code.co_firstlineno, code.co_name


def _data_of(argument: object) -> object:
    """Return what has to stay as it is: for an object, its attributes that hold data."""
    if isinstance(argument, Iterator) or callable(argument):
        return None
    if snapshot(argument) is not argument:
        return argument
    attributes = getattr(argument, "__dict__", {}).values()
    return tuple(each for each in attributes if snapshot(each) is not each)


def _is_as_before(value: object, before: object) -> bool:
    return (
        value is before or compare(without_read_keys(value, value, before), before, _EXACT) is None
    )
