"""What `import knn` gives a plain pytest test: a stand-in for the student's module in a runner."""

import traceback
from collections.abc import Collection
from types import ModuleType
from typing import Any

from grader.execution.faults import RunnerLost
from grader.execution.session import Session

# The stand-in's own attributes. Setting any other sets it in the runner.
_OWN = "_public_names", "_session", "_collecting", "_withheld", "_main", "_prefix", "_below"


class NotDefined:
    """Lets `from knn import a, b` succeed without `b`, so that only the tests of `b` fail."""

    def __bool__(self) -> bool:
        return False


def comes_of_missing_name(error: BaseException) -> bool:
    """Return whether a test raised this for want of a name that the student has not defined."""
    if not isinstance(error, TypeError | AttributeError):
        return False
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    used = [*frame.f_locals.values(), *map(frame.f_globals.get, frame.f_code.co_names)]
    return any(type(value) is NotDefined for value in [getattr(error, "obj", None), *used])


class StandIn(ModuleType):
    def __init__(
        self, name: str, public_names: list[str], session: Session, withheld: Collection[str]
    ) -> None:
        """A test cannot get the `withheld` names, since the reference would answer for them."""
        super().__init__(name)
        self._withheld, self._main, self._prefix = withheld, self, ""
        self._below: Collection[str] = ()
        # From the reference, so that `import *` cannot bring a student's `approx` into a test.
        self._public_names, self._session = public_names, session
        self._collecting = True
        session.objects.has_sent_values = False

    @property
    def __dict__(self) -> dict[str, Any]:  # type: ignore[override]
        """`monkeypatch` and `mock.patch` look here for the value to put back."""
        return _Names(self)

    def _for_module(self, name: str, public_names: list[str], below: Collection[str]) -> "StandIn":
        """Return the stand-in for a module of a project, which has these modules `below` it."""
        made = StandIn(name, public_names, self._session, self._withheld)
        made._main, made._prefix, made._below = self, f"{name}:", below
        return made

    def finish_collecting(self) -> None:
        self._collecting = False
        if self._session.objects.has_sent_values:  # A test module may have given it hidden inputs.
            self._session.close()

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return self._public_names
        if name.startswith("__") or name == "pytestmark" or name in self._below:
            raise AttributeError(name)
        try:
            if name in self._withheld:
                raise AttributeError(name)
            return self._session.objects.named(self._prefix + name)
        except (AttributeError, RunnerLost) as error:
            if self._main._collecting:
                return NotDefined()
            if isinstance(error, RunnerLost):
                raise
            message = f"the submission does not define {name}"
            raise AttributeError(message, name=name, obj=NotDefined()) from None

    def __setattr__(self, name: str, value: Any) -> None:
        if name in _OWN or name.startswith("__") or name in self._below:
            super().__setattr__(name, value)
        else:
            self._session.objects.set_name(name, value, self._prefix)

    def __delattr__(self, name: str) -> None:
        self._session.objects.delete_name(name, self._prefix)


class _Names(dict[str, Any]):
    def __init__(self, module: StandIn) -> None:
        self._module = module

    def __missing__(self, name: str) -> Any:
        try:
            return getattr(self._module, name)
        except AttributeError:
            raise KeyError(name) from None

    def get(self, name: str, default: Any = None) -> Any:
        return getattr(self._module, name, default)
