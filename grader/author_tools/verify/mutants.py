"""Versions of the reference with one small change each, by mutmut's operators."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher

import libcst as cst
import libcst.matchers as m
from mutmut.mutation.mutators import mutation_operators

from grader.author_tools.solution import Solution
from grader.author_tools.syntax import defined_by
from grader.course.assignment import Assignment

# Slips of numerical code, which mutmut does not make.
_OPPOSITES = {"min": "max", "argmin": "argmax", "idxmin": "idxmax", "minimum": "maximum"}
_OPPOSITES |= {"sum": "mean", "any": "all", "floor": "ceil", "log": "log2", "std": "var"}
_OPPOSITES |= {other: one for one, other in _OPPOSITES.items()}
# These do not shape the answer to a valid input.
_INERT = cst.Annotation, cst.Assert, cst.Decorator, cst.Import, cst.ImportFrom, cst.Raise
_STRICT = m.Arg(keyword=m.Name("strict"))  # In `zip`, where it is an assertion.


@dataclass(frozen=True)
class Mutant:
    file: str  # From the course folder.
    source: str
    owner: str  # The top-level name whose statement was changed.
    graded_through: tuple[str, ...]
    line: int
    before: tuple[str, ...]
    after: tuple[str, ...]

    @property
    def key(self) -> str:
        """What names it in `survivors.yaml`. With no line number, it outlasts other edits."""
        return " ".join(" ".join(self.after or ("without", *self.before)).split())

    def diff(self) -> str:
        lines = [*(f"- {line}" for line in self.before), *(f"+ {line}" for line in self.after)]
        return "\n".join(lines)


def mutants_of(assignment: Assignment) -> list[Mutant]:
    solution = Solution(assignment)
    mutants: dict[str, Mutant] = {}
    for path in solution.marked or solution.files:
        module = cst.parse_module(path.read_bytes())
        file = path.relative_to(assignment.course.root).as_posix()
        texts = [module.code_for_node(statement) for statement in module.body]
        for number, statement in enumerate(module.body):
            names = defined_by(ast.parse(texts[number]).body[0])
            items = tuple(dict.fromkeys(i for name in names for i in solution.graded_through(name)))
            head = "".join([*map(module.code_for_node, module.header), *texts[:number]])
            for node, changed in _changes(statement) if items else ():
                text = module.code_for_node(statement.deep_replace(node, changed))
                if text != texts[number] and _compiles(text):
                    source = "".join([head, text, *texts[number + 1 :]])
                    offset, before, after = _changed_lines(texts[number], text)
                    line = head.count("\n") + offset + 1
                    if solution.is_solution(path, line):
                        mutants[source] = Mutant(file, source, names[0], items, line, before, after)
    return list(mutants.values())


def _changes(node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, cst.CSTNode]]:
    is_text = isinstance(node, cst.Expr) and isinstance(node.value, cst.BaseString)
    if isinstance(node, _INERT) or is_text or m.matches(node, _STRICT):
        return
    for kind, _, operator in mutation_operators:
        if isinstance(node, kind):
            changes = (each for each in operator(node) if _strictness(each) == _strictness(node))
            yield from ((node, changed) for changed in changes)
    if isinstance(node, cst.Call):
        name = node.func.attr if isinstance(node.func, cst.Attribute) else node.func
        if isinstance(name, cst.Name) and name.value in _OPPOSITES:
            yield name, cst.Name(_OPPOSITES[name.value])
    for child in node.children:
        yield from _changes(child)


def _strictness(node: cst.CSTNode) -> list[bool]:
    arguments = node.args if isinstance(node, cst.Call) else ()
    return [m.matches(each.value, m.Name("True")) for each in arguments if m.matches(each, _STRICT)]


def _compiles(text: str) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, "<mutant>", "exec")
    except SyntaxError:
        return False
    return True


def _changed_lines(old: str, new: str) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
    before, after = old.splitlines(), new.splitlines()
    edits = [e for e in SequenceMatcher(None, before, after).get_opcodes() if e[0] != "equal"]
    first, last = edits[0], edits[-1]
    return first[1], tuple(before[first[1] : last[2]]), tuple(after[first[3] : last[4]])
