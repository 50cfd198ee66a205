"""What the class page says: where the class went wrong."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from statistics import fmean, median
from typing import NamedTuple

from grader.gradebook.book import Gradebook
from grader.policy.grades import GradeCalculator
from grader.policy.leaderboard import ranked
from grader.records.grade import Grade
from grader.records.outline import Item, Outline
from grader.records.result import Figures, Outcome

BINS = 10
TOPICS_SHOWN, MISTAKES_SHOWN, GROUPS_SHOWN = 3, 8, 30


class SharedFailure(NamedTuple):
    """Students who went wrong in the same way on one item."""

    item: Item
    outcome: Outcome  # The first member's.
    members: list[Grade]


class Tally(NamedTuple):
    item: Item
    passed: int
    wrong: int
    missing: int
    unmarked: int
    mean: float | None  # The share of the points earned, where it is known.
    mistakes: list[SharedFailure]  # Commonest first, as are the behaviours.
    behaviours: list[SharedFailure]

    @property
    def cause(self) -> SharedFailure | None:
        """The commonest way of going wrong. A named mistake wins a tie."""
        return next(iter(_largest_first(self.mistakes[:1] + self.behaviours[:1])), None)


class Ranking(NamedTuple):
    """The counted attempts at a scored exercise, by their private figure."""

    item: Item
    rows: list[tuple[int, Grade, Figures, float]]  # With the rank first, and the score last.


class Overview(NamedTuple):
    outline: Outline
    grades: list[Grade]
    graded: int  # Students with a score for each item, apart from the excused.
    scores: list[float]
    median: float | None
    histogram: list[int]
    tallies: list[Tally]
    reteach: list[tuple[Tally, SharedFailure | None]]  # With the commonest cause, in full.
    mistakes: list[SharedFailure]
    groups: list[SharedFailure]  # Their outcomes are given in full.
    groups_left_out: int
    missing_libraries: Counter[str]
    warnings: list[str]
    rankings: list[Ranking]


def overview_of(book: Gradebook, calculator: GradeCalculator, grades: list[Grade]) -> Overview:
    outline = calculator.outline
    graded = [grade for grade in grades if grade.items and not grade.excused]
    scores = [grade.score for grade in grades if grade.score is not None]
    bins = Counter(_bin(score, calculator.max_score) for score in scores)
    tallies = [_tally(item, index, graded) for index, item in enumerate(outline.items)]
    troubled = sorted((t for t in tallies if t.wrong), key=lambda t: (-t.wrong, -t.missing))
    shared = _largest_first(g for each in tallies for g in each.behaviours if len(g.members) > 1)
    # A missing library is always flagged, so only flagged results need be read.
    flagged = (book.result(outline.name, g.work) for g in graded if g.work and g.needs_review)
    return Overview(
        outline=outline,
        grades=grades,
        graded=len(graded),
        scores=scores,
        median=median(scores) if scores else None,
        histogram=[bins[index] for index in range(BINS)],
        tallies=tallies,
        reteach=[(t, t.cause and _in_full(book, t.cause)) for t in troubled[:TOPICS_SHOWN]],
        mistakes=_largest_first(g for each in tallies for g in each.mistakes)[:MISTAKES_SHOWN],
        groups=[_in_full(book, group) for group in shared[:GROUPS_SHOWN]],
        groups_left_out=len(shared[GROUPS_SHOWN:]),
        missing_libraries=Counter(name for r in flagged if r for name in r.missing_libraries),
        warnings=calculator.warnings(),
        rankings=[
            _ranking(item, index, graded) for index, item in enumerate(outline.items) if item.curve
        ],
    )


def _ranking(item: Item, index: int, graded: list[Grade]) -> Ranking:
    measured = {
        grade.student: (grade, figures, grade.items[index].score)
        for grade in graded
        if (figures := grade.items[index].outcome.figures)
    }
    private = ((student, row[1].private or 0.0) for student, row in measured.items())
    return Ranking(item, [(each.rank, *measured[each.student]) for each in ranked(item, private)])


def _bin(score: float, max_score: float) -> int:
    return max(0, min(int(round(BINS * score / (max_score or 1), 9)), BINS - 1))


def _tally(item: Item, index: int, graded: list[Grade]) -> Tally:
    scored = [grade.items[index] for grade in graded]
    statuses = Counter(each.verdict for each in scored)
    known = [each.score for each in scored if not each.unmarked]
    wrong = [g for g in graded if g.items[index].verdict in ("failed", "error", "timeout")]
    wrong = [g for g in wrong if not g.items[index].outcome.figures]  # A low figure is no mistake.

    def grouped(key: Callable[[Outcome], str | None]) -> list[SharedFailure]:
        members = defaultdict(list)
        for grade in wrong:
            if shared := key(grade.items[index].outcome):
                members[shared].append(grade)
        groups = (
            SharedFailure(item, each[0].items[index].outcome, each) for each in members.values()
        )
        return _largest_first(groups)

    return Tally(
        item,
        passed=statuses["passed"],
        wrong=len(wrong),
        missing=statuses["missing"] + sum(each.outcome.blank for each in scored),
        unmarked=len(scored) - len(known),
        mean=fmean(known) / item.points if known and item.points else None,
        mistakes=grouped(lambda outcome: outcome.mistake),
        behaviours=grouped(lambda outcome: outcome.behaviour),
    )


def _largest_first(groups: Iterable[SharedFailure]) -> list[SharedFailure]:
    return sorted(groups, key=lambda group: -len(group.members))


def _in_full(book: Gradebook, group: SharedFailure) -> SharedFailure:
    first = group.members[0]
    return group._replace(outcome=book.in_full(first.assignment, first.work, group.outcome))
