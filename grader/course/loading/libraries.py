"""The libraries that the reference imports. They need no listing in `config.yaml`."""

import site
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec
from pathlib import Path

from grader.course.config import package_of
from grader.syntax import modules_imported, parse


def imported_libraries(files: Iterable[Path], course: Path) -> tuple[str, ...]:
    """Return the installed modules that these files import, at the top or in a function."""
    names = {name for file in files for name in _imported(file)}
    outside = (n for n in names if package_of(n) not in {*sys.stdlib_module_names, "grader"})
    return tuple(sorted(name for name in outside if _is_library(name, course)))


def _imported(file: Path) -> Iterator[str]:
    tree = parse(file.read_bytes())  # A compiled module has none.
    for module, names in modules_imported(tree) if tree else ():
        yield from (module, *(f"{module}.{name}" for name in names))


def _is_library(name: str, course: Path) -> bool:
    """What lies in the course may hold a solution, unless it is in a virtual environment there."""
    spec = _find(name)
    if spec is None or spec.origin is None:
        return False
    file = Path(spec.origin).resolve()
    is_installed = any(file.is_relative_to(Path(each).resolve()) for each in site.getsitepackages())
    return is_installed or not file.is_relative_to(course.resolve())


def _find(name: str) -> ModuleSpec | None:
    """Unlike `find_spec`, this imports no package to look inside it."""
    parent = name.rpartition(".")[0]
    if not parent:
        try:
            return find_spec(name)
        except ValueError:  # It was put in `sys.modules` by hand, as the course's packages are.
            return None
    spec = _find(parent)
    if spec is None or not spec.submodule_search_locations:
        return None
    return PathFinder.find_spec(name.rpartition(".")[2], spec.submodule_search_locations)
