"""What a Script can do with results: played in the sandbox, and pasted."""

import numpy as np
import pytest

from grader import Script
from grader.values.compare import compare

RIGHT = """
import numpy as np

class Line:
    def fit(self, x, y):
        self.coef_ = np.polyfit(x, y, 1)
        return self

class Batches:
    def __init__(self, items):
        self.items = items
    def __len__(self):
        return (len(self.items) + 1) // 2
    def __iter__(self):
        for start in range(0, len(self.items), 2):
            yield self.items[start : start + 2]

def halve(w):
    w /= 2
    return w.size
"""
EXERCISES = '''
import numpy as np
from grader import Function, Script, exercise
from reference import parts

@exercise(parts.Line, points=1)
def line(rng, size):
    """Fit a line."""
    script, x = Script(), np.arange(size + 2.0)
    model = script.call().fit(x, rng.normal(size=size + 2))
    first = model.coef_
    model.fit(x, x)
    script.check(np.ones(2) * first[::-1] + (-2) ** abs(model.coef_.shape[0]))
    script.check(np.linalg.norm(np.concatenate([first, x]), ord=1))
    script.check(np.add.reduce(np.maximum(np.exp(first), [0, 1]) * ~(first == 0)))
    return script

@exercise(parts.Batches, points=1)
def batches(rng, size):
    """Go through items in pairs."""
    script = Script()
    data = script.call(rng.integers(99, size=size + 2).tolist())
    script.check(script.apply(len, data))
    script.check(next(script.apply(iter, data)))
    data.items = [1, 2, 3]
    data.items[1:] = [script.apply("types.SimpleNamespace", n=2).n, 3]
    script.check(script.apply(list, data))
    script.check(script.apply(Function("lambda d: {len(b) for b in d}"), data))
    return script

@exercise(parts.halve, points=1)
def halve(rng, size):
    """Halve in place."""
    script, w = Script(), rng.normal(size=size)
    script.check(script.call(w))
    script.check(w)
    return script
'''


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(
        {
            "reference/parts.py": RIGHT,
            "assignments/parts/assignment.yaml": "title: Parts",
            "assignments/parts/exercises.py": EXERCISES,
        }
    )


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("Line", "polyfit(x, y, 1)", "polyfit(x, -y, 1)"),
        ("Batches", "+ 1) // 2", ") // 2"),
        ("Batches", "start + 2]", "start + 1]"),
        ("halve", "w /= 2", "w = w / 2"),
    ],
)
def test_a_bug_costs_its_exercise_and_the_counterexample_can_be_pasted(
    grade, course, name, right, wrong
):
    source = RIGHT.replace(right, wrong)

    graded = grade("parts", source, course)

    assert [each.name for each in graded.result.outcomes if each.credit < 1] == [name]
    shown, scope = graded[name].counterexample, {}
    *statements, answer = shown.call.splitlines()
    exec("\n".join([source, *statements]), scope)
    assert compare(eval(answer, scope), eval(shown.got, scope)) is None


def test_a_counterexample_stops_at_the_first_wrong_check(grade, course):
    wrong = grade("parts", RIGHT.replace("+ 1) // 2", ") // 2"), course)["Batches"].counterexample

    assert wrong.call.splitlines()[-2].split(" = ")[1].startswith("len(")
    assert int(wrong.expected) == int(wrong.got) + 1
    assert not wrong.difference.startswith("at ")


@pytest.mark.parametrize("use", [len, bool, float, list, np.asarray, lambda pair: [*pair]])
def test_using_a_result_while_recording_says_what_to_write(use):
    with pytest.raises(TypeError, match=r"script\.apply\(len"):
        use(Script().call())


def test_checking_what_is_no_result_is_refused():
    with pytest.raises(TypeError, match=r"script\.variable"):
        Script().check(None)
