"""Checking the rules in the public tests, in the student's own process."""

from __future__ import annotations

import ast
import contextlib
import functools
import linecache
import math
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from grader.rules.kinds import CodeRule, Within
from grader.rules.sightings import Focus, Sighting
from grader.rules.watch import Play, Watch
from grader.rules.wording import stated, where

# The reference was timed on another machine, which may be better at some things than at others.
_MARGIN = 4
_SLACK_SECONDS = 0.002
_ROUNDS = 3


@dataclass(frozen=True)
class PublicRuleCheck:
    rules: Sequence[CodeRule]
    focus: Focus
    # By the position of a `Within`: a large case, and the reference's time on it in yardsticks.
    large: Mapping[int, Any] = field(default_factory=dict)
    yardsticks: Mapping[int, float] = field(default_factory=dict)

    def problems(
        self,
        cases: Sequence[Any],
        player: Callable[[Any], Play],
        is_own: Callable[[FunctionType], bool],
        find: Callable[[str], object],
    ) -> Iterator[str]:
        """Describe each broken rule. `player` turns a case into something to play."""

        def parse(function: FunctionType) -> list[ast.stmt]:
            if is_own(function):
                lines = linecache.getlines(function.__code__.co_filename)
                with contextlib.suppress(SyntaxError):
                    return ast.parse("".join(lines)).body
            return []

        def watched(focus: Focus, plays: Sequence[Play]) -> list[Sighting]:
            watch = Watch(focus, parse, find)
            for play in plays:
                watch.run(play)
            return watch.take_sightings()

        seen = watched(self.focus, list(map(player, cases)))
        for position, rule in enumerate(self.rules):
            breaches = rule.breaches(seen, is_whole=bool(cases))
            if isinstance(rule, Within) and position in self.large:
                play, reference = player(self.large[position]), self.yardsticks[position]
                allowed = _MARGIN * rule.times * reference * yardstick() + _SLACK_SECONDS
                if (taken := best_time(play, self.focus, allowed)) > allowed:
                    lines = watched(replace(self.focus, inputs=False, slowest_line=True), [play])
                    # On a busy machine a library's threads hold each other up, with no loop at all.
                    if rule.rules_out(lines) or taken > _MARGIN * allowed:
                        breaches = [*filter(rule.objects_to, lines), Sighting("slow")]
            if breaches:
                first = min(breaches, key=lambda each: not each.file)
                yield f"{stated(rule)} {where(replace(first, file=_short(first.file)))}"


def _short(file: str) -> str:
    is_cell = "ipykernel" in file or file.startswith("<")
    return "its cell" if is_cell else Path(file).name


def best_time(play: Play, focus: Focus, enough: float = 0.0) -> float:
    """Return the least CPU time of a few runs. It stops early at a run that is quick `enough`."""
    best = math.inf
    times: list[float] = []

    def make(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        start = time.thread_time()
        result = function(*args, **kwargs)
        if focus.covers(function):
            times.append(time.thread_time() - start)
        return result

    for _ in range(_ROUNDS):
        with _one_thread():
            play(make)
        best = min(best, sum(times))
        times.clear()
        if best <= enough:
            break
    return best


@contextlib.contextmanager
def _one_thread() -> Iterator[None]:
    """Have PyTorch work as it does in grading."""
    with contextlib.ExitStack() as undo:
        if torch := sys.modules.get("torch"):
            undo.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(1)
        yield


@functools.cache
def yardstick() -> float:
    """Return the seconds that this machine takes for a fixed mix of Python and NumPy."""
    numbers = np.linspace(0, 1, 200_000)

    def work() -> object:
        return np.exp(numbers).cumsum(), sum(n * n for n in range(20_000))

    # Some systems count CPU time too coarsely for so short a task.
    return best_time(lambda make: make(work), Focus()) or 0.002
