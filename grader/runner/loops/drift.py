"""Showing that a loop's test stays true, from the most that one turn can move each side of it."""

import ast
import linecache
import math
from collections.abc import Iterator
from types import FrameType
from typing import NamedTuple

from grader.runner.loops.state import Unknowable, is_number, value_in
from grader.syntax import last_name, names_in

_BINDERS = "name", "asname", "rest"
_READS_ONLY = {"len", "print", "sum", "min", "max", "sorted", "enumerate", "index", "count"}


class Quantity(NamedTuple):
    """A number, with the least and the most that one turn adds to it."""

    now: float
    least: float = 0
    most: float = 0

    def plus(self, other: "Quantity") -> "Quantity":
        return Quantity(self.now + other.now, self.least + other.least, self.most + other.most)

    def negated(self) -> "Quantity":
        return Quantity(-self.now, -self.most, -self.least)

    def stays_positive(self, *, or_zero: bool = False) -> bool:
        return self.least >= 0 and (self.now > 0 or (or_zero and self.now == 0))


class Drift:
    """Ask it at the top of the loop. It raises `Unknowable` for what it cannot bound."""

    def __init__(self, frame: FrameType, loop: ast.While | ast.For) -> None:
        self._frame, self._loop = frame, loop
        self._parents = {c: node for node in ast.walk(loop) for c in ast.iter_child_nodes(node)}
        self._may_skip = any(isinstance(node, ast.Continue) for node in self._parents)
        self.moving: set[str] = set()  # The names in the test whose value or length changes.
        self.lists: set[str] = set()  # The lists whose length it depends on.

    def stays_true(self, test: ast.expr) -> bool:
        match test:
            case ast.BoolOp(ast.And(), parts):
                return all(map(self.stays_true, parts))
            case ast.BoolOp(ast.Or(), parts):
                return any(map(self.stays_true, parts))
            case ast.Compare(left, signs, others):
                sides = [self._quantity(each) for each in (left, *others)]
                pairs = zip(signs, sides, sides[1:], strict=False)
                return all(_keeps(sign, a.plus(b.negated())) for sign, a, b in pairs)
            case ast.Name(name) if not is_number(value_in(self._frame, name)):
                return self.length(name).stays_positive()
        return _keeps(ast.NotEq(), self._quantity(test))

    def length(self, name: str) -> Quantity:
        value = self._own(name)
        if type(value) not in (list, tuple, str) and type(value).__name__ != "ndarray":
            raise Unknowable
        if type(value) is list:
            self.lists.add(name)
        steps = [self._growth(use, type(value) is list) for use in self._uses(name)]
        return self._moved(name, len(value), steps)  # type: ignore[arg-type]

    def is_an_index(self) -> bool:
        """Say whether a number that moves is used as a position, so that it may run off the end."""
        growing = self.moving & self.lists
        lookups = (node for node in self._parents if isinstance(node, ast.Subscript))
        positions = [each.slice for each in lookups if last_name(each.value) not in growing]
        return not self.moving.isdisjoint(names_in(*positions))

    def _quantity(self, node: ast.expr) -> Quantity:
        match node:
            case ast.Constant(int() | float() as number):
                return Quantity(number)
            case ast.UnaryOp(ast.USub(), operand):
                return self._quantity(operand).negated()
            case ast.BinOp(left, ast.Add(), right):
                return self._quantity(left).plus(self._quantity(right))
            case ast.BinOp(left, ast.Sub(), right):
                return self._quantity(left).plus(self._quantity(right).negated())
            case ast.Call(ast.Name("len"), [ast.Name(name)]) if value_in(self._frame, "len") is len:
                return self.length(name)
            case ast.Subscript(ast.Attribute(ast.Name(name), "shape"), ast.Constant(0)):
                return self.length(name)
            case ast.Name(name) if is_number(value := self._own(name)):
                stores = [use for use in self._uses(name) if not isinstance(use.ctx, ast.Load)]
                return self._moved(name, value, list(map(self._step, stores)))
        raise Unknowable

    def _own(self, name: str) -> object:
        """Return a variable that nothing but this loop's own assignments can set."""
        code = self._frame.f_code
        # A pattern, an import or a `def` sets a name too.
        fields = (getattr(node, field, None) for node in self._parents for field in _BINDERS)
        if name in fields or name in code.co_cellvars + code.co_freevars:
            raise Unknowable
        if name not in code.co_varnames:
            text = "".join(linecache.getlines(code.co_filename))
            if "global" in text or not is_number(value_in(self._frame, name)):
                raise Unknowable
        return value_in(self._frame, name)

    def _uses(self, name: str) -> Iterator[ast.Name]:
        return (node for node in self._parents if isinstance(node, ast.Name) and node.id == name)

    def _step(self, store: ast.Name) -> tuple[ast.AST, float]:
        """Return the statement that sets a number, and how much it adds."""
        match statement := self._parents[store]:
            case ast.AugAssign(_, sign, amount):
                pass
            case ast.Assign([_], ast.BinOp(ast.Name(store.id), sign, amount)):
                pass
            case _:
                raise Unknowable
        uses = (use for name in names_in(amount) for use in self._uses(name))
        if not all(isinstance(use.ctx, ast.Load) for use in uses):
            raise Unknowable
        size = self._quantity(amount)
        if size.least or size.most or not isinstance(sign, ast.Add | ast.Sub):
            raise Unknowable
        return statement, size.now if isinstance(sign, ast.Add) else -size.now

    def _growth(self, use: ast.Name, is_list: bool) -> tuple[ast.AST, float]:
        """Return the statement that uses a sequence, and how many items it adds."""
        parent = self._parents[use]
        if not isinstance(use.ctx, ast.Load) or last_name(parent) == "resize":
            raise Unknowable
        if not is_list:
            return parent, 0
        match parent:
            case ast.Attribute(_, "append" | "insert"):
                statement = self._parents.get(self._parents[parent])
                if isinstance(statement, ast.Expr):
                    return statement, 1
            case ast.Subscript(slice=ast.Slice()) if not isinstance(parent.ctx, ast.Load):
                pass
            case ast.Subscript(ctx=ast.Load() | ast.Store()) | ast.Compare() | ast.BinOp():
                return parent, 0
            case ast.For() | ast.While() | ast.If() | ast.comprehension():
                return parent, 0
            case ast.Call() | ast.Attribute():
                if last_name(getattr(parent, "func", parent)) in _READS_ONLY:
                    return parent, 0
        raise Unknowable

    def _moved(self, name: str, now: float, steps: list[tuple[ast.AST, float]]) -> Quantity:
        total = Quantity(now)
        for statement, amount in steps:
            if amount:
                self.moving.add(name)
                ends = [amount * times for times in self._times_in_a_turn(statement)]
                total = total.plus(Quantity(0, min(ends), max(ends)))
        return total

    def _times_in_a_turn(self, statement: ast.AST) -> tuple[float, float]:
        """Return the fewest and the most."""
        if statement in self._loop.body and not self._may_skip:
            return 1, 1
        while isinstance(statement := self._parents[statement], ast.If):
            pass
        return 0, 1 if statement is self._loop else math.inf


def _keeps(sign: ast.cmpop, gap: Quantity) -> bool:
    """Say whether `gap SIGN 0` holds now, and on every later turn."""
    match sign:
        case ast.Gt() | ast.GtE():
            return gap.stays_positive(or_zero=isinstance(sign, ast.GtE))
        case ast.Lt() | ast.LtE():
            return gap.negated().stays_positive(or_zero=isinstance(sign, ast.LtE))
        case ast.NotEq():
            return gap.stays_positive() or gap.negated().stays_positive()
    return isinstance(sign, ast.Eq) and not any(gap)
