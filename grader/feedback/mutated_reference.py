"""Variants in which the reference has one slip. They run in the judge, on a budget of steps."""

import ast
import copy
import inspect
import itertools
import sys
from collections.abc import Callable, Iterator
from functools import cache, cached_property, partial
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from grader.course.cases import Case
from grader.feedback.cause import Cause
from grader.feedback.edits import edits_of
from grader.feedback.source_text import Edit, SourceText
from grader.feedback.study import Study
from grader.feedback.variants import Variant
from grader.judge.trial import Reply
from grader.values.address import Address
from grader.values.plain import snapshot

_MOST_MUTANTS = 60
_STEPS = 20_000  # For one case.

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
# The same for a part that is left out, by how the edit's description starts.
_LEFT_OUT = [
    ("without `abs", "signs_kept", "lets negative values keep their sign"),
    ("without `sqrt`", "root_missing", "leaves a value squared"),
    ("without `sorted`", "not_sorted", "takes values in the order in which they come"),
    ("without `set`", "repeats_kept", "counts repeated values each time"),
    ("without `unique`", "repeats_kept", "counts repeated values each time"),
    ("without `axis", "axis_missing", "works on a whole array, not along one axis"),
    ("without `key", "compared_by_value", "compares the candidates themselves, not their scores"),
    ("without `reverse", "wrong_direction", "sorts in the other direction"),
    ("without `ddof", "wrong_divisor", "divides by another count"),
    ("without a transpose", "not_transposed", "has rows and columns swapped"),
    ("`=` in place of an update", "overwritten", "overwrites a value that it should build on"),
]


class _OutOfSteps(BaseException):
    """Not an `Exception`, so that the reference's own handlers let it through."""


class _Mutant:
    """The reference's definitions, run again from this text, apart from the real ones."""

    def __init__(self, source: str, address: Address, module: dict[str, Any]) -> None:
        self._source, self._address, self._module = source, address, module
        self._steps = 0
        self.answer = cache(self._answer)

    def _answer(self, case: Case) -> Any:
        """Return the answer, or else the exception."""
        self._steps = 0
        try:
            return case.answer_of(self._subject, snapshot)
        except (Exception, SystemExit, _OutOfSteps) as error:
            return error.with_traceback(None)

    @cached_property
    def _subject(self) -> Callable[..., Any]:
        tree = ast.parse(self._source)
        names = self._module | {"_spend": self._spend, "print": lambda *args, **kwargs: None}
        # A cache or a registry must not carry a mutant's answers over to the reference.
        for name in _names_in(tree) & names.keys():
            if isinstance(names[name], list | dict | set | np.ndarray):
                names[name] = copy.deepcopy(names[name])
        exec(compile(ast.fix_missing_locations(_Metered().visit(tree)), "<mutant>", "exec"), names)
        subject: Callable[..., Any] = attrgetter(self._address.path)(SimpleNamespace(**names))
        return subject

    def _spend(self, value: Any = None) -> Any:
        """Count a step, and more for a large value, which a slip can double with each step."""
        self._steps += 1 + sys.getsizeof(value, 0) // 1000
        if self._steps > _STEPS:
            raise _OutOfSteps
        return value


class _Metered(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        node = super().generic_visit(node)
        if isinstance(node, ast.For | ast.While | ast.FunctionDef):
            node.body.insert(0, ast.Expr(_spending(ast.Constant(None))))
        if isinstance(node, ast.AugAssign):
            node.value = _spending(node.value)
        return _spending(node) if isinstance(node, ast.BinOp) else node


def _spending(value: ast.expr) -> ast.Call:
    return ast.Call(ast.Name("_spend", ast.Load()), [value], [])


def mutant_variants(study: Study) -> Iterator[Variant]:
    reference, address = study.exercise.reference, study.exercise.address
    module = getattr(inspect.unwrap(reference), "__globals__", None) or _globals_of(reference)
    text = SourceText(_definitions(address.top, module.get("__file__")))
    original = _Mutant(text.text, address, module)

    @cache
    def is_usable(case: Case) -> bool:
        answer = original.answer(case)
        return not isinstance(answer, BaseException) and case.difference(answer) is None

    edits = (edit for node in text.nodes for edit in edits_of(text, node))
    worded = ((cause, edit) for edit in edits if (cause := _cause(text, edit)))
    for cause, edit in itertools.islice(worded, _MOST_MUTANTS):
        mutant = _Mutant(text.edited(edit), address, module)
        yield Variant(cause, partial(_fits, mutant, is_usable))


def _fits(mutant: _Mutant, is_usable: Callable[[Case], bool], reply: Reply) -> bool | None:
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
    if case.compare(reply.value, answer) is None:
        return True
    return None if case.exercise.pattern and case.has_other_answers() else False


def _cause(text: SourceText, edit: Edit) -> Cause | None:
    old = text.between(edit.start, edit.end)
    slips = [
        each[2:] for each in _REPLACED if edit.new in each[0].split() and old in each[1].split()
    ]
    slips += [each[1:] for each in _LEFT_OUT if edit.description.startswith(each[0])]
    start = "Your answers are exactly those of a solution that is right but for one step, which"
    return next((Cause(name, f"{start} {words}.") for name, words in slips), None)


def _globals_of(kind: Any) -> dict[str, Any]:
    """A course's modules leave `sys.modules`, so a class's is found through one of its methods."""
    methods = (each for each in getattr(kind, "__dict__", {}).values() if inspect.isfunction(each))
    own = (m.__globals__ for m in methods if m.__globals__.get("__name__") == kind.__module__)
    return next(own, {})


def _definitions(name: str, file: str | None) -> str:
    """Return the file's definition of `name`, with those of the helpers that it mentions."""
    if file is None:
        return ""
    body = ast.parse(Path(file).read_bytes()).body
    defined = {n.name: n for n in body if isinstance(n, ast.FunctionDef | ast.ClassDef)}
    needed, waiting = set(), {name} & defined.keys()
    while waiting:
        needed |= waiting
        waiting = {n for each in waiting for n in _names_in(defined[each]) if n in defined} - needed
    return "\n".join(ast.unparse(node) for each, node in defined.items() if each in needed)


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
