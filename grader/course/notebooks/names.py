"""Whose each name in a master is: the course's, or the student's."""

import ast
import re
import symtable
from collections import Counter, defaultdict
from functools import cache

from grader.course.notebooks.master import Master, MasterNotebook
from grader.reachability import reachable
from grader.syntax import is_import, modules_imported, parse

_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%time +|(?:[%!?].*|[\w.]+\?+)$)")


def without_magics(source: str) -> str:
    """Return Python with the same line numbers. `%time` keeps its statement."""
    return _MAGIC.sub(lambda line: line[1] + "pass" * (not line[0].endswith(" ")), source)


@cache
def statements_in(source: str) -> list[ast.stmt]:
    """Return none for a cell that is not Python."""
    tree = parse(source) or parse(without_magics(source))
    return tree.body if tree else []


@cache
def globals_in(statement: ast.stmt) -> tuple[frozenset[str], frozenset[str]]:
    """Return the global names that it binds, and those that it reads."""
    try:
        top = symtable.symtable(ast.unparse(statement), "<master>", "exec")
    except SyntaxError:  # Such as an `await` outside a function.
        return frozenset(), frozenset()
    bound = {s.get_name() for s in top.get_symbols() if s.is_assigned() or s.is_imported()}
    read, tables = set(), [top]
    for table in tables:
        tables += table.get_children()
        symbols = (s for s in table.get_symbols() if table is top or s.is_global())
        read |= {each.get_name() for each in symbols if each.is_referenced()}
    return frozenset(bound), frozenset(read)


def imported_modules(master: Master) -> list[str]:
    sources = [cell.source for notebook in master.notebooks for cell in notebook.code()]
    sources += [test.source for test in master.tests]
    statements = (each for source in sources for each in statements_in(source))
    return list(dict.fromkeys(module for module, _ in modules_imported(*statements)))


def sought_in(master: Master) -> list[str]:
    """Return the notebooks that students hand in, and the names that they define in them."""
    names = (name for notebook in master.notebooks for name in MasterNames(notebook).answers)
    return [*(notebook.file for notebook in master.notebooks), *dict.fromkeys(names)]


class MasterNames:
    def __init__(self, notebook: MasterNotebook) -> None:
        code = [(cell, each) for cell in notebook.code() for each in statements_in(cell.source)]
        own = [(cell, each) for cell, each in code if not is_import(each)]
        bindings = Counter(name for _, each in own for name in globals_in(each)[0])
        answered = (each for cell, each in own if cell.role == "answer")
        in_order = (name for each in answered for name in sorted(globals_in(each)[0]))
        self.answers = list(dict.fromkeys(in_order))  # In the order that they are first set.
        self.bound = set(bindings)
        self.used = self.bound | {name for _, each in own for name in globals_in(each)[1]}
        # A test that sets one of these, as a mock say, means the student's functions to see it.
        definitions = [each for _, each in own if isinstance(each, ast.FunctionDef | ast.ClassDef)]
        self.seen_by_functions = {
            n for each in definitions for part in globals_in(each) for n in part
        }
        self.made_from: defaultdict[str, set[str]] = defaultdict(set)
        for _, each in own:
            bound, read = globals_in(each)
            for name in bound:
                self.made_from[name] |= read & self.bound

        # What the judge runs for itself, so that a student cannot replace it.
        tested = [each for test in notebook.tests for each in statements_in(test.source)]
        self.imports = [each for each in (*(each for _, each in code), *tested) if is_import(each)]
        self.given = {
            name: each
            for cell, each in own
            if (cell.role != "answer" and isinstance(each, ast.FunctionDef))
            or (cell.role == "locked" and _sets_a_constant(each))
            for name in globals_in(each)[0]
            if bindings[name] == 1
        }

    def behind(self, names: set[str]) -> set[str]:
        """Return these names, and all that the master works them out from."""
        return reachable(names, lambda name: self.made_from.get(name, ()))


def _sets_a_constant(statement: ast.stmt) -> bool:
    if not isinstance(statement, ast.Assign):
        return False
    try:
        hash(ast.literal_eval(statement.value))
    except (ValueError, TypeError):
        return False
    return True
