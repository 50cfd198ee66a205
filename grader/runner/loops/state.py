"""All that decides what a loop does next, as bytes that are equal only if it will do the same."""

import ast
import builtins
import dis
import io
import pickle
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Collection, Iterator
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any, TypeGuard

from grader.syntax import is_import, last_name

_LARGEST_STATE = 200_000
_MOST_OBJECTS = 500  # Besides numbers, strings and built-in containers.
_PURE_PACKAGES = {"builtins", "math", "operator", "_operator", "collections", "heapq", "_heapq"}
_PURE_PACKAGES |= {"bisect", "_bisect", "copy", "string", "numpy"}
# What in those packages can give another result for the same arguments.
_IMPURE_NAMES = {"input", "open", "id", "hash", "eval", "exec", "globals", "locals", "getattr"}
_IMPURE_NAMES |= {"vars", "__import__", "random", "empty", "empty_like", "datetime64", "load"}
_IMPURE_NAMES |= {"loadtxt", "genfromtxt", "fromfile", "memmap"}
_DATA = range, slice, complex, deque, defaultdict, Counter, OrderedDict
_COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp
_IMPORT = dis.opmap["IMPORT_NAME"]


class Unknowable(Exception):
    """The loop may depend on something that we cannot see, such as a clock or an iterator."""


def value_in(frame: FrameType, name: str) -> Any:
    scopes = frame.f_locals, frame.f_globals, vars(builtins)
    return next((scope[name] for scope in scopes if name in scope), None)


def is_number(value: object) -> TypeGuard[float]:
    return type(value) in (int, float) or type(value).__name__ in ("int64", "float64")


def state_of(values: list[Any], apart_from: list[Any]) -> bytes:
    """Return the state of the values, which must not hold any list that is left `apart_from`."""
    buffer = _SmallBuffer()
    pickler = _StatePickler(buffer, protocol=4)
    pickler.dump(values)
    lists = {id(each) for each in apart_from if isinstance(each, list)}
    if lists and not lists.isdisjoint(pickler.memo.copy()):
        raise Unknowable
    return buffer.getvalue()


def check_is_pure(loop: ast.stmt) -> None:
    for node in ast.walk(loop):
        if last_name(node) in _IMPURE_NAMES or is_import(node):
            raise Unknowable
        # From Python 3.12, a comprehension keeps an iterator in the loop's own frame.
        if isinstance(node, _COMPREHENSIONS) and node.lineno == loop.lineno:
            raise Unknowable


def tallies(parts: list[ast.AST], fed_back: Collection[str] = ()) -> set[str]:
    """Return the names that these parts of a loop update, but never act on: `count += 1`.

    The loop does act on what is added to the names that are `fed_back`.
    """
    nodes = [node for part in parts for node in ast.walk(part)]
    updates = {node: update for node in nodes if (update := _update(node))}
    idle = {name for name, _ in updates.values()}
    while True:
        passive: set[ast.AST] = set()
        for name, (receiver, *values) in updates.values():
            if name in idle:
                passive.add(receiver)
                passive.update(() if name in fed_back else _operands(values))
        acted_on = {
            node.id
            for node in nodes
            if isinstance(node, ast.Name) and node not in passive and node.id != "print"
        }
        if idle.isdisjoint(acted_on):
            return idle - {"print"}
        idle -= acted_on


def _update(node: ast.AST) -> tuple[str, list[ast.expr]] | None:
    """Return the name that takes the values, then its own node and theirs."""
    match node:
        case ast.Assign([ast.Name(name) as target], value):
            return name, [target, value]
        case ast.AugAssign(ast.Name(name) as target, ast.Add() | ast.Sub() | ast.Mult(), value):
            return name, [target, value]
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name) as target, "append"), values)):
            return name, [target, *values]
        case ast.Expr(ast.Call(ast.Name("print") as target, values)):
            return "print", [target, *values]
        case ast.Expr(ast.Yield(ast.expr() as value) as target):  # It goes out as a print does.
            return "print", [target, value]
    return None


def _operands(values: list[ast.expr]) -> Iterator[ast.AST]:
    """Yield the parts that cannot end a loop, as an index or a divisor can."""
    for value in values:
        yield value
        match value:
            case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult(), right):
                yield from _operands([left, right])
            case ast.Tuple(items) | ast.List(items) | ast.JoinedStr(items):
                yield from _operands(items)
            case ast.FormattedValue(item):
                yield from _operands([item])


class _SmallBuffer(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + len(data) > _LARGEST_STATE:
            raise Unknowable
        return super().write(data)


class _StatePickler(pickle.Pickler):
    """Nothing reads what this writes, so code and objects are written as `int` with a state."""

    _objects = 0

    def reducer_override(self, value: Any) -> Any:
        self._objects += 1
        kind = type(value)
        if self._objects > _MOST_OBJECTS:
            raise Unknowable
        if kind in _DATA or _is_pure(value) or _is_numpy_data(kind):
            return NotImplemented
        return int, (), _parts(value)


def _parts(value: Any) -> Any:
    """Return all that decides how a module, a function, a class or an object behaves."""
    kind = type(value)
    if kind is ModuleType and value.__name__ in _PURE_PACKAGES:
        return value.__name__
    if kind is FunctionType:
        used = [value.__globals__.get(name) for name in _names_in(value.__code__)]
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        defaults = value.__defaults__, value.__kwdefaults__
        return id(value.__code__), used, cells, defaults, vars(value)
    if kind is MethodType:
        return value.__func__, value.__self__
    if kind is type:
        own = {k: v for k, v in vars(value).items() if k not in ("__dict__", "__weakref__")}
        return own, value.__bases__
    # A class with its own `__new__`, as those written in C have, may keep state that we cannot see.
    is_plain = not any("__new__" in vars(base) for base in kind.__mro__[:-1])
    if is_plain and hasattr(value, "__dict__"):
        return kind, vars(value)
    raise Unknowable


def _is_pure(value: Any) -> bool:
    """Say whether it is a function or a class that keeps no state of its own."""
    if type(value).__name__ == "ufunc":
        return True
    is_code = isinstance(value, type | FunctionType) or type(value).__name__ in (
        "builtin_function_or_method",
        "_ArrayFunctionDispatcher",
    )
    path = str(value.__module__).split(".") if is_code else [""]
    return path[0] in _PURE_PACKAGES and _IMPURE_NAMES.isdisjoint([*path, value.__name__])


def _is_numpy_data(kind: type) -> bool:
    bases = {f"{base.__module__}.{base.__name__}" for base in kind.__mro__}
    is_array = kind.__name__ == "ndarray" and "numpy.ndarray" in bases
    return is_array or not bases.isdisjoint({"numpy.generic", "numpy.dtype"})


def _names_in(code: CodeType) -> Iterator[str]:
    if _IMPORT in code.co_code[::2] or not _IMPURE_NAMES.isdisjoint(code.co_names):
        raise Unknowable
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)
