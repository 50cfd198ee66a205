"""How states and edits read on the pages."""

from grader.gradebook.edits import (
    Cleared,
    Comment,
    Decision,
    LineNote,
    Mark,
    Override,
    RubricValue,
    Subject,
)
from grader.records.grade import Grade
from grader.reports.words import counted, points, signed
from grader.web.review.classroom import Classroom
from grader.web.review.names import called

_STATES = {
    "unreadable": "Unreadable",
    "fault": "Grader's fault",
    "ungraded": "Not graded yet",
    "stale": "Out of date",
    "absent": "Not submitted",
}


def tags(grade: Grade) -> list[tuple[str, str]]:
    """Return a few words on where a grade stands, each with its tone."""
    found = [
        (grade.needs_review, "Needs a look", "warn"),
        (grade.state != "graded", _STATES.get(grade.state, ""), "bad"),
        (bool(grade.pending), "To mark", "open"),
        (grade.override is not None, "Overridden", "plain"),
        (grade.late is not None, "Late", "plain"),
        (grade.excused, "Excused", "plain"),
        (grade.isolation == "none", "No sandbox", "bad"),
    ]
    return [(words, tone) for applies, words, tone in found if applies]


def describe_subject(room: Classroom, subject: Subject) -> str:
    grade = room.grade_of(subject)
    whom = called(grade) if grade else "A former student"
    if subject.topic == "group":
        group = room.groups.get(subject.item, {}).get(subject.target)
        size = counted(len(group.students), "student") if group else "a former group"
        return f"{subject.item}: {size}"
    if subject.topic == "rubric":
        return f"{subject.item}: rubric item {subject.target}"
    return f"{subject.item}: {whom}" if subject.item else whom


def describe(room: Classroom, subject: Subject, decision: Decision) -> str:
    match decision:
        case Mark(ticked, adjustment, comment):
            rubric = next((i.rubric for i in room.outline.items if i.name == subject.item), [])
            texts = {entry.id: entry.text for entry in rubric}
            parts = [texts.get(key, key) for key in ticked]
            parts += ["No rubric item applies"] if rubric and not ticked else []
            parts += [f"{signed(adjustment)} points"] if adjustment else []
            parts += [f"“{comment}”"] if comment else []
            return " · ".join(parts) or "No change to the automatic score"
        case Override(score, out_of, reason, waives_lateness=waived):
            lateness = ", lateness waived" if waived else ""
            return f"Score set to {points(score)} of {points(out_of)}{lateness}: {reason}"
        case Cleared(flag):
            return f"Cleared: {flag}"
        case Comment(text):
            return f"“{text}”"
        case LineNote(note):
            return f"On {note.place}, line {note.line}: “{note.text}”"
        case RubricValue(value):
            return f"Worth {signed(value)}"
    return "Taken back"
