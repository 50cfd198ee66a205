"""One CSV for the whole course: a row for each student, and a column for each assignment."""

from collections import Counter, defaultdict
from collections.abc import Container
from typing import NamedTuple

from grader.gradebook.book import Gradebook
from grader.gradebook.forget import whose_id
from grader.policy.grades import GradeCalculator, in_order_of_deadline
from grader.policy.people import by_id
from grader.records.grade import Grade
from grader.records.outline import Outline
from grader.reports.spreadsheet import as_text, csv_text
from grader.reports.words import points, standing


class _Person(NamedTuple):
    """What one student's grades share in all the assignments."""

    id: str = ""
    kind_of_id: tuple[str, ...] = ()
    name_in_moodle: str = ""


def course_csv(book: Gradebook, gone: Container[str] = ()) -> str:
    """`gone` has the assignments that the course no longer has, which may or may not count."""
    people: defaultdict[_Person, dict[str, Grade]] = defaultdict(dict)
    with book.database.transaction(write=False):
        outlines, roster = in_order_of_deadline(book), by_id(book.roster())
        for outline in outlines:
            for who, grade in _by_person(GradeCalculator(book, outline.name)).items():
                people[who][outline.name] = grade
    # Those that are still known by a number of Moodle's have a namesake, and may have several rows.
    shared = {who.name_in_moodle for who in people if who.id and who.name_in_moodle}
    rows = []
    for (key, *_), grades in sorted(people.items(), key=lambda pair: pair[0]):
        student = roster[key].student if key in roster else next(iter(grades.values())).student
        rows.append(_row(student, grades, outlines, gone, shared))
    fixed = ["student", "name", "total", "max_total"]
    fixed += ["slip_days_used", "slip_days_left"] * any(each.slip_days for each in outlines)
    fixed.append("not_final")
    names = [f"{o.name} (assignment)" if o.name in fixed else o.name for o in outlines]
    return csv_text([*fixed[:2], *names, *fixed[2:]], rows)


def _by_person(grading: GradeCalculator) -> dict[_Person, Grade]:
    """Where an id holds for just one assignment, a name that nobody shares takes its place."""
    grades, roster = grading.grades(), by_id(grading.people.roster)
    rows = ((roster.get(each.student.casefold()), each) for each in grades)
    found = {_Person(row.student.casefold()): grade for row, grade in rows if row}
    names = Counter(each.sender.name for each in grades if each.work)
    for grade in (each for each in grades if each.student.casefold() not in roster):
        sender, name = grade.sender, grade.sender.name_in_moodle or ""
        who = _Person(grade.student.casefold(), whose_id(sender, grade.assignment), name)
        if names[sender.name] == 1 and (row := grading.people.listed_by_name(sender)):
            listed = _Person(row.student.casefold())
            who = listed if listed in found and found[listed].state == "absent" else who
        elif names[sender.name] == 1 and name:
            who = _Person(name_in_moodle=name)
        found[who] = grade
    return found


def _row(
    student: str,
    grades: dict[str, Grade],
    outlines: list[Outline],
    gone: Container[str],
    shared_names: Container[str],
) -> list[object]:
    counted = [each for each in grades.values() if not each.excused]
    excused = grades.keys() - {each.assignment for each in counted}
    # Work that has no score yet is not a zero, so the total waits for it.
    is_known = all(each.score is not None or each.state == "absent" for each in counted)
    name = next((each.sender.name for each in grades.values() if each.sender.name), "")
    row: list[object] = [as_text(student), as_text(name)]
    row += [_cell(grades.get(each.name)) for each in outlines]
    row.append(points(sum(each.score or 0 for each in counted)) if is_known else "")
    row.append(points(sum(each.max_score for each in outlines if each.name not in excused)))
    if budget := max(each.slip_days for each in outlines):
        used = sum(each.slip_days.used for each in counted if each.slip_days)
        row += [used, budget - used]
    rules = {each.name: each.lateness for each in outlines if each.lateness}
    penalised = {name for name, each in rules.items() if each.penalty and not each.checked_in_lms}
    doubts = [f"{e.assignment}: {doubt}" for e in counted if (doubt := _doubt(e, penalised))]
    doubts += [f"{each.name}: not in the course" for each in outlines if each.name in gone]
    doubts += ["another row has this name"] * (name in shared_names)
    return [*row, "; ".join(doubts)]


def _cell(grade: Grade | None) -> str:
    if grade and grade.excused:
        return "excused"
    return "" if grade is None or grade.score is None else points(grade.score)


def _doubt(grade: Grade, penalised: Container[str]) -> str:
    if standing(grade) not in ("graded", "overridden", "absent"):
        return standing(grade)
    is_untimed = grade.sender.marked_late and not grade.sender.submitted_at
    if is_untimed and grade.assignment in penalised and grade.override is None:
        return "late, with no time"
    return "needs review" if grade.needs_review else ""
