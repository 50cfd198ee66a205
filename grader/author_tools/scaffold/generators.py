"""Finding, by trial, a generator on which a solution runs."""

import ast
import contextlib
import inspect
import math
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from grader.author_tools.scaffold.guesses import SIZES, guesses
from grader.author_tools.syntax import Definition, names_in
from grader.course.authoring import exercise
from grader.course.cases import scored_cases, unscored_cases
from grader.errors import GraderError
from grader.values.compare import compare
from grader.values.literal import literal
from grader.values.script import Function, Script

SEARCH_SECONDS = 5
TRIAL_SECONDS = 2
_SCOPE = {"np": np, "pd": pd, "Function": Function, "Script": Script}


class NoGenerator(Exception):
    """The message says why."""


@dataclass(frozen=True)
class _Slot:
    """An argument to draw."""

    method: str | None  # None for the function, or the constructor.
    parameter: inspect.Parameter
    guesses: list[str]

    @property
    def is_named(self) -> bool:
        return self.parameter.kind is inspect.Parameter.KEYWORD_ONLY

    @property
    def is_optional(self) -> bool:
        return self.parameter.default is not inspect.Parameter.empty


def find_generator(
    reference: Callable[..., Any], code: Definition, seen: Mapping[str, list[Any]], seed: int
) -> list[str]:
    """Return the lines of a generator's body. `seen` holds real arguments, by parameter."""
    methods = _methods(code)
    slots = [slot for m in methods for slot in _slots(reference, m, code, seen)]
    deadline = time.process_time() + SEARCH_SECONDS
    first_problem = None
    for choice in _likeliest_first([len(slot.guesses) for slot in slots]):
        drawn = [(slot, slot.guesses[index]) for slot, index in zip(slots, choice, strict=True)]
        body = _body(drawn, methods)
        problem = _problem(reference, body, seed)
        if problem is None:
            return body
        first_problem = first_problem or problem
        if time.process_time() > deadline:
            break
    raise NoGenerator(first_problem)


def returns_something(code: Definition) -> bool:
    return any(_methods(code).values())


@contextlib.contextmanager
def cpu_limit(seconds: float) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise TimeoutError("it took too long")

    before = signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def _methods(code: Definition) -> dict[str | None, bool]:
    """Return the calls to make, in order, each with whether it gives a result to check."""
    if isinstance(code, ast.FunctionDef):
        return {None: _gives_a_result(code)}
    public = [
        node
        for node in code.body
        if isinstance(node, ast.FunctionDef)
        and (node.name == "__call__" or not node.name.startswith("_"))
        and "property" not in names_in(*node.decorator_list)
    ]
    return {None: False} | {n.name: _gives_a_result(n) for n in sorted(public, key=_gives_a_result)}


def _gives_a_result(function: ast.FunctionDef) -> bool:
    values = (n.value for n in ast.walk(function) if isinstance(n, ast.Return | ast.Yield))
    return any(value and ast.unparse(value) not in ("self", "None") for value in values)


def _slots(
    reference: Any, method: str | None, code: Definition, seen: Mapping[str, list[Any]]
) -> Iterator[_Slot]:
    function = getattr(reference, method) if method else reference
    for parameter in inspect.signature(function).parameters.values():
        is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        has_default = parameter.default is not parameter.empty
        if parameter.name == "self" or is_variadic:
            continue
        if has_default and (
            parameter.kind is parameter.KEYWORD_ONLY or callable(parameter.default)
        ):
            return
        options = guesses(parameter, seen.get(parameter.name, []), code)
        yield _Slot(method, parameter, options + [literal(parameter.default)] * has_default)


def _likeliest_first(counts: list[int]) -> Iterator[tuple[int, ...]]:
    """Yield every choice of one guess for each argument, by the sum of their ranks."""

    def summing_to(total: int, rest: list[int]) -> Iterator[tuple[int, ...]]:
        if not rest:
            yield from [()] * (total == 0)
        elif total <= sum(rest) - len(rest):
            for first in range(min(total + 1, rest[0])):
                yield from ((first, *others) for others in summing_to(total - first, rest[1:]))

    for total in range(sum(counts) + 1):
        yield from summing_to(total, counts)


def _body(drawn: list[tuple[_Slot, str]], methods: dict[str | None, bool]) -> list[str]:
    used = names_in(*(ast.parse(guess) for _, guess in drawn))
    sizes = {name: value for name, value in SIZES.items() if name in used}
    lines = [f"{', '.join(sizes)} = {', '.join(sizes.values())}"] if sizes else []
    is_one_call = len(methods) == 1 and not any(slot.is_named for slot, _ in drawn)
    if is_one_call and len(drawn) == 1 and not drawn[0][0].is_optional:
        return [*lines, f"return {drawn[0][1]}"]
    arguments: dict[str | None, list[str]] = {method: [] for method in methods}
    taken = {"rng", "size", "script", "made", *SIZES, *_SCOPE}
    for slot, guess in drawn:
        name = variable = slot.parameter.name
        while variable in taken:
            variable += "_"
        taken.add(variable)
        lines.append(f"{variable} = {guess}")
        arguments[slot.method].append(f"{name}=" * slot.is_named + variable)

    given = ", ".join(arguments[None])
    if is_one_call:
        if optional := sum(slot.is_optional for slot, _ in drawn):
            required = ", ".join(arguments[None][:-optional])
            lines += ["if size % 4 == 0:  # The defaults.", f"    return {required or '()'}"]
        return [*lines, f"return {given or '()'}"]
    lines += ["script = Script()", f"made = script.call({given})"]
    for method, is_checked in methods.items():
        call = f"made.{method}({', '.join(arguments[method])})" if method else "made"
        call = call.replace(".__call__", "")
        if is_checked or method:
            lines.append(f"script.check({call})" if is_checked else call)
    return [*lines, "return script"]


def _problem(reference: Callable[..., Any], body: list[str], seed: int) -> str | None:
    scope: dict[str, Any] = dict(_SCOPE)
    try:
        exec("\n    ".join(["def draw(rng, size):", *body]), scope)
        trial = exercise(reference, points=1)(scope["draw"])
        with cpu_limit(TRIAL_SECONDS):
            cases = scored_cases(trial, seed)
            again = scored_cases(trial, seed)
            others = [*unscored_cases(trial, seed, "pool", []), *scored_cases(trial, seed + 1)]
    except (GraderError, SyntaxError, TimeoutError) as error:
        return f"no guess at its inputs worked ({str(error).splitlines()[-1]})"
    if any(_has_no_value(case.expected) for case in [*cases, *others]):
        return "it returns NaN or infinity on the inputs that were guessed"
    if any(compare(a.expected, b.expected) for a, b in zip(cases, again, strict=True)):
        return "it is random, so it needs a rule"
    if not any(compare(case.expected, cases[0].expected) for case in cases):
        return "it gives one answer to all the inputs that were guessed"
    return None


def _has_no_value(answer: Any) -> bool:
    if isinstance(answer, list | tuple | np.ndarray) and np.iterable(answer):
        return any(map(_has_no_value, answer))
    return isinstance(answer, float) and not math.isfinite(answer)
