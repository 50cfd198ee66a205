"""Who works with whom on an assignment."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from grader.records.grade import Enrolled
from grader.records.names import is_placeholder
from grader.tables import heading_key, plain_id, without_zeros

_USUAL_HEADINGS = "team", "teamname", "group", "groupname"
_ALONE = re.compile(
    r"no|false|solo|self|alone|single|individual(ly)?|indiv|unassigned|ungrouped"
    r"|(no|not in a|without) (team|group|partner)|not assigned|work(s|ing) alone"
)
# Marks that only part words. Others tell names apart, as in "C++", "C#", "A-" and "A*".
_PARTING = re.compile(
    r"""[\s_.,:;!?'"()\[\]/\\&\u2010-\u201f\ufe0f]|-(?!$)|(?<![^\W\d])[#-]|#(?=\d)"""
)


def team_key(name: str) -> str:
    """Return what the spellings of a team's name share, such as "Team 01" and "team-1"."""
    text = _PARTING.sub(" ", unicodedata.normalize("NFKC", plain_id(name)).casefold())
    return " ".join(map(without_zeros, re.findall(r"\d+|[^\d ]+", text)))


class KeptTeam(NamedTuple):
    """A student's team as it was when the assignment's work came."""

    row: Enrolled
    team: str
    is_confirmed: bool


class Teams:
    """The teams in one column of the roster. `column` is a heading, or True for the usual one.

    What is `kept` comes before the roster, so a team also keeps a member who has left the course.
    """

    def __init__(
        self, roster: Sequence[Enrolled], column: bool | str, kept: Sequence[KeptTeam] = ()
    ) -> None:
        headings = [heading_key(column)] if isinstance(column, str) else _USUAL_HEADINGS
        self._listed, self._column, self._kept = roster, column, kept if column else ()
        self.roster, kept_names = _with_kept(roster, self._kept)
        self.has_column = False
        self._members: defaultdict[str, list[Enrolled]] = defaultdict(list)
        self._keys: dict[str, str] = {}  # By each id of each student. Empty for one who is alone.
        self._names: dict[str, str] = {}
        for row in self.roster if column else ():
            names = [row.teams[each] for each in headings if each in row.teams]
            self.has_column |= bool(names)
            name = kept_names.get(row.student, names[0] if names else "")
            key = team_key(name)
            is_alone = _ALONE.fullmatch(key) or is_placeholder(key)
            self._keys |= dict.fromkeys(row.ids, "" if is_alone else key)
            if not is_alone:
                self._members[key].append(row)
                self._names.setdefault(key, name)

    def members(self, who: str) -> list[Enrolled]:
        """Return the team of this student, or the team of this name, in the roster's order."""
        return self._members.get(self._key(who), [])

    def name(self, who: str) -> str | None:
        return self._names.get(self._key(who))

    @cached_property
    def in_doubt(self) -> list[str]:
        """The students to whom the roster gives other teammates than those that were kept."""
        unsettled = {i for each in self._kept if not each.is_confirmed for i in each.row.ids}
        if not unsettled:
            return []
        today, listed = Teams(self._listed, self._column), {row.student for row in self._listed}

        def others(teams: Teams, student: str) -> set[str]:
            return {row.student for row in teams.members(student)} & listed - {student}

        return [
            row.student
            for row in self._listed
            if others(self, row.student) != others(today, row.student)
            and not unsettled.isdisjoint(row.ids)
        ]

    def _key(self, who: str) -> str:
        if not self._members:
            return ""
        key = self._keys.get(who.casefold())
        return team_key(who) if key is None else key


def _with_kept(
    roster: Sequence[Enrolled], kept: Sequence[KeptTeam]
) -> tuple[list[Enrolled], dict[str, str]]:
    """Return the roster with the rows and ids that teams have lost, and the kept teams' names."""
    rows = {row.student: row for row in roster}
    names: dict[str, str] = {}
    owners = {each: row.student for row in roster for each in row.ids} if kept else {}
    for row, team, _ in kept:
        student = next((owners[each] for each in row.ids if each in owners), row.student)
        names.setdefault(student, team)
        if team:
            now = rows.setdefault(student, replace(row, other_ids=()))
            owners[student.casefold()] = student
            lost = [each for each in (row.student, *row.other_ids) if each.casefold() not in owners]
            rows[student] = replace(now, other_ids=(*now.other_ids, *lost))
            owners |= dict.fromkeys(map(str.casefold, lost), student)
    return list(rows.values()), names
