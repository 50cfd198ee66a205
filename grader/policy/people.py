"""Who is who: one student may go by several ids."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from msgspec.structs import replace

from grader.gradebook.attempts import Attempt
from grader.records.grade import Enrolled
from grader.records.submission import Sender

ANSWERS_NOTHING = "This attempt answers no exercise, though another does. It may be only a part."


def by_id(roster: Iterable[Enrolled]) -> dict[str, Enrolled]:
    """Return the roster's rows under each of their ids, case-folded."""
    return {each: row for row in roster for each in row.ids}


class People:
    """A class. Each student is known by the id of their newest arrival, or else by the roster's."""

    def __init__(self, roster: list[Enrolled], sent: Mapping[str, list[Attempt]]) -> None:
        self._roster = by_id(roster)
        by_person: defaultdict[str, list[Attempt]] = defaultdict(list)
        for student, attempts in sent.items():
            by_person[self._person(student)] += attempts
        self._ids = {self._person(row.student): row.student for row in roster}
        self.attempts: dict[str, list[Attempt]] = {}  # In the order of arrival.
        for person, attempts in by_person.items():
            attempts.sort(key=lambda attempt: attempt.id)
            student = self._ids[person] = attempts[-1].sender.student
            self.attempts[student] = _joined(student, attempts) if attempts[1:] else attempts
        self.students = sorted(self._ids.values())

    def __contains__(self, student: str) -> bool:
        return self._person(student) in self._ids

    def known_as(self, student: str) -> str:
        """Return the id that stands for any of a student's ids."""
        return self._ids.get(self._person(student), student)

    def enrolled(self, student: str) -> Enrolled:
        return self._roster.get(student.casefold()) or Enrolled(student)

    def _person(self, student: str) -> str:
        return self.enrolled(student).student.casefold()


def _joined(student: str, attempts: list[Attempt]) -> list[Attempt]:
    """Put the attempts under one id. A file that staff added keeps what the LMS said before it."""
    senders = [attempt.sender for attempt in attempts]
    ids = list(dict.fromkeys(sender.student for sender in senders))
    flags = [f"Work under the ids {', '.join(ids)} counts as one student's."] if ids[1:] else []
    name = next((sender.name for sender in reversed(senders) if sender.name), None)
    lms = next((sender.lms for sender in reversed(senders) if sender.lms), {})
    has_credit = any(o.credit for each in attempts if each.brief for o in each.brief.outcomes)
    joined, latest = [], Sender(student)
    for attempt, sent in zip(attempts, senders, strict=True):
        latest = max(sent, latest, key=_time)
        timed = sent if sent.submitted_at else latest
        sender = replace(
            sent,
            student=student,
            name=sent.name or name,
            lms=sent.lms or lms,
            submitted_at=timed.submitted_at,
            extended_to=timed.extended_to,
        )
        doubts = [ANSWERS_NOTHING] if has_credit and _answers_nothing(attempt) else []
        joined.append(replace(attempt, sender=sender, flags=[*attempt.flags, *flags, *doubts]))
    return joined


def _time(sender: Sender) -> datetime:
    sent = sender.submitted_at or datetime.min
    return sent.replace(tzinfo=sent.tzinfo or UTC)


def _answers_nothing(attempt: Attempt) -> bool:
    statuses = {each.status for each in attempt.brief.outcomes} if attempt.brief else set()
    return statuses - {"manual"} == {"missing"}
