"""Edits that add to a student's statement, drawing on how right solutions are written."""

import ast
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from grader.feedback.edits.editable import Editable
from grader.feedback.edits.mending import block_of, inserted_after, inserted_before
from grader.feedback.edits.shapes import Role, Shapes, tokens
from grader.feedback.edits.source_text import Slip, TextEdit
from grader.syntax import last_name, names_in

_MOST_NEW_TOKENS = 7  # More than this is a rewrite, which could hide a bug on another line.
_LONGEST_NEW_STATEMENT = 10  # In tokens.
_PLAIN_ANSWERS = "0", "1", "[]", "()", "{}", "''", "None", "False", "True"
# Types come first: where `list` is enough, `sorted` passes too, but nothing needed sorting.
_WRAPPERS = dict.fromkeys(["list", "tuple", "int"], Slip.TYPE)
_WRAPPERS |= dict.fromkeys(["abs", "sorted", "len"], Slip.MISSING_STEP)
_ALONG_AN_AXIS = "axis=0", "axis=1", "keepdims=True"
_KEYWORDS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(["sorted", "sort"], ("reverse=True",)),
    **dict.fromkeys(["sum", "mean", "min", "max", "norm"], _ALONG_AN_AXIS),
    **dict.fromkeys(["argmin", "argmax", "any", "all"], _ALONG_AN_AXIS),
    **dict.fromkeys(["std", "var"], (*_ALONG_AN_AXIS, "ddof=0", "ddof=1")),
}
_SLIPS: dict[Role, Slip] = {"condition": Slip.CONDITION, "range": Slip.RANGE}


def additions(function: Editable, node: ast.AST, shapes: Shapes) -> Iterator[TextEdit]:
    """Yield edits that put something new into an expression."""
    text = function.source
    if isinstance(node, ast.Return) and node.value is None:
        for value in _answers(function, shapes):
            yield text.replace(node, f"return {value}", Slip.VALUE)
    if isinstance(node, ast.Assign | ast.AugAssign):
        yield from _other_updates(function, node, shapes)
    if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store):
        return
    if role := _role(function, node):
        yield from _reshaped(function, node, role, shapes)
    if isinstance(node, ast.Call):
        yield from _of_call(function, node, shapes)
    if isinstance(node, ast.Constant):
        others = [each for each in shapes.constants if each != repr(node.value)]
        yield from (text.replace(node, other, Slip.CONSTANT) for other in others)
    elif _is_a_value(function, node):
        yield from _wrapped(function, node, role, shapes)


def insertions(function: Editable, ran: list[ast.stmt], shapes: Shapes) -> Iterator[TextEdit]:
    """Yield edits that add a statement beside those that `ran`."""
    text, body = function.source, function.node.body
    last = next((statement for statement in reversed(body) if statement in ran), None)
    if last is body[-1] and not isinstance(last, ast.Return):
        for value in _answers(function, shapes):
            yield from inserted_after(text, body[-1], f"return {value}", Slip.MISSING_RETURN)
    for statement in ran:
        is_in_a_loop = isinstance(text.parents[statement], ast.For | ast.While)
        if is_in_a_loop and isinstance(statement, ast.If):
            yield from inserted_after(text, statement.body[-1], "break", Slip.FLOW)
        if isinstance(statement, ast.While):
            for name in function.variables_in(statement.test):
                for new in f"{name} += 1", f"{name} -= 1":
                    yield from inserted_after(text, statement.body[-1], new, Slip.MISSING_STEP)
    if last:
        for guard in _guards(function):
            yield from inserted_before(text, last, guard, Slip.MISSING_CASE)
    for statement in ran:
        yield from _borrowed_beside(function, statement, shapes)


def _borrowed_beside(function: Editable, statement: ast.stmt, shapes: Shapes) -> Iterator[TextEdit]:
    """Yield edits that put a right solution's guard or statement next to this one."""
    text, near = function.source, function.variables_in(statement)
    block = block_of(text, statement)

    def borrowed(role: Role) -> Iterator[str]:
        news = shapes.filled(role, function, near)
        return (n for n in news if len(tokens(n)) <= _LONGEST_NEW_STATEMENT and n not in text.text)

    for new in borrowed("guard"):
        yield from inserted_before(text, statement, new, Slip.MISSING_CASE)
    is_last = block[-1] is statement and not isinstance(statement, ast.Return)
    for new in (each for each in borrowed("statement") if not _recomputes(each, function)):
        if not _overrides(new, block[: block.index(statement)]):
            yield from inserted_before(text, statement, new, Slip.MISSING_STEP)
        if is_last and not _overrides(new, block):
            yield from inserted_after(text, statement, new, Slip.MISSING_STEP)


def _recomputes(new: str, function: Editable) -> bool:
    """Working a running total out in another way would hide a bug in the lines that update it."""
    targets, _, value = new.partition(" = ")
    totals = names_in(*(n.target for n in function.source.nodes if isinstance(n, ast.AugAssign)))
    read = set(tokens(value)).intersection(function.variables)
    return bool(read) and not (totals - read).isdisjoint(targets.split(", "))


def _overrides(new: str, before: list[ast.stmt]) -> bool:
    """Setting a variable again, before it is used, would hide a bug in the line that set it."""
    targets, is_assignment, value = new.partition(" = ")
    names = set(targets.split(", ")) - set(tokens(value)) if is_assignment else set()
    for statement in reversed(before):
        if isinstance(statement, ast.Assign) and names & names_in(*statement.targets):
            return True
        names -= names_in(statement)
    return False


def _other_updates(
    function: Editable, statement: ast.Assign | ast.AugAssign, shapes: Shapes
) -> Iterator[TextEdit]:
    """Where a statement adjusts a variable, adjust it as a right solution does."""
    text, near = function.source, function.variables_in(statement)
    if len(near) == 1:
        for new in shapes.filled("statement", function, near):
            if set(tokens(new)).intersection(function.variables) == set(near):
                yield text.replace(statement, new, Slip.VALUE)


def _role(function: Editable, node: ast.expr) -> Role | None:
    match function.source.parents[node]:
        case ast.If(test) | ast.While(test) | ast.IfExp(test) if test is node:
            return "condition"
        case ast.For(iter=values) | ast.comprehension(iter=values) if values is node:
            return "range"
        case ast.Return():
            return "returned"
        case ast.Assign() | ast.AugAssign():
            return "assigned"
    return None


def _reshaped(function: Editable, node: ast.expr, role: Role, shapes: Shapes) -> Iterator[TextEdit]:
    text, near = function.source, function.variables_in(node)
    old = Counter(tokens(text.of(node)))
    # Doing without something that earlier lines worked out would hide a bug in those lines.
    targets = (each.targets for each in text.nodes if isinstance(each, ast.Assign))
    needed = names_in(*chain.from_iterable(targets)).intersection(near) - {*function.parameters}
    is_one_liner = sum(isinstance(each, ast.stmt) for each in text.nodes) <= 2
    if role == "returned":
        news = _answers(function, shapes, near, whole=is_one_liner)
    else:
        news = shapes.filled(role, function, near)
    for new in news:
        words = Counter(tokens(new))
        if is_one_liner or (needed <= words.keys() and (words - old).total() <= _MOST_NEW_TOKENS):
            yield text.replace(node, new, _SLIPS.get(role, Slip.VALUE))


def _answers(
    function: Editable, shapes: Shapes, near: list[str] | None = None, *, whole: bool = False
) -> Iterator[str]:
    """Yield what a `return` might give. With `whole`, that includes whole solutions."""
    returned = (each.value for each in function.source.nodes if isinstance(each, ast.Return))
    yield from (function.source.of(value) for value in returned if value)
    for shape in shapes.by_role["returned"]:
        if whole or not shape.is_whole_answer:
            yield from shape.filled(function, near or [])
    yield from function.variables
    yield from _PLAIN_ANSWERS


def _guards(function: Editable) -> Iterator[str]:
    """Yield ways to deal first with an argument that is empty or zero."""
    for name in function.parameters:
        for test in f"len({name}) == 0", f"{name} == 0":
            for value in *_PLAIN_ANSWERS, *function.parameters:
                yield f"if {test}:\n    return {value}"


def _of_call(function: Editable, call: ast.Call, shapes: Shapes) -> Iterator[TextEdit]:
    text, name = function.source, last_name(call.func)
    called, positional = text.of(call.func), [text.of(each) for each in call.args]
    for new in *shapes.keywords.get(name, ()), *_KEYWORDS.get(name, ()):
        kept = [text.of(each) for each in call.keywords if not new.startswith(f"{each.arg}=")]
        yield text.replace(call, f"{called}({', '.join([*positional, *kept, new])})", Slip.ARGUMENT)
    if not call.keywords:  # An argument that has a default, and was not passed on.
        for new in function.parameters:
            yield text.replace(call, f"{called}({', '.join([*positional, new])})", Slip.ARGUMENT)
    if isinstance(call.func, ast.Attribute) and function.variables_in(call.func):
        owner = text.operand(call.func.value)
        yield from (text.replace(call.func, f"{owner}.{new}", Slip.CALL) for new in shapes.methods)
    elif len(call.args) == 1:
        yield from (text.replace(call.func, new, Slip.CALL) for new in shapes.functions)


def _wrapped(
    function: Editable, node: ast.expr, role: Role | None, shapes: Shapes
) -> Iterator[TextEdit]:
    text = function.source
    old, operand, parent = text.of(node), text.operand(node), text.parents[node]

    def offsetting(new: str, slip: Slip) -> TextEdit:
        return text.replace_loosely(node, new, slip)._replace(may_offset=True)

    if role != "range":
        yield from (offsetting(f"{operand} {sign} 1", Slip.OFF_BY_ONE) for sign in "+-")
    if role in ("assigned", "returned"):
        for name in function.parameters:
            yield offsetting(f"{operand} / len({name})", Slip.MISSING_STEP)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        new = f"({old} if {text.operand(node.right)} else 0.0)"
        yield text.replace(node, new, Slip.MISSING_CASE)
    if role == "range":
        for new in f"range(len({old}))", f"range({old})", f"enumerate({old})":
            yield text.replace(node, new, Slip.RANGE)
        yield offsetting(f"{operand}[::-1]", Slip.RANGE)
    if role == "range" or (isinstance(node, ast.Name) and node.id in function.parameters):
        yield from (text.replace(node, f"{operand}[{part}]", Slip.INDEX) for part in ("1:", ":-1"))
    if role in ("range", "assigned") and isinstance(node, ast.Name | ast.Attribute):
        yield text.replace(node, f"{old}.copy()", Slip.SHARED_VALUE)
    if isinstance(parent, ast.BinOp | ast.AugAssign) and isinstance(parent.op, ast.Add):
        yield from (text.replace(node, new, Slip.TYPE) for new in (f"[{old}]", f"({old},)"))
    if role or isinstance(parent, ast.Call | ast.BinOp):
        borrowed = {name: Slip.MISSING_STEP for name in shapes.functions if name not in _WRAPPERS}
        for name, slip in (_WRAPPERS | borrowed).items():
            yield text.replace(node, f"{name}({old})", slip)
        yield offsetting(f"-{operand}", Slip.OPERATOR)
        yield text.replace_loosely(node, f"{operand} ** 2", Slip.MISSING_STEP)
    if "np" in function.words or "shape" in function.words or "@" in text.text:
        yield offsetting(f"{operand}.T", Slip.TYPE)
        for new in f"{operand}[:, None]", f"np.asarray({old}, dtype=float)":
            yield text.replace(node, new, Slip.TYPE)


def _is_a_value(function: Editable, node: ast.expr) -> bool:
    """Say whether it is worked out from variables, and is neither a test nor a thing to call."""
    parent = function.source.parents[node]
    if isinstance(parent, ast.Expr | ast.Attribute) or getattr(parent, "func", None) is node:
        return False
    kinds = ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.ListComp
    is_indexed = isinstance(parent, ast.Subscript) and parent.value is node
    return isinstance(node, kinds) and not is_indexed and bool(function.variables_in(node))
