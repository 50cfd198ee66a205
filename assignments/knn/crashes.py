"""Slips with arrays that the exception itself gives away."""

from .exercises import (
    classify,
    euclidean,
    hamming,
    manhattan,
    regress,
    standardize,
    voronoi,
    weighted,
)

# By name: what the exception's message holds, and the hint.
_CRASHES = {
    "no_such_axis": (
        r"axis -?\d+ is out of bounds for array",
        "You ask for an axis that the array lacks. Axes count from 0, and a single point has one.",
    ),
    "shapes_do_not_fit": (
        r"could not be broadcast|could not broadcast",
        "You combine two arrays whose shapes do not fit. Print both shapes: NumPy lines them up "
        "from the last axis.",
    ),
    "one_number_expected": (
        r"arrays can be converted to Python scalars",
        "You give a whole array to something that takes one number, as `float` and the functions "
        "of `math` do.",
    ),
    "list_indexed_by_an_array": (
        r"only integer scalar arrays can be converted|list indices must be .* not list",
        "You give several positions where Python takes one. A NumPy array can pick several items "
        "at once, but a list cannot.",
    ),
    "position_is_a_float": (
        r"arrays used as indices must be of integer|indices must be .* not (numpy\.)?float",
        "You look something up by numbers that are not integers. Are they distances rather than "
        "row numbers, or row numbers that were stored among floats?",
    ),
    "array_used_as_a_list": (
        r"'numpy.ndarray' object has no attribute '(append|count|extend|index|pop|remove)'",
        "You call a method of lists on a NumPy array, which does not have it.",
    ),
    "list_used_as_an_array": (
        r"'list' object has no attribute '(argm..|argsort|mean|shape|std|sum)'"
        r"|unsupported operand type\(s\) for (-|/|\*\* or pow\(\)): .*'list'",
        "You treat a list as a NumPy array. A list has neither its arithmetic nor its methods.",
    ),
    "array_used_as_a_key": (
        r"unhashable type: 'numpy.ndarray'",
        "You count or look up a whole array as if it were one value. Check the shape of what "
        "goes into your dict, set or Counter.",
    ),
}


for exercise in euclidean, manhattan, hamming, standardize, classify, regress, weighted, voronoi:
    for name, (message, hint) in _CRASHES.items():
        exercise.crash(name, message, hint)
