"""Exceptions whose message gives the cause away, in any exercise."""

import inspect
import re
from collections import Counter
from dataclasses import replace
from functools import lru_cache, partial

from grader.feedback.causes.cause import Cause
from grader.feedback.evidence.counterexample import ending
from grader.feedback.evidence.evidence import Evidence
from grader.judge.trial import Reply
from grader.runner.failure import Failure

_NUMBER = r"(numpy\.)?(int|float|bool)\d*"

# A name, a pattern for "Kind: message", and a hint that says no more than the message proves.
_HINTS = [
    (
        "array_as_condition",
        r"truth value of an? (array|Series|DataFrame)",
        "A whole array stands where one True or False is needed, as in an `if`, an `and` or a "
        "comparison inside `max`. Did you mean one of its items?",
    ),
    (
        "unhashable_key",
        r"unhashable type: '(list|dict|set|numpy\.ndarray|Series)'",
        "A list, an array or another container that can change is used as a key or put in a set. "
        "Only fixed values, such as numbers, strings and tuples, can be.",
    ),
    (
        "used_none",
        r"'NoneType' object|non-iterable NoneType|type 'NoneType'",
        "A value that you use is None. It may never have been set, or come from a function with no "
        "`return`, or from one that works in place, as `sort`, `shuffle` and `append` do.",
    ),
    (
        "float_as_index",
        r"float\d*' object cannot be interpreted as an integer|slice indices must be integers"
        r"|indices must be integers or slices, not (numpy\.)?float",
        "A position or a size is not an integer. A division with `/` gives a float, even where "
        "the result is whole.",
    ),
    (
        "index_array_of_another_type",
        r"arrays used as indices must be of integer",
        "You index with an array that does not hold integers. An array that is made from an empty "
        "list, or joined with one, holds floats.",
    ),
    (
        "list_as_array",
        r"'list' object has no attribute '(shape|size|T|mean|sum|astype|reshape|tolist|argm..)'"
        r"|list indices must be integers or slices, not (list|tuple)"
        r"|for (-|/|&|\*\* or pow\(\)): 'list' and",
        "A plain list is treated as if it were an array. A list has no shape, does no arithmetic "
        "item by item, and takes one position at a time.",
    ),
    (
        "array_as_list",
        r"'numpy\.ndarray' object has no attribute '(append|extend|index|count|remove|pop)'",
        "You call a list's method on a NumPy array, which does not have it.",
    ),
    (
        "array_as_table",
        r"'(numpy\.ndarray|list)' object has no attribute '(i?loc|iterrows|value_counts|columns)'",
        "You use pandas on a plain array or list. Check what the handout says you are given.",
    ),
    (
        "range_as_list",
        r"'range' object (does not support item|has no attribute '(append|extend|remove|pop)')"
        r"|for \+: 'range' and|\(not \"range\"\) to list",
        "A range is not a list: it cannot be changed, shuffled or joined to another.",
    ),
    (
        "called_a_value",
        rf"'({_NUMBER}|str|list|tuple|dict|numpy\.ndarray)' object is not callable",
        "You call something that is not a function. Does a variable hide a function of the same "
        "name, or are the round brackets or the arguments in the wrong place?",
    ),
    (
        "never_called",
        r"'(function|method|builtin_function_or_method)' object is not (iterable|subscriptable)"
        r"|type '(function|method|builtin_function_or_method)' has no len",
        "A function is used as if it were a sequence. Is a call missing?",
    ),
    (
        "unset_variable",
        r"^UnboundLocalError",
        "A variable is read before it has a value. Is it set only in a branch or a loop that need "
        "not run, or outside the function?",
    ),
    (
        "no_such_axis",
        r"^AxisError",
        "You name an axis that the array does not have. Axes count from 0, and one row has only "
        "one. Print the array's shape.",
    ),
    (
        "shape_in_pieces",
        r"Cannot interpret '\d+' as a data type",
        "NumPy takes one of your numbers for a data type. A shape is one argument, not several.",
    ),
    (
        "fractions_into_integers",
        r"Cannot cast ufunc '\w+' output from dtype\('float\d+'\) to dtype\('int",
        "You update an array of integers in place with floats. An array keeps the type that it "
        "was made with.",
    ),
    (
        "changed_while_looping",
        r"changed size during iteration",
        "You add to or remove from a dict or a set while you loop over it.",
    ),
    (
        "number_as_sequence",
        rf"'{_NUMBER}' (object is not (iterable|subscriptable)|has no len)|index to scalar variable"
        rf"|'{_NUMBER}' object has no attribute '(astype|shape|size|sum|mean|any|all)'",
        "A single number is treated as if it were a list or an array of them.",
    ),
    (
        "array_as_number",
        r"only (size-1|length-1|0-dimensional) arrays can be converted",
        "A whole array is given where one number is needed. The functions of `math` take one "
        "number at a time.",
    ),
    (
        "array_as_position",
        r"only integer scalar arrays can be converted to a scalar index",
        "An array stands where one position is needed. Unlike an array, a list cannot be indexed "
        "by several positions at once.",
    ),
    (
        "view_as_list",
        r"'(dict_\w+|set|map|zip|filter|generator)' (object is not subscriptable|has no len)",
        "A set, a generator or a view of a dict is used as if it were a list. It has no positions.",
    ),
    (
        "shapes_do_not_fit",
        r"could not be broadcast together|mismatch in its core dimension|shapes .* not aligned",
        "Two arrays have shapes that do not fit together. Which axis is for the rows of each, "
        "and which for the columns?",
    ),
    (
        "functions_compared",
        r"not supported between instances of '(function|dict)' and '(function|dict)'",
        "Two things that have no order are compared. Where the first items of two tuples tie, "
        "Python goes on to compare the next.",
    ),
    (
        "argument_missing",
        r"\(\) missing \d+ required positional argument",
        "One of your own calls passes fewer arguments than the function takes.",
    ),
    (
        "attribute_never_set",
        r"^AttributeError: '(?!Series|DataFrame|Tensor|Counter|Index)[A-Z]\w*' object has no attr",
        "The object has no attribute or method of that name. Is it spelt as where it is set or "
        "asked for, and is it set on `self`?",
    ),
    (
        "not_in_the_module",
        r"^AttributeError: module '[\w.]+' has no attribute",
        "You use a name that the module does not have. Check its spelling. An old tutorial may "
        "use one that has since been removed.",
    ),
    (
        "function_as_object",
        r"'(function|builtin_function_or_method)' object has no attribute",
        "You read an attribute of a function, as if it were an object or the function's result.",
    ),
    (
        "text_as_number",
        r"could not convert string to float|invalid literal for int"
        r"|Cannot cast array data from dtype\('<U",
        "A string that is not a numeral is used where a number is needed.",
    ),
    (
        "label_not_there",
        r"not found in axis",
        "You drop a name that is not among the table's labels. `drop` looks among the rows unless "
        "it is told to look among the columns.",
    ),
    (
        "divided_by_zero",
        r"^ZeroDivisionError",
        "You divide by something that can be 0. What does the task ask for in that case?",
    ),
    (
        "recursion_too_deep",
        r"^RecursionError",
        "Your recursion goes deeper than Python allows. Is there a case that ends it, and does "
        "each call come closer to that case?",
    ),
]
_NOT_FOUND = re.compile(r"KeyError: '(\w+)'|AttributeError: 'DataFrame' .* attribute '(\w+)'")


def exception_hint(evidence: Evidence) -> Cause | None:
    """Return the hint for an exception that more than half of the wrong replies raised."""
    causes = Counter(hint_for(reply.failure) for reply in evidence.failing)
    for cause, count in causes.most_common(1):
        if cause and 2 * count > len(evidence.failing):
            return replace(cause, is_shown_by=partial(_has_hint, cause))
    return None


def _has_hint(cause: Cause, reply: Reply) -> bool:
    return hint_for(reply.failure) == cause


def fixed_name(evidence: Evidence) -> Cause | None:
    """Recognise code that always fails to find one name, which is written in the failing line."""
    failure = evidence.wrong[0].failure
    if not failure or len(set(map(ending, evidence.wrong))) > 1:
        return None
    if not (found := _NOT_FOUND.fullmatch(f"{failure.kind}: {failure.message}")):
        return None
    name = found[1] or found[2]
    if not re.search(rf"""["']{name}["']\]|\.{name}\b(?!\()""", failure.traceback):
        return None
    if name in inspect.signature(evidence.study.exercise.reference).parameters:
        hint = f"You look up the word `{name}` itself, and not the name that `{name}` holds."
        return Cause("parameter_taken_for_a_name", hint)
    hint = "You look up a name that is written in your code, but the input need not have it."
    return Cause("fixed_name", hint)


def hint_for(failure: Failure | None) -> Cause | None:
    return _hint_for_text(f"{failure.kind}: {failure.message}") if failure else None


@lru_cache(maxsize=256)
def _hint_for_text(text: str) -> Cause | None:
    return next((Cause(name, hint) for name, sign, hint in _HINTS if re.search(sign, text)), None)
