"""Asking the reference again with its ties broken in other ways, wherever its values come from."""

import ast
import inspect
import operator
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from grader.course.cases.case import Case
from grader.syntax import last_name

_DIGITS = 10  # Values that agree this far are tied, and only rounding puts one first.
_BREAKER = "__tie_breaker__"
_BY_KEY, _BY_POSITION = ("max", "min", "sorted"), ("argmax", "argmin")
_SIGNS = {ast.Gt: "gt", ast.GtE: "gt", ast.Lt: "lt", ast.LtE: "lt"}
_known: WeakKeyDictionary[Case, bool] = WeakKeyDictionary()


def hangs_on_a_tie(case: Case) -> bool:
    """Say whether the first, or the last, of the values that tie gives an answer that fails."""
    if case not in _known:
        has_one_answer = not (case.exercise.pattern or case.exercise.rule)
        _known[case] = has_one_answer and any(_fails(case, _Breaker(each)) for each in (-1, 1))
    return _known[case]


class _Breaker:
    """Picks the first of the best values, with a `step` of 1, or else the last."""

    def __init__(self, step: int) -> None:
        self._step = step

    def by_key(self, pick: Any, items: Any, *, key: Callable[[Any], Any], **options: Any) -> Any:
        in_turn = list(items)[:: self._step]
        return pick(in_turn, key=lambda item: _rounded(key(item)), **options)

    def by_position(self, pick: Any, *args: Any, **options: Any) -> Any:
        owner = getattr(pick, "__self__", None)
        values, *others = args if owner is None else (owner, *args)
        values = _rounded(np.asarray(values))
        if values.dtype == bool:  # The first True is looked for, and ties with none.
            return pick(*args, **options)
        axis, find = others[0] if others else options.get("axis"), getattr(np, pick.__name__)
        if self._step == 1:
            return find(values, *others, **options)
        length = values.size if axis is None else values.shape[axis]
        return length - 1 - find(np.flip(values, axis), *others, **options)

    def beats(self, sign: str, left: Any, right: Any) -> Any:
        left, right = _rounded(left), _rounded(right)
        return getattr(operator, sign)(left, right) or (self._step == -1 and left == right)


def _rounded(value: Any) -> Any:
    if isinstance(value, float) or getattr(value, "dtype", None) == np.float64:
        fractions, exponents = np.frexp(value)
        return np.ldexp(fractions.round(_DIGITS), exponents)
    return value


def _fails(case: Case, breaker: _Breaker) -> bool:
    with suppress(Exception), _breaking_ties(case.exercise.reference, breaker):
        return case.difference(case.ask_the_reference()) is not None
    return False


@contextmanager
def _breaking_ties(reference: Any, breaker: _Breaker) -> Iterator[None]:
    """Have the functions of the reference's module leave their ties to `breaker`."""
    first = next(_functions_in(reference))
    scope = first.__globals__
    rewritten = _rewritten("".join(inspect.findsource(first)[0]))
    members = (each for value in (reference, *scope.values()) for each in _functions_in(value))
    originals = {each: each.__code__ for each in members if each.__globals__ is scope}
    try:
        scope[_BREAKER] = breaker
        for function, code in originals.items():
            function.__code__ = rewritten.get((code.co_qualname, code.co_firstlineno), code)
        yield
    finally:
        del scope[_BREAKER]
        for function, code in originals.items():
            function.__code__ = code


def _functions_in(value: Any) -> Iterator[FunctionType]:
    members = vars(value).values() if isinstance(value, type) else [value]
    return filter(inspect.isfunction, map(inspect.unwrap, members))


@lru_cache(maxsize=16)
def _rewritten(source: str) -> dict[tuple[str, int], CodeType]:
    tree = ast.fix_missing_locations(_HandingOverTies().visit(ast.parse(source)))
    codes = [compile(tree, "<reference>", "exec")]
    for code in codes:
        codes += (each for each in code.co_consts if isinstance(each, CodeType))
    return {(code.co_qualname, code.co_firstlineno): code for code in codes}


class _HandingOverTies(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name, has_key = last_name(node.func), any(each.arg == "key" for each in node.keywords)
        if name in _BY_KEY and has_key and len(node.args) == 1:
            return _asking("by_key", [node.func, *node.args], node.keywords)
        if name in _BY_POSITION:
            return _asking("by_position", [node.func, *node.args], node.keywords)
        return node

    def visit_If(self, node: ast.If) -> ast.If:
        """Find the search that is written out: `if gain > best: best = gain`."""
        self.generic_visit(node)
        kept = {frozenset(map(ast.unparse, pair)) for each in node.body for pair in _copies(each)}

        def handed_over(test: ast.expr) -> ast.expr:
            match test:
                case ast.BoolOp(sign, parts):
                    return ast.BoolOp(sign, [*map(handed_over, parts)])
                case ast.Compare(left, [sign], [right]) if type(sign) in _SIGNS:
                    if {ast.unparse(left), ast.unparse(right)} in kept:
                        return _asking("beats", [ast.Constant(_SIGNS[type(sign)]), left, right], [])
            return test

        node.test = handed_over(node.test)
        return node


def _copies(statement: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield each target of an assignment, with the value that it gets."""
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            yield from zip(targets, values, strict=False)
        case ast.Assign([target], ast.Tuple(values) | ast.List(values)):
            yield from (
                (ast.Subscript(target, ast.Constant(place)), each)
                for place, each in enumerate(values)
            )
        case ast.Assign([target], value):
            yield target, value


def _asking(method: str, args: list[ast.expr], keywords: list[ast.keyword]) -> ast.Call:
    return ast.Call(
        ast.Attribute(ast.Name(_BREAKER, ast.Load()), method, ast.Load()), args, keywords
    )
