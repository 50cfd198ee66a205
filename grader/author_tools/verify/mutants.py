"""Versions of the reference with one small change each."""

import ast
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from importlib.util import decode_source
from itertools import takewhile
from zlib import crc32

from grader.author_tools.solution import Solution
from grader.course.assignment import Assignment
from grader.feedback.edits.mutants import mutants
from grader.syntax import defined_by, definitions_in, last_name, lines_of


@dataclass(frozen=True)
class Mutant:
    file: str  # From the course folder.
    source: str
    owner: str  # The top-level name whose statement was changed.
    graded_through: tuple[str, ...]
    line: int
    before: tuple[str, ...]
    after: tuple[str, ...]
    function: str = ""  # Such as `Net.loss`, if the change shows only where a case calls that.

    @property
    def key(self) -> str:
        """What names it in `survivors.yaml`. With no line number, it outlasts other edits."""
        return " ".join(" ".join(self.after or ("without", *self.before)).split())

    def diff(self) -> str:
        lines = [*(f"- {line}" for line in self.before), *(f"+ {line}" for line in self.after)]
        return "\n".join(lines)


@dataclass
class Tried:
    """How some mutants fared on one seed. The rest were caught."""

    survivors: list[Mutant] = field(default_factory=list)
    never_run: list[Mutant] = field(default_factory=list)  # No case calls their function.
    out_of_time: list[Mutant] = field(default_factory=list)

    def in_time(self, mutants: Iterable[Mutant], seconds: float) -> Iterator[Mutant]:
        """Yield mutants for this many seconds, and note those that are left."""
        deadline = time.monotonic() + seconds
        for mutant in mutants:
            if time.monotonic() > deadline:
                self.out_of_time.append(mutant)
            else:
                yield mutant


def mutants_of(assignment: Assignment) -> list[Mutant]:
    solution = Solution(assignment)
    found = []
    for path in solution.marked or solution.files:
        file = path.relative_to(assignment.course.root).as_posix()
        original = decode_source(path.read_bytes())
        tree = ast.parse(original)
        names_at = {line: defined_by(each) for each in tree.body for line in lines_of(each)}
        function_at = _functions_by_line(tree)
        for edit, source in mutants(original, partial(solution.is_solution, path)):
            # Many changes leave a model as good as it was, so a metric need not catch them.
            names = [name for name in names_at[edit.line] if name not in solution.only_scored]
            items = tuple(dict.fromkeys(i for name in names for i in solution.graded_through(name)))
            if items:
                offset, before, after = changed_lines(original, source)
                function = function_at.get(edit.line, "") if solution.marked else ""
                found.append(
                    Mutant(file, source, names[0], items, offset + 1, before, after, function)
                )
    return found


def in_turns(found: list[Mutant]) -> list[Mutant]:
    """Return one of each function's, then another of each, so that a few are a fair sample."""
    turns: Counter[tuple[str, str]] = Counter()

    def turn(mutant: Mutant) -> int:
        turns[key := (mutant.file, mutant.function or mutant.owner)] += 1
        return turns[key]

    return sorted(sorted(found, key=lambda each: crc32(each.key.encode())), key=turn)


def changed_lines(old: str, new: str) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
    before, after = old.splitlines(), new.splitlines()
    start = _shared(before, after)
    end = _shared(before[start:][::-1], after[start:][::-1])
    return start, tuple(before[start : len(before) - end]), tuple(after[start : len(after) - end])


def _shared(one: list[str], other: list[str]) -> int:
    return len(list(takewhile(lambda pair: pair[0] == pair[1], zip(one, other, strict=False))))


def _functions_by_line(tree: ast.Module) -> dict[int, str]:
    """Return the function that each line is in, unless it may run before any case does.

    That is so of one that is called at import, or whose results are cached.
    """
    definitions = dict(definitions_in(tree.body))
    members = (
        member for each in tree.body if isinstance(each, ast.ClassDef) for member in each.body
    )
    statements = [*tree.body, *members]
    calls = (n for s in statements if s not in definitions.values() for n in ast.walk(s))
    at_import = {last_name(each.func) for each in calls if isinstance(each, ast.Call)}
    return {
        line: path
        for path, node in definitions.items()
        if isinstance(node, ast.FunctionDef)
        and at_import.isdisjoint(path.split("."))
        and not any("cache" in ast.unparse(each) for each in node.decorator_list)
        for statement in node.body
        for line in lines_of(statement)
    }
