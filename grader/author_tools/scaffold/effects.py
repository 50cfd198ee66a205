"""What a statement of an instructor's solution uses and changes, as its text shows."""

import ast
import re
from collections.abc import Mapping
from typing import TypeGuard

from grader.syntax import Definition, free_names, is_import, names_in, owner_of, words_in

_CHANCE = "<chance>"  # Stands for the state of the global random generators.
_DRAWING = {"random", "rand", "randn", "randperm", "sample", "train_test_split"}
_ALTERING = re.compile(
    r"add|append|clear|discard|extend|fill|fit|insert|load_state_dict|pop|remove|reverse|setdefault"
    r"|sort|update|\w+[a-z]_"  # PyTorch's end in an underscore.
)


def is_main_block(node: ast.stmt) -> TypeGuard[ast.If]:
    return isinstance(node, ast.If) and "__name__" in names_in(node.test)


def used_by(node: ast.stmt) -> set[str]:
    runs_now = not (isinstance(node, Definition) or is_import(node))
    return free_names(node) | ({_CHANCE} if runs_now and words_in(node) & _DRAWING else set())


def changed_by(node: ast.AST) -> set[str]:
    """Return the names that a statement binds, or whose values it may alter."""
    match node:
        case ast.FunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.ImportFrom(module="__future__"):
            return {"*"}
        case ast.alias():
            return {node.asname or node.name.partition(".")[0]}
        case ast.If() if is_main_block(node):
            return set()
        case ast.Name(ctx=ast.Store()):
            return {node.id}
        case ast.Subscript() | ast.Attribute() if not isinstance(node.ctx, ast.Load):
            return names_in(node.value)
        case ast.Expr(ast.Call(ast.Attribute(_, "shuffle" | "fill_diagonal"), [altered, *_])):
            return names_in(altered)
        case ast.Expr(ast.Call(ast.Attribute(owner, method), _, named)) if _alters(method, named):
            return {base.id} if isinstance(base := owner_of(owner), ast.Name) else set()
        case ast.comprehension():
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in changed_by(child)}


def changed_inside(function: ast.FunctionDef) -> set[str]:
    return {name for statement in function.body for name in changed_by(statement)}


def changed_by_call(node: ast.stmt, definitions: Mapping[str, Definition]) -> set[str]:
    """Return what a call that is made for its effect alters, if it seeds or is the file's own."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(attr="seed" | "manual_seed"))):
            return {_CHANCE}
        case ast.Expr(ast.Call(ast.Name(name), given)):
            if isinstance(function := definitions.get(name), ast.FunctionDef):
                return _changed_through(function, given)
    return set()


def _changed_through(function: ast.FunctionDef, given: list[ast.expr]) -> set[str]:
    changed = changed_inside(function)
    plain = (each.targets for each in ast.walk(function) if isinstance(each, ast.Assign))
    rebound = {each.id for targets in plain for each in targets if isinstance(each, ast.Name)}
    pairs = zip(function.args.args, given, strict=False)
    altered = [value for parameter, value in pairs if parameter.arg in changed - rebound]
    return names_in(*altered) | (changed & free_names(function))


def _alters(method: str, keywords: list[ast.keyword]) -> bool:
    return bool(_ALTERING.fullmatch(method)) or any(each.arg == "inplace" for each in keywords)
