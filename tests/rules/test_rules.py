"""Rules on how the code works, graded through the real sandbox."""

import textwrap
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.errors import GraderError
from grader.intake.work import work_from_source
from grader.pipeline.stages import Grader
from grader.rules.sightings import Focus, Sighting
from grader.rules.watch import Watch
from tests import toy
from tests.rules.course import EXERCISES, FILES, NAIVE, RIGHT, SQUARES, SUMS

LOOPED_SUMS = "def row_sums(X):\n    return np.array([row.sum() for row in X])\n"
DELEGATES = "def row_sums(X):\n    return row_sums_naive(X)\n"


@pytest.fixture(scope="module")
def graded(grade, make_course):
    course = make_course(FILES)

    def graded(code, base=RIGHT, **files):
        work = work_from_source("ruled.py", base + textwrap.dedent(code))
        sent = {f"{name}.py": textwrap.dedent(text).encode() for name, text in files.items()}
        return grade("ruled", replace(work, files=sent), course)

    graded.course = course
    return graded


def lost(graded):
    return {each.name: each.credit for each in graded.result.outcomes if each.credit < 1}


@pytest.mark.parametrize(
    ("helper", "credit"),
    [("X.sum(axis=1)", {}), ("np.array([r.sum() for r in X])", {"row_sums": 0})],
)
def test_rules_are_checked_on_a_helper_as_it_was_before_its_name_was_reused(
    grade, graded, helper, credit
):
    uses_helper = f"def add(X): return {helper}\ndef row_sums(X): return add(X)"
    cells = RIGHT.replace(SUMS, ""), uses_helper, "def add(a, b): return a + b"
    result = grade("ruled", toy.notebook(*cells), graded.course)

    assert lost(result) == credit


def test_code_that_keeps_the_rules_keeps_its_marks(graded):
    result = graded("""
        import functools, statistics
        TABLE = [n * n for n in sorted(range(3))]

        def timed(function):
            def wrapper(*args):
                return function(*args)
            return wrapper

        @timed
        def row_sums(X):
            if X.ndim == 3:
                return [row_sums(each) for each in X]
            while X.ndim < 2:
                X = X[None]
            for _ in []:
                pass
            return np.apply_along_axis(np.sum, 1, X)

        def shares(X):
            X = X.copy()
            X /= functools.partial(row_sums, X)()[:, None]
            return X

        def unused(fallback):
            return 0

        def length(v):
            sorted = norm = np.sqrt
            statistics.median(v.tolist()), np.linalg.cond(np.eye(2), 1), unused(np.linalg.norm)
            return float(sorted(v @ v) + norm(0))
    """)

    assert lost(result) == {}


@pytest.mark.parametrize(
    "body",
    [
        "return np.array([row.sum() for row in X])",
        "return np.fromiter((row.sum() for row in X), float)",
        "while True: return X.sum(1)",
        "return (lambda: X[[*{i: 0 for i in range(len(X))}]].sum(1), lambda: 0)[0]()",
    ],
)
def test_a_loop_costs_the_points_and_its_line_is_named(graded, body):
    result = graded(f"def row_sums(X):\n    {body}\n")

    assert lost(result) == {"row_sums": 0}  # `shares` calls it, and is not charged again.
    line = RIGHT.count("\n") + 2
    assert f"runs a loop at ruled.py, line {line}: `{body}`" in result["row_sums"].message
    assert "worth all of its points" in result["row_sums"].message


def test_a_loop_is_found_in_a_module_that_is_imported_during_the_call(graded):
    result = graded(
        "def row_sums(X):\n    from helpers import slow\n    return slow(X)",
        helpers="def slow(X):\n    return __import__('numpy').array([sum(r) for r in X])",
    )

    assert "helpers.py, line 2" in result["row_sums"].message


def test_a_loop_is_found_in_a_notebook_behind_a_cache(grade, graded):
    cached = """
import functools
@functools.cache
def total(row):
    for _ in row:
        return sum(row)
def row_sums(X):
    return np.array(list(map(total, map(tuple, X))))
"""
    result = grade("ruled", toy.notebook("%matplotlib inline\n" + RIGHT, cached), graded.course)

    assert "cell 2, line 5: `for _ in row:`" in result["row_sums"].message


def test_a_rule_on_a_method_binds_no_other_method(graded):
    result = graded("Model.predict = lambda self, scale: [scale * m for m in self.means]")

    assert lost(result) == {"Model.predict": 0}


@pytest.mark.parametrize(
    ("top", "use", "name"),
    [
        ("from numpy.linalg import norm as size", "size(v)", "numpy.linalg.norm"),
        ("", "getattr(np.linalg, 'no' + 'rm')(v)", "numpy.linalg.norm"),
        ("", "np.apply_along_axis(np.linalg.norm, 0, v)", "numpy.linalg.norm"),
        ("import functools; F = {1: functools.partial(sorted)}", "F[1](v)", "sorted"),
        ("", "np.hypot.reduce(v)", "numpy.hypot"),
        ("", "v.tolist().sort()", "list.sort"),
        ("from collections import Counter as C", "C(v)", "collections.Counter"),
        ("from heapq import heapify", "heapify([])", "heapq"),
    ],
)
def test_a_forbidden_name_is_caught_through_any_alias(graded, top, use, name):
    result = graded(f"{top}\ndef length(v):\n    {use}\n    return (v @ v) ** 0.5")

    assert lost(result) == {"length": 0}
    assert f"calls `{name}` at ruled.py" in result["length"].message
    assert result["length"].message.endswith(f"`{use}`")


def test_an_exercise_that_is_the_forbidden_function_is_caught(graded):
    assert "`length = np.linalg.norm`" in graded("length = np.linalg.norm")["length"].message


@pytest.mark.parametrize(
    "naive",
    [
        NAIVE,
        NAIVE.replace("range(len(X))", "range(1, len(X))"),
        "def row_sums_naive(X):\n    raise NotImplementedError\n",
        "def row_sums_naive(X):\n    return 0\n",
    ],
    ids=["right", "wrong", "blank", "wrong with no loop"],
)
def test_calling_the_loop_version_is_never_laundered(graded, naive):
    result = graded("", RIGHT.replace(NAIVE, naive).replace(SUMS, DELEGATES))

    assert lost(result).keys() - {"row_sums_naive"} == {"row_sums"}
    assert result["row_sums"].credit == 0
    assert "ruled.py, line" in result["row_sums"].message


def test_a_caller_is_charged_for_a_loop_of_its_own(graded):
    own = "def shares(X):\n    return np.array([r / s for r, s in zip(X, row_sums(X))])\n"

    assert lost(graded(LOOPED_SUMS + own)) == {"row_sums": 0, "shares": 0}


def test_a_failed_helper_breaks_no_rule_of_its_caller(graded):
    assert lost(graded("", RIGHT.replace(SUMS, ""))) == {"row_sums": 0}


def test_changing_an_argument_and_not_calling_each_cost_their_share(graded):
    result = graded("""
        def scale(rows):
            rows /= rows.sum(axis=1, keepdims=True)

        def shares(X):
            alias = X[:]
            scale(alias)
            return X
    """)

    assert lost(result) == {"shares": 0.25}
    _, changes, calls = result["shares"].message.split("\n")
    assert "worth half" in changes
    assert changes.endswith("`rows /= rows.sum(axis=1, keepdims=True)`")
    assert "never calls `row_sums`" in calls


def test_changing_the_data_inside_an_object_is_changing_an_argument():
    def shift(batch):
        batch.rows[0] += 1

    watch = Watch(Focus(inputs=True), lambda function: [], lambda name: None)
    watch.run(lambda make: make(shift, SimpleNamespace(rows=[1], name="a")))

    assert watch.take_sightings() == [Sighting("change")]


def test_slow_code_is_told_its_slowest_line(graded):
    slow = """
def squares(v):
    total, sums = 0, []
    for x in v:
        total += np.square(x)
        sums.append(total)
    return sums
"""
    result = graded("", RIGHT.replace(SQUARES, slow))

    assert lost(result) == {"squares": 0.5}
    assert result["squares"].message.endswith("`for x in v:`")


def test_a_long_loop_that_ends_in_an_if_is_not_disturbed(graded):
    result = graded("""
        def row_sums_naive(X):
            for i in range(2_000_000):
                if i:
                    last = i
            return X.sum(axis=1)
    """)

    assert lost(result) == {}


def test_skipping_the_work_on_a_large_input_is_not_fast(graded):
    result = graded("def squares(v):\n    return np.cumsum(v * v) if len(v) < 99 else v")

    assert "no right answer on the large input" in result["squares"].message


def test_nothing_from_a_scored_case_reaches_the_report(graded):
    """The line that breaks the rule is rewritten to hold the first input that its runner saw."""
    result = graded("""
        import linecache
        def row_sums(X):
            lines = linecache.cache["ruled.py"][2]
            if "saw" not in lines[0]:
                lines[:] = [f"saw {X[0, 0]}"] * len(lines)
            return [row.sum() for row in X]
    """)["row_sums"]

    def saw(text):
        return text.rpartition("saw ")[2].strip("`\n")

    assert float(saw(result.message)) != float(saw(result.staff.output))


def test_verify_counts_a_mutant_that_breaks_a_rule_as_caught(graded):
    with Grader(load_assignment(find_course(graded.course), "ruled")) as grader:
        verdicts = [
            grader.passes(work_from_source("ruled.py", RIGHT + added), ["row_sums"])
            for added in ("", LOOPED_SUMS)
        ]

    assert verdicts == [True, False]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('length.forbid("loop")', 'Did you mean "loops"'),
        ('length.forbid("np.linalg.norm")', 'Did you mean "numpy.linalg.norm"'),
        ('length.forbid("numpy.linalg.nrom")', 'Did you mean "numpy.linalg.norm"'),
        ('length.forbid("numpy.pi")', "cannot forbid"),
        ('length.must_call("row_sum")', 'Did you mean "row_sums"'),
        ("length.keeps_inputs(costs=2)", "a share of the points"),
        ("length.within(0.5, on=vector)", "from 1"),
        ('naive.forbid("loops")', r"reference does not pass row_sums_naive(?s:.*)for i in range"),
        ('shares.forbid("row_sums")', r"reference does not pass shares(?s:.*)calls `row_sums`"),
        ("length.must_call(naive)", "never calls `row_sums_naive`"),
    ],
)
def test_a_faulty_rule_is_the_authors_error(make_course, line, complaint):
    course = make_course(FILES | {"assignments/ruled/exercises.py": EXERCISES + line})

    with (
        pytest.raises(GraderError, match=complaint),
        Grader(load_assignment(find_course(course), "ruled")) as grader,
    ):
        grader.check()
