"""The judge's callables, as a student's code meets them."""

import contextlib
import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

CallJudge = Callable[[str, tuple[Any, ...], dict[str, Any]], Any]


class Remote:
    def __init__(self, call_judge: CallJudge, key: str, name: str) -> None:
        self._call_judge, self._key = call_judge, key
        self._signature: inspect.Signature | None = None
        self.__name__ = self.__qualname__ = name

    def stand_in_for(self, function: object) -> None:
        """Take calls as the student's own function would, whatever they named its parameters."""
        if isinstance(function, FunctionType):
            self._signature = inspect.signature(function)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if self._signature:
            with contextlib.suppress(TypeError):  # Then the reference refuses the call too.
                args, kwargs = _without_defaults(self._signature.bind(*args, **kwargs))
        return self._call_judge(self._key, args, kwargs)

    def __deepcopy__(self, memo: object) -> "Remote":
        return self


def _without_defaults(call: inspect.BoundArguments) -> tuple[tuple[Any, ...], dict[str, Any]]:
    """Drop a `base=2` that the student added to the signature, and passes as it stands."""
    for name, value in reversed(list(call.arguments.items())):
        default = call.signature.parameters[name].default
        if not (isinstance(value, str | int | float | None) and value == default):
            break
        del call.arguments[name]
    return call.args, call.kwargs
