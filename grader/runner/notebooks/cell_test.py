"""Running one test of a master, and saying what it compared. The judge and runners both do."""

import ast
import contextlib
import io
import numbers
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from msgspec import Struct

from grader.records.notebook_marks import AUTOTEST
from grader.runner.failure import sendable
from grader.runner.notebooks.compared import NOTE, Comparison, note_comparisons

_FILE = "<test>"
_LONGEST = 1000
_MOST_POINTS = 10**6
_NUMPY_SCALAR = re.compile(r"np\.(?:(True|False)_|(?:float|u?int|str_)\d*\(([^()]*)\))")


class TestCode(Struct, frozen=True):
    source: str
    output: str | None  # What it must print and display, where that is compared.
    autotests: dict[str, list[str]] | None  # The master's value of each; None to find them out.


class TestRun(Struct, omit_defaults=True):
    passed: bool
    number: float | None = None  # What the test ended in, if that could be its points.
    error: str = ""  # The class of the exception.
    line: int = 0  # The last line of the statement that failed.
    got: str = ""
    expected: str = ""
    autotests: dict[str, list[str]] = {}


Rewrite = Callable[[ast.Module], ast.Module]


def run_test(test: TestCode, scope: dict[str, Any], rewrite: Rewrite | None = None) -> TestRun:
    """Run it as Jupyter would run a cell."""
    try:
        body, last, comparisons = _compiled(test.source, rewrite)
    except SyntaxError as error:
        return TestRun(False, error="SyntaxError", line=error.lineno or 0, got=_said(error))
    noted: dict[int, Any] = {}
    autotests = _Autotests(test.autotests)

    def note(number: int, value: Any) -> Any:
        noted[number] = value
        return value

    scope.update({NOTE: note, AUTOTEST: autotests.check})
    printed, end = io.StringIO(), test.source.rstrip().count("\n") + 1
    try:
        with contextlib.redirect_stdout(printed), warnings.catch_warnings(action="ignore"):
            with contextlib.redirect_stderr(io.StringIO()):
                exec(body, scope)
                value: Any = eval(last, scope) if last else None
            if value is not None and test.output is not None:
                print(repr(value))
    except BaseException as error:  # pytest's failures are no `Exception`.
        if isinstance(error, KeyboardInterrupt) or _is_our_stop(error):
            raise
        return _raised(error, comparisons, noted, end)
    if test.output is not None and not _is_same_output(test.output, printed.getvalue()):
        got, expected = (_shown(text) or "No output." for text in (printed.getvalue(), test.output))
        run = TestRun(False, line=end, got=got, expected=expected)
        if _plain(got) == "False" and (ending := [each for each in comparisons if each.is_last]):
            _add_operands(run, ending[0], noted)
        return run
    is_number = issubclass(type(value), numbers.Real) and not isinstance(value, bool)
    number = float(value) if is_number and 0 <= value <= _MOST_POINTS else None
    return TestRun(True, number, autotests=autotests.seen)


def _raised(
    error: BaseException, comparisons: list[Comparison], noted: dict[int, Any], end: int
) -> TestRun:
    frames = list(traceback.walk_tb(error.__traceback__))
    lines = [line for frame, line in frames if frame.f_code.co_filename == _FILE] or [end]
    run = TestRun(False, error=type(error).__name__, line=lines[0], got=_said(error))
    failed = [each for each in comparisons if each.covers(lines[-1])]
    if isinstance(error, _NotAsMaster):
        run.got, run.expected = error.args
    elif isinstance(error, AssertionError) and failed and not _is_a_helpers(frames[-1][0], error):
        _add_operands(run, failed[-1], noted, str(error) if failed[-1].has_words else "")
    run.line = max([run.line, *(c.last_line for c in comparisons if c.covers(run.line))])
    return run


def _is_a_helpers(frame: FrameType, error: AssertionError) -> bool:
    """Say whether a function of the course's says in its own words what is wrong."""
    file, package = frame.f_code.co_filename, str(frame.f_globals.get("__name__")).partition(".")[0]
    is_library = "-packages/" in file or package in (*sys.stdlib_module_names, "grader")
    return bool(error.args) and file != _FILE and not is_library


def _is_our_stop(error: BaseException) -> bool:
    """The clock ran out, or the runner was lost."""
    return not isinstance(error, Exception) and type(error).__module__.startswith("grader.")


@lru_cache(maxsize=1024)
def _compiled(
    source: str, rewrite: Rewrite | None
) -> tuple[CodeType, CodeType | None, list[Comparison]]:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(source)
        comparisons = note_comparisons(tree, AUTOTEST)
        tree = ast.fix_missing_locations(rewrite(tree) if rewrite else tree)
        last = None
        if tree.body and isinstance(end := tree.body[-1], ast.Expr) and source.rstrip()[-1] != ";":
            last = compile(ast.Expression(end.value), _FILE, "eval", dont_inherit=True)
            tree.body.pop()
        return compile(tree, _FILE, "exec", dont_inherit=True), last, comparisons


def _add_operands(run: TestRun, failed: Comparison, noted: dict[int, Any], words: str = "") -> None:
    """Say what was compared, and then the `words` that the author gave the assertion."""
    if told := failed.told(noted, _described):
        got, run.expected = told
        run.got = f"{got}\n{_shown(words)}" if words else got


def _is_same_output(expected: str, got: str) -> bool:
    return _plain(expected).split() == _plain(got).split()


def _plain(text: str) -> str:
    """NumPy 2 writes `np.True_` where NumPy 1, which saved many a master, wrote `True`."""
    return _NUMPY_SCALAR.sub(lambda scalar: scalar[1] or scalar[2], text)


def _described(value: Any) -> str:
    try:
        return _shown(_plain(repr(value)))
    except Exception:
        return f"a {type(value).__name__}"


def _said(error: BaseException) -> str:
    return _shown(f"{type(error).__name__}: {error}".strip().removesuffix(":"))


def _shown(text: str) -> str:
    text = text.strip()
    return sendable(text if len(text) <= _LONGEST else f"{text[:_LONGEST]} …")


class _NotAsMaster(AssertionError):
    pass


class _Autotests:
    """As nbgrader's own templates do, these compare the type and the text of a value."""

    def __init__(self, expected: dict[str, list[str]] | None) -> None:
        self._expected = expected
        self.seen: dict[str, list[str]] = {}

    def check(self, expression: str, value: Any) -> None:
        kind = type(value)
        if kind in (set, frozenset):
            value = sorted(map(str, value))
        elif hasattr(kind, "reindex") and value.ndim == 2:
            value = value.reindex(sorted(value.columns), axis=1)
        text = f"{round(value, 2) if kind is float else value} (of type {kind.__name__})"
        seen = self.seen.setdefault(expression, [])
        seen.append(text)
        if self._expected is not None:
            expected = "".join(self._expected.get(expression, [])[len(seen) - 1 : len(seen)])
            if text != expected:
                raise _NotAsMaster(_shown(text), _shown(expected))
