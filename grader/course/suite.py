"""Finding the plain pytest tests of an assignment and their points, without running pytest."""

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from grader.errors import GraderError
from grader.sentences import first_paragraph
from grader.syntax import first_line_of, last_name

_Function = ast.FunctionDef | ast.AsyncFunctionDef


@dataclass(frozen=True)
class SuiteTest:
    """A test function. It earns its points only with all of its parameters."""

    name: str  # `test_x`, or `TestX.test_y`.
    title: str
    points: float
    file: Path
    public_source: str | None  # None for a hidden test.


def find_tests(folder: Path) -> list[SuiteTest]:
    tests = [test for file in sorted(folder.glob("test_*.py")) for test in _tests_in(file)]
    patterns = "test_*.py", "*_test.py", "tests/**/*.py"
    unused = {file for each in patterns for file in folder.glob(each)} - {t.file for t in tests}
    for file in sorted(unused):
        if b"mark.points" in file.read_bytes():
            raise GraderError(
                f"{file} gives points, but none of its tests would be run. Put them in a file "
                f"named test_*.py in {folder}, as functions at its top level or in a Test class."
            )
    return tests


def parse_suite_file(file: Path) -> ast.Module:
    """Parse a module of tests, a `conftest.py` or a helper, or say what is wrong with it."""
    try:
        return ast.parse(file.read_bytes())
    except SyntaxError as error:
        if not error.lineno:
            raise GraderError(f"{file}: not readable as Python. Save it as UTF-8.") from None
        raise GraderError(f"{file}, line {error.lineno}: {error.msg}.") from None


def _tests_in(file: Path) -> Iterator[SuiteTest]:
    def walk(body: list[ast.stmt], prefix: str, inherited: list[ast.expr]) -> Iterator[SuiteTest]:
        inherited = [*_pytestmark(body), *inherited]
        for node in body:
            if isinstance(node, ast.ClassDef) and (node.name.startswith("Test") or node.bases):
                yield from walk(node.body, f"{prefix}{node.name}.", node.decorator_list + inherited)
            elif isinstance(node, _Function) and node.name.startswith("test"):
                marks = node.decorator_list + inherited
                if "fixture" not in map(mark_name, marks):
                    yield _test(file, node, prefix + node.name, marks)

    return walk(parse_suite_file(file).body, "", [])


def _test(file: Path, node: _Function, name: str, marks: list[ast.expr]) -> SuiteTest:
    if isinstance(node, ast.AsyncFunctionDef):
        raise GraderError(
            f"{file}, line {node.lineno}: {name} is an `async def`, which cannot be run here. "
            "Make it a plain `def`."
        )
    match next((mark for mark in marks if mark_name(mark) == "points"), None):
        case ast.Call(args=[ast.Constant(int(points) | float(points))]) if points < math.inf:
            pass
        case _:
            raise GraderError(
                f"{file}, line {node.lineno}: {name} needs its points as a plain number. "
                "Put `@pytest.mark.points(1)` above it."
            )
    title = ast.get_docstring(node) or node.name.removeprefix("test").replace("_", " ").strip()
    title = first_paragraph(title)
    source = None
    if "public" in map(mark_name, marks):
        lines = file.read_text(errors="replace").split("\n")
        source = "\n".join(lines[first_line_of(node) - 1 : node.end_lineno])
    return SuiteTest(name, title[:1].upper() + title[1:], float(points), file, source)


def _pytestmark(body: list[ast.stmt]) -> list[ast.expr]:
    for node in body:
        match node:
            case ast.Assign([ast.Name("pytestmark")], ast.List(marks) | ast.Tuple(marks)):
                return marks
            case ast.Assign([ast.Name("pytestmark")], mark):
                return [mark]
    return []


def mark_name(mark: ast.expr) -> str:
    return last_name(mark.func if isinstance(mark, ast.Call) else mark)
