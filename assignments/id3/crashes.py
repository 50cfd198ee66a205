"""Slips with pandas or dicts that the exception itself gives away."""

from . import exercises

# By name: what "KIND: MESSAGE" holds for the exception, and the hint.
_CRASHES = {
    "parameter_taken_for_a_column": (
        r"^KeyError: '(Column not found: )?(attribute|target)'$"
        r"|'DataFrame(GroupBy)?' object has no attribute '(attribute|target)'",
        "You use the word `attribute` or `target` itself as a name, in quotes or after a dot. "
        "The name that you need is the value of that variable.",
    ),
    "whole_column_in_a_condition": (
        r"truth value of a (Series|DataFrame) is ambiguous",
        "You use a whole Series or DataFrame where Python needs one True or False, as after `if` "
        "or around `and`. Comparing a column gives an answer for every row.",
    ),
    "list_used_as_a_series": (
        r"'(list|numpy.ndarray)' object has no attribute '(iloc|mode|n?unique|value_counts)'",
        "You treat a list or a NumPy array as a pandas Series. Check what you are given, and "
        "what you pass to your own functions.",
    ),
    "method_not_called": (
        r"'method' object is not (iterable|subscriptable)|type 'method' has no len",
        "You use a method as if it were its result. Are the round brackets of a call missing?",
    ),
    "keys_indexed": (
        r"'dict_(items|keys|values)' object is not subscriptable",
        "You ask for a dict's keys, values or items by position. They can be looped over, but "
        "they are not a list.",
    ),
    "changed_inside_its_loop": (
        r"(dictionary|Set) changed size during iteration",
        "You add to a dict or set, or remove from it, while a loop is still going through it.",
    ),
}


for exercise in (
    exercises.entropy,
    exercises.conditional_entropy,
    exercises.information_gain,
    exercises.zero_r,
    exercises.grow,
    exercises.predict,
    exercises.tree_to_rules,
    exercises.best_threshold,
    exercises.one_r,
    exercises.naive_bayes,
):
    for name, (pattern, hint) in _CRASHES.items():
        exercise.crash(name, pattern, hint)
