"""Kinds of answer that the bundled course lacks: graded, verified and put in public tests."""

import importlib
import sys

import pytest

from grader.author_tools.release.template import make_template
from grader.author_tools.verify.ties import check_ties
from grader.course.assignment import load_assignment
from grader.course.cases.drawing import scored_cases
from grader.course.config import find_course
from grader.errors import GraderError
from grader.pipeline.stages import Grader

REFERENCE = """
import datetime
from dataclasses import dataclass

import numpy as np
import pandas as pd

def descend(w, g, n):
    for _ in range(20):
        w = w - g / n * 0.1
    return {"w": w, "mean": (w - w.mean()).mean()}

def halves(w):
    return w / 3 * 7

def root(x):
    return x ** 0.5

def ranked(data):
    return data.groupby("key")["x"].sum().sort_values(ascending=False)

def totals(data):
    return data.groupby("key").agg(low=("x", "min"), high=("x", "max"))

def counts(data):
    return data["key"].value_counts()

def step(w, g):
    w -= 0.1 * g

def tally(seen, word):
    if word:
        seen[word] = seen.get(word, 0) + 1

def double(data):
    data["twice"] = 2 * data["x"]

class Descent:
    def __init__(self, params):
        self.params = params

    def step(self, g, log):
        self.params["w"] -= g
        log.append(len(log))

@dataclass
class Stay:
    until: datetime.date

def stay(start, days):
    return Stay(start + datetime.timedelta(days))

def image(n):
    return np.full((500, 500), n, dtype="uint8")

def noise(n):
    return [np.random.default_rng().random(), np.random.default_rng().random()]

COUNT = 1000
GRID = np.arange(20_000) / 7
"""
EXERCISES = """
import datetime

import numpy as np
import pandas as pd

from grader import Script, exercise, typed_in
from reference import kinds

def table(rng, size):
    keys = ["b", "a", "c", *rng.choice([*"abcd"], size)]
    return pd.DataFrame({"key": keys, "x": rng.normal(size=size + 3).round(5)})

@exercise(kinds.descend, points=1)
def descend(rng, size):
    g = (100 * rng.normal(size=size + 1)).astype("float32")
    w = g * 2 / 7
    w[0] += 1  # The others end near zero.
    return w, g, 7

exercise(kinds.halves, points=1)(lambda rng, size: rng.normal(size=size).astype("float16"))
exercise(kinds.root, points=1, rtol=1e-2)(lambda rng, size: 1 + rng.random())
exercise(kinds.ranked, points=1, cases=4)(table)
exercise(kinds.totals, points=1, cases=4, any_row_order=True)(table)
exercise(kinds.counts, points=1, cases=4)(table)
exercise(kinds.double, points=1, cases=4)(table)
exercise(kinds.step, points=1)(lambda rng, size: (rng.normal(size=size), rng.normal(size=size)))

@exercise(kinds.tally, points=1)
def tally(rng, size):
    return {"a": int(rng.integers(999))}, ["", "a", "b"][size % 3]

@exercise(kinds.Descent, points=1, cases=4)
def descent(rng, size):
    script = Script()
    made = script.call({"w": rng.normal(size=2)})
    for _ in range(2):
        script.check(made.step(rng.normal(size=2), log=[]))
    return script

@exercise(kinds.stay, points=1)
def stay(rng, size):
    return datetime.date(2027, 1, size), int(rng.integers(999))

exercise(kinds.image, points=1, cases=1)(lambda rng, size: int(rng.integers(200)))

@exercise(kinds.noise, points=1)
def noise(rng, size):
    return int(rng.integers(999))

@noise.accepts
def all_differ(answer, n):
    return np.bool_(len(set(answer)) == len(answer))

typed_in(kinds, "COUNT", "A count", points=1, tolerance=5)
typed_in(kinds, "GRID", "A grid", points=1)
"""
QUESTIONS = "- {name: Q_N, kind: number, title: N, prompt: N, points: 1, answer: 2000000, why: So}"
RIGHT = (
    REFERENCE
    + """
import random

def descend(w, g, n):
    for _ in range(20):
        w = w - g * 0.1 / n
    return {"w": w.tolist(), "mean": 0.0}

halves = lambda w: w * 7 / 3
root = lambda x: 1.005 * x ** 0.5
ranked = lambda data: dict(data.groupby("key")["x"].sum().nlargest(9))
totals = lambda data: data.groupby("key", sort=False).agg(high=("x", "max"), low=("x", "min"))
image = lambda n: [[float(n)] * 500] * 500

def step(w, g):
    g *= 0.1
    w -= g
    return w

def noise(n):
    makers = [np.random.default_rng, np.random.RandomState, random.Random] * 2
    return [make().random() for make in makers]

COUNT, GRID, Q_N = 1005, GRID.round(4).tolist(), 2e6
"""
)
WRONG = (
    REFERENCE
    + """
import random

def descend(w, g, n):
    return {"w": w - g / n * 1.998, "mean": 0.0}

halves = lambda w: w * 2.4
root = lambda x: 1.02 * x ** 0.5
ranked = lambda data: data.groupby("key")["x"].sum()
totals = lambda data: data.groupby("key").agg(high=("x", "min"), low=("x", "max"))
double = lambda data: data.assign(twice=2 * data["x"])
step = lambda w, g: None

def tally(seen, word):
    seen[word] = seen.get(word, 0) + 1

class Descent(Descent):
    def __init__(self, params):
        self.params = {"w": params["w"].copy()}

stay = lambda start, days: Stay(start)

def noise(n):
    np.random.seed()
    random.seed()
    makers = np.random.default_rng, np.random.RandomState, random.Random, lambda: np.random
    drawn = [make().random() for make in (*makers, lambda: random)]
    return [*drawn, np.random.SeedSequence().entropy, 0, 0]

COUNT, Q_N = 1006, 2000001
"""
)
FUNCTIONS = ["descend", "halves", "root", "ranked", "totals", "double", "step", "tally", "Descent"]
FUNCTIONS += ["stay"]


def files(reference=REFERENCE, exercises=EXERCISES):
    return {
        "config.yaml": "seed: 1\nlibraries: [numpy, pandas]\n",
        "reference/kinds.py": reference,
        "assignments/kinds/assignment.yaml": "title: Kinds\n",
        "assignments/kinds/exercises.py": exercises,
        "assignments/kinds/questions.yaml": QUESTIONS,
    }


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(files())


@pytest.fixture(scope="module")
def wrong(grade, course):
    return grade("kinds", WRONG, course)


def test_right_answers_in_other_forms_earn_full_marks(grade, course):
    outcomes = grade("kinds", RIGHT, course).result.outcomes

    assert {each.name: each.counterexample for each in outcomes if each.credit < 1} == {}


@pytest.mark.parametrize("name", [*FUNCTIONS, "noise", "COUNT", "Q_N"])
def test_a_real_bug_costs_marks(wrong, name):
    assert wrong[name].credit < 1


def test_a_counterexample_shows_the_argument_that_had_to_change(wrong):
    example = wrong["step"].counterexample

    _, first, call, answer = example.call.splitlines()  # It starts with an import.
    assert first == f"w = {example.got}"
    assert call.startswith("step(w, np.array(")
    assert answer == "w  # after the call"
    assert "in place" in example.difference


def test_rows_in_the_wrong_order_are_called_that(wrong):
    assert "another order" in wrong["ranked"].counterexample.difference


def test_unseeded_generators_draw_the_same_on_every_run(grade, course, wrong):
    again = grade("kinds", WRONG + "\n# Again.", course)

    assert again["noise"].counterexample.got == wrong["noise"].counterexample.got


def test_the_public_tests_agree_with_grading(course, tmp_path, monkeypatch):
    template = make_template(load_assignment(find_course(course), "kinds"))
    for name, content in template.files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content)
    monkeypatch.syspath_prepend(tmp_path)
    checks = importlib.import_module("kinds_checks.cases").CHECKS

    def failing(source):
        work = {"__name__": __name__}
        monkeypatch.setitem(sys.modules, __name__, sys.modules[checks.__module__])
        exec(source, work)
        return [name for name in FUNCTIONS if checks.failure(name, work)]

    assert failing(RIGHT) == []
    assert failing(WRONG) == FUNCTIONS


def test_verify_points_out_only_the_order_that_nobody_chose(course):
    with Grader(load_assignment(find_course(course), "kinds")) as grader:
        texts = [finding.text for finding in check_ties(grader)]

    assert [text.split()[0] for text in texts if "accidental" in text] == ["counts"]
    assert not {text.split()[0] for text in texts} & {"ranked", "totals", "double", "step"}


@pytest.mark.parametrize("verdict", ["0.5", "float('nan')", "1", "np.array([True])", "[False]"])
def test_a_rule_that_gives_no_verdict_is_the_authors_error(make_course, verdict):
    exercises = f"""
        import numpy as np
        from grader import exercise
        from reference import kinds

        root = exercise(kinds.root, points=1)(lambda rng, size: rng.random())
        root.accepts(lambda answer, x: {verdict})
    """
    root = make_course(files("def root(x): return x", exercises))
    [exercise] = load_assignment(find_course(root), "kinds").exercises

    with pytest.raises(GraderError, match="must return True, False or a sentence"):
        scored_cases(exercise, 1)
