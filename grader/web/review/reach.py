"""What an edit supersedes, and whom it does not reach."""

from grader.gradebook.edits import Cleared, Decision, LineNote, Subject
from grader.records.grade import Grade
from grader.reports.words import counted
from grader.web.review.classroom import Classroom


def superseded_by(room: Classroom, subject: Subject) -> set[Subject]:
    """Return the subject itself, and the others whose effect an edit of it would cancel."""
    subjects = {subject}
    for grade in room.reached_by(subject):
        groups = room.group_subjects(grade.student)
        if subject.topic in ("group", "exception"):
            subjects.update(each for each in groups if each.item == subject.item)
        if subject.topic == "override":
            subjects.update(groups, room.rubric_subjects(grade.student))
            subjects.update(Subject("exception", grade.student, i.name) for i in room.outline.items)
    return subjects


def limits_of_reach(room: Classroom, subject: Subject, decision: Decision = None) -> list[str]:
    """Return a sentence for each way in which an edit does less than its author may expect."""
    grades = room.reached_by(subject)
    if subject.topic == "group":
        group = room.groups.get(subject.item, {}).get(subject.target)
        grades = [room.grades[student] for student in group.students] if group else []
    if not grades:
        what = "has this rubric item" if subject.topic == "rubric" else "is in this group"
        return [f"No student {what} now."]
    if subject.student:
        return _limits_for_one(grades[0], subject, decision)
    alone = {
        grade.student
        for grade in grades
        if subject.topic == "group" and room.has_exception(grade.student, subject.item)
    }
    others = [grade for grade in grades if grade.student not in alone]
    excused = sum(grade.excused for grade in others)
    overridden = sum(grade.override is not None and not grade.excused for grade in others)
    limits = [
        (len(alone), "The group's mark does not reach {} with a mark of their own."),
        (overridden, "The total will not move for {} whose score is overridden."),
        (excused, "No score moves for {} whom the course has excused."),
    ]
    return [words.format(counted(number, "student")) for number, words in limits if number]


def _limits_for_one(grade: Grade, subject: Subject, decision: Decision) -> list[str]:
    is_mark, is_score = subject.topic == "exception", subject.topic in ("exception", "override")
    is_other_work = isinstance(decision, LineNote | Cleared) and decision.work != grade.work
    limits = [
        (is_score and grade.excused, "This student is excused, so it gives them no score."),
        (
            is_mark and grade.override is not None and not grade.excused,
            "This student's score is overridden, so their total will not move.",
        ),
        (is_mark and not grade.items, "Their work has no current result, so the mark waits."),
        (
            subject.topic == "comment" and not grade.work,
            "This student has sent nothing and gets no report, so they will not see the comment.",
        ),
        (is_other_work, "That attempt does not count, so this does not reach the student."),
    ]
    return [words for applies, words in limits if applies]
