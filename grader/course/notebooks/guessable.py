"""Telling a master's question that a student could answer by trying one value after another."""

import ast
import re

from grader.course.notebooks.master import MasterNotebook
from grader.course.notebooks.names import statements_in

_WORDS = re.compile(r"[\w .-]{0,40}")


def is_guessable(question: str, notebook: MasterNotebook) -> bool:
    """Say whether a hidden test checks an answer that is written out, such as `q1 = "c"`."""
    if not any(test.has_hidden_part for test in notebook.tests if test.question == question):
        return False
    cells = (notebook.cells[index] for index in notebook.answers_before(question)[-1:])
    lines = [each for cell in cells for each in statements_in(cell.source) if not _shows(each)]
    return bool(lines) and all(
        isinstance(each, ast.Assign | ast.AnnAssign) and _is_written_out(each.value)
        for each in lines
    )


def _shows(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Name)


def _is_written_out(value: ast.expr | None) -> bool:
    match value:
        case ast.Constant(str(text)):
            return bool(_WORDS.fullmatch(text))
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(_, items):
            return all(map(_is_written_out, items))
        case ast.UnaryOp(operand=number):
            return _is_written_out(number)
    return isinstance(value, ast.Constant)
