"""Who is who: one student may go by several ids."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from functools import cached_property

from msgspec.structs import replace

from grader.gradebook.arrivals import in_order_sent
from grader.gradebook.attempts import Attempt
from grader.policy.history import (
    with_changes_flagged,
    with_downloads_flagged,
    with_leavers_flagged,
    with_parts_flagged,
    without_withdrawn,
)
from grader.records.grade import Enrolled, Team, roster_row
from grader.records.names import ClassNames, spellings_of
from grader.records.submission import Sender
from grader.records.teams import Teams

WHICH_MEMBERS = "Members of the team sent different work, with no times to say which is the latest."
TEAM_CHANGED = (
    "The roster has changed this team since the work came. The earlier team counts: "
    "run `grader teams keep` or `grader teams update`."
)


def by_id(roster: Iterable[Enrolled]) -> dict[str, Enrolled]:
    """Return the roster's rows under each of their ids, case-folded."""
    return {each: row for row in roster for each in row.ids}


class People:
    """A class. Each student is known by the id of their newest arrival, or else by the roster's."""

    def __init__(
        self, teams: Teams, sent: Mapping[str, list[Attempt]], only: str | None = None
    ) -> None:
        """With `only`, the class is just that student and their team."""
        roster = teams.roster
        self._names = ClassNames(row.name for row in roster)
        self.roster = roster
        if only is not None:
            roster = teams.members(only) or [*filter(None, [roster_row(only, roster)])]
        self._roster, self._teams = by_id(roster), teams
        by_person: defaultdict[str, list[Attempt]] = defaultdict(list)
        by_team: defaultdict[str | None, list[Attempt]] = defaultdict(list)
        for student, attempts in with_leavers_flagged(sent).items():
            is_enrolled = student.casefold() in self._roster
            attempts = with_changes_flagged(without_withdrawn(attempts))
            attempts = list(map(self._with_name_checked, attempts))
            # An id from an LMS is no team's name, even if a team has the same number.
            may_have_team = is_enrolled or not any(each.sender.lms for each in attempts)
            if team := self._teams.name(student) if may_have_team else None:
                by_team[team] += attempts
            if is_enrolled or not team:
                by_person[self._person(student)] += attempts
        self._ids = {self._person(row.student): row.student for row in roster}
        self.attempts: dict[str, list[Attempt]] = {}  # In the order of arrival.
        for person, attempts in by_person.items():
            attempts = in_order_sent(attempts)
            student = self._ids[person] = attempts[-1].sender.student
            self.attempts[student] = attempts
            if len(attempts) > 1:
                self.attempts[student] = _joined(student, attempts, attempts)
        for shared in by_team.values():
            shared = in_order_sent(shared)
            for member in self.teammates(shared[0].sender.student):
                own = by_person.get(self._person(member), [])
                self.attempts[member] = _joined(member, own, self._with_doubt(shared))
        for student in self.attempts.keys() & map(self.known_as, teams.in_doubt):
            self.attempts[student] = [e.flagged(TEAM_CHANGED) for e in self.attempts[student]]
        self.students = sorted(self._ids.values())

    def __contains__(self, student: str) -> bool:
        return self._person(student) in self._ids

    def known_as(self, student: str) -> str:
        """Return the id that stands for any of a student's ids."""
        return self._ids.get(self._person(student), student)

    def enrolled(self, student: str) -> Enrolled:
        return self._roster.get(student.casefold()) or Enrolled(student)

    def listed_by_name(self, sender: Sender) -> Enrolled | None:
        """Return the only row with the name of a sender whose id is not on the roster."""
        if not self.roster or sender.student.casefold() in self._roster:
            return None
        rows = self._by_name.get("".join(spellings_of(sender.name or "")[:1]), [])
        return rows[0] if len(rows) == 1 else None

    @cached_property
    def _by_name(self) -> dict[str, list[Enrolled]]:
        rows = defaultdict(list)
        for row in self.roster:
            for spelling in set(spellings_of(row.name or "")):
                rows[spelling].append(row)
        return rows

    def has_team(self, row: Enrolled) -> bool:
        return len(self._teams.members(row.student)) > 1

    def teammates(self, who: str) -> list[str]:
        """Return all who share this student's attempts and marks, the student included.

        A team's name will do, unless it is also the id of somebody who is not on the roster.
        """
        is_outsider = who.casefold() not in self._roster and who in self
        members = [] if is_outsider else self._teams.members(who)
        return [self.known_as(row.student) for row in members] or [self.known_as(who)]

    def representative(self, who: str) -> str:
        """Return one id for all who share their attempts and marks: that of the first member."""
        return self.teammates(who)[0]

    def team_ids(self, student: str) -> list[str]:
        """Return every id of the student and their teammates, case-folded."""
        return [each for member in self.teammates(student) for each in self.enrolled(member).ids]

    def team(self, student: str) -> Team | None:
        if student.casefold() not in self._roster or not (name := self._teams.name(student)):
            return None
        return Team(name, [row.name or row.student for row in self._teams.members(student)])

    def _with_doubt(self, shared: list[Attempt]) -> list[Attempt]:
        """Flag a team's attempts if its members' differ, and nothing says which is last."""
        latest = {self._person(each.sender.student): each for each in shared}.values()
        if len({each.work for each in latest}) < 2 or all(e.sender.submitted_at for e in latest):
            return shared
        return [each.flagged(WHICH_MEMBERS) for each in shared]

    def _with_name_checked(self, attempt: Attempt) -> Attempt:
        """A number from an LMS may be somebody else's id on the roster, by chance or by a typo."""
        sender = attempt.sender
        name, listed = sender.name, self.enrolled(sender.student).name
        if not (name and listed and sender.lms and sender.student.isdecimal()):
            return attempt
        # Canvas runs the words together, and may give a group's name in place of its member's.
        is_canvas = sender.lms.get("lms") == "canvas"
        if (self._names.is_anothers if is_canvas else self._names.contradicts)(name, listed):
            return attempt.flagged(
                f'The LMS has "{name}" under the id {sender.student}, but the roster has '
                f'"{listed}". If they are two people, change the roster\'s ids.'
            )
        return attempt

    def _person(self, student: str) -> str:
        return self.enrolled(student).student.casefold()


def _joined(student: str, own: list[Attempt], attempts: list[Attempt]) -> list[Attempt]:
    """Put `attempts`, which are the student's `own` or the whole team's, under this student's id.

    A file that staff added takes its time and LMS from the others. A teammate's name and LMS ids
    are left out.
    """
    own_ids = {attempt.id for attempt in own}
    senders = [attempt.sender for attempt in own]
    ids = list(dict.fromkeys(sender.student for sender in senders))
    flags = [f"Work under the ids {', '.join(ids)} counts as one student's."] if ids[1:] else []
    if len(emails := {each.lms.get("email", "").casefold() for each in senders} - {""}) > 1:
        flags.append(f"Work from {' and '.join(sorted(emails))} counts as one student's.")
    if strangers := _two_names(senders):
        flags.append(f"Work from {strangers} counts as one student's, since they have one number.")
    name = next((sender.name for sender in reversed(senders) if sender.name), None)
    lms = next((sender.lms for sender in reversed(senders) if sender.lms), {})
    joined, latest, marked_late = [], Sender(student), False
    for attempt in with_downloads_flagged(with_parts_flagged(attempts)):
        sent = attempt.sender
        is_added = not (sent.lms or sent.submitted_at)
        marked_late = sent.marked_late if sent.lms else marked_late
        if attempt.id not in own_ids:
            sent = replace(sent, name=None, lms={})
        # An upload that the LMS calls late cannot take the time of one that was not. Moodle's
        # download does not say.
        is_unsaid = sent.lms.get("lms") == latest.lms.get("lms") == "moodle"
        is_later = not sent.submitted_at and (is_unsaid or sent.marked_late > latest.marked_late)
        latest = sent if is_later else max(sent, latest, key=_time)
        known = replace(latest, name=name, lms=lms, marked_late=marked_late)
        sender = replace(sent.completed_from(known), student=student)
        joined.append(replace(attempt.flagged(*flags), sender=sender, is_added=is_added))
    return joined


def _two_names(senders: list[Sender]) -> str:
    """Moodle numbers participants, groups and users apart, so one number may be two people's."""
    named = [each for each in senders if each.name_in_moodle]
    clashing = (e for e in named if e.student == named[0].student and e.name != named[0].name)
    return next((f"{named[0].name} and {each.name}" for each in clashing), "")


def _time(sender: Sender) -> datetime:
    sent = sender.submitted_at or datetime.min
    return sent.replace(tzinfo=sent.tzinfo or UTC)
