"""Importing the code of an assignment, with its errors reported as the instructor's."""

import contextlib
import importlib
import io
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

from grader.course.authoring import Exercise, TypedIn
from grader.course.config import package_of
from grader.course.declarations import collecting
from grader.course.loading.home import Home, loading_at
from grader.course.loading.usage import Usage, measuring
from grader.course.metrics.scored import Scored
from grader.course.starters.project import project_at, read_marked
from grader.errors import GraderError
from grader.values.script import functions_made

_PACKAGES = "assignments", "reference"


@contextlib.contextmanager
def instructors_code(what: str) -> Iterator[None]:
    """Report whatever goes wrong inside as the instructor's error, at their own lines."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            yield
    except GraderError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [f for f in frames if set(_PACKAGES) & set(_course_parts(f.filename))]
        lines = [*traceback.format_list(theirs[-3:]), *traceback.format_exception_only(error)]
        raise GraderError(
            f"{what}. This is an error in the course, not in a student's work.\n"
            + "".join(lines).rstrip()
        ) from error


def _course_parts(file: str) -> tuple[str, ...]:
    return () if Path(file).is_relative_to(sys.prefix) else Path(file).parts[:-1]


def home_of(root: Path, folder: Path) -> Home:
    project = project_at(root, folder.name)
    # The reference finds its data where a student's code would.
    if (data := folder / "data").is_dir():
        return Home(data, project, has_data=True)
    return Home(project.folder if project else folder, project)


def _import_reference(root: Path, name: str, home: Home) -> list[str]:
    """Return the names that it offers."""
    if home.project:
        # Some of its modules may be scripts, so take only those that the assignment imports.
        folder = root / "assignments" / name
        for source in sorted({*folder.glob("*.py"), *_declaring_files(folder)}):
            for statement in home.imports_in(source):
                with instructors_code(f"`{statement}`, in {source}, failed"):
                    exec(statement, {})
        names = (n for module in home.project.modules.values() for n in module.public_names())
        return list(dict.fromkeys(names))
    file = root / "reference" / f"{name}.py"
    with instructors_code(f"{file} could not be loaded"):
        home.main = importlib.import_module(f"reference.{name}")
    home.is_marked = read_marked(file) is not None
    return [
        name
        for name, value in vars(home.main).items()
        if not (name.startswith("_") or isinstance(value, ModuleType))
        and (not callable(value) or str(getattr(value, "__module__", "")).startswith("reference"))
    ]


def import_code(
    root: Path, folder: Path, home: Home
) -> tuple[list[Exercise | TypedIn | Scored], list[str], list[Path], Usage]:
    with collecting() as exercises, _course_packages(root), loading_at(home):
        with measuring(lambda package: package in _PACKAGES or home.owns(package)) as loading:
            offered = _import_reference(root, folder.name, home)
        needed = imported_files()
        for file in _declaring_files(folder):
            module = ".".join(file.relative_to(folder).with_suffix("").parts)
            with instructors_code(f"{file} could not be loaded"), home.noting():
                importlib.import_module(f"assignments.{folder.name}.{module}")
    return exercises, offered, needed, loading


def _declaring_files(folder: Path) -> list[Path]:
    """Return the modules to import, in order. A folder `mistakes/` may stand for `mistakes.py`."""
    mistakes = [*folder.glob("mistakes.py")] or sorted(folder.glob("mistakes/[!._]*.py"))
    files = folder / "exercises.py", *mistakes, folder / "pictures.py"
    return [file for file in files if file.exists()]


@contextlib.contextmanager
def noting_constants(home: Home) -> Iterator[list[object]]:
    """Yield a list that is filled in afterwards, in the same order in every process."""
    constants: list[Any] = []
    token = functions_made.set(constants)
    try:
        yield constants
    finally:
        functions_made.reset(token)
    values = (value for module in own_modules(home) for value in vars(module).values())
    constants += (each for each in values if type(each) is type and issubclass(each, tuple))


def own_modules(home: Home) -> list[ModuleType]:
    return [*_course_modules().values(), *home.modules.values()]


def imported_files() -> list[Path]:
    files = (getattr(module, "__file__", None) for module in _course_modules().values())
    return sorted(Path(file) for file in files if file)


def _course_modules() -> dict[str, ModuleType]:
    return {n: m for n, m in list(sys.modules.items()) if package_of(n) in _PACKAGES}


@contextlib.contextmanager
def _course_packages(root: Path) -> Iterator[None]:
    """Make `reference` and `assignments` mean this course's folders, as they are now."""
    for name in _course_modules():
        del sys.modules[name]
    for name in _PACKAGES:
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(root / name)]
    importlib.invalidate_caches()
    # Cached bytecode would hide an edit made within the same second.
    before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
    try:
        yield
    finally:
        sys.dont_write_bytecode = before
