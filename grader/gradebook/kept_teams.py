"""Keeping an assignment's teams as they were when its work came, whatever the roster says later.

An edit of the roster may correct a mistake, or set up the next assignment. Only staff can say.
"""

from grader.gradebook.blobs import decoded, encode
from grader.gradebook.database import Database
from grader.records.grade import Enrolled, all_ids
from grader.records.teams import KeptTeams, Member, Teams


def kept_teams(database: Database, assignment: str) -> KeptTeams | None:
    sql = "SELECT is_confirmed FROM kept_rosters WHERE assignment = ?"
    if (is_confirmed := database.value(sql, assignment)) is None:
        return None
    sql = "SELECT member FROM kept_teams WHERE assignment = ? ORDER BY rowid"
    members = []
    for (stored,) in database.run(sql, assignment):
        if (member := decoded(stored, Member)) is None:
            raise database.damaged(f"the teams of {assignment}")
        members.append(member)
    return KeptTeams(members, bool(is_confirmed))


def keep_teams(database: Database, assignment: str, before: Teams, roster: list[Enrolled]) -> None:
    """Keep all the teams from `before` a change of the roster, if the assignment has any work."""
    is_confirmed = bool(before.kept and before.kept.is_confirmed)
    senders = database.run("SELECT DISTINCT student FROM attempts WHERE assignment = ?", assignment)
    if not (senders or before.kept):
        return
    members = Teams(roster, before.column, KeptTeams(before.everyone())).everyone()
    after, listed = Teams(roster, before.column, KeptTeams(members)), all_ids(roster)
    with_work = {after.name(student) for (student,) in senders}
    # One who has left is kept only for the sake of their team's work.
    members = [
        e for e in members if e.row.ids[0] in listed or after.name(e.row.student) in with_work
    ]
    _store(database, assignment, KeptTeams(members, is_confirmed))


def confirm_teams(database: Database, assignment: str, teams: Teams) -> None:
    _store(database, assignment, KeptTeams(teams.everyone(), is_confirmed=True))


def follow_roster(
    database: Database, assignment: str, roster: list[Enrolled], column: bool | str
) -> None:
    """Give all who are on the roster its teams. Those who have left still share their work."""
    if kept := kept_teams(database, assignment):
        listed = all_ids(roster)
        left = [each for each in kept.members if listed.isdisjoint(each.row.ids)]
        _store(database, assignment, KeptTeams([*Teams(roster, column, kept).as_listed(), *left]))


def _store(database: Database, assignment: str, kept: KeptTeams) -> None:
    database.run("INSERT OR REPLACE INTO kept_rosters VALUES (?, ?)", assignment, kept.is_confirmed)
    database.run("DELETE FROM kept_teams WHERE assignment = ?", assignment)
    for each in kept.members:
        row = assignment, each.row.student, encode(each)
        database.run("INSERT INTO kept_teams VALUES (?, ?, ?)", *row)
