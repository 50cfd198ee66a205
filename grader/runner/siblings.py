"""Importing the student's other modules, statement by statement like the main one."""

import builtins
import os
import sys
from collections.abc import Iterable
from functools import partial
from importlib import import_module
from importlib.machinery import FileFinder, PathFinder, SourceFileLoader
from importlib.util import decode_source, find_spec, module_from_spec
from types import ModuleType
from typing import Any

from grader.runner.shell import RunSource


class Siblings:
    """The scratch folder comes last on the path, so a student's `random.py` breaks no library.

    The student's own code still gets their module under such a name.
    """

    def __init__(self, scratch: str, files: Iterable[str], run_source: RunSource) -> None:
        self._scratch, self._run_source = scratch, run_source
        stems = {
            file.removesuffix(".py").partition("/")[0] for file in files if file.endswith(".py")
        }
        self._shadowing: dict[str, ModuleType | None] = {
            name: None
            for name in stems
            if name.isidentifier() and (name in sys.modules or find_spec(name))
        }
        sys.path_hooks.insert(0, self._finder_for)
        sys.path.append(scratch)

    def import_(self, name: str, *args: Any, **kwargs: Any) -> ModuleType:
        """The `__import__` of the student's code."""
        if name not in self._shadowing:
            return builtins.__import__(name, *args, **kwargs)
        return self._shadowing[name] or self._load_shadowing(name)

    def _load_shadowing(self, name: str) -> ModuleType:
        spec = PathFinder.find_spec(name, [self._scratch])
        if spec is None or spec.loader is None:
            return import_module(name)
        module = self._shadowing[name] = module_from_spec(spec)
        # In Jupyter, the library may well have been imported first.
        vars(module)["__getattr__"] = lambda attribute: getattr(import_module(name), attribute)
        spec.loader.exec_module(module)
        return module

    def _finder_for(self, folder: str) -> FileFinder:
        if not os.path.abspath(folder).startswith(self._scratch):  # noqa: PTH100
            raise ImportError("not the student's folder")
        loader: Any = partial(_Loader, self._scratch, self._run_source)
        return FileFinder(folder, (loader, [".py"]))


class _Loader(SourceFileLoader):
    def __init__(self, scratch: str, run_source: RunSource, name: str, path: str) -> None:
        super().__init__(name, path)
        self._scratch, self._run_source = scratch, run_source

    def exec_module(self, module: ModuleType) -> None:
        source = decode_source(self.get_data(self.path))
        self._run_source(source, os.path.relpath(self.path, self._scratch), vars(module))
