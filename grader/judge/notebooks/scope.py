"""The globals of a test in the judge: the course's own names, and stand-ins for the student's."""

import ast
import builtins
import contextlib
import copy
import io
import warnings
from dataclasses import dataclass
from functools import cache
from types import CodeType
from typing import Any

from grader.course.notebooks.master import Master
from grader.course.notebooks.names import MasterNames, globals_in
from grader.execution.object_stand_in import is_student_object, type_of
from grader.execution.student_objects import KeptCopy, StudentObjects
from grader.judge.notebooks.eligibility import packages_in, root_of

_TYPE, _IN_RUNNER = "__type__", "__in_runner__"
_SEEDS = "seed", "manual_seed"


@cache
def _compiled(statement: ast.stmt) -> CodeType:
    return compile(ast.Module([statement], []), "<master>", "exec", dont_inherit=True)


def course_imports(names: MasterNames, master: Master) -> dict[str, Any]:
    """Return what the master imports. What cannot be imported here is left to the runner."""
    found: dict[str, Any] = {}
    students = {file.partition("/")[0].removesuffix(".py") for file in master.solved_files}
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        for statement in (each for each in names.imports if not packages_in(each) & students):
            with contextlib.suppress(Exception):
                exec(_compiled(statement), found)
    return {name: value for name, value in found.items() if name not in names.bound}


class JudgeScope(dict[str, Any]):
    """It holds what tests have set. Any other name is looked up as it is used."""

    def __init__(
        self,
        names: MasterNames,
        imports: dict[str, Any],
        objects: StudentObjects,
        *,
        is_shared: bool,
    ) -> None:
        super().__init__({"__name__": "__main__", _TYPE: type_of, _IN_RUNNER: self._in_runner})
        self._names, self._imports, self._objects = names, imports, objects
        self.is_shared = is_shared
        self._copies: dict[str, KeptCopy] = {}
        self.read: set[str] = set()  # The student's names that the present test has used.

    def __missing__(self, name: str) -> Any:
        if name in self._imports:
            return self._imports[name]
        if given := self._names.given.get(name):
            defined: dict[str, Any] = {}
            exec(_compiled(given), self, defined)
            return defined[name]
        if name not in self._names.bound and hasattr(builtins, name):
            raise KeyError(name)
        self.read.add(name)
        try:
            return self._objects.kept(name, self._copies)
        except AttributeError:
            raise KeyError(name) from None

    def __setitem__(self, name: str, value: Any) -> None:
        super().__setitem__(name, value)
        if self.is_shared and name in self._names.seen_by_functions:
            self._share(name)

    def __delitem__(self, name: str) -> None:
        was_own = super().__contains__(name)
        self.pop(name, None)
        if was_own and name not in self._names.used:
            return
        try:
            self._objects.delete_name(name, "")
        except AttributeError:
            if not was_own:
                raise KeyError(name) from None

    def __contains__(self, name: object) -> bool:
        return self.get(str(name), self) is not self

    def get(self, name: str, default: Any = None) -> Any:
        try:
            return self[name]
        except KeyError:
            return default

    def finish_test(self) -> None:
        """Hand over what the test set and the notebook goes on to use. The rest stays here."""
        self._copies.clear()
        self.read = set()
        for name in sorted(self._names.used.intersection(self.keys())) if self.is_shared else ():
            if self._share(name):
                self.pop(name)

    def _share(self, name: str) -> bool:
        value = super().__getitem__(name)
        if name in self._imports and value is self._imports[name]:
            return False
        try:
            self._objects.set_name(name, value, "")
        except Exception:  # It cannot cross.
            return False
        # A function of the test's must not be called by way of the student's module.
        return is_student_object(value) or not callable(value)

    def _in_runner(self, imports: str, expression: str) -> Any:
        self.read.add(expression)
        return self._objects.apply("imported", (imports, expression), {})


@dataclass(frozen=True)
class Rewriting:
    """Sends to the runner what only it can answer: its figures, its files and its seeds."""

    names: MasterNames
    written: frozenset[str]  # The files that the notebook writes.

    def __call__(self, tree: ast.Module) -> ast.Module:
        rewritten: ast.Module = _Rewriter(self).visit(tree)
        return rewritten


class _Rewriter(ast.NodeTransformer):
    def __init__(self, rewriting: Rewriting) -> None:
        names, self._written = rewriting.names, rewriting.written
        self._imports = {"open": "pass"} | {
            name: ast.unparse(each)
            for each in names.imports
            for name in globals_in(each)[0] - names.bound
        }

    def visit_Name(self, node: ast.Name) -> ast.expr:
        is_pyplot = "pyplot" in self._imports.get(node.id, "")
        return self._in_runner(node) if is_pyplot and isinstance(node.ctx, ast.Load) else node

    def visit_Call(self, node: ast.Call) -> ast.Call:
        match node:
            case ast.Call(ast.Name("type") as function, [_]):
                function.id = _TYPE
            case ast.Call(function, [ast.Constant(str(path)), *_]) if (
                path.removeprefix("./") in self._written and root_of(function) in self._imports
            ):
                node.func = self._in_runner(function)
        self.generic_visit(node)
        return node

    def visit_Expr(self, node: ast.Expr) -> ast.AST | list[ast.AST]:
        match node.value:
            case ast.Call(ast.Attribute(attr=attr) as function) if (
                attr in _SEEDS and root_of(function) in self._imports
            ):
                again: Any = copy.deepcopy(node)
                again.value.func = self._in_runner(function)
                return [again, node]
        return self.generic_visit(node)

    def _in_runner(self, node: ast.expr) -> ast.expr:
        parts = self._imports[root_of(node)], ast.unparse(node)
        call = ast.Call(ast.Name(_IN_RUNNER, ast.Load()), [*map(ast.Constant, parts)], [])
        return ast.copy_location(call, node)
