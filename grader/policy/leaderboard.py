"""Ranking a class on the figures of a scored exercise."""

from collections.abc import Iterable
from typing import NamedTuple

from grader.errors import GraderError, did_you_mean
from grader.gradebook.book import Gradebook
from grader.policy.grades import GradeCalculator
from grader.policy.views import PROVISIONAL
from grader.records.outline import Item


class Place(NamedTuple):
    rank: int  # From 1. Equal figures share one.
    student: str
    figure: float


def ranked(item: Item, figures: Iterable[tuple[str, float]]) -> list[Place]:
    """Return the places of these students, each given with their figure, best first."""
    places: list[Place] = []
    in_order = sorted(figures, key=lambda pair: pair[1], reverse=not item.lower_is_better)
    for number, (student, figure) in enumerate(in_order, 1):
        is_level = places and places[-1].figure == figure
        places.append(Place(places[-1].rank if is_level else number, student, figure))
    return places


def leaderboard(book: Gradebook, assignment: str, exercise: str) -> list[Place]:
    """Rank each student's best public figure. Nothing in it depends on a private one."""
    calculator = GradeCalculator(book, assignment, view=PROVISIONAL)
    items = {item.name: item for item in calculator.outline.items if item.kind == "scored"}
    if exercise not in items:
        raise GraderError(
            f'{assignment}: no scored exercise "{exercise}". {did_you_mean(exercise, items)}'
        )
    best = min if items[exercise].lower_is_better else max
    figures = []
    for student in calculator.students:
        public = [
            outcome.figures.public
            for attempt in calculator.history(student)
            if attempt.brief and attempt.current
            for outcome in attempt.brief.outcomes
            if outcome.name == exercise and outcome.figures and outcome.figures.public is not None
        ]
        if public:
            figures.append((student, best(public)))
    return ranked(items[exercise], figures)
