"""Edits that may mend one statement of a student's, with what their own function holds."""

import ast
import builtins
import textwrap
from collections.abc import Collection, Iterator
from difflib import get_close_matches
from itertools import combinations

from grader.feedback.edits.editable import Editable
from grader.feedback.edits.slips import edits_of
from grader.feedback.edits.source_text import Slip, SourceText, TextEdit
from grader.syntax import names_in, names_in_order

_EMPTY = "[]", "()", "''", '""', "{}", "None", "False", "0", "list()", "tuple()"
_NOT_SYMMETRIC = ast.Sub, ast.Div, ast.FloorDiv, ast.Mod, ast.Pow, ast.MatMult, ast.Add
_IN_PLACE = {
    *("add", "append", "clear", "discard", "extend", "fill", "heapify", "heappush", "insert"),
    *("pop", "remove", "resize", "reverse", "setdefault", "shuffle", "sort", "update"),
}


def small_edits(function: Editable, node: ast.AST, known: Collection[str]) -> Iterator[TextEdit]:
    """Yield edits that change, move or remove what is there. `known` are the global names."""
    text = function.source
    yield from edits_of(text, node)
    if isinstance(node, ast.stmt) and node is not function.node:
        yield from _of_statement(text, node)
        yield from _fresh_starts(text, node)
    elif isinstance(node, ast.Name):
        yield from _other_names(function, node, known)
    elif isinstance(node, ast.expr):
        yield from _simpler(text, node)
        yield from _reordered(text, node)
        yield from _mistaken_idioms(function, node)


def block_of(text: SourceText, statement: ast.stmt) -> list[ast.stmt]:
    parent = text.parents[statement]
    blocks = (getattr(parent, field, []) for field in ("body", "orelse", "finalbody"))
    return next(block for block in blocks if statement in block)


def inserted_after(
    text: SourceText, statement: ast.stmt, new: str, slip: Slip
) -> Iterator[TextEdit]:
    if (indent := text.indent(statement)) is not None and statement.end_lineno:
        end = text.line_end(statement.end_lineno)
        lines = "".join(f"\n{indent}{line}" for line in new.split("\n"))
        yield TextEdit(end, end, lines, statement.end_lineno, slip)


def inserted_before(
    text: SourceText, statement: ast.stmt, new: str, slip: Slip
) -> Iterator[TextEdit]:
    if (indent := text.indent(statement)) is not None:
        start = text.line_start(statement.lineno)
        lines = "".join(f"{indent}{line}\n" for line in new.split("\n"))
        yield TextEdit(start, start, lines, statement.lineno, slip)


def _of_statement(text: SourceText, statement: ast.stmt) -> Iterator[TextEdit]:
    if not isinstance(statement, ast.For | ast.While | ast.If | ast.Try | ast.With):
        yield text.replace(statement, "pass", Slip.EXTRA_STEP)
    match statement:
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            yield text.replace(statement, f"{text.of(left)} = {text.of(right)}", Slip.OPERATOR)
        case ast.Expr(ast.Call(ast.Name("print"), [value])):
            yield text.replace(statement, f"return {text.of(value)}", Slip.MISSING_RETURN)
        case ast.Expr(value):
            yield text.replace(statement, f"return {text.of(value)}", Slip.LOST_RESULT)
            for name in names_in_order(value):
                yield text.replace(statement, f"{name} = {text.of(value)}", Slip.LOST_RESULT)
        case ast.Assign([target], value):
            yield text.replace(statement, f"{text.of(target)} += {text.of(value)}", Slip.OPERATOR)
            if isinstance(value, ast.Call) and _works_in_place(value):
                yield text.replace(statement, text.of(value), Slip.NONE_KEPT)
        case ast.Return(ast.Call(ast.Attribute(ast.Name(name))) as call):
            yield text.replace(statement, f"{text.of(call)}; return {name}", Slip.NONE_KEPT)
        case ast.AugAssign(target, ast.Add(), value):
            new = f"{text.of(target)}.append({text.of(value)})"
            yield text.replace(statement, new, Slip.TYPE)
        case ast.If(test):
            start = text.start(statement)
            word = "elif" if text.between(start, start + 4) == "elif" else "if"
            for other in {"if": ["elif", "while"], "elif": ["if"]}[word]:
                yield TextEdit(start, start + len(word), other, statement.lineno, Slip.CONDITION)
            yield text.replace(test, f"not {text.operand(test)}", Slip.CONDITION)


def _works_in_place(call: ast.Call) -> bool:
    method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
    return method in _IN_PLACE or any(each.arg == "inplace" for each in call.keywords)


def moves(text: SourceText, statement: ast.stmt) -> Iterator[TextEdit]:
    """Move a statement out of the blocks that it ends, into the one before it, or up by one."""
    block, indent = block_of(text, statement), text.indent(statement)
    if indent is None or text.of(statement).startswith("elif"):
        return
    start, end, line = text.line_start(statement.lineno), text.end(statement), statement.lineno

    def beside(other: ast.stmt) -> str:
        return textwrap.indent(textwrap.dedent(text.between(start, end)), text.indent(other) or "")

    outer: ast.AST = statement
    while isinstance(outer := text.parents[outer], ast.For | ast.While | ast.If | ast.With):
        if outer.end_lineno == statement.end_lineno:
            kept = f"{indent}pass\n" if len(block) == 1 else ""
            yield TextEdit(start, end, kept + beside(outer), line, Slip.INDENTATION)
    if position := block.index(statement):
        before = block[position - 1]
        if isinstance(before, ast.For | ast.While | ast.If):
            new = beside((before.orelse or before.body)[-1])
            yield TextEdit(start, end, new, line, Slip.INDENTATION)
        new = f"{text.of(statement)}\n{indent}{text.of(before)}"
        yield TextEdit(text.start(before), end, new, line, Slip.ORDER)
    elif isinstance(loop := text.parents[statement], ast.For | ast.While) and len(block) > 1:
        heading = text.between(text.start(loop), start).rstrip()
        new = f"{beside(loop).lstrip()}\n{text.indent(loop)}{heading}"
        yield TextEdit(text.start(loop), end, new, line, Slip.INDENTATION)


def _fresh_starts(text: SourceText, loop: ast.stmt) -> Iterator[TextEdit]:
    """Repeat on each turn what is done just once, before the loop."""
    if not isinstance(loop, ast.For | ast.While):
        return
    block, used = block_of(text, loop), names_in(*loop.body)
    for earlier in block[: block.index(loop)]:
        match earlier:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
                pairs = list(zip(targets, values, strict=False))
            case ast.Assign([target], value):
                pairs = [(target, value)]
            case _:
                continue
        for target, value in pairs:
            if names_in(target) <= used:
                new = f"{text.of(target)} = {text.operand(value)}"
                yield from inserted_before(text, loop.body[0], new, Slip.CARRIED_OVER)


def _other_names(function: Editable, name: ast.Name, known: Collection[str]) -> Iterator[TextEdit]:
    text, others = function.source, function.variables
    if name.id not in others:
        if name.id in known or name.id in vars(builtins):
            return
        others = [*get_close_matches(name.id, [*known, *vars(builtins)], 2), *others]
    elif isinstance(name.ctx, ast.Store):
        if isinstance(text.parents[name], ast.For | ast.Tuple):
            return
        # To overwrite an argument would only make up for a later line that reads the wrong name.
        others = [other for other in others if other not in function.parameters]
    # In a test, another name may pass just because the test is then always true.
    slip = Slip.CONDITION if name.id in others and _is_tested(text, name) else Slip.NAME
    yield from (text.replace(name, other, slip) for other in others if other != name.id)
    if "self" in others and name.id in function.words:
        yield text.replace(name, f"self.{name.id}", Slip.NAME)


def _is_tested(text: SourceText, node: ast.AST) -> bool:
    """Say whether the node is part of the condition of an `if` or a `while`."""
    parent = text.parents[node]
    if node is getattr(parent, "test", None) or node in getattr(parent, "ifs", ()):
        return True
    return isinstance(parent, ast.expr) and _is_tested(text, parent)


def _simpler(text: SourceText, node: ast.expr) -> Iterator[TextEdit]:
    """Yield edits that drop a part of an expression, or one end of a slice."""
    match node:
        case ast.BinOp(left, operator, right):
            is_one = isinstance(operator, ast.Add | ast.Sub) and text.of(right) == "1"
            for kept in left, right:
                slip = Slip.OFF_BY_ONE if is_one and kept is left else Slip.EXTRA_STEP
                yield text.replace(node, text.operand(kept), slip)
        case ast.BoolOp(operator, values):
            joiner = " and " if isinstance(operator, ast.And) else " or "
            for dropped in values:
                rest = joiner.join(text.operand(each) for each in values if each is not dropped)
                yield text.replace(node, rest, Slip.CONDITION)
        case ast.IfExp(_, first, second):
            for kept in first, second:
                yield text.replace(node, text.operand(kept), Slip.CONDITION)
        case ast.Subscript(owner) if isinstance(node.ctx, ast.Load):
            yield text.replace(node, text.operand(owner), Slip.INDEX)
            yield text.replace(node, text.operand(node.slice), Slip.INDEX)
        case ast.List([item]) | ast.Tuple([item]):
            yield text.replace(node, text.operand(item), Slip.TYPE)
        case ast.Slice(lower, upper, step):
            for part in filter(None, (lower, upper, step)):
                yield text.replace(part, "", Slip.INDEX)
            if not lower:
                yield text.replace(node, f"1{text.of(node)}", Slip.INDEX)
            if not (upper or step):
                yield text.replace(node, f"{text.of(node)}-1", Slip.INDEX)


def _reordered(text: SourceText, node: ast.expr) -> Iterator[TextEdit]:
    match node:
        case ast.BinOp(left, operator, right) if isinstance(operator, _NOT_SYMMETRIC):
            parts = [left, right]
        case ast.Call(args=parts) | ast.Tuple(parts) | ast.List(parts) if len(parts) <= 4:
            pass
        case ast.IfExp(_, first, second) | ast.Subscript(ast.Subscript(_, first), second):
            parts = [first, second]
        case _:
            return
    for a, b in combinations(parts, 2):
        new = text.of(b) + text.between(text.end(a), text.start(b)) + text.of(a)
        yield TextEdit(text.start(a), text.end(b), new, a.lineno, Slip.ORDER)


def _mistaken_idioms(function: Editable, node: ast.expr) -> Iterator[TextEdit]:
    text = function.source
    match node:
        case ast.Compare(left, [ast.Eq() | ast.Is() | ast.NotEq() as sign], [right]):
            if text.of(right) in _EMPTY:  # It is equal only to an empty one of its own type.
                test = "!=" if isinstance(sign, ast.NotEq) else "=="
                yield text.replace(node, f"len({text.of(left)}) {test} 0", Slip.CONDITION)
        case ast.Constant(int() | float()) if _is_a_starting_value(text, node):
            for new in "float('inf')", "float('-inf')":
                yield text.replace(node, new, Slip.CONSTANT)
        case ast.Call(ast.Name("len"), [_]) if isinstance(text.parents[node], ast.BinOp):
            yield from (text.replace(node, name, Slip.VALUE) for name in function.parameters)
        case ast.BinOp(ast.List([item]), ast.Mult(), count):
            new = f"[{text.of(item)} for _ in range({text.of(count)})]"
            yield text.replace(node, new, Slip.SHARED_VALUE)
        case ast.BinOp(ast.BinOp(a, _, b) as inner, _, c):  # Brackets that are missing.
            first, second = (text.between(text.end(x), text.start(y)) for x, y in ((a, b), (b, c)))
            new = f"{text.of(a)}{first}({text.of(b)}{second}{text.of(c)})"
            if text.start(inner) == text.start(node):
                yield text.replace(node, new, Slip.BRACKETS)
        case ast.Call(ast.Name(outer), [ast.Call(ast.Name(inside), [value])]):
            yield text.replace(node, f"{inside}({outer}({text.of(value)}))", Slip.ORDER)
        case ast.Call(called, [index], []) if text.of(called) in function.variables:
            yield text.replace(node, f"{text.of(called)}[{text.of(index)}]", Slip.BRACKETS)
        case ast.Subscript(ast.Attribute() as called, index):
            yield text.replace(node, f"{text.of(called)}({text.of(index)})", Slip.BRACKETS)
        case ast.Attribute(ctx=ast.Load()) if getattr(text.parents[node], "func", None) is not node:
            yield text.replace(node, f"{text.of(node)}()", Slip.BRACKETS)
    if isinstance(node, ast.BinOp) and isinstance(node.right, ast.BinOp):
        start, end = text.start(node), text.end(node.right.left)
        new = f"({text.between(start, end)})"
        yield TextEdit(start, end, new, node.lineno, Slip.BRACKETS)


def _is_a_starting_value(text: SourceText, node: ast.AST) -> bool:
    parent = text.parents[node]
    if isinstance(parent, ast.Tuple | ast.UnaryOp):
        return _is_a_starting_value(text, parent)
    return isinstance(parent, ast.Assign)
