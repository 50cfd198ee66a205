"""The small edits that turn right code into a common slip, or a slip back into right code."""

import ast
import re
import warnings
from collections.abc import Callable, Iterator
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


def mutants(source: str, on_line: Callable[[int], bool] = bool) -> Iterator[tuple[TextEdit, str]]:
    """Yield each likely slip in a module or a function, with the whole text that it gives."""
    text, seen = SourceText(source), {source}
    for node in text.nodes:
        for edit in edits_of(text, node, likeliest=True):
            if not on_line(edit.line):
                continue
            if (changed := text.edited(edit)) not in seen and _compiles(changed):
                seen.add(changed)
                yield edit, changed


def edits_of(text: SourceText, node: ast.AST, *, likeliest: bool = False) -> Iterator[TextEdit]:
    """Yield edits of this node alone. The `likeliest` seldom leave right code right."""
    match node:
        case ast.BinOp(left, operator, right) | ast.AugAssign(left, operator, right):
            yield from _operator(text, left, operator, right, Slip.OPERATOR, likeliest)
            if isinstance(node, ast.AugAssign):
                new = f"{text.of(left)} = {text.of(right)}"
                edit = text.replace(node, new, Slip.OPERATOR, "`=` in place of an update")
                yield edit._replace(left_out="+=", may_offset=True)
        case ast.BoolOp(joiner, [first, second, *_]):
            yield from _operator(text, first, joiner, second, Slip.CONDITION, likeliest)
        case ast.Compare(left, comparisons, others):
            for a, comparison, b in zip([left, *others], comparisons, others, strict=False):
                yield from _operator(text, a, comparison, b, Slip.COMPARISON, likeliest)
        case ast.UnaryOp(operator, operand):
            slip = Slip.CONDITION if isinstance(operator, ast.Not) else Slip.OPERATOR
            sign = "not" if isinstance(operator, ast.Not) else text.of(node)[0]
            edit = text.replace(node, text.operand(operand), slip, f"without a `{sign}`")
            yield edit._replace(may_offset=not isinstance(operand, ast.Constant))
        case ast.Constant(str(word)) if likeliest and word.isidentifier():
            new = text.of(node).replace(word, f"XX{word}XX")
            yield text.replace(node, new, Slip.CONSTANT, f"another word in place of {word!r}")
        # If no case catches this mutant, no case checks the branch at all.
        case ast.Assign(value=result) | ast.Return(ast.expr() as result) if likeliest:
            if isinstance(text.parents[node], ast.If | ast.ExceptHandler):
                yield text.replace(result, "None", Slip.VALUE, "None in place of a value")
        case ast.Constant(value):
            for other in _other_constants(value)[: 1 if likeliest else None]:
                edit = text.replace(node, repr(other), Slip.CONSTANT, _instead(other, value))
                yield edit._replace(may_offset=repr(other) == f"-{value!r}")
        case ast.Break():
            yield text.replace(node, "continue", Slip.FLOW, _instead("continue", "break"))
        case ast.Continue():
            yield text.replace(node, "break", Slip.FLOW, _instead("break", "continue"))
        case ast.Attribute(owner, "T"):
            edit = text.replace(node, text.operand(owner), Slip.TYPE, "without a transpose")
            yield edit._replace(left_out=".T")
        case ast.Attribute(_, "loc" | "iloc") if not likeliest:
            yield from _relatives(text, node, likeliest)
        case ast.Call(function):
            yield from _relatives(text, function, likeliest)
            yield from _without_the_call(text, node, likeliest)
            yield from _without_an_argument(text, node, likeliest)


def _operator(
    text: SourceText, left: ast.AST, operator: ast.AST, right: Any, slip: Slip, likeliest: bool
) -> Iterator[TextEdit]:
    old, *others = _OPERATORS[type(operator)]
    gap = text.between(text.end(left), text.start(right))
    pattern = r"\s+".join(map(re.escape, old.split()))
    # Only brackets, spaces and comments can stand before it.
    if found := re.match(rf"(?:[\s)\\]|#.*\n)*({pattern})", gap):
        start = text.end(left) + len(gap[: found.start(1)].encode())
        line = right.lineno - gap.count("\n", found.start(1))
        for new in others[: 1 if likeliest else None]:
            spaced = f" {new} " if new.endswith("in") and gap == old else new
            yield TextEdit(start, start + len(found[1]), spaced, line, slip, _instead(new, old))


def _other_constants(value: object) -> list[object]:
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int | float):
        others = dict.fromkeys([value + 1, value - 1, 0, 1, 2, -value])
        return [other for other in others if other != value]
    return []


def _relatives(text: SourceText, function: ast.expr, likeliest: bool) -> Iterator[TextEdit]:
    old = last_name(function)
    if likeliest:
        others = [other for family in _FAMILIES if old in family[:2] for other in family[:2]]
    else:
        others = [o for family in _FAMILIES + _ALSO_CONFUSED if old in family for o in family]
    end, line = text.end(function), function.end_lineno or function.lineno
    for new in dict.fromkeys(others):
        if new != old:
            yield TextEdit(end - len(old), end, new, line, Slip.CALL, _instead(new, old))


def _without_the_call(text: SourceText, call: ast.Call, likeliest: bool) -> Iterator[TextEdit]:
    name = last_name(call.func)
    if likeliest and name not in _STEPS:
        return
    slip = Slip.TYPE if name in _CONVERSIONS else Slip.EXTRA_STEP
    kept = call.args[:1]
    if isinstance(call.func, ast.Attribute) and not (likeliest and kept):
        kept.append(call.func.value)
    for inner in kept:
        edit = text.replace(call, text.operand(inner), slip, f"without `{name}`")
        yield edit._replace(left_out=name)


def _without_an_argument(text: SourceText, call: ast.Call, likeliest: bool) -> Iterator[TextEdit]:
    arguments: list[Any] = sorted([*call.args, *call.keywords], key=text.start)
    for argument in arguments:
        is_keyword = isinstance(argument, ast.keyword)
        if argument not in text.parents or (likeliest and getattr(argument, "arg", "") == "dtype"):
            continue
        is_last_of_several = len(arguments) > 1 and argument is arguments[-1]
        may_be_optional = len(arguments) > 1 or isinstance(argument, ast.Constant)
        if is_keyword or (is_last_of_several if likeliest else may_be_optional):
            rest = ", ".join(text.of(other) for other in arguments if other is not argument)
            new, description = f"{text.of(call.func)}({rest})", f"without `{text.of(argument)}`"
            name = getattr(argument, "arg", None) or text.of(argument)
            edit = text.replace(call, new, Slip.ARGUMENT, description)
            yield edit._replace(line=argument.lineno, left_out=name)


def _instead(new: object, old: object) -> str:
    return f"`{new}` in place of `{old}`"


def _compiles(source: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<mutant>", "exec")
    except SyntaxError:
        return False
    return True
