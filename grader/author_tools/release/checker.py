"""Runs the public cases on your code. There is no need to read or to change this file."""

# `grader release` copies this file for students, so it imports only what is copied with it.

from __future__ import annotations

import ast
import builtins
import contextlib
import functools
import json
import re
import sys
import textwrap
import traceback
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType
from typing import TYPE_CHECKING, Any, cast

from grader.values.compare import compare
from grader.values.difference import read_verdict
from grader.values.patterns import AnyOrder, Between, Maybe, OneOf
from grader.values.placeholder import PLACEHOLDER
from grader.values.plain import plain, snapshot, without_read_keys
from grader.values.seeding import repeatable, reseed
from grader.values.tolerance import Tolerance

if TYPE_CHECKING:
    from grader.rules.public import PublicRuleCheck

SUITE_FILE = "suite.json"  # The public pytest tests, with the names that each uses.
GIVEN_FILE = "given.json"  # The `GivenCode` of each module.
# For each function and class that you were given: the statements it needs, with what each binds.
GivenCode = dict[str, list[tuple[list[str], str]]]
_DEFINES_USE_WEIGHTS = "def use_weights("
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
    in_place: bool = False  # The answer is what became of the arguments.
    # For a network: the draws that only their order tells apart, and what is expected as each in
    # turn is matched with one of yours.
    alike: Sequence[tuple[str, int]] = ()
    in_order: Sequence[str] = ()

    def problem(self, name: str, subject: Any, helpers: Mapping[str, Any]) -> str | None:
        """Return what is wrong with `subject` on this case, if anything."""
        scope = {**helpers, **_PATTERNS, name: subject}
        answer = self._answer(name, scope, None)
        if self.expected is not None:
            expected = eval(self.expected, scope)
            if self.in_place:
                answer = without_read_keys(answer, answer, expected)
            difference = compare(answer, expected, self.tolerance)
            if difference and not (self.in_order and self._is_right_in_any_order(name, scope)):
                return str(difference)
            return None
        if self.rule is None:
            return "it returned None" if answer is None else None
        try:
            given = {**scope, **helpers, "answer": plain(answer)}
            difference = read_verdict(eval(self.rule, given))
        except Exception:
            return f"the answer does not have the form that was asked for: {answer!r:.200}"
        return str(difference) if difference else None

    def player(self, name: str, subject: Any, helpers: Mapping[str, Any]) -> Callable[[Any], Any]:
        """Return a function that plays the case, making each call of yours through its argument."""
        return lambda make: plain(self._answer(name, {**helpers, name: subject}, make))

    def _is_right_in_any_order(self, name: str, scope: dict[str, Any]) -> bool:
        from grader.values.pytorch.draw_order import Order, OrderSearch, Undecided, in_order

        def is_right(order: Order) -> bool:
            with in_order(order), contextlib.redirect_stdout(None):
                answer = self._answer(name, dict(scope), None)
            expected = eval(self.in_order[len(order.matches)], scope)
            return compare(answer, expected, self.tolerance) is None

        is_loaded = any(line.startswith(_DEFINES_USE_WEIGHTS) for line in self.setup)
        if is_loaded and "_unplaced" not in scope:  # Its layers were known by their names.
            return False
        with contextlib.suppress(Undecided):
            return OrderSearch().finds(Order(is_loaded, list(self.alike), []), is_right)
        return False

    def _answer(self, name: str, scope: dict[str, Any], make: Any) -> Any:
        def compiled(source: str, mode: str) -> CodeType:
            tree = ast.parse(source, mode=mode)
            for node in ast.walk(tree) if make else ():
                if isinstance(node, ast.Call) and _starts_from(node.func, name):
                    node.func, node.args = ast.Name("_make", ast.Load()), [node.func, *node.args]
            return compile(ast.fix_missing_locations(tree), "<string>", mode)  # type: ignore[call-overload,no-any-return]

        # A later call must not change what an earlier one returned.
        results: dict[str, Any] = {}
        scope["_make"] = make
        reseed(self.seed)
        with repeatable():
            for statement in self.setup:
                exec(compiled(statement, "exec"), scope)
                if self.in_order and statement.startswith(_DEFINES_USE_WEIGHTS):
                    _watch_use_weights(scope)
                if result := re.match(r"(result\d+) = ", statement):
                    results[result[1]] = snapshot(scope[result[1]])
            return eval(compiled(self.call, "eval"), scope | results)


@dataclass(frozen=True)
class Checks:
    cases: Mapping[str, Sequence[PublicCase]]  # By exercise.
    answers: Sequence[str]  # Variables that are checked only in grading.
    written: Sequence[str]
    helpers: Mapping[str, Any]  # What the cases use: libraries and rules.
    # The module and the top-level name of each method, and of whatever is in a project.
    homes: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    code_rules: Mapping[str, PublicRuleCheck] = field(default_factory=dict)
    given: Sequence[str] = ()  # The provided modules, which no rule binds.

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
        if name not in self.code_rules:
            return None
        try:
            broken = "\n".join(self._broken_rules(name, work, helpers))
        except Exception as error:
            return f"{name} fails while its rules are checked:\n{_own_traceback(error)}"
        return f"{name} breaks a rule.\n{broken}" if broken else None

    def _broken_rules(
        self, name: str, work: Mapping[str, Any], helpers: Mapping[str, Any]
    ) -> Iterator[str]:
        top = self.homes.get(name, ("", name))[1]

        def is_own(function: FunctionType) -> bool:
            module = function.__globals__.get("__name__")
            return module == work.get("__name__") or self._is_own_module(str(module))

        def find(key: str) -> object:
            module, _, path = key.rpartition(":")
            first, *rest = path.split(".")
            found = (vars(import_module(module)) if module else work).get(first)
            return functools.reduce(lambda owner, part: getattr(owner, part, None), rest, found)

        return self.code_rules[name].problems(
            self.cases[name], lambda case: case.player(top, work[top], helpers), is_own, find
        )

    def _is_own_module(self, module: str) -> bool:
        path = module.replace(".", "/")
        files = {f"{path}.py", f"{path}/__init__.py"} - set(self.given)
        is_here = any((Path(__file__).parents[1] / file).is_file() for file in files)
        return is_here and module.partition(".")[0] != __name__

    def unanswered(self, work: Mapping[str, Any], folder: Path) -> list[str]:
        in_files = {path.stem for path in folder.iterdir() if path.suffix in (".md", ".txt")}
        names = [*self.answers, *self.written]
        values = {name: self._home(name, work)[1].get(name) for name in names}
        return [name for name in names if name not in in_files and _is_blank(values[name])]

    def _home(self, name: str, work: Mapping[str, Any]) -> tuple[str, Mapping[str, Any]]:
        module, top = self.homes.get(name, ("", name))
        namespace = vars(import_module(module)) if module else work
        supply_deleted(module, cast("dict[str, Any]", namespace))
        return top, namespace

    def public_check(self, *names: str) -> None:
        """Print how the named exercises do in this notebook, or else how everything does."""
        work = sys._getframe(1).f_globals
        file = Path(__file__).with_name(SUITE_FILE)
        suite = json.loads(file.read_text("utf-8")) if file.exists() else {}
        supply_deleted("", work)
        tested = {name for used in suite.values() for name in used}
        for name in names or [*self.cases, *self.answers]:
            if name not in tested or self.cases.get(name):
                print(self._verdict(name, work))
        if tests := [test for test, used in suite.items() if not names or {*names} & {*used}]:
            print(*_test_verdicts(work, tests, tested), sep="\n")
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


def supply_deleted(module: str, namespace: dict[str, Any]) -> None:
    """Put back the given functions and classes that a module lacks, as grading does."""
    file = Path(__file__).with_name(GIVEN_FILE)
    given: GivenCode = json.loads(file.read_text("utf-8")).get(module, {}) if file.exists() else {}
    for name in [name for name in given if name not in namespace]:
        warnings.warn(f"Your code no longer has {name}, so the given one is used.", stacklevel=2)
        for binds, source in given[name]:
            if any(each not in namespace for each in binds):
                with contextlib.suppress(Exception):  # What needs it then says so.
                    exec(source, namespace)


def _test_verdicts(work: dict[str, Any], tests: list[str], names: set[str]) -> list[str]:
    if not find_spec("pytest"):
        return ["Some public tests need pytest. Run `%pip install pytest`, then check again."]
    from grader.author_tools.release.notebook_tests import verdicts

    return list(verdicts(__name__.removesuffix("_checks"), work, tests, names))


def _watch_use_weights(scope: dict[str, Any]) -> None:
    from grader.values.pytorch.weights import reporting

    listener = functools.partial(scope.__setitem__, "_unplaced")
    scope["use_weights"] = reporting(scope["use_weights"], listener)


def _starts_from(function: ast.expr, name: str) -> bool:
    """Tell whether this is the exercise, one of its results, or a method of either."""
    first = ast.unparse(function).partition(".")[0]
    return first == name or re.fullmatch(r"result\d+", first) is not None


def _own_traceback(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename not in (__file__, "<string>")]
    lines = [*traceback.format_list(own[:6]), *traceback.format_exception_only(error)]
    return "".join(lines).rstrip()


def _is_blank(value: Any) -> bool:
    if isinstance(value, dict):
        return any(item is None for item in value.values())
    return value is None or (isinstance(value, str) and value.strip() in ("", PLACEHOLDER))
