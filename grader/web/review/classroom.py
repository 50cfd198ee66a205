"""One assignment's grades, kept in memory so that no page has to work them all out."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.gradebook.book import Gradebook
from grader.gradebook.edits import Edit, Mark, Subject
from grader.policy.attempt_state import STILL_TO_GRADE
from grader.policy.grades import GradeCalculator
from grader.policy.marks import BY_HAND
from grader.records.grade import Grade
from grader.records.outline import Item


@dataclass(eq=False, slots=True)
class MarkingGroup:
    """Students who were wrong on an item, or answered it, in the same way."""

    item: Item
    position: int  # Of the item, in the outline and in each grade.
    key: str
    students: list[str] = field(default_factory=list)

    @property
    def subject(self) -> Subject:
        return Subject("group", "", self.item.name, self.key)


class Progress(NamedTuple):
    item: Item
    students: int  # In its groups.
    groups: int
    marked: int  # Groups.
    waiting: int  # Groups.

    @property
    def by_hand(self) -> bool:
        return self.item.kind in BY_HAND


class Classroom:
    def __init__(self, book: Gradebook, assignment: str) -> None:
        self.grading = GradeCalculator(book, assignment)
        self.outline = self.grading.outline
        self.decisions = self.grading.decisions
        self.grades = {grade.student: grade for grade in self.grading.grades()}
        self.groups: dict[str, dict[str, MarkingGroup]] = {
            item.name: {} for item in self.outline.items
        }
        self.still_to_grade = sum(each.state in STILL_TO_GRADE for each in self.grades.values())
        # Each id that a student has, or has had, with the one that they now go by.
        self.ids = {each: student for student in self.grades for each in self.ids_of(student)}
        # By group, the students who are in it, or were before a regrade.
        self._reach: defaultdict[Subject, list[str]] = defaultdict(list)
        for grade in self.grades.values():
            self._enrol(grade)
        for name, groups in self.groups.items():
            largest_first = sorted(groups.values(), key=lambda g: (-len(g.students), g.key))
            self.groups[name] = {group.key: group for group in largest_first}

    def take(self, edits: list[Edit]) -> None:
        """Work out again the grades that these new edits can move."""
        self.decisions.take(edits)
        for student in {each.student for edit in edits for each in self.reached_by(edit.subject)}:
            self.grades[student] = self.grading.grade(student)

    def grade_of(self, subject: Subject) -> Grade | None:
        """Return the grade of the student that an edit is about, whose id may have changed."""
        return self.grades.get(self.grading.people.known_as(subject.student))

    def ids_of(self, student: str) -> set[str]:
        enrolled = self.grading.people.enrolled(student)
        return {student, enrolled.student, *enrolled.other_ids}

    def reached_by(self, subject: Subject) -> list[Grade]:
        """Return the grades that an edit of the subject bears on."""
        if subject.topic == "group":
            return [self.grades[student] for student in self._reach.get(subject, [])]
        if subject.topic == "rubric":
            return [e for e in self.grades.values() if subject in self.rubric_subjects(e.student)]
        team = self.grading.people.teammates(subject.student)
        named = self.grading.people.known_as(subject.student)
        team.sort(key=lambda each: each != named)  # The student who is named comes first.
        return [self.grades[each] for each in team if each in self.grades]

    def group_subjects(self, student: str) -> list[Subject]:
        """Return the student's groups, with those that they were in before a regrade."""
        grade = self.grades[student]
        attempt = self.grading.counted(grade)
        return [
            Subject("group", "", score.item.name, key)
            for score in grade.items
            if attempt and score.status != "passed"
            for key in attempt.groups(score.outcome)
        ]

    def rubric_subjects(self, student: str) -> list[Subject]:
        """Return the rubric items that are ticked for the student."""
        scores = self.grades[student].items
        return [Subject("rubric", "", s.item.name, entry.id) for s in scores for entry in s.rubric]

    def group_mark(self, grade: Grade, position: int) -> Mark | None:
        """Return the mark that a student gets from their group, were they no exception to it."""
        attempt, outcome = self.grading.counted(grade), grade.items[position].outcome
        return self.decisions.group_mark(outcome, attempt) if attempt else None

    def stranded_marks(self) -> list[Edit]:
        """Return the marks of groups that nobody is in any more."""
        marks = (edit for edit in self.decisions.standing() if edit.subject.topic == "group")
        return [edit for edit in marks if edit.subject not in self._reach]

    def is_waiting(self, group: MarkingGroup) -> bool:
        """Say whether a member lacks a mark that is due, or has one from before a regrade."""
        unmarked = self.decisions.in_force(group.subject) is None
        unmarked = unmarked or self.decisions.predates_split(group.item.name, group.key)
        for student in group.students:
            score = self.grades[student].items[group.position]
            if score.pending:
                return True
            if unmarked and score.marked and not self.has_exception(student, group.item.name):
                return True
        return False

    def has_exception(self, student: str, item: str) -> bool:
        return self.decisions.stands(Subject("exception", student, item))

    def progress(self, item: Item) -> Progress:
        groups = self.groups[item.name].values()
        return Progress(
            item,
            students=sum(len(group.students) for group in groups),
            groups=len(groups),
            marked=sum(self.decisions.stands(group.subject) for group in groups),
            waiting=sum(map(self.is_waiting, groups)),
        )

    def _enrol(self, grade: Grade) -> None:
        if not (attempt := self.grading.counted(grade)):
            return
        for position, score in enumerate(grade.items):
            if score.status != "passed":
                group = MarkingGroup(score.item, position, attempt.group(score.outcome))
                groups = self.groups[score.item.name]
                groups.setdefault(group.key, group).students.append(grade.student)
        for subject in self.group_subjects(grade.student):
            self._reach[subject].append(grade.student)


class Classrooms:
    """Every assignment's classroom, shared between the server's threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._rooms: dict[str, Classroom] = {}

    def current(self, book: Gradebook, assignment: str) -> Classroom:
        """Return the classroom, with whatever any process has written since it was last used."""
        with self._lock, book.database.transaction(write=False):
            room = self._rooms.get(assignment)
            if room and room.grading.revision == book.revision(assignment):
                room.take(book.edits(assignment).since(room.decisions.last_id))
            else:
                room = self._rooms[assignment] = Classroom(book, assignment)
            return room
