"""What each item is worth once TAs have had their say."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from grader.gradebook.attempts import Attempt
from grader.gradebook.edits import Edit, Mark, RubricValue, Subject
from grader.records.grade import ItemScore
from grader.records.outline import Item, RubricItem
from grader.records.result import Outcome

BY_HAND = "written", "plot"  # The kinds of item that only a TA can score.


class Decisions:
    """The edits that stand: the last of each subject, under whichever id of its student."""

    def __init__(self, known_as: Callable[[str], str]) -> None:
        self._known_as = known_as
        self.last_id = 0
        self._last: dict[Subject, Edit] = {}
        self._by_student: defaultdict[str, dict[Subject, Edit]] = defaultdict(dict)
        self._groups: defaultdict[str, dict[str, list[Edit]]] = defaultdict(dict)

    def take(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            subject = self._today(edit.subject)
            self.last_id = edit.id
            self._last[subject] = self._by_student[subject.student][subject] = edit
            if subject.topic == "group":
                self._groups[subject.item].setdefault(subject.target, []).append(edit)

    def last(self, subject: Subject) -> Edit | None:
        return self._last.get(self._today(subject))

    def stands(self, subject: Subject) -> bool:
        edit = self.last(subject)
        return bool(edit and edit.decision)

    def standing(self, student: str | None = None) -> list[Edit]:
        """Return the edits in force: all of them, or those about one student alone."""
        edits = self._last if student is None else self._by_student.get(student, {})
        return [edit for edit in list(edits.values()) if edit.decision]

    def rubric(self, item: Item) -> list[RubricItem]:
        """Return the item's rubric at today's values."""
        return [self._revalued(item, entry) for entry in item.rubric]

    def group_mark(self, outcome: Outcome, attempt: Attempt) -> Mark | None:
        """Return the mark of the attempt's group, or of the one that it was in before a regrade."""
        edits = self._groups.get(outcome.name)
        if not edits or outcome.status == "passed":
            return None
        left_at = attempt.left_at(outcome)
        for key in attempt.groups(outcome):
            # A mark given after the student left a group was meant for those who stayed.
            until = left_at.get(key, self.last_id)
            if made := [edit.decision for edit in edits.get(key, ()) if edit.id <= until]:
                is_taken_back = edits[key][-1].decision is None
                return made[-1] if isinstance(made[-1], Mark) and not is_taken_back else None
        return None

    def _today(self, subject: Subject) -> Subject:
        student = subject.student and self._known_as(subject.student)
        return subject if student == subject.student else subject._replace(student=student)

    def _revalued(self, item: Item, entry: RubricItem) -> RubricItem:
        edit = self._last.get(Subject("rubric", "", item.name, entry.id))
        match edit and edit.decision:
            case RubricValue(points, instead_of) if instead_of == entry.points:
                return replace(entry, points=points)
        return entry


def starting_score(item: Item, outcome: Outcome) -> float:
    """A rubric that only takes points away starts from full marks; any other starts from 0."""
    values = [entry.points for entry in item.rubric]
    if outcome.status == "manual" and values and max(values) <= 0 and min(values) < 0:
        return item.points
    return outcome.credit * item.points


def marked_score(item: Item, outcome: Outcome, mark: Mark, rubric: list[RubricItem]) -> ItemScore:
    ticked = tuple(entry for entry in rubric if entry.id in mark.rubric)
    score = starting_score(item, outcome) + sum(entry.points for entry in ticked) + mark.points
    score = round(min(max(score, 0.0), item.points), 2)
    return ItemScore(item, outcome, score, False, True, mark.points, ticked, mark.comment)
