"""Telling code that was left as the template had it from an answer, by its syntax."""

import ast
import hashlib

_METHOD_DECORATORS = "staticmethod", "classmethod", "property"


def is_blank(node: ast.stmt) -> bool:
    """Nothing with a decorator or a base class is: those may do the work."""
    match node:
        case ast.FunctionDef(body=body, decorator_list=decorators):
            is_plain = all(getattr(each, "id", "") in _METHOD_DECORATORS for each in decorators)
            return is_plain and all(map(is_blank, body))
        case ast.ClassDef(body=body, decorator_list=[], bases=[] | [ast.Name("object")]):
            return not node.keywords and all(map(is_blank, body))
        case ast.Assign(value=value) | ast.AnnAssign(value=value) | ast.Return(value):
            return _is_nothing(value)
    return _is_filler(node)


def essence(node: ast.AST) -> str:
    """Return a digest that comments, docstrings, layout and fillers such as `pass` do not move."""
    try:
        return hashlib.sha256(ascii(_without_fillers(node)).encode()).hexdigest()[:16]
    except (RecursionError, ValueError):  # No template is nested so deep, or has such a number.
        return ""


def _without_fillers(part: object) -> object:
    """Return a syntax tree as nested lists."""
    if isinstance(part, ast.AST):
        fields = (getattr(part, name, None) for name in part._fields)
        return [type(part).__name__, *map(_without_fillers, fields)]
    if isinstance(part, list):
        return [_without_fillers(each) for each in part if not _is_filler(each)]
    return part


def _is_filler(node: object) -> bool:
    match node:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def _is_nothing(value: ast.expr | None) -> bool:
    if isinstance(value, ast.Dict):  # The template's blank for a matching question.
        return bool(value.values) and all(map(_is_nothing, value.values))
    return value is None or (isinstance(value, ast.Constant) and value.value in (None, ...))
