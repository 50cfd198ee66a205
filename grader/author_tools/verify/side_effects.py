"""Noticing a change that the reference makes to an argument, and that nothing checks."""

from collections.abc import Iterator

from grader.author_tools.verify.findings import Check, Finding
from grader.course.cases.in_place import changes_more_than_it_answers
from grader.pipeline.stages import Grader


def check_side_effects(grader: Grader) -> Iterator[Finding]:
    for name, scorer in grader.judge.case_scorers.items():
        if any(map(changes_more_than_it_answers, scorer.scored.cases)):
            yield Finding(
                Check.SIDE_EFFECTS,
                f"{name} changes an argument, but only its result is checked. If students must "
                "change it too,\ndraw a Script that checks both. If not, have the reference "
                "work on a copy.",
            )
