"""Which tests must not run in the judge, as far as their text shows."""

import ast
from collections.abc import Iterator

from grader.course.notebooks.names import MasterNames, globals_in, statements_in
from grader.syntax import is_import, last_name, modules_imported, parse

_EVALUATES = {"eval", "exec", "compile", "query", "__import__", "import_module", "get_ipython"}
_EVALUATES |= {"pickle", "dill", "joblib", "marshal", "read_pickle", "allow_pickle", "subprocess"}
# They take text for code, so a student's string would be run.
_EVALUATING_PACKAGES = {"sympy", "patsy", "numexpr", "timeit", "doctest"}
_PATCHES = {"patch", "setattr", "delattr", "settrace", "setprofile", "setrecursionlimit", "chdir"}
# In the judge these would see a copy, or the wrong process, and a check for harm would pass.
_INSPECTS = {"id", "shares_memory", "may_share_memory", "catch_warnings", "modules", "dir", "vars"}
_CLOCKS = {"time", "time_ns", "perf_counter", "perf_counter_ns", "process_time", "monotonic"}


def why_beside(source: str, names: MasterNames) -> str:
    """Return why the test has to run beside the student's code, or nothing."""
    own = statements_in(source)
    if not own and source.strip() and not parse(source):
        return "it uses IPython's syntax"
    imported = {name for each in names.imports for name in globals_in(each)[0]}
    evaluating = {
        alias.asname or alias.name.partition(".")[0]
        for each in names.imports
        for alias in getattr(each, "names", ())
        if (getattr(each, "module", None) or alias.name).partition(".")[0] in _EVALUATING_PACKAGES
    }
    assigned = {name for each in own if not is_import(each) for name in globals_in(each)[0]}
    for node in _with_helpers(own, names):
        word = last_name(node)
        is_method = isinstance(node, ast.Attribute) and word in ("eval", "compile", "vars", "id")
        if (word in _EVALUATES and not is_method) or word in evaluating:
            return f"it uses `{word}`, which could run a student's text as code"
        if word in _PATCHES | _INSPECTS and not is_method and word not in assigned | names.bound:
            return f"it uses `{word}`, which works only in the student's own process"
        match node:
            case ast.Call(clock) if last_name(clock) in _CLOCKS:
                return "it reads a clock, which would also count the calls into the sandbox"
            case ast.Attribute(ctx=ast.Store() | ast.Del()) if root_of(node) in imported:
                return f"it replaces `{ast.unparse(node)}`"
            case ast.Compare(ast.Name(a), [ast.IsNot()], [ast.Name(b)]) if not {a, b} & assigned:
                return "it asks whether two variables are the same object"
    return ""


def root_of(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def packages_in(statement: ast.stmt) -> set[str]:
    return {module.partition(".")[0] for module, _ in modules_imported(statement)}


def _with_helpers(statements: list[ast.stmt], names: MasterNames) -> Iterator[ast.AST]:
    """Yield the nodes of these statements, and of the master's given functions that they use."""
    waiting = list(statements)
    for statement in waiting:
        helpers = (names.given.get(name) for name in sorted(globals_in(statement)[1]))
        waiting += [each for each in helpers if each and each not in waiting]
        yield from ast.walk(statement)
