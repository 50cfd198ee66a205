"""The small edits that turn right code into a common slip, or a slip back into right code."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from grader.feedback.edits.source_text import Slip, SourceText, TextEdit
from grader.syntax import last_name

# Each operator's text, then what it is mistaken for. The first of those is the likeliest.
_OPERATORS: dict[type[ast.AST], tuple[str, ...]] = {
    ast.Add: ("+", "-", "*"),
    ast.Sub: ("-", "+"),
    ast.Mult: ("*", "/", "+", "**", "@"),
    ast.Div: ("/", "*", "//"),
    ast.FloorDiv: ("//", "/", "%"),
    ast.Mod: ("%", "//"),
    ast.Pow: ("**", "*"),
    ast.MatMult: ("@", "*"),
    ast.BitAnd: ("&", "|"),
    ast.BitOr: ("|", "&"),
    ast.BitXor: ("^", "&", "**"),
    ast.LShift: ("<<", ">>"),
    ast.RShift: (">>", "<<"),
    ast.And: ("and", "or"),
    ast.Or: ("or", "and"),
    ast.Lt: ("<", "<=", ">", ">=", "!=", "=="),
    ast.LtE: ("<=", "<", ">=", ">", "=="),
    ast.Gt: (">", ">=", "<", "<=", "!=", "=="),
    ast.GtE: (">=", ">", "<=", "<", "=="),
    ast.Eq: ("==", "!=", "<=", ">=", "<", ">", "in"),
    ast.NotEq: ("!=", "==", "<", ">", "not in"),
    ast.Is: ("is", "is not", "=="),
    ast.IsNot: ("is not", "is", "!="),
    ast.In: ("in", "not in", "=="),
    ast.NotIn: ("not in", "in", "!="),
}
# Functions and methods that are taken for one another. The first two of each are opposites.
_FAMILIES = [
    ("min", "max", "argmin", "minimum"),
    ("max", "min", "argmax", "maximum", "sum"),
    ("argmin", "argmax", "min", "idxmin"),
    ("argmax", "argmin", "max", "idxmax"),
    ("idxmin", "idxmax"),
    ("minimum", "maximum"),
    ("sum", "mean", "len", "prod", "cumsum"),
    ("median", "mean"),
    ("any", "all"),
    ("floor", "ceil", "round", "int"),
    ("log", "log2", "log10", "log1p", "exp"),
    ("std", "var"),
    ("zeros", "ones", "empty"),
    ("zeros_like", "ones_like", "empty_like"),
    ("sort", "argsort"),
    ("append", "extend", "add"),
    ("lower", "upper"),
    ("lstrip", "rstrip", "strip"),
    ("find", "rfind"),
    ("startswith", "endswith"),
    ("keys", "values", "items"),
    ("vstack", "hstack", "concatenate"),
    ("dot", "outer", "multiply"),
    ("union", "intersection", "difference"),
    ("loc", "iloc"),
]
_ALSO_CONFUSED = [("pop", "remove"), ("index", "count"), ("sorted", "reversed"), ("int", "float")]
# A right answer often does without these, or differs only in its type.
_CONVERSIONS = {"int", "float", "bool", "str", "list", "tuple", "dict", "array", "asarray", "iter"}
_STEPS = {"abs", "absolute", "sqrt", "exp", "log", "log2", "square", "round", "set", "unique"}
_STEPS |= {"sorted", "reversed"}


def edits_of(text: SourceText, node: ast.AST) -> Iterator[TextEdit]:
    """Yield edits of this node alone."""
    match node:
        case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
            yield from _operator(text, left, operator, right, Slip.OPERATOR)
            if isinstance(node, ast.AugAssign):
                new = f"{text.of(left)} = {text.of(right)}"
                edit = text.replace(node, new, Slip.OPERATOR)
                yield edit._replace(left_out="+=", may_offset=True, is_likely=True)
        case ast.BoolOp(joiner, [first, second, *_]):
            yield from _operator(text, first, joiner, second, Slip.CONDITION)
        case ast.Compare(left, comparisons, others):
            for a, comparison, b in zip([left, *others], comparisons, others, strict=False):
                yield from _operator(text, a, comparison, b, Slip.COMPARISON)
        case ast.UnaryOp(operator, operand):
            slip = Slip.CONDITION if isinstance(operator, ast.Not) else Slip.OPERATOR
            edit = text.replace(node, text.operand(operand), slip)
            yield edit._replace(may_offset=not isinstance(operand, ast.Constant), is_likely=True)
        case ast.Constant(value):
            for rank, other in enumerate(_other_constants(value)):
                edit = text.replace(node, repr(other), Slip.CONSTANT)
                yield edit._replace(may_offset=repr(other) == f"-{value!r}", is_likely=rank == 0)
        case ast.Break() | ast.Continue():
            new = "continue" if isinstance(node, ast.Break) else "break"
            edit = text.replace(node, new, Slip.FLOW)
            yield edit._replace(is_likely=True)
        case ast.Attribute(owner, "T"):
            edit = text.replace(node, text.operand(owner), Slip.TYPE)
            yield edit._replace(left_out=".T", is_likely=True)
        case ast.Attribute(_, "loc" | "iloc"):
            yield from (edit._replace(is_likely=False) for edit in _relatives(text, node))
        case ast.Call(function):
            yield from _relatives(text, function)
            yield from _without_the_call(text, node)
            yield from _without_an_argument(text, node)


def _operator(
    text: SourceText, left: ast.AST, operator: ast.AST, right: Any, slip: Slip
) -> Iterator[TextEdit]:
    old, *others = _OPERATORS[type(operator)]
    gap = text.between(text.end(left), text.start(right))
    pattern = r"\s+".join(map(re.escape, old.split()))
    # Only brackets, spaces and comments can stand before it.
    if found := re.match(rf"(?:[\s)\\]|#.*\n)*({pattern})", gap):
        start = text.end(left) + len(gap[: found.start(1)].encode())
        line = right.lineno - gap.count("\n", found.start(1))
        for new in others:
            spaced = f" {new} " if new.endswith("in") and gap == old else new
            edit = TextEdit(start, start + len(found[1]), spaced, line, slip)
            yield edit._replace(is_likely=new == others[0])


def _other_constants(value: object) -> list[object]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        others = dict.fromkeys([value + 1, value - 1, 0, 1, 2, -value])
        return [other for other in others if other != value]
    return []


def _relatives(text: SourceText, function: ast.expr) -> Iterator[TextEdit]:
    old = last_name(function)
    opposites = {other for family in _FAMILIES if old in family[:2] for other in family[:2]}
    others = [other for family in _FAMILIES + _ALSO_CONFUSED if old in family for other in family]
    end, line = text.end(function), function.end_lineno or function.lineno
    for new in dict.fromkeys(others):
        if new != old:
            edit = TextEdit(end - len(old), end, new, line, Slip.CALL)
            yield edit._replace(is_likely=new in opposites)


def _without_the_call(text: SourceText, call: ast.Call) -> Iterator[TextEdit]:
    name = last_name(call.func)
    slip = Slip.TYPE if name in _CONVERSIONS else Slip.EXTRA_STEP
    kept = call.args[:1]
    if isinstance(call.func, ast.Attribute):
        kept.append(call.func.value)
    for inner in kept:
        edit = text.replace(call, text.operand(inner), slip)
        yield edit._replace(left_out=name, is_likely=name in _STEPS and inner is kept[0])


def _without_an_argument(text: SourceText, call: ast.Call) -> Iterator[TextEdit]:
    arguments: list[Any] = sorted([*call.args, *call.keywords], key=text.start)
    for argument in arguments:
        keyword = getattr(argument, "arg", None)
        is_keyword = isinstance(argument, ast.keyword)
        may_be_optional = is_keyword or len(arguments) > 1 or isinstance(argument, ast.Constant)
        if not may_be_optional or argument not in text.parents:
            continue
        is_last_of_several = len(arguments) > 1 and argument is arguments[-1]
        rest = ", ".join(text.of(other) for other in arguments if other is not argument)
        new = f"{text.of(call.func)}({rest})"
        yield text.replace(call, new, Slip.ARGUMENT)._replace(
            line=argument.lineno,
            left_out=keyword or text.of(argument),
            is_likely=(is_keyword or is_last_of_several) and keyword != "dtype",
        )
