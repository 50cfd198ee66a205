"""An invented assignment, and shortcuts for filling a gradebook with invented students."""

from msgspec.structs import replace

from grader.gradebook.edits import Mark, Subject
from grader.policy.grades import student_grade
from grader.records.lateness import Lateness
from grader.records.outline import Item, Outline, RubricItem
from grader.records.result import Outcome, Result
from grader.records.submission import Cell, Sender, Submission, Work

RUBRIC = [RubricItem("scale", "Names the scales", 3), RubricItem("fix", "Proposes a fix", 1)]
OUTLINE = Outline(
    "hw",
    "Homework",
    [
        Item("mean", "code", "The mean", 6, "m1"),
        Item("Q_WHY", "written", "Why scale?", 4, "w1", "Why do we *scale*?", rubric=RUBRIC),
    ],
)


def submission(student, code=None, *, at=None, origin=None, **work):
    cells = [Cell("code", code or f"# by {student}\ndef mean(xs):\n    return sum(xs)\n")]
    sender = Sender(student, submitted_at=at)
    return Submission("hw", sender, origin or f"{student}.py", Work("hw.py", cells, **work))


def result(credit=1.0, *, wrong="sum", answer="Units differ.", prints=None, **rest):
    if credit == 1:
        mean = Outcome("mean", "passed", 1.0)
    else:
        mean = Outcome("mean", "failed", credit, "expected 2, got 4", behaviour=wrong)
    why = Outcome("Q_WHY", "manual", answer=answer, behaviour=f"wrote {answer}")
    rest.setdefault("isolation", "landlock")
    return Result([mean, why], prints or {"mean": "m1", "Q_WHY": "w1"}, **rest)


def hand_in(book, student, credit=1.0, *, code=None, at=None, **about):
    """Add a graded attempt, and return the id of its work."""
    [work] = book.add([submission(student, code, at=at)])
    book.save_results("hw", [(work, result(credit, **about))])
    return work


def decide(book, subject, decision, who="Tess"):
    log = book.edits("hw")
    seen = max((edit.id for edit in log.history(subject)), default=0)
    return log.add(subject, decision, who=who, why="", seen=seen)


def mark_group(book, item, group, **mark):
    return decide(book, Subject("group", "", item, group), Mark(group=group, **mark))


def set_lateness(book, **settings):
    book.save_outline(replace(OUTLINE, lateness=Lateness(**settings)))


def grade_of(book, student):
    return student_grade(book, "hw", student)
