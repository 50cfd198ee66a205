"""Checking that a scored exercise can be trusted."""

from collections.abc import Iterator

from grader.author_tools.verify.findings import Check, Finding
from grader.course.metrics.baseline import Baseline
from grader.pipeline.stages import Grader


def check_metrics(grader: Grader) -> Iterator[Finding]:
    assignment, scorers = grader.assignment, grader.judge.metric_scorers
    for name, scorer in scorers.items():
        first, second = scorer.baseline, Baseline(scorer.exercise)
        first.check_same_inputs(second.run)
        if first.figures != second.figures:
            yield Finding(
                Check.DETERMINISM,
                f"The reference's figure for {name} differs between two runs.",
                "Keep no generator or other state outside the metric and the function.",
            )
        if first.figures and not scorer.exercise.credit(figure := first.figures.private or 0.0):
            yield Finding(
                Check.METRICS,
                f"The reference earns nothing on {name}: its figure is {figure:.4g}.",
                "Is `credit` the right way round, and can students reach it?",
            )
    given = set(assignment.data_files.values())
    if scorers and assignment.opened and given.issuperset(assignment.opened):
        yield Finding(
            Check.METRICS,
            "Every file that the course's code reads is in data/, such as "
            f"{assignment.opened[0].name}. Students and their code can read those too.",
            "If one holds held-out labels, move them to a file beside exercises.py.",
        )
