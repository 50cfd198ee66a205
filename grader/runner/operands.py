"""The values that a student's line was working on when it raised."""

import ast
import reprlib
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import islice
from types import CodeType, ModuleType, TracebackType
from typing import Any

from grader.runner.failure import sendable
from grader.runner.loading.parsing import nodes_at
from grader.syntax import names_in

_MOST_OPERANDS = 6
_LARGEST_SHOWN_WHOLE = 12
_HAS_EFFECTS = ast.Await, ast.Yield, ast.YieldFrom, ast.NamedExpr, ast.Starred, ast.comprehension
_short = reprlib.Repr()
_short.maxlevel, _short.maxlist, _short.maxtuple, _short.maxother = 3, 8, 8, 60


def operands(error: BaseException, files: Collection[str]) -> dict[str, str]:
    """Return each operand's description by its source, for the last of the student's frames.

    This evaluates them again, so it is only for runs that earn no points.
    """
    step, last = error.__traceback__, None
    while step:
        last = step if step.tb_frame.f_code.co_filename in files else last
        step = step.tb_next
    return dict(islice(_described(last), _MOST_OPERANDS)) if last else {}


def _described(step: TracebackType) -> Iterator[tuple[str, str]]:
    frame = step.tb_frame
    for source, code in _expressions(frame.f_code.co_filename, frame.f_code, step.tb_lasti):
        try:
            value = eval(code, frame.f_globals, dict(frame.f_locals))
            if not callable(value) and not isinstance(value, ModuleType):
                yield sendable(source), sendable(_describe(value))
        except Exception:  # It is undefined, or it is the part that raised.
            continue


@lru_cache(maxsize=64)
def _expressions(file: str, code: CodeType, instruction: int) -> list[tuple[str, CodeType]]:
    line, last_line, column, last_column = next(islice(code.co_positions(), instruction // 2, None))
    if line is None or column is None:
        return []
    around = [
        node
        for node in nodes_at(file, line)
        if (node.lineno, node.col_offset) <= (line, column)
        and (node.end_lineno, node.end_col_offset) >= (last_line, last_column)
    ]
    if not around:
        return []
    failed = around[-1]
    # Where a tuple cannot be unpacked or an item cannot be set, the value matters too.
    if isinstance(getattr(failed, "ctx", None), ast.Store):
        failed = next(node for node in reversed(around) if isinstance(node, ast.stmt))
    sources = dict.fromkeys(map(ast.unparse, _parts(failed)))
    return [(each, compile(each, "<operand>", "eval")) for each in sources if len(each) < 60]


def _parts(node: ast.AST) -> Iterator[ast.expr]:
    """Yield the largest parts that can be evaluated again without calling anything."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.stmt | ast.Lambda):
            continue
        is_method = isinstance(node, ast.Call) and child is node.func
        if isinstance(child, ast.expr) and not is_method and _is_plain(child):
            if names_in(child):
                yield child
        else:
            yield from _parts(child)


def _is_plain(node: ast.expr) -> bool:
    if isinstance(node, ast.Slice | ast.Tuple) or isinstance(getattr(node, "ctx", 0), ast.Store):
        return False
    return not any(
        isinstance(each, _HAS_EFFECTS)
        or (isinstance(each, ast.Call) and getattr(each.func, "id", "") != "len")
        for each in ast.walk(node)
    )


def _describe(value: Any) -> str:
    kind = type(value)
    if kind.__module__ == "builtins":
        is_sized = isinstance(value, list | tuple | str | dict | set)
        size = f", a {kind.__name__} of length {len(value)}" if is_sized else ""
        return _short.repr(value) + size
    shape = getattr(value, "shape", None)
    if not isinstance(shape, tuple):
        return f"a {kind.__name__} object"
    if not shape:
        return f"{_short.repr(value.item())}, a {kind.__name__}"
    name = "an array" if kind.__name__ == "ndarray" else f"a {kind.__name__}"
    text = f"{name} of shape {tuple(shape)}"
    if hasattr(value, "dtype"):
        text += f" and type {value.dtype}"
    is_small = 0 not in shape and max(shape) ** len(shape) <= _LARGEST_SHOWN_WHOLE
    if is_small and hasattr(value, "tolist"):
        text += f": {_short.repr(value.tolist())}"
    return text
