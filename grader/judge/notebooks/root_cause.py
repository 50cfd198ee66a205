"""Naming the one variable or function that several failed questions rest on."""

from msgspec.structs import replace

from grader.course.notebooks.master import MasterNotebook
from grader.course.notebooks.names import MasterNames, globals_in, statements_in
from grader.judge.outcomes import listed
from grader.records.result import Outcome


def with_root_cause(
    outcomes: dict[str, Outcome], notebook: MasterNotebook, names: MasterNames
) -> dict[str, Outcome]:
    """A name is blamed if the first question to test it fails, and later ones that use it do."""
    tested: dict[str, set[str]] = {}
    for test in notebook.tests:
        statements = statements_in(test.source)
        read = {name for each in statements for name in globals_in(each)[1]}
        assigned = {name for each in statements for name in globals_in(each)[0]}
        tested.setdefault(test.question, set()).update((read - assigned) & names.bound)
    failed = [q for q in tested if outcomes[q].credit < 1 and outcomes[q].status != "missing"]
    blamed: list[tuple[list[str], str]] = []
    for name in names.answers:
        first = next((question for question in tested if name in tested[question]), None)
        if first in failed:
            later = failed[failed.index(first) + 1 :]
            blamed.append(([first, *(q for q in later if name in names.behind(tested[q]))], name))
    questions, name = max(blamed, key=lambda each: len(each[0]), default=([], ""))
    if len(questions) < 2:
        return outcomes
    first, *others = questions
    uses = "uses" if len(others) == 1 else "use"
    lead = f"Look at `{name}` first: {listed(others)} also {uses} it, and may be right once it is."
    changed = {
        question: replace(each, message=f"{each.message} It uses `{name}`, from `{first}`.")
        for question in others
        for each in [outcomes[question]]
    }
    root = replace(outcomes[first], message=f"{lead} {outcomes[first].message}", affects=others)
    return outcomes | changed | {first: root}
