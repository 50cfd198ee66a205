"""Noticing answers that are so small that the default tolerance would accept zero for them."""

from collections.abc import Iterator

from grader.author_tools.verify.findings import Check, Finding
from grader.pipeline.stages import Grader
from grader.values.rounding import largest_in


def check_tiny_answers(grader: Grader) -> Iterator[Finding]:
    for name, scorer in grader.judge.case_scorers.items():
        if scorer.exercise.atol is not None:
            continue
        for case in scorer.scored.cases:
            if case.tiny_atol and (size := largest_in(case.reference_answer)) < case.tolerance.atol:
                yield Finding(
                    Check.TINY_ANSWERS,
                    f"{name} accepts 0 for some answers that are tiny, but are not rounding "
                    "noise. If their size\nmatters, say atol=0. If 0 will do, as far out on a "
                    "sigmoid, say atol=1e-9.",
                    f'One in the group "{case.group.rstrip(".")}" is {size:.1e}.',
                )
                break
