"""`erm` and `metrics`, graded through the real sandbox."""

import re
from pathlib import Path

import pytest

from grader.course.assignment import load_assignment
from grader.course.authoring import Exercise
from grader.course.config import find_course
from tests.samples import samples

ROOT = Path(__file__).parents[2]
NAMES = ["erm", "metrics"]
ASSIGNMENTS = {name: load_assignment(find_course(ROOT), name) for name in NAMES}


BUGS = [
    (name, bug.exercise, bug.mistake, bug.source) for name in NAMES for bug in samples("bugs", name)
][::3]  # `python -m benchmarks.diagnosis bugs` grades them all.


@pytest.mark.parametrize("assignment", NAMES)
@pytest.mark.parametrize("style", ["loops", "with_numpy", "with_pandas"])
def test_a_right_solution_gets_full_marks(grade, assignment, style):
    loaded = ASSIGNMENTS[assignment]

    graded = grade(assignment, (loaded.folder / "solutions" / f"{style}.py").read_text())

    items = [*loaded.exercises, *loaded.tests]
    assert [each.name for each in items if graded[each.name].credit < 1] == []


@pytest.mark.parametrize(
    ("assignment", "exercise", "mistake", "source"), BUGS, ids=[f"{b[1]}-{b[2]}" for b in BUGS]
)
def test_a_bug_loses_points_and_is_never_misnamed(grade, assignment, exercise, mistake, source):
    graded = next(each for each in ASSIGNMENTS[assignment].exercises if each.name == exercise)
    written = [each.name for each in [*graded.mistakes, *getattr(graded, "symptoms", [])]]

    outcome = grade(assignment, source)[exercise]

    assert outcome.status in ("failed", "error")
    assert outcome.credit < 1
    assert outcome.mistake == mistake if mistake else outcome.mistake not in written


def test_each_property_test_fails_on_a_bug(grade):
    wanted = "swapped_fp_and_fn", "transposed", "arithmetic_mean", "dropped_the_remainder"
    source = "".join(bug.source for bug in samples("bugs", "metrics") if bug.mistake in wanted)

    graded = grade("metrics", source)

    assert {graded[test.name].status for test in ASSIGNMENTS["metrics"].tests} == {"failed"}


@pytest.mark.parametrize("assignment", NAMES)
def test_every_exercise_is_tried_with_two_bugs(assignment):
    tried = [bug.exercise for bug in samples("bugs", assignment)]

    assert [e.name for e in ASSIGNMENTS[assignment].exercises if tried.count(e.name) < 2] == []


@pytest.mark.parametrize("assignment", NAMES)
@pytest.mark.parametrize(
    "constant", ["0", "1", "0.5", "3072", "0.8", "(12, 4, 6, 28)", "[[12, 6], [4, 28]]"]
)
def test_a_constant_keeps_at_most_a_quarter(grade, assignment, constant):
    names = [each.name for each in ASSIGNMENTS[assignment].exercises if isinstance(each, Exercise)]

    graded = grade(assignment, "".join(f"def {n}(*_): return {constant}\n" for n in names))

    assert max(graded[name].credit for name in names) <= 0.25


@pytest.mark.parametrize("place", [0, 1, -1])
def test_a_hypothesis_from_a_fixed_place_keeps_at_most_a_quarter(grade, place):
    graded = grade(
        "erm",
        f"""
        def erm(hypotheses, X, y, loss):
            return hypotheses[{place} % len(hypotheses)]

        class OnlineERM:
            def __init__(self, hypotheses, loss): self.choice = erm(hypotheses, 0, 0, 0)
            def update(self, x, y): pass
            def best(self): return self.choice
        """,
    )

    assert graded["erm"].credit <= 0.25
    assert graded["OnlineERM"].credit <= 0.25


@pytest.mark.parametrize("assignment", NAMES)
def test_the_handout_takes_the_exercises_in_order(assignment):
    loaded = ASSIGNMENTS[assignment]

    headings = re.findall(r"^### `(\w+)", (loaded.folder / "handout.md").read_text(), re.M)

    assert headings == [each.name for each in loaded.exercises]
