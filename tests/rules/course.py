"""A small course with one rule of each kind, and right code for it."""

NAIVE = """
def row_sums_naive(X):
    sums = np.zeros(len(X))
    for i in range(len(X)):
        sums[i] = X[i].sum()
    return sums
"""
SUMS = """
def row_sums(X):
    return X.sum(axis=1)
"""
SHARES = """
def shares(X):
    return X / row_sums(X)[:, None]
"""
LENGTH = """
def length(v):
    return float(np.sqrt(v @ v))
"""
SQUARES = """
def squares(v):
    return np.cumsum(v * v)
"""
MODEL = """
class Model:
    def fit(self, X):
        self.means = [row.mean() for row in X]
        return self

    def predict(self, scale):
        return np.array(self.means) * scale
"""
RIGHT = "import numpy as np\n" + NAIVE + SUMS + SHARES + LENGTH + SQUARES + MODEL

EXERCISES = """
from grader import Script, exercise
from reference import ruled


def matrix(rng, size):
    return rng.uniform(1, 9, (size + 1, 3)).round(3)


def vector(rng, size):
    return rng.uniform(1, 9, size + 1).round(3)


def long_vector(rng, size):
    return rng.uniform(1, 9, 30_000)


naive = exercise(ruled.row_sums_naive, points=1, cases=5)(matrix)

row_sums = exercise(ruled.row_sums, points=1, cases=5)(matrix)
row_sums.forbid("loops")

shares = exercise(ruled.shares, points=1, cases=5)(matrix)
shares.forbid("loops")
shares.keeps_inputs()
shares.must_call(row_sums, costs=0.25)

length = exercise(ruled.length, points=1, cases=5)(vector)
length.forbid(
    "sorted", "numpy.linalg.norm", "numpy.hypot", "list.sort", "collections.Counter", "heapq"
)

squares = exercise(ruled.squares, points=1, cases=5)(vector)
squares.within(5, on=long_vector)


@exercise(ruled.Model.predict, points=1, cases=5)
def predict(rng, size):
    script = Script()
    model = script.call()
    model.fit(matrix(rng, size))
    script.check(model.predict(float(rng.integers(2, 9))))
    return script


predict.forbid("loops")
"""

FILES = {
    "reference/ruled.py": RIGHT,
    "assignments/ruled/assignment.yaml": "title: Rules\n",
    "assignments/ruled/exercises.py": EXERCISES,
}
