"""What a run says when it ends."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median

from grader.pipeline.class_run import ClassRun
from grader.policy.marks import BY_HAND
from grader.records.grade import Grade
from grader.reports.words import counted, points
from grader.tables import without_zeros

_LISTED = 15


def summary(run: ClassRun, out: Path) -> Iterator[str]:
    grades = [grade for grade in run.grades if grade.work]
    name, unchanged = run.outline.name, sum(map(run.is_cached, grades))
    scores = [grade.score for grade in grades if grade.score is not None]
    headline = f"{name}: {counted(len(grades), 'student')}"
    if unchanged:
        headline += f" ({unchanged} unchanged)"
    if scores:
        headline += (
            f", mean {points(fmean(scores))} and median {points(median(scores))}"
            f" out of {points(grades[0].max_score)}"
        )
    yield headline
    if pending := sum(bool(grade.pending) for grade in grades):
        to_mark = sum(item.points for item in run.outline.items if item.kind in BY_HAND)
        yield f"  {points(to_mark)} points wait for a TA's mark, for {counted(pending, 'student')}."
    yield from _listing("Scores that moved", [_move(run, g) for g in grades if _moved(run, g)])
    yield from _listing(
        "To review", [f"{g.student}: {g.reasons[0]}" for g in grades if g.needs_review]
    )
    missing = Counter(name for g in grades for name in run.missing_libraries.get(g.work or "", ()))
    yield from _listing(
        "Points were lost to modules that are not installed",
        [f"{name} ({counted(n, 'student')})" for name, n in missing.most_common()],
    )
    yield from _listing(
        "Another attempt counts than the one here (grade a file by itself to make it the latest)",
        [g.student for g in grades if run.students.get(g.student, g.work) != g.work],
    )
    absent = [g.student for g in run.grades if g.state == "absent" and not g.excused]
    yield from _listing(
        "Not on the roster (is a column of their ids missing?)", _strangers(run.unenrolled, absent)
    )
    yield from _listing("Not submitted", absent)
    yield from (f"  {warning}" for warning in run.warnings)
    if any(grade.isolation == "none" and grade.state == "graded" for grade in grades):
        yield "  Some work was graded with no sandbox, and its results say so."
    yield f"  Class page: {out / name / 'index.html'}"


def faults(runs: list[ClassRun]) -> str:
    """Return what kept students from being graded, each cause once."""
    students: dict[str, list[str]] = {}
    for grade in (grade for run in runs for grade in run.grades if grade.state == "fault"):
        students.setdefault(grade.problem, []).append(grade.student)
    return "\n".join(
        f"{counted(len(who), 'student')} ({', '.join(who[:5])}) got no score, "
        f"and will be tried again by the next run: {problem}"
        for problem, who in list(students.items())[:5]
    )


def _strangers(unenrolled: list[str], absent: list[str]) -> list[str]:
    alike = {without_zeros(student): student for student in absent}
    return [
        f"{each}: the roster has {other}. Did a spreadsheet drop the leading zeros?"
        if (other := alike.get(without_zeros(each)))
        else each
        for each in unenrolled
    ]


def _moved(run: ClassRun, grade: Grade) -> bool:
    return run.scores_before.get(grade.student, grade.score) != grade.score


def _move(run: ClassRun, grade: Grade) -> str:
    scores = run.scores_before[grade.student], grade.score
    before, after = ("no score" if score is None else points(score) for score in scores)
    return f"{grade.student}: {before} -> {after}"


def _listing(title: str, lines: list[str]) -> Iterator[str]:
    if lines:
        yield f"  {title}:"
        yield from (f"    {line.splitlines()[0][:200]}" for line in lines[:_LISTED])
        if len(lines) > _LISTED:
            yield f"    and {len(lines) - _LISTED} more"
