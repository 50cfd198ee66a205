"""What a pytest test gets when it imports from a project.

A module that students edit is a stand-in. A provided one is the course's own, and runs here in the
judge, so that no student can tamper with a helper that a test relies on.
"""

import contextlib
import sys
from collections.abc import Iterator
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

from grader.course.assignment import Assignment
from grader.course.starters.project import module_name
from grader.execution.module_stand_in import StandIn


class _StandInFinder(MetaPathFinder, Loader):
    def __init__(self, modules: dict[str, tuple[StandIn, Path]]) -> None:
        self._modules = modules

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name not in self._modules:
            return None
        spec, file = ModuleSpec(name, self), self._modules[name][1]
        spec.submodule_search_locations = [str(file.parent)] if file.stem == "__init__" else None
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self._modules[spec.name][0]

    def exec_module(self, module: ModuleType) -> None:
        """Do nothing, since the module's code runs in the runner."""


@contextlib.contextmanager
def project_stand_ins(assignment: Assignment, main: StandIn) -> Iterator[None]:
    if (project := assignment.project) is None:
        yield
        return
    everything = {module_name(file) for file in project.files if file.endswith(".py")}
    modules = {}
    for file, marked in project.modules.items():
        name = module_name(file)
        below = {
            each.removeprefix(f"{name}.").partition(".")[0]
            for each in everything
            if each.startswith(f"{name}.")
        }
        modules[name] = main._for_module(name, marked.public_names(), below), project.files[file]
    sys.meta_path.insert(0, finder := _StandInFinder(modules))
    try:
        with assignment.home.importing({}):
            yield
    finally:
        sys.meta_path.remove(finder)
