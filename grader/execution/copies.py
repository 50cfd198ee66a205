"""Giving a runner its own copy of a test's object, such as a slice, a generator or a model."""

import pickle
import sys
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

import numpy as np

from grader.execution.object_stand_in import is_student_object
from grader.values.script import Function

_NAMED = type, FunctionType, BuiltinFunctionType, np.ufunc, type(np.sum)


def source_of_copy(value: Any) -> str | None:
    """Return Python that makes a copy, or None if the object has to stay with the judge.

    Only a runner ever unpickles. A function stays if its code is the instructor's, unless it is a
    `Function`, whose source is public.
    """
    if isinstance(value, Function):
        return value.source
    if is_from_a_library(value):
        return f"__import__('pkgutil').resolve_name('{value.__module__}:{value.__qualname__}')"
    if _is_a_blank_result(value):
        return "__import__('unittest.mock').mock.MagicMock()"
    if is_student_object(value) or callable(value):
        return None
    try:
        return f"__import__('pickle').loads({pickle.dumps(value)!r})"
    except (pickle.PicklingError, TypeError, AttributeError):
        return None


def is_from_a_library(value: Any) -> bool:
    """Say whether it is a function or class that a runner can import by its name."""
    if is_student_object(value) or not isinstance(value, _NAMED):
        return False
    is_bound = not isinstance(getattr(value, "__self__", None), ModuleType | None)
    if is_bound or "<" in getattr(value, "__qualname__", "<"):
        return False
    code = getattr(value, "__code__", None)  # A wrapper may have taken a library's name.
    package = str(getattr(value, "__module__", "")).partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    is_library = package in sys.stdlib_module_names or "site-packages" in file
    places = file.rpartition("/")[0] or "<", "<frozen "
    return is_library and (code is None or code.co_filename.startswith(places))


def _is_a_blank_result(value: Any) -> bool:
    """A mock's result that the test has not set up may be indexed, added to, and so on."""
    members = vars(value) if type(value).__module__ == "unittest.mock" else {}
    return members.get("_mock_new_name") == "()" and not members["_mock_children"]
