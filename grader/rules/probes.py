"""Making the student's functions report what they do, for the length of one case.

Each function's code is swapped for a copy that was compiled with calls to a listener in it. The
function objects stay, so every alias follows, and no library's code is touched or slowed.
"""

import __future__

import ast
import contextlib
import gc
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from types import CodeType, FunctionType
from typing import Any

# Parses anew the file that defines a function. It gives nothing for code that is not the student's.
ParseFile = Callable[[FunctionType], Sequence[ast.stmt]]

_LISTENER = "\0listener"  # Stands in the syntax tree for the listener, which cannot be compiled.
_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_LOOPS = ast.For, ast.AsyncFor, ast.While
_FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef


class Probes:
    """The listener has `entered`, `looped`, `calling`, `passing` and, if `stepwise`, `ran`."""

    def __init__(self, parse: ParseFile, listener: object, *, stepwise: bool = False) -> None:
        self._parse, self._listener, self._stepwise = parse, listener, stepwise
        self._by_file: dict[str, list[CodeType]] = {}
        self._swaps: list[tuple[FunctionType, CodeType]] = []
        self._module_count = 0

    def is_probed(self, code: CodeType) -> bool:
        return bool(self._by_file.get(code.co_filename))

    @contextlib.contextmanager
    def in_place(self) -> Iterator[None]:
        if self._module_count != len(sys.modules):  # A function may import a helper's module.
            self._module_count = len(sys.modules)
            functions = (each for each in gc.get_objects() if type(each) is FunctionType)
            self._swaps = [(each, code) for each in functions if (code := self._probed(each))]
        originals = [(function, function.__code__) for function, _ in self._swaps]
        try:
            _set_code(self._swaps)
            yield
        finally:
            _set_code(originals)

    def _probed(self, function: FunctionType) -> CodeType | None:
        own = function.__code__
        if own.co_filename not in self._by_file:
            self._by_file[own.co_filename] = [
                code for each in self._parse(function) for code in self._compile(each, own)
            ]
        alike = [
            code for code in self._by_file[own.co_filename] if _identity(code) == _identity(own)
        ]
        # Several lambdas can share a line.
        return max(
            alike, key=lambda c: len({*c.co_positions()} & {*own.co_positions()}), default=None
        )

    def _compile(self, statement: ast.stmt, like: CodeType) -> Iterator[CodeType]:
        flags = like.co_flags & _LAZY_ANNOTATIONS | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        try:
            module = ast.Module([_Inserter(self._stepwise).visit(statement)], [])
            with warnings.catch_warnings(action="ignore"):
                code = compile(module, like.co_filename, "exec", flags, dont_inherit=True)
        except (SyntaxError, RecursionError):
            return iter(())
        return _nested(self._with_listener(code))

    def _with_listener(self, constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return constant.replace(co_consts=tuple(map(self._with_listener, constant.co_consts)))
        return self._listener if isinstance(constant, str) and constant == _LISTENER else constant


def _set_code(pairs: list[tuple[FunctionType, CodeType]]) -> None:
    for function, code in pairs:
        function.__code__ = code


def _identity(code: CodeType) -> object:
    return code.co_qualname, code.co_firstlineno, code.co_freevars


def _nested(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _nested(constant)


def _probe(at: Any, event: str, *args: ast.expr) -> ast.expr:
    """Return a call to the listener, which counts as being where the node `at` starts."""
    place: Any = {"lineno": at.lineno, "end_lineno": at.lineno}
    place |= {"col_offset": at.col_offset, "end_col_offset": at.col_offset}
    method = ast.Attribute(ast.Constant(_LISTENER, **place), event, ast.Load(), **place)
    return ast.Call(method, list(args), [], **place)


def _probe_statement(at: Any, event: str, *numbers: int) -> ast.stmt:
    call = _probe(at, event, *(ast.copy_location(ast.Constant(n), at) for n in numbers))
    return ast.copy_location(ast.Expr(call), call)


class _Inserter(ast.NodeTransformer):
    def __init__(self, stepwise: bool) -> None:
        self._stepwise = stepwise
        self._is_in_function = False
        self._loop_line = 0  # Of the outermost loop around this statement.

    def visit(self, node: Any) -> Any:
        outside = self._is_in_function, self._loop_line
        if isinstance(node, _FUNCTIONS):
            self._is_in_function, self._loop_line = True, 0
        elif isinstance(node, _LOOPS):
            self._loop_line = self._loop_line or node.lineno
        self.generic_visit(node)
        self._is_in_function, self._loop_line = outside
        self._add_probes(node)
        is_step = self._stepwise and self._is_in_function and isinstance(node, ast.stmt)
        return self._step(node) if is_step else node

    def _add_probes(self, node: ast.AST) -> None:
        if isinstance(node, _FUNCTIONS):
            node.body.insert(0, _probe_statement(node, "entered"))
        elif isinstance(node, ast.Lambda):
            both = ast.BoolOp(ast.Or(), [_probe(node, "entered"), node.body])
            node.body = ast.copy_location(both, node.body)
        elif isinstance(node, _LOOPS):
            node.body.insert(0, _probe_statement(node, "looped"))
        elif isinstance(node, ast.comprehension):
            node.ifs.insert(0, _probe(node.target, "looped"))
        elif isinstance(node, ast.Call):
            node.func = _probe(node, "calling", node.func)
            node.args = list(map(_passed, node.args))
            for keyword in node.keywords:
                keyword.value = _passed(keyword.value)

    def _step(self, node: Any) -> list[ast.stmt]:
        ran = _probe_statement(node, "ran", self._loop_line or node.lineno)
        if isinstance(node, (ast.If, ast.With, *_LOOPS)):
            node.body.insert(0, ran)  # For what its first line does.
        if hasattr(node, "body") or isinstance(node, ast.Match):
            return [node, ran]
        return [ast.copy_location(ast.Try([node], [], [], [ran]), node)]


def _passed(argument: ast.expr) -> ast.expr:
    is_named = isinstance(argument, ast.Name | ast.Attribute | ast.Subscript)
    return _probe(argument, "passing", argument) if is_named else argument
