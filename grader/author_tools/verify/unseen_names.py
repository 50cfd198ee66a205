"""Noticing a constant that a docstring speaks of, and that students are not given."""

import re
from collections.abc import Iterator

from grader.author_tools.verify.findings import Check, Finding
from grader.pipeline.stages import Grader


def check_unseen_names(grader: Grader) -> Iterator[Finding]:
    assignment = grader.assignment
    if assignment.marked:  # Students get all that is outside the markers.
        return
    handout = assignment.folder / "handout.md"
    told = handout.read_text("utf-8", "replace") if handout.is_file() else ""
    constants = {name for name in assignment.reference_names if name.isupper() and name[1:]}
    unseen = constants - {*assignment.names(), *re.findall(r"(\w+)`? *(?:=|:|is\b)", told)}
    for name, scorer in grader.judge.case_scorers.items():
        words = re.findall(r"\w+", scorer.exercise.reference.__doc__ or "")
        if named := sorted(unseen.intersection(words)):
            yield Finding(
                Check.UNSEEN_NAMES,
                f"The docstring of {name} names {', '.join(named)}, but students get only "
                "signatures and\ndocstrings. Give its value in the handout, or put solution "
                "markers in the reference.",
            )
