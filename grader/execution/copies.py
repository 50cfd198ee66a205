"""Giving a runner its own copy of a test's object, such as a slice, a generator or a model."""

import pickle
import sys
from typing import Any

from grader.execution.object_stand_in import is_student_object
from grader.values.script import Function


def source_of_copy(value: Any) -> str | None:
    """Return Python that makes a copy, or None if the object has to stay with the judge.

    Only a runner ever unpickles. A function stays, since its code is the instructor's, unless it
    is a `Function`, whose source is public.
    """
    if isinstance(value, Function):
        return value.source
    if is_student_object(value) or (callable(value) and not _is_library_class(value)):
        return None
    try:
        return f"__import__('pickle').loads({pickle.dumps(value)!r})"
    except (pickle.PicklingError, TypeError, AttributeError):
        return None


def _is_library_class(value: Any) -> bool:
    if not isinstance(value, type):
        return False
    package = value.__module__.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return package in sys.stdlib_module_names or "site-packages" in file
