"""Where an assignment's own code runs in the judge: its working directory and its modules."""

import ast
import contextlib
import inspect
import sys
from collections.abc import Iterator
from contextvars import ContextVar
from importlib import import_module
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from grader.course.config import package_of
from grader.course.starters.project import Project, read_marked
from grader.course.starters.regions import MarkedText
from grader.syntax import parse
from grader.values.address import Address
from grader.values.instances import Constructions, noting_constructions
from grader.values.script import StudentsOwn


class Home:
    """An assignment's modules are importable only inside it, so two may share a package's name."""

    def __init__(
        self, workplace: Path, project: Project | None = None, *, has_data: bool = False
    ) -> None:
        """With `has_data`, students are given the workplace's files, which may include modules."""
        self.workplace, self.project = workplace, project
        self.main: ModuleType | None = None  # The reference, where it is one file.
        self.is_marked = project is not None  # Students start from the reference's own text.
        self.modules: dict[str, ModuleType] = {}
        self.constructions: Constructions = {}  # Of what was made as `exercises.py` was imported.
        self.graded: list[Any] = []  # The functions and classes that are exercises.
        self._import_root = project.folder if project else workplace
        files = project.files if project else _modules_in(workplace) if has_data else ()
        self._tops = {f.partition("/")[0].removesuffix(".py") for f in files if f.endswith(".py")}
        self._tops -= {"grader", "assignments", "reference"}  # `exercises.py` needs ours.
        self._is_entered = False

    @contextlib.contextmanager
    def entered(self) -> Iterator[None]:
        with contextlib.chdir(self.workplace), self.importing(self.modules):
            yield

    @contextlib.contextmanager
    def importing(self, modules: dict[str, ModuleType]) -> Iterator[None]:
        """Import from the project or the data, starting from `modules` and adding to them."""
        if not self._tops or self._is_entered:
            yield
            return
        others, folder = self._take_modules(), str(self._import_root)
        sys.modules.update(modules)
        sys.path.insert(0, folder)
        before, sys.dont_write_bytecode, self._is_entered = sys.dont_write_bytecode, True, True
        try:
            yield
        finally:
            sys.dont_write_bytecode, self._is_entered = before, False
            sys.path.remove(folder)
            modules.update(self._take_modules())
            sys.modules.update(others)

    def noting(self) -> contextlib.AbstractContextManager[None]:
        """Note how objects are made, since one may become an input. That slows Python down."""
        if not self.is_marked:
            return contextlib.nullcontext()
        return noting_constructions(self.constructions, self.owns)

    def address_of(self, definition: Any) -> Address:
        definition = definition.definition if isinstance(definition, StudentsOwn) else definition
        module = str(definition.__module__) if self.project else ""
        path: str = getattr(definition, "__qualname__", "")
        if "<" not in path:
            return Address(module, path if "." in path else definition.__name__)
        # A lambda, or a decorator's wrapper, is known by the variable that holds it.
        variables, own_name = getattr(definition, "__globals__", {}), definition.__name__
        names = (name for name in (own_name, *variables) if variables.get(name) is definition)
        return Address(module, next(names, own_name))

    def find(self, address: Address) -> Any:
        with self.importing(self.modules):
            return address.within(import_module(address.module) if address.module else self.main)

    def owns(self, module: str) -> bool:
        if self.project:
            return module.partition(".")[0] in self._tops
        return self.main is not None and module == self.main.__name__

    def imports_in(self, file: Path) -> Iterator[str]:
        """Yield the top-level statements of a file that import from the reference."""
        for node in tree.body if (tree := parse(file.read_bytes())) else ():
            match node:
                case ast.ImportFrom(str(module), level=0) | ast.Import([ast.alias(module), *_]):
                    if self.owns(module):
                        yield ast.unparse(node)

    def is_graded(self, value: Any) -> bool:
        return any(value is each for each in self.graded)

    def is_given(self, value: Any) -> bool:
        """Say whether students start with this class, or with the whole of this function."""
        if isinstance(value, StudentsOwn):
            self._require_in_starter(value.definition)
            return True
        if not (self.is_marked and (inspect.isclass(value) or inspect.isfunction(value))):
            return False
        if not self.owns(value.__module__) or "<" in value.__qualname__:
            return False
        if inspect.isclass(value):
            return True
        code, marked = _code_and_markers(value)
        lines = [line for _, _, line in code.co_lines() if line]
        return not (marked and marked.holds_solution(min(lines), max(lines)))

    def _require_in_starter(self, definition: Any) -> None:
        """Raise unless the starter code has its first line. If not, students may not have it."""
        if self.is_marked and self.owns(definition.__module__):
            if inspect.isclass(definition):
                return
            code, marked = _code_and_markers(definition)
            if not (marked and marked.is_solution(code.co_firstlineno)):
                return
        raise TypeError(
            f"script.own needs starter code that names {definition.__name__}. Put solution markers "
            "inside it, and none around it"
        )

    def _take_modules(self) -> dict[str, ModuleType]:
        tops = tuple(self._tops)  # PyTorch has thousands of modules, so the quick test is first.
        names = [n for n in list(sys.modules) if n.startswith(tops) and package_of(n) in tops]
        return {name: sys.modules.pop(name) for name in names}


def _modules_in(folder: Path) -> list[str]:
    found = *folder.glob("*.py"), *folder.glob("*/__init__.py")
    return [path.relative_to(folder).as_posix() for path in found]


def _code_and_markers(function: Any) -> tuple[CodeType, MarkedText | None]:
    code = inspect.unwrap(function).__code__
    return code, read_marked(Path(code.co_filename))


_loading: ContextVar[Home | None] = ContextVar("home", default=None)


def current_home() -> Home:
    """Return the home of the assignment whose modules are being imported."""
    return _loading.get() or Home(Path.cwd())


@contextlib.contextmanager
def loading_at(home: Home) -> Iterator[None]:
    token = _loading.set(home)
    try:
        with home.entered():
            yield
    finally:
        _loading.reset(token)
