"""Telling a blank that was left as the template had it from an answer."""

import ast
from types import FunctionType

from grader.runner.statements import Statement

_METHOD_DECORATORS = "staticmethod", "classmethod", "property"


def is_stub(statement: Statement, value: object) -> bool:
    """Return whether the statement is a blank, and no later code has filled in what it made."""
    if statement.node is None or not is_blank(statement.node):
        return False
    if isinstance(value, type):
        members = [member for name, member in vars(value).items() if name != "__annotate_func__"]
        return all(_is_written_in(statement, member) for member in members)
    return _is_written_in(statement, value)


def is_blank(node: ast.stmt) -> bool:
    """Nothing with a decorator or a base class is: those may do the work."""
    match node:
        case ast.FunctionDef(body=body, decorator_list=decorators):
            is_plain = all(getattr(each, "id", "") in _METHOD_DECORATORS for each in decorators)
            return is_plain and all(map(is_blank, body))
        case ast.ClassDef(body=body, decorator_list=[], bases=[], keywords=[]):
            return all(map(is_blank, body))
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Assign(value=ast.Constant(value)) | ast.AnnAssign(value=ast.Constant(value)):
            return value is None or value is ...
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def _is_written_in(statement: Statement, member: object) -> bool:
    if isinstance(member, property):
        member = member.fget
    elif isinstance(member, staticmethod | classmethod):
        member = member.__func__
    if not isinstance(member, FunctionType):
        return not callable(member)
    code = member.__code__
    lines = range(statement.first_line, statement.last_line + 1)
    return code.co_filename == statement.file and code.co_firstlineno in lines
