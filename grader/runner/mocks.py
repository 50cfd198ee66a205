"""A test's mocks and patches, as a student's code meets them."""

import inspect
import os
import pkgutil
import sys
import traceback
from collections.abc import Callable, Iterator
from functools import partial, partialmethod
from typing import Any

from grader.runner.substitutes import JudgeFunction

MOCK = b"mock"  # The `parts` of a mock's handle.
MEMBER = "\0member"  # The keyword of a call that asks for one of its members.
RUN_YOUR_OWN = "\0run "  # A mock's answer, before the name of the library function that it wraps.
ARITHMETIC = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor".split()  # noqa: SIM905
SPECIAL_MEMBERS = [
    f"__{name}__"
    for name in (
        *("getitem", "setitem", "contains", "len", "iter", "next", "enter"),
        *("bool", "int", "float", "neg", "pos", "abs"),
        *(side + each for each in ARITHMETIC for side in ("", "r")),
    )
]

_own_variables: dict[bytes, bytes | None] = {}  # As they were before a test set them.


class _Unread:
    """Sent as itself, a generator or a file would be used up before the wrapped function ran."""

    def __init__(self, iterator: Iterator[Any]) -> None:
        self._iterator = iterator

    def __iter__(self) -> Iterator[Any]:
        return self._iterator

    def __getattr__(self, name: str) -> Any:
        return getattr(self._iterator, name)


def _unread(value: object) -> object:
    return _Unread(value) if isinstance(value, Iterator) else value


class JudgeMock(JudgeFunction):
    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        named = {name: _unread(value) for name, value in kwargs.items()}
        result = super().__call__(*map(_unread, args), **named)
        if not (type(result) is str and result.startswith(RUN_YOUR_OWN)):
            return result
        function = pkgutil.resolve_name(result.removeprefix(RUN_YOUR_OWN))
        while isinstance(function, JudgeMock | _LibraryPatch):
            function = function._replaced
        return function(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._ask(name)

    def __iter__(self) -> Any:
        return iter(self._ask("__iter__"))

    def __exit__(self, *raised: object) -> None:
        """A mock swallows no error."""

    def _ask(self, member: str, *args: Any) -> Any:
        return self._call_judge(self._key, args, {MEMBER: member})


for _name in set(SPECIAL_MEMBERS) - vars(JudgeMock).keys():
    setattr(JudgeMock, _name, partialmethod(JudgeMock._ask, _name))


class _LibraryPatch:
    """The runner itself goes on using the original."""

    def __init__(self, original: Any, replacement: Any) -> None:
        self._replaced, self._replacement = original, replacement

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        return (self._replacement if _is_for_student() else self._replaced)(*args, **kwargs)

    def __get__(self, instance: object, owner: type) -> Any:
        """As a method. A function that takes its place gets `self`, and a mock does not."""
        if not _is_for_student():
            return self._replaced.__get__(instance, owner)
        is_bound = instance is not None and not isinstance(self._replacement, JudgeMock)
        return partial(self._replacement, instance) if is_bound else self._replacement

    def __getattr__(self, name: str) -> Any:
        return getattr(self._replaced, name)


def _is_for_student() -> bool:
    """Look past any library, for whose code called it. Theirs has names such as `hw.py`."""
    for frame, _ in traceback.walk_stack(sys._getframe(2)):
        if str(frame.f_globals.get("__name__")).startswith("grader."):
            return False
        if not frame.f_code.co_filename.startswith(("/", "<")):
            return True
    return False


def set_attribute(owner: object, name: str, value: object) -> None:
    if isinstance(value, JudgeMock) and value._replaced is None:
        value._replaced = getattr(owner, name, None)
    setattr(owner, name, value)


def set_variables(variables: dict[bytes, bytes]) -> None:
    """Set these in the environment, in place of those that were set last time."""
    for name in _own_variables.keys() - variables.keys():
        os.environb.pop(name, None)
        if (own := _own_variables.pop(name)) is not None:
            os.environb[name] = own
    for name, value in variables.items():
        _own_variables.setdefault(name, os.environb.get(name))
        os.environb[name] = value


def patch_library(place: str, name: str, value: object) -> Callable[[], None] | None:
    """Return what undoes it, or None if this runner has no such thing."""
    try:
        original = inspect.getattr_static(owner := pkgutil.resolve_name(place), name)
    except (ImportError, AttributeError):
        return None
    is_function = callable(original) and isinstance(value, JudgeFunction)
    setattr(owner, name, _LibraryPatch(original, value) if is_function else value)
    return partial(setattr, owner, name, original)
