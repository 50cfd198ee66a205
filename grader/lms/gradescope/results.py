"""A student's report as Gradescope's results.json."""

from collections.abc import Collection

from grader.lms.gradescope.download import EXTENSION
from grader.policy.marks import BY_HAND
from grader.policy.report import Report
from grader.records.grade import ItemScore
from grader.records.submission import Sender
from grader.reports.terminal import feedback_lines, item_details, printable
from grader.reports.words import counted, duration, points

OUR_FAULT = "The autograder could not run. That is our fault, not yours: tell the course staff."
AFTER_DEADLINE = "after_due_date"
AFTER_PUBLISHING = "after_published"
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


def results_of(provisional: Report, final: Report) -> dict[str, object]:
    """Show the provisional report at once, and the rest of the final one after the deadline.

    There is no total: Gradescope adds the tests up, and hides the sum while any is hidden.
    """
    grade = final.grade
    if grade.state != "graded":
        return ungraded(f"{grade.problem} Please submit it again.")
    # A private figure waits for the instructor, since late work can follow the deadline.
    sealed = {
        each.name: AFTER_PUBLISHING if each.outcome else AFTER_DEADLINE
        for each in provisional.sealed
    }
    tests = [
        _test(number, each) | _visibility([sealed.get(each.item.name)])
        for number, each in enumerate(_automatic(final), 1)
    ]
    if grade.late and grade.late.penalty:
        # A percentage of the total would give the sealed results away.
        penalty = {"name": "Late penalty", "score": -grade.late.penalty, "max_score": 0}
        tests.append({**penalty, "status": "failed", **_visibility(sealed.values())})
    return {**_SETTINGS, "output": printable(_summary(provisional)), "tests": tests}


def kept_for_export(sender: Sender) -> dict[str, object]:
    """Return the results' note of an extension. An export has the results, but no due dates."""
    return {"extra_data": {EXTENSION: sender.extended_to.isoformat()}} if sender.extended_to else {}


def _summary(report: Report) -> str:
    grade, shown = report.grade, _automatic(report)
    earned, possible = sum(e.score for e in shown), sum(e.item.points for e in shown)
    so_far = f": your code earns {points(earned)} of {counted(possible, 'point')}."
    lines = [report.title + so_far if shown else report.title]
    if answers := sum(not each.outcome for each in report.sealed):
        lines.append(f"Results for {counted(answers, 'answer')} appear after the deadline.")
    for each in report.sealed:
        if each.outcome:
            lines += [f"{each.name}: {each.title}", *feedback_lines(each.outcome)]
    lines += (_receipt(each) for each in grade.items if each.item.kind in BY_HAND)
    if grade.late:
        lines.append(f"Submitted {duration(grade.late.by)} after the deadline.")
    if grade.excused:
        lines.append("You are excused from this assignment.")
    return "\n".join([*lines, *report.notes])


def _automatic(report: Report) -> list[ItemScore]:
    return [each for each in report.grade.items if each.item.kind not in BY_HAND]


def _visibility(waits: Collection[str | None]) -> dict[str, object]:
    """Return the longest of these waits."""
    latest = (each for each in (AFTER_PUBLISHING, AFTER_DEADLINE) if each in waits)
    return {"visibility": next(latest, "visible")}


def _test(number: int, scored: ItemScore) -> dict[str, object]:
    item, groups = scored.item, scored.outcome.groups
    lines = [*item_details(scored)]
    lines += (f"{'passed' if group.passed else 'FAILED'}: {group.title}" for group in groups)
    return {
        "number": str(number),
        "name": f"{item.name}: {item.title}",
        "score": scored.score,
        "max_score": item.points,
        "status": "passed" if scored.verdict == "passed" else "failed",
        "output": printable("\n".join(lines)),
    }


def _receipt(scored: ItemScore) -> str:
    outcome = scored.outcome
    if outcome.answer or outcome.images:
        return f"{outcome.name}: received; a person will mark it. {outcome.message}".rstrip()
    return f"{outcome.name}: not found where the template asks for it."
