"""The ways out of a running loop besides its test."""

import ast
import inspect
import linecache
import traceback
from collections.abc import Collection
from types import FrameType
from typing import Any

from grader.runner.failure import sendable
from grader.runner.loading.parsing import line_of, nodes_at
from grader.runner.loops.state import value_in
from grader.values import codec

_TAKE_EVERY_ITEM = list, tuple, set, sorted, sum, min, max


def running_line(frame: FrameType) -> int:
    """Unlike `f_lineno`, this is never None."""
    return line_of(frame.f_code, frame.f_lasti)


def running_nodes(frame: FrameType) -> list[ast.stmt | ast.expr]:
    """Return what the frame is in the middle of, outermost first."""
    code = frame.f_code
    # What is around this function's `def` runs in another frame.
    nodes = nodes_at(code.co_filename, running_line(frame))
    return [node for node in nodes if node.lineno >= code.co_firstlineno]


def has_exit(loop: ast.While | ast.For) -> bool:
    """A `break` counts unless it is in the body of an inner loop."""
    nodes = [node for statement in loop.body for node in ast.walk(statement)]
    inner = (s for node in nodes if isinstance(node, ast.While | ast.For) for s in node.body)
    nested = {node for statement in inner for node in ast.walk(statement)}
    return any(
        isinstance(node, ast.Return | ast.Raise | ast.Assert | ast.Await)
        or (isinstance(node, ast.Break) and node not in nested)
        for node in nodes
    )


def may_catch(frame: FrameType, files: Collection[str]) -> bool:
    """Say whether the student's code could go on after an exception in this frame."""
    own = (each for each, _ in traceback.walk_stack(frame) if each.f_code.co_filename in files)
    handlers = ast.Try, ast.TryStar, ast.With
    return any(isinstance(node, handlers) for each in own for node in running_nodes(each))


def is_generator(frame: FrameType) -> bool:
    code = frame.f_code
    return bool(code.co_flags & inspect.CO_GENERATOR) and code.co_name != "<genexpr>"


def is_drained(generator: FrameType) -> bool:
    """Say whether what takes the generator's items goes on for as long as there are any."""
    taker = generator.f_back
    if taker is None or taker.f_globals is vars(codec):  # It was returned as an answer.
        return taker is not None
    positions = list(taker.f_code.co_positions())[taker.f_lasti // 2]
    for node in running_nodes(taker):
        if (node.lineno, node.col_offset) != (positions[0], positions[2]):
            continue
        match node:
            case ast.Call(ast.Name(name), [source], []) if node.end_col_offset == positions[3]:
                if any(value_in(taker, name) is each for each in _TAKE_EVERY_ITEM):
                    return _makes(taker, source, generator)
            case ast.For(iter=source) if not has_exit(node) and not is_generator(taker):
                # The loop's body could change a list that the generator waits on.
                is_apart = all(map(_is_fixed, generator.f_locals.values()))
                is_apart = is_apart and not _uses_globals(generator)
                return is_apart and _makes(taker, source, generator)
    return False


def _makes(taker: FrameType, source: ast.expr, generator: FrameType) -> bool:
    match source:
        case ast.Call(ast.Name(name)):
            return getattr(value_in(taker, name), "__code__", None) is generator.f_code
    return False


def _is_fixed(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_fixed, value))
    return value is None or type(value) in (bool, int, float, str)


def _uses_globals(frame: FrameType) -> bool:
    code = frame.f_code
    return bool(code.co_freevars) or not frame.f_globals.keys().isdisjoint(code.co_names)


def source_line(file: str, line: int) -> str:
    return sendable(linecache.getline(file, line).strip())
