"""Variants in which the reference has one slip."""

import itertools
import re
from collections.abc import Callable, Iterator
from functools import cache, partial

from grader.course.cases.case import Case
from grader.feedback.causes.cause import Cause
from grader.feedback.causes.variants import Variant, first_match
from grader.feedback.edits.slips import edits_of
from grader.feedback.edits.source_text import SourceText, TextEdit
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.metered_copy import MeteredCopy
from grader.feedback.evidence.study import Study
from grader.judge.trial import Reply

_MOST_MUTANTS = 60

# What stands in the mutant, what stood there before, and the slip. The student's code may look
# nothing like ours, so only slips that can be said without pointing at code are tried.
_REPLACED = [
    ("log log2 log10", "log log2 log10", "wrong_base", "takes a logarithm to another base"),
    ("sum", "mean", "sum_for_mean", "adds values up where it should average them"),
    ("mean", "sum", "mean_for_sum", "averages values where it should add them up"),
    ("mean", "median", "mean_for_median", "takes a mean where another middle value is needed"),
    ("median", "mean", "median_for_mean", "takes a median where another middle value is needed"),
    (
        "max argmax idxmax maximum",
        "min argmin idxmin minimum",
        "max_for_min",
        "picks the largest where it should not",
    ),
    (
        "min argmin idxmin minimum",
        "max argmax idxmax maximum",
        "min_for_max",
        "picks the smallest where it should not",
    ),
    ("argmin argmax", "min max", "position_for_value", "gives a position in place of a value"),
    ("min max", "argmin argmax", "value_for_position", "gives a value in place of a position"),
    ("< <=", "< <=", "wrong_boundary", "goes the wrong way when two values are equal"),
    ("> >=", "> >=", "wrong_boundary", "goes the wrong way when two values are equal"),
    ("< <=", "> >=", "comparison_reversed", "has a comparison the wrong way round"),
    ("> >=", "< <=", "comparison_reversed", "has a comparison the wrong way round"),
    ("== !=", "== !=", "test_reversed", "mixes up equal and unequal"),
    ("or |", "and &", "either_for_both", "is content with one of two conditions"),
    ("any all", "any all", "any_or_all", "mixes up some and all"),
    ("+", "-", "plus_for_minus", "adds what it should not add"),
    ("-", "+", "minus_for_plus", "subtracts what it should not subtract"),
    ("//", "/", "whole_division", "drops the fraction in a division"),
    ("floor ceil", "floor ceil", "rounded_the_other_way", "rounds in the other direction"),
    ("var", "std", "variance_for_deviation", "uses a variance where it should not"),
]
# The same for a part that is left out.
_LEFT_OUT = [
    ("abs absolute", "signs_kept", "lets negative values keep their sign"),
    ("sqrt", "root_missing", "leaves a value squared"),
    ("sorted", "not_sorted", "takes values in the order in which they come"),
    ("set unique", "repeats_kept", "counts repeated values each time"),
    ("axis", "axis_missing", "works on a whole array, not along one axis"),
    ("key", "compared_by_value", "compares the candidates themselves, not their scores"),
    ("reverse reversed", "wrong_direction", "sorts in the other direction"),
    ("ddof", "wrong_divisor", "divides by another count"),
    (".T", "not_transposed", "has rows and columns swapped"),
    ("+=", "overwritten", "overwrites a value that it should build on"),
]
_DIVIDES = re.compile(r"//|\b(int|floor|floor_divide|divmod|trunc)\b|dtype|_like")


def mutated_reference(evidence: Evidence) -> Cause | None:
    cause = first_match(evidence, _variants)
    # A small quotient drops to 0, so this slip also gives the answers of one that lacks a term.
    is_unfounded = cause and cause.name == "whole_division" and not _DIVIDES.search(evidence.source)
    return None if is_unfounded else cause


def _variants(study: Study) -> Iterator[Variant]:
    original = study.metered
    text = SourceText(original.source)

    @cache
    def is_usable(case: Case) -> bool:
        answer = original.answer(case)
        return not isinstance(answer, BaseException) and case.difference(answer) is None

    edits = (edit for node in text.nodes for edit in edits_of(text, node))
    worded = ((cause, edit) for edit in edits if (cause := _cause(text, edit)))
    for cause, edit in itertools.islice(worded, _MOST_MUTANTS):
        mutant = MeteredCopy(study.exercise, text.edited(edit))
        yield Variant(cause, partial(_fits, mutant, is_usable))


def _fits(mutant: MeteredCopy, is_usable: Callable[[Case], bool], reply: Reply) -> bool | None:
    case = reply.case
    if not is_usable(case):
        return None
    answer = mutant.answer(case)
    if isinstance(answer, BaseException):
        return reply.failure is not None and reply.failure.kind == type(answer).__name__
    if reply.failure:
        return False
    if reply.is_right:
        return case.difference(answer) is None
    return case.compare(reply.value, answer) is None


def _cause(text: SourceText, edit: TextEdit) -> Cause | None:
    old = text.between(edit.start, edit.end)
    slips = [
        (name, words)
        for mutated, original, name, words in _REPLACED
        if edit.new in mutated.split() and old in original.split()
    ]
    slips += [(name, words) for parts, name, words in _LEFT_OUT if edit.left_out in parts.split()]
    start = "Your answers are exactly those of a solution that is right but for one step, which"
    return next((Cause(name, f"{start} {words}.") for name, words in slips), None)
