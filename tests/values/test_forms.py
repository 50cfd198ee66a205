"""Right values in another form count as the author says, or else are flagged."""

import subprocess
import sys

import pytest

from grader.author_tools.verify.ties import check_ties
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.judge.doubts.common import TINY_FLAG
from grader.judge.doubts.losses import (
    CHANCE_FLAG,
    FLOAT32_FLAG,
    LIST_ORDER_FLAG,
    ROW_NUMBERS_FLAG,
    ROW_ORDER_FLAG,
    SCRATCH_FLAG,
    SHAPE_FLAG,
    SIGN_FLAG,
    STOPPING_FLAG,
    TIE_FLAG,
)
from grader.judge.doubts.passes import (
    COLUMN_ORDER_FLAG,
    DICT_ORDER_FLAG,
    DTYPE_FLAG,
    FORM_FLAG,
    HUGE_FLAG,
    LABELS_FLAG,
    NAME_FLAG,
    PLAIN_NUMBER_FLAG,
    SCALES_FLAG,
)
from grader.pipeline.stages import Grader

REFERENCE = """
from collections import Counter
from dataclasses import dataclass
import numpy as np
import pandas as pd
from scipy import optimize

def unsaid(t): return t.astype({"kind": "category"})
def counted(t): return t.astype({"kind": "category", "x": "Int8"}), np.float32(t.x)
def free(t): return t.astype({"kind": "category"})
def renamed(t): return t.rename(columns=str.upper)
def arranged(t):
    "Return the columns x and kind, in that order."
    return t[["x", "kind"]]
def summary(t): return pd.Series({"low": t.x.min() - 1, "high": t.x.max()})
def doubled(x): return [each * factor for each in x for factor in (1, 2)]
def backwards(x):
    "Reverse it."
    return list(x[::-1])
def newton(x, tol=1e-4):
    guess = x + 1
    while abs(guess**2 - x - 1).max() > tol:
        guess = guess - (guess**2 - x - 1) / guess / 9
    return guess
def move(x): return max(range(6), key=lambda step: (step + len(x)) % 3)
def column(x): return _best(np.array([x.sum() * 3 / 3, x[::-1].sum(), -1]))
def _best(scores): return np.argmax(scores)
def searched(x):
    best = None
    for step in range(6):
        if best is None or (step + len(x)) % 3 > best[0]:
            best = (step + len(x)) % 3, step
    return best[1]
def nearest(x): return abs(np.arange(4) - 1.5 + 0 * x[0]).argmin()
def commonest(x): return Counter("abab").most_common(1)[0][0]
def top(x): return pd.Series([1, 0, 1]).idxmax()
def first(x):
    "Break ties as you like."
    return (scores := [1.0, 1.0]).index(max(scores))
def axis(x): return np.linalg.svd(np.outer(x, x))[2][0]
def seeded(x): return np.random.default_rng(1).random(len(x))
def sizes(t): return t.kind.astype(pd.CategoricalDtype(["b", "a"], ordered=True))
def named(t):
    "Return x, named y."
    return t.x.rename("y")
def relaxed(x):
    least, is_changed = 9.0, True
    while is_changed:
        is_changed = False
        for each in x:
            if each < least: least, is_changed = each, True
    return least
@dataclass
class Row:
    scores: tuple
    def best(self): return max(range(2), key=self.scores.__getitem__)
def of_a_row(x): return Row((1, 1)).best()
def modes(x): return pd.Series([1, 2]).mode().tolist()
def drawn(x): return np.random.random(len(x)) < 0.5, np.random.random()
def of_inputs(x):
    '''Return a row. x has the shape of a vector.

    Args:
        x: of shape (n,).
    '''
    return x[None]
def gaps(t): return t.kind.where(t.x > 4)
def sums(t): return t.groupby("kind").x.sum()
def large(t): return t[t.x > 4]
def ranked(t): return np.argsort(t.x.values // 4, kind="stable")
def by_a_rule(t):
    "Ties keep their order."
    return np.argsort(t.x.values // 4, kind="stable")
def either(t): return np.uint8(t.x)
def enough(x): return np.argmax(np.cumsum(x) > x.sum() / 2)
def root(x): return x ** 0.5
def scaled(x): return (x[:2] + 1) * [1, 3e6]
def masked(x): return np.where(np.arange(len(x)) % 2, -1e9, x / 3)
def seconds(x): return 1.7e9 + 60 * x
def pixels(x): return (x * 255).round().astype(np.uint8)
def labels(x): return (x > 0.5).astype(int)
def row(x): return {"b": x[None]}, x.sum()
def stated(x):
    "Return it with shape (1, n)."
    return x[None]
def best(t): return t.sort_values("x", kind="stable").drop_duplicates("kind")
def kinds(t): return t.kind.unique()
def near(x):
    "Return the places of the three smallest, in any order."
    return np.argsort(x)[:3]
def counted_up(x):
    "Return a Python integer."
    return len(x)
def front(t): return t[["x", "kind"]]
def by_score(t):
    "Highest first."
    pairs = list(enumerate(t.x + t.index / 99))
    pairs.sort(key=lambda pair: -pair[1])
    return dict(pairs)
def step(w, g):
    "Update w in place."
    g *= 0.1
    w -= g
def solved(x): return optimize.minimize(lambda w: (w[0] - x[0] - 9) ** 4, 0).x
def error(a, b): return ((a - b) ** 2).mean()
"""
EXERCISES = """
import numpy as np
import pandas as pd
from grader import OneOf, exercise
from reference import hw

def table(rng, size):
    return pd.DataFrame({"kind": rng.choice(["a", "b"], size), "x": rng.integers(9, size=size)})

for each, dtypes in (hw.unsaid, None), (hw.counted, True), (hw.free, False):
    exercise(each, points=1, cases=4, dtypes=dtypes)(table)
for each in hw.summary, hw.renamed, hw.arranged, hw.gaps, hw.sums, hw.large, hw.sizes, hw.named:
    exercise(each, points=1, cases=4)(table)
for each in hw.seconds, hw.pixels, hw.labels, hw.row, hw.stated, hw.root, hw.enough:
    exercise(each, points=1, cases=4)(lambda rng, size: rng.random(size + 1))
for each in hw.doubled, hw.backwards, hw.newton, hw.of_inputs, hw.move, hw.column, hw.drawn:
    exercise(each, points=1, cases=4)(lambda rng, size: rng.random(size + 1))
for each in hw.searched, hw.nearest, hw.commonest, hw.top, hw.first, hw.axis, hw.seeded:
    exercise(each, points=1, cases=4)(lambda rng, size: rng.random(size + 1))
for each in hw.relaxed, hw.of_a_row, hw.modes:
    exercise(each, points=1, cases=4)(lambda rng, size: rng.random(size + 1))
for each in hw.near, hw.solved, hw.counted_up:
    exercise(each, points=1, cases=4)(lambda rng, size: rng.random(size + 3))
exercise(hw.step, points=1, cases=4)(lambda rng, size: (rng.random(size), rng.random(size)))
for each in hw.ranked, hw.by_a_rule, hw.best, hw.kinds, hw.front, hw.by_score:
    exercise(each, points=1, cases=4)(lambda rng, size: table(rng, size + 5))
either = exercise(hw.either, points=1, cases=4, dtypes=True)(table)
either.expects(lambda t: OneOf(hw.either(t), hw.either(t)[::-1]))
for each in hw.masked, hw.scaled:
    exercise(each, points=1, cases=4)(lambda rng, size: rng.random(size + 2, np.float32))

@exercise(hw.error, points=1)
def error(rng, size):
    a = rng.uniform(1, 2, 50)
    return np.float32(a), np.float32(a + rng.normal(0, 1e-3, 50))
"""


@pytest.fixture(scope="module")
def course(make_hw):
    config = {"config.yaml": "seed: 1\nlibraries: [numpy, pandas]"}
    return make_hw(REFERENCE, EXERCISES, config)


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
        ("renamed", "t.rename(columns=str.upper)[['X', 'KIND']]", 1, []),
        ("arranged", "t", 1, [COLUMN_ORDER_FLAG]),
        ("arranged", "t.iloc[:, ::-1]", 1, []),
        ("summary", "{'high': t.x.max(), 'low': t.x.min() - 1}", 0, [ROW_ORDER_FLAG]),
        ("doubled", "[*t, *2 * t]", 0, [LIST_ORDER_FLAG]),
        ("backwards", "list(t)", 0, []),
        ("newton", "(t + 1) ** 0.5", 0, [FLOAT32_FLAG]),
        ("newton", "(t + 1) ** 0.5 - 1e-3", 0, [STOPPING_FLAG]),
        ("newton", "t + 1", 0, []),
        ("move", "max(range(6)[::-1], key=lambda step: (step + len(t)) % 3)", 0, [TIE_FLAG]),
        ("column", "1", 0, [TIE_FLAG]),
        ("searched", "move(t) + 3", 0, [TIE_FLAG]),
        ("nearest", "2", 0, [TIE_FLAG]),
        ("commonest", "'b'", 0, [TIE_FLAG]),
        ("relaxed", "max(t)", 0, []),
        ("of_a_row", "1", 0, [TIE_FLAG]),
        ("modes", "[1]", 0, []),
        ("top", "2", 0, [TIE_FLAG]),
        ("first", "1", 0, [TIE_FLAG]),
        ("axis", "-np.linalg.svd(np.outer(t, t))[2][0]", 0, [SIGN_FLAG]),
        ("axis", "t", 0, []),
        ("seeded", "np.random.RandomState(1).random(len(t))", 0, [CHANCE_FLAG]),
        ("seeded", "'hello'", 0, []),
        ("sizes", "t.kind.astype('category')", 1, [DTYPE_FLAG]),
        ("named", "t.x", 1, [NAME_FLAG]),
        ("drawn", "np.random.random(len(t)) > 0.5, np.random.random()", 0, [CHANCE_FLAG]),
        ("of_inputs", "t", 0, [SHAPE_FLAG]),
        ("gaps", "[k if x > 4 else None for k, x in t.values]", 1, []),
        ("sums", "dict(t.groupby('kind').x.sum())", 1, []),
        ("sums", "t.groupby('kind').x.sum()[::-1]", 0, [ROW_ORDER_FLAG]),
        ("sums", "t.groupby('kind')[['x']].sum()", 0, [SHAPE_FLAG]),
        ("large", "t[t.x > 4].reset_index(drop=True)", 0, [ROW_NUMBERS_FLAG]),
        ("large", "t[t.x < 4].reset_index(drop=True)", 0, []),
        ("ranked", "np.argsort(-(t.x.values // 4), kind='stable')[::-1]", 0, [TIE_FLAG]),
        ("by_a_rule", "np.argsort(-(t.x.values // 4), kind='stable')[::-1]", 0, []),
        ("either", "np.uint8(t.x)[::-1]", 1, []),
        ("either", "np.int64(t.x)", 0, []),
        ("root", "np.float32(t + 1e-6) ** 0.5", 0, [FLOAT32_FLAG]),
        ("root", "t ** 0.51", 0, []),
        ("masked", "t * np.float32(1 / 3) + np.arange(len(t)) % 2 * np.float32(-1e9)", 1, []),
        ("masked", "np.where(np.arange(len(t)) % 2, -1e9, t)", 0, []),
        ("scaled", "[0, (t[1] + 1) * 3e6]", 1, [SCALES_FLAG]),
        ("enough", "np.argmin(np.cumsum(t) > t.sum() / 2)", 0, []),
        ("seconds", "1.7e9 + 0 * t", 1, [HUGE_FLAG]),
        ("seconds", "60 * (t + 1.7e9 / 60)", 1, []),
        ("pixels", "(t * 255).round()", 1, [DTYPE_FLAG]),
        ("labels", "t > 0.5", 1, []),
        ("row", "{'b': t}, np.array([t.sum()])", 0, [SHAPE_FLAG]),
        ("row", "{'b': 2 * t}, t.sum()", 0, []),
        ("stated", "t", 0, []),
        ("best", "t.loc[t.x.groupby(t.kind).idxmin()[::-1]]", 0, [ROW_ORDER_FLAG]),
        ("kinds", "np.unique(t.kind)[::-1]", 0, [LIST_ORDER_FLAG]),
        ("near", "np.argsort(t)[2::-1]", 0, [LIST_ORDER_FLAG]),
        ("counted_up", "np.array(len(t))", 1, [PLAIN_NUMBER_FLAG]),
        ("front", "t", 1, [FORM_FLAG]),
        ("front", "t.iloc[:, ::-1]", 1, []),
        ("by_score", "dict(t.x + t.index / 99)", 1, [DICT_ORDER_FLAG]),
        ("step", "t.__isub__(0.1 * b).any() and None", 0, [SCRATCH_FLAG]),
        ("step", "b.__imul__(0.1).any() and None", 0, []),
        ("solved", "t[:1] + 9", 0, [STOPPING_FLAG]),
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


def test_verify_asks_about_a_dtype_that_the_reference_sets_and_a_sign_that_it_leaves(course):
    with Grader(load_assignment(find_course(course), "hw")) as grader:
        found = {each.text.split()[0]: each.text for each in check_ties(grader)}

    assert [name for name in found if "dtype" in found[name]] == ["unsaid", "sizes", "pixels"]
    assert [name for name in found if "sign" in found[name]] == ["axis"]


def test_the_public_tests_compare_dtypes_as_grading_does(course, run_grader):
    assert run_grader("release", cwd=course).returncode == 0
    folder = course / "student_template/hw"

    def passes(source):
        (folder / "hw.py").write_text(source)
        return subprocess.run([sys.executable, "-m", "pytest"], cwd=folder).returncode == 0

    assert passes(REFERENCE + "def free(t): return t")
    assert not passes(REFERENCE + "def counted(t): return t, np.float32(t.x)")
