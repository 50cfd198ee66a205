"""Who works with whom on an assignment."""

import re
from collections import defaultdict
from collections.abc import Iterable

from grader.records.grade import Enrolled
from grader.tables import heading_key, plain_id, without_zeros

_USUAL_HEADINGS = "team", "teamname", "group", "groupname"
_NO_TEAM = "", "n a", "na", "none", "no team", "no group", "solo", "tbd", "unassigned"


def team_key(name: str) -> str:
    """Return what the spellings of a team's name share, such as "Team 01" and "team-1"."""
    words = re.findall(r"\d+|[^\W\d_]+", plain_id(name).casefold())
    return " ".join(map(without_zeros, words))


class Teams:
    """The teams in one column of the roster. `column` is a heading, or True for the usual one."""

    def __init__(self, roster: Iterable[Enrolled], column: bool | str) -> None:
        headings = [heading_key(column)] if isinstance(column, str) else _USUAL_HEADINGS
        self.has_column = False
        self._members: defaultdict[str, list[Enrolled]] = defaultdict(list)
        self._keys: dict[str, str] = {}  # By each id of each student. Empty for one who is alone.
        self._names: dict[str, str] = {}
        for row in roster if column else ():
            names = [row.teams[each] for each in headings if each in row.teams]
            self.has_column |= bool(names)
            key = team_key(names[0]) if names else ""
            self._keys |= dict.fromkeys(row.ids, "" if key in _NO_TEAM else key)
            if key not in _NO_TEAM:
                self._members[key].append(row)
                self._names.setdefault(key, names[0])

    def members(self, who: str) -> list[Enrolled]:
        """Return the team of this student, or the team of this name, in the roster's order."""
        return self._members.get(self._key(who), [])

    def name(self, who: str) -> str | None:
        return self._names.get(self._key(who))

    def _key(self, who: str) -> str:
        if not self._members:
            return ""
        key = self._keys.get(who.casefold())
        return team_key(who) if key is None else key
