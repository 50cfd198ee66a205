"""Right values in another form count as the author says, or else are flagged."""

import subprocess
import sys

import pytest

from grader.author_tools.verify.ties import check_ties
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.judge.doubts import (
    DTYPE_FLAG,
    HUGE_FLAG,
    LABELS_FLAG,
    ROW_ORDER_FLAG,
    SHAPE_FLAG,
    TINY_FLAG,
)
from grader.pipeline.stages import Grader

REFERENCE = """
import numpy as np
import pandas as pd

def unsaid(t): return t.astype({"kind": "category"})
def counted(t): return t.astype({"kind": "category", "x": "Int8"}), np.float32(t.x)
def free(t): return t.astype({"kind": "category"})
def renamed(t): return t.rename(columns=str.upper)
def gaps(t): return t.kind.where(t.x > 4)
def sums(t): return t.groupby("kind").x.sum()
def seconds(x): return 1.7e9 + 60 * x
def pixels(x): return (x * 255).round().astype(np.uint8)
def labels(x): return (x > 0.5).astype(int)
def row(x): return {"b": x[None]}, x.sum()
def stated(x):
    "Return it with shape (1, n)."
    return x[None]
def error(a, b): return ((a - b) ** 2).mean()
"""
EXERCISES = """
import numpy as np
import pandas as pd
from grader import exercise
from reference import hw

def table(rng, size):
    return pd.DataFrame({"kind": rng.choice(["a", "b"], size), "x": rng.integers(9, size=size)})

for each, dtypes in (hw.unsaid, None), (hw.counted, True), (hw.free, False):
    exercise(each, points=1, cases=4, dtypes=dtypes)(table)
for each in hw.renamed, hw.gaps, hw.sums:
    exercise(each, points=1, cases=4)(table)
for each in hw.seconds, hw.pixels, hw.labels, hw.row, hw.stated:
    exercise(each, points=1, cases=4)(lambda rng, size: rng.random(size + 1))

@exercise(hw.error, points=1)
def error(rng, size):
    a = rng.uniform(1, 2, 50)
    return np.float32(a), np.float32(a + rng.normal(0, 1e-3, 50))
"""


@pytest.fixture(scope="module")
def course(make_course):
    files = {"assignments/hw/assignment.yaml": "title: H", "assignments/hw/exercises.py": EXERCISES}
    config = {"config.yaml": "seed: 1\nlibraries: [numpy, pandas]"}
    return make_course(files | config | {"reference/hw.py": REFERENCE})


@pytest.mark.parametrize(
    ("name", "body", "credit", "flags"),
    [
        ("unsaid", "t.assign(kind=pd.Categorical(t.kind))", 1, []),
        ("unsaid", "t", 1, [DTYPE_FLAG]),
        ("counted", "t.astype({'kind': 'category', 'x': 'int8'}), np.float32(t.x)", 1, []),
        ("counted", "t.astype({'x': 'int8'}), np.float32(t.x)", 0, []),
        ("counted", "t.astype({'kind': 'category', 'x': 'int8'}), list(t.x)", 0, []),
        ("free", "t", 1, []),
        ("renamed", "t.values", 1, [LABELS_FLAG]),
        ("gaps", "[k if x > 4 else None for k, x in t.values]", 1, []),
        ("sums", "dict(t.groupby('kind').x.sum())", 1, []),
        ("sums", "t.groupby('kind').x.sum()[::-1]", 0, [ROW_ORDER_FLAG]),
        ("seconds", "1.7e9 + 0 * t", 1, [HUGE_FLAG]),
        ("seconds", "60 * (t + 1.7e9 / 60)", 1, []),
        ("pixels", "(t * 255).round()", 1, [DTYPE_FLAG]),
        ("labels", "t > 0.5", 1, []),
        ("row", "{'b': t}, np.array([t.sum()])", 0, [SHAPE_FLAG]),
        ("row", "{'b': 2 * t}, t.sum()", 0, []),
        ("stated", "t", 0, []),
        ("error", "np.sum((t - b) ** 2 / len(t))", 1, []),
        ("error", "np.mean((np.float64(t) - b) ** 2)", 1, []),
        ("error", "np.sum((t - b) ** 2) / (len(t) - 1)", 1, [TINY_FLAG]),
    ],
)
def test_credit_and_flags(grade, course, name, body, credit, flags):
    outcome = grade("hw", f"{REFERENCE}def {name}(t, b=None): return {body}", course)[name]

    assert (outcome.credit, outcome.flags) == (credit, flags)


def test_the_student_is_told_which_column_has_another_dtype(grade, course):
    outcome = grade("hw", f"{REFERENCE}def counted(t): return t, np.float32(t.x)", course)

    assert "expected dtype category" in outcome["counted"].counterexample.difference


def test_verify_asks_about_a_dtype_that_the_reference_sets(course):
    with Grader(load_assignment(find_course(course), "hw")) as grader:
        found = [each.text.split()[0] for each in check_ties(grader) if "dtype" in each.text]

    assert found == ["unsaid", "pixels"]


def test_the_public_tests_compare_dtypes_as_grading_does(course, run_grader):
    assert run_grader("release", cwd=course).returncode == 0
    folder = course / "student_template/hw"

    def passes(source):
        (folder / "hw.py").write_text(source)
        return subprocess.run([sys.executable, "-m", "pytest"], cwd=folder).returncode == 0

    assert passes(REFERENCE + "def free(t): return t")
    assert not passes(REFERENCE + "def counted(t): return t, np.float32(t.x)")
