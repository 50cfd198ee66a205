"""The `erm` reference and its rules, against worked figures and independent code."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk

from grader.course.assignment import load_assignment
from grader.course.cases.drawing import scored_cases, unscored_cases
from grader.course.config import find_course
from reference import erm

ASSIGNMENT = load_assignment(find_course(Path(__file__)), "erm")
EXERCISES = {each.name: each for each in ASSIGNMENT.exercises}

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
examples = st.lists(st.tuples(st.integers(-5, 5), st.integers(-5, 5)), min_size=1, max_size=12)
LINES = [lambda x, slope=slope: slope * x[0] for slope in range(-2, 3)]


def as_arrays(pairs):
    return np.array(pairs)[:, :1], np.array(pairs)[:, 1]


def test_the_typed_in_dimensions_are_those_of_the_images():
    assert erm.CIFAR10_DIM == erm.feature_dimension(32, 32, 3) == 3072
    assert erm.MNIST_DIM == erm.feature_dimension(28, 28, 1) == 784


def test_the_figures_in_the_handout_are_right():
    assert erm.feature_dimension(2, 5, 3) == 30
    assert (erm.squared_loss(11, 31), erm.absolute_loss(11, 31)) == (400, 20)


def test_the_number_question_agrees_with_the_reference():
    question = next(each for each in ASSIGNMENT.questions if each.name == "Q_RISK")
    X, y = as_arrays([(2, 3), (5, 5), (4, 1), (1, 3)])

    assert question.answer == erm.empirical_risk(lambda x: x[0], X, y, erm.squared_loss)


@pytest.mark.parametrize(
    ("loss", "theirs"),
    [
        (erm.zero_one_loss, sk.zero_one_loss),
        (erm.squared_loss, sk.mean_squared_error),
        (erm.absolute_loss, sk.mean_absolute_error),
    ],
)
@seeded
@given(examples)
def test_empirical_risk_agrees_with_scikit_learn(loss, theirs, pairs):
    X, y = as_arrays(pairs)

    assert erm.empirical_risk(lambda x: x[0], X, y, loss) == pytest.approx(theirs(y, X[:, 0]))


@seeded
@given(examples)
def test_erm_finds_the_least_mean_squared_error(pairs):
    X, y = as_arrays(pairs)
    errors = {h: sk.mean_squared_error(y, h(X.T)) for h in LINES}

    assert errors[erm.erm(LINES, X, y, erm.squared_loss)] == min(errors.values())


@seeded
@given(examples)
def test_the_online_learner_agrees_with_the_batch_one_after_every_update(pairs):
    X, y = as_arrays(pairs)
    learner = erm.OnlineERM(LINES, erm.absolute_loss)

    for seen in range(1, len(y) + 1):
        learner.update(X[seen - 1], y[seen - 1])
        assert learner.best() is erm.erm(LINES, X[:seen], y[:seen], erm.absolute_loss)


def exact_minimisers(hypotheses, examples, loss):
    """Work in fractions, and insist that risks either tie or are well apart."""
    risks = [
        sum(Fraction(float(loss(h(x), y))) for x, y in examples) / len(examples) for h in hypotheses
    ]
    gaps = [(risk - min(risks)) / max(1, abs(min(risks))) for risk in risks]
    assert all(gap < 1e-12 or gap > 1e-8 for gap in gaps)
    return [h for h, gap in zip(hypotheses, gaps, strict=True) if gap < 1e-12]


@pytest.mark.parametrize("seed", range(3))
def test_erm_accepts_every_minimiser_and_nothing_else(seed):
    for case in scored_cases(EXERCISES["erm"], seed):
        hypotheses, X, y, loss = case.inputs()

        accepted = [h for h in hypotheses if case.difference(h) is None]

        assert accepted == exact_minimisers(hypotheses, list(zip(X, y, strict=True)), loss)


@pytest.mark.parametrize("seed", range(3))
def test_best_accepts_every_minimiser_so_far_and_nothing_else(seed):
    for case in scored_cases(EXERCISES["OnlineERM"], seed):
        learners, updates = case.inputs()
        wanted = []
        for step, update in enumerate(updates):
            hypotheses, loss = learners[update.learner]
            seen = [(u.x, u.y) for u in updates[: step + 1] if u.learner == update.learner]
            wanted += [exact_minimisers(hypotheses, seen, loss) for _ in range(update.asks)]

        assert [list(pattern.options) for pattern in case.expected] == wanted


def test_the_picture_of_the_risks_marks_the_wrong_choice():
    exercise = EXERCISES["erm"]
    case = next(c for c in unscored_cases(exercise, 1, "pool", []) if c.role == "typical")
    wrong = next(h for h in case.inputs()[0] if case.difference(h))

    picture = exercise.drawing(wrong, case.reference_answer, *case.inputs())

    assert f"{wrong.source} (yours)" in picture
    assert f"{case.reference_answer.source} (least)" in picture
    assert exercise.drawing([1, 2], case.reference_answer, *case.inputs()) is None
