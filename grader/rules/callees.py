"""Recognising a function by what it is, whatever name the student's code knows it by."""

import builtins
import contextlib
import functools
import pkgutil
import sys
from collections.abc import Iterator
from types import BuiltinMethodType, MethodType, ModuleType
from typing import Any

import numpy as np

_MOST_LAYERS = 10


def named(name: str) -> Any:
    """Return the built-in, or the library's module, class or function, that has this full name."""
    first, *rest = name.split(".")
    if first in vars(builtins):
        return functools.reduce(getattr, rest, vars(builtins)[first])
    return pkgutil.resolve_name(name)


class Callees:
    """Knows these names, as far as their libraries have been imported."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._waiting = list(names)
        self._known: dict[int, tuple[str, Any]] = {}  # By id. Keeping the object keeps the id.
        self._modules: list[str] = []

    def name_of(self, callee: object) -> str | None:
        for name in [name for name in self._waiting if _is_in_reach(name)]:
            self._waiting.remove(name)
            with contextlib.suppress(ImportError, AttributeError):  # Another version lacks it.
                self._learn(name, named(name))
        if not (self._known or self._modules):
            return None
        for layer in layers(callee):
            for each in layer.__mro__ if isinstance(layer, type) else [layer]:
                if known := self._known.get(id(each)):
                    return known[0]
            for module in self._modules:
                if f"{getattr(layer, '__module__', '')}.".startswith(f"{module}."):
                    return module
        return None

    def _learn(self, name: str, value: Any) -> None:
        members = [value]
        if isinstance(value, ModuleType):
            self._modules.append(name)
            members = _offered(value)
        elif isinstance(value, MethodType) and isinstance(value.__self__, type):
            members = [value.__func__]  # A class method is bound anew each time.
        self._known |= {id(member): (name, member) for member in members}


def layers(callee: Any, most: int = _MOST_LAYERS) -> Iterator[object]:
    """Yield the callee, its class, and whatever it only passes its calls on to."""
    yield callee
    if not isinstance(callee, type):
        yield type(callee)
    inner = None
    if isinstance(callee, functools.partial):
        inner = callee.func
    elif isinstance(callee, np.vectorize):
        inner = callee.pyfunc
    elif isinstance(callee, MethodType):
        inner = callee.__func__
    elif isinstance(callee, BuiltinMethodType) and not isinstance(callee.__self__, ModuleType):
        owner = callee.__self__  # As in `np.add.reduce` and `dict.fromkeys`, or in `rows.sort`.
        inner = owner if callable(owner) else getattr(type(owner), callee.__name__, None)
    elif not isinstance(callee, type):
        inner = getattr(callee, "__dict__", {}).get("__wrapped__")
    if inner is not None and most:
        yield from layers(inner, most - 1)


def _is_in_reach(name: str) -> bool:
    first = name.partition(".")[0]
    return first in sys.modules or first in vars(builtins)


def _offered(module: ModuleType) -> list[Any]:
    """Return a module's own functions, some of which were compiled under another module's name."""
    members = {name: value for name, value in vars(module).items() if callable(value)}
    if hasattr(module, "__all__"):
        return [members[name] for name in module.__all__ if name in members]
    package = module.__name__.partition(".")[0]
    return [
        value
        for value in members.values()
        if isinstance(value, BuiltinMethodType)
        and str(value.__module__).lstrip("_").partition(".")[0] == package
    ]
