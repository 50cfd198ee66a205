"""After any edits and undos, every page and export shows the one `Grade`."""

import csv
import json
import random
import re
from datetime import UTC, datetime

import pytest

from grader.lms.export import export
from grader.lms.export_formats import GRADE_FILES
from grader.policy.grades import class_grades
from grader.records.grade import Enrolled
from grader.reports.document import json_document
from grader.reports.words import points
from grader.web.review.publisher import Publisher
from tests.gradebook.invented import OUTLINE, hand_in, result, set_lateness, submission
from tests.web.review.visitor import ANSWER, words

STUDENTS = "ada", "bob", "cy", "dee", "eve", "fay", "gus"
GROUPS = {"mean": ["sum", "coarse", "finer"], "Q_WHY": [ANSWER, "wrote Scales."]}


@pytest.fixture
def mixed_class(book, app):
    """Beside ada: one late, one regrouped, one unreadable, one absent, one excused, one right."""
    book.save_course(book.out, [Enrolled(student) for student in STUDENTS])
    set_lateness(
        book, deadline="2027-02-01 UTC", penalty="10% per day", excused=["fay"], checked_in_lms=True
    )
    hand_in(book, "bob", 0.5, at=datetime(2027, 2, 3, tzinfo=UTC), answer="Scales.")
    regrouped = hand_in(book, "cy", 0.25, wrong="coarse")
    book.add([submission("dee", unreadable="It is a PDF.")])
    hand_in(book, "fay", 0.5)
    hand_in(book, "gus")
    return lambda: book.save_results("hw", [(regrouped, result(0.25, wrong="finer"))])


def any_edit(rng, ta, step):
    student, item = rng.choice(STUDENTS), rng.choice(list(GROUPS))
    amount, why = rng.choice(["0", "0,5", "1", "2.25", "4"]), f"Step {step}."
    mark = {"group": rng.choice(GROUPS[item]), "points": rng.choice("+-") + amount, "comment": why}
    if item == "Q_WHY":
        mark["rubric"] = rng.choice([[""], ["scale"], ["fix"], ["scale", "fix"]])
    value = {"entry": rng.choice(["scale", "fix"]), "value": amount, "reason": why}
    path, form = rng.choice(
        [
            *[(f"items/{item}/group", mark)] * 3,
            (f"students/{student}/items/{item}", mark),
            (f"students/{student}/override", {"score": amount, "reason": why}),
            (f"students/{student}/comment", {"comment": why}),
            ("items/Q_WHY/rubric", value),
        ]
    )
    ta.save(path, **form | ({"remove": ""} if rng.random() < 0.15 else {}))


def shown(score, blank):
    return blank if score is None else points(score)


def assert_review_pages_agree(ta, grades):
    listed = ta.html("/a/hw/students")
    for grade in grades:
        row = re.search(rf'students/{grade.student}".*?</tr>', listed, re.DOTALL)[0]
        total = shown(grade.score, "\N{EN DASH}")
        assert words(row).endswith(f" {total}")
        page = ta.html(f"/a/hw/students/{grade.student}")
        assert f"<strong>{total}</strong> / 10" in page
        scores = re.findall(r'<span class="number">([\d.]+) / ', page)
        assert scores == [points(each.score) for each in grade.items]
        for each in grade.items:
            if each.status != "passed":
                group = ta.read(f"/a/hw/items/{each.item.name}/group?key={each.outcome.behaviour}")
                score = "unmarked" if each.unmarked else points(each.score)
                assert re.search(rf"Scores now:.* {grade.student} {score}(,|\. | \()", group)
    finished = [e for e in grades if e.work and not (e.pending or e.needs_review)]
    assert f"{len(finished)} of 6 submissions finished" in ta.read("/a/hw/")


def assert_files_agree(book, grades):
    folder = book.out / "hw"
    rows = csv.DictReader((folder / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    results = json.loads(json_document(grades, lambda _: True))["results"]
    index = words((folder / "index.html").read_text())
    for grade, row, document in zip(grades, rows, results, strict=True):
        assert (row["student"], row["score"]) == (grade.student, shown(grade.score, ""))
        assert document["score"] == grade.score
        for each, exercise in zip(grade.items, document["exercises"], strict=True):
            assert row[each.item.name] == ("" if each.unmarked else points(each.score))
            assert exercise["score"] == each.score
        total = re.search(rf"Everyone.* {grade.student} \D*?([\d.]+|none)", index)[1]
        assert total == shown(grade.score, "none")
        for readers in ("reports", "staff") if grade.work else ():
            report = (folder / readers / f"{grade.student}.html").read_text()
            totals = re.findall(r'class="score"><strong>([\d.]+)', report)
            assert totals == ([] if grade.score is None else [points(grade.score)])
            assert grade.comment in report
    counted = [grade.items[0].score for grade in grades if grade.items and not grade.excused]
    assert f"mean {round(100 * counted.count(6) / len(counted))}%" in index


def assert_export_agrees(book, grades, folder):
    rows = "".join(f"#{student},,#\n" for student in STUDENTS)
    heading = "hw Points Grade <Numeric MaxPoints:10>"
    (folder / "lms.csv").write_text(f"Username,{heading},End-of-Line Indicator\n{rows}")
    file = GRADE_FILES["brightspace"](folder / "lms.csv", None, OUTLINE)
    export(book, "hw", file, folder, unreviewed=True)
    filled = (folder / "hw-brightspace-grades.csv").read_text(encoding="utf-8-sig")
    sent = {row["Username"][1:]: row[heading] for row in csv.DictReader(filled.splitlines())}
    assert sent == {each.student: points(each.score) for each in grades if each.score is not None}


@pytest.mark.parametrize("seed", range(4))
def test_every_page_and_export_agrees_with_the_grade(
    seed, book, app, tess, tom, mixed_class, tmp_path
):
    rng, publisher = random.Random(seed), Publisher(app.extensions["site"])
    for step in range(24):
        ta = rng.choice([tess, tom])
        if step == 10:
            mixed_class()
        if rng.random() < 0.3 and (buttons := ta.buttons(rng.choice(["Undo", "Undo", "Redo"]))):
            ta.save(rng.choice(buttons))
        else:
            any_edit(rng, ta, step)
        if step % 4 == 3:
            publisher.catch_up()
            grades = class_grades(book, "hw")  # Afresh, unlike the site's.
            assert_review_pages_agree(ta, grades)
            assert_files_agree(book, grades)
            assert_export_agrees(book, grades, tmp_path)


@pytest.mark.parametrize("seed", range(3))
def test_undoing_everything_passes_back_through_each_earlier_state(seed, book, tess, mixed_class):
    rng, states = random.Random(seed), {}
    for step in range(20):
        last, before = book.edits("hw").last_id(), class_grades(book, "hw")
        any_edit(rng, tess, step)
        states[last] = before if book.edits("hw").last_id() > last else None

    for expected in reversed([each for each in states.values() if each]):
        tess.undo()
        assert class_grades(book, "hw") == expected
    assert tess.buttons() == []
