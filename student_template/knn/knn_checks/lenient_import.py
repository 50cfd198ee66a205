"""Imports your files as grading does. There is no need to read or to change this file.

Each top-level statement runs by itself, so one that has a syntax error, fails, waits for
`input()` or never ends costs only a warning.
"""

# `grader release` copies this file for students, so it imports only what is copied with it.

import __future__

import ast
import builtins
import contextlib
import os
import signal
import sys
import warnings
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any
from unittest import mock

import pytest

from . import supply_deleted
from .splitting import parsed, pieces
from .seeding import repeatable, reseed

_LAZY_ANNOTATIONS = __future__.annotations.compiler_flag
_FOLDER = Path(__file__).resolve().parents[1]


class _TookTooLong(BaseException):
    """Not an `Exception`, so that `except Exception` lets it through."""


def prepare(main: str, names: Collection[str], seconds: float) -> Any:
    """Start importing leniently, and return the fixture that every public test runs in.

    `names` are those that tests import from the module `main`. A statement gets `seconds`.
    """
    os.environ.setdefault("MPLBACKEND", "Agg")  # So that plt.show() does not wait.

    class Finder:
        @staticmethod
        def find_spec(
            name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
        ) -> ModuleSpec | None:
            spec = PathFinder.find_spec(name, path, target)
            if not (spec and spec.origin and _is_students(Path(spec.origin), name)):
                return None
            spec.loader = _LenientLoader(
                name, spec.origin, names if name == main else None, seconds
            )
            return spec

    sys.meta_path.insert(sys.meta_path.index(PathFinder), Finder)

    @pytest.fixture(autouse=True)
    def as_in_grading() -> Iterator[None]:
        with _as_in_grading():
            yield

    return as_in_grading


def _is_students(file: Path, name: str) -> bool:
    top = name.partition(".")[0]
    is_here = _FOLDER / top in (file.resolve().with_suffix(""), *file.resolve().parents)
    return is_here and file.suffix == ".py" and top != __package__


@contextlib.contextmanager
def _as_in_grading() -> Iterator[None]:
    def no_input(prompt: object = "") -> str:
        raise EOFError("nobody is there to answer input()")

    before = Path.cwd()
    os.chdir(_FOLDER)  # Python 3.10 has no `contextlib.chdir`.
    try:
        with repeatable(), mock.patch.object(builtins, "input", no_input):
            reseed(0)
            yield
    finally:
        os.chdir(before)


class _LenientLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, names: Collection[str] | None, seconds: float) -> None:
        """Only the main module has `names`."""
        super().__init__(name, path)
        self._is_main, self._names, self._seconds = names is not None, names or (), seconds

    def exec_module(self, module: ModuleType) -> None:
        flags = 0
        with _as_in_grading():
            for statement in self._statements():
                source = ast.Module([statement], [])
                try:
                    code = compile(source, self.path, "exec", flags, dont_inherit=True)
                    flags |= code.co_flags & _LAZY_ANNOTATIONS
                    is_import = isinstance(statement, ast.Import | ast.ImportFrom)
                    with _time_limit(0 if is_import else self._seconds):
                        exec(code, vars(module))
                except (Exception, SystemExit, _TookTooLong) as error:
                    self._skipped(error, statement.lineno)
        supply_deleted("" if self._is_main else self.name, vars(module))
        vars(module).setdefault("__getattr__", partial(undefined, self._names))

    def _statements(self) -> Iterator[ast.stmt]:
        source = decode_source(self.get_data(self.path))
        whole = parsed(source)
        parts = pieces(source.split("\n")) if isinstance(whole, SyntaxError) else [(0, 0, whole)]
        for start, _, nodes in parts:
            if isinstance(nodes, SyntaxError):
                self._skipped(SyntaxError(nodes.msg), nodes.lineno or start + 1)
            else:
                yield from nodes

    def _skipped(self, error: BaseException, line: int) -> None:
        text = f"This statement was skipped, as it will be in grading: {error!r}"
        warnings.warn_explicit(text, UserWarning, self.path, line)


def undefined(names: Collection[str], name: str) -> Callable[..., None]:
    """Lets `from knn import a, b` succeed without `b`, so that only the tests of `b` fail."""
    if name not in names:
        raise AttributeError(f"your code does not define {name!r}")

    def fail(*args: object, **kwargs: object) -> None:
        pytest.fail(f"{name} is not defined.", pytrace=False)

    return fail


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """With 0 there is no limit."""
    if not hasattr(signal, "setitimer"):  # Windows has no such timer.
        yield
        return

    def interrupt(*details: object) -> None:
        raise _TookTooLong(f"it was still running after {seconds:g} seconds")

    handler = signal.signal(signal.SIGPROF, interrupt)
    timer = signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *timer)
        signal.signal(signal.SIGPROF, handler)
