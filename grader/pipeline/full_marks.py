"""Holding a right solution to the marks that it should earn."""

from grader.course.assignment import Assignment
from grader.errors import GraderError
from grader.records.result import Outcome, Result


def expect_full_marks(assignment: Assignment, result: Result) -> None:
    for outcome in result.outcomes:
        if outcome.name not in assignment.settings.drop and falls_short(assignment, outcome):
            raise GraderError(
                f"{assignment.folder}: the reference does not pass {outcome.name} when it is "
                "graded as a submission. This is an error in the course, and nobody was graded.\n"
                + why_failed(outcome)
            )


def falls_short(assignment: Assignment, outcome: Outcome) -> bool:
    """Say whether a right solution should do better. On a curve, any figure will do."""
    if any(each.name == outcome.name for each in assignment.master_questions):
        return False  # As in the tool, the class is graded. Whoever fails that test is flagged.
    if any(each.name == outcome.name and not each.reference for each in assignment.scored()):
        return outcome.status == "error"  # It need not come with a file of predictions.
    return outcome.status != "manual" and outcome.credit < 1 and not outcome.figures


def why_failed(outcome: Outcome) -> str:
    """Say to staff, in a few lines, why an exercise lost points."""
    scored = outcome.staff.failures.values() if outcome.staff else ()
    if failed := outcome.counterexample or next(iter(scored), None):
        parts = [failed.call[:1000], failed.got[:1000], failed.difference, failed.traceback]
    else:
        parts = [outcome.message, outcome.staff.output if outcome.staff else ""]
    return "\n".join(filter(None, parts))
