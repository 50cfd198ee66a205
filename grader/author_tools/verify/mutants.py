"""Versions of the reference with one small change each."""

import ast
from dataclasses import dataclass
from difflib import SequenceMatcher
from importlib.util import decode_source

from grader.author_tools.solution import Solution
from grader.course.assignment import Assignment
from grader.feedback.edits.slips import mutants
from grader.syntax import defined_by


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
    found = []
    for path in solution.marked or solution.files:
        file = path.relative_to(assignment.course.root).as_posix()
        original = decode_source(path.read_bytes())
        names_at = {
            line: defined_by(statement)
            for statement in ast.parse(original).body
            for line in range(statement.lineno, (statement.end_lineno or 0) + 1)
        }
        for edit, source in mutants(original):
            # Many changes leave a model as good as it was, so a metric need not catch them.
            names = [name for name in names_at[edit.line] if name not in solution.only_scored]
            items = tuple(dict.fromkeys(i for name in names for i in solution.graded_through(name)))
            if items and solution.is_solution(path, edit.line):
                offset, before, after = changed_lines(original, source)
                found.append(Mutant(file, source, names[0], items, offset + 1, before, after))
    return found


def changed_lines(old: str, new: str) -> tuple[int, tuple[str, ...], tuple[str, ...]]:
    before, after = old.splitlines(), new.splitlines()
    edits = [e for e in SequenceMatcher(None, before, after).get_opcodes() if e[0] != "equal"]
    first, last = edits[0], edits[-1]
    return first[1], tuple(before[first[1] : last[2]]), tuple(after[first[3] : last[4]])
