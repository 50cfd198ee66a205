"""The order in which a report shows a student's items."""

from typing import NamedTuple

from grader.records.grade import Grade, ItemScore


class Sections(NamedTuple):
    to_fix: list[ItemScore]  # Those that did not load, those that others rest on, the rest.
    blank: list[ItemScore]  # Those of `to_fix` about which there is only a line to say.
    marked: list[ItemScore]  # The other items that a person marked.
    unmarked: list[ItemScore]
    passed: list[ItemScore]  # With no word from a TA.
    right: int  # How many passed, with or without a word from a TA.
    resting_on: dict[str, list[str]]  # By exercise, those that were graded as if it were right.


def sections_of(grade: Grade) -> Sections:
    items = grade.items
    resting_on: dict[str, list[str]] = {each.item.name: [] for each in items}
    for each in items:
        for helper in resting_on.keys() & each.outcome.forgiven:
            resting_on[helper].append(each.item.name)
    to_fix = [each for each in items if each.verdict not in ("passed", "manual")]
    is_root = {
        each.item.name for each in items if resting_on[each.item.name] or each.outcome.affects
    }
    to_fix.sort(key=lambda each: (each.item.name not in is_root, each.verdict == "missing"))
    # One slip of the pen can cost a whole exercise, and is the quickest thing to mend.
    to_fix.sort(key=lambda each: -each.item.points if each.outcome.unloaded else 0)
    right = [each for each in items if each.verdict == "passed"]
    return Sections(
        to_fix,
        blank=[each for each in to_fix if _is_blank(each)],
        marked=[each for each in items if each.marked and each.verdict in ("passed", "manual")],
        unmarked=[each for each in items if each.unmarked],
        passed=[each for each in right if not each.marked],
        right=len(right),
        resting_on=resting_on,
    )


def _is_blank(scored: ItemScore) -> bool:
    outcome = scored.outcome
    has_more = (
        scored.marked or scored.flagged or outcome.code or outcome.withheld or outcome.unloaded
    )
    # A right answer means little without its question, which needs a whole card.
    return scored.verdict == "missing" and not (has_more or scored.item.right_answer)
