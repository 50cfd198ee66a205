"""Rewriting source so that each search for a best value leaves its ties to a `TieBreaker`."""

import ast
import operator
from collections import Counter
from collections.abc import Iterator
from functools import partial
from numbers import Real
from typing import Any

import numpy as np

from grader.syntax import last_name

BREAKER = "__tie_breaker__"  # The global that the rewritten code asks.
_DIGITS = 10  # Values that agree this far are tied, and only rounding puts one first.
_MOST_TURNS = 100_000
_MOST_TIES = 2_000  # A search that goes on until nothing improves would take each for a gain.
_SIGNS = {ast.Gt: "gt", ast.GtE: "gt", ast.Lt: "lt", ast.LtE: "lt"}
# The method of `TieBreaker` that makes each call.
_PICKS = {
    **dict.fromkeys(["max", "min", "sorted"], "among_items"),
    **dict.fromkeys(["argmax", "argmin", "argsort"], "by_position"),
    **dict.fromkeys(["idxmax", "idxmin", "nlargest", "nsmallest", "sort_values"], "by_label"),
    **dict.fromkeys(["eig", "eigh", "svd"], "decomposed"),
    **{name: name for name in ("most_common", "sort")},
}


class TieBreaker:
    """Looks through the values forwards, with a `step` of 1, or else backwards."""

    def __init__(self, step: int = 1, sign: int = 1) -> None:
        """The vectors of each decomposition are multiplied by `sign`."""
        self._step, self._sign = step, sign
        self._turns_left, self._ties_left = _MOST_TURNS, _MOST_TIES

    def may_go_on(self) -> bool:
        """With its ties broken otherwise, a `while` loop may never end."""
        if not self._turns_left:
            raise TimeoutError
        self._turns_left -= 1
        return True

    def decomposed(self, take_apart: Any, *args: Any, **options: Any) -> Any:
        parts = take_apart(*args, **options)
        if self._sign == 1 or not isinstance(parts, tuple):
            return parts
        turned = [self._sign * each if each.ndim > 1 else each for each in parts]
        return getattr(parts, "_make", tuple)(turned)

    def among_items(self, pick: Any, *args: Any, **options: Any) -> Any:
        if len(args) != 1 or pick not in (max, min, sorted):
            return pick(*args, **options)
        key = options.pop("key", None) or partial(_score_in, is_sorted=pick is sorted)
        return pick(list(args[0])[:: self._step], key=lambda each: _rounded(key(each)), **options)

    def sort(self, pick: Any, *args: Any, **options: Any) -> Any:
        if not isinstance(items := getattr(pick, "__self__", None), list):
            return pick(*args, **options)
        items[:] = self.among_items(sorted, items, **options)
        return None

    def by_position(self, pick: Any, *args: Any, **options: Any) -> Any:
        owner = getattr(pick, "__self__", None)
        given, *others = args if owner is None else (owner, *args)
        values = _rounded(np.asarray(given))
        if values.dtype == bool:  # The first True is looked for, and ties with none.
            return pick(*args, **options)
        find, is_sort = getattr(np, pick.__name__), pick.__name__ == "argsort"
        axis = others[0] if others else options.get("axis", -1 if is_sort else None)
        options |= {"kind": "stable"} if is_sort else {}
        if self._step == 1:
            return find(values, *others, **options)
        length = values.size if axis is None else values.shape[axis]
        return length - 1 - find(np.flip(values, axis), *others, **options)

    def by_label(self, pick: Any, *args: Any, **options: Any) -> Any:
        # The groups of a table have no `iloc`, and a copy cannot be sorted in its place.
        if not hasattr(table := pick.__self__, "iloc") or options.get("inplace"):
            return pick(*args, **options)
        in_turn = table.iloc[:: self._step]
        if options.get("axis") in (1, "columns"):
            in_turn = table.iloc[:, :: self._step]
        return getattr(in_turn, pick.__name__)(*args, **options)

    def most_common(self, pick: Any, *args: Any) -> Any:
        return Counter(dict([*pick.__self__.items()][:: self._step])).most_common(*args)

    def mode(self, modes: Any) -> Any:
        is_series = hasattr(modes, "iloc") and modes.ndim == 1
        return modes.iloc[:: self._step].reset_index(drop=True) if is_series else modes

    def index(self, pick: Any, best: Any) -> int:
        places = [n for n, each in enumerate(pick.__self__) if _rounded(each) == _rounded(best)]
        return places[:: self._step][0]

    def beats(self, sign: str, left: Any, right: Any) -> Any:
        left, right = _rounded(left), _rounded(right)
        if self._step == -1 and self._ties_left and left == right:
            self._ties_left -= 1
            return True
        return getattr(operator, sign)(left, right)


def _score_in(item: Any, *, is_sorted: bool) -> Any:
    """Take the distance of `(distance, label)`. Points, and sorted whole numbers, have no score."""
    match item:
        case tuple([score, label, *_]) if not isinstance(label, float):
            return score if isinstance(score, float if is_sorted else Real) else item
    return item


def _rounded(value: Any) -> Any:
    if isinstance(value, float) or getattr(value, "dtype", None) == np.float64:
        fractions, exponents = np.frexp(value)
        return np.ldexp(fractions.round(_DIGITS), exponents)
    return value


def handing_over_ties(source: str) -> ast.Module:
    tree: ast.Module = _Rewriter().visit(ast.parse(source))
    return ast.fix_missing_locations(tree)


class _Rewriter(ast.NodeTransformer):
    def visit_Call(self, node: ast.Call) -> ast.expr:
        method = _PICKS.get(last_name(node.func))
        match node:
            case ast.Call(ast.Attribute(attr="index"), [ast.Call(ast.Name("max" | "min"))]):
                method = "index"
        self.generic_visit(node)
        return _asking(method, [node.func, *node.args], node.keywords) if method else node

    def visit_Subscript(self, node: ast.Subscript) -> ast.Subscript:
        """Find `.mode()[0]` and `.mode().iloc[0]`, which pick one of the modes."""
        self.generic_visit(node)
        holder = node.value if isinstance(node.value, ast.Attribute) else node
        match holder.value:
            case ast.Call(ast.Attribute(attr="mode")):
                holder.value = _asking("mode", [holder.value], [])
        return node

    def visit_While(self, node: ast.While) -> ast.While:
        self.generic_visit(node)
        node.test = ast.BoolOp(ast.And(), [_asking("may_go_on", [], []), node.test])
        return node

    def visit_If(self, node: ast.If) -> ast.If:
        """Find the search that is written out: `if gain > best: best = gain`."""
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
        self.generic_visit(node)
        return node


def _copies(statement: ast.stmt) -> Iterator[tuple[ast.expr, ast.expr]]:
    """Yield each target of an assignment, with the value that it gets."""
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            yield from zip(targets, values, strict=False)
        case ast.Assign([target], ast.Tuple(values) | ast.List(values)):
            for place, value in enumerate(values):
                yield ast.Subscript(target, ast.Constant(place)), value
        case ast.Assign([target], value):
            yield target, value


def _asking(method: str, args: list[ast.expr], keywords: list[ast.keyword]) -> ast.Call:
    breaker = ast.Name(BREAKER, ast.Load())
    return ast.Call(ast.Attribute(breaker, method, ast.Load()), args, keywords)
