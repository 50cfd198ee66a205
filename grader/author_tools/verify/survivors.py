"""Which mutants no case catches, set against the author's explanations."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import yaml
from msgspec.structs import replace

from grader.author_tools.verify.findings import MUTANTS_TO_CATCH, Check, Finding, Verdict
from grader.author_tools.verify.mutants import Mutant
from grader.course.assignment import Assignment, instructors_code
from grader.errors import GraderError
from grader.pipeline.stages import Grader
from grader.yamlfile import read_yaml

# A mutant that takes this much longer than the reference is taken to loop for ever.
_TIME_FACTOR = 10
_TIME_MARGIN = 0.3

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


def try_mutants(grader: Grader, mutants: Iterable[Mutant]) -> Iterator[Mutant | Finding]:
    """Yield the survivors. This shortens the exercises' time limits for good."""
    with grader.executor.runners(grader.executor.reference) as runners:
        limit = runners.limits.cpu_seconds
    for scorer in grader.judge.case_scorers.values():
        exercise, start = scorer.exercise, time.process_time()
        with instructors_code(f"The reference for {exercise.name} raised"):
            for case in scorer.scored.cases:
                case.answer_of(exercise.reference, lambda answer: answer)
        enough = _TIME_MARGIN + _TIME_FACTOR * (time.process_time() - start)
        exercise.cpu_seconds = min(enough, exercise.cpu_seconds or limit)

    reference = grader.executor.reference
    for mutant in mutants:
        file = mutant.file.removeprefix(f"reference/{grader.assignment.name}/")  # In a project.
        work = replace(reference, files=reference.files | {file: mutant.source.encode()})
        try:
            if grader.passes(work, mutant.graded_through):
                yield mutant
        except GraderError as error:
            text = f"A rule cannot cope with a wrong answer from a mutant of {mutant.owner}."
            yield Finding(Check.COURSE, text, f"{mutant.diff()}\n{error}")


def account_for(
    survivors: dict[Mutant, set[int]],
    mutants: list[Mutant],
    explanations: Explanations,
    verdict: Verdict,
) -> None:
    """Add to the verdict what there is to say about the mutants."""
    caught = len(mutants) - len(survivors)
    verdict.counts[Check.MUTANTS] = f"{caught} of {len(mutants)}"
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
    if caught + len(verdict.explained) < MUTANTS_TO_CATCH * len(mutants):
        general.append(Finding(Check.MUTANTS, f"Fewer than {MUTANTS_TO_CATCH:.0%} are caught."))
    if unexplained:
        advice = (
            "Add cases that catch these. Where a mutant is as right as the reference, say why in\n"
            f"assignments/{verdict.assignment}/solutions/survivors.yaml:"
        )
        entries = yaml.safe_dump(dict(unexplained), sort_keys=False, width=1000, allow_unicode=True)
        general.append(Finding(Check.MUTANTS, advice, entries))
    verdict.findings |= {finding: set() for finding in general}
