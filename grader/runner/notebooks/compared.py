"""Having a test note the values that it compares, so that a failure can show them."""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from grader.syntax import last_name, names_in

NOTE = "__note__"
_SAYS_EQUAL = re.compile(r"(?i)(?!.*not)(.*(equals?|close)|eq_|assert_array_equal\w*)$")
_ON_TRUTH = "all", "any", "bool", "assert_true", "ok_", "assertTrue"


@dataclass(frozen=True)
class Operand:
    number: int
    text: str
    is_literal: bool


@dataclass(frozen=True)
class Comparison:
    first_line: int
    last_line: int
    text: str
    operands: list[Operand]
    is_equality: bool
    has_words: bool  # The author gave the assertion a message.
    is_last: bool

    def covers(self, line: int) -> bool:
        return self.first_line <= line <= self.last_line

    def told(self, noted: dict[int, Any], show: Callable[[Any], str]) -> tuple[str, str] | None:
        """Return what was got, and what was expected."""
        known = [each for each in self.operands if each.number in noted]
        if self.is_equality and len(known) >= 2:
            got, expected = sorted(known[:2], key=lambda each: each.is_literal)
            return f"{got.text} is {show(noted[got.number])}", show(noted[expected.number])
        values = [f"{e.text} is {show(noted[e.number])}" for e in known if not e.is_literal]
        return ("\n".join(values), self.text) if values else None


def note_comparisons(tree: ast.Module, autotest: str) -> list[Comparison]:
    """Change the tree, so that each operand of an assertion passes through `NOTE`."""
    comparisons: list[Comparison] = []
    count = 0
    for statement in list(ast.walk(tree)):
        is_last = bool(tree.body) and statement is tree.body[-1]
        match statement:
            case ast.Expr(ast.Call(ast.Name(name), [value]) as call) if name == autotest:
                call.args.insert(0, ast.Constant(ast.unparse(value)))
                continue
            case ast.Assert(test):
                pass
            case ast.Expr(test) if is_last or re.match("assert|eq_|ok_", _called(test)):
                pass
            case _:
                continue
        text, operands = ast.unparse(test), []
        comparing = list(_comparing(test))
        for holder in comparing:
            for value, put in _operands(holder):
                count += 1
                operands.append(Operand(count, ast.unparse(value), not names_in(value)))
                noting = ast.Call(ast.Name(NOTE, ast.Load()), [ast.Constant(count), value], [])
                put(ast.copy_location(noting, value))
        is_equality = len(comparing) == 1 and _is_equality(comparing[0]) and text[:4] != "not "
        has_words = getattr(statement, "msg", None) is not None
        lines = statement.lineno, statement.end_lineno or statement.lineno
        comparisons.append(Comparison(*lines, text, operands, is_equality, has_words, is_last))
    return comparisons


def _comparing(test: ast.expr) -> Iterator[ast.Compare | ast.Call]:
    """Look through `not`, `and`, `all(...)` and `(...).all()`."""
    match test:
        case ast.BoolOp(values=values):
            for value in values:
                yield from _comparing(value)
        case ast.UnaryOp(ast.Not(), inner) | ast.Call(ast.Attribute(inner, "all" | "any"), []):
            yield from _comparing(inner)
        case ast.Call(args=[ast.Compare() | ast.Call() as inner, *_]) if _called(test) in _ON_TRUTH:
            yield from _comparing(inner)
        case ast.Compare() | ast.Call():
            yield test


def _operands(
    holder: ast.Compare | ast.Call,
) -> Iterator[tuple[ast.expr, Callable[[ast.expr], None]]]:
    """Yield each with a function that puts another expression in its place."""
    if isinstance(holder, ast.Compare):
        yield holder.left, lambda new: setattr(holder, "left", new)
    elif isinstance(method := holder.func, ast.Attribute) and method.attr == "equals":
        yield method.value, lambda new: setattr(method, "value", new)
    values = holder.comparators if isinstance(holder, ast.Compare) else holder.args
    for at, value in enumerate(values):
        if not isinstance(value, ast.Starred | ast.GeneratorExp | ast.Lambda):
            yield value, lambda new, at=at: values.__setitem__(at, new)  # type: ignore[misc]


def _is_equality(holder: ast.Compare | ast.Call) -> bool:
    if isinstance(holder, ast.Compare):
        return [type(each) for each in holder.ops] == [ast.Eq]
    return bool(_SAYS_EQUAL.match(_called(holder)))


def _called(node: ast.expr) -> str:
    return last_name(node.func) if isinstance(node, ast.Call) else ""
