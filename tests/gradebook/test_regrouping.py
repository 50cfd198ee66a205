"""A TA's mark follows its group through a regrade."""

import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Mark, Subject
from grader.gradebook.regrouping import follow_groups
from grader.gradebook.rename import rename_item
from grader.policy.grades import GradeCalculator, class_grades
from grader.web.review.classroom import Classroom
from tests.gradebook.invented import OUTLINE, decide, grade_of, hand_in, mark_group, result


@pytest.fixture
def regrade(book):
    """Ada and Bob share a marked group, though Bob has a mark of his own. Cy is in another."""
    groups = {"ada": "sum", "bob": "sum", "cy": "median"}
    works = {student: hand_in(book, student, 0.5, wrong=key) for student, key in groups.items()}
    mark_group(book, "mean", "sum", points=1)
    mark_group(book, "mean", "median", points=2)
    decide(book, Subject("exception", "bob", "mean"), Mark(points=-1, group="sum"))

    def regrade(credit=0.5, **keys):
        book.save_results("hw", [(works[who], result(credit, wrong=k)) for who, k in keys.items()])
        follow_groups(book, "hw")
        return [grade.student for grade in class_grades(book, "hw") if grade.needs_review]

    return regrade


def test_a_group_that_only_gets_another_key_keeps_its_mark_and_needs_no_look(book, regrade):
    assert regrade(ada="new", bob="new", cy="other") == []
    assert regrade(ada="newer", bob="newer", cy="sum") == []
    hand_in(book, "late", 0.5, wrong="newer")

    assert [grade_of(book, each).score for each in ("ada", "bob", "cy", "late")] == [4, 2, 5, 4]
    progress = Classroom(book, "hw").progress(OUTLINE.items[0])
    assert (progress.marked, progress.waiting) == (2, 0)


def test_a_group_is_followed_once_an_interrupted_regrade_is_finished(regrade):
    assert regrade(ada="new") == ["ada"]
    assert regrade(bob="new") == []


@pytest.mark.parametrize(
    ("change", "to_look_at"),
    [
        ({"ada": "new", "bob": "apart"}, ["ada", "bob"]),
        ({"ada": "new", "bob": "new", "cy": "new"}, ["ada", "bob", "cy"]),
        ({"cy": "new", "credit": 0.25}, ["cy"]),
    ],
    ids=["divided", "merged", "with other credit"],
)
def test_a_group_that_really_changed_returns_to_the_queue(regrade, change, to_look_at):
    assert regrade(**change) == to_look_at


@pytest.mark.parametrize("graded_first", [True, False])
def test_marks_on_a_renamed_exercise_are_reported_and_can_be_carried_over(book, graded_first):
    work = hand_in(book, "ada", 0.5)
    mark_group(book, "mean", "sum", points=2)
    mean, why = OUTLINE.items
    book.save_outline(replace(OUTLINE, items=[replace(mean, name="average"), why]))
    before = result(0.5, wrong="another key", prints={"average": "m1", "Q_WHY": "w1"})
    renamed = replace(before.outcomes[0], name="average")
    regraded = [(work, replace(before, outcomes=[renamed, before.outcomes[1]]))]
    book.save_results("hw", regraded * graded_first)
    [warning] = GradeCalculator(book, "hw").warnings()

    rename_item(book, "hw", "mean", "average")
    book.save_results("hw", regraded)

    assert "`grader rename mean NEW_NAME -a hw`" in warning
    assert (grade_of(book, "ada").score, GradeCalculator(book, "hw").warnings()) == (5, [])
