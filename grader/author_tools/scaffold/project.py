"""Starting an assignment from a solution that is a folder."""

import ast
import contextlib
import copy
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Container, Iterator
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import yaml

from grader.author_tools.release.exposure import is_export_of, is_named_as_answers
from grader.author_tools.scaffold.documented import documented_calls
from grader.author_tools.scaffold.draft import Scaffold, check_name
from grader.author_tools.scaffold.generators import SPELLINGS, cause_of, returns_something
from grader.author_tools.scaffold.marking import (
    helpers_of_answers,
    mark_foreign,
    mark_functions,
    mark_notebook,
    mark_prompted,
)
from grader.author_tools.scaffold.observed import observe_project
from grader.author_tools.scaffold.outputs import names_written
from grader.author_tools.scaffold.solution_file import SolutionFile, read_program
from grader.course.config import Course
from grader.course.loading.home import Home
from grader.course.loading.importing import instructors_code
from grader.course.starters.project import Project, module_name
from grader.course.starters.prompts import OTHER_LANGUAGES, prompted_code
from grader.course.starters.regions import MARKER, MarkedText
from grader.errors import GraderError
from grader.files import write_files
from grader.intake.program import encode_module
from grader.intake.scanning import imported_names
from grader.syntax import Definition, words_in

_PRIVATE = re.compile(r"\b_[^_]\w*$")


class _Asked(NamedTuple):
    """A function or method that holds a region."""

    module: str
    path: str  # Such as `Net.loss`.
    function: ast.FunctionDef
    code: Definition  # To draw cases from: for a method, its class with what sets an object up.


def new_project(course: Course, name: str, solution: Path) -> Scaffold:
    folder, reference = course.root / "assignments" / name, course.root / "reference" / name
    check_name(name, [folder, reference, reference.with_suffix(".py")])
    solution = solution.resolve()
    if course.root.is_relative_to(solution):
        raise GraderError(f"{solution} holds the course itself. Name the folder of your solution.")
    scaffold = Scaffold(course, name, f"reference/{name}/")
    # A package is imported by its name, so the import root is the folder around it.
    below = solution.name if _is_a_package(solution) else ""
    source = Project(solution)
    with tempfile.TemporaryDirectory() as scratch:
        kept, trial = Path(scratch, "kept"), Path(scratch, name)
        write_files(kept / below, source.files)
        _mark_modules(kept / below, solution, scaffold)
        questions = _mark_notebooks(kept / below, scaffold)
        _mark_other_files(kept / below, scaffold)
        # The solution's code runs in a copy, so nothing that it writes becomes a provided file.
        shutil.copytree(kept, trial)
        imports = _draft_exercises(Project(trial), _examples(source), scaffold)
        scaffold.refuse_if_empty(solution)
        shutil.copytree(kept, reference)
    if questions:
        text = yaml.safe_dump(questions, sort_keys=False, allow_unicode=True, width=100)
        write_files(folder, {"questions.yaml": text.encode()})
    scaffold.write(imports)
    return scaffold


def _is_a_package(folder: Path) -> bool:
    """An `__init__.py` is a stray one if the modules beside it import each other by bare names."""
    files = list(folder.glob("*.py"))
    siblings = {file.stem for file in files} - {folder.name, *sys.stdlib_module_names}
    imported = (imported_names(file.read_text("latin-1"), relative=False) for file in files)
    return "__init__" in siblings and all(map(siblings.isdisjoint, imported))


def _mark_modules(root: Path, solution: Path, scaffold: Scaffold) -> None:
    """Mark what answers a prompt. Without prompts or markers, mark every function."""
    if not (modules := sorted(root.rglob("*.py"))):
        raise GraderError(f"{solution}: it holds no Python module.")
    texts = {}
    for file in modules:
        path = file.relative_to(root).as_posix()
        try:
            texts[path] = MarkedText(f"{solution / path}", decode_source(file.read_bytes()))
        except (SyntaxError, UnicodeError) as error:
            raise GraderError(f"{solution}: {path} is not Python ({error}).") from None
    # A stray TODO does not show that the other answers have prompts.
    scaffold.marked_whole = not any(e.regions or prompted_code(e.text) for e in texts.values())
    for path, given in texts.items():
        mark = _mark_all_but_tests if scaffold.marked_whole else mark_prompted
        try:
            text = mark(given)
        except SyntaxError as error:
            raise GraderError(f"{given.place}, line {error.lineno}: {error.msg}.") from None
        if (marked := MarkedText(given.place, text)).regions:
            # An author who places markers has chosen what is given. So has one who imports it.
            known = (each.text for each in texts.values() if each is not given or given.regions)
            words = {word for each in known for word in re.findall(r"\b_\w+", each)}
            text = _with_private_helpers(marked, path, words, scaffold)
        elif "def " in text:
            scaffold.unmarked.append(path)
        if text != given.text:
            (root / path).write_bytes(encode_module(text))
            scaffold.marked.append(path)


def _with_private_helpers(
    marked: MarkedText, path: str, given: Container[str], scaffold: Scaffold
) -> str:
    """Mark those that only the answers use, and list the others, which may well be `given`."""
    private = []
    for name, node in helpers_of_answers(marked).items():
        is_private = isinstance(node, ast.FunctionDef) and _PRIVATE.search(name)
        if is_private and node.name not in given:
            private.append(name)
            scaffold.marked_helpers.append(f"{name} in {path}")
        else:
            scaffold.unmarked.append(f"{name} in {path}")
    return mark_functions(marked.text, private)


def _mark_all_but_tests(module: MarkedText) -> str:
    is_test = Path(module.place).name.startswith(("test_", "conftest"))
    return module.text if is_test else mark_functions(module.text)


def _mark_notebooks(root: Path, scaffold: Scaffold) -> list[dict[str, Any]]:
    """Return the questions for TAs. A notebook in which no answer is found may be all answers."""
    questions: list[dict[str, Any]] = []
    for file in sorted(root.rglob("*.ipynb")):
        path, found = file.relative_to(root).as_posix(), []
        why = "no answer could be marked in it, so it would be released as it is"
        try:
            found = mark_notebook(file, set(scaffold.questions))
        except GraderError as error:
            why = f"it cannot be read ({str(error).removeprefix(str(file)).strip(':,. ')})"
        if found:
            scaffold.marked.append(path)
        else:
            scaffold.left_out[path] = why
            file.unlink()
        for twin in sorted(file.parent.iterdir()):
            if is_export_of(file.name, twin.name):
                scaffold.left_out[twin.relative_to(root).as_posix()] = f"it is an export of {path}"
                twin.unlink()
        questions += found
        scaffold.questions += [each["name"] for each in found]
    return questions


def _mark_other_files(root: Path, scaffold: Scaffold) -> None:
    """Mark the answers in other languages, and leave out the documents that are answers."""
    written = names_written(decode_source(file.read_bytes()) for file in root.rglob("*.py"))
    for path, file in Project(root).files.items():
        if file.name in written and file.suffix != ".py":
            scaffold.left_out[path] = "your solution writes it"
            file.unlink()
        elif is_named_as_answers(path) and not MARKER.search(file.read_text("latin-1")):
            scaffold.left_out[path] = "it is named like a document of answers"
            file.unlink()
        elif comment := OTHER_LANGUAGES.get(file.suffix.lower()):
            given = MarkedText(path, file.read_text("utf-8", "replace"))
            if (text := mark_foreign(given, comment)) != given.text:
                file.write_text(text, "utf-8")
                scaffold.marked.append(path)


def _examples(project: Project) -> list[SolutionFile]:
    """Return the notebooks and tests, whose calls show how to draw arguments."""
    programs = []
    for path in project.files.values():
        if path.suffix == ".ipynb" or (path.suffix == ".py" and path.name.startswith("test")):
            with contextlib.suppress(GraderError):
                programs.append(read_program(path))
    return programs


def _draft_exercises(
    project: Project, examples: list[SolutionFile], scaffold: Scaffold
) -> list[str]:
    """Return the imports that `exercises.py` needs of the project."""
    home = Home(project.folder, project)
    modules = _imported(project, home, scaffold)
    asked = [
        each
        for file, marked in project.modules.items()
        if module_name(file) in modules
        for each in _asked(module_name(file), marked, scaffold)
    ]
    paths, short = [each.path for each in asked], [name.rpartition(".")[2] for name in modules]
    imports, functions = [], {}
    is_solution = {module_name(file): text.is_solution for file, text in project.modules.items()}
    quiet = warnings.catch_warnings(action="ignore")
    with instructors_code("The solution could not be run"), home.entered(), quiet:
        names = {name for each in asked for name in each.path.split(".")}
        documented = {module_name(f): documented_calls(m.text) for f, m in project.modules.items()}
        files = (file for file in project.modules if module_name(file) in modules)
        own = [read_program(project.files[f]).examples_of(module_name(f)) for f in files]
        observed = observe_project([*own, *examples], names, project.folder)
        for each in _in_order_of_use(asked):
            package, _, alias = each.module.rpartition(".")
            if package and [*short, *paths].count(alias) == 1:
                imports.append(f"from {package} import {alias}")
            else:
                alias = each.module
                imports.append(f"import {alias}")
            key = f"{alias}.{each.path}" if paths.count(each.path) > 1 else each.path
            definition = getattr(modules[each.module], each.code.name)
            calls = documented[each.module] | observed
            scaffold.draft(key, f"{alias}.{each.path}", each.code, definition, calls)
            functions[key] = each.function, is_solution[each.module]
    scaffold.blank_private_state(functions)
    scaffold.blank_free_forms({key: function for key, (function, _) in functions.items()})
    return sorted(set(imports))


def _imported(project: Project, home: Home, scaffold: Scaffold) -> dict[str, ModuleType]:
    modules = {}
    for file in project.modules:
        try:
            with instructors_code(file), home.entered():
                modules[module_name(file)] = import_module(module_name(file))
        except GraderError as error:
            why = f"it cannot be imported ({cause_of(error)})"
            scaffold.left_out[f"the exercises of {file}"] = why
    return modules


def _asked(module: str, marked: MarkedText, scaffold: Scaffold) -> Iterator[_Asked]:
    to_write = marked.untouched()
    for node in ast.parse(marked.text).body:
        if not isinstance(node, Definition) or node.name not in to_write or node.name[0] == "_":
            continue
        if isinstance(node, ast.FunctionDef):
            yield _Asked(module, node.name, node, node)
            continue
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        setting_up = [each for each in methods if not returns_something(each)]
        for method in methods:
            path = f"{node.name}.{method.name}"
            if path not in to_write or (method.name[0] == "_" and method.name not in SPELLINGS):
                continue
            if method in setting_up:
                scaffold.left_out[path] = "it returns nothing, so it needs a Script"
                continue
            alone = copy.copy(node)
            docstring = method.body[:1] if ast.get_docstring(method) else []
            alone.body = [*docstring, *setting_up, method]
            yield _Asked(module, path, method, alone)


def _in_order_of_use(asked: list[_Asked]) -> list[_Asked]:
    """One charge needs each exercise to come after those that it calls."""
    ordered: list[_Asked] = []
    started: set[int] = set()

    def add(number: int) -> None:
        if number not in started:
            started.add(number)
            used = words_in(asked[number].function)
            for other, each in enumerate(asked):
                if not used.isdisjoint(each.path.split(".")):
                    add(other)
            ordered.append(asked[number])

    for number in range(len(asked)):
        add(number)
    return ordered
