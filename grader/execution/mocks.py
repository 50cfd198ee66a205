"""Making a test's mocks of a library act on the student's code as they would in one process."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import TYPE_CHECKING, Any

from grader.execution.copies import is_from_a_library

if TYPE_CHECKING:
    from grader.execution.student_objects import StudentObjects

_WHAT_A_MOCK_CALLS = "_mock_wraps", "_mock_side_effect"


def move_original(spy: object, objects: StudentObjects) -> None:
    """Have a mock call the runner's copy of the library function that it passes calls on to.

    Here, `wraps=pd.read_csv` would read any file that the student's code names.
    """
    members = vars(spy) if type(spy).__module__ == "unittest.mock" else {}
    for name in _WHAT_A_MOCK_CALLS:
        if is_from_a_library(original := members.get(name)):
            members[name] = objects.apply("partial", (original,), {})


@contextlib.contextmanager
def patching_the_runner(objects: StudentObjects) -> Iterator[None]:
    """Meanwhile, `mock.patch` and `monkeypatch` change a library's module in the runner too."""
    from unittest import mock

    import pytest

    undo: dict[object, list[Callable[[], object]]] = {}
    patch: Any = vars(mock)["_patch"]
    enter, leave = patch.__enter__, patch.__exit__
    set_attribute, restore = pytest.MonkeyPatch.setattr, pytest.MonkeyPatch.undo

    def mirror(patcher: object, module: object, name: str) -> None:
        # What is printed reaches the test anyway, so `sys.stdout` needs no patch.
        if type(module) is ModuleType and module is not sys:
            theirs = objects.apply("library", (module.__name__,), {})
            if theirs is not None and hasattr(theirs, name):
                undo.setdefault(patcher, []).append(objects.apply("restorer", (theirs, name), {}))
                with contextlib.suppress(TypeError):  # Not every object can be sent.
                    setattr(theirs, name, getattr(module, name))

    def entering(self: Any) -> Any:
        new = enter(self)
        try:
            mirror(self, self.target, self.attribute)
        except BaseException:  # The judge's own library must not stay patched.
            leave(self, None, None, None)
            raise
        return new

    def setting(self: Any, *args: Any, **kwargs: Any) -> None:
        set_attribute(self, *args, **kwargs)
        mirror(self, *self._setattr[-1][:2])

    def ending(end: Callable[..., Any], self: object, *raised: object) -> Any:
        result = end(self, *raised)
        for each in reversed(undo.pop(self, [])):
            with contextlib.suppress(RuntimeError):  # That runner has ended.
                each()
        return result

    replacements = [
        (patch, "__enter__", entering),
        (patch, "__exit__", lambda *args: ending(leave, *args)),
        (pytest.MonkeyPatch, "setattr", setting),
        (pytest.MonkeyPatch, "undo", lambda self: ending(restore, self)),
    ]
    with contextlib.ExitStack() as undoing:
        for owner, name, new in replacements:
            undoing.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, new)
        yield
