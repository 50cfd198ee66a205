"""The authoring API: everything that an assignment's code imports. See docs/authors.md."""

from importlib import import_module

TYPE_CHECKING = False  # The command starts twice, and importing `typing` would slow the first time.
if TYPE_CHECKING:
    from grader.course.authoring import Exercise, TypedIn, exercise, typed_in
    from grader.course.metrics.scored import Predictions, scored
    from grader.course.mistakes import Raised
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

_HOMES = {
    "values.patterns": ("AnyOrder", "Between", "Maybe", "OneOf"),
    "values.script": ("Function", "Script"),
    "records.result": ("Figures",),
    "course.authoring": ("Exercise", "TypedIn", "exercise", "typed_in"),
    "course.mistakes": ("Raised",),
    "course.metrics.scored": ("Predictions", "scored"),
}


def __getattr__(name: str) -> object:
    # Imported on first use: `grader --help` needs no NumPy, and a runner no course code.
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"grader.{home}"), name)
    raise AttributeError(f"module 'grader' has no attribute {name!r}")
