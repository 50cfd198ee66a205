"""Questions about Python code that its text or its syntax tree answers. Nothing is run."""

import ast
import builtins
import inspect
import re
import textwrap
import warnings
from collections.abc import Callable, Collection, Iterator
from typing import Any

Definition = ast.FunctionDef | ast.ClassDef
AnyDefinition = Definition | ast.AsyncFunctionDef


def parse(source: str | bytes) -> ast.Module | None:
    """Return None for whatever is not Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def definitions_in(body: list[ast.stmt], prefix: str = "") -> Iterator[tuple[str, AnyDefinition]]:
    """Yield each function, class and method, with a path such as `Net.loss`."""
    for node in body:
        if isinstance(node, AnyDefinition):
            yield prefix + node.name, node
        if isinstance(node, ast.ClassDef):
            yield from definitions_in(node.body, f"{prefix}{node.name}.")


def top_level_definitions(source: str) -> set[str]:
    """Return the names of its functions and classes, at a glance and in spite of any errors."""
    return set(re.findall(r"(?m)^(?:async +def|def|class) +(\w+)", source))


def definition_of(function: Callable[..., Any]) -> tuple[ast.FunctionDef, str] | None:
    """Return a function's `def` and the text that it was parsed from, if it has one."""
    try:
        source = textwrap.dedent(inspect.getsource(function))
        node = ast.parse(source).body[0]
    except (OSError, TypeError, SyntaxError):
        return None
    is_lambda = function.__name__ == "<lambda>"
    return (node, source) if isinstance(node, ast.FunctionDef) and not is_lambda else None


def gives_a_result(function: ast.FunctionDef) -> bool:
    values = (n.value for n in ast.walk(function) if isinstance(n, ast.Return | ast.Yield))
    return any(value and ast.unparse(value) not in ("self", "None") for value in values)


def first_line_of(statement: ast.stmt) -> int:
    """Return the line on which it starts, which may be that of a decorator."""
    return min(each.lineno for each in (statement, *getattr(statement, "decorator_list", ())))


def lines_of(node: ast.stmt | ast.expr) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)


def indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def is_import(node: ast.AST | None) -> bool:
    return isinstance(node, ast.Import | ast.ImportFrom)


def modules_imported(*nodes: ast.AST) -> Iterator[tuple[str, list[str]]]:
    """Yield the module of each absolute import at any depth, with the names taken from it."""
    for node in (each for top in nodes for each in ast.walk(top)):
        match node:
            case ast.Import(aliases):
                yield from ((alias.name, []) for alias in aliases)
            case ast.ImportFrom(str(module), aliases, 0):
                yield module, [alias.name for alias in aliases]


def last_name(node: ast.AST | None) -> str:
    """Return `sum` for both `sum` and `np.sum`, and nothing for any other kind of node."""
    return str(getattr(node, "attr", None) or getattr(node, "id", ""))


def owner_of(node: ast.AST) -> ast.AST:
    """Return the `table` of `table["age"].values`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node


def names_in(*nodes: ast.AST) -> set[str]:
    return set(names_in_order(*nodes))


def names_in_order(*nodes: ast.AST) -> list[str]:
    """Return each name once, in an order that is the same in every process."""
    inside = (each for node in nodes for each in ast.walk(node))
    return list(dict.fromkeys(each.id for each in inside if isinstance(each, ast.Name)))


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


def free_names(node: ast.stmt) -> set[str]:
    """Return the names that a statement may take from its module."""
    if isinstance(node, ast.ClassDef):
        inside = (name for each in node.body for name in free_names(each))
        return {*inside, *names_in(*node.bases, *node.decorator_list)}
    if not isinstance(node, ast.FunctionDef):
        return names_in(node)
    header = node.args, *node.decorator_list, *filter(None, [node.returns])
    return (names_in(node) - local_names(node)) | names_in(*header)


def needs_only(source: str, known: Collection[str]) -> bool:
    """Tell whether `source` is Python that uses no other names than these and the built-in ones."""
    tree = parse(source)
    return tree is not None and names_in(tree) <= {*known, *vars(builtins)}
