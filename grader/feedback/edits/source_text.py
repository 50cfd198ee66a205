"""Python source that is edited as text, so that all the rest of it stays as it was written."""

import ast
import warnings
from collections.abc import Iterator
from enum import Enum
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

# These do not shape the answer to a valid input. Positions inside an f-string are unreliable.
_INERT = ast.Assert, ast.Import, ast.ImportFrom, ast.Raise, ast.JoinedStr, ast.pattern
_INERT_FIELDS = {"annotation", "returns", "decorator_list", "ctx", "op", "ops"}
_ATOMS = ast.Name, ast.Constant, ast.Call, ast.Attribute, ast.Subscript, ast.List, ast.Dict


class Slip(Enum):
    """What an edit changes. The value can be shown to a student, since it gives no fix."""

    COMPARISON = "a comparison"
    CONDITION = "a condition"
    OPERATOR = "an operator"
    CONSTANT = "a constant"
    OFF_BY_ONE = "a number that is off by one"
    NAME = "which variable is used"
    CALL = "which function or method is used"
    ARGUMENT = "the arguments of a call"
    ORDER = "the order of two things"
    INDEX = "an index or a slice"
    TYPE = "the type or the shape of a value"
    EXTRA_STEP = "a step that does not belong"
    MISSING_STEP = "a step that is missing"
    MISSING_CASE = "a case that is not handled"
    MISSING_RETURN = "a path on which nothing is returned"
    LOST_RESULT = "a result that is thrown away"
    NONE_KEPT = "what a method that works in place returns"
    BRACKETS = "the brackets"
    SHARED_VALUE = "one object that is used where a copy is needed"
    FLOW = "when a loop stops or goes on"
    INDENTATION = "which block a statement is in"
    CARRIED_OVER = "a value that is kept from one turn of a loop to the next"
    RANGE = "what a loop runs over"
    VALUE = "the value that is worked out"


class TextEdit(NamedTuple):
    start: int  # In bytes of UTF-8, as `ast` counts.
    end: int
    new: str
    line: int  # The one to look at, from 1.
    slip: Slip
    left_out: str = ""  # The function, argument, `.T` or update (`+=`) that it does without.
    may_offset: bool = False  # It can cancel a slip made anywhere else, as a change of sign can.
    is_likely: bool = False  # It is a common slip, and seldom leaves right code right.


class SourceText:
    """Raises `SyntaxError` if the text is not Python."""

    def __init__(self, text: str) -> None:
        self.text, self._bytes = text, text.encode()
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(text)
        self._starts = [0, 0, *accumulate(map(len, self._bytes.splitlines(keepends=True)))]
        self.parents: dict[ast.AST, ast.AST] = {}
        self.nodes = list(self._walk())  # Those that can be edited, in the order of the text.

    @cached_property
    def names(self) -> list[ast.Name]:
        return [node for node in self.nodes if isinstance(node, ast.Name)]

    def start(self, node: Any) -> int:
        return int(self._starts[node.lineno] + node.col_offset)

    def end(self, node: Any) -> int:
        return int(self._starts[node.end_lineno] + node.end_col_offset)

    def line_start(self, line: int) -> int:
        return self._starts[line]

    def line_end(self, line: int) -> int:
        text = self._bytes[self._starts[line] : self._starts[line + 1]]
        return self._starts[line] + len(text.rstrip(b"\r\n"))

    def between(self, start: int, end: int) -> str:
        return self._bytes[start:end].decode()

    def of(self, node: ast.AST) -> str:
        return self.between(self.start(node), self.end(node))

    def operand(self, node: ast.AST) -> str:
        """Return the node's text, in brackets unless it can stand anywhere without them."""
        return self.of(node) if isinstance(node, _ATOMS) else f"({self.of(node)})"

    def indent(self, statement: ast.stmt) -> str | None:
        """Return None for a statement that does not start its line."""
        before = self.between(self._starts[statement.lineno], self.start(statement))
        return None if before.strip() else before

    def replace(self, node: Any, new: str, slip: Slip) -> TextEdit:
        return TextEdit(self.start(node), self.end(node), new, node.lineno, slip)

    def replace_loosely(self, node: ast.expr, new: str, slip: Slip) -> TextEdit:
        """Replace with an expression that has an operator, in brackets where it needs them."""
        parent = self.parents[node]
        is_tight = isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Attribute) or (
            isinstance(parent, ast.Subscript) and parent.value is node
        )
        return self.replace(node, f"({new})" if is_tight else new, slip)

    def edited(self, edit: TextEdit) -> str:
        return (self._bytes[: edit.start] + edit.new.encode() + self._bytes[edit.end :]).decode()

    def _walk(self) -> Iterator[ast.AST]:
        waiting: list[ast.AST] = [self.tree]
        while waiting:
            yield (node := waiting.pop())
            children = [
                child
                for field, value in ast.iter_fields(node)
                if field not in _INERT_FIELDS
                for child in (value if isinstance(value, list) else [value])
                if isinstance(child, ast.AST) and not _is_inert(child)
            ]
            self.parents.update(dict.fromkeys(children, node))
            waiting += reversed(children)


def _is_inert(node: ast.AST) -> bool:
    match node:
        # The `strict` of `zip` is an assertion.
        case ast.Expr(ast.Constant()) | ast.keyword("strict"):
            return True
    return isinstance(node, _INERT)
