"""Plain pytest suites to time, each with classes of invented students.

Answers that repeat a classmate's byte for byte are cheaper for us, so each suite also has a class
in which no two students agree in the last digits, and one in which a third are also wrong.
"""

import itertools
import shutil
from collections.abc import Container
from pathlib import Path
from typing import NamedTuple

from benchmarks import classes, peers

MODELS = """
import numpy as np


def mse(y, guess):
    return {mse}


def sigmoid(z):
    return {sigmoid}


def split(X, y, share, seed):
    order = np.random.default_rng(seed).permutation(len(X))
    test, train = np.split(order, [round(share * len(X))])
    return X[train], X[test], y[train], y[test]


class Scaler:
    def fit(self, X):
        self.mean_, self.scale_ = X.mean(axis=0), X.std(axis=0)
        return self

    def transform(self, X):
        if not hasattr(self, "mean_"):
            raise RuntimeError("fit comes first")
        return (X - self.mean_) / self.scale_


class Ridge:
    def __init__(self, alpha=0.0):
        if alpha < 0:
            raise ValueError("alpha is negative")
        self.alpha = alpha

    def fit(self, X, y):
        left, right = X.T @ X + self.alpha * np.eye(X.shape[1]), X.T @ y
        self.coef_ = {solve}
        return self

    def predict(self, X):
        return X @ self.coef_


class RunningMean:
    def __init__(self):
        self.count = self.value = 0

    def add(self, number):
        self.count += 1
        self.value += (number - self.value) / self.count

    def __len__(self):
        return self.count
"""
WAYS = {
    "mse": ["np.mean((y - guess) ** 2)", "float(sum((y - guess) ** 2) / len(y))"],
    "sigmoid": ["1 / (1 + np.exp(-z))", "np.exp(z) / (1 + np.exp(z))", "(1 + np.tanh(z / 2)) / 2"],
    "solve": ["np.linalg.solve(left, right)", "np.linalg.inv(left) @ right"],
}
MODEL_TESTS = """
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import models
from models import Ridge, Scaler

pytestmark = pytest.mark.points(1)
WEIGHTS = np.array([1.0, -2.0, 0.5])


@pytest.fixture(scope="module")
def X():
    return np.random.default_rng(0).normal(size=(60, 3))


@pytest.fixture
def y(X):
    return X @ WEIGHTS


@pytest.fixture
def fitted(X, y):
    return Ridge().fit(X, y)


def test_no_error(y):
    assert models.mse(y, y) == 0

@pytest.mark.parametrize("gap", [0.1, 1, -3])
def test_error_is_squared(y, gap):
    assert models.mse(y, y + gap) == pytest.approx(gap**2)

@pytest.mark.parametrize(("z", "p"), [(0, 0.5), (np.log(3), 0.75), (-np.log(3), 0.25)])
def test_sigmoid(z, p):
    assert models.sigmoid(z) == pytest.approx(p)

def test_sigmoid_is_symmetric(X):
    assert_allclose(models.sigmoid(X) + models.sigmoid(-X), 1)

def test_split_sizes(X, y):
    assert [len(part) for part in models.split(X, y, 0.25, 0)] == [45, 15, 45, 15]

def test_split_keeps_rows_together(X, y):
    X_train, _, y_train, _ = models.split(X, y, 0.5, 1)
    assert_allclose(X_train @ WEIGHTS, y_train, atol=1e-9)

def test_split_repeats(X, y):
    assert_array_equal(models.split(X, y, 0.5, 2)[0], models.split(X, y, 0.5, 2)[0])


class TestScaler:
    def test_fit_returns_self(self, X):
        scaler = Scaler()
        assert scaler.fit(X) is scaler

    def test_mean(self, X):
        assert_allclose(Scaler().fit(X).transform(X).mean(axis=0), 0, atol=1e-9)

    def test_spread(self, X):
        assert Scaler().fit(X).transform(X).std(axis=0) == pytest.approx([1, 1, 1])

    def test_input_is_kept(self, X):
        given = X.copy()
        Scaler().fit(given).transform(given)
        assert_array_equal(given, X)

    def test_not_fitted(self, X):
        with pytest.raises(RuntimeError):
            Scaler().transform(X)


class TestRidge:
    def test_weights(self, fitted):
        assert_allclose(fitted.coef_, WEIGHTS)

    def test_predictions(self, fitted, X, y):
        assert_allclose(fitted.predict(X), y, atol=1e-9)

    def test_shape(self, fitted, X):
        assert fitted.predict(X[:7]).shape == (7,)

    @pytest.mark.parametrize("alpha", [0.1, 10, 1000])
    def test_shrinks(self, X, y, alpha):
        assert np.linalg.norm(Ridge(alpha).fit(X, y).coef_) < np.linalg.norm(WEIGHTS)

    def test_refit(self, fitted, X, y):
        assert_allclose(fitted.fit(X, -y).coef_, -WEIGHTS)

    def test_negative_alpha(self):
        with pytest.raises(ValueError):
            Ridge(-1)


class TestRunningMean:
    def test_starts_empty(self):
        assert len(models.RunningMean()) == 0

    def test_follows(self, y):
        running = models.RunningMean()
        for count, number in enumerate(y[:10], 1):
            running.add(number)
            assert running.value == pytest.approx(y[:count].mean())
"""


class Suite(NamedTuple):
    title: str
    name: str
    course: Path
    solutions: list[str]
    returned: str  # The end of an early `return` of a float, which can be nudged.

    @property
    def tests(self) -> Path:
        return self.course / f"assignments/{self.name}/test_{self.name}.py"

    def write_class(
        self, folder: Path, students: int, *, unlike: bool, wrong: Container[int] = ()
    ) -> list[Path]:
        shutil.rmtree(folder, ignore_errors=True)
        paths = []
        for number, source in zip(range(1, students + 1), itertools.cycle(self.solutions)):
            nudge = f" * {1 + number * 1e-13!r}" if unlike else ""
            nudge += " * -1" if number in wrong else ""
            text = source.replace(self.returned, self.returned + nudge, 1)
            path = folder / f"s{number:03}/{self.name}.py"
            paths.append(peers.write(path, text.replace("own", f"value{number}") + f"\n# {number}"))
        return paths


def write_suites(folder: Path) -> list[Suite]:
    ways = (dict(zip(WAYS, each, strict=True)) for each in itertools.product(*WAYS.values()))
    solutions = [MODELS.format(**way) for way in ways]
    course = folder / "models"
    peers.write(course / "config.yaml", "seed: 1\nlibraries: [numpy]\n")
    peers.write(course / "reference/models.py", solutions[0])
    peers.write(course / "assignments/models/assignment.yaml", "title: Models")
    peers.write(course / "assignments/models/test_models.py", MODEL_TESTS)
    knn = classes.pytest_course(folder / "knn")
    return [
        Suite("170 checks in 10 tests", "knn", knn, [classes.plain_knn()], "np.sum(own ** 2))"),
        Suite("20 tests with fixtures and objects", "models", course, solutions, "** 2)"),
    ]
