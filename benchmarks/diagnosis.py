"""Grade invented student code, and count the causes that are named.

From the checkout: python -m benchmarks.diagnosis SET [ASSIGNMENT...] [--no-mistakes] [--list]

A set is a folder in tests/submissions/: bugs, blind/first or blind/third. The blind ones were
written from the handouts alone. A set's `verdicts.tsv` holds, for a bug and the mistake that was
named for it, whether the hint is true to the cause. In `bugs`, most bugs are edits to right code,
so the marked lines are compared with the edited ones.
"""

import argparse
import ast
import statistics
import time
from collections import Counter
from collections.abc import Iterator

from benchmarks.classes import ROOT
from benchmarks.real_programs import mechanisms
from grader.course.assignment import load_assignment
from grader.course.authoring import Exercise
from grader.course.config import find_course
from grader.intake.work import work_from_source
from grader.pipeline.stages import Grader
from grader.records.result import Outcome
from tests.samples import SUBMISSIONS, Sample, samples


def graded(folder: str, names: list[str], *, mistakes: bool) -> Iterator[tuple[Sample, Outcome]]:
    """Without `mistakes`, an assignment is as a new one: it has only its cases to go by."""
    for name in names:
        assignment = load_assignment(find_course(ROOT), name)
        for exercise in [] if mistakes else assignment.exercises:
            exercise.mistakes.clear()
            if isinstance(exercise, Exercise):
                exercise.symptoms.clear()
        with Grader(assignment) as grader:
            for sample in samples(folder, name):
                result = grader.grade(work_from_source(f"{name}.py", sample.source))
                assert not result.fault, result.fault
                yield sample, next(o for o in result.outcomes if o.name == sample.exercise)


def rows_in(call: str) -> int:
    """Return the length of the longest list that is not inside another."""
    waiting, longest = [ast.parse(call)], 1
    while waiting:
        node = waiting.pop()
        if isinstance(node, ast.List):
            longest = max(longest, len(node.elts))
        else:
            waiting += ast.iter_child_nodes(node)
    return longest


def marks(sample: Sample, outcome: Outcome) -> str:
    """Compare the marked lines with those in which the bug was planted."""
    marked = {pointer.line for pointer in outcome.pointers}
    if marked <= sample.edited_lines:
        return "only the bug's is marked"
    return "the bug's and another" if marked & sample.edited_lines else "ONLY ANOTHER"


def main(folder: str, names: list[str], *, mistakes: bool, listing: bool) -> None:
    file = SUBMISSIONS / folder / "verdicts.tsv"
    rows = [line.split("\t") for line in file.read_text().splitlines()] if file.exists() else []
    verdicts = {tuple(row[:3]): row[3] for row in rows if len(row) > 3}
    counts: Counter[str] = Counter()
    sizes = []
    for sample, outcome in graded(folder, names, mistakes=mistakes):
        if sample.kind == "right":
            verdict = "accepted" if outcome.credit == 1 else "REJECTED"
        elif outcome.credit == 1:
            verdict = "NOT CAUGHT"
        elif outcome.mistake is None and outcome.pointers:
            verdict = "caught, a line marked"
        elif outcome.mistake is None:
            verdict = "caught, a crash shown" if mechanisms(outcome) else "caught, no pointer"
        else:
            key = outcome.name, sample.description, outcome.mistake
            verdict = "named, " + verdicts.get(key, "not judged")
        counts[f"{sample.kind}: {verdict}"] += 1
        if sample.edited_lines and outcome.pointers:
            counts[f"line: {marks(sample, outcome)}"] += 1
        if outcome.counterexample:
            sizes.append(rows_in(outcome.counterexample.call))
        if listing and verdict != "accepted":
            bug = sample.assignment, outcome.name, sample.description, sample.edit
            print(verdict, *bug, outcome.mistake or "", outcome.hint or "", sep="\t", flush=True)
    for line, count in sorted(counts.items()):
        print(f"{count:4} {line}")
    print(f"{len(sizes)} counterexamples, with a median of {statistics.median(sizes)} rows")
    print(f"{time.process_time():.1f} s of CPU in the judge")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("assignments", nargs="*", default=["erm", "knn", "id3", "metrics"])
    parser.add_argument("--no-mistakes", action="store_true", help="leave out the written mistakes")
    parser.add_argument("--list", action="store_true", help="print each bug with its hint")
    given = parser.parse_args()
    main(given.set, given.assignments, mistakes=not given.no_mistakes, listing=given.list)
