"""Grade student code that was written from the handouts alone, and count the causes named.

From the checkout: python -m benchmarks.diagnosis SET [ASSIGNMENT...] [--list]

A set is a folder in tests/submissions/blind/. Its `verdicts.tsv` holds, for a bug and the mistake
that was named for it, whether the hint is true to the cause.
"""

import argparse
import ast
import statistics
from collections import Counter
from collections.abc import Iterator

from benchmarks.classes import ROOT
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.intake.work import work_from_source
from grader.pipeline.stages import Grader
from grader.records.result import Outcome
from tests.samples import SUBMISSIONS, samples

SETS = SUBMISSIONS / "blind"


def graded(blind_set: str, names: list[str]) -> Iterator[tuple[str, str, Outcome]]:
    for name in names:
        with Grader(load_assignment(find_course(ROOT), name)) as grader:
            for _, kind, exercise, cause, source, _ in samples(f"blind/{blind_set}", name):
                result = grader.grade(work_from_source(f"{name}.py", source))
                assert not result.fault, result.fault
                yield kind, cause, next(each for each in result.outcomes if each.name == exercise)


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


def main(blind_set: str, names: list[str], *, listing: bool) -> None:
    file = SETS / blind_set / "verdicts.tsv"
    rows = [line.split("\t") for line in file.read_text().splitlines()] if file.exists() else []
    verdicts = {tuple(row[:3]): row[3] for row in rows if len(row) > 3}
    counts: Counter[str] = Counter()
    sizes = []
    for kind, cause, outcome in graded(blind_set, names):
        if kind == "right":
            verdict = "accepted" if outcome.credit == 1 else "REJECTED"
        elif outcome.credit == 1:
            verdict = "NOT CAUGHT"
        elif outcome.mistake is None:
            verdict = "caught, no cause named"
        else:
            verdict = "named, " + verdicts.get((outcome.name, cause, outcome.mistake), "not judged")
        counts[f"{kind}: {verdict}"] += 1
        if outcome.counterexample:
            sizes.append(rows_in(outcome.counterexample.call))
        if listing and verdict not in ("accepted", "named, true"):
            print(verdict, outcome.name, cause, outcome.mistake or "", outcome.hint or "", sep="\t")
    for line, count in sorted(counts.items()):
        print(f"{count:4} {line}")
    print(f"{len(sizes)} counterexamples, with a median of {statistics.median(sizes)} rows")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set")
    parser.add_argument("assignments", nargs="*", default=["erm", "knn", "id3", "metrics"])
    parser.add_argument("--list", action="store_true", help="print all that is not plainly right")
    arguments = parser.parse_args()
    main(arguments.set, arguments.assignments, listing=arguments.list)
