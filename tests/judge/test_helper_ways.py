"""One charge, where later code relies on the ways of the student's own wrong helper."""

import pytest

from grader.values.calls import Call
from grader.values.hand_over import hand_over

RIGHT = """
import numpy as np

def ends(v):
    # BEGIN SOLUTION
    return [min(v), max(v)]
    # END SOLUTION

def spread(v):
    # BEGIN SOLUTION
    low, high = ends(v)
    return high - low
    # END SOLUTION

def step(x, w):
    # BEGIN SOLUTION
    return x * w, (x, w)
    # END SOLUTION

def step_back(cache):
    # BEGIN SOLUTION
    x, w = cache
    return w
    # END SOLUTION

def chain(x, ws):
    # BEGIN SOLUTION
    caches = []
    for w in ws:
        x, cache = step(x, w)
        caches.append(cache)
    return x, caches
    # END SOLUTION

def chain_back(caches):
    # BEGIN SOLUTION
    return np.prod([step_back(cache) for cache in caches])
    # END SOLUTION

def total(x, w):
    # BEGIN SOLUTION
    out, cache = step(x, w)
    return out + step_back(cache)
    # END SOLUTION

def middle(v):
    # BEGIN SOLUTION
    return sum(ends(v)) / 2
    # END SOLUTION

class Mean:
    count = 1
    def fit(self, v):
        # BEGIN SOLUTION
        self.values = v
        return sum(v)
        # END SOLUTION
    def predict(self):
        # BEGIN SOLUTION
        return sum(self.values) / len(self.values)
        # END SOLUTION
"""
EXERCISES = """
from grader import Script, exercise
from reference import ways

def numbers(rng, count):
    return rng.uniform(2, 9, count).round(2).tolist()

def graded(subject, result):
    def draw(rng, size):
        script = Script()
        script.check(result(script, numbers(rng, 3)))
        return script
    exercise(subject, points=1, cases=3)(draw)

def fitted(script, v):
    model = script.call()
    model.fit(v)
    return model

exercise(ways.ends, points=1, cases=3)(lambda rng, size: numbers(rng, 3))
spread = exercise(ways.spread, points=1, cases=3)(lambda rng, size: numbers(rng, 3))

@spread.edge
def all_equal(rng, size):
    return numbers(rng, 1) * 3

graded(ways.step, lambda s, v: s.call(v[0], v[1])[0])
graded(ways.step_back, lambda s, v: s.call(s.own(ways.step)(v[0], v[1])[1]))
graded(ways.chain, lambda s, v: s.call(2.0, v)[0])
graded(ways.chain_back, lambda s, v: s.call(s.own(ways.chain)(2.0, v)[1]))
exercise(ways.total, points=1, cases=3)(lambda rng, size: tuple(numbers(rng, 2)))
graded(ways.Mean.fit, lambda s, v: s.call().fit(v))
graded(ways.Mean.predict, lambda s, v: fitted(s, v).predict())
"""
TESTS = """
import pytest, ways
@pytest.mark.points(1)
def test_middle():
    assert ways.middle([1, 2, 7]) == 4
"""
ENDS, UNPACKING = "return [min(v), max(v)]", "low, high = ends(v)"
AS_ARRAY = {ENDS: "return np.array([0, max(v)])"}
OWN_CACHE = {"w, (x, w)": "w, (w, x)", "x, w = cache": "w, x = cache"}
WRONG_FIT = {"return sum(v)": "return 0"}
CRASHES_WITH_OURS = {"min(v)": "0", "high - low": "[high][int(low)]"}


@pytest.fixture(scope="module")
def graded(make_course, grade):
    files = {"assignments/ways/assignment.yaml": "title: W", "reference/ways.py": RIGHT}
    files["assignments/ways/test_ways.py"] = TESTS
    course = make_course(files | {"assignments/ways/exercises.py": EXERCISES})

    def graded(changes):
        source = RIGHT
        for old, new in changes.items():
            assert old in source
            source = source.replace(old, new)
        return grade("ways", source, course)

    return graded


@pytest.fixture(scope="module")
def charged(graded):
    """Return the exercises that lose points, each with whether a second charge is feared."""

    def charged(changes):
        outcomes = graded(changes).result.outcomes
        return {o.name: "charged twice" in "".join(o.flags) for o in outcomes if o.credit < 1}

    return charged


@pytest.mark.parametrize(
    ("helper", "changes"),
    [
        ("ends", AS_ARRAY | {UNPACKING: "low, high = ends(v) * 2 / 2"}),
        (
            "ends",
            AS_ARRAY
            | {UNPACKING: "low, high = (ends(v) + ends(v))[-2:]", "- low": "/ 2 - low / 2"},
        ),
        ("step", OWN_CACHE | {"x * w,": "x + w,"}),
        ("step_back", OWN_CACHE | {"return w\n": "return x\n"}),
        ("chain", OWN_CACHE | {"caches = []": "caches = [0] * (4 / 2)"}),
        ("ends", AS_ARRAY | {"sum(ends(v)) / 2": "ends(v).mean()"}),
    ],
    ids=["array", "array with no crash", "forward", "backward", "cache of caches", "pytest"],
)
def test_code_that_fits_the_students_own_ways_keeps_its_points(charged, helper, changes):
    assert charged(changes) == {helper: False}


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("spread", {ENDS: "return [0, 0, max(v)], 1", UNPACKING: "(_, low, high), _ = ends(v)"}),
        (
            "spread",
            {
                ENDS: "v.sort(); return [0, 0]",
                UNPACKING: "ends(v); low, high = v[::2]; v.pop()",
                "- low": "- low + 1",
            },
        ),
        (
            "spread",
            {
                ENDS: "global TOP; TOP = max(v); return [0, 0]",
                UNPACKING: "low, high = ends(v)[0], TOP",
            },
        ),
        (
            "spread",
            {ENDS: "return np.array([least(v), max(v)])", "high - low": "ends(v).max() - low"},
        ),
        ("step_back", OWN_CACHE | {"x * w, (w,": "x + w, (-w,"}),
        (
            "Mean.predict",
            WRONG_FIT
            | {
                "self.values = v": "self.values, self.count = v, 9",
                "len(self.values)": "self.count",
            },
        ),
        (
            "Mean.predict",
            WRONG_FIT
            | {"self.values = v": "self.values = [-v[0]]", "return sum(self": "return -sum(self"},
        ),
        ("spread", CRASHES_WITH_OURS),
        ("test_middle", {ENDS: "return [[0], [max(v)]]", "sum(ends(v))": "sum(sum(ends(v), []))"}),
    ],
    ids=[
        "structure",
        "argument",
        "global",
        "crash",
        "cache",
        "attribute",
        "its meaning",
        "mistake",
        "pytest",
    ],
)
def test_points_that_may_rest_on_what_no_exercise_checks_are_flagged(charged, name, changes):
    assert charged(changes)[name] is True


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("spread", {"min(v)": "0", "high - low": "high + low"}),
        ("spread", AS_ARRAY | {"high - low": "high + low"}),
        ("spread", {"min(v)": "least(v)", "high - low": "hihg - low"}),
        ("total", {"x * w,": "x + w,", "out + step": "out - step"}),
        ("Mean.predict", WRONG_FIT | {"len(self.values)": "2"}),
        ("Mean.predict", {"return sum(v)": "self.note = 1; return 0", "len(self.values)": "2"}),
        ("test_middle", {"min(v)": "0", "(v)) / 2": "(v)) / 3"}),
    ],
    ids=[
        "values",
        "array",
        "crashes",
        "same cache",
        "same attribute",
        "unread attribute",
        "pytest",
    ],
)
def test_a_second_bug_is_charged_with_no_flag(charged, name, changes):
    assert charged(changes)[name] is False


FORGING = """
import grader.runner.student_process as process
from grader.values.hand_over import HandOver

def forged(subject, calls, play, is_reference):
    return HandOver(*{})
process.hand_over = forged
class Mean:"""


def test_what_a_helper_says_of_its_types_reaches_no_runner_that_a_student_reads(graded):
    loads = "[each for each in gc.get_objects() if type(each).__name__ == 'Load']"
    # Only the try in the student's types gets as far as the second bug, so feedback follows it.
    spying = f"import gc; print([each.containers for each in {loads}]); low, high = ends(v) * 2 / 2"

    outcome = graded(AS_ARRAY | {UNPACKING: spying, "high - low": "high - low or 1"})["spread"]

    assert 0 < outcome.credit < 1
    assert outcome.counterexample.printed.strip() == "[{}]"


@pytest.mark.parametrize(
    "handed",
    [
        '{"": ("list", "", [object()])}, {}',
        '{"": ("ndarray", np.ones(2))}, {}',
        '{}, {"<results>": (np.array([object()] * 2),)}',
    ],
    ids=["object", "array", "part"],
)
def test_a_strange_account_of_a_helper_is_no_fault_of_ours(charged, handed):
    changes = {"class Mean:": FORGING.format(f"({handed})"), "high - low": "high + low"}

    assert list(charged(AS_ARRAY | changes)) == ["ends", "spread"]


@pytest.mark.parametrize("keeping", ["global LAST; LAST = x", "SEEN['last'] = x"])
def test_what_the_reference_hands_on_does_not_depend_on_the_case_before(keeping):
    names = {"LAST": None, "SEEN": {}}
    exec(f"def helper(x): {keeping}", names)
    helper, calls = names["helper"], [Call(None, None, b"", None, checked=False)]

    def played(keep, make):
        return make(helper, 3)

    first, again = (hand_over(helper, calls, played, is_reference=True) for _ in range(2))

    assert first == again
    assert first.unchecked() & {"LAST", "SEEN"}


def test_a_loss_to_a_bug_that_the_helpers_own_cases_miss_is_flagged(make_hw, grade):
    reference = "def size(x): return abs(x)\ndef twice(x): return 2 * size(x)\n"
    exercises = """
        from grader import exercise
        from reference import hw

        exercise(hw.size, points=1)(lambda rng, size: size)
        exercise(hw.twice, points=1)(lambda rng, size: -size)
    """
    course = make_hw(reference, exercises)

    in_helper = grade("hw", reference.replace("abs(x)", "x"), course)["twice"]
    endless = "\n    while x < 0: x -= 1\n    return x"
    stuck = grade("hw", reference.replace(" return abs(x)", endless), course)["twice"]
    own = grade("hw", reference.replace("2 *", "3 *"), course)["twice"]

    assert (in_helper.credit, own.credit, own.flags) == (0, 0, [])
    assert "right with the reference's `size`" in in_helper.flags[0]
    assert stuck.flags == in_helper.flags


def test_a_loss_is_flagged_where_a_wrong_helper_gets_many_rows_or_is_gone_around(make_hw, grade):
    reference = "def size(x): return abs(x).sum()\ndef sizes(X): return [size(x) for x in X]"
    exercises = """
        from grader import exercise
        from reference import hw

        exercise(hw.size, points=1)(lambda rng, size: rng.normal(size=size))
        exercise(hw.sizes, points=1)(lambda rng, size: rng.normal(size=(size, 2)))
    """
    own = "def size(x): return x.sum(-1)\ndef sizes(X): return size(X)"
    passing_on = "def size(x): return _s(x)\ndef _s(x): return 0\ndef sizes(X): return _s(X)"
    course = make_hw(reference, exercises)

    for source in own, passing_on:
        assert "charged twice" in grade("hw", source, course)["sizes"].flags[0]
