"""Running a student's top-level code statement by statement, so that no failure spreads."""

from __future__ import annotations

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from grader.runner.banned import BannedWatch
from grader.runner.data_paths import redirect_paths
from grader.runner.figures import Figures
from grader.runner.guard import Guard
from grader.runner.history import History
from grader.runner.pacing import Pacing
from grader.runner.protocol import TIMEOUT, Failure, Load
from grader.runner.remote import Remote
from grader.runner.reused import ReusedNames
from grader.runner.shell import Shell, display, no_input, provide_notebook_modules
from grader.runner.siblings import Siblings
from grader.runner.statements import Statement, split
from grader.runner.wanted import Wanted

# As in Python 3.14, annotations are not evaluated: a name missing from one costs nothing.
_FLAGS = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT | annotations.compiler_flag


class Loader:
    def __init__(
        self,
        request: Load,
        scratch: str,
        guard: Guard,
        watch: BannedWatch,
        substitutes: dict[str, Remote],
        announce: Callable[[str], None],
    ) -> None:
        self._request, self._guard, self._watch, self._announce = request, guard, watch, announce
        self._substitutes = substitutes
        self._running: list[Statement] = []
        self._too_early: list[Statement] = []
        self._loading = True
        self._pacing = Pacing(request)
        self.not_again: dict[str, str] = {}  # Why, by the statement's place.
        self.history = History()
        self.figures = Figures()

        _write_files(scratch, request.files)
        data = [file for file in (*request.provided, *request.files) if not file.endswith(".py")]
        if data:
            redirect_paths(scratch, data)
        provide_notebook_modules("\n".join(source for _, source in request.cells), scratch, data)
        self._shell = Shell(self.run_source, self._note_here)
        self._builtins = vars(builtins) | {
            "__import__": Siblings(scratch, request.files, self.run_source).import_,
            "display": display,
            "get_ipython": lambda: self._shell,
            "input": no_input,
        }
        self.module = _main_module(request, scratch)
        vars(self.module).update(substitutes)
        self.reused = ReusedNames(vars(self.module), self.history, watch.is_banned)
        self.wanted = Wanted(request, vars(self.module), self.history, watch.is_banned)

    def load(self) -> None:
        for number, source in self._request.cells:
            file = f"cell {number}" if self._request.is_notebook else self._request.main
            self.run_source(source, file, vars(self.module))
            if self._request.is_notebook:
                self._guard.run(self.figures.show)
        if self._request.is_notebook:
            self._catch_up()
        self._loading = False
        for statement in self._pacing.slow_experiments(vars(self.module)):
            self.not_again.setdefault(statement.place, "it is slow, so it was run only once.")
        self.reused.restore()
        self.wanted.settle(self._substitutes)

    def _catch_up(self) -> None:
        """Do what the student did by hand: run cells in another order, or import a written file."""
        namespace = vars(self.module)
        for file, source in self._shell.written.items():
            defined = re.findall(r"(?m)^(?:def|class) +(\w+)", source)
            if file.endswith(".py") and any(map(self.wanted.lacks, defined)):
                self.run_source(source, file, namespace)
        for statement in list(self._too_early):
            names = statement.bound_names()
            if names and all(n not in namespace or self.wanted.lacks(n) for n in names):
                self._step(statement, namespace)

    def run_source(self, source: str, file: str, namespace: dict[str, Any]) -> None:
        """Run a cell or module. Imports and `%run` come back here for the student's other files."""
        self._guard.uninterrupted(self._run_statements, source, file, namespace)

    def _run_statements(self, source: str, file: str, namespace: dict[str, Any]) -> None:
        namespace["__builtins__"] = self._builtins
        self._guard.know(file, source)
        for statement in split(source, file):
            self._step(statement, namespace)
        if self._loading and self._running:  # Back in the statement that imported this file.
            self._start(self._running[-1])

    def _step(self, statement: Statement, namespace: dict[str, Any]) -> None:
        names = statement.bound_names()
        self._running.append(statement)
        began = self._pacing.spent()
        if self._run(statement, names, namespace):
            self.history.ran(statement, names)
        self._running.pop()
        for name in names & self._substitutes.keys():
            if callable(own := namespace.get(name, print)):
                self._substitutes[name].stand_in_for(own)
                namespace[name] = self._substitutes[name]
        if namespace is vars(self.module):
            self._pacing.finished(statement, began)
            self.reused.look(statement, names)
            self.wanted.look(statement, self._watch.take_use() if self._loading else "")

    def _run(self, statement: Statement, names: set[str], namespace: dict[str, Any]) -> bool:
        place = statement.place
        if statement.node is None or place in self._request.skip:
            if error := statement.error:
                place = f"{statement.file}, line {error.lineno or statement.first_line}"
            reason = _syntax_reason(error) if error else self._request.skip[place]
            self.history.failed(statement, place, reason, Failure("SyntaxError"))
            return False
        if self._loading:
            if not self._pacing.allows(statement):
                self.history.note("Top-level code kept stalling, so only its definitions were run.")
                return False
            self._start(statement)
        code = self._execute, statement.node, statement.file, namespace
        watched = self._loading and not names.isdisjoint(self._request.variables)
        _, raised = self._guard.run(self._watch.call, *code) if watched else self._guard.run(*code)
        if raised is None:
            return True
        if self._loading and isinstance(raised, MemoryError):
            raise raised
        if isinstance(raised, NameError) and namespace is vars(self.module):
            self._too_early.append(statement)
        failure = self.history.explain(raised, self._guard.describe(raised))
        reason = _syntax_reason(raised) if isinstance(raised, SyntaxError) else _reason(failure)
        if failure.kind == TIMEOUT:
            self.not_again[place] = reason
        self.history.failed(statement, place, reason, failure)
        return False

    def _start(self, statement: Statement) -> None:
        if not statement.is_instant():
            self._announce(statement.place)
        self._guard.start_clock(self._pacing.seconds_for(statement))

    @staticmethod
    def _execute(node: ast.stmt, file: str, namespace: dict[str, Any]) -> None:
        code: CodeType = compile(ast.Module([node], []), file, "exec", _FLAGS, dont_inherit=True)
        result = eval(code, namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            import asyncio

            asyncio.run(result)

    def _note_here(self, text: str) -> None:
        if self._running:
            self.history.note(f"At {self._running[-1].place}, {text}")


def _write_files(scratch: str, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        path = Path(scratch, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def _main_module(request: Load, scratch: str) -> ModuleType:
    stem = request.main.rpartition("/")[2].removesuffix(".py")
    # A module is imported, so its `__main__` block does not run. A notebook's does.
    importable = (
        stem.isidentifier() and stem not in sys.modules and stem not in sys.stdlib_module_names
    )
    name = "__main__" if request.is_notebook else stem if importable else "submission"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = f"{scratch}/{request.main}"
    sys.argv[:] = [request.main]
    return module


def _syntax_reason(error: SyntaxError) -> str:
    return f"{type(error).__name__}: {str(error.msg).rstrip('.')}."


def _reason(failure: Failure) -> str:
    if failure.kind == TIMEOUT:
        return "it was still running at the time limit."
    if failure.kind == "SystemExit":
        return "it tried to exit."
    message = failure.message.partition("\n")[0].rstrip(".")[:200]
    return f"{failure.kind}: {message}." if message else f"{failure.kind}."
