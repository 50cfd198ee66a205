"""What a test holds in place of an object that stays in a runner.

The object never decides how it compares with a value of the test's. The judge compares the data
that it holds, and an object that holds none equals no such value.
"""

from __future__ import annotations

import inspect
import numbers
import operator
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np

from grader.runner.mocks import ARITHMETIC
from grader.runner.operations import SPECIAL_METHODS
from grader.values.codec import Handle

if TYPE_CHECKING:
    from grader.execution.student_objects import StudentObjects

NO_DATA = object()
_FORWARDED = {
    "__name__",
    "__qualname__",
    "__dict__",
    "__bases__",
    "__mro__",
    "__annotations__",
    "__init__",
    "__wrapped__",
    "__func__",
    "__code__",
    "__defaults__",
    "__sklearn_tags__",
    "__sklearn_clone__",
    "__sklearn_is_fitted__",
}


class StudentObject:
    """Each class in the runner has a subclass of this, with its name and its special methods."""

    __slots__ = ("_grader_handle", "_grader_is_difference", "_grader_objects")
    _grader_handle: Handle
    _grader_objects: StudentObjects
    _grader_is_difference: bool
    _grader_library_class: type | None = None  # The nearest ancestor that the judge has too.

    def __init__(self, objects: StudentObjects, handle: Handle) -> None:
        self._grader_objects, self._grader_handle = objects, handle
        self._grader_is_difference = False

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        """`isinstance` asks this once the real type has not matched."""
        return self._grader_library_class or type(self)

    def __getattr__(self, name: str) -> Any:
        if name == "__signature__":
            return _signature(self)
        if name.startswith(("__", "_grader_")) and name not in _FORWARDED:
            raise AttributeError(name)
        return self._grader_objects.attribute(self, name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("_grader_"):
            object.__setattr__(self, name, value)
        else:
            _apply("setattr", self, name, value)

    def __delattr__(self, name: str) -> None:
        _apply("delattr", self, name)

    def __eq__(self, other: Any) -> Any:
        if other is self:
            return True
        if is_student_object(other):
            return _apply("eq", self, other)
        if isinstance(other, type) and issubclass(other, StudentObject):  # `type(tree) == Tree`
            return isinstance(self, type) and self.__name__ == other.__name__
        data = data_of(self)
        return False if data is NO_DATA else data == other

    def __ne__(self, other: Any) -> Any:
        equal = self == other
        return ~equal if isinstance(equal, np.ndarray) else not equal

    def __hash__(self) -> int:
        data = data_of(self)  # The runner's hash of a string is not ours.
        return hash(data) if isinstance(data, tuple | str | float | int) else _apply("hash", self)

    def __bool__(self) -> bool:
        return _apply("bool", self) is True

    def __repr__(self) -> str:
        return str(_apply("repr", self))

    def __str__(self) -> str:
        return str(_apply("str", self))

    def __format__(self, specification: str) -> str:
        return str(_apply("format", self, specification))

    def __dir__(self) -> Iterable[str]:
        return [str(name) for name in _apply("dir", self)]

    def __copy__(self) -> Any:
        return _apply("copy", self)

    def __deepcopy__(self, memo: object) -> Any:
        return _apply("deepcopy", self)

    def __array__(self, dtype: Any = None, copy: object = None) -> Any:
        return np.asarray(_apply("array", self), dtype)

    def __mro_entries__(self, bases: object) -> NoReturn:
        raise TypeError(
            "a test cannot subclass a class of the student's. Define the subclass in the "
            "reference instead, beside its base and outside the solution markers"
        )

    def __instancecheck__(self, value: Any) -> bool:
        return is_student_object(value) and _apply("isinstance", value, self) is True

    def __subclasscheck__(self, value: Any) -> bool:
        return is_student_object(value) and _apply("issubclass", value, self) is True


def is_student_object(value: object) -> bool:
    return issubclass(type(value), StudentObject)


def data_of(value: StudentObject) -> Any:
    """Return what a `Counter`, a named tuple or a `Fraction` holds, or else `NO_DATA`."""
    return value._grader_objects.data(value)


def type_of(value: Any) -> Any:
    """Return what `type(value)` would in the runner."""
    if not is_student_object(value):
        return type(value)
    known = value._grader_library_class
    return known if known and known.__name__ == type(value).__name__ else _apply("type", value)


def stand_in_class(name: str, methods: Iterable[str], library_class: type | None) -> type[Any]:
    members: dict[str, Any] = {
        f"__{method}__": _SPECIAL.get(method) or _forwarding(method)
        for method in methods
        if method in SPECIAL_METHODS
    }
    members["__doc__"] = property(lambda self: self._grader_objects.attribute(self, "__doc__"))
    members |= {"__slots__": (), "_grader_library_class": library_class}
    return type(name, (StudentObject,), members)


def _apply(operation: str, *operands: Any, **keywords: Any) -> Any:
    own = [each for each in operands if is_student_object(each)]
    value = own[0]._grader_objects.apply(operation, operands, keywords)
    # In `abs(answer - 3) < 0.01`, an object that knows nothing could answer 0.
    is_difference = operation == "sub" and any(map(_is_numeric, operands))
    if is_difference or (operation in _NUMERIC and any(o._grader_is_difference for o in own)):
        if not is_student_object(value):
            raise TypeError(f"a {type(own[0]).__name__} is not a number, and cannot be compared")
        value._grader_is_difference = True
    return value


def _is_numeric(value: object) -> bool:
    return not is_student_object(value) and isinstance(value, numbers.Number | np.ndarray)


def _forwarding(operation: str) -> Callable[..., Any]:
    def forward(self: StudentObject, /, *args: Any, **kwargs: Any) -> Any:
        return _apply(operation, self, *(() if operation == "exit" else args), **kwargs)

    return forward


def _call(self: StudentObject, /, *args: Any, **kwargs: Any) -> Any:
    return self._grader_objects.call(self, args, kwargs)


def _contains(self: StudentObject, item: Any) -> bool:
    data = data_of(self)
    return _apply("contains", self, item) is True if data is NO_DATA else item in data


def _arithmetic(operation: str, *, reflected: bool = False) -> Callable[..., Any]:
    def calculate(self: StudentObject, other: Any) -> Any:
        if operation == "sub" and _is_numeric(other) and (data := data_of(self)) is not NO_DATA:
            return other - data if reflected else data - other
        return _apply(operation, other, self) if reflected else _apply(operation, self, other)

    return calculate


def _ordering(operation: str) -> Callable[..., Any]:
    def compare(self: StudentObject, other: Any) -> Any:
        if is_student_object(other):
            return _apply(operation, self, other)
        data = data_of(self)
        return NotImplemented if data is NO_DATA else getattr(operator, operation)(data, other)

    return compare


def _signature(function: StudentObject) -> inspect.Signature:
    def parameter(name: str, kind: Any, default: Any = inspect.Parameter.empty) -> Any:
        return inspect.Parameter(name, kind, default=default)

    if not callable(function):
        raise AttributeError("__signature__")
    return inspect.Signature([parameter(*each) for each in _apply("parameters", function)])


_SPECIAL: dict[str, Callable[..., Any]] = {"call": _call, "contains": _contains}
_NUMERIC = {*ARITHMETIC, "abs", "neg", "pos", "round", "int", "float", "array"}
for _name in ARITHMETIC:
    setattr(StudentObject, f"__{_name}__", _arithmetic(_name))
    setattr(StudentObject, f"__r{_name}__", _arithmetic(_name, reflected=True))
    setattr(StudentObject, f"__i{_name}__", _arithmetic(f"i{_name}"))
for _name in "lt", "le", "gt", "ge":
    setattr(StudentObject, f"__{_name}__", _ordering(_name))
