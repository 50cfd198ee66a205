"""Making a test's patch of a library, such as `patch("numpy.linalg.inv")`, reach the runner."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any
from unittest import mock

import pytest

from grader.execution.connection import Connection
from grader.execution.session import Session
from grader.runner.protocol import Invoke, Returned

_Patcher: Any = vars(mock)["_patch"]


@dataclass
class _Patch:
    patcher: object  # What made it, and will end it.
    module: ModuleType
    name: str
    original: object
    new: object
    runner: Connection | None = None  # The one that has it.
    undo: Callable[[], object] | None = None  # In that runner.


class LibraryPatches:
    def __init__(self, session: Session) -> None:
        self._session, self._invoke = session, session.objects.invoke
        self._active: list[_Patch] = []

    @contextlib.contextmanager
    def following(self) -> Iterator[None]:
        """Meanwhile, follow what `mock.patch` and `monkeypatch` do."""
        enter, leave = _Patcher.__enter__, _Patcher.__exit__
        set_attribute, undo = pytest.MonkeyPatch.setattr, pytest.MonkeyPatch.undo

        def entering(patcher: Any) -> Any:
            new = enter(patcher)
            self._begin(patcher, patcher.target, patcher.attribute, patcher.temp_original)
            return new

        def setting(patcher: Any, *args: Any, **kwargs: Any) -> None:
            set_attribute(patcher, *args, **kwargs)
            self._begin(patcher, *patcher._setattr[-1])

        replacements = [
            (_Patcher, "__enter__", entering),
            (_Patcher, "__exit__", lambda patcher, *raised: self._end(leave, patcher, *raised)),
            (pytest.MonkeyPatch, "setattr", setting),
            (pytest.MonkeyPatch, "undo", lambda patcher: self._end(undo, patcher)),
            (self._session.objects, "invoke", self._invoke_unpatched),
        ]
        with contextlib.ExitStack() as undoing:
            for owner, name, new in replacements:
                undoing.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, new)
            # A test may never stop its patch.
            undoing.callback(lambda: _put_originals_back(self._active))
            yield

    def _begin(self, patcher: object, module: object, name: str, original: object) -> None:
        # What is printed reaches the test anyway, so `sys.stdout` needs no patch.
        if type(module) is ModuleType and module is not sys and not _is_absent(original):
            self._active.append(_Patch(patcher, module, name, original, getattr(module, name)))

    def _end(self, end: Callable[..., Any], patcher: object, *raised: object) -> Any:
        ended = [each for each in self._active if each.patcher is patcher]
        self._active = [each for each in self._active if each.patcher is not patcher]
        result = end(patcher, *raised)
        for each in reversed(ended):
            if self._session.is_using(each.runner) and callable(each.undo):
                each.undo()
        return result

    def _invoke_unpatched(self, request: Invoke) -> Returned:
        """The judge needs the real `open`, say, to watch the runner meanwhile."""
        active, self._active = self._active, []
        _put_originals_back(active)
        try:
            for each in active:
                self._send(each)
            return self._invoke(request)
        finally:
            self._active = active + self._active
            for each in active:
                setattr(each.module, each.name, each.new)

    def _send(self, patch: _Patch) -> None:
        """A runner that was stopped takes its patches with it, so the next one gets them again."""
        session, module = self._session, patch.module.__name__
        if not session.is_using(patch.runner) and session.may_import(module):
            patch.runner = session.connection
            with contextlib.suppress(TypeError):  # Not every object can be sent.
                patch.undo = session.objects.apply("patch", (module, patch.name, patch.new), {})


def _is_absent(original: object) -> bool:
    """Each tool has its own mark for a name that the patch creates."""
    return original is mock.DEFAULT or type(original).__module__.startswith("_pytest")


def _put_originals_back(patches: list[_Patch]) -> None:
    for each in reversed(patches):
        setattr(each.module, each.name, each.original)
