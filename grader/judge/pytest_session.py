"""Running an assignment's pytest files for one student after another, starting pytest only once.

The test modules and `conftest.py` are imported and collected anew each time, so nothing passes
from one student to the next. Only pytest's own set-up and the compiled code are kept.
"""

import ast
import contextlib
import io
import os
import re
import sys
import warnings
from collections.abc import Iterator, Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import pytest
from _pytest._io import TerminalWriter
from _pytest.assertion.rewrite import rewrite_asserts
from _pytest.config import _prepareconfig
from _pytest.runner import runtestprotocol

# Nobody reads pytest's own output, and each of these costs time for every student.
_UNUSED_PLUGINS = "cacheprovider doctest faulthandler junitxml pastebin stepwise threadexception"
_UNUSED_PLUGINS += " unraisableexception legacypath setuponly setupplan terminal"
# These wrap each step of every test, so they are loaded only if their fixtures are named.
_FIXTURES_OF = {"capture": rb"cap(tee)?(sys|fd)", "logging": rb"caplog", "tmpdir": rb"tmp_path"}
# Hooks, temporary folders and the configuration last as long as pytest's session does.
_OUTLASTS_A_RUN = rb"\bpytest_|tmp_path|pytestconfig|\brequest\b.*\.(config|session)\b"


class PytestSession:
    def __init__(self, folder: Path, files: Sequence[Path], sources: Sequence[bytes]) -> None:
        """`sources` are those of the test files, and of the course's modules that they may use."""

        def is_used(pattern: bytes) -> bool:
            return any(re.search(pattern, source, re.DOTALL) for source in sources)

        self._folder, self._files = folder, list(map(str, files))
        self._importer = _Importer(folder)
        self.is_reusable = not is_used(_OUTLASTS_A_RUN)
        unused = [name for name in _FIXTURES_OF if not is_used(_FIXTURES_OF[name])]
        unused = _UNUSED_PLUGINS.split() + (unused if self.is_reusable else [])
        self._options = [f"-pno:{plugin}" for plugin in unused]
        self._options += [] if "capture" in unused else ["--capture=no"]
        self._options += ["-c", os.devnull, "--assert=plain", "--continue-on-collection-errors"]
        self._options += [f"--rootdir={folder}", f"--confcutdir={folder}"]
        self._session: pytest.Session | None = None

    def run(self, plugin: object) -> None:
        with self._apart():
            if self.is_reusable:
                self._run_again(plugin)
            else:
                pytest.main([*self._options, *self._files], [_Marks(), plugin])

    def _run_again(self, plugin: object) -> None:
        # A run that is cut short leaves pytest in no known state, so its session is dropped.
        session, self._session = self._session or self._start(), None
        config, manager = session.config, session.config.pluginmanager
        plugins = manager.get_plugins()
        with _restoring(session, session._fixturemanager), _restoring(manager, only="_conf|_dir"):
            manager.register(plugin)
            config.args = self._files
            try:
                config.hook.pytest_collection(session=session)
                config.hook.pytest_runtestloop(session=session)
            except (pytest.exit.Exception, pytest.UsageError):
                return
            for added in manager.get_plugins() - plugins:
                manager.unregister(added)
        self._session = session

    def _start(self) -> pytest.Session:
        # Given no path, it would look for a `conftest.py` in the working directory.
        config = _prepareconfig([*self._options, __file__], [_Marks(), _Unreported()])
        session = pytest.Session.from_config(config)
        # The tests are in one folder, so the same hooks apply to all.
        vars(session)["gethookproxy"] = lambda path: config.hook
        config._do_configure()
        config.hook.pytest_sessionstart(session=session)
        return session

    @contextlib.contextmanager
    def _apart(self) -> Iterator[None]:
        """Keep the caller's own pytest out, and afterwards undo what the tests did to Python."""
        modules, path, environment = dict(sys.modules), list(sys.path), dict(os.environ)
        os.environ.update(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS="", PYTEST_PLUGINS="")
        # A `conftest` of the caller's would be taken for the assignment's.
        sys.modules.pop("conftest", None)
        sys.meta_path.insert(0, self._importer)
        stdin, sys.stdin = sys.stdin, io.StringIO()
        try:
            with (
                contextlib.redirect_stdout(io.StringIO()),
                contextlib.redirect_stderr(io.StringIO()),
                contextlib.chdir(Path.cwd()),
                warnings.catch_warnings(),
            ):
                yield
        finally:
            sys.stdin = stdin
            sys.meta_path.remove(self._importer)
            for name in sys.modules.keys() - modules.keys():
                if str(vars(sys.modules[name]).get("__file__")).startswith(str(self._folder)):
                    del sys.modules[name]
            sys.modules.update(modules)
            sys.path[:] = path
            for name in os.environ.keys() - environment.keys():
                del os.environ[name]
            os.environ.update({k: v for k, v in environment.items() if os.environ.get(k) != v})


class _Marks:
    """A pytest plugin that declares our marks."""

    def pytest_configure(self, config: pytest.Config) -> None:
        # To explain a failed assertion, pytest 8 wants these two of the terminal, which is off.
        vars(config.option).setdefault("verbose", 0)
        vars(config)["get_terminal_writer"] = lambda: TerminalWriter(io.StringIO())
        config.addinivalue_line("markers", "points(number): what the test is worth")
        config.addinivalue_line("markers", "public: students get it, and reports may show it")


class _Unreported:
    """A pytest plugin. It runs each test without the hooks that would report on it."""

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> bool:
        runtestprotocol(item, log=False, nextitem=nextitem)
        return True


class _Importer:
    """Imports the assignment's own modules from code that is compiled once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._compiled: dict[str, CodeType] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path, target)
        file = Path(spec.origin or "") if spec else Path()
        if not (spec and file.suffix == ".py" and file.is_relative_to(self._folder)):
            return None
        spec.loader = _CachingLoader(name, str(file), self._compiled)
        return spec


class _CachingLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, compiled: dict[str, CodeType]) -> None:
        super().__init__(name, path)
        self._compiled = compiled

    def get_code(self, fullname: str | None) -> CodeType:
        if self.path not in self._compiled:
            source = self.get_data(self.path)
            tree = ast.parse(source, self.path)
            rewrite_asserts(tree, source, self.path)  # So that a failure shows its values.
            self._compiled[self.path] = compile(tree, self.path, "exec", dont_inherit=True)
        return self._compiled[self.path]


@contextlib.contextmanager
def _restoring(*owners: object, only: str = "") -> Iterator[None]:
    """Put back the attributes of pytest's objects, which gather the tests and their fixtures."""
    before = [
        {name: _copy(value) for name, value in vars(owner).items() if re.match(only, name)}
        for owner in owners
    ]
    yield
    for owner, attributes in zip(owners, before, strict=True):
        vars(owner).update(attributes)


def _copy(value: Any) -> Any:
    if type(value) is dict:
        return {key: _copy(item) for key, item in value.items()}
    return value.copy() if type(value) in (list, set) else value
