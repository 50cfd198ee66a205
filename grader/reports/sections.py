"""The order in which a report shows a student's items."""

from typing import NamedTuple

from grader.records.grade import Grade, ItemScore


class Sections(NamedTuple):
    to_fix: list[ItemScore]  # First those that others rest on, last the unattempted.
    blank: list[ItemScore]  # Those of `to_fix` about which there is only a line to say.
    by_hand: list[ItemScore]  # The other items that a person marked, or will mark.
    passed: list[ItemScore]  # With no word from a TA.
    resting_on: dict[str, list[str]]  # By exercise, those that were graded as if it were right.


def sections_of(grade: Grade) -> Sections:
    items = grade.items
    resting_on = {
        each.item.name: [o.item.name for o in items if each.item.name in o.outcome.forgiven]
        for each in items
    }
    to_fix = [each for each in items if each.verdict not in ("passed", "manual")]
    to_fix.sort(key=lambda each: (not resting_on[each.item.name], each.verdict == "missing"))
    return Sections(
        to_fix,
        blank=[each for each in to_fix if _is_blank(each)],
        by_hand=[e for e in items if e.verdict == "manual" or (e.marked and e.verdict == "passed")],
        passed=[each for each in items if each.verdict == "passed" and not each.marked],
        resting_on=resting_on,
    )


def _is_blank(scored: ItemScore) -> bool:
    outcome = scored.outcome
    has_more = scored.marked or scored.flagged or outcome.code or outcome.withheld
    # A right answer means little without its question, which needs a whole card.
    return scored.verdict == "missing" and not (has_more or scored.item.right_answer)
