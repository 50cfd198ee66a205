"""Invented classes to time, in which no two students have the same code."""

import itertools
import json
import random
import shutil
from collections.abc import Iterable
from pathlib import Path

from benchmarks import peers
from tests.samples import samples

ROOT = Path(__file__).parents[1]

EXPERIMENTS = """
%matplotlib inline
import pandas as pd
import matplotlib.pyplot as plt
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier
X, y = load_iris(return_X_y=True)
display(pd.DataFrame(X).describe())
print(KNeighborsClassifier(3).fit(X, y).score(X, y), knn_classify(X, y, X[0], 3))
plt.scatter(X[:, 0], X[:, 1], c=y)
plt.show()
"""
SAME_CHECKS = """
import itertools
from cases import A, B, X, Y, hidden, np
from grader import exercise, typed_in
from reference import knn

def add(name, example):
    stored = itertools.cycle([tuple(args) for args, _ in hidden(name)])
    declare = exercise(getattr(knn, name), points=1, cases=20)
    declare(lambda rng, size: next(stored)).example(*example)
"""
LARGE_INPUT = '''
from grader import exercise
from reference import large

@exercise(large.column_means, points=1, cases=1)
def column_means(rng, size):
    """Average the columns of 50 MB."""
    return rng.normal(size=(62_500, 100))
'''
# Each ends by itself or by its limit, and writes only where it stands.
TROUBLES = [
    "while True: pass",
    "def euclidean_distance(a, b):\n    while True: pass",
    "def knn_regress(*args):\n    import os; os._exit(0)",
    "def knn_regress(*args):\n    while True:\n        try:\n            while True: pass\n"
    "        except BaseException: pass",
    "def standardize(a, b):\n    return [bytearray(10**8) for _ in range(20)]",
    "print('x' * 10**8)",
    "def voronoi_cells(a, b):\n    for n in range(200): open(str(n), 'wb').write(bytes(2**20))",
    "def hamming_distance(a, b:\n    return 0\nimport sys; sys.exit(input())",
    "def manhattan_distance(a, b):\n    import os; os.write(3, b'x' * 10**6)",
    "import threading; threading.Event().wait(60)",
]


def write_class(folder: Path, sources: Iterable[str], count: int, suffix: str = ".py") -> Path:
    for number, source in zip(range(count), itertools.cycle(sources), strict=False):
        text = f"{source}\n\nSTUDENT = {number}\n"
        if suffix == ".ipynb":
            text = peers.notebook(map(peers.cell, text.split("\n\n\n")))
        peers.write(folder / f"s{number:05}{suffix}", text)
    return folder


def plain_knn() -> str:
    return "\n\n\n".join(["import numpy as np", *peers.SOLUTION.values()])


def half_with_bugs(assignment: str) -> list[str]:
    written = list(samples("blind/first", assignment))
    rng = random.Random(0)
    bugs, right = ([s.source for s in written if s.kind == each] for each in ("bug", "right"))
    return [source for bug in bugs for source in (bug, rng.choice(right))]


def same_checks_course(folder: Path) -> Path:
    """Write a course that makes just the peers' 170 checks."""
    assignment = folder / "assignments/knn"
    peers.write_cases(assignment)
    lines = [SAME_CHECKS.replace("from cases", "from .cases")]
    lines += [f"add({name!r}, ({args}))" for name, (_, args, _) in peers.WORKED.items()]
    lines += [f"typed_in(knn, 'LABEL_{each}', 'Label {each}', points=1)" for each in "AB"]
    peers.write(assignment / "exercises.py", "\n".join(lines))
    peers.write(assignment / "assignment.yaml", "title: kNN\nbanned: [sklearn, scipy]\n")
    peers.write(folder / "reference/knn.py", plain_knn())
    shutil.copy(ROOT / "config.yaml", folder)
    return folder


def pytest_course(folder: Path) -> Path:
    """Write the same checks as a plain pytest suite."""
    same_checks_course(folder)
    (folder / "assignments/knn/exercises.py").unlink()
    tests = [f"def test_{n}():\n{peers.body(*peers.checks(n, 'knn.'))}" for n in peers.SOLUTION]
    head = f"import knn, pytest\n{peers.IMPORTS}\npytestmark = pytest.mark.points(1)"
    peers.write(folder / "assignments/knn/test_knn.py", "\n\n".join([head, *tests]))
    return folder


def large_input_course(folder: Path) -> tuple[Path, str]:
    solution = "def column_means(X):\n    return X.mean(axis=0)\n"
    peers.write(folder / "config.yaml", json.dumps({"seed": 1, "libraries": ["numpy"]}))
    peers.write(folder / "reference/large.py", solution)
    peers.write(folder / "assignments/large/exercises.py", LARGE_INPUT)
    peers.write(folder / "assignments/large/assignment.yaml", "title: Large")
    return folder, solution
