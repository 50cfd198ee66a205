"""A student's report as Gradescope's results.json."""

from grader.policy.marks import BY_HAND
from grader.records.grade import ItemScore
from grader.reports.sheet import GUESSABLE, Sheet
from grader.reports.terminal import item_details, printable
from grader.reports.words import counted, duration, points

OUR_FAULT = "The autograder could not run. That is our fault, not yours: tell the course staff."
AFTER_DEADLINE = "after_due_date"
# The default for the top-level output would render a student's words as HTML.
_SETTINGS = {
    "output_format": "text",
    "test_output_format": "text",
    "test_name_format": "text",
    "stdout_visibility": "hidden",
}


def ungraded(cause: str) -> dict[str, object]:
    """Return results with no score in them, since a 0 would pass for an earned one."""
    output = printable(f"{cause}\nThis submission has no score. That is not a zero.")
    test = {"name": "Not graded", "status": "failed", "output": output}
    return {**_SETTINGS, "output": output, "tests": [test], "extra_data": {"graded": False}}


def results_of(sheet: Sheet) -> dict[str, object]:
    """Give no total: Gradescope adds the tests up, and hides the sum while any is hidden."""
    grade = sheet.grade
    if grade.state != "graded":
        return ungraded(f"{grade.problem} Please submit it again.")
    by_hand = [each for each in grade.items if each.item.kind in BY_HAND]
    automatic = [each for each in grade.items if each.item.kind not in BY_HAND]
    tests = [_test(number, each) for number, each in enumerate(automatic, 1)]

    shown = [each for each in automatic if each.item.kind not in GUESSABLE]
    earned, possible = sum(e.score for e in shown), sum(e.item.points for e in shown)
    lines = [f"{sheet.title}: your code earns {points(earned)} of {counted(possible, 'point')}."]
    if hidden := len(automatic) - len(shown):
        lines.append(f"Results for {counted(hidden, 'answer')} appear after the deadline.")
    lines += (_receipt(each) for each in by_hand)
    if late := grade.late:
        lines.append(f"Submitted {duration(late.by)} after the deadline.")
    if late and late.penalty:
        # A percentage of the total would give the hidden results away.
        visibility = AFTER_DEADLINE if hidden else "visible"
        penalty = {"name": "Late penalty", "score": -late.penalty, "max_score": 0}
        tests.append({**penalty, "status": "failed", "visibility": visibility})
    return {**_SETTINGS, "output": printable("\n".join([*lines, *sheet.notes])), "tests": tests}


def _test(number: int, scored: ItemScore) -> dict[str, object]:
    item, outcome = scored.item, scored.outcome
    lines = [*item_details(scored), *outcome.withheld]
    lines += (f"{'passed' if g.passed else 'FAILED'}: {g.title}" for g in outcome.groups)
    return {
        "number": str(number),
        "name": f"{item.name}: {item.title}",
        "score": scored.score,
        "max_score": item.points,
        "status": "passed" if outcome.status == "passed" else "failed",
        "output": printable("\n".join(lines)),
        "visibility": AFTER_DEADLINE if item.kind in GUESSABLE else "visible",
    }


def _receipt(scored: ItemScore) -> str:
    found = "received; a person will mark it" if scored.status == "manual" else "not found"
    return f"{scored.item.name}: {found}."
