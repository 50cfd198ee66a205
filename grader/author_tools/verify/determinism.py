"""Drawing the cases again in another process, to see whether they come out the same."""

import json
import os
import random
import secrets
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from grader.author_tools.release.public_cases import steady
from grader.author_tools.verify.findings import Check, Finding
from grader.course.assignment import load_assignment
from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.drawing import scored_cases, unscored_cases
from grader.course.config import find_course
from grader.course.fingerprint import digest
from grader.errors import GraderError
from grader.pipeline.stages import Grader
from grader.values.literal import literal

_LARGEST_CASE = 100_000  # Bytes. Of a larger one, only the inputs are compared.


def check_determinism(grader: Grader) -> Iterator[Finding]:
    course = grader.assignment.course
    arguments = [str(course.root), grader.assignment.name, str(course.config.seed)]
    # The order of a set of strings follows the hash seed.
    environment = os.environ | {"PYTHONHASHSEED": str(1 + secrets.randbits(31))}
    other = subprocess.run(
        [sys.executable, "-P", "-m", __name__, *arguments],
        env=environment,
        capture_output=True,
        text=True,
    )
    if other.returncode:
        raise GraderError(f"Drawing the cases again failed:\n{other.stderr[-2000:]}")
    theirs = json.loads(other.stdout.splitlines()[-1])
    for name, scorer in grader.judge.case_scorers.items():
        if theirs[name] != _summary(scorer.scored.cases, course.config.seed):
            yield Finding(
                Check.DETERMINISM,
                f"The cases of {name}, or their answers, differ between two runs.",
                "Draw only from `rng`, keep no state, and sort a set before you use its order.",
            )


def _summary(scored: list[Case], seed: int) -> str:
    cases = [*scored, *unscored_cases(scored[0].exercise, seed, "pool", scored)]
    single = (c for c in cases if c.exercise.rule is None and c.size <= _LARGEST_CASE)
    expected = (literal(steady(case.expected, case.names()), case.names()) for case in single)
    return digest(*(case.inputs_key for case in cases), *expected)


def _summaries(root: Path, name: str, seed: int) -> dict[str, str]:
    summaries = {}
    for exercise in load_assignment(find_course(root), name).exercises:
        if isinstance(exercise, Exercise):
            # Undo the last case's seeding, so that a generator that ignores `rng` shows up.
            random.seed()
            np.random.seed()
            summaries[exercise.name] = _summary(scored_cases(exercise, seed), seed)
    return summaries


if __name__ == "__main__":
    print(json.dumps(_summaries(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))))
