"""A TA's change reaches whom it should, overwrites nothing unseen, and can be undone."""

import re

import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Comment, Subject
from grader.policy.grades import class_grades
from grader.records.grade import Enrolled
from grader.records.outline import RubricItem
from tests.gradebook.invented import OUTLINE, decide, grade_of, hand_in, result, set_lateness
from tests.web.review.visitor import ANSWER, words

MEAN, WHY = OUTLINE.items
PLUS_TWO = {"group": "sum", "points": "2", "comment": "Nearly."}
OVERRIDE = {"score": "8", "reason": "Oral exam"}


def set_scale_in_yaml(book, points):
    rubric = [RubricItem("scale", "Names the scales", points), WHY.rubric[1]]
    book.save_outline(replace(OUTLINE, items=[MEAN, replace(WHY, rubric=rubric)]))


@pytest.mark.parametrize(
    ("first", "second", "form"),
    [
        ("items/mean/group", "students/ada/items/mean", {"group": "sum", "comment": "See me."}),
        ("items/mean/group", "students/ada/override", OVERRIDE),
        ("students/ada/items/mean", "students/ada/override", OVERRIDE),
        ("items/mean/group", "items/mean/group", {"group": "sum", "remove": ""}),
    ],
)
def test_a_change_that_would_cancel_an_unseen_one_is_a_conflict(
    book, tess, tom, first, second, form
):
    seen = tom.field("/a/hw/students/ada", "seen")
    tess.save(first, **PLUS_TWO)

    conflict = tom.post(f"/a/hw/{second}", seen=seen, **form)
    assert (conflict.status_code, grade_of(book, "ada").score) == (409, 5)
    assert "+2 points" in words(conflict.text)
    assert tom.post(f"/a/hw/{second}", seen=1, **form).status_code == 303
    assert grade_of(book, "ada").score != 5


def test_a_change_to_something_else_is_no_conflict(book, tess, tom):
    tess.save("items/mean/group", **PLUS_TWO)
    tom.post("/a/hw/students/ada/items/Q_WHY", seen=0, group=ANSWER, rubric="fix")

    assert grade_of(book, "ada").score == 6


def test_undo_goes_back_step_by_step_through_a_change_of_id(book, tess, tom):
    book.save_course(book.out, [Enrolled("1002", "Bob Madeup", ("bob",))])
    tess.save("students/1002/override", score="1", reason="First")
    hand_in(book, "bob")
    assert tom.post("/a/hw/students/bob/override", seen=0, **OVERRIDE).status_code == 409
    for score in "2", "3":
        tom.save("students/bob/override", score=score, reason="Later")

    for expected in 2, 1, 6:
        tess.undo()
        assert grade_of(book, "bob").score == expected
    assert tess.buttons() == []
    tess.save(tess.buttons("Redo")[0])
    assert grade_of(book, "bob").score == 1


def test_an_undo_in_an_older_gradebook_keeps_its_meaning(book, tess):
    for text in "Good", "Better", "Good":  # There, an undo is one more edit.
        decide(book, Subject("comment", "ada"), Comment(text))

    assert grade_of(book, "ada").comment == "Good"
    tess.undo()
    assert grade_of(book, "ada").comment == "Better"


def test_a_mark_on_a_group_that_a_regrade_split_is_shown_and_survives_an_undo(book, tess):
    work = hand_in(book, "bob", 0.5)
    tess.save("items/mean/group", **PLUS_TWO)
    book.save_results("hw", [(work, result(0.5, wrong="finer"))])
    page = tess.read("/a/hw/items/mean/group?key=finer")
    assert "before a regrade" in page and "Nearly." in page

    tess.save("items/mean/group", group="finer", points="1", comment="Less.")
    assert grade_of(book, "bob").score == 4
    tess.undo()
    assert grade_of(book, "bob").score == 5
    tess.save("items/mean/group", group="finer", remove="")
    assert (grade_of(book, "bob").score, grade_of(book, "ada").score) == (3, 5)


def test_those_whom_a_split_leaves_in_a_marked_group_need_a_look_too(book, tess):
    work = hand_in(book, "bob", 0.5)
    tess.save("items/mean/group", **PLUS_TWO)
    book.save_results("hw", [(work, result(0.5, wrong="finer"))])

    def flagged():
        return {each.student for each in class_grades(book, "hw") if each.needs_review}

    assert {"ada", "bob"} <= flagged()
    assert "before a regrade" in tess.read("/a/hw/items/mean/group?key=sum")
    tess.save("items/mean/group", **PLUS_TWO)
    assert flagged() & {"ada", "bob"} == {"bob"}
    tess.undo()
    assert "ada" in flagged()


def test_a_mark_that_no_longer_reaches_anybody_is_listed(book, tess):
    tess.save("items/mean/group", **PLUS_TWO)
    assert "reach nobody" not in tess.read("/a/hw/")

    hand_in(book, "ada", 0.5, code="v2", wrong="other")
    assert re.search("reach nobody.*Nearly", tess.read("/a/hw/"))


@pytest.mark.parametrize(
    ("path", "form", "told"),
    [
        ("students/cy/override", OVERRIDE, "is excused"),
        ("students/eve/comment", {"comment": "Hello"}, "gets no report"),
        ("students/ada/items/mean", PLUS_TWO, "total will not move"),
        ("items/mean/group", PLUS_TWO, "will not move for 1 student"),
        ("items/mean/group", PLUS_TWO | {"group": "gone"}, "No student is in this group"),
        ("items/Q_WHY/rubric", {"entry": "fix", "value": "2", "reason": "x"}, "No student has"),
    ],
)
def test_a_change_that_falls_short_says_so(book, tess, path, form, told):
    book.save_course(book.out, [Enrolled("eve")])
    hand_in(book, "cy")
    set_lateness(book, excused=["cy"])
    assert "Saved." not in tess.save("students/ada/override", **OVERRIDE)

    assert re.search(f"Saved\\. [^.]*{told}", tess.save(path, **form))


def test_a_comment_on_an_attempt_that_does_not_count_says_so(book, tess):
    old = grade_of(book, "ada").work
    hand_in(book, "ada", code="v2")

    page = tess.save("students/ada/line", work=old, place="hw.py", line="1", comment="Hm")
    assert "does not reach the student" in page


def test_an_overridden_students_answer_still_waits_and_the_page_warns(book, tess):
    tess.save("students/ada/override", **OVERRIDE)

    assert "0 of 1 Mark" in tess.read("/a/hw/")
    assert "total will not move for 1 student" in tess.read("/a/hw/items/Q_WHY/next")


def test_a_rubric_value_does_not_return_when_the_yaml_is_changed_back(book, tess):
    tess.save("items/Q_WHY/group", group=ANSWER, rubric="scale")
    tess.save("items/Q_WHY/rubric", entry="scale", value="2", reason="Too generous")
    set_scale_in_yaml(book, 1)
    assert tess.post("/a/hw/log/3/undo", seen=3).status_code == 400
    set_scale_in_yaml(book, 3)

    assert grade_of(book, "ada").score == 6
    assert "questions.yaml" in tess.read("/a/hw/log")


def test_each_changed_rubric_row_is_saved_and_no_other(book, tess, tom):
    rows = {"entry": ["scale", "fix"], "shown": ["3", "1"], "reason": "Fairer"}
    tess.save("items/Q_WHY/group", group=ANSWER, rubric=["scale", "fix"])
    tess.save("items/Q_WHY/rubric", value=["2", "1"], **rows)
    tom.post("/a/hw/items/Q_WHY/rubric", seen=1, value=["3", "0,5"], **rows)
    assert grade_of(book, "ada").score == 5.5

    assert (
        tess.post("/a/hw/items/Q_WHY/rubric", seen=2, value=["1", "2"], **rows).status_code == 409
    )
    assert grade_of(book, "ada").score == 5.5


@pytest.mark.parametrize("typed", ["0,5", ",5", " 0.5 ", "+0,50"])
def test_a_number_may_have_a_decimal_comma(book, tess, typed):
    tess.save("students/ada/override", score=typed, reason="x")

    assert grade_of(book, "ada").score == 0.5


def test_a_second_tas_reason_for_clearing_a_flag_is_logged(book, tess, tom):
    form = {"flag": "Look.", "student": "bob", "work": hand_in(book, "bob", flags=["Look."])}
    tess.post("/a/hw/clear", reason="Harmless", **form)
    tom.post("/a/hw/clear", reason="Asked him", **form)

    assert re.search("Tom.*Asked him.*Tess.*Harmless", tess.read("/a/hw/log"))


def test_a_students_changes_include_their_groups_marks(book, tess):
    hand_in(book, "bob")
    tess.save("items/mean/group", **PLUS_TWO)

    assert "Nearly." in tess.read("/a/hw/log?student=ada")
    assert "Nearly." not in tess.read("/a/hw/log?student=bob")


def test_a_saved_comment_keeps_its_key(book, tess):
    for number, comment in enumerate(["First", "Second", "Third", "Third"]):
        hand_in(book, f"s{number}", 0.5, wrong=f"way{number}")
        tess.save("items/mean/group", group=f"way{number}", comment=comment)
    tess.save("items/mean/group", group="way0", comment="Reworded")

    assert "key 2 Second 3 Third 4 Reworded" in tess.read("/a/hw/items/mean/group?key=sum")
