"""Cutting a suite's modules down to some of its tests, and to what those need."""

import ast
import copy
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from grader.author_tools.release.shared_data import PartlyHidden, cut_to_what_is_read
from grader.course.suite import SuiteTest, find_tests, mark_name, parse_suite_file
from grader.reachability import reachable
from grader.syntax import free_names, last_name, names_in, parse

_SECRET = "reference", "grader", "assignments", "exercises", "mistakes", "pictures"
_OUR_MARKS = "points", "public"
# pytest and unittest use these without anybody naming them.
_IMPLICIT = "setup", "teardown", "setUp", "tearDown", "pytest_", "pytestmark"


class NotReleasable(Exception):
    """The message says why, in words that follow "it"."""


def pruned(folder: Path, tests: list[SuiteTest]) -> dict[Path, list[ast.stmt]]:
    """Return the statements of each file that the tests need, in order."""
    bodies: dict[Path, list[ast.stmt]] = {}
    used_by_hidden = _used_by_hidden_tests(folder)
    while True:  # What is cut from a constant may have been all that needed another.
        suite = _Suite(folder, bodies)
        for test in tests:
            suite.keep_test(test)
        statements = suite.statements()
        try:
            if not cut_to_what_is_read(suite.nodes(), used_by_hidden):
                return statements
        except PartlyHidden as name:
            raise NotReleasable(
                f"uses a part of {name}, and hidden tests use more of it. Give it data of its own"
            ) from None


def _used_by_hidden_tests(folder: Path) -> set[str]:
    definitions: defaultdict[str, list[ast.AST]] = defaultdict(list)
    for file in folder.glob("*.py"):
        for node in tree.body if (tree := parse(file.read_bytes())) else ():
            for each in (node, *_members(node)):
                for name in _names_set(each):
                    definitions[name] += _own_nodes(each)

    def used_by(name: str) -> Iterator[str]:
        for node in definitions[name]:
            yield node.arg if isinstance(node, ast.arg) else last_name(node)

    hidden = (test for test in find_tests(folder) if test.public_source is None)
    return reachable((part for test in hidden for part in test.name.split(".")), used_by)


class _Suite:
    def __init__(self, folder: Path, bodies: dict[Path, list[ast.stmt]]) -> None:
        self._folder, self._conftest = folder, folder / "conftest.py"
        self._bodies = bodies
        self._kept: dict[ast.stmt, Path] = {}
        self._fixtures: set[str] = set()
        self._test_files: set[Path] = set()

    def keep_test(self, test: SuiteTest) -> None:
        self._test_files.add(test.file)
        body = self._body(test.file)
        for name in test.name.split("."):
            node = [each for each in body if getattr(each, "name", None) == name][-1]
            self._keep(node, test.file)
            body = getattr(node, "body", [])

    def statements(self) -> dict[Path, list[ast.stmt]]:
        files = self._test_files | ({self._conftest} if self._conftest.exists() else set())
        count = -1
        while count != len(self._kept):  # A fixture or a method may need another.
            count = len(self._kept)
            for file in files | set(self._kept.values()):
                self._keep_implied(self._body(file), file, is_collected=file in files)
        return {file: self._only_kept(self._body(file)) for file in sorted({*self._kept.values()})}

    def nodes(self) -> list[ast.AST]:
        return list(dict.fromkeys(each for node in self._kept for each in _own_nodes(node)))

    def _body(self, file: Path) -> list[ast.stmt]:
        if file not in self._bodies:
            nodes = parse_suite_file(file).body
            self._bodies[file] = [part for node in nodes for part in _one_name_each(node)]
        return self._bodies[file]

    def _keep(self, node: ast.stmt, file: Path) -> None:
        if node in self._kept:
            return
        self._kept[node] = file
        self._fixtures |= set(_fixtures_asked_for(node))
        for name in _globals_read(node):
            if not _is_assigned_anew(name, node):
                self._keep_name(name, file, None if _reads_later(node, name) else node)
        for each in ast.walk(node) if not _is_suite_class(node) else ():
            if isinstance(each, ast.Import | ast.ImportFrom):
                self._follow(each)

    def _keep_name(self, name: str, file: Path, reader: ast.stmt | None = None) -> None:
        """Keep what gives the name its value at the `reader`, or else once the file has run."""
        binders = [node for node in self._body(file) if name in _names_set(node)]
        above = list(takewhile(lambda node: node is not reader, self._body(file)))
        binders = [node for node in binders if node in above] or binders
        assigned = [n for n, node in enumerate(binders) if _is_assigned_anew(name, node)]
        binders = binders[max(assigned, default=0) :]
        if name.startswith("test") and any(_is_test(node) for node in binders):
            raise NotReleasable(f"calls {name}, which is a test")
        for node in binders:
            self._keep(node, file)
        for node in self._body(file):
            if isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                if helper := self._helper(node.module or ""):
                    self._keep_name(name, helper)
                if not (helper or binders) or any(f == helper for f in self._kept.values()):
                    self._keep(node, file)

    def _follow(self, node: ast.Import | ast.ImportFrom) -> None:
        """Keep what is imported from a helper in the assignment's folder."""
        package = f"assignments.{self._folder.name}"
        if isinstance(node, ast.ImportFrom):
            node.module, node.level = (node.module or "").removeprefix(f"{package}."), 0
        for alias in node.names:
            module = node.module if isinstance(node, ast.ImportFrom) else alias.name
            if str(module).partition(".")[0] in _SECRET or not module:
                raise NotReleasable(f"needs `{ast.unparse(node)}`, which students do not have")
            if (helper := self._helper(module)) and isinstance(node, ast.ImportFrom):
                self._keep_name(alias.name, helper)

    def _helper(self, module: str) -> Path | None:
        file = self._folder / f"{module.rpartition('.')[2]}.py"
        return file if file.is_file() else None

    def _keep_implied(self, body: list[ast.stmt], file: Path, *, is_collected: bool) -> None:
        used = [each for node, at in self._kept.items() if at == file for each in _own_nodes(node)]
        attributes = [each for each in used if isinstance(each, ast.Attribute)]
        for node in body:
            match node:
                case ast.ClassDef() if node in self._kept and _is_suite_class(node):
                    for member in node.body:
                        is_used = _names_set(member) & {each.attr for each in attributes}
                        if is_used and not _is_test(member):
                            self._keep(member, file)
                    self._keep_implied(node.body, file, is_collected=True)
                case ast.Import([alias]) if node in self._kept and (
                    helper := self._helper(alias.name)
                ):
                    for each in attributes:
                        if ast.unparse(each.value) == (alias.asname or alias.name):
                            self._keep_name(each.attr, helper)
                case ast.ImportFrom("__future__") if file in self._kept.values():
                    self._keep(node, file)
                case _ if is_collected and _is_implied(node, self._fixtures):
                    self._keep(node, file)
            if node in self._kept and body is not self._bodies[file]:  # It is in a class.
                for other in body:
                    if _names_set(other) & _globals_read(node) and not _is_test(other):
                        self._keep(other, file)

    def _only_kept(self, body: list[ast.stmt]) -> list[ast.stmt]:
        kept = [copy.copy(node) for node in body if node in self._kept]
        for node in kept:
            if isinstance(node, ast.ClassDef) and _is_suite_class(node):
                node.body = self._only_kept(node.body) or [ast.Pass()]
            if isinstance(node, ast.ClassDef | ast.FunctionDef):
                node.decorator_list = _without_our_marks(node.decorator_list)
            elif isinstance(node, ast.Assign) and "pytestmark" in _names_set(node):
                marks = getattr(node.value, "elts", [node.value])
                node.value = ast.List(_without_our_marks(marks), ast.Load())
        return kept


def _one_name_each(node: ast.stmt) -> list[ast.stmt]:
    if isinstance(node, ast.Import):
        return [ast.Import([name]) for name in node.names]
    if isinstance(node, ast.ImportFrom):
        return [ast.ImportFrom(node.module, [name], node.level) for name in node.names]
    match node:
        case ast.Assign([ast.Tuple(names)], ast.Tuple(values)) if len(names) == len(values):
            if names_in(*names).isdisjoint(names_in(*values)):
                parts = (ast.Assign([n], v) for n, v in zip(names, values, strict=True))
                return [ast.copy_location(part, node) for part in parts]
    return [node]


def _reads_later(node: ast.stmt, name: str) -> bool:
    """Say whether the name is read when a function is called, and not only as the file runs."""
    functions = (n for n in ast.walk(node) if isinstance(n, ast.FunctionDef | ast.Lambda))
    bodies = (n.body if isinstance(n.body, list) else [n.body] for n in functions)
    return any(name in names_in(*body) for body in bodies)


def _is_assigned_anew(name: str, node: ast.stmt) -> bool:
    match node:
        case ast.Assign([ast.Name(target)], value):
            return target == name and name not in names_in(value)
    return False


def _is_test(node: ast.stmt) -> bool:
    is_named = isinstance(node, ast.FunctionDef) and node.name.startswith("test")
    return is_named and _fixture_mark(node) is None


def _is_suite_class(node: ast.stmt) -> bool:
    """Such a class is kept member by member."""
    members = node.body if isinstance(node, ast.ClassDef) else []
    return any(_is_test(each) or _is_suite_class(each) for each in members)


def _members(node: ast.stmt) -> Iterator[ast.stmt]:
    for member in node.body if isinstance(node, ast.ClassDef) and _is_suite_class(node) else ():
        yield from (member, *_members(member))


def _own_nodes(node: ast.stmt) -> list[ast.AST]:
    if isinstance(node, ast.ClassDef) and _is_suite_class(node):
        return [each for part in (*node.decorator_list, *node.bases) for each in ast.walk(part)]
    return list(ast.walk(node))


def _globals_read(node: ast.stmt) -> set[str]:
    if isinstance(node, ast.FunctionDef):
        return free_names(node)
    nodes = _own_nodes(node)
    read = {each.id for each in nodes if isinstance(each, ast.Name)}
    targets = [each.target for each in nodes if isinstance(each, ast.comprehension)]
    local = {each.arg for each in nodes if isinstance(each, ast.arg)} | names_in(*targets)
    return read - (local - _names_set(node))


def _names_set(node: ast.AST) -> set[str]:
    """Return the names that a statement binds, or fills as `CASES.append(case)` does."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {node.name}
        case ast.alias(name, alias):
            return {alias or name.partition(".")[0]}
        case ast.Name(name, ast.Store()):
            return {name}
        case ast.Subscript(ast.Name(name), _, ast.Store()):
            return {name}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append" | "extend" | "update"))):
            return {name}
        case ast.comprehension() | ast.Lambda():
            return set()
    return {name for child in ast.iter_child_nodes(node) for name in _names_set(child)}


def _fixture_mark(node: ast.stmt) -> ast.expr | None:
    marks = getattr(node, "decorator_list", [])
    return next((mark for mark in marks if mark_name(mark) == "fixture"), None)


def _is_implied(node: ast.stmt, fixtures: set[str]) -> bool:
    if mark := _fixture_mark(node):
        options = {k.arg: getattr(k.value, "value", None) for k in getattr(mark, "keywords", ())}
        return bool(options.get("autouse") or {options.get("name"), *_names_set(node)} & fixtures)
    is_import = isinstance(node, ast.ImportFrom) and _names_set(node) & fixtures
    return bool(is_import) or any(name.startswith(_IMPLICIT) for name in _names_set(node))


def _fixtures_asked_for(node: ast.stmt) -> Iterator[str]:
    given: set[str] = set()
    for each in _own_nodes(node):
        if isinstance(each, ast.Call) and each.args:
            texts = [str(n.value) for n in ast.walk(each.args[0]) if isinstance(n, ast.Constant)]
            if mark_name(each) in ("usefixtures", "getfixturevalue"):
                yield from (str(n.value) for n in each.args if isinstance(n, ast.Constant))
            elif mark_name(each) == "parametrize" and "indirect" not in ast.unparse(each):
                given.update(",".join(texts).replace(" ", "").split(","))
    if isinstance(node, ast.FunctionDef) and (_is_test(node) or _fixture_mark(node)):
        yield from {each.arg for each in (*node.args.args, *node.args.kwonlyargs)} - given


def _without_our_marks(marks: list[ast.expr]) -> list[ast.expr]:
    return [mark for mark in marks if mark_name(mark) not in _OUR_MARKS]
