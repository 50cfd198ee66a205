"""Cutting a suite's constants and fixtures down to the parts that its public tests read."""

import ast
from collections import defaultdict
from collections.abc import Container, Iterator
from typing import Any

from grader.syntax import last_name

_UNKNOWN = object()  # A key that only running the code would tell.
_Path = tuple[Any, ...]  # The keys that follow a name, as in `CASES["small"][:2]`.


class PartlyHidden(Exception):
    """Public tests read a part of this name, and it cannot be told which."""


def cut_to_what_is_read(nodes: list[ast.AST], used_by_hidden: Container[str]) -> bool:
    """Change the code, of which these are all the nodes. Return whether anything was cut."""
    parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
    holders = _holders(nodes, parents)
    reads: defaultdict[str, list[_Path]] = defaultdict(list)
    for node in nodes:
        is_read = isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
        if is_read and (path := _path_after(node, parents)) is not None:
            reads[last_name(node)].append(path)
    was_cut = False
    for name, statements in holders.items():
        if not reads[name]:
            unread = [each for each in statements if _sets_an_attribute(each)]
            for each in unread if name in used_by_hidden else ():
                was_cut |= _blank(each)
        elif all(reads[name]):
            try:
                for each in statements:
                    was_cut |= _cut_statement(each, reads[name], is_alone=len(statements) == 1)
            except PartlyHidden:
                if name in used_by_hidden:
                    raise PartlyHidden(name) from None
    return was_cut


def _holders(nodes: list[ast.AST], parents: dict[ast.AST, ast.AST]) -> dict[str, list[Any]]:
    """Return the statements that give each name its data: as a constant, attribute or result."""
    found: defaultdict[str, list[Any]] = defaultdict(list)
    for node in nodes:
        function = parents.get(node)
        while function and not isinstance(function, ast.FunctionDef):
            function = parents.get(function)
        match node:
            case ast.Return(ast.expr()) | ast.Yield(ast.expr()):
                if isinstance(function, ast.FunctionDef) and _holds_data(function):
                    found[function.name].append(node)
            case ast.Assign([target]) | ast.AnnAssign(target) | ast.AugAssign(target):
                if node.value and (function is None or _sets_an_attribute(node)):
                    whole = target.value if isinstance(target, ast.Subscript) else target
                    found[last_name(whole)].append(node)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)))) if function is None:
                found[name].append(node)  # Such as `CASES.append(case)`.
    return found


def _holds_data(function: ast.FunctionDef) -> bool:
    inside = (node for statement in function.body for node in ast.walk(statement))
    return any(isinstance(node, ast.List | ast.Tuple | ast.Dict) for node in inside)


def _sets_an_attribute(statement: ast.AST) -> bool:
    match statement:
        case ast.Assign([ast.Attribute(ast.Name("self" | "cls"))]):
            return True
    return False


def _path_after(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> _Path | None:
    """Return None for a use that reads no item."""
    match parent := parents.get(node):
        case ast.Subscript(value, key, ast.Load()) if value is node:
            return _key(key), *(_path_after(parent, parents) or ())
        case ast.Attribute(_, "get"):
            match call := parents.get(parent):
                case ast.Call(function, [key, *_]) if function is parent:
                    return _key(key), *(_path_after(call, parents) or ())
        case ast.Attribute(_, "items" | "values") | ast.Call(ast.Name("enumerate")):
            return _path_after(parent, parents)
        case ast.Call(function) if function is node:
            return _path_after(parent, parents)
        case ast.comprehension(iter=source, ifs=[_, *_]) if source is node:
            return (_UNKNOWN,)
        case ast.Call(function) if last_name(function) in ("filter", "islice", "sample"):
            return (_UNKNOWN,)
        case ast.Subscript(value) if value is node:
            return None
        case ast.Attribute(_, "append" | "extend" | "update"):
            return None
        case ast.Call(ast.Name("len")):
            return None if _is_in_a_slice(parent, parents) else ()
    return ()


def _is_in_a_slice(node: ast.AST | None, parents: dict[ast.AST, ast.AST]) -> bool:
    while node and not isinstance(node, ast.Slice):
        node = parents.get(node)
    return node is not None


def _key(node: ast.expr) -> Any:
    try:
        if isinstance(node, ast.Slice):
            ends = node.lower, node.upper, node.step
            return slice(*(end and ast.literal_eval(end) for end in ends))
        return ast.literal_eval(node)
    except ValueError:
        return _UNKNOWN


def _cut_statement(statement: Any, paths: list[_Path], *, is_alone: bool) -> bool:
    keys = [path[0] for path in paths]
    match statement:
        case ast.Assign([ast.Subscript(slice=key)]) if _UNKNOWN not in [*keys, _key(key)]:
            return _key(key) not in keys and _blank(statement)
    if not is_alone and not isinstance(statement.value, ast.Dict):
        raise PartlyHidden
    return _cut(statement.value, paths)


def _cut(value: ast.AST, paths: list[_Path]) -> bool:
    if not all(paths):
        return False
    if any(path[0] is _UNKNOWN for path in paths):
        raise PartlyHidden
    was_cut = False
    for items, place, rest in _items(value, paths):
        if rest:
            was_cut |= _cut(items[place], rest)
        elif not _is_blank(items[place]):
            items[place], was_cut = ast.Constant(...), True
    if isinstance(value, ast.Dict):
        kept = [(k, v) for k, v in zip(value.keys, value.values, strict=True) if not _is_blank(v)]
        value.keys, value.values = [k for k, _ in kept], [v for _, v in kept]
    return was_cut


def _items(value: ast.AST, paths: list[_Path]) -> Iterator[tuple[list[ast.expr], int, list[_Path]]]:
    """Yield the place of each item of a literal, with the paths that go on from it."""
    match value:
        case ast.Dict(keys, items) if all(key and _key(key) is not _UNKNOWN for key in keys):
            for place, key in enumerate(keys):
                yield items, place, [p[1:] for p in paths if key and p[0] == _key(key)]
        case ast.List(items) | ast.Tuple(items) if ast.Starred not in map(type, items):
            if not all(isinstance(path[0], int | slice) for path in paths):
                raise PartlyHidden
            places = range(len(items))
            for place in places:
                rest = [p[1:] for p in paths if p[0] in (place, place - len(items))]
                in_slices = [() for p in paths if isinstance(p[0], slice) and place in places[p[0]]]
                yield items, place, [*rest, *in_slices]
        case _:
            raise PartlyHidden


def _blank(statement: ast.Assign) -> bool:
    was_there, statement.value = not _is_blank(statement.value), ast.Constant(...)
    return was_there


def _is_blank(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and node.value is ...
