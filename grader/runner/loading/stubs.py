"""Whether a blank is still blank once the code has run: later code may have filled it in."""

import inspect
from types import FunctionType

from grader.runner.loading.statements import Statement


def is_stub(statement: Statement, value: object) -> bool:
    """Return whether the statement is a blank, and no later code has filled in what it made."""
    return statement.is_blank and is_as_written(statement, value)


def is_as_written(statement: Statement, value: object) -> bool:
    """Return whether all of the value's code is in the statement, and none was added later."""
    if isinstance(value, type):
        members = [member for name, member in vars(value).items() if name != "__annotate_func__"]
        return all(_is_written_in(statement, member) for member in members)
    return _is_written_in(statement, value)


def _is_written_in(statement: Statement, member: object) -> bool:
    if isinstance(member, property):
        member = member.fget
    elif isinstance(member, staticmethod | classmethod):
        member = member.__func__
    if not isinstance(member, FunctionType):
        return not callable(member)
    code = inspect.unwrap(member).__code__
    lines = range(statement.first_line, statement.last_line + 1)
    return code.co_filename == statement.file and code.co_firstlineno in lines
