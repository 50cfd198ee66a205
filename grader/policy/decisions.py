"""Which of the TAs' edits are in force."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from msgspec import Struct
from msgspec.structs import replace

from grader.gradebook.attempts import Attempt
from grader.gradebook.edits import (
    Cleared,
    Comment,
    Decision,
    Edit,
    LineNote,
    Mark,
    Override,
    RubricValue,
    Subject,
)
from grader.records.outline import Item, RubricItem
from grader.records.result import Outcome


class OwnDecisions(Struct):
    """What TAs have decided about one student, or their team, and not about a group."""

    marks: dict[str, Mark] = {}  # By item. Each is an exception to the group's mark.
    override: Override | None = None
    comment: str = ""
    cleared: list[Cleared] = []
    line_notes: list[LineNote] = []


class Decisions:
    """The edits in force, under whichever id of their student.

    Each subject has a stack of edits. A new edit goes on top, and an undo brings back the one
    that the undone edit had covered.
    """

    def __init__(self, known_as: Callable[[str], str]) -> None:
        """`known_as` gives one id for all who share their edits."""
        self._known_as = known_as
        self.log: list[Edit] = []  # All of them, oldest first.
        self._newest: dict[Subject, Edit] = {}
        self._top: dict[Subject, Edit | None] = {}
        self._covered: dict[int, Edit | None] = {}  # By the id of the edit that covered it.
        self._by_student: defaultdict[str, dict[Subject, Edit | None]] = defaultdict(dict)
        self._split_at: dict[Subject, int] = {}  # The last edit before a regrade divided a group.
        self._marked_items: set[str] = set()  # No group of any other item has a mark.

    @property
    def last_id(self) -> int:
        return self.log[-1].id if self.log else 0

    def take(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            subject = self._today(edit.subject)
            top = self._covered.get(edit.undoes) if edit.undoes else edit
            self._covered[edit.id] = self._top.get(subject)
            self._top[subject] = self._by_student[subject.student][subject] = top
            self._newest[subject] = edit
            self._marked_items.add(subject.item)
            self.log.append(edit)

    def take_regrades(self, attempts: Iterable[Attempt]) -> None:
        """Note each group from which a regrade has moved somebody to another."""
        for attempt in attempts:
            if not (attempt.brief and attempt.brief.left_at):
                continue
            for outcome in (each for each in attempt.brief.outcomes if each.status != "passed"):
                for key, edit in attempt.left_at(outcome).items():
                    group = Subject("group", "", outcome.name, key)
                    self._split_at[group] = max(edit, self._split_at.get(group, 0))

    def predates_split(self, item: str, key: str) -> bool:
        """Say whether a group's mark may have been given for work that is no longer in it."""
        edit = self._top.get(group := Subject("group", "", item, key))
        return bool(edit and edit.decision and edit.id <= self._split_at.get(group, 0))

    def in_force(self, subject: Subject) -> Edit | None:
        """Return the edit on top of the subject's stack. It may be one that removed a decision."""
        return self._top.get(self._today(subject))

    def newest(self, subject: Subject) -> Edit | None:
        """Return the subject's last entry in the log, which may be an undo."""
        return self._newest.get(self._today(subject))

    def before(self, edit: Edit) -> Decision:
        """Return what stood until `edit` was made, which is what undoing it restores."""
        covered = self._covered[edit.id]
        return covered.decision if covered else None

    def stands(self, subject: Subject) -> bool:
        edit = self.in_force(subject)
        return bool(edit and edit.decision)

    def standing(self, student: str | None = None) -> list[Edit]:
        """Return the edits that decide something: all, or those about one student alone."""
        edits = self._top if student is None else self._by_student.get(self._known_as(student), {})
        return [edit for edit in list(edits.values()) if edit and edit.decision]

    def about(self, student: str) -> OwnDecisions:
        own = OwnDecisions()
        for edit in self.standing(student) if self.log else ():
            match edit.decision:
                case Mark() as mark:
                    own.marks[edit.subject.item] = mark
                case Override() as override:
                    own.override = override
                case Comment(text):
                    own.comment = text
                case Cleared() as cleared:
                    own.cleared.append(cleared)
                case LineNote() as note:
                    own.line_notes.append(note)
        return own

    def rubric(self, item: Item) -> list[RubricItem]:
        """Return the item's rubric at today's values."""
        return [self._revalued(item, entry) for entry in item.rubric]

    def group_mark(self, outcome: Outcome, attempt: Attempt) -> Mark | None:
        """Return the mark of the attempt's group, or of the one that it was in before a regrade."""
        if outcome.status == "passed" or outcome.name not in self._marked_items:
            return None
        left_at = attempt.left_at(outcome)
        for key in attempt.groups(outcome):
            edit = self._top.get(Subject("group", "", outcome.name, key))
            is_removed = edit and not edit.decision
            # A mark given after the student left a group was meant for those who stayed.
            while edit and edit.id > left_at.get(key, edit.id):
                edit = self._covered[edit.id]
            if edit:
                return edit.decision if isinstance(edit.decision, Mark) and not is_removed else None
        return None

    def _today(self, subject: Subject) -> Subject:
        """Return the subject under the id that its student now goes by."""
        student = subject.student and self._known_as(subject.student)
        return subject if student == subject.student else subject._replace(student=student)

    def _revalued(self, item: Item, entry: RubricItem) -> RubricItem:
        edit = self._top.get(Subject("rubric", "", item.name, entry.id))
        match edit and edit.decision:
            case RubricValue(points, instead_of) if instead_of == entry.points:
                return replace(entry, points=points)
        return entry
