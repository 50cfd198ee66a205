from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.intake.work import work_from_source
from grader.pipeline.stages import Grader
from tests import toy


def test_credit_and_then_feedback_add_up_to_the_result_of_one_step(make_course):
    work = work_from_source("toy.py", toy.RIGHT.replace("sum(values)", "sum(values[:-1])"))
    wrong_guess = work_from_source("toy.py", toy.RIGHT + "DATA_MEAN = 1")

    with Grader(load_assignment(find_course(make_course(toy.FILES)), "toy")) as grader:
        bare, whole = grader.grade(work, credit_only=True), grader.grade(work)

        assert [each.credit for each in bare.outcomes] == [each.credit for each in whole.outcomes]
        assert not any(each.counterexample for each in bare.outcomes)
        assert grader.explain(work, bare) == whole
        # Waiting for feedback would tell the student that the guess is wrong.
        assert grader.grade(wrong_guess, credit_only=True) == grader.grade(wrong_guess)
