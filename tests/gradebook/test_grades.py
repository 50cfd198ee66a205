import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Cleared, Mark, Override, RubricValue, Subject
from grader.policy.grades import class_grades
from grader.records.grade import Enrolled
from grader.records.outline import RubricItem
from tests.gradebook.invented import (
    OUTLINE,
    decide,
    grade_of,
    hand_in,
    mark_group,
    result,
    submission,
)

MEAN, WHY = OUTLINE.items
ANSWER = "wrote Units differ."


def scores(book):
    return {grade.student: grade.score for grade in class_grades(book, "hw")}


def override(book, student, score, work):
    decide(book, Subject("override", student), Override(score, 10, "Agreed in person", work))


def test_an_unmarked_answer_is_pending_and_counts_nothing(book):
    hand_in(book, "ada", 0.5)

    grade = grade_of(book, "ada")
    assert (grade.score, grade.max_score, grade.pending) == (3, 10, ["Q_WHY"])
    assert not grade.needs_review


def test_changing_points_moves_the_grade(book):
    hand_in(book, "ada", 0.5)
    book.save_outline(replace(OUTLINE, items=[replace(MEAN, points=20)]))

    assert (grade_of(book, "ada").score, grade_of(book, "ada").max_score) == (10, 20)


def test_work_without_a_current_result_has_no_score(book, tmp_path):
    book.save_course(tmp_path, [Enrolled("absent")])
    book.add([submission("unreadable", unreadable="It is a PDF."), submission("ungraded")])
    hand_in(book, "fault", fault="The reference raised.")
    hand_in(book, "stale", prints={"mean": "m0", "Q_WHY": "w1"})

    grades = class_grades(book, "hw")
    assert len(grades) == 5
    for grade in grades:
        assert (grade.state, grade.score, grade.items) == (grade.student, None, [])
        assert grade.needs_review == (grade.state != "absent")


def test_a_ta_can_give_unreadable_work_a_score(book):
    [work] = book.add([submission("ada", unreadable="It is a PDF.")])
    override(book, "ada", 7, work)

    assert (grade_of(book, "ada").score, grade_of(book, "ada").needs_review) == (7, False)


def test_a_group_mark_reaches_a_late_submission_but_not_an_exception(book):
    for student in "ada", "bob":
        hand_in(book, student, 0.5)
    hand_in(book, "cy", 0.5, wrong="median")
    mark_group(book, "mean", "sum", points=1, comment="Divide by n.")
    decide(book, Subject("exception", "bob", "mean"), Mark(points=-1, group="sum"))
    hand_in(book, "late", 0.5)

    assert scores(book) == {"ada": 4, "bob": 2, "cy": 3, "late": 4}
    assert grade_of(book, "late").items[0].comment == "Divide by n."


@pytest.mark.parametrize(("points", "expected"), [(100, 6), (-100, 0)])
def test_an_adjustment_stays_within_the_items_points(book, points, expected):
    hand_in(book, "ada", 0.5)
    mark_group(book, "mean", "sum", points=points)

    assert scores(book) == {"ada": expected}


def test_a_regrade_that_regroups_students_keeps_their_mark_and_asks_for_a_look(book):
    works = {student: hand_in(book, student, 0.5) for student in ("ada", "bob")}
    mark_group(book, "mean", "sum", points=-1, comment="Divide by n.")
    book.save_results("hw", [(works["ada"], replace(result(fault="Ours."), outcomes=[]))])
    book.save_results("hw", [(works["ada"], result(0.5, wrong="new")), (works["bob"], result())])

    assert scores(book) == {"ada": 2, "bob": 6}
    assert "changed since it was marked" in grade_of(book, "ada").reasons[0]
    mark_group(book, "mean", "new", points=-1)
    assert not grade_of(book, "ada").needs_review


def test_a_mark_given_after_a_regrade_does_not_reach_those_who_left_the_group(book):
    works = {student: hand_in(book, student) for student in ("ada", "bob", "cy")}
    book.save_results("hw", [(works["ada"], result(answer="Left unmarked."))])
    mark_group(book, "Q_WHY", ANSWER, rubric=("fix",))
    book.save_results("hw", [(works["bob"], result(answer="Left with a mark."))])
    mark_group(book, "Q_WHY", ANSWER, rubric=("scale",))

    assert scores(book) == {"ada": 6, "bob": 7, "cy": 9}
    assert grade_of(book, "ada").pending == ["Q_WHY"]


def test_one_student_gets_the_same_grade_alone_as_in_the_class(book, tmp_path):
    book.save_course(tmp_path, [Enrolled("ada", other_ids=("007",))])
    override(book, "Ada", 8, hand_in(book, "Ada", 0.5))
    override(book, "bob", 1, hand_in(book, "bob"))
    hand_in(book, "007", 0.5)
    mark_group(book, "mean", "sum", points=1)

    assert [grade_of(book, "ADA"), grade_of(book, "bob")] == class_grades(book, "hw")
    assert grade_of(book, "ada").score == 8


def test_a_rewritten_answer_waits_for_a_new_mark(book):
    hand_in(book, "ada")
    mark_group(book, "Q_WHY", ANSWER, rubric=("scale",))
    assert (grade_of(book, "ada").score, grade_of(book, "ada").pending) == (9, [])

    hand_in(book, "ada", code="v2", answer="Something else.")
    assert (grade_of(book, "ada").score, grade_of(book, "ada").pending) == (6, ["Q_WHY"])


def test_a_rubric_value_follows_the_latest_of_the_page_and_the_yaml(book):
    hand_in(book, "ada")
    mark_group(book, "Q_WHY", ANSWER, rubric=("scale",))

    decide(book, Subject("rubric", "", "Q_WHY", "scale"), RubricValue(2, instead_of=3))
    assert scores(book) == {"ada": 8}
    rubric = [RubricItem("scale", "Names the scales", 1)]
    book.save_outline(replace(OUTLINE, items=[MEAN, replace(WHY, rubric=rubric)]))
    assert scores(book) == {"ada": 7}


def test_a_rubric_of_deductions_starts_from_full_marks(book):
    rubric = [RubricItem("vague", "Too vague", -1)]
    book.save_outline(replace(OUTLINE, items=[MEAN, replace(WHY, rubric=rubric)]))
    hand_in(book, "ada")
    mark_group(book, "Q_WHY", ANSWER, rubric=("vague",))

    assert scores(book) == {"ada": 9}


def test_a_mark_on_a_deleted_rubric_item_asks_for_a_look(book):
    hand_in(book, "ada")
    mark_group(book, "Q_WHY", ANSWER, rubric=("scale", "fix"))
    book.save_outline(replace(OUTLINE, items=[MEAN, replace(WHY, rubric=WHY.rubric[:1])]))

    assert "no longer exists" in grade_of(book, "ada").reasons[0]


def test_an_override_stands_but_returns_to_the_queue_when_the_code_changes(book):
    override(book, "ada", 8, hand_in(book, "ada", 0.5))
    assert not grade_of(book, "ada").needs_review

    hand_in(book, "ada", code="v2")
    assert (grade_of(book, "ada").score, grade_of(book, "ada").needs_review) == (8, True)


def test_a_written_answer_still_waits_under_an_overridden_total(book):
    override(book, "ada", 8, hand_in(book, "ada"))
    assert grade_of(book, "ada").pending == ["Q_WHY"]

    mark_group(book, "Q_WHY", ANSWER, rubric=("scale",))
    assert (grade_of(book, "ada").score, grade_of(book, "ada").pending) == (8, [])


def test_an_override_returns_to_the_queue_when_the_total_changes(book):
    override(book, "ada", 8, hand_in(book, "ada"))
    book.save_outline(replace(OUTLINE, items=[MEAN]))

    assert "out of 10" in grade_of(book, "ada").reasons[0]


def test_a_flag_is_cleared_only_for_the_work_that_was_seen(book):
    work = hand_in(book, "ada", flags=["Banned.", "Two notebooks."])
    decide(book, Subject("cleared", "ada", "", "Banned."), Cleared("Banned.", work))
    assert grade_of(book, "ada").reasons == ["Two notebooks."]

    hand_in(book, "ada", code="v2", flags=["Banned."])
    assert grade_of(book, "ada").reasons == ["Banned."]


@pytest.mark.parametrize(("out_of", "is_flagged"), [(6, False), (None, False), (10, True)])
def test_an_adjustment_is_flagged_once_its_exercise_is_worth_other_points(book, out_of, is_flagged):
    hand_in(book, "ada", 0.0)

    mark_group(book, "mean", "sum", points=4, out_of=out_of)

    assert any("worth 10" in each for each in grade_of(book, "ada").reasons) == is_flagged
