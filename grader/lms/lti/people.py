"""Deciding who an LMS's user is here: which student, or which of the staff."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from grader.gradebook.book import Gradebook
from grader.gradebook.lti import STAFF, LtiRecords
from grader.gradebook.sessions import Role
from grader.intake.ids import student_id
from grader.lms.lti.members import LtiMember
from grader.lms.lti.services import LtiServices
from grader.lms.lti.vocabulary import INSTRUCTOR
from grader.records.grade import Enrolled
from grader.records.lti import LtiCourse
from grader.tables import without_zeros


class Placed(NamedTuple):
    students: dict[str, Enrolled]  # By the LMS's id.
    problems: dict[str, str]  # Why somebody matches no student, by the LMS's id.


def staff_role(member: LtiMember, course: LtiCourse, services: LtiServices) -> Role | None:
    """Return the rights of somebody who launched as a teacher, if the course's roster bears it out.

    Moodle launches its administrators and managers as teachers of every course. It also launches
    a non-editing teacher as a teacher, and only its roster tells the two apart.
    """
    role: Role = "ta" if member.assists else "instructor"
    if not course.members_url:
        return None if member.administers else role

    def is_listed(**filters: str) -> bool:
        listed = services.members(course.members_url, **filters)
        return any(
            each.user_id == member.user_id and (each.teaches or not filters) for each in listed
        )

    if is_listed(role=INSTRUCTOR):
        return role
    return "ta" if (member.assists or not member.administers) and is_listed() else None


def place(book: Gradebook, course: LtiCourse, members: Sequence[LtiMember]) -> Placed:
    """Find each of these students, and remember them. Where there is doubt, give the reason."""
    records = LtiRecords(book)
    with book.database.transaction():
        placed = _pair(members, book.listed_roster(), records.members(course.code))
        records.remove_members(course.code, placed.problems)
        records.save_members(course.code, placed.students)
    return placed


def follow_roster(book: Gradebook, course: LtiCourse, services: LtiServices) -> list[str]:
    """Take in who has joined and left. Return a line for each student who cannot be placed."""
    records = LtiRecords(book)
    known = records.members(course.code)  # Read first: somebody may join and launch meanwhile.
    listed = {each.user_id: each for each in services.members(course.members_url)}
    with book.database.transaction():
        # Moodle lists non-editing teachers as learners, and one may have launched meanwhile.
        staff = {user for user, who in records.members(course.code).items() if who == STAFF}
        students = [each for user, each in listed.items() if each.learns and user not in staff]
        records.remove_members(course.code, known.keys() - listed.keys())
        return list(place(book, course, students).problems.values())


def _pair(
    members: Sequence[LtiMember], roster: list[Enrolled], known: Mapping[str, Enrolled]
) -> Placed:
    placed, index = Placed({}, {}), _RosterIndex(roster)
    # By student, the accounts that match them. The account that already held the student wins,
    # and failing that the one with the most matching ids.
    claims: defaultdict[str, dict[str, tuple[bool, int]]] = defaultdict(dict)
    for user in known.keys() - {each.user_id for each in members}:
        claims[known[user].student.casefold()][user] = True, 0
    chosen = []
    for member in members:
        former = known.get(member.user_id, STAFF).student
        if not roster:
            found = Counter([former or student_id([*member.ids, f"lti-{member.user_id}"][0])])
        else:  # A launch may have given an id that the LMS's roster lacks.
            found = index.students(member.ids) or index.students([former] if former else [])
        if len(found) == 1:
            [(student, strength)] = found.items()
            claims[student.casefold()][member.user_id] = student == former, strength
            chosen.append((member, student))
        else:
            why = "matches more than one student on" if found else "is not on"
            placed.problems[member.user_id] = f"{member.label} {why} the portal's roster."
    for member, student in chosen:
        rivals = dict(claims[student.casefold()])
        own = rivals.pop(member.user_id)
        if all(own > other for other in rivals.values()):
            placed.students[member.user_id] = Enrolled(student, member.name)
        else:
            placed.problems[member.user_id] = (
                f"{member.label} matches the same student as another account in the LMS."
            )
    return placed


class _RosterIndex:
    def __init__(self, roster: list[Enrolled]) -> None:
        self._exact = {each: row.student for row in roster for each in row.ids}
        self._numeric = defaultdict(list)  # A spreadsheet drops the zeros that begin a number.
        for each, student in self._exact.items():
            self._numeric[without_zeros(each)].append(student)

    def students(self, ids: list[str]) -> Counter[str]:
        """Count how many of the ids point to each student."""
        keys = [student_id(each).casefold() for each in ids]
        exact = Counter(self._exact[key] for key in keys if key in self._exact)
        return exact or Counter(
            s for key in keys for s in self._numeric.get(without_zeros(key), [])
        )
