"""Questions about an instructor's code that its syntax answers."""

import ast
import builtins
import inspect
import textwrap
from collections.abc import Callable, Collection
from typing import Any

Definition = ast.FunctionDef | ast.ClassDef


def definition_of(function: Callable[..., Any]) -> tuple[ast.FunctionDef, str] | None:
    """Return a function's `def` and the text that it was parsed from, if it has one."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
        node = ast.parse(source).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    is_lambda = function.__name__ == "<lambda>"
    return (node, source) if isinstance(node, ast.FunctionDef) and not is_lambda else None


def names_in(*nodes: ast.AST) -> set[str]:
    return {each.id for node in nodes for each in ast.walk(node) if isinstance(each, ast.Name)}


def words_in(*nodes: ast.AST) -> set[str]:
    """Return the names and the attributes: a function of another module is reached as one."""
    inside = (each for node in nodes for each in ast.walk(node))
    return names_in(*nodes) | {each.attr for each in inside if isinstance(each, ast.Attribute)}


def defined_by(statement: ast.stmt) -> list[str]:
    """Return the names that a definition or an assignment binds."""
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            return [statement.name]
        case ast.Assign(targets=targets):
            return sorted(names_in(*targets))
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            return sorted(names_in(target))
    return []


def local_names(function: ast.FunctionDef) -> set[str]:
    nodes = list(ast.walk(function))
    local = {n.arg for n in nodes if isinstance(n, ast.arg)}
    local |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    return local - {name for n in nodes if isinstance(n, ast.Global) for name in n.names}


def needs_only(source: str, known: Collection[str]) -> bool:
    """Tell whether `source` is Python that uses no other names than these and the built-in ones."""
    try:
        return names_in(ast.parse(source)) <= {*known, *vars(builtins)}
    except SyntaxError:
        return False
