"""Properties that the handout states, as ordinary pytest tests.

A wrong function already loses its own points, so each test calls only one and is worth little.
"""

import metrics
import numpy as np
import pytest

Lists = tuple[list[str], list[str]]


@pytest.fixture
def pets() -> Lists:
    y_true = ["cat", "dog", "cat", "bird", "dog", "cat", "dog"]
    y_pred = ["cat", "bird", "dog", "bird", "dog", "cat", "cat"]
    return y_true, y_pred


@pytest.mark.public
@pytest.mark.points(1)
@pytest.mark.parametrize("positive", ["cat", "bird", "fish"])
def test_counts_add_up(pets: Lists, positive: str) -> None:
    """The four counts cover every example, and every true label, exactly once."""
    y_true, y_pred = pets

    tp, fp, fn, tn = metrics.confusion_counts(y_true, y_pred, positive)

    assert tp + fp + fn + tn == len(y_true)
    assert tp + fn == y_true.count(positive)


@pytest.mark.points(1)
def test_rows_add_up(pets: Lists) -> None:
    """Each row of the confusion matrix adds up to the size of its class."""
    y_true, y_pred = pets
    labels = ["dog", "fish", "bird", "cat"]

    rows = np.asarray(metrics.confusion_matrix(y_true, y_pred, labels))

    assert rows.sum(axis=1).tolist() == [y_true.count(label) for label in labels]


@pytest.mark.points(1)
@pytest.mark.parametrize("positives", [3, 19])
def test_f1_stays_low(positives: int) -> None:
    """A perfect precision does not make up for a poor recall."""
    y_true, y_pred = [1] * positives, [1] + [0] * (positives - 1)

    assert metrics.f1_score(y_true, y_pred, 1) == pytest.approx(2 / (1 + positives))


@pytest.mark.points(1)
@pytest.mark.parametrize(("n", "k"), [(12, 4), (17, 5)])
def test_each_is_tested_once(n: int, k: int) -> None:
    """Across the folds, every example is tested exactly once."""
    tested = [index for _, test in metrics.k_fold(n, k) for index in test]

    assert sorted(tested) == list(range(n))
