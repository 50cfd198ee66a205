"""Naming the one variable or function that several failed questions rest on."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec.structs import replace

from grader.course.notebooks.master import MasterCell, MasterNotebook
from grader.course.notebooks.names import MasterNames, globals_in, statements_in
from grader.records.result import Outcome


class _Suspect(NamedTuple):
    name: str
    questions: list[str]  # Those that fail and use it, in order.
    is_tested: bool  # The first of them tests the name itself.


def with_root_cause(
    outcomes: dict[str, Outcome], notebook: MasterNotebook, names: MasterNames
) -> dict[str, Outcome]:
    """A name is blamed if the first question to use it fails, and later ones that use it do."""
    suspects = _suspects(outcomes, notebook, names)
    worst = max(suspects, key=lambda each: (len(each.questions), each.is_tested), default=None)
    if worst is None or len(worst.questions) < 2:
        return outcomes
    name, (first, *others) = worst.name, worst.questions
    listed = ", ".join(f"`{question}`" for question in others)
    lead = f"Look at `{name}` first. What fails in {listed} uses it too."
    changed = {
        each: replace(outcomes[each], message=f"{outcomes[each].message} It uses `{name}`.")
        for each in others
    }
    root = replace(outcomes[first], message=f"{lead} {outcomes[first].message}", affects=others)
    return outcomes | changed | {first: root}


def _suspects(
    outcomes: dict[str, Outcome], notebook: MasterNotebook, names: MasterNames
) -> Iterator[_Suspect]:
    for name, users in _uses(notebook, names):
        failed = [each for each in users if outcomes[each].credit < 1]
        if not failed or failed[0] != next(iter(users)):
            continue
        # A name that no test looks at is blamed only if all that use it fail.
        if (is_tested := users[failed[0]]) or len(failed) == len(users):
            attempted = [each for each in failed[1:] if outcomes[each].status != "missing"]
            yield _Suspect(name, [failed[0], *attempted], is_tested)


def _uses(notebook: MasterNotebook, names: MasterNames) -> list[tuple[str, dict[str, bool]]]:
    """For each time that an answer sets a name, give the questions that use it from there on.

    Each comes with whether it tests the name itself.
    """
    uses: list[tuple[str, dict[str, bool]]] = []
    latest: dict[str, defaultdict[str, bool]] = {}
    for cell in notebook.cells:
        if cell.role == "answer" and cell.kind == "code":
            for name in sorted(_left_to_students(cell) & names.bound):
                latest[name] = defaultdict(bool)
                uses.append((name, latest[name]))
        for test in cell.tests:
            assigned, read = _names_in(test.source)
            for name in names.behind(read - assigned) & latest.keys():
                latest[name][test.question] |= name in read
    return uses


def _left_to_students(cell: MasterCell) -> set[str]:
    """Return the names that an answer sets, other than in lines that were handed out."""
    given = set(map(ast.dump, statements_in(cell.starter or "")))
    own = (each for each in statements_in(cell.source) if ast.dump(each) not in given)
    return {name for each in own for name in globals_in(each)[0]}


def _names_in(source: str) -> tuple[set[str], set[str]]:
    found = [globals_in(each) for each in statements_in(source)]
    return {n for bound, _ in found for n in bound}, {n for _, read in found for n in read}
