"""Copies of the reference that run in the judge on a budget of steps, so that none can hang it."""

import ast
import copy
import inspect
import sys
from collections.abc import Callable
from functools import cache, cached_property
from operator import attrgetter
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.reachability import reachable
from grader.syntax import names_in
from grader.values.plain import snapshot

_STEPS = 20_000  # For one case.


class _OverBudget(BaseException):
    """Not an `Exception`, so that the reference's own handlers let it through."""


class MeteredCopy:
    """The reference's definitions, run again apart from the real ones, or else `source`."""

    def __init__(self, exercise: Exercise, source: str | None = None) -> None:
        reference, self._address = exercise.reference, exercise.address
        module = getattr(inspect.unwrap(reference), "__globals__", None)
        self._module: dict[str, Any] = module or _globals_of(reference)
        self.source = source or _definitions(self._address.top, self._module.get("__file__"))
        self._steps = 0
        self.answer = cache(self._answer)

    def runs_too_long(self, case: Case) -> bool:
        """Only a `while` loop can run for ever on an input that the author did not foresee."""
        return "while " in self.source and isinstance(self._answer(case), _OverBudget)

    def _answer(self, case: Case) -> Any:
        """Return the answer, or else the exception."""
        self._steps = 0
        try:
            return case.answer_of(self._subject, snapshot)
        except (Exception, SystemExit, _OverBudget) as error:
            return error.with_traceback(None)

    @cached_property
    def _subject(self) -> Callable[..., Any]:
        tree = ast.parse(self.source)
        names = self._module | {"_spend": self._spend, "print": lambda *args, **kwargs: None}
        # A cache or a registry must not carry a mutant's answers over to the reference.
        for name in names_in(tree) & names.keys():
            if isinstance(names[name], list | dict | set | np.ndarray):
                names[name] = copy.deepcopy(names[name])
        exec(compile(ast.fix_missing_locations(_Metered().visit(tree)), "<mutant>", "exec"), names)
        subject: Callable[..., Any] = attrgetter(self._address.path)(SimpleNamespace(**names))
        return subject

    def _spend(self, value: Any = None) -> Any:
        """Count a step, and more for a large value, which a slip can double with each step."""
        self._steps += 1 + sys.getsizeof(value, 0) // 1000
        if self._steps > _STEPS:
            raise _OverBudget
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
    needed = reachable([name], lambda each: names_in(defined[each]) if each in defined else ())
    return "\n".join(ast.unparse(node) for each, node in defined.items() if each in needed)
