"""Making a test's patch of a library, such as `patch("numpy.linalg.inv")`, reach the runner."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, partialmethod
from types import ModuleType
from typing import Any
from unittest import mock

import pytest

from grader.execution.connection import Connection
from grader.execution.copies import name_in_library
from grader.execution.environment_variables import EnvironmentVariables
from grader.execution.session import Session

_Patcher: Any = vars(mock)["_patch"]
_USES_OF_A_RUNNER = "named", "attribute", "apply", "call"


@dataclass
class _Patch:
    patcher: object  # What made it, and will end it.
    owner: object  # A module or a class.
    place: str  # Its name, by which a runner finds it.
    name: str
    original: object
    new: object
    runner: Connection | None = None  # The one that has it.
    undo: Callable[[], object] | None = None  # In that runner.


class LibraryPatches:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._active: list[_Patch] = []
        self._variables = EnvironmentVariables(session)

    @contextlib.contextmanager
    def following(self) -> Iterator[None]:
        """Meanwhile, follow what `mock.patch` and `monkeypatch` do."""
        enter, leave = _Patcher.__enter__, _Patcher.__exit__
        monkey, objects = pytest.MonkeyPatch, self._session.objects
        undo = monkey.undo

        def entering(patcher: Any) -> Any:
            new = enter(patcher)
            self._begin(patcher, patcher.target, patcher.attribute, patcher.temp_original)
            return new

        def changing(patcher: Any, change: Callable[..., None], *args: Any, **kwargs: Any) -> None:
            known = len(patcher._setattr)
            change(patcher, *args, **kwargs)
            for each in patcher._setattr[known:]:
                self._begin(patcher, *each)

        replacements = [
            (_Patcher, "__enter__", entering),
            (_Patcher, "__exit__", lambda patcher, *raised: self._end(leave, patcher, *raised)),
            (monkey, "setattr", partialmethod(changing, monkey.setattr)),
            (monkey, "delattr", partialmethod(changing, monkey.delattr)),
            (monkey, "undo", lambda patcher: self._end(undo, patcher)),
            *(
                (objects, name, partial(self._unpatched, getattr(objects, name)))
                for name in _USES_OF_A_RUNNER
            ),
        ]
        with contextlib.ExitStack() as undoing:
            for owner, name, new in replacements:
                undoing.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, new)
            # A test may never stop its patch.
            undoing.callback(lambda: _put_originals_back(self._active))
            yield

    def _begin(self, patcher: object, owner: Any, name: str, original: object) -> None:
        place = owner.__name__ if type(owner) is ModuleType else name_in_library(owner)
        # What is printed reaches the test anyway, so `sys.stdout` needs no patch.
        is_runners_own = owner is sys and name in ("stdout", "stderr", "path", "modules")
        if place and not is_runners_own and not _is_absent(original):
            new = vars(owner).get(name, _deleted)
            self._active.append(_Patch(patcher, owner, place, name, original, new))

    def _end(self, end: Callable[..., Any], patcher: object, *raised: object) -> Any:
        ended = [each for each in self._active if each.patcher is patcher]
        self._active = [each for each in self._active if each.patcher is not patcher]
        result = end(patcher, *raised)
        for each in reversed(ended):
            if self._session.is_using(each.runner) and callable(each.undo):
                each.undo()
        return result

    def _unpatched(self, use: Callable[..., Any], *args: Any) -> Any:
        """The judge needs the real `open`, say, to watch the runner meanwhile."""
        if not self._active:
            self._variables.send()
            return use(*args)
        active, self._active = self._active, []
        _put_originals_back(active)
        try:
            for each in active:
                self._send(each)
            self._variables.send()
            return use(*args)
        finally:
            self._active = active + self._active
            for each in active:
                setattr(each.owner, each.name, each.new)
                if each.new is _deleted:
                    delattr(each.owner, each.name)

    def _send(self, patch: _Patch) -> None:
        """A runner that was stopped takes its patches with it, so the next one gets them again."""
        session, place = self._session, patch.place
        if not session.is_using(patch.runner) and session.may_import(place.partition(":")[0]):
            patch.runner = session.connection
            with contextlib.suppress(TypeError):  # Not every object can be sent.
                patch.undo = session.objects.apply("patch", (place, patch.name, patch.new), {})


def _deleted(*args: object, **kwargs: object) -> None:
    raise AttributeError("the test has deleted this function")


def _is_absent(original: object) -> bool:
    """Each tool has its own mark for a name that the patch creates."""
    return original is mock.DEFAULT or type(original).__module__.startswith("_pytest")


def _put_originals_back(patches: list[_Patch]) -> None:
    for each in reversed(patches):
        setattr(each.owner, each.name, each.original)
