"""The authoring API: everything that an assignment's code imports. See docs/authors.md."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from grader.course.authoring import Exercise, Raised, TypedIn, exercise, typed_in
    from grader.course.scored import Predictions, scored
    from grader.records.result import Figures
    from grader.values.patterns import AnyOrder, Between, Maybe, OneOf
    from grader.values.script import Function, Script

__all__ = [
    "AnyOrder",
    "Between",
    "Exercise",
    "Figures",
    "Function",
    "Maybe",
    "OneOf",
    "Predictions",
    "Raised",
    "Script",
    "TypedIn",
    "exercise",
    "scored",
    "typed_in",
]


def __getattr__(name: str) -> object:
    # Imported on first use: `grader --help` needs no NumPy, and a runner no course code.
    if name in __all__:
        for home in "values.patterns", "values.script", "course.authoring", "course.scored":
            if found := getattr(import_module(f"grader.{home}"), name, None):
                return found
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
