"""Whatever is edited in a course, a stored result that is kept equals a fresh one."""

import random

import pytest

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.fingerprint import fingerprints
from grader.intake.work import work_from_source
from grader.pipeline.stages import Grader
from tests import toy

EXERCISES = "assignments/toy/exercises.py"
MORE = """

import json
from pathlib import Path

from assignments import shared


def add_examples(made):
    made.example([3.0, 4.0])
    made.example(json.loads((Path(__file__).parents[2] / "tables/example.json").read_text()))
    made.example(shared.EXAMPLE)


add_examples(mean)


@mean.edge(cases=2)
def lazily(rng, size):
    from assignments.toy import lazy

    return [lazy.START + size, float(open("start.txt").read())]
"""
QUESTION = """
- {name: Q, kind: choice, title: T, prompt: P, points: 1, answer: a,
   options: {a: {text: Right, why: So}, b: {text: Wrong, why: Not so}}}
"""
FILES = toy.FILES | {
    EXERCISES: toy.EXERCISES + MORE,
    "assignments/shared.py": "EXAMPLE = [5.0, 6.0]\n",
    "assignments/toy/lazy.py": "START = 50\n",
    "assignments/toy/data/start.txt": "60\n",
    "assignments/toy/questions.yaml": QUESTION,
    "tables/example.json": "[7.0, 8.0]",
}
WORDING = [
    (EXERCISES, "points=4", "points=5"),
    (EXERCISES, "reach the end?", "get to the end?"),
    (EXERCISES, "Some numbers are negative.", "Below zero."),
    (EXERCISES, "from reference import toy", "from reference import toy  # The solution."),
    ("assignments/toy/questions.yaml", "Not so", "No"),
]
SUBSTANCE = [
    (EXERCISES, "[3.0, 4.0]", "[3.0, -4.0]"),
    (EXERCISES, "(-rng.uniform", "(rng.uniform"),
    ("assignments/shared.py", "6.0", "-6.0"),
    ("assignments/toy/lazy.py", "50", "-50"),
    ("assignments/toy/data/start.txt", "60", "-600"),
    ("assignments/toy/questions.yaml", "answer: a", "answer: b"),
    ("assignments/toy/assignment.yaml", "title", "one_charge: no\ntitle"),
    ("reference/toy.py", "f(f(x))", "f(x)"),
    ("tables/example.json", "8.0", "-8.0"),
]
NO_NEGATIVES = toy.RIGHT.replace("total(values) / len", "abs(total(values)) / len").replace(
    "sum(values)", "sum(values) + (values[0] < 0) + (values == [1, 2])"
)
WORKS = [NO_NEGATIVES + "Q = 'b'", toy.RIGHT.replace("sum(values)", "sum(values[:-1])")]


def state_of(root):
    """Return the fingerprints, then the credit and the feedback that a fresh run gives."""
    assignment = load_assignment(find_course(root), "toy")
    with Grader(assignment) as grader:
        results = [grader.grade(work_from_source("toy.py", source)) for source in WORKS]
    outcomes = [outcome for result in results for outcome in result.outcomes]
    return fingerprints(assignment), [outcome.credit for outcome in outcomes], outcomes


@pytest.mark.parametrize("seed", [1, 2])
def test_a_result_changes_only_if_its_fingerprint_does(make_course, seed):
    root = make_course(FILES)
    edits = random.Random(seed).sample(WORDING + SUBSTANCE, len(WORDING + SUBSTANCE))
    prints, credit, feedback = state_of(root)
    for file, old, new in edits:
        text = (root / file).read_text()
        assert old in text
        (root / file).write_text(text.replace(old, new))
        new_prints, new_credit, new_feedback = state_of(root)

        assert (new_prints.credit == prints.credit) == ((file, old, new) in WORDING), new
        assert new_prints.credit != prints.credit or new_credit == credit, new
        assert new_prints != prints or new_feedback == feedback, new
        prints, credit, feedback = new_prints, new_credit, new_feedback
