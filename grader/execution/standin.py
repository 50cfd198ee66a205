"""What `import knn` gives a plain pytest test: the student's module, at arm's length."""

from types import ModuleType
from typing import Any

from grader.execution.faults import RunnerLost
from grader.execution.session import Session, StudentObject
from grader.runner.protocol import GLOBAL, Invoke
from grader.values.codec import Handle


class NotDefined:
    """Lets `from knn import a, b` succeed without `b`, so that only the tests of `b` fail."""

    def __bool__(self) -> bool:
        return False


class StandIn(ModuleType):
    def __init__(self, name: str, public_names: list[str], session: Session) -> None:
        super().__init__(name)
        # From the reference, so that `import *` cannot bring a student's `approx` into a test.
        self._public_names, self._session = public_names, session
        self._collecting = True
        self._was_called = False

    def finish_collecting(self) -> None:
        self._collecting = False
        if self._was_called:  # A test module may have given it hidden inputs.
            self._session.close()

    def __getattr__(self, name: str) -> Any:
        if name == "__all__":
            return self._public_names
        if name.startswith("__") or name == "pytestmark":
            raise AttributeError(name)
        try:
            if name in self._session.substitutes:  # The reference earns no test by itself.
                raise AttributeError(name)
            value = self._session.unwrap(self._session.invoke(Invoke(GLOBAL + name)))
        except (AttributeError, RunnerLost) as error:
            if self._collecting:
                return NotDefined()
            if isinstance(error, RunnerLost):
                raise
            raise AttributeError(f"the submission does not define {name}") from None
        if isinstance(value, StudentObject):
            value = vars(self)[name] = _Named(self, name)
        return value


class _Named(StudentObject):
    """A top-level function or class. It is found by name, so outlives a restart of the runner."""

    def __init__(self, module: StandIn, name: str) -> None:
        super().__init__(module._session, Handle("runner callable", GLOBAL + name, name))
        self._module = module
        self.__name__ = name

    def _use(self, attribute: str | None, arguments: bytes | None) -> Any:
        self._module._was_called |= arguments is not None
        return super()._use(attribute, arguments)
