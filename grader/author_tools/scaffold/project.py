"""Writing the files of a new assignment whose solution is a folder."""

import ast
import copy
import shutil
import tempfile
from collections.abc import Iterator
from importlib import import_module
from importlib.util import decode_source
from pathlib import Path

from grader.author_tools.scaffold.generators import returns_something
from grader.author_tools.scaffold.new import (
    Scaffold,
    check_name,
    exercise_block,
    exercises_module,
    write_assignment,
)
from grader.blanks import is_blank
from grader.course.assignment import instructors_code
from grader.course.config import Course
from grader.course.home import Home
from grader.course.project import Project, module_name, read_marked
from grader.errors import GraderError
from grader.intake.program import encode_module
from grader.syntax import Definition, definitions_in


def new_project(course: Course, name: str, solution: Path) -> Scaffold:
    folder, reference = course.root / "assignments" / name, course.root / "reference" / name
    check_name(name, [folder, reference, reference.with_suffix(".py")])
    solution = solution.resolve()
    if course.root.is_relative_to(solution):
        raise GraderError(f"{solution} holds the course itself. Name the folder of your solution.")
    scaffold = Scaffold(reference=f"reference/{name}/")
    # A package is imported by its name, so the import root is the folder around it.
    below = solution.name if (solution / "__init__.py").exists() else ""
    source = Project(solution)
    with tempfile.TemporaryDirectory() as scratch:
        kept, trial = Path(scratch, "kept"), Path(scratch, name)
        for path, file in source.files.items():
            if file.suffix == ".ipynb" and path not in source.other_marked:
                scaffold.left_out[path] = "it has no markers, so would be released as it is"
                continue
            (kept / below / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, kept / below / path)
        scaffold.marked = _mark_if_need_be(kept, solution)
        # The solution's code runs in a copy, so nothing that it writes becomes a provided file.
        shutil.copytree(kept, trial)
        imports, blocks = _blocks(Project(trial), course.config.seed, scaffold)
        if not scaffold.exercises:
            raise GraderError(
                f"{solution}: no exercise could be made of it. It needs a function or method that "
                "returns a result."
            )
        shutil.copytree(kept, reference)
    write_assignment(folder, exercises_module(imports, blocks), scaffold)
    return scaffold


def _mark_if_need_be(root: Path, solution: Path) -> list[str]:
    """Where nothing is marked, mark the body of every function. Return the files that changed."""
    modules = sorted(root.rglob("*.py"))
    if not modules:
        raise GraderError(f"{solution}: it holds no Python module.")
    if any(map(read_marked, modules)):
        return []
    changed = []
    for file in (each for each in modules if not each.name.startswith(("test_", "conftest"))):
        path = file.relative_to(root).as_posix()
        try:
            text = decode_source(file.read_bytes())
            marked = _with_markers(text)
        except (SyntaxError, UnicodeError) as error:
            raise GraderError(f"{solution}: {path} is not Python ({error}).") from None
        if marked != text:
            file.write_bytes(encode_module(marked))
            changed.append(path)
    return changed


def _with_markers(text: str) -> str:
    lines = text.split("\n")
    for _, node in reversed(list(definitions_in(ast.parse(text).body))):
        if isinstance(node, ast.ClassDef) or is_blank(node):
            continue
        has_docstring = ast.get_docstring(node) is not None
        first = node.body[has_docstring:][0] if node.body[has_docstring:] else node.body[0]
        start = min(each.lineno for each in [first, *getattr(first, "decorator_list", ())]) - 1
        head = lines[start].encode()[: first.col_offset].decode()
        indent = head
        if head.strip():  # The body is on the line of the `def`.
            indent = " " * (node.col_offset + 4)
            lines[node.end_lineno or 0 : node.end_lineno or 0] = [f"{indent}# END SOLUTION"]
            body = indent + lines[start].removeprefix(head)
            lines[start : start + 1] = [head.rstrip(), f"{indent}# BEGIN SOLUTION", body]
            continue
        while lines[start - 1].lstrip().startswith("#"):  # A comment may tell the solution.
            start -= 1
        lines.insert(node.end_lineno or 0, f"{indent}# END SOLUTION")
        lines.insert(start, f"{indent}# BEGIN SOLUTION")
    return "\n".join(lines)


def _blocks(project: Project, seed: int, scaffold: Scaffold) -> tuple[list[str], list[str]]:
    """Return the imports of `exercises.py`, and the code of each exercise."""
    names = [module_name(file) for file in project.modules]
    short = [name.rpartition(".")[2] for name in names]
    asked = {
        file: dict(_asked(each.text, each.untouched())) for file, each in project.modules.items()
    }
    paths = [path for each in asked.values() for path in each]
    imports, blocks = [], []
    for file, name in zip(project.modules, names, strict=True):
        package, _, alias = name.rpartition(".")
        alias = alias if [*short, *paths].count(alias) == 1 else name
        if asked[file]:
            imports.append(f"import {name}" if alias == name else f"from {package} import {alias}")
        with instructors_code(f"{file} could not be run"), Home(project.folder, project).entered():
            module = import_module(name)
            for path, node in asked[file].items():
                key = f"{alias}.{path}" if paths.count(path) > 1 else path
                subject = getattr(module, node.name)
                blocks.append(exercise_block(key, alias, node, subject, {}, seed, scaffold))
    return imports, blocks


def _asked(text: str, to_write: dict[str, str]) -> Iterator[tuple[str, Definition]]:
    """Yield each public function or method that holds a region, with the code to draw cases from.

    For a method, that is its class with only that method and those that set the object up.
    """
    for node in ast.parse(text).body:
        if not isinstance(node, Definition) or node.name not in to_write or node.name[0] == "_":
            continue
        if isinstance(node, ast.FunctionDef):
            yield node.name, node
            continue
        methods = [each for each in node.body if isinstance(each, ast.FunctionDef)]
        setting_up = [each for each in methods if not returns_something(each)]
        for method in methods:
            is_public = method.name[0] != "_" or method.name == "__call__"
            if is_public and method not in setting_up and f"{node.name}.{method.name}" in to_write:
                alone = copy.copy(node)
                alone.body = [*method.body[:1], *setting_up, method]  # With its docstring.
                yield f"{node.name}.{method.name}", alone
