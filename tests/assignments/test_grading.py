"""The bundled assignments against right and wrong work, as students write it."""

import re
from functools import cache
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

from grader.course.assignment import load_assignment
from grader.course.authoring import Exercise, TypedIn
from grader.course.cases.drawing import scored_cases
from grader.course.config import find_course
from grader.values.compare import compare
from grader.values.literal import literal
from grader.values.plain import plain
from grader.values.tolerance import Tolerance
from tests.samples import samples

ROOT = Path(__file__).parents[2]
NAMES = ["erm", "knn", "id3", "metrics"]
ASSIGNMENTS = {name: load_assignment(find_course(ROOT), name) for name in NAMES}
EXERCISES = {each.name: each for loaded in ASSIGNMENTS.values() for each in loaded.exercises}


SAMPLES = [sample for name in NAMES for sample in samples("bugs", name)]
BUGS = {
    name: [each for each in SAMPLES if each.kind == "bug" and each.exercise == name]
    for name in EXERCISES
}


@cache
def cases_of(name):
    return scored_cases(EXERCISES[name], 1)


def passes(sample):
    """Run a sample in this process, which is much quicker than grading it with feedback."""
    exercise, defined = EXERCISES[sample.exercise], {}
    exec(sample.source, defined)
    subject = defined[sample.exercise]
    if isinstance(exercise, TypedIn):
        return compare(subject, exercise.value, Tolerance(atol=exercise.tolerance)) is None
    cases = cases_of(sample.exercise)
    try:
        return not any(case.difference(case.answer_of(subject, plain)) for case in cases)
    except Exception:
        return False


@pytest.mark.parametrize("assignment", NAMES)
@pytest.mark.parametrize("style", ["loops", "with_numpy", "with_pandas"])
def test_a_right_solution_gets_full_marks(grade, assignment, style):
    loaded = ASSIGNMENTS[assignment]

    graded = grade(assignment, (loaded.folder / "solutions" / f"{style}.py").read_text())

    items = [*loaded.exercises, *loaded.tests]
    assert [each.name for each in items if graded[each.name].credit < 1] == []


@pytest.mark.parametrize("name", EXERCISES)
def test_the_cases_tell_every_bug_from_the_right_code_that_it_came_from(name):
    own = [sample for sample in SAMPLES if sample.exercise == name]

    assert len(BUGS[name]) >= 2
    assert [str(sample) for sample in own if passes(sample) == (sample.kind == "bug")] == []


# `python -m benchmarks.diagnosis bugs` grades them all.
@pytest.mark.parametrize("bug", [bug for bugs in BUGS.values() for bug in bugs[::10]], ids=str)
def test_a_bug_loses_points_and_is_never_misnamed(grade, bug):
    exercise = EXERCISES[bug.exercise]
    written = [each.name for each in [*exercise.mistakes, *getattr(exercise, "symptoms", [])]]

    outcome = grade(bug.assignment, bug.source)[bug.exercise]

    assert outcome.credit < 1
    assert outcome.mistake == bug.mistake if bug.mistake else outcome.mistake not in written


def best_credit(grade, assignment, answer_for):
    """Return the most that an exercise earns if each just returns `answer_for(its name)`."""
    names = [each.name for each in ASSIGNMENTS[assignment].exercises if isinstance(each, Exercise)]
    source = "".join(f"def {name}(*_): return {answer_for(name)}\n" for name in names)
    graded = grade(assignment, source, credit_only=True)
    return max(graded[name].credit for name in names)


@pytest.mark.parametrize("assignment", ["knn", "id3"])
def test_hard_coding_the_worked_example_keeps_at_most_a_quarter(grade, assignment):
    def worked(name):
        return literal(plain(cases_of(name)[0].reference_answer))

    assert 0 < best_credit(grade, assignment, worked) <= 0.25


@pytest.mark.parametrize("assignment", ["erm", "metrics"])
@pytest.mark.parametrize(
    "constant", ["0", "1", "0.5", "3072", "0.8", "(12, 4, 6, 28)", "[[12, 6], [4, 28]]"]
)
def test_a_constant_keeps_at_most_a_quarter(grade, assignment, constant):
    assert best_credit(grade, assignment, lambda name: constant) <= 0.25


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
        credit_only=True,
    )

    assert graded["erm"].credit <= 0.25
    assert graded["OnlineERM"].credit <= 0.25


def test_each_property_test_fails_on_a_bug(grade):
    wanted = "swapped_fp_and_fn", "transposed", "arithmetic_mean", "dropped_the_remainder"
    source = "".join(bug.source for bug in samples("bugs", "metrics") if bug.mistake in wanted)

    graded = grade("metrics", source, credit_only=True)

    assert {graded[test.name].status for test in ASSIGNMENTS["metrics"].tests} == {"failed"}


@pytest.mark.parametrize("assignment", NAMES)
def test_the_points_total_100(assignment):
    loaded = ASSIGNMENTS[assignment]

    assert sum(each.points for each in [*loaded.exercises, *loaded.tests, *loaded.questions]) == 100


@pytest.mark.parametrize("assignment", NAMES)
def test_the_handout_takes_the_exercises_in_order(assignment):
    loaded = ASSIGNMENTS[assignment]

    headings = re.findall(r"^### .*", (loaded.folder / "handout.md").read_text(), re.M)

    assert re.findall(r"`(\w+)[(`]", "".join(headings)) == [each.name for each in loaded.exercises]


def cleaning(function, clean):
    """Return `function` as if it first cleaned each string of its inputs."""

    def cleaned(value):
        if isinstance(value, pd.DataFrame):
            return value.map(clean).rename(columns=clean)
        if isinstance(value, pd.Series):
            return value.map(cleaned)
        if isinstance(value, dict):
            return {cleaned(key): cleaned(item) for key, item in value.items()}
        if isinstance(value, list):
            return [cleaned(item) for item in value]
        return clean(value) if isinstance(value, str) else value

    return lambda *inputs: function(*map(cleaned, inputs))


def is_caught(name, subject):
    try:
        return any(c.difference(c.answer_of(subject, plain)) for c in cases_of(name))
    except (KeyError, ValueError, ZeroDivisionError):
        return True


@pytest.mark.parametrize(
    "name", ["entropy", "information_gain", "zero_r", "id3", "one_r", "tree_to_rules"]
)
def test_stripping_names_and_values_costs_marks(name):
    reference = EXERCISES[name].reference

    assert not is_caught(name, cleaning(reference, lambda text: text))
    assert is_caught(name, cleaning(reference, str.strip))


@pytest.mark.parametrize("name", ["information_gain", "id3", "one_r", "naive_bayes"])
def test_dropping_rows_with_a_question_mark_costs_marks(name):
    def without_them(data, *rest):
        return EXERCISES[name].reference(data[(data != "?").all(axis=1)], *rest)

    assert is_caught(name, without_them)


@pytest.mark.parametrize("name", ["knn_classify", "id3"])
def test_a_counterexample_comes_with_a_picture(grade, name):
    bug = BUGS[name][0]

    picture = grade(bug.assignment, bug.source)[name].counterexample.picture

    svg = ElementTree.fromstring(picture.svg)
    assert svg.tag.endswith("svg")
    assert any(text.strip() for text in svg.itertext())


@pytest.mark.parametrize(
    "answer",
    [None, 3.5, [1], {}, {"a": 1}, "<b>\0", {"<a>&": {"</text>": "<script>", 2: {"x": {}}}}],
    ids=repr,
)
@pytest.mark.parametrize("name", ["weighted_knn_classify", "id3"])
def test_whatever_the_answer_a_picture_is_plain_svg_or_nothing(name, answer):
    draw = EXERCISES[name].drawing

    pictures = [draw(answer, plain(c.reference_answer), *c.inputs()) for c in cases_of(name)]

    drawn = [ElementTree.fromstring(svg) for svg in pictures if svg]
    assert drawn or not isinstance(answer, str)  # A string is a label, so it can be drawn.
    tags = {node.tag.partition("}")[2] for svg in drawn for node in svg.iter()}
    assert tags <= {"svg", "rect", "path", "circle", "text", "tspan"}
