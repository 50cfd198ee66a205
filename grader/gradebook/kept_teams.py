"""Keeping an assignment's teams as they were when its work came, whatever the roster says later.

An edit of the roster may correct a mistake, or set up the next assignment. Only staff can say.
"""

from grader.gradebook.blobs import decoded, encode
from grader.gradebook.database import Database
from grader.records.grade import Enrolled
from grader.records.teams import KeptTeam, Teams, team_key


def kept_teams(database: Database, assignment: str) -> list[KeptTeam]:
    sql = "SELECT enrolled, team, is_confirmed FROM kept_teams WHERE assignment = ? ORDER BY rowid"
    kept = []
    for stored, team, is_confirmed in database.run(sql, assignment):
        if (row := decoded(stored, Enrolled)) is None:
            raise database.damaged(f"the teams of {assignment}")
        kept.append(KeptTeam(row, team, bool(is_confirmed)))
    return kept


def keep_teams(database: Database, assignment: str, before: Teams, after: Teams) -> None:
    """Before the roster changes, keep the team of all who have work, share it or would share it."""
    rows = database.run("SELECT DISTINCT student FROM attempts WHERE assignment = ?", assignment)
    senders = {student.casefold() for (student,) in rows}

    def teams_of(student: str) -> set[str]:
        return {team_key(name) for each in (before, after) if (name := each.name(student))}

    with_work = {team for student in senders for team in teams_of(student)}
    known = {each for row in before.roster for each in row.ids}
    newcomers = [row for row in after.roster if known.isdisjoint(row.ids)]
    for row in [*before.roster, *newcomers]:
        if with_work & teams_of(row.student) or not senders.isdisjoint(row.ids):
            team = before.name(row.student) if row.ids[0] in known else None
            database.run(
                "INSERT INTO kept_teams (assignment, student, team, enrolled) VALUES (?, ?, ?, ?)"
                " ON CONFLICT DO UPDATE SET enrolled = excluded.enrolled",
                *(assignment, row.student, team or "", encode(row)),
            )


def confirm_teams(database: Database, assignment: str) -> None:
    database.run("UPDATE kept_teams SET is_confirmed = 1 WHERE assignment = ?", assignment)


def follow_roster(database: Database, assignment: str, roster: list[Enrolled]) -> None:
    """Give all who are on the roster its teams. Those who have left still share their work."""
    listed = {each for row in roster for each in row.ids}
    for row, _, _ in kept_teams(database, assignment):
        if not listed.isdisjoint(row.ids):
            sql = "DELETE FROM kept_teams WHERE assignment = ? AND student = ?"
            database.run(sql, assignment, row.student)
