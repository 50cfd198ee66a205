"""`grader show`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from grader.cli import commands
from grader.cli.options import course_option, no_sandbox_option, out_option
from grader.errors import GraderError, did_you_mean

if TYPE_CHECKING:
    from grader.gradebook.book import Gradebook
    from grader.records.grade import Grade
    from grader.records.result import Outcome


@commands.command()
@click.argument("student")
@click.option("-a", "--assignment", help="Show only this one. [default: all of the student's]")
@click.option(
    "--replay",
    metavar="EXERCISE",
    help="Run one exercise again, and print its scored cases and output. Changes no grade.",
)
@out_option
@course_option
@no_sandbox_option
def show(
    student: str,
    assignment: str | None,
    replay: str | None,
    out: Path,
    course_folder: Path | None,
    no_sandbox: bool,
) -> None:
    """Print one student's result, for staff. STUDENT is an id or a name."""
    from grader.policy.course_copy import open_afresh
    from grader.policy.report import staff_report
    from grader.reports.terminal import replay_text, report_text

    with open_afresh(out, assignment) as book:
        grades = _grades_of(book, student, [assignment] if assignment else book.assignments())
        click.echo("For staff only: this may hold answers and scored inputs.", err=True)
        if replay:
            click.echo(replay_text(_replay(book, grades, replay, course_folder, not no_sandbox)))
        else:
            reports = (staff_report(book, book.outline(each.assignment), each) for each in grades)
            click.echo("\n\n".join(map(report_text, reports)))


def _grades_of(book: "Gradebook", student: str, assignments: list[str]) -> list["Grade"]:
    from grader.policy.grades import GradeCalculator
    from grader.policy.people import by_id

    calculators = [GradeCalculator(book, name) for name in assignments]
    if known := [each for each in calculators if student in each.people]:
        return [each.grade(each.people.known_as(student)) for each in known]
    grades = [each.grade(who) for each in calculators for who in each.students]
    named = [g for g in grades if student.casefold() == (g.sender.name or "").casefold()]
    roster = by_id(book.roster())

    def who(grade: "Grade") -> str:
        return row.student if (row := roster.get(grade.student.casefold())) else grade.student

    ids = set(map(who, named))
    if len(ids) > 1:
        raise GraderError(f'"{student}" could be {" or ".join(sorted(ids))}. Give the id.')
    if not ids:
        advice = did_you_mean(student, sorted({grade.student for grade in grades}))
        raise GraderError(f'{book.out}: no student "{student}". {advice}')
    return [grade for grade in grades if who(grade) in ids]


def _replay(
    book: "Gradebook", grades: list["Grade"], exercise: str, folder: Path | None, sandbox: bool
) -> "Outcome":
    from grader.course.assignment import load_assignment
    from grader.course.config import find_course
    from grader.pipeline.stages import Grader
    from grader.policy.course_copy import stored_course

    names = {g.assignment: [item.name for item in book.outline(g.assignment).items] for g in grades}
    holders = [grade for grade in grades if exercise in names[grade.assignment]]
    if not holders:
        known = [name for each in names.values() for name in each]
        raise GraderError(f'No exercise "{exercise}". {did_you_mean(exercise, known)}')
    if len(holders) > 1:
        choices = " and ".join(grade.assignment for grade in holders)
        raise GraderError(f'"{exercise}" is in {choices}. Choose one with -a.')
    [grade] = holders
    if grade.work is None or grade.state == "unreadable":
        raise GraderError(f"{grade.student} has no code to run. {grade.problem}")
    course = find_course(folder) if folder else stored_course(book) or find_course(Path())
    assignment = load_assignment(course, grade.assignment)
    with Grader(assignment, hidden=[book.out], sandbox=sandbox) as grader:
        return grader.replay(book.work(grade.work), exercise)
