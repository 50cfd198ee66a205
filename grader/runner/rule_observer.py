"""Playing a case under watch, or against the judge's clock, for the rules on how code works."""

import linecache
from collections.abc import Callable, Iterator
from dataclasses import astuple
from functools import partial
from types import FunctionType
from typing import Any

from grader.rules.sightings import Focus
from grader.rules.watch import Watch
from grader.runner.guard import Guard
from grader.runner.loading.parsing import split
from grader.runner.protocol import OBSERVER, Ask
from grader.runner.substitutes import CallJudge
from grader.values.calls import Call, play
from grader.values.seeding import reseed


class Observer:
    def __init__(self, guard: Guard, find: Callable[[str], object], call_judge: CallJudge) -> None:
        self._guard, self._find, self._call_judge = guard, find, call_judge
        self._watch: Watch | None = None

    def player(self, request: Ask, seed: int) -> Callable[..., list[Any]]:
        """Return what to use for `play`."""
        if request.focus is None:
            return play
        if request.timed:
            return partial(self._play_timed, request.focus)
        if self._watch is None or self._watch.focus != request.focus:
            self._watch = Watch(request.focus, self._parse, self._found)
        return partial(self._play_watched, self._watch, seed)

    def report(self) -> None:
        """Tell the judge what has been seen, and forget it."""
        if self._watch and (seen := self._watch.take_sightings()):
            self._call_judge(OBSERVER, (list(map(astuple, seen)),), {})

    def _play_watched(self, watch: Watch, seed: int, *case: Any) -> Any:
        def once(make: Callable[..., Any]) -> list[Any]:
            reseed(seed)
            return play(*case, make=make)  # type: ignore[misc]

        return watch.run(once)

    def _play_timed(self, focus: Focus, subject: Any, calls: list[Call], *rest: Any) -> list[Any]:
        """The judge reads its clock around each call, so decoding and encoding are not timed."""

        def make(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
            if not focus.covers(function):
                return function(*args, **kwargs)
            self._call_judge(OBSERVER, (), {})
            try:
                result = function(*args, **kwargs)
                return list(result) if len(calls) == 1 and isinstance(result, Iterator) else result
            finally:
                self._call_judge(OBSERVER, (), {})

        return play(subject, calls, *rest, make=make)  # type: ignore[misc]

    def _found(self, name: str) -> object:
        found, _ = self._guard.run(self._find, name)
        return found

    def _parse(self, function: FunctionType) -> list[Any]:
        file = function.__code__.co_filename
        if file not in self._guard.student_files:
            return []
        return [each.node for each in split("".join(linecache.getlines(file)), file) if each.node]
