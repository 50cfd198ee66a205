"""`grader teams`."""

from pathlib import Path

import click

from grader.cli import commands
from grader.cli.options import assignment_option, out_option
from grader.cli.printing import say, say_list
from grader.errors import GraderError


@commands.command()
@click.argument("action", type=click.Choice(["keep", "update"]))
@assignment_option
@out_option
def teams(action: str, assignment: str, out: Path) -> None:
    """Keep the teams that sent the work, or update them from the roster."""
    from grader.gradebook.book import Gradebook
    from grader.gradebook.kept_teams import confirm_teams, follow_roster
    from grader.policy.course_copy import refresh
    from grader.policy.grades import class_grades
    from grader.reports.publish import publish
    from grader.reports.words import points

    with Gradebook(out) as book:
        refresh(book, assignment)
        if not (column := book.outline(assignment).teams):
            raise GraderError(f'{assignment} has no "teams" in its assignment.yaml.')
        with book.database.transaction():
            before = {each.student: each.score for each in class_grades(book, assignment)}
            if action == "keep":
                confirm_teams(book.database, assignment, book.teams(assignment))
            else:
                follow_roster(book.database, assignment, book.roster(), column)
            book.touch(assignment)
        after = {each.student: each.score for each in publish(book, assignment)}

    def shown(score: float | None) -> str:
        return "no score" if score is None else points(score)

    whose = "those that sent the work" if action == "keep" else "the roster's"
    say(f"The teams of {assignment} are {whose}.")
    moves = ((each, before.get(each), after.get(each)) for each in sorted(before | after))
    say_list("Scores that moved", [f"{s}: {shown(a)} -> {shown(b)}" for s, a, b in moves if a != b])
