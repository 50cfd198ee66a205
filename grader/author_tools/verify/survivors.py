"""Which mutants no case catches, set against the author's explanations."""

import textwrap
from collections import defaultdict
from collections.abc import Iterator

import yaml

from grader.author_tools.verify.findings import Check, Finding, Verdict
from grader.author_tools.verify.mutants import Mutant, Tried
from grader.course.assignment import Assignment
from grader.yamlfile import read_yaml

_SHARE_TO_CATCH = 0.95

Explanations = dict[str, dict[str, str]]  # By the mutant's owner, then by its key.


def read_explanations(assignment: Assignment) -> Explanations:
    path = assignment.folder / "solutions" / "survivors.yaml"
    written = read_yaml(path, Explanations) if path.exists() else {}
    return {
        owner: {" ".join(key.split()): why for key, why in entries.items()}
        for owner, entries in written.items()
    }


def account_for(
    mutants: list[Mutant],
    tries: list[tuple[int, Tried]],
    explanations: Explanations,
    verdict: Verdict,
) -> None:
    """Add to the verdict what there is to say about the mutants. Each try comes with its seed."""
    survivors: defaultdict[Mutant, set[int]] = defaultdict(set)
    for seed, tried in tries:
        for mutant in tried.survivors:
            survivors[mutant].add(seed)
    never_run = {mutant for _, tried in tries for mutant in tried.never_run}
    untried = {mutant for _, tried in tries for mutant in tried.out_of_time} - survivors.keys()
    total = len(mutants) - len(untried)
    caught = total - len({*survivors, *never_run})
    left = f"; there was no time for {len(untried):,} more, which --all-mutants tries"
    verdict.counts[Check.MUTANTS] = f"{caught} of {total}{left if untried else ''}"

    for mutant in (each for each in mutants if each in never_run):
        place = f"{mutant.function}, in {mutant.file}"
        text = f"No case calls {place}, so students earn nothing by writing it."
        verdict.add(Finding(Check.MUTANTS, text))
    unexplained = []
    for mutant in (each for each in mutants if each in survivors):
        place = f"{mutant.file}, line {mutant.line}"
        if why := explanations.get(mutant.owner, {}).get(mutant.key):
            diff = textwrap.indent(mutant.diff(), "  ")
            verdict.explained.append(f"Explained, {place}: {why.strip()}\n{diff}")
        else:
            text = f"No case catches this, in {place}:\n{mutant.diff()}"
            verdict.add(Finding(Check.MUTANTS, text), survivors[mutant])
            unexplained.append(mutant)
    for finding in _stale(explanations, mutants):
        verdict.add(finding)
    if caught + len(verdict.explained) < _SHARE_TO_CATCH * total:
        verdict.add(Finding(Check.MUTANTS, f"Fewer than {_SHARE_TO_CATCH:.0%} are caught."))
    if unexplained:
        verdict.add(_how_to_explain(unexplained, verdict.assignment))


def _stale(explanations: Explanations, mutants: list[Mutant]) -> Iterator[Finding]:
    # A mutant that is caught now may survive another seed, so its explanation is not stale.
    known = {(mutant.owner, mutant.key) for mutant in mutants}
    for owner, entries in explanations.items():
        for key in entries:
            if (owner, key) not in known:
                text = f"survivors.yaml explains a mutant that {owner} has no more: {key}"
                yield Finding(Check.MUTANTS, text, "You can delete that entry.")


def _how_to_explain(mutants: list[Mutant], assignment: str) -> Finding:
    blanks: Explanations = {}
    for mutant in mutants:
        blanks.setdefault(mutant.owner, {})[mutant.key] = ""
    return Finding(
        Check.MUTANTS,
        "Add cases that catch these. Where a mutant is as right as the reference, say why in\n"
        f"assignments/{assignment}/solutions/survivors.yaml:",
        yaml.safe_dump(blanks, sort_keys=False, width=1000, allow_unicode=True),
    )
