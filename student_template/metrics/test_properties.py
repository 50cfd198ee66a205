from metrics_checks.grading import as_in_grading  # noqa: F401
import metrics
import pytest


Lists = tuple[list[str], list[str]]


@pytest.fixture
def pets() -> Lists:
    y_true = ['cat', 'dog', 'cat', 'bird', 'dog', 'cat', 'dog']
    y_pred = ['cat', 'bird', 'dog', 'bird', 'dog', 'cat', 'cat']
    return (y_true, y_pred)


@pytest.mark.parametrize('positive', ['cat', 'bird', 'fish'])
def test_counts_add_up(pets: Lists, positive: str) -> None:
    """The four counts cover every example, and every true label, exactly once."""
    y_true, y_pred = pets
    tp, fp, fn, tn = metrics.confusion_counts(y_true, y_pred, positive)
    assert tp + fp + fn + tn == len(y_true)
    assert tp + fn == y_true.count(positive)
