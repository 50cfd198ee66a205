"""Fingerprints that change whenever a result could, and not when only points or wording do."""

import ast
import hashlib
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

import msgspec

from grader.course.assignment import Assignment
from grader.course.authoring import Exercise, TypedIn
from grader.course.config import package_of
from grader.course.questions import Plot, Question, Written
from grader.course.suite import without_points
from grader.values.literal import literal

# The packages whose code decides a result.
_GRADING_CODE = "values", "course", "runner", "judge"
_ALWAYS = ""


def digest(*parts: object) -> str:
    hasher = hashlib.blake2b(digest_size=12)
    for part in parts:
        content = part if isinstance(part, bytes) else repr(part).encode()
        hasher.update(b"%d:%b" % (len(content), content))
    return hasher.hexdigest()


def fingerprints(assignment: Assignment) -> dict[str, str]:
    """Return a fingerprint for each exercise and question, by name."""
    config, settings = assignment.course.config, assignment.settings
    own_code = [path for path in assignment.sources if path.is_relative_to(assignment.folder)]
    other_files = [path for path in assignment.sources if path not in own_code]
    other_files += _support_files(assignment)
    common = digest(
        grader_code(),
        library_versions((*config.libraries, *config.optional_libraries, *settings.banned)),
        (config.seed, config.limits, settings.banned, settings.one_charge),
        *(digest(path.name, path.read_bytes()) for path in other_files),
    )
    code = _Statements(own_code)
    helpers = sorted(
        set(assignment.folder.glob("*.py")) - {*own_code, *assignment.folder.glob("test_*.py")}
    )
    suites = {
        file: digest(without_points(file), *(helper.read_bytes() for helper in helpers))
        for file in {test.file for test in assignment.tests}
    }
    return (
        {each.name: digest(common, _exercise(each, code)) for each in assignment.exercises}
        | {each.name: digest(common, _question(each)) for each in assignment.questions}
        | {each.name: digest(common, suites[each.file]) for each in assignment.tests}
    )


@cache
def library_versions(libraries: tuple[str, ...]) -> dict[str, str]:
    """Return the version of Python and of each library, without importing any."""
    versions = {"python": "{}.{}".format(*sys.version_info)}
    for package in sorted({"numpy", *map(package_of, libraries)}):
        try:
            versions[package] = metadata.version({"sklearn": "scikit-learn"}.get(package, package))
        except metadata.PackageNotFoundError:
            names = metadata.packages_distributions().get(package) if find_spec(package) else None
            versions[package] = metadata.version(names[0]) if names else "none"
    return versions


@cache
def grader_code() -> str:
    home = Path(__file__).parents[1]
    files = sorted(file for package in _GRADING_CODE for file in (home / package).rglob("*.py"))
    return digest(*(file.read_bytes() for file in files))


def _support_files(assignment: Assignment) -> list[Path]:
    """Return the data, and whatever else the assignment's code might read."""
    accounted_for = {"assignment.yaml", "questions.yaml", "handout.md", "solutions", "__pycache__"}
    return sorted(
        path
        for path in assignment.folder.rglob("*")
        if path.is_file()
        and not (path.suffix == ".py" and path.parent == assignment.folder)
        and not accounted_for.intersection(path.relative_to(assignment.folder).parts)
        and not path.name.startswith(".")
    )


def _exercise(exercise: Exercise | TypedIn, code: "_Statements") -> object:
    if isinstance(exercise, TypedIn):
        mistakes = [(m.name, m.hint, literal(m.function())) for m in exercise.mistakes]
        return literal(exercise.value), exercise.tolerance, mistakes
    functions = [
        *(group.generator for group in exercise.groups),
        *(mistake.function for mistake in exercise.mistakes),
        *filter(None, [exercise.pattern, exercise.rule, exercise.drawing]),
    ]
    # The outermost name: a function made by a factory changes when the factory does.
    names = [getattr(f, "__qualname__", "<lambda>").partition(".")[0] for f in functions]
    return (
        code.reachable_from([exercise.name, *names]),
        [(group.title, group.cases) for group in exercise.groups],
        [(mistake.name, mistake.hint) for mistake in exercise.mistakes],
        exercise.cpu_seconds,
    )


def _question(question: Question) -> object:
    if isinstance(question, Written | Plot):
        return type(question).__name__
    return msgspec.structs.replace(question, title="", prompt="", points=0)


class _Statements:
    """The top-level statements of an assignment's modules, by the names that each may affect.

    Names are matched across modules without regard to scope, which errs towards regrading.
    """

    def __init__(self, files: Iterable[Path]) -> None:
        self._affecting: defaultdict[str, list[tuple[str, set[str]]]] = defaultdict(list)
        for file in files:
            for statement in ast.parse(file.read_bytes()).body:
                self._add(statement)

    def reachable_from(self, names: Iterable[str]) -> list[str]:
        seen, waiting = set(), [_ALWAYS, *names]
        found = set()
        while waiting:
            if (name := waiting.pop()) not in seen:
                seen.add(name)
                for text, mentioned in self._affecting.get(name, ()):
                    found.add(text)
                    waiting += mentioned
        return sorted(found)

    def _add(self, statement: ast.stmt) -> None:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            for alias in statement.names:
                text = f"{getattr(statement, 'module', '')} {alias.name} {alias.asname}"
                name = _ALWAYS if alias.name == "*" else alias.asname or alias.name
                self._affecting[name.partition(".")[0]].append((text, {alias.name}))
            return
        mentioned = set()
        for node in ast.walk(statement):
            if isinstance(node, ast.Name):
                mentioned.add(node.id)
            elif isinstance(node, ast.Attribute):
                mentioned.add(node.attr)
            elif isinstance(node, ast.Call) and _declares(node):
                node.keywords = [keyword for keyword in node.keywords if keyword.arg != "points"]
        entry = digest(ast.dump(statement)), mentioned
        for name in _affected_names(statement):
            self._affecting[name].append(entry)


def _declares(call: ast.Call) -> bool:
    name = getattr(call.func, "id", None) or getattr(call.func, "attr", None)
    return name in ("exercise", "typed_in")


def _affected_names(statement: ast.stmt) -> Iterator[str]:
    match statement:
        case ast.FunctionDef() | ast.ClassDef():
            yield statement.name
        case ast.Assign(targets=targets):
            yield from map(_base_name, targets)
        case ast.AnnAssign(target=target) | ast.AugAssign(target=target):
            yield _base_name(target)
        case ast.Expr(ast.Constant()):
            pass
        case ast.Expr(ast.Call() as call) if _declares(call):
            pass
        case ast.Expr(ast.Call(func=ast.Attribute() as method)):
            yield _base_name(method)
        case _:
            yield _ALWAYS


def _base_name(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else _ALWAYS
