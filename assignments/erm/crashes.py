"""The slips that an exception's message gives away."""

from grader import Exercise

from .exercises import absolute, minimiser, online, risk, squared, zero_one

LOSSES = zero_one, squared, absolute
RISKS = risk, minimiser, online


def crash(name: str, pattern: str, hint: str, *targets: Exercise) -> None:
    for target in targets:
        target.crash(name, pattern, hint)


crash(
    "expected_sequences",
    r"'(int|float|bool)' (object is not (iterable|subscriptable)|has no len)",
    "The arguments are single values, not lists of them.",
    *LOSSES,
)
crash(
    "expected_arrays",
    r"'(int|float|bool|str)' object has no attribute '(astype|mean|sum|shape|size|all|any|abs)'",
    "The arguments are plain Python values. Neither they nor what you work out from them have an "
    "array's methods.",
    *LOSSES,
)
crash(
    "features_became_strings",
    r"'[<>]' not supported between instances of '(numpy\.)?str_?' and 'int'|ufunc '(less|greater)'",
    "A string is compared with a number. Do you keep rows and labels in one array? An array has "
    "one type, so string labels turn the features into strings too.",
    *RISKS,
)
crash(
    "indexed_a_number",
    r"invalid index to scalar variable",
    "A single number is indexed as if it were a row. A hypothesis needs one whole row. Do you loop "
    "over a row's entries, or flatten the rows, as `np.append` does without an axis?",
    *RISKS,
)
crash(
    "attribute_never_set",
    r"'OnlineERM' object has no attribute '(?!update'|best')",
    "Your learner reads an attribute that it does not have. Check its spelling, and that it is "
    "stored on the learner itself when the learner is made.",
    online,
)
crash(
    "method_missing",
    r"'OnlineERM' object has no attribute '(update|best)'",
    "Your class lacks `update` or `best`. Check their spelling and their indentation.",
    online,
)
