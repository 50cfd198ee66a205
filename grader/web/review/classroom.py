"""One assignment's grades, kept in memory so that no page has to work them all out."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.gradebook.book import Gradebook
from grader.gradebook.edits import Edit, Subject
from grader.policy.grades import GradeCalculator
from grader.policy.marks import BY_HAND
from grader.records.grade import Grade
from grader.records.outline import Item
from grader.records.result import Outcome


@dataclass(eq=False, slots=True)
class MarkingGroup:
    """Students who were wrong on an item, or answered it, in the same way."""

    item: Item
    position: int  # Of the item, in the outline and in each grade.
    key: str
    outcome: Outcome  # The first member's.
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
        self.grades = {student: self.grading.grade(student) for student in self.grading.students}
        self.groups: dict[str, dict[str, MarkingGroup]] = {
            item.name: {} for item in self.outline.items
        }
        self._reach: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        for grade in self.grades.values():
            self._enrol(grade)
        for name, groups in self.groups.items():
            largest_first = sorted(groups.values(), key=lambda g: (-len(g.students), g.key))
            self.groups[name] = {group.key: group for group in largest_first}

    def take(self, edits: list[Edit]) -> None:
        """Work out again the grades that these new edits can move."""
        self.decisions.take(edits)
        for student in {student for edit in edits for student in self._reached(edit.subject)}:
            self.grades[student] = self.grading.grade(student)

    def grade_of(self, subject: Subject) -> Grade | None:
        """Return the grade of the student that an edit is about, whose id may have changed."""
        return self.grades.get(self.grading.people.known_as(subject.student))

    def is_waiting(self, group: MarkingGroup) -> bool:
        """Say whether a member lacks a mark that is due, or has one from before a regrade."""
        unmarked = self.decisions.last(group.subject) is None
        for student in group.students:
            score = self.grades[student].items[group.position]
            if score.pending:
                return True
            if unmarked and score.marked and not self.has_exception(student, group.item):
                return True
        return False

    def has_exception(self, student: str, item: Item) -> bool:
        return self.decisions.stands(Subject("exception", student, item.name))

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
                name, keys = score.item.name, attempt.groups(score.outcome)
                group = MarkingGroup(score.item, position, keys[0], score.outcome)
                self.groups[name].setdefault(group.key, group).students.append(grade.student)
                for key in keys:
                    self._reach[name, key].append(grade.student)

    def _reached(self, subject: Subject) -> list[str]:
        if subject.topic == "group":
            return self._reach.get((subject.item, subject.target), [])
        if subject.topic == "rubric":
            return [
                student
                for group in self.groups.get(subject.item, {}).values()
                for student in group.students
                if any(
                    entry.id == subject.target
                    for entry in self.grades[student].items[group.position].rubric
                )
            ]
        return [grade.student] if (grade := self.grade_of(subject)) else []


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
