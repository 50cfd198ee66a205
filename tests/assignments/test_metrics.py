"""The `metrics` reference and its rules, against worked figures and independent code."""

import itertools
import math
import random
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn import metrics as sk
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from grader.course.assignment import load_assignment
from grader.course.cases.drawing import scored_cases
from grader.course.config import find_course
from grader.values.compare import compare
from grader.values.plain import plain
from reference import metrics

ASSIGNMENT = load_assignment(find_course(Path(__file__)), "metrics")
EXERCISES = {each.name: each for each in ASSIGNMENT.exercises}

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)
labels = st.sampled_from("abc")
predictions = st.lists(st.tuples(labels, labels), min_size=1, max_size=12).map(
    lambda pairs: [list(column) for column in zip(*pairs, strict=True)]
)
fold_counts = st.integers(2, 25).flatmap(lambda n: st.tuples(st.just(n), st.integers(2, n)))


def test_the_loans_give_the_worked_figures():
    y_true, y_pred, positive = EXERCISES["confusion_counts"].examples[0]

    assert metrics.confusion_counts(y_true, y_pred, positive) == (12, 4, 6, 28)
    assert metrics.accuracy(y_true, y_pred) == metrics.LOAN_ACCURACY == 40 / 50


def test_the_figures_in_the_handout_are_right():
    owls = metrics.confusion_matrix(["owl", "owl"], ["owl", "hen"], ["owl", "emu", "hen"])

    assert owls == [[1, 0, 1], [0, 0, 0], [0, 0, 0]]
    assert metrics.f1_score([1, 1, 1, 1], [1, 0, 0, 0], 1) == 0.4
    assert [len(test) for _, test in metrics.k_fold(23, 5)] == [5, 5, 5, 4, 4]


def test_the_number_question_agrees_with_the_reference():
    question = next(each for each in ASSIGNMENT.questions if each.name == "Q_F1")
    y_true, y_pred = [1] * 30 + [0], [1] * 9 + [0] * 21 + [1]

    assert question.answer == pytest.approx(metrics.f1_score(y_true, y_pred, 1))


@seeded
@given(predictions, st.permutations("abcd"))
def test_counts_agree_with_scikit_learn(lists, order):
    (tn, fp), (fn, tp) = sk.multilabel_confusion_matrix(*lists, labels=order)[0]
    matrix = sk.confusion_matrix(*lists, labels=order).tolist()

    assert metrics.confusion_counts(*lists, order[0]) == (tp, fp, fn, tn)
    assert metrics.confusion_matrix(*lists, order) == matrix


@seeded
@given(predictions, st.sampled_from("abcd"))
def test_scores_agree_with_scikit_learn(lists, positive):
    theirs = sk.precision_recall_fscore_support(*lists, labels=[positive], zero_division=0)
    ours = [f(*lists, positive) for f in (metrics.precision, metrics.recall, metrics.f1_score)]

    assert ours == pytest.approx([score[0] for score in theirs[:3]])
    assert metrics.accuracy(*lists) == pytest.approx(sk.accuracy_score(*lists))


@seeded
@given(fold_counts)
def test_folds_agree_with_scikit_learn(counts):
    n, k = counts

    assert plain(metrics.k_fold(n, k)) == plain(list(KFold(k).split(range(n))))


@settings(seeded, max_examples=8)
@given(fold_counts)
def test_cross_validation_agrees_with_scikit_learn(counts):
    n, k = counts
    rng = np.random.default_rng(counts)
    X, y, model = rng.normal(size=(n, 2)), rng.integers(2, size=n), KNeighborsClassifier(1)

    ours = metrics.cross_validate(lambda X, y: model.fit(X, y).predict, X, y, k)

    assert ours == pytest.approx(cross_val_score(model, X, y, cv=KFold(k)).mean())


def test_no_learner_depends_on_the_order_of_the_rows():
    for case in scored_cases(EXERCISES["cross_validate"], 1):
        fit, X, y, k = case.inputs()

        backwards = metrics.cross_validate(lambda X, y, fit=fit: fit(X[::-1], y[::-1]), X, y, k)

        assert case.difference(backwards) is None


def test_a_fold_may_train_in_any_order_but_not_test_in_any():
    pattern = EXERCISES["k_fold"].pattern(3, 2)
    lists = [list(p) for size in range(4) for p in itertools.product(range(3), repeat=size)]

    firsts = [p for p in itertools.product(lists, lists) if not compare(p, pattern[0])]
    seconds = [p for p in itertools.product(lists, lists) if not compare(p, pattern[1])]

    assert firsts == [([2], [0, 1])]
    assert seconds == [([0, 1], [2]), ([1, 0], [2])]


@pytest.mark.parametrize(("fraction", "sizes"), [(0.1, [0, 1]), (0.5, [1, 2]), (0.9, [2, 3])])
def test_a_split_is_right_just_when_it_is_a_partition_of_the_right_size(fraction, sizes):
    rule = EXERCISES["train_test_split"].rule
    lists = [list(p) for size in range(4) for p in itertools.product(range(4), repeat=size)]
    right = [[[*p[size:]], [*p[:size]]] for p in itertools.permutations(range(3)) for size in sizes]

    accepted = [[a, b] for a in lists for b in lists if rule([a, b], 3, fraction, 7) is True]

    assert sorted(accepted) == sorted(right)


@pytest.mark.parametrize("rounding", [math.floor, math.ceil])
def test_fair_splits_are_never_refused_by_chance(rounding):
    cases = scored_cases(EXERCISES["train_test_split"], 1)
    for salt, case in itertools.product(range(25), cases):

        def split(n, fraction, seed, salt=salt):
            shuffled = random.Random(f"{salt} {seed}").sample(range(n), n)
            return shuffled[rounding(n * fraction) :], shuffled[: rounding(n * fraction)]

        assert case.difference(case.answer_of(split, plain)) is None


ODD_ANSWERS = [None, "x", [], [[]], [[1], [2, 3]], [["<b>"]], [[math.nan]], {1: 2}, [10**400] * 4]


@pytest.mark.parametrize("name", ["confusion_counts", "confusion_matrix", "k_fold"])
@pytest.mark.parametrize("answer", [*ODD_ANSWERS, [1, 2, 3, 4], [[[0], [1]]]], ids=type)
def test_a_picture_copes_with_any_answer(name, answer):
    inputs = (4, 2) if name == "k_fold" else (["<a>", "&"], ["&", "&"], ["<a>", "&"])

    picture = EXERCISES[name].drawing(answer, None, *inputs)

    assert picture is None or ElementTree.fromstring(picture).tag.endswith("svg")


@pytest.mark.parametrize(
    "name", [name for name, e in EXERCISES.items() if getattr(e, "drawing", 0)]
)
def test_a_picture_is_drawn_for_a_small_case(name):
    answers = {case: plain(case.reference_answer) for case in scored_cases(EXERCISES[name], 1)}

    pictures = [EXERCISES[name].drawing(a, a, *case.inputs()) for case, a in answers.items()]

    assert any("".join(ElementTree.fromstring(svg).itertext()).strip() for svg in pictures if svg)


def test_the_two_matrices_mark_the_cells_that_differ():
    inputs = ["<a>", "<a>", "b"], ["<a>", "b", "b"], ["<a>", "b"]

    picture = EXERCISES["confusion_matrix"].drawing([[1, 0], [1, 1]], None, *inputs)

    texts = [each for each in ElementTree.fromstring(picture) if each.text]
    assert [each.text for each in texts if each.get("font-weight")] == [
        "Yours",
        "0",
        "1",
        "Expected",
    ]
    assert "<a>" in [each.text for each in texts]
