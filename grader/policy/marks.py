"""What each item is worth once TAs have had their say."""

from grader.gradebook.attempts import Attempt
from grader.gradebook.edits import Mark
from grader.policy.decisions import Decisions
from grader.records.grade import ItemScore
from grader.records.outline import Item, RubricItem
from grader.records.result import Outcome

BY_HAND = "written", "plot"  # The kinds of item that only a TA can score.


def score_items(
    items: list[Item], attempt: Attempt, decisions: Decisions, own_marks: dict[str, Mark]
) -> tuple[list[ItemScore], list[str]]:
    """Score each item of a graded attempt, and say which marks should be looked at again."""
    assert attempt.brief
    outcomes = {each.name: each for each in attempt.brief.outcomes}
    scores, reasons = [], []
    for item in items:
        outcome = outcomes[item.name]
        mark = own_marks.get(item.name) or decisions.group_mark(outcome, attempt)
        if mark is None:
            score = round(outcome.credit * item.points, 2)
            is_pending = outcome.status == "manual"
            scores.append(ItemScore(item, outcome, score, is_pending))
            continue
        scores.append(_marked(item, outcome, mark, decisions.rubric(item)))
        key, is_shared = attempt.group(outcome), item.name not in own_marks
        if mark.group != key or (is_shared and decisions.predates_split(item.name, key)):
            reasons.append(f"{item.name}: the answer or its group changed since it was marked.")
        elif len(scores[-1].rubric) < len(mark.rubric):
            reasons.append(f"{item.name}: marked with a rubric item that no longer exists.")
        elif mark.points and mark.out_of not in (None, item.points):
            reasons.append(f"{item.name}: its points were set when it was worth {mark.out_of:g}.")
    return scores, reasons


def starting_score(item: Item, outcome: Outcome) -> float:
    """A rubric that only takes points away starts from full marks; any other starts from 0."""
    values = [entry.points for entry in item.rubric]
    if outcome.status == "manual" and values and max(values) <= 0 and min(values) < 0:
        return item.points
    return outcome.credit * item.points


def _marked(item: Item, outcome: Outcome, mark: Mark, rubric: list[RubricItem]) -> ItemScore:
    ticked = tuple(entry for entry in rubric if entry.id in mark.rubric)
    score = starting_score(item, outcome) + sum(entry.points for entry in ticked) + mark.points
    return ItemScore(
        item,
        outcome,
        round(min(max(score, 0.0), item.points), 2),
        marked=True,
        adjustment=mark.points,
        rubric=ticked,
        comment=mark.comment,
    )
