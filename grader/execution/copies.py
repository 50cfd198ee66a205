"""Giving a runner its own copy of a test's object, such as a slice, a generator or a model."""

import pickle
import sys
from typing import Any

from grader.execution.object_stand_in import is_student_object
from grader.files import is_in_a_package_folder
from grader.values.script import Function


def source_of_copy(value: Any) -> str | None:
    """Return Python that makes a copy, or None if the object has to stay with the judge.

    Only a runner ever unpickles. A function stays if its code is the instructor's, unless it is a
    `Function`, whose source is public.
    """
    if isinstance(value, Function):
        return value.source
    if name := name_in_library(value):
        return f"__import__('pkgutil').resolve_name({name!r})"
    if is_student_object(value) or callable(value):
        return None
    try:
        return f"__import__('pickle').loads({pickle.dumps(value)!r})"
    except (pickle.PicklingError, TypeError, AttributeError):
        return None


def name_in_library(value: Any) -> str | None:
    """Return `module:name` for a function or class that a runner can import."""
    if is_student_object(value) or not callable(value):
        return None
    module, name = (str(getattr(value, each, "")) for each in ("__module__", "__name__"))
    if getattr(sys.modules.get(module), name, None) is not value or _is_a_patch(value):
        return None
    package = module.partition(".")[0]
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    is_library = package in sys.stdlib_module_names or is_in_a_package_folder(file)
    return f"{module}:{name}" if is_library else None


def _is_a_patch(function: Any) -> bool:
    """A test's wrapper may have taken both the name and the place of a library's function."""
    file = getattr(getattr(function, "__code__", None), "co_filename", "<frozen")
    return not (file.startswith(("<frozen", sys.base_prefix)) or is_in_a_package_folder(file))
