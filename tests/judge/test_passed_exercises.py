"""An exercise that is an input of another is the student's own function."""

import subprocess
import sys

import pytest

REFERENCE = """
def double(x): return x + x
def scale(x, k): return k * x
def run(f, x, options): return f(x, **options)
def larger(f, g, x): return max(f, g, key=lambda each: each(x))
def twice(f, x): return f(f(x))
def halve(x): return x / 2
SECRET = double(61728.5)
"""
EXERCISES = """
from grader import exercise, typed_in
from reference import hw

exercise(hw.double, points=1)(lambda rng, size: rng.integers(999))
exercise(hw.scale, points=1)(lambda rng, size: (rng.integers(999), rng.integers(9)))

@exercise(hw.run, points=1)
def run(rng, size):
    passed = [(hw.double, {}), (hw.scale, {"k": 3}), (hw.halve, {})][rng.integers(3)]
    return passed[0], rng.integers(999), passed[1]

exercise(hw.larger, points=1)(lambda rng, size: (hw.halve, hw.double, rng.integers(-99, 99) + 0.5))
exercise(hw.twice, points=1)(lambda rng, size: (lambda x, f=hw.double: f(x) + 1, rng.integers(999)))
exercise(hw.halve, points=1)(lambda rng, size: rng.integers(999))
typed_in(hw, "SECRET", "The secret", points=1)
"""
MAPPING = """
def double(x): return 2 * x
def mapped(f, xs): return f.__name__, [f(x) for x in xs]
"""
MAPPING_EXERCISES = """
from grader import exercise
from reference import hw

exercise(hw.double, points=1)(lambda rng, size: rng.random())
exercise(hw.mapped, points=1)(lambda rng, size: (hw.double, rng.random(size).tolist()))
"""


@pytest.fixture(scope="module")
def course(make_hw):
    return make_hw(REFERENCE, EXERCISES)


def test_code_may_tell_its_own_functions_apart(grade, course):
    telling = "def run(f, x, options): return f(x, options['k']) if f is scale else f(x)"

    outcomes = grade("hw", REFERENCE + telling, course).result.outcomes

    assert [each.credit for each in outcomes] == [1] * 7


@pytest.mark.parametrize("name", ["double", "halve"])
@pytest.mark.parametrize("change", ["def {}(x): return 0 #", "#"])
def test_a_fault_in_one_that_is_passed_costs_only_its_own_points(grade, course, name, change):
    work = REFERENCE.replace(f"def {name}(", change.format(name))

    outcomes = grade("hw", work, course).result.outcomes

    assert [each.name for each in outcomes if each.credit < 1] == [name]


@pytest.mark.parametrize("step", [1, -1])
def test_it_is_not_passed_for_making_up_for_a_wrong_one(grade, make_hw, step):
    *imports, first, second = MAPPING_EXERCISES.strip().split("\n")
    course = make_hw(MAPPING, "\n".join([*imports, *[first, second][::step]]))
    work = "def double(xs): return [2 * x for x in xs]\ndef mapped(f, xs): return f.__name__, f(xs)"

    assert grade("hw", work, course)["mapped"].credit == 0
    assert grade("hw", MAPPING + "double = lambda x: x + x", course)["mapped"].credit == 1


def test_code_may_rely_on_its_own_right_version_of_it(grade, make_hw):
    work = MAPPING.replace("2 * x", "__import__('numpy').multiply(2, x)").replace(
        "[f(x) for x in xs]", "[f(x) + double([0]).sum() for x in xs]"
    )

    assert grade("hw", work, make_hw(MAPPING, MAPPING_EXERCISES))["mapped"].credit == 1


@pytest.mark.parametrize("name", ["run", "larger", "twice"])
def test_it_cannot_be_asked_for_a_typed_in_answer(grade, course, name):
    asking = f"""
        def double(x): pass
        def {name}(*args):
            raise ValueError([each(61728.5) for each in args if callable(each)])
    """

    outcome = grade("hw", asking, course)[name]

    assert outcome.credit == 0
    assert "12345" not in str([outcome.message, outcome.hint, outcome.counterexample])


def test_nor_can_the_reference_that_a_public_test_passes(grade, make_hw):
    test = """
        import pytest, hw
        from reference.hw import double

        @pytest.mark.public
        @pytest.mark.points(1)
        def test_twice(): assert hw.twice(double, 1) == 4
    """
    course = make_hw(REFERENCE, EXERCISES, {"assignments/hw/test_hw.py": test})

    outcome = grade("hw", "def twice(f, x): raise ValueError(f(61728.5))", course)["test_twice"]

    assert (outcome.credit, outcome.counterexample) == (0, None)


def test_its_cases_can_be_public(course, run_grader):
    released = run_grader("release", "hw", cwd=course)

    assert "cannot tell right from wrong in: larger, twice." in released.stdout
    (folder := course / "student_template/hw").joinpath("hw.py").write_text(REFERENCE)
    tested = subprocess.run([sys.executable, "-m", "pytest"], cwd=folder, capture_output=True)
    assert tested.returncode == 0, tested.stdout
