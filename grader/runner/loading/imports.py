"""Importing the student's other modules, statement by statement like the main one."""

import builtins
import os
import sys
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from importlib.machinery import FileFinder, ModuleSpec, SourceFileLoader
from importlib.util import decode_source, find_spec, module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.runner.notebooks.jupyter import RunSource

# The scratch folder as a package, which relative imports in the graded file start from.
PACKAGE = "_submission"


def is_students(namespace: dict[str, Any], scratch: str) -> bool:
    """Return whether these are the globals of one of the student's modules."""
    file = namespace.get("__file__")
    return isinstance(file, str) and file.startswith(f"{scratch}/")


def enable_imports(scratch: str, files: Iterable[str], run_source: RunSource) -> None:
    """The scratch folder comes last on the path, so a student's `random.py` breaks no library.

    The student's own code still gets their module under such a name.
    """

    def finder_for(folder: str) -> FileFinder:
        path = os.path.abspath(folder)  # noqa: PTH100
        if not f"{path}/".startswith(f"{scratch}/") or Path(path).is_file():  # Such as a ZIP.
            raise ImportError("not the student's folder")
        loader: Any = partial(_StatementLoader, scratch, run_source)
        return FileFinder(folder, (loader, [".py"]))

    names = {file.removesuffix(".py").removesuffix("/__init__") for file in files if ".py" in file}
    if shadowing := {name for name in names if name.isidentifier() and _is_taken(name)}:
        _prefer_students_modules(shadowing, scratch)
    sys.path_hooks.insert(0, finder_for)
    sys.path.append(scratch)
    package = sys.modules[PACKAGE] = module_from_spec(ModuleSpec(PACKAGE, None))
    package.__path__ = [scratch]


def own_module(name: str) -> ModuleType:
    """Import a module as the student's code would, even if a library has its name."""
    is_shadowing = f"{PACKAGE}.{name.partition('.')[0]}" in sys.modules
    return import_module(f"{PACKAGE}.{name}" if is_shadowing else name)


def _is_taken(name: str) -> bool:
    """A folder without `__init__.py` does not take a name: any real module comes before it."""
    return name in sys.modules or bool((spec := find_spec(name)) and spec.origin)


def _prefer_students_modules(names: set[str], scratch: str) -> None:
    plain_import = builtins.__import__

    def import_(
        name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or top not in names or not is_students(sys._getframe(1).f_globals, scratch):
            return plain_import(name, globals, locals, fromlist, level)
        own = import_module(f"{PACKAGE}.{top}")
        # In Jupyter, the library may well have been imported first, and have been the one used.
        if name != top and not hasattr(own, "__path__"):
            return plain_import(name, globals, locals, fromlist, level)
        module = plain_import(f"{PACKAGE}.{name}", globals, locals, fromlist, level)
        vars(own).setdefault("__getattr__", partial(_library_attribute, top))
        return module if fromlist else own

    vars(builtins)["__import__"] = import_


def _library_attribute(library: str, name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(name)
    return getattr(import_module(library), name)


class _StatementLoader(SourceFileLoader):
    def __init__(self, scratch: str, run_source: RunSource, name: str, path: str) -> None:
        super().__init__(name, path)
        self._scratch, self._run_source = scratch, run_source

    def exec_module(self, module: ModuleType) -> None:
        try:
            source = decode_source(self.get_data(self.path))
        except (SyntaxError, UnicodeError) as error:
            raise ImportError(f"{self.name} cannot be read: {error}", name=self.name) from None
        self._run_source(source, os.path.relpath(self.path, self._scratch), vars(module))
