"""What each exercise earns, with one charge for one mistake."""

import pytest
from msgspec.structs import replace

from grader.intake.work import work_from_source
from tests import toy
from tests.toy import APPLY, MEAN, RIGHT, TALLY, TOTAL, TYPED, lost

WRONG_TOTAL = TOTAL.replace("sum(values)", "sum(values[:-1])")
REST = APPLY + TALLY + TYPED


def total_does(body):
    return RIGHT.replace("return sum(values)", body)


@pytest.mark.parametrize(
    ("body", "flag"),
    [
        ("return type('Sum', (), {})()", "`Sum`, which the grader cannot compare"),
        ("nest = []; nest.append(nest); return nest", "could not be sent"),
        ("return bytearray(10**9)", "memory limit"),
        ("for _ in range(10**12): pass", "time limit"),
        ("return __import__('os').listdir('/')", "sandbox refuses"),
    ],
)
def test_points_lost_to_our_walls_limits_or_codec_flag_a_review(grade_toy, body, flag):
    [found] = grade_toy(total_does(body))["total"].flags

    assert flag in found


@pytest.mark.parametrize("body", ["return 0", "return 1 / 0", "return sum"])
def test_an_ordinary_bug_flags_nothing(grade_toy, body):
    assert grade_toy(total_does(body))["total"].flags == []


def test_an_edge_costs_its_share_and_earns_nothing_by_itself(grade_toy):
    assert grade_toy(total_does("return abs(sum(values))"))["total"].credit == 0.5
    assert grade_toy(total_does("return -abs(sum(values))"))["total"].credit == 0


@pytest.mark.parametrize(
    "mean",
    [
        MEAN,
        "STEPS = {'add': total}\ndef mean(v):\n    return STEPS['add'](v) / len(v)\n",
        "def mean(v, add=total):\n    return add(v) / len(v)\n",
    ],
)
@pytest.mark.parametrize(
    "total",
    [
        WRONG_TOTAL,
        "def total(values)\n    return 0\n",
        "def total(values):\n    while True: pass\n",
    ],
)
def test_one_mistake_is_charged_once(grade_toy, total, mean):
    graded = grade_toy(total + mean + REST)

    assert lost(graded) == ["total"]
    assert graded["mean"].forgiven == graded["DATA_MEAN"].forgiven == ["total"]
    assert "2.83" not in str(graded["DATA_MEAN"])


def test_the_substitute_takes_calls_as_the_students_own_function_would(grade_toy):
    total = "def total(xs, start=0):\n    return sum(xs[1:], start)\n"
    graded = grade_toy(total + MEAN.replace("total(values)", "total(xs=values, start=0)") + REST)

    assert lost(graded) == ["total"]


def test_the_substitute_reaches_sibling_modules(grade_toy):
    work = work_from_source("toy.py", "from helpers import total, mean" + REST)
    graded = grade_toy(replace(work, files={"helpers.py": (WRONG_TOTAL + MEAN).encode()}))

    assert lost(graded) == ["total"]


def test_a_second_mistake_is_charged_and_diagnosed_by_itself(grade_toy):
    graded = grade_toy(WRONG_TOTAL + MEAN.replace("return ", "return -"))

    assert (graded["mean"].credit, graded["mean"].mistake) == (0, "wrong_sign")


def test_two_exercises_cannot_vouch_for_each_other(grade_toy):
    graded = grade_toy("def total(values):\n    return mean(values) * len(values)\n" + MEAN + REST)

    assert graded["total"].credit == 0


@pytest.mark.parametrize("call", ["total([1.0] * 10**6)", "total(__import__('numpy').ones(10**6))"])
def test_arguments_for_the_reference_are_bounded(grade_toy, call):
    graded = grade_toy(WRONG_TOTAL + f"def mean(values):\n    return {call}\n" + APPLY + TALLY)

    assert lost(graded) == ["total", "mean", "DATA_MEAN"]


def test_an_instructor_can_turn_one_charge_off(grade, make_course):
    course = make_course(
        toy.FILES | {"assignments/toy/assignment.yaml": "title: T\none_charge: no"}
    )

    assert lost(grade("toy", WRONG_TOTAL + MEAN + REST, course)) == ["total", "mean", "DATA_MEAN"]


@pytest.mark.parametrize(
    ("typed", "right"), [("2.833", True), ("17 / 6", True), ("2.83", False), ("'2.833'", False)]
)
def test_a_typed_in_answer_is_asked_to_three_decimals_and_never_given_away(grade_toy, typed, right):
    outcome = grade_toy(f"DATA_MEAN = {typed}")["DATA_MEAN"]

    assert outcome.credit == right
    assert "2.8" not in f"{outcome.message} {outcome.hint}"


def test_a_reference_finds_its_data_as_a_students_code_does(grade, make_course):
    source = total_does("return sum(values) * float(open('numbers.txt').readline())")

    assert lost(grade("toy", source, make_course(toy.FILES | {"reference/toy.py": source}))) == []
