"""Running a student's top-level code statement by statement, so that no failure spreads."""

import __future__

import ast
import inspect
import re
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from grader.runner.banned import BannedWatch
from grader.runner.failure import NO_TIME_LEFT, TIMEOUT, Failure, Obstacle, sendable
from grader.runner.guard import Guard
from grader.runner.loading.clock import CLOCK
from grader.runner.loading.data_paths import redirect_paths
from grader.runner.loading.history import History
from grader.runner.loading.homes import Homes
from grader.runner.loading.imports import PACKAGE, enable_imports
from grader.runner.loading.parsing import split
from grader.runner.loading.reused_names import ReusedNames
from grader.runner.loading.statements import ANY_NAME, Statement
from grader.runner.loading.time_budget import TimeBudget
from grader.runner.notebooks.cell_history import CellHistory
from grader.runner.notebooks.figures import PlotCollector
from grader.runner.notebooks.jupyter import Shell, provide_builtins
from grader.runner.notebooks.magics import restore_colab_cells
from grader.runner.notebooks.tool_modules import provide_notebook_modules, provide_tool_modules
from grader.runner.obstacles import Obstacles, obstacle_behind
from grader.runner.protocol import Load, NotRun, Redirected, RunOn
from grader.runner.substitutes import Substitutes
from grader.syntax import top_level_definitions

_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_RELATIVE_IMPORT = re.compile(r"from\s*\.")


class Loader:
    def __init__(
        self,
        request: Load,
        scratch: str,
        guard: Guard,
        watch: BannedWatch,
        obstacles: Obstacles,
        substitutes: Substitutes,
        announce: Callable[[str], None],
    ) -> None:
        self._request, self._guard, self._watch, self._announce = request, guard, watch, announce
        self._obstacles, self._scratch = obstacles, scratch
        self._running: list[Statement] = []
        self._too_early: list[Statement] = []
        self._statements: dict[str, list[Statement]] = {}  # By file.
        self._future_flags: defaultdict[object, int] = defaultdict(int)  # By the module's name.
        self._loading = True
        self._stops_at_error = False
        self._budget = TimeBudget(request)
        self.timed_out: list[str] = []
        self.history = History(watch.bans)
        self.figures = PlotCollector()

        CLOCK.install(guard.student_files)
        obstacles.install(guard.student_files)
        _write_files(scratch, request.files)
        data = [file for file in (*request.provided, *request.files) if not file.endswith(".py")]
        if data:
            redirect_paths(scratch, data, self._redirected)
        code = "\n".join(source for _, source in request.cells)
        provide_notebook_modules(code, scratch, data)
        self._cells = CellHistory()
        # Results that nothing reads would only take up the student's memory.
        self._keeps_results = request.is_notebook and CellHistory.may_be_read_in(code)
        self._shell = Shell(self.run_source, self._not_run)
        provide_builtins(self._shell, is_notebook=request.is_notebook)
        self.module = _main_module(request, scratch)
        enable_imports(scratch, request.files, self._run_module)
        self._reused = ReusedNames(vars(self.module), self.history, watch.is_banned)
        self.homes = Homes(request, self.module, self.history, watch.is_banned, substitutes)

    def load(self) -> None:
        for module in self.homes.modules():
            namespace = {"__file__": f"{self._scratch}/{self._request.main}"}
            self.run_source(f"import {module}", f"the import of {module}", namespace)
        for number, source in self._request.cells:
            file = f"cell {number}" if self._request.is_notebook else self._request.main
            self.run_source(source, file, vars(self.module), self._keeps_results)
            if self._request.is_notebook:
                self._guard.run(self.figures.show)
        if self._request.is_notebook:
            self._catch_up()
        self._look_up_lazy_names(vars(self.module))
        self._loading = False
        self._reused.restore()
        self.homes.finish(vars(self.module))

    def run_on(self, request: RunOn) -> None:
        self._loading = self._stops_at_error = True
        for place, source in request.cells:
            provide_notebook_modules(source, self._scratch, list(self._request.provided))
            self._guard.stop_clock()
            self._guard.run(exec, request.before_each, vars(self.module))
            self.run_source(source, place, vars(self.module), is_cell=True)
            self._guard.run(self.figures.show)
        self._loading = False

    def run_source(
        self, source: str, file: str, namespace: dict[str, Any], is_cell: bool = False
    ) -> None:
        """Run a cell or module. Imports and `%run` come back here for the student's other files."""
        try:
            self._guard.uninterrupted(self._run_statements, source, file, namespace, is_cell)
        finally:
            if self._loading and self._running:  # Back in the statement that imported this file.
                self._guard.uninterrupted(self._start_clock, self._running[-1])

    def _run_module(self, source: str, file: str, namespace: dict[str, Any]) -> None:
        self.homes.start(namespace, file)
        self.run_source(source, file, namespace)
        self._guard.uninterrupted(self._look_up_lazy_names, namespace)
        self.homes.finish(namespace)

    def _look_up_lazy_names(self, namespace: dict[str, Any]) -> None:
        """Get what `from module import name` would from a module-level `__getattr__`."""
        if "__getattr__" in namespace and (binders := self.history.binders("__getattr__")):
            own = [each for each in binders if each.is_main == (namespace is vars(self.module))]
            for name in self.homes.unset(namespace):
                self._step((own or binders)[-1].lookup_of(name), namespace)

    def _catch_up(self) -> None:
        """Do what the student did by hand: run cells in another order, or import a written file."""
        namespace, lacks = vars(self.module), self.homes.main.lacks
        for file, source in self._shell.written.items():
            if file.endswith(".py") and any(map(lacks, top_level_definitions(source))):
                self.run_source(source, file, namespace)
        for statement in list(self._too_early):
            if statement.binds and all(n not in namespace or lacks(n) for n in statement.binds):
                self._step(statement, namespace)

    def _run_statements(
        self, source: str, file: str, namespace: dict[str, Any], is_cell: bool
    ) -> None:
        source = restore_colab_cells(source)
        self._guard.add_file(file, source)
        if file in self._request.given:
            self._guard.student_files.discard(file)
        statements = self._statements[file] = split(source, file)
        provide_tool_modules(source)
        if is_cell:
            names = self._cells.start_cell(source)
            if statements and statements[-1].is_shown():
                statements[-1].shown_as = frozenset(names)
        stops = self._stops_at_error and namespace is vars(self.module)
        for statement in (stops and [each for each in statements if each.error]) or statements:
            statement.is_main = namespace is vars(self.module)
            # Compiled alone, any string would become the module's docstring.
            if statement is statements[0] or statement.shown_as or not statement.is_string():
                failure = self._step(statement, namespace)
                # An error ends the cell, unless it is our doing, as a missing library is.
                if stops and failure and not failure.obstacle:
                    return

    def _step(self, statement: Statement, namespace: dict[str, Any]) -> Failure | None:
        before = dict(namespace) if ANY_NAME in statement.binds else None
        self._running.append(statement)
        try:
            failure = self._reason_to_skip(statement) or self._run(statement, namespace)
        finally:
            self._running.pop()
        names = statement.binds
        if before is not None:
            names = {name for name, value in namespace.items() if before.get(name) is not value}
        if failure:
            self.history.skipped(statement, failure)
        else:
            self.history.ran(statement, names)
        self.homes.substitute(statement, namespace, names)
        for obstacle in self._obstacles.take() if self._loading else ():
            self.history.hindered(statement, obstacle)
        if statement.is_main:
            self._reused.record(statement, names)
        self.homes.record(statement, namespace, self._watch.take_use if self._loading else str)
        return failure

    def _reason_to_skip(self, statement: Statement) -> Failure | None:
        if error := statement.error:
            message = sendable(str(error.msg))
            return Failure(type(error).__name__, message, obstacle=obstacle_behind(error))
        if reason := self._request.skip.get(statement.place):
            return reason
        return (
            Failure(NO_TIME_LEFT) if self._loading and not self._budget.allows(statement) else None
        )

    def _run(self, statement: Statement, namespace: dict[str, Any]) -> Failure | None:
        if self._loading:
            self._start_clock(statement)
        _, raised = self._guard.run(self._execute, statement, namespace)
        if isinstance(raised, Exception) and _failed_in_annotation(statement, raised):
            # Python 3.14 evaluates an annotation only on demand, so this works there.
            _, raised = self._guard.run(self._execute, statement, namespace, _LAZY_ANNOTATIONS)
        if isinstance(raised, SyntaxError) and not statement.code and statement.isolate_errors():
            _, raised = self._guard.run(self._execute, statement, namespace)
        if raised is None:
            return None
        if self._loading and isinstance(raised, MemoryError):
            raise raised
        if isinstance(raised, EOFError):  # The student was there to answer.
            self._obstacles.add(Obstacle("stand-in", "input"))
        if isinstance(raised, NameError) and statement.is_main:
            self._too_early.append(statement)
        failure = self.history.explain(raised, self._guard.describe(raised))
        if failure.kind == TIMEOUT:
            self.timed_out.append(statement.place)
        elif isinstance(raised, Exception) and not statement.is_main and self._importer_catches():
            if failure.obstacle:
                self._obstacles.add(failure.obstacle)
            raise raised
        return failure

    def _importer_catches(self) -> bool:
        """Return whether this file is imported in a `try`, whose fallback must then run."""
        return any(
            statement.first_line <= line <= statement.last_line
            and statement.catches_errors_at(line)
            for frame, line in traceback.walk_stack(None)
            for statement in self._statements.get(frame.f_code.co_filename, ())
        )

    def _start_clock(self, statement: Statement) -> None:
        if not statement.is_instant:
            self._announce(statement.place)
        self._guard.start_clock(self._budget.seconds_for(statement))

    def _execute(self, statement: Statement, namespace: dict[str, Any], flags: int = 0) -> None:
        assert statement.node
        module, node = namespace.get("__name__"), statement.node
        shown = node.value if statement.shown_as and isinstance(node, ast.Expr) else None
        source = ast.Expression(shown) if shown else ast.Module([node], [])
        mode = "eval" if shown else "exec"
        all_flags = flags | self._future_flags[module] | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        code: CodeType = compile(source, statement.file, mode, all_flags, dont_inherit=True)
        self._future_flags[module] |= code.co_flags & _LAZY_ANNOTATIONS & ~flags
        statement.code = code
        result = eval(code, namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            result = _event_loop().run(result)
        if shown:
            self._cells.show(result)

    def _redirected(self, path: str, file: str) -> None:
        if self._running:
            self.history.note(Redirected(self._running[-1].place, sendable(path[:200]), file))

    def _not_run(self, command: str) -> None:
        if self._running:
            self.history.note(NotRun(self._running[-1].place, sendable(command)))
            self.history.hindered(self._running[-1], Obstacle("refusal", sendable(command)))


@cache
def _event_loop() -> Any:
    """One loop serves every top-level `await`, as in Jupyter."""
    import asyncio

    return asyncio.Runner()


def _failed_in_annotation(statement: Statement, error: Exception) -> bool:
    frames = traceback.walk_tb(error.__traceback__)
    lines = (line for frame, line in frames if frame.f_code.co_filename == statement.file)
    return any(map(statement.has_annotation_at, lines))


def _write_files(scratch: str, files: dict[str, bytes]) -> None:
    for name, content in files.items():
        if "/" in name:
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
        with open(f"{scratch}/{name}", "wb") as file:  # noqa: PTH123 - quicker
            file.write(content)


def _main_module(request: Load, scratch: str) -> ModuleType:
    stem = request.main.rpartition("/")[2].removesuffix(".py")
    # A module is imported, so its `__main__` block does not run. A notebook's does.
    importable = (
        stem.isidentifier() and stem not in sys.modules and stem not in sys.stdlib_module_names
    )
    name = "__main__" if request.is_notebook else stem if importable else "submission"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = f"{scratch}/{request.main}"
    if not request.is_notebook:
        source = "".join(text for _, text in request.cells)
        module.__loader__ = loader = SourceFileLoader(name, module.__file__)
        module.__spec__ = ModuleSpec(name, loader, origin=module.__file__)
        module.__spec__.has_location = True
        module.__package__ = PACKAGE if _RELATIVE_IMPORT.search(source) else ""
        sys.modules[f"{PACKAGE}.{stem}"] = module
        # For `inspect.getsource`, and for code that reads its own `__file__`.
        if request.main not in (*request.provided, *request.given):
            _write_files(scratch, {request.main: source.encode()})
    sys.argv[:] = [request.main]
    return module
