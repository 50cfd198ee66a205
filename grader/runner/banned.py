"""Noticing that a banned library did the work. It informs a review; it is not a wall."""

import sys
from collections.abc import Callable, Container, Iterator
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

_NOT_WORK = "__getattr__", "__del__", "<module>"


class BannedWatch:
    def __init__(self, banned: list[str], student_files: Container[str]) -> None:
        self._banned, self._student_files = banned, student_files
        self._prefixes = tuple(f"{name}." for name in banned)
        self._inspected: set[CodeType] = set()
        self._used = ""

    def is_needed(self) -> bool:
        return any(name in sys.modules for name in self._banned)

    def call(self, function: Callable[..., Any], *args: Any) -> Any:
        """Call the function. Watching slows it, so that starts once a banned library is loaded."""
        if self._used or not self.is_needed():
            return function(*args)
        sys.settrace(self._on_call)
        try:
            return function(*args)
        finally:
            sys.settrace(None)

    def take_use(self) -> str:
        """Return the name of a banned function that was called since the last time, if any."""
        used, self._used = self._used, ""
        self._inspected.clear()
        return used

    def is_banned(self, value: object) -> bool:
        """Return whether the value is a banned library's module, function or class."""
        if isinstance(value, ModuleType):
            return self._names_banned(vars(value).get("__name__"))
        owner = value if isinstance(value, type | FunctionType) else type(value)
        return callable(value) and self._names_banned(owner.__module__)

    def _names_banned(self, module: object) -> bool:
        return isinstance(module, str) and f"{module}.".startswith(self._prefixes)

    def _on_call(self, frame: FrameType, event: str, argument: object) -> None:
        code = frame.f_code
        if self._used:
            return
        if code.co_filename in self._student_files:
            if code not in self._inspected:
                self._inspected.add(code)
                self._used = next(self._compiled_callables(frame), "")
        elif self._names_banned(module := frame.f_globals.get("__name__")) and self._is_work(frame):
            self._used = str(module).partition("._")[0]

    def _is_work(self, frame: FrameType | None) -> bool:
        """Importing a library runs its code too."""
        while frame and frame.f_code.co_filename not in self._student_files:
            if frame.f_code.co_name in _NOT_WORK:
                return False
            frame = frame.f_back
        return True

    def _compiled_callables(self, frame: FrameType) -> Iterator[str]:
        """Compiled code, such as `cKDTree`, makes no frames: find it by the names in use."""
        names = frame.f_code.co_names
        waiting = [frame.f_globals.get(name, sys.modules.get(name)) for name in names]
        seen = set()
        while waiting:
            value = waiting.pop()
            if id(value) in seen:
                continue
            seen.add(id(value))
            if isinstance(value, ModuleType):
                if self.is_banned(value):
                    waiting += [vars(value).get(name) for name in names]
            elif _is_compiled(value) and self._names_banned(getattr(value, "__module__", None)):
                yield str(value.__module__).partition("._")[0]


def _is_compiled(value: object) -> bool:
    if isinstance(value, type):
        return not issubclass(value, BaseException) and not any(
            isinstance(member, FunctionType)
            for base in value.__mro__
            for member in vars(base).values()
        )
    return type(value).__name__ in ("builtin_function_or_method", "cython_function_or_method")
