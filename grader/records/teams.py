"""Who works with whom on an assignment."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from grader.records.grade import Enrolled, ids_of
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


class Member(NamedTuple):
    """A student who has a team."""

    row: Enrolled
    names: list[str]  # All that the team has had, newest first. Work may come under any.


class KeptTeams(NamedTuple):
    """The teams as they were when an assignment's work came. All other students are alone."""

    members: list[Member]
    is_confirmed: bool = False  # Staff have said that they stay.


class Teams:
    """The teams in one column of the roster. `column` is a heading, or True for the usual one.

    What is `kept` comes before the roster, so a team also keeps a member who has left the course.
    """

    def __init__(
        self, roster: Sequence[Enrolled], column: bool | str, kept: KeptTeams | None = None
    ) -> None:
        headings = [heading_key(column)] if isinstance(column, str) else _USUAL_HEADINGS
        self._listed, self.column, self.kept = roster, column, kept
        self.roster, self._kept_names = _with_kept(roster, kept.members if kept else ())
        self.has_column = False
        self._members: defaultdict[str, list[Enrolled]] = defaultdict(list)
        self._keys: dict[str, str] = {}  # By each id of each student. Empty for one who is alone.
        self._names: dict[str, str] = {}
        self._named: dict[str, str] = {}  # Each team's key, by the key of each of its names.
        for row in self.roster if column else ():
            cells = [row.teams[each] for each in headings if each in row.teams]
            self.has_column |= bool(cells)
            name, *former = (self._kept_names.get(row.student) if kept else cells[:1]) or [""]
            key = team_key(name)
            is_alone = _ALONE.fullmatch(key) or is_placeholder(key)
            self._keys |= dict.fromkeys(row.ids, "" if is_alone else key)
            if not is_alone:
                self._members[key].append(row)
                self._names.setdefault(key, name)
                self._named[key] = key
                for each in former:
                    self._named.setdefault(team_key(each), key)

    def members(self, who: str) -> list[Enrolled]:
        """Return the team of this student, or the team of this name, in the roster's order."""
        return self._members.get(self._key(who), [])

    def name(self, who: str) -> str | None:
        return self._names.get(self._key(who))

    def sharing(self, student: str, ids: Iterable[str]) -> list[str]:
        """Return those of the ids that stand for this student, a teammate or their team."""
        own, team = ids_of(student, self.roster), self._key(student)
        return [e for e in ids if e.casefold() in own or (team and self._key(e) == team)]

    def everyone(self) -> list[Member]:
        """Return all who have a team. One that the roster has only renamed gains that name."""
        today = {
            member.student: self._today.name(row.student)
            for row in self._listed
            if self._is_as_listed(row.student)
            for member in self.members(row.student) or [row]
        }
        found = []
        for row in self.roster:
            names = today.get(row.student), *self._kept_names.get(row.student, ())
            found.append(Member(row, list(dict.fromkeys(filter(None, names)))))
        return [each for each in found if each.names]

    def as_listed(self) -> list[Member]:
        """Return the roster's teams. One whose members are unchanged keeps its former names."""
        same = {
            row.student: names for row, names in self.everyone() if self._is_as_listed(row.student)
        }
        return [Member(row, same.get(row.student, names)) for row, names in self._today.everyone()]

    @cached_property
    def in_doubt(self) -> list[str]:
        """The students to whom the roster gives another team than the one that was kept."""
        if not self.kept or self.kept.is_confirmed:
            return []
        return [row.student for row in self._listed if not self._is_as_listed(row.student)]

    @cached_property
    def _today(self) -> "Teams":
        return Teams(self._listed, self.column)

    def _is_as_listed(self, student: str) -> bool:
        """Say whether the roster gives the same teammates, under no name of another team's."""
        today, key = self._today, self._key(student)
        ours, theirs = ({row.student for row in each.members(student)} for each in (self, today))
        listed = {each for each in ours if each.casefold() in today._keys}
        is_own_name = self._named.get(today._key(student), key) == key
        return is_own_name and listed | {student} == theirs | {student}

    def _key(self, who: str) -> str:
        if not self._members:
            return ""
        key = self._keys.get(who.casefold())
        return self._named.get(team_key(who), "") if key is None else key


def _with_kept(
    roster: Sequence[Enrolled], kept: Sequence[Member]
) -> tuple[list[Enrolled], dict[str, list[str]]]:
    """Return the roster with the rows and ids that teams have lost, and the kept teams' names."""
    rows = {row.student: row for row in roster}
    names: dict[str, list[str]] = {}
    owners = {each: row.student for row in roster for each in row.ids} if kept else {}
    for row, team in kept:
        student = next((owners[each] for each in row.ids if each in owners), row.student)
        names.setdefault(student, team)
        now = rows.setdefault(student, replace(row, other_ids=()))
        owners[student.casefold()] = student
        lost = [each for each in (row.student, *row.other_ids) if each.casefold() not in owners]
        rows[student] = replace(now, other_ids=(*now.other_ids, *lost))
        owners |= dict.fromkeys(map(str.casefold, lost), student)
    return list(rows.values()), names
