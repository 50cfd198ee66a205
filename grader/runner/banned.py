"""Noticing that a banned library did the work. It informs a review; it is not a wall.

Whatever a student's code takes from a banned module reports its own calls, under any alias and
from any thread. Nothing else is touched, so code that calls none of it runs at full speed.
"""

import contextlib
import copy
import copyreg
import pickle
import re
import sys
from collections.abc import Callable, Sequence
from functools import partial, wraps
from importlib.machinery import ModuleSpec, PathFinder
from types import (
    FrameType,
    FunctionType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    WrapperDescriptorType,
)
from typing import Any

_IMMUTABLE_TYPE = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE
_WORKING_METHODS = "__init__", "__call__"  # Besides the public ones.
_WRITTEN_IN_PYTHON = type, FunctionType, MethodType, partial
_OF_DATA = "__add__", "__len__", "__iter__", "__enter__"
_LOADS_DATA = re.compile(r"\.datasets\.(load|fetch)_|\.Bunch$")
_COMPILED_METHODS = MethodDescriptorType, WrapperDescriptorType


class BannedWatch:
    def __init__(self, banned: list[str], is_students: Callable[[FrameType], bool]) -> None:
        self._prefixes = tuple(f"{name}." for name in banned)
        self._used = ""
        self._watched: dict[int, tuple[Any, Any]] = {}  # By id: the original, the stand-in.
        watch = self

        class WatchedModule(ModuleType):
            def __getattribute__(self, name: str) -> Any:
                if name.startswith("__") or not is_students(sys._getframe(1)):
                    return super().__getattribute__(name)
                return watch._watch(super().__getattribute__(name), f"{self.__name__}.{name}")

        self._module_class = WatchedModule
        if banned:
            if any(name.partition(".")[0] in sys.modules for name in banned):  # The search is slow.
                for name in [name for name in sys.modules if self.bans(name)]:
                    self._watch_module(sys.modules[name])
            sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
            _let_pickle_see_originals()

    def take_use(self) -> str:
        """Return the name of a banned function that was called since the last time, if any."""
        used, self._used = self._used, ""
        return used

    def bans(self, module: object) -> bool:
        return isinstance(module, str) and f"{module}.".startswith(self._prefixes)

    def is_banned(self, value: object) -> bool:
        """Return whether the value is a banned library's module, function or class."""
        if isinstance(value, ModuleType):
            return self.bans(vars(value).get("__name__"))
        owner = value if isinstance(value, type | FunctionType) else type(value)
        return owner is _WatchedCallable or (callable(value) and self.bans(owner.__module__))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """As a finder of modules, watch the banned ones that are imported from now on."""
        spec = PathFinder.find_spec(name, path, target) if self.bans(name) else None
        if spec and spec.loader:
            execute = spec.loader.exec_module

            def execute_and_watch(module: ModuleType) -> None:
                used = self._used  # What a library calls while it is imported does not count.
                execute(module)
                self._used = used
                self._watch_module(module)

            vars(spec.loader)["exec_module"] = execute_and_watch
        return spec

    def _watch_module(self, module: ModuleType) -> None:
        if type(module) is ModuleType:
            module.__class__ = self._module_class

    def _watch(self, value: Any, name: str) -> Any:
        """Return what the student gets in place of a value that a banned module holds."""
        if type(value) is dict and any(map(self.is_banned, value.values())):  # A registry.
            return {key: self._watch(each, f"{name}.{key}") for key, each in value.items()}
        if not isinstance(value, type) and (
            self._watch_instance(value) or not callable(value) or _is_borrowed(value, name)
        ):
            return value
        if id(value) not in self._watched:
            if isinstance(value, type):
                self._watched[id(value)] = value, value
                watched: Any = self._watch_class(value)
            else:
                watched = _WatchedCallable(value, partial(self._reporting, name=name))
            self._watched[id(value)] = value, watched
        return self._watched[id(value)][1]

    def _watch_instance(self, value: object) -> bool:
        """Watch an object such as a fitted model through its class. Return whether that works."""
        kind = type(value)
        return self.bans(kind.__module__) and self._watch(kind, "") is kind

    def _is_tool(self, value: object) -> bool:
        """Say whether it is compiled code, or a banned library's object that is no data."""
        kind = type(value)
        if callable(value) and _is_compiled(kind) and not isinstance(value, _WRITTEN_IN_PYTHON):
            return True
        return self.bans(kind.__module__) and not any(hasattr(kind, each) for each in _OF_DATA)

    def _watch_class(self, kind: type) -> type:
        if not self.bans(kind.__module__) or issubclass(kind, BaseException):
            return kind
        name = f"{kind.__module__.partition('._')[0]}.{kind.__name__}"
        owners = {key: base for base in reversed(kind.__mro__) for key in vars(base)}
        methods = {
            key: self._reporting_method(vars(owner)[key], name)
            for key, owner in owners.items()
            # A base that can be changed is watched itself.
            if (owner is kind or (_is_compiled(owner) and self.bans(owner.__module__)))
            and (key in _WORKING_METHODS or not key.startswith("_"))
            and _is_method(vars(owner)[key])
        }
        for base in kind.__bases__:
            self._watch(base, "")
        if not _is_compiled(kind):
            for key, method in methods.items():
                type.__setattr__(kind, key, method)
            return kind
        with contextlib.suppress(TypeError):  # A compiled class cannot be changed: derive one.
            return _Derived(kind.__name__, (kind,), {**methods, "__module__": kind.__module__})
        return _WatchedCallable(kind, partial(self._reporting, name=name))  # type: ignore[return-value]

    def _reporting_method(self, member: Any, name: str) -> Any:
        if isinstance(member, classmethod | staticmethod):
            return type(member)(self._reporting(member.__func__, name))
        return self._reporting(member, name)

    def _reporting(self, function: Callable[..., Any], name: str) -> Callable[..., Any]:
        counted = "" if _LOADS_DATA.search(name) else name

        @wraps(function)
        def report(*args: Any, **kwargs: Any) -> Any:
            self._used = self._used or counted
            result = function(*args, **kwargs)
            if type(result) is dict:
                return self._watch(result, name)
            if self._watch_instance(result) or not self._is_tool(result):
                return result
            if self.bans(sys._getframe(1).f_globals.get("__name__")):  # It needs the very object.
                return result
            return _WatchedCallable(result, partial(self._reporting, name=name))

        return report


def _let_pickle_see_originals() -> None:
    """It looks each function up in its module, as if the student did, and wants the same object."""
    dump, dumps = pickle.dump, pickle.dumps
    vars(pickle).update(
        dump=lambda *args, **kwargs: dump(*args, **kwargs),
        dumps=lambda *args, **kwargs: dumps(*args, **kwargs),
    )
    copyreg.pickle(_Derived, _reduce_derived)


def _reduce_derived(kind: type) -> Any:
    base = kind.__bases__[0]
    return kind.__qualname__ if kind.__module__ != base.__module__ else (copy.copy, (base,))


def _is_borrowed(function: object, name: str) -> bool:
    """Return whether the library only imported it from another, as `import *` then passes on."""
    home = str(getattr(function, "__module__", None)).partition(".")[0]
    return home != name.partition(".")[0] and home in sys.modules and not home.startswith("_")


def _is_compiled(kind: type) -> bool:
    return bool(kind.__flags__ & _IMMUTABLE_TYPE)


def _is_method(member: object) -> bool:
    is_cython = type(member).__name__ == "cython_function_or_method"
    return is_cython or isinstance(
        member, (FunctionType, classmethod, staticmethod, *_COMPILED_METHODS)
    )


class _Derived(type):
    """The class of a watched subclass, which accepts the instances of its compiled base."""

    def __instancecheck__(cls, instance: object) -> bool:
        base = cls.__bases__[0]
        return super().__instancecheck__(instance) or (
            type(base) is not _Derived and isinstance(instance, base)
        )


class _WatchedCallable:
    """A banned function or compiled object, with the attributes and methods of the original."""

    def __init__(self, original: Any, reporting: Callable[[Any], Any]) -> None:
        self.__wrapped__, self.__doc__ = original, original.__doc__
        self._reporting, self._call = reporting, reporting(original)

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return self._call(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        member = getattr(self.__wrapped__, name)
        is_method = callable(member) and not name.startswith("_")
        return self._reporting(member) if is_method else member

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, self.__wrapped__)

    def __deepcopy__(self, memo: object) -> Any:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return copy.copy, (self.__wrapped__,)  # It is pickled as the original.
