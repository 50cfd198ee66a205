"""Whether a reference means a detail of its answer, such as a dtype, a name or a label."""

import inspect
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.reached_code import own_words, words_reached
from grader.course.cues import Cue, says
from grader.values.adapter import LabelledRows
from grader.values.difference import Difference
from grader.values.dtypes import other_dtype
from grader.values.plain import comparable
from grader.values.precision import tables_in

_LABELLED = LabelledRows, Mapping
_SET_A_DTYPE = {"astype", "Categorical", "CategoricalDtype", "convert_dtypes", "to_numeric"}
# Right code gives any of these for an array, whatever the reference's `astype` says.
_ORDINARY_DTYPES = "bool", "int64", "float64", "object"


@lru_cache(maxsize=256)
def changes_only_the_form(cases: tuple[Case, ...]) -> bool:
    """Say whether an argument, returned as it came, would pass every case."""
    if any(each.is_script or each.answers_in_place for each in cases):
        return False
    places = range(min(len(case.script.inputs) for case in cases))
    return cases[0].exercise.accepts_one_answer and any(
        all(case.compare(case.script.inputs[place], case.expected) is None for case in cases)
        for place in places
    )


def is_left_in_its_form(case: Case, answer: Any) -> bool:
    """Say whether the answer has the type and the order of names of an input that it equals."""

    def form(value: Any) -> object:
        names = [each.names for each in tables_in(value)]
        return type(value), list(value) if isinstance(value, dict) else names

    same = [each for each in case.script.inputs if case.compare(each, answer) is None]
    return form(answer) in map(form, same) and form(answer) != form(case.reference_answer)


def leaves_a_scratch_argument(case: Case, answer: Any) -> bool:
    """Say whether the only wrong arguments are unchanged ones that the docstring passes over."""
    if not case.answers_in_place or len(changes := case.calls[0].changes) < 2:
        return False
    exercise = case.exercise
    names = list(inspect.signature(exercise.reference).parameters)
    said = set(re.findall(r"\w+", exercise.reference.__doc__ or ""))
    parts = zip((int(key) for _, key in changes), answer, case.expected, strict=True)
    wrong = {place: own for place, own, right in parts if case.compare(own, right)}
    return any(names[int(key)] in said for _, key in changes) and all(
        names[place] not in said and case.compare(own, case.script.inputs[place]) is None
        for place, own in wrong.items()
    )


def is_no_plain_number(case: Case, answer: Any) -> bool:
    """A tensor or array of one number passes for it, but the docstring may rule that out."""
    is_asked = type(case.reference_answer) in (int, float, bool) and not case.exercise.rule
    return is_asked and hasattr(answer, "shape") and says(case.exercise, Cue.PLAIN_NUMBER)


def lacks_a_name(case: Case, answer: Any) -> bool:
    """A Series' name is not compared, but the docstring may ask for one."""
    exercise, name = case.exercise, getattr(case.reference_answer, "name", None)
    if not isinstance(name, str) or exercise.rule or getattr(answer, "name", None) == name:
        return False
    return says(exercise, Cue.NAME) and bool(words_reached(exercise.reference) & {"name", "rename"})


def tables_given(case: Case) -> list[LabelledRows]:
    return tables_in([step.args for step in case.script.steps])


def lacks_a_gradient(case: Case, answer: Any) -> bool:
    """Say whether a loss is cut off from an input that the reference's leads back to."""

    def is_tracked(value: Any) -> bool:
        parts = value if isinstance(value, list | tuple) else [value]
        return any(getattr(each, "requires_grad", False) for each in parts)

    right = case.reference_answer
    is_loss = not case.is_script and is_tracked(right) and getattr(right, "ndim", None) == 0
    return is_loss and is_tracked(case.script.inputs) and not is_tracked(answer)


def lacks_new_labels(case: Case, answer: Any) -> bool:
    """Say whether the answer has no labels, where the reference makes some that no input has."""
    right = case.reference_answer
    is_several = isinstance(right, list | tuple) and isinstance(answer, list | tuple)
    pairs = zip(answer, right, strict=False) if is_several else [(answer, right)]
    for got, wanted in ((a, b) for a, b in pairs if type(a) is not type(b)):
        table = comparable(wanted)
        if isinstance(table, LabelledRows) and not isinstance(comparable(got), _LABELLED):
            given = tables_given(case)
            known = [each for source in given for each in (source.labels, source.names)]
            made = [None if table.is_numbered else table.labels, table.names]
            if any(each and each not in [*known, list(range(len(each)))] for each in made):
                return True
    return False


def has_other_column_order(case: Case, answer: Any) -> bool:
    """Columns are compared by name, but the docstring may ask for them in an order."""
    if not says(case.exercise, Cue.COLUMN_ORDER) or case.exercise.rule:
        return False
    own, right = ([each.names for each in tables_in(v)] for v in (answer, case.reference_answer))
    return any(a and b and a != b for a, b in zip(own, right, strict=False))


def missed_dtype(case: Case, answer: Any) -> Difference | None:
    """Return where the answer lacks a dtype that the reference seems to set on purpose."""
    if not _sets_dtypes(case.exercise):
        return None
    ignored = () if says(case.exercise, Cue.DTYPE) else _ORDINARY_DTYPES
    return other_dtype(answer, case.reference_answer, ignored)


@lru_cache(maxsize=256)
def _sets_dtypes(exercise: Exercise) -> bool:
    """Say whether it converts or speaks of dtypes, and the author has not said if they count."""
    if exercise.dtypes is not None or not exercise.accepts_one_answer:
        return False
    return says(exercise, Cue.DTYPE) or bool(own_words(exercise.reference) & _SET_A_DTYPE)
