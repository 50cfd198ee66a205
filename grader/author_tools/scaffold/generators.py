"""Writing a generator from what a solution shows of its inputs, and trying it out."""

import ast
import inspect
import math
import typing
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from grader.author_tools.scaffold.draws import as_given, like, like_numbers, of_type, rows_of
from grader.author_tools.scaffold.effects import changed_by, changed_inside
from grader.author_tools.scaffold.observed import Observed, trial_seconds
from grader.course.authoring import exercise
from grader.course.cases.drawing import scored_cases, unscored_cases
from grader.errors import GraderError
from grader.execution.cpu_limit import cpu_limit
from grader.sentences import first_line
from grader.syntax import Definition, gives_a_result, names_in
from grader.values.plain import comparable
from grader.values.scope import scope_for
from grader.values.script import Script

_SCOPE = {"np": np, "pd": pd, "Script": Script}

_AUTOGRAD = [
    "script = Script()",
    "x = script.variable(torch.randn(size, requires_grad=True))",
    "script.check(result := script.subject.apply(x))",
    "result.sum().backward()",
    "script.check(x.grad)",
    "return script",
]
# How a script calls a method that has no name to call it by.
SPELLINGS = {
    None: "made",
    "__call__": "made({})",
    "__getitem__": "made[{}]",
    "__len__": "script.apply(len, made)",
}


class NoGenerator(Exception):
    """No generator could be written. The message says why, and `body` is one with blanks."""

    def __init__(self, reason: str, body: list[str]) -> None:
        super().__init__(reason)
        self.body = body


@dataclass(frozen=True)
class _Slot:
    """An argument to draw."""

    method: str | None  # None for the function, or the constructor.
    parameter: inspect.Parameter
    draw: str | None

    @property
    def is_named(self) -> bool:
        return self.parameter.kind is inspect.Parameter.KEYWORD_ONLY

    @property
    def is_optional(self) -> bool:
        return self.parameter.default is not inspect.Parameter.empty


def find_generator(
    reference: Callable[..., Any], code: Definition, observed: Observed, seed: int
) -> list[str]:
    """Return the lines of a generator's body."""
    methods = _methods(code)
    if hasattr(reference, "save_for_backward"):
        if problem := _problem(reference, _AUTOGRAD, seed):
            raise NoGenerator(problem, _AUTOGRAD)
        return _AUTOGRAD
    # First with rows that grow with `size`; failing that, in just the shapes that were seen.
    for grows in True, False:
        slots = [slot for method in methods for slot in _slots(reference, method, observed, grows)]
        body = _body(slots, methods)
        if blanks := dict.fromkeys(slot.parameter.name for slot in slots if slot.draw is None):
            raise NoGenerator(f"nothing shows how to draw {', '.join(blanks)}", body)
        if (problem := _problem(reference, body, seed)) is None:
            return body
    raise NoGenerator(str(problem), body)


def cause_of(error: BaseException) -> str:
    """Return, in one line, what the solution's own code raised."""
    cause = error.__cause__ or error
    name = "" if isinstance(cause, GraderError) else f"{type(cause).__name__}: "
    return name + first_line(str(cause))


def may_change_an_argument(code: Definition) -> bool:
    if not isinstance(code, ast.FunctionDef):
        return False
    changed = changed_inside(code)
    for loop in reversed([each for each in ast.walk(code) if isinstance(each, ast.For)]):
        stored = (e for e in ast.walk(loop) if isinstance(e, ast.Subscript | ast.Attribute))
        if any(changed_by(each) & names_in(loop.target) for each in stored):
            changed |= names_in(loop.iter)  # Its items are changed, through the loop's variable.
    return any(each.arg in changed for each in code.args.args)


def returns_something(code: Definition) -> bool:
    return any(_methods(code).values())


def _methods(code: Definition) -> dict[str | None, bool]:
    """Return the calls to make, in order, each with whether it gives a result to check."""
    if isinstance(code, ast.FunctionDef):
        return {None: gives_a_result(code)}
    public = [
        node
        for node in code.body
        if isinstance(node, ast.FunctionDef)
        and (node.name in SPELLINGS or not node.name.startswith("_"))
        and "property" not in names_in(*node.decorator_list)
    ]
    return {None: False} | {n.name: gives_a_result(n) for n in sorted(public, key=gives_a_result)}


def _slots(reference: Any, method: str | None, observed: Observed, grows: bool) -> Iterator[_Slot]:
    function = (
        getattr(reference, method or "__init__") if isinstance(reference, type) else reference
    )
    calls = observed.get(getattr(function, "__qualname__", ""), [])
    # `sigmoid(0)` is tried first, but the call on an array shows what it is for.
    calls = sorted(calls, key=lambda call: all(rows_of(each) is None for each in call.values()))
    lengths = (rows_of(value) for call in calls[:1] for value in call.values())
    # In `cost(theta, X, y)`, the rows are what most arguments have.
    commonest = Counter(filter(None, lengths)).most_common(1)
    rows = next((length for length, _ in commonest), None) if grows else -1  # No axis is -1 long.
    for parameter in inspect.signature(function).parameters.values():
        is_variadic = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        if parameter.name == "self" or is_variadic:
            continue
        seen = [call[parameter.name] for call in calls if parameter.name in call]
        draw = _draw(function, parameter, seen, rows)
        if parameter.default is not parameter.empty and (
            draw in (None, "None") or parameter.kind is parameter.KEYWORD_ONLY
        ):
            return
        yield _Slot(method, parameter, draw)


def _draw(
    function: Any, parameter: inspect.Parameter, seen: list[Any], rows: int | None
) -> str | None:
    """The author's own calls count first, then the default, then the annotation."""
    values = seen + [parameter.default] * (parameter.default is not parameter.empty)
    if values and all(isinstance(value, str) and " " not in value for value in values):
        return as_given(values)
    if values:
        return None if callable(values[0]) else like_numbers(values) or like(values[0], rows)
    try:
        return of_type(typing.get_type_hints(function).get(parameter.name))
    except NameError:  # The annotation names something that only a type checker imports.
        return None


def _body(slots: list[_Slot], methods: dict[str | None, bool]) -> list[str]:
    drawn = [(slot, slot.draw or "...") for slot in slots]
    lines = ["n = size + 2"] * ("n" in names_in(*(ast.parse(draw) for _, draw in drawn)))
    is_one_call = len(methods) == 1 and not any(slot.is_named for slot in slots)
    arguments: dict[str | None, list[str]] = {method: [] for method in methods}
    taken = {"rng", "size", "script", "made", "n", "torch", *_SCOPE}
    for slot, draw in drawn:
        name = variable = slot.parameter.name
        while variable in taken:
            variable += "_"
        taken.add(variable)
        lines.append(f"{variable} = {draw}")
        arguments[slot.method].append(f"{name}=" * slot.is_named + variable)

    given = ", ".join(arguments[None])
    if is_one_call and len(drawn) == 1 and drawn[0][1].startswith("("):
        given += ","  # A tuple by itself would be taken for the arguments.
    if is_one_call:
        if optional := sum(slot.is_optional for slot, _ in drawn):
            required = ", ".join(arguments[None][:-optional])
            lines += ["if size % 4 == 0:  # The defaults.", f"    return {required or '()'}"]
        return [*lines, f"return {given or '()'}"]
    lines += ["script = Script()", f"made = script.call({given})"]
    for method, is_checked in methods.items():
        spelling = SPELLINGS.get(method, f"made.{method}({{}})")
        call = spelling.format(", ".join(arguments[method]))
        if is_checked or method:
            lines.append(f"script.check({call})" if is_checked else call)
    return [*lines, "return script"]


def _problem(reference: Callable[..., Any], body: list[str], seed: int) -> str | None:
    scope: dict[str, Any] = scope_for("\n".join(body)) | _SCOPE
    try:
        exec("\n    ".join(["def draw(rng, size):", *body]), scope)
        trial = exercise(reference, points=1)(scope["draw"])
        with cpu_limit(trial_seconds()):
            cases = scored_cases(trial, seed)
            is_random = any(case.rests_on_chance() for case in cases)
            others = [*unscored_cases(trial, seed, "pool", cases), *scored_cases(trial, seed + 1)]
    except (GraderError, SyntaxError, TimeoutError) as error:
        return f"it fails on inputs drawn like yours ({cause_of(error)})"
    if any(_has_no_value(case.expected) for case in [*cases, *others]):
        return "it returns NaN or infinity on the inputs that were drawn"
    if is_random:
        return "it is random, so it needs a rule"
    has_inputs = not all(case.has_no_arguments for case in cases)
    if has_inputs and not any(cases[0].difference(case.expected) for case in cases):
        return "it gives one answer to all the inputs that were drawn"
    return None


def _has_no_value(answer: Any) -> bool:
    answer = comparable(answer)
    if isinstance(answer, list | tuple | np.ndarray) and np.iterable(answer):
        return any(map(_has_no_value, answer))
    return isinstance(answer, float) and not math.isfinite(answer)
