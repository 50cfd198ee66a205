"""Which mutants no case catches, set against the author's explanations."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

import yaml

from grader.author_tools.verify.findings import MUTANTS_TO_CATCH, Check, Finding, Verdict
from grader.author_tools.verify.mutants import Mutant
from grader.course.assignment import Assignment
from grader.yamlfile import read_yaml

Explanations = dict[str, dict[str, str]]  # By the mutant's owner, then by its key.


def explanations_file(assignment: Assignment) -> Path:
    return assignment.folder / "solutions" / "survivors.yaml"


def read_explanations(assignment: Assignment) -> Explanations:
    path = explanations_file(assignment)
    written = read_yaml(path, Explanations) if path.exists() else {}
    return {
        owner: {" ".join(key.split()): why for key, why in entries.items()}
        for owner, entries in written.items()
    }


def account_for(
    survivors: dict[Mutant, set[int]],
    mutants: list[Mutant],
    explanations: Explanations,
    verdict: Verdict,
    never_run: Collection[Mutant] = (),
    out_of_time: Collection[Mutant] = (),
) -> None:
    """Add to the verdict what there is to say about the mutants."""
    untried = set(out_of_time) - survivors.keys()
    tried = len(mutants) - len(untried)
    caught = tried - len({*survivors, *never_run})
    verdict.counts[Check.MUTANTS] = f"{caught} of {tried}"
    if untried:
        verdict.counts[Check.MUTANTS] += (
            f"; there was no time for {len(untried):,} more, which --all-mutants tries"
        )
    for file, function in dict.fromkeys((m.file, m.function) for m in mutants if m in never_run):
        text = f"No case calls {function}, in {file}, so students earn nothing by writing it."
        verdict.findings[Finding(Check.MUTANTS, text)] = set()
    unexplained: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for mutant in (each for each in mutants if each in survivors):
        place = f"{mutant.file}, line {mutant.line}"
        if why := explanations.get(mutant.owner, {}).get(mutant.key):
            diff = mutant.diff().replace("\n", "\n  ")
            verdict.explained.append(f"Explained, {place}: {why.strip()}\n  {diff}")
        else:
            finding = Finding(Check.MUTANTS, f"No case catches this, in {place}:\n{mutant.diff()}")
            verdict.findings[finding] = survivors[mutant]
            unexplained[mutant.owner][mutant.key] = ""

    # A mutant that is caught now may survive another seed, so its explanation is not stale.
    known = {(mutant.owner, mutant.key) for mutant in mutants}
    general = [
        Finding(
            Check.MUTANTS,
            f"survivors.yaml explains a mutant that {owner} has no more: {key}",
            "You can delete that entry.",
        )
        for owner, entries in explanations.items()
        for key in entries
        if (owner, key) not in known
    ]
    if caught + len(verdict.explained) < MUTANTS_TO_CATCH * tried:
        general.append(Finding(Check.MUTANTS, f"Fewer than {MUTANTS_TO_CATCH:.0%} are caught."))
    if unexplained:
        advice = (
            "Add cases that catch these. Where a mutant is as right as the reference, say why in\n"
            f"assignments/{verdict.assignment}/solutions/survivors.yaml:"
        )
        entries = yaml.safe_dump(dict(unexplained), sort_keys=False, width=1000, allow_unicode=True)
        general.append(Finding(Check.MUTANTS, advice, entries))
    verdict.findings |= {finding: set() for finding in general}
