"""An input keeps a type that the student's code may rely on."""

import io
import subprocess
import sys
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple

import numpy as np
import pandas as pd
import pytest

from grader.judge.doubts.losses import READ_KEYS_FLAG
from grader.values.codec import Malformed, decode, encode
from grader.values.literal import literal
from grader.values.scope import scope_for

Step = namedtuple("Step", "reward done")


@pytest.mark.parametrize(
    ("value", "use"),
    [
        (Counter("aab"), lambda counts: counts["z"] + counts["a"]),
        (OrderedDict(a=1, b=2), lambda pairs: pairs.popitem(last=False)),
        (defaultdict(list, a=[1]), lambda lists: lists["y"] is not lists["z"] and lists["a"]),
        (defaultdict(lambda: defaultdict(lambda: 0.5)), lambda table: table["s"]["a"]),
        (deque([1, 2], maxlen=2), lambda last: last.append(3) or last.popleft()),
        ([Step(1.5, Counter("a"))], lambda steps: steps[0].reward + steps[0].done["z"]),
        (io.StringIO("a,b\n1,2\n"), lambda file: pd.read_csv(file).b[0]),
        (io.BytesIO(b"ab"), lambda file: file.read(1)),
        (np.eye(2).view(np.matrix) + 1, lambda matrix: (matrix * matrix).tolist()),
        (np.ma.masked_array([1.0, 9.0], [False, True]), lambda values: values.mean()),
        (np.rec.array([(1, 2.5)], names="n,x"), lambda rows: rows.x[0]),
        (np.ma.masked_array([1, 9], [False, True], fill_value=-1), lambda v: v.filled().tolist()),
        (np.array([(1, 2.5)], dtype=[("n", "i8"), ("x", "f8")]), lambda rows: rows["x"][0]),
    ],
)
def test_it_works_alike_when_sent_and_when_pasted(value, use):
    source = literal(value, exact=True)
    sent = decode(encode(value, None, exact=True), None, exact=True)

    assert use(sent) == use(eval(source, scope_for(source))) == use(value)


def test_what_cannot_be_sent_as_it_is_is_refused():
    numbers = defaultdict(lambda: len(numbers))

    with pytest.raises(TypeError, match="whose default changes"):
        encode(numbers, None, exact=True)
    with pytest.raises(Malformed, match="must end"):
        encode(iter(range(2_000_000)), None, exact=True)


@pytest.mark.parametrize(
    ("value", "use"),
    [
        (pd.Series(pd.period_range("2024-01", periods=2, freq="M")), lambda s: list(s.dt.year)),
        (
            pd.Series([1, 2], pd.period_range("2024", periods=2, freq="Y")),
            lambda s: s.index.year[1],
        ),
        (pd.Series([1, 2], pd.date_range("2024", periods=2)), lambda s: s.index[1] + s.index.freq),
        (
            pd.Series(1, pd.date_range("2024", periods=2, freq=pd.DateOffset(months=1))),
            pd.Series.sum,
        ),
        (pd.cut(pd.Series([1, 4]), [0, 2, 6]), lambda s: list(s.cat.categories.mid)),
    ],
)
def test_a_table_keeps_its_periods_frequency_and_intervals(value, use):
    assert use(decode(encode(value, None), None)) == use(value)


def test_the_judge_makes_only_data_of_it():
    sent = encode([Step(1, 2), Counter("a")], None, exact=True)

    assert list(map(type, decode(sent, None))) == [tuple, dict]


REFERENCE = """
def smoothed(counts, word): return counts.get(word, 0) + 1
def count(counts, word): counts[word] = counts.get(word, 0) + 1
def learn(values, state, then): values[state] = values.get(then, 0) + 1
def total(points): return sum(x + y for x, y in points)
def take(counts): del counts[0]
def visit(seen): seen[1] += 1 + seen[9]
"""
RIGHT = """
def smoothed(counts, word): return counts[word] + 1
def count(counts, word): counts[word] += 1
def learn(values, state, then): values[state] = values[then] + 1
class Point(__import__("typing").NamedTuple):
    x: float
    y: float
    def size(self): return self.x + self.y
def total(points): return sum(each.size() for each in points)
def take(counts): counts.pop(0 * counts[7])
def visit(seen): seen[1] += 1 - seen[9]
"""
EXERCISES = """
from collections import Counter, defaultdict, namedtuple
from grader import exercise
from reference import hw

exercise(hw.smoothed, points=1)(lambda rng, size: (Counter(rng.integers(9, size=size).tolist()), 3))
exercise(hw.learn, points=1)(lambda rng, size: (defaultdict(int, {0: size}), 1, size % 3 * 2))
Point = namedtuple("Point", "x y")
exercise(hw.total, points=1)(lambda rng, size: [Point(*rng.random(2)) for _ in range(size)])
for each in hw.take, hw.visit:
    exercise(each, points=1)(lambda rng, size: defaultdict(int, {0: 1, 1: size}))
"""
TESTS = """
from collections import Counter
import pytest
import hw

@pytest.mark.points(1)
def test_count():
    hw.count(counts := Counter("a"), "b")
    assert counts == Counter("ab")
"""


@pytest.fixture(scope="module")
def course(make_course):
    files = {"assignment.yaml": "title: H", "exercises.py": EXERCISES, "test_hw.py": TESTS}
    in_place = {f"assignments/hw/{name}": text for name, text in files.items()}
    return make_course(in_place | {"reference/hw.py": REFERENCE})


def test_code_that_relies_on_it_gets_its_marks_from_cases_and_from_tests(grade, course):
    assert [each.credit for each in grade("hw", RIGHT, course).result.outcomes] == [1] * 6


def test_a_key_that_is_not_deleted_costs_marks_and_one_that_was_not_read_is_flagged(grade, course):
    graded = grade(
        "hw", RIGHT + "def take(counts): counts[0] -= 1\ndef visit(seen): seen[1] += 1", course
    )

    assert [graded[name].credit for name in ("take", "visit")] == [0, 0]
    assert [graded[name].flags for name in ("take", "visit")] == [[], [READ_KEYS_FLAG]]


def test_a_counterexample_makes_the_same_type(grade, course):
    shown = grade("hw", RIGHT.replace("+ 1", "+ 2"), course)["smoothed"].counterexample

    assert "import collections" in shown.call
    assert "smoothed(collections.Counter({" in shown.call


def test_the_public_tests_also_overlook_keys_that_were_only_read(course, run_grader):
    assert run_grader("release", "hw", cwd=course).returncode == 0
    folder = course / "student_template/hw"
    (folder / "hw.py").write_text(RIGHT)
    code = "import hw, hw_checks.cases as c; print(c.CHECKS.failure('learn', vars(hw)))"

    assert subprocess.check_output([sys.executable, "-c", code], cwd=folder) == b"None\n"
