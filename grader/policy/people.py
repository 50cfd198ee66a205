"""Who is who: one student may go by several ids."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from msgspec.structs import replace

from grader.gradebook.arrivals import in_order_sent
from grader.gradebook.attempts import Attempt
from grader.records.grade import Enrolled, Team
from grader.records.submission import Sender
from grader.records.teams import Teams

ANSWERS_NOTHING = "This attempt answers no exercise, though another does. It may be only a part."
WHICH_MEMBERS = "Members of the team sent different work, with no times to say which is the latest."


def by_id(roster: Iterable[Enrolled]) -> dict[str, Enrolled]:
    """Return the roster's rows under each of their ids, case-folded."""
    return {each: row for row in roster for each in row.ids}


class People:
    """A class. Each student is known by the id of their newest arrival, or else by the roster's."""

    def __init__(
        self, roster: list[Enrolled], sent: Mapping[str, list[Attempt]], teams: Teams | None = None
    ) -> None:
        self._roster, self._teams = by_id(roster), teams or Teams([], False)
        by_person: defaultdict[str, list[Attempt]] = defaultdict(list)
        by_team: defaultdict[str | None, list[Attempt]] = defaultdict(list)
        for student, attempts in sent.items():
            is_enrolled = student.casefold() in self._roster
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
        self.students = sorted(self._ids.values())

    def __contains__(self, student: str) -> bool:
        return self._person(student) in self._ids

    def known_as(self, student: str) -> str:
        """Return the id that stands for any of a student's ids."""
        return self._ids.get(self._person(student), student)

    def enrolled(self, student: str) -> Enrolled:
        return self._roster.get(student.casefold()) or Enrolled(student)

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
        return [replace(each, flags=[*each.flags, WHICH_MEMBERS]) for each in shared]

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
    name = next((sender.name for sender in reversed(senders) if sender.name), None)
    lms = next((sender.lms for sender in reversed(senders) if sender.lms), {})
    marked_late = next((sender.marked_late for sender in reversed(senders) if sender.lms), False)
    has_credit = any(o.credit for each in attempts if each.brief for o in each.brief.outcomes)
    joined, latest = [], Sender(student)
    for attempt in attempts:
        sent = attempt.sender
        if attempt.id not in own_ids:
            sent = replace(sent, name=None, lms={})
        latest = max(sent, latest, key=_time)
        known = replace(latest, name=name, lms=lms, marked_late=marked_late)
        sender = replace(sent.completed_from(known), student=student)
        doubts = [ANSWERS_NOTHING] if has_credit and _answers_nothing(attempt) else []
        joined.append(replace(attempt, sender=sender, flags=[*attempt.flags, *flags, *doubts]))
    return joined


def _time(sender: Sender) -> datetime:
    sent = sender.submitted_at or datetime.min
    return sent.replace(tzinfo=sent.tzinfo or UTC)


def _answers_nothing(attempt: Attempt) -> bool:
    statuses = {each.status for each in attempt.brief.outcomes} if attempt.brief else set()
    return statuses - {"manual"} == {"missing"}
