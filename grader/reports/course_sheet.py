"""One CSV for the whole course: a row for each student, and a column for each assignment."""

from collections import defaultdict
from collections.abc import Container

from grader.gradebook.book import Gradebook
from grader.gradebook.forget import whose_id
from grader.policy.grades import class_grades, in_order_of_deadline
from grader.policy.people import by_id
from grader.records.grade import Grade
from grader.records.outline import Outline
from grader.reports.spreadsheet import as_text, csv_text
from grader.reports.words import points, standing


def course_csv(book: Gradebook, gone: Container[str] = ()) -> str:
    """`gone` has the assignments that the course no longer has, which may or may not count."""
    people: defaultdict[tuple[str, ...], dict[str, Grade]] = defaultdict(dict)
    with book.database.transaction(write=False):
        outlines, roster = in_order_of_deadline(book), by_id(book.roster())
        for outline in outlines:
            for grade in class_grades(book, outline.name):
                row = roster.get(grade.student.casefold())
                own = grade.student.casefold(), *whose_id(grade.sender, outline.name)
                people[(row.student.casefold(),) if row else own][outline.name] = grade
    rows = []
    for (key, *_), grades in sorted(people.items(), key=lambda pair: pair[0]):
        student = roster[key].student if key in roster else next(iter(grades.values())).student
        rows.append(_row(student, grades, outlines, gone))
    fixed = ["student", "name", "total", "max_total"]
    fixed += ["slip_days_used", "slip_days_left"] * any(each.slip_days for each in outlines)
    fixed.append("not_final")
    names = [f"{o.name} (assignment)" if o.name in fixed else o.name for o in outlines]
    return csv_text([*fixed[:2], *names, *fixed[2:]], rows)


def _row(
    student: str, grades: dict[str, Grade], outlines: list[Outline], gone: Container[str]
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
    doubts = [f"{each.assignment}: {doubt}" for each in counted if (doubt := _doubt(each))]
    doubts += [f"{each.name}: not in the course" for each in outlines if each.name in gone]
    return [*row, "; ".join(doubts)]


def _cell(grade: Grade | None) -> str:
    if grade and grade.excused:
        return "excused"
    return "" if grade is None or grade.score is None else points(grade.score)


def _doubt(grade: Grade) -> str:
    if standing(grade) not in ("graded", "overridden", "absent"):
        return standing(grade)
    return "needs review" if grade.needs_review else ""
