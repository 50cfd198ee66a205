"""An input keeps a type that the student's code may rely on."""

from collections import Counter, OrderedDict, defaultdict, deque, namedtuple

import numpy as np
import pytest

from grader.values.codec import decode, encode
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
        (np.eye(2).view(np.matrix) + 1, lambda matrix: (matrix * matrix).tolist()),
        (np.ma.masked_array([1.0, 9.0], [False, True]), lambda values: values.mean()),
        (np.array([(1, 2.5)], dtype=[("n", "i8"), ("x", "f8")]), lambda rows: rows["x"][0]),
    ],
)
def test_it_works_alike_when_sent_and_when_pasted(value, use):
    source = literal(value, exact=True)
    sent = decode(encode(value, None, exact=True), None, exact=True)

    assert use(sent) == use(eval(source, scope_for(source))) == use(value)


def test_the_judge_makes_only_data_of_it():
    sent = encode([Step(1, 2), Counter("a")], None, exact=True)

    assert list(map(type, decode(sent, None))) == [tuple, dict]


REFERENCE = """
def smoothed(counts, word): return counts.get(word, 0) + 1
def count(counts, word): counts[word] = counts.get(word, 0) + 1
"""
RIGHT = """
def smoothed(counts, word): return counts[word] + 1
def count(counts, word): counts[word] += 1
"""
EXERCISES = """
from collections import Counter
from grader import exercise
from reference import hw

exercise(hw.smoothed, points=1)(lambda rng, size: (Counter(rng.integers(9, size=size).tolist()), 3))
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
    assert [each.credit for each in grade("hw", RIGHT, course).result.outcomes] == [1, 1]


def test_a_counterexample_makes_the_same_type(grade, course):
    shown = grade("hw", RIGHT.replace("+ 1", "+ 2"), course)["smoothed"].counterexample

    assert "import collections" in shown.call
    assert "smoothed(collections.Counter({" in shown.call
