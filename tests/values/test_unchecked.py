"""What the comparison cannot see is pointed out, and never passes in silence."""

import pytest

from grader.author_tools.verify.side_effects import check_side_effects
from grader.author_tools.verify.unseen_names import check_unseen_names
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.intake.work import work_from_source
from grader.judge.doubts.passes import DICT_ORDER_FLAG, IN_PLACE_FLAG
from grader.judge.flags import NOTHING_CHECKED_FLAG
from grader.pipeline.stages import Grader

REFERENCE = """
def show(w): print(w)
def step(w): w -= 1
def step_and_loss(w): w -= 1; return w @ w
def told(w): "Step in-place."; w -= 1; return w @ w
def updated(w): "Update w, and return the loss."; w -= 1; return w @ w
def returned(w): "Step in place."; w -= 1; return w
def allowed(w): "You may work in place."; w -= 1; return w
def either(w): "Update w."; w -= 1; return w
def step_and_return(w): w -= 1; return w, w @ w
def ranked(w): pairs = sorted(enumerate(w), key=lambda pair: pair[1]); return dict(pairs)
"""
EXERCISES = """
from grader import exercise
from reference import hw

for each in filter(callable, vars(hw).values()):
    exercise(each, points=1, cases=2)(lambda rng, size: rng.normal(size=size))
"""


@pytest.fixture(scope="module")
def grader(make_hw):
    course = find_course(make_hw(REFERENCE, EXERCISES))
    with Grader(load_assignment(course, "hw")) as grader:
        yield grader


def test_a_pass_is_flagged_where_any_code_would_pass(grader):
    result = grader.grade(work_from_source("hw.py", REFERENCE.replace("print(w)", "print(0)")))

    flags = {each.name: each.flags for each in result.outcomes if each.flags}
    assert flags == {"show": [NOTHING_CHECKED_FLAG]}


def test_a_pass_is_flagged_where_it_lacks_a_change_that_the_docstring_asks_for(grader):
    result = grader.grade(work_from_source("hw.py", REFERENCE.replace("w -= 1;", "w = w - 1;")))

    flagged = [each.name for each in result.outcomes if each.flags == [IN_PLACE_FLAG]]
    assert flagged == ["told", "updated", "returned"]


def test_a_pass_is_flagged_where_the_reference_sorts_a_dict_and_the_student_does_not(grader):
    result = grader.grade(work_from_source("hw.py", REFERENCE.replace("pair[1]", "pair[0]")))

    assert (result.outcomes[-1].credit, result.outcomes[-1].flags) == (1, [DICT_ORDER_FLAG])


def test_verify_points_out_a_change_to_an_argument_that_nothing_checks(grader):
    assert [each.text.split()[0] for each in check_side_effects(grader)] == [
        "step_and_loss",
        "told",
        "updated",
    ]


@pytest.mark.parametrize(("handout", "findings"), [("", 1), ("RATE is 7.", 0)])
def test_verify_points_out_a_constant_that_students_are_not_given(make_hw, handout, findings):
    reference = 'RATE = 7\ndef cost(w): "Return RATE times w."; return RATE * w'
    course = make_hw(reference, EXERCISES, {"assignments/hw/handout.md": handout})

    with Grader(load_assignment(find_course(course), "hw")) as grader:
        assert len(list(check_unseen_names(grader))) == findings
