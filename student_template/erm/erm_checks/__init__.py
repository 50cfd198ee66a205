"""Runs the public cases on your code. There is no need to read or to change this file."""

# `grader release` copies this file for students, so it imports only what is copied with it.

from __future__ import annotations

import builtins
import re
import sys
import textwrap
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from typing import Any

from .compare import compare
from .difference import read_verdict
from .patterns import AnyOrder, Between, Maybe, OneOf
from .placeholder import PLACEHOLDER
from .plain import plain, snapshot
from .seeding import repeatable, reseed
from .tolerance import Tolerance

_PATTERNS = {pattern.__name__: pattern for pattern in (AnyOrder, Between, Maybe, OneOf)}


@dataclass(frozen=True)
class PublicCase:
    """Python to run, and how to judge its result: by a value, by a rule, or only as not None."""

    group: str
    call: str
    setup: Sequence[str] = ()
    expected: str | None = None
    rule: str | None = None
    seed: int = 0
    tolerance: Tolerance = Tolerance()  # noqa: RUF009 - it is frozen

    def problem(self, name: str, subject: Any, helpers: Mapping[str, Any]) -> str | None:
        """Return what is wrong with `subject` on this case, if anything."""
        scope = {**helpers, **_PATTERNS, name: subject}
        # A later call must not change what an earlier one returned.
        results: dict[str, Any] = {}
        reseed(self.seed)
        with repeatable():
            for statement in self.setup:
                exec(statement, scope)
                if result := re.match(r"(result\d+) = ", statement):
                    results[result[1]] = snapshot(scope[result[1]])
            answer = eval(self.call, scope | results)
        if self.expected is not None:
            difference = compare(answer, eval(self.expected, scope), self.tolerance)
            return str(difference) if difference else None
        if self.rule is None:
            return "it returned None" if answer is None else None
        try:
            given = {**scope, **helpers, "answer": plain(answer)}
            difference = read_verdict(eval(self.rule, given))
        except Exception:
            return f"the answer does not have the form that was asked for: {answer!r:.200}"
        return str(difference) if difference else None


@dataclass(frozen=True)
class Checks:
    cases: Mapping[str, Sequence[PublicCase]]  # By exercise.
    answers: Sequence[str]  # Variables that are checked only in grading.
    written: Sequence[str]
    helpers: Mapping[str, Any]  # What the cases use: libraries and rules.
    # The module and the top-level name of each method, and of whatever is in a project.
    homes: Mapping[str, tuple[str, str]] = field(default_factory=dict)

    def failure(self, name: str, work: Mapping[str, Any]) -> str | None:
        """Describe the first case that the exercise fails, if any."""
        try:
            top, work = self._home(name, work)
        except Exception as error:
            return f"{name} cannot be imported:\n{_own_traceback(error)}"
        if top not in work:
            return f"{top} is not defined."
        # A case may make an input with one of the classes that you were given.
        helpers = {key: work[key] for key in work.keys() - vars(builtins)} | dict(self.helpers)
        for case in self.cases[name]:
            call = textwrap.indent("\n".join([*case.setup, case.call]), "    ")
            try:
                problem = case.problem(top, work[top], helpers)
            except NotImplementedError:
                return f"{name}, or something that it calls, is not written yet."
            except Exception as error:
                problem = _own_traceback(error)
            if problem:
                return f"{name} fails a public case ({case.group.rstrip('.')}):\n{call}\n{problem}"
        return None

    def unanswered(self, work: Mapping[str, Any], folder: Path) -> list[str]:
        in_files = {path.stem for path in folder.iterdir() if path.suffix in (".md", ".txt")}
        names = [*self.answers, *self.written]
        values = {name: self._home(name, work)[1].get(name) for name in names}
        return [name for name in names if name not in in_files and _is_blank(values[name])]

    def _home(self, name: str, work: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
        module, top = self.homes.get(name, ("", name))
        return top, vars(import_module(module)) if module else work

    def public_check(self, *names: str) -> None:
        """Print how the named exercises do in this notebook, or else how everything does."""
        work = sys._getframe(1).f_globals
        for name in names or [*self.cases, *self.answers]:
            print(self._verdict(name, work))
        if self.written and not names:
            print(f"Remember the written answers: {', '.join(self.written)}.")

    def _verdict(self, name: str, work: Mapping[str, Any]) -> str:
        if name in self.answers:
            if _is_blank(work.get(name)):
                return f"{name} is not answered yet."
            return f"{name} is answered. Only grading will tell whether it is right."
        if failure := self.failure(name, work):
            return failure
        cases = self.cases[name]
        if not cases:
            return f"{name} is defined. It has no public case."
        if all(case.expected is None and case.rule is None for case in cases):
            return f"{name} returns an answer. Only grading will tell whether it is right."
        return f"{name} passes its public cases. Grading uses more, so test it yourself too."


def _own_traceback(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename not in (__file__, "<string>")]
    lines = [*traceback.format_list(own[:6]), *traceback.format_exception_only(error)]
    return "".join(lines).rstrip()


def _is_blank(value: Any) -> bool:
    if isinstance(value, dict):
        return any(item is None for item in value.values())
    return value is None or (isinstance(value, str) and value.strip() in ("", PLACEHOLDER))
