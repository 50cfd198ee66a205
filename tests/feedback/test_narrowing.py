"""A file that is slow to load is not loaded whole for each failure, and grades the same."""

import pytest

from grader.execution import runners
from grader.execution.needed_code import NeededCode
from grader.execution.session import Session
from grader.intake.work import work_from_source

RIGHT = """
import numpy as np
STEP = 1
def total(values):
    return sum(values)
def mean(values):
    return total(values) / len(values)
def bump(value):
    return value + STEP
def largest(values):
    return bump(max(values))
def smallest(values):
    return bump(min(values))
def spread(values):
    return max(values) - min(values)
AVERAGE = mean([1, 2, 6])
EXPERIMENT = [spread([n, 1]) for n in range(9)]
"""
EXERCISES = """
from grader import exercise, typed_in
from reference import sums

for name in "total", "mean", "largest", "smallest", "spread":
    declare = exercise(getattr(sums, name), points=1, cases=5)
    declare(lambda rng, size: (rng.integers(1, 99, size + 2).tolist(),)).forbid("sorted")
typed_in(sums, "AVERAGE", "The average", points=1)
"""
WRONG = RIGHT.replace("sum(values)", "sum(values) + 1").replace(") - min", ") + min")
# Only once `total` answers does `mean` reach what another statement has prepared for it.
CRASHING = RIGHT.replace("sum(values)", "sum(value)").partition("AVERAGE")[0]
SCALED = CRASHING.replace("/ len(values)", "/ len(values) * {}") + "{}\n"
FILES = {
    "reference/sums.py": RIGHT,
    "assignments/sums/assignment.yaml": "title: Sums",
    "assignments/sums/exercises.py": EXERCISES,
}


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(FILES)


@pytest.fixture
def graded(grade, course, monkeypatch):
    """Grade as if the file were slow to load, or not. Count the loads of its last statement."""
    loads, load = [], Session._start_runner

    def counted(session, *args):
        loads.extend(text for _, text in session._plan.request.cells if "MARK" in text)
        return load(session, *args)

    def graded(source, *, is_slow):
        loads.clear()
        monkeypatch.setattr(runners, "_SLOW_LOAD_SECONDS", -1 if is_slow else 999)
        return grade("sums", f"{source}MARK = 1\n", course).result.outcomes, len(loads)

    monkeypatch.setattr(Session, "_start_runner", counted)
    return graded


def test_feedback_does_not_load_a_slow_file_whole(graded):
    outcomes, loads = graded(WRONG, is_slow=True)

    assert loads == 4  # For credit: unaided, helped, and the same two for the rules.
    assert [each.credit == 1 for each in outcomes] == [False, True, True, True, False, True]
    assert [each.pointers[0].line for each in outcomes if each.pointers] == [5, 15]
    assert "def spread" in outcomes[0].staff.repaired


@pytest.mark.parametrize(
    "source",
    [
        WRONG,
        WRONG.replace("return total(", "return globals()['to' + 'tal']("),
        WRONG.replace("return total(", "import sums\n    return sums.total("),
        WRONG.replace("return total(", "return WAYS[0](") + "WAYS = []\nWAYS.append(total)\n",
        WRONG.replace("def total", "def add_up"),
        RIGHT.replace("value + STEP", "value - STEP"),
        RIGHT.replace("bump(max(values))", "bump(sorted(values)[-1])"),
        # The edit that would mend `largest` breaks `smallest`.
        RIGHT.replace("+ STEP", "- STEP").replace("bump(min(values))", "bump(min(values) + 2)"),
        RIGHT.replace("return sum(values)", "while True: pass").partition("AVERAGE")[0],
        SCALED.format("int(open('one').read())", "with open('one', 'w') as f: f.write('1')"),
        SCALED.format("ONE", "def set_up():\n    global ONE\n    ONE = 1\nset_up()"),
        SCALED.format("ONE", "globals().update(ONE=1)"),
    ],
)
def test_the_scores_and_the_feedback_are_those_of_the_whole_file(graded, source):
    assert graded(source, is_slow=True)[0] == graded(source, is_slow=False)[0]


# `total` and `largest` fail by themselves, and `smallest` only for using `largest`.
TWO_BUGS = WRONG.replace("/ len", "// len").replace("bump(max(values))", "bump(max(values)) + 1")
USING = TWO_BUGS.replace("bump(min(values))", "min(values) + {}") + "{}\n"


def test_failures_that_do_not_use_each_other_share_one_helped_runner(graded):
    outcomes, loads = graded(TWO_BUGS.partition("AVERAGE")[0], is_slow=True)

    assert [each.credit == 1 for each in outcomes[:5]] == [False, False, False, True, False]
    assert loads == 3  # Unaided, helped, and for the rules.


@pytest.mark.parametrize(
    ("use", "statement"),
    [
        ("largest([0])", ""),
        ("sums.largest([0])", "import sums"),
        ("getattr(sums, 'large' + 'st')([0])", "import sums"),
        ("ONE", "ONE = largest([0])"),
        ("ONE", "def set_up():\n    global ONE\n    ONE = largest([0])\nset_up()"),
        ("ONE", "globals().update(ONE=largest([0]))"),
        ("np.load('one.npy')", "np.save('one.npy', largest([0]))"),
    ],
)
def test_a_later_failure_is_forgiven_however_it_is_reached(grade, course, use, statement):
    smallest = grade("sums", USING.format(use, statement), course)["smallest"]

    assert (smallest.credit, "largest" in smallest.forgiven) == (1, True)


def test_help_that_loading_needed_counts_for_every_exercise(grade, course):
    source = RIGHT.replace("sum(values)", "sum(values) + 1").replace("+ STEP", "+ ONE")

    graded = grade("sums", f"{source}ONE = total([1])\n", course)

    assert [(graded[n].credit, graded[n].forgiven) for n in ("largest", "smallest")] == [
        (1, ["total"])
    ] * 2


@pytest.mark.parametrize(
    ("needed", "statement"),
    [
        (True, "alias = TABLE; alias.append(1)"),
        (True, "fill()"),
        (True, "np.seterr(all='raise')"),
        (True, "f.calls = 0"),
        (False, "print(other(RATE))"),
        (False, "for n in range(9): np.sum(other(n))"),
    ],
)
def test_a_statement_is_kept_if_it_may_change_what_the_exercise_uses(needed, statement):
    source = (
        "import numpy as np\nRATE = 0.1\nTABLE = []\ndef fill(): TABLE.append(1)\n"
        f"def other(n): return n * RATE\ndef f(): return np.sum(TABLE) * RATE\n{statement}\nZ = 0"
    )
    [cell] = NeededCode(work_from_source("sums.py", source)).work_for("f").cells

    assert (statement in cell.source) == needed
