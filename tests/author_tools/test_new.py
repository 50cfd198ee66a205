"""`grader new`."""

import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from grader.author_tools.scaffold.new import new_assignment
from grader.course.assignment import load_assignment
from grader.course.cases.drawing import scored_cases
from grader.course.config import find_course
from grader.errors import GraderError

SOLUTION = '''\
import numpy as np

EPS = 1e-9
SEED = 3

def predict(X, w, b=0.0):
    return X @ w + b

def vowels(given: str) -> int:
    return given.count("a")

def initials(things):
    """Take the first letters.

    >>> initials(["ab", "cd"])
    'ac'
    """
    return "".join(thing[0] for thing in things)

def norm(v, *, kind):
    return np.abs(v).sum() if kind == "l1" else np.sqrt(v @ v + EPS)

class Centre:
    def fit(self, X):
        self.mean = X.mean(axis=0)
        return self

    def transform(self, X):
        return X - self.mean

def shuffled(values: list[float]):
    return np.random.default_rng().permutation(values)

def sample(values: list[float]):
    return np.random.permutation(values)[:2]

def show(X):
    print(X)

def ridge(X, W, reg):
    return (X @ W) ** 2 + reg * np.sum(W * W)

def shrink(w, rate):
    w *= rate

def unknown(reg, W: np.ndarray):
    return reg * W

TOTAL = int(open("total.txt").read())
input("An experiment that must not run")
if __name__ == "__main__":
    print(norm(np.array([1.5, -2.0]), kind="l2"), norm(np.ones(2), kind="l1"))
    X = np.arange(12.0).reshape(4, 3)
    print(predict(X, np.ones(3)), ridge(X, np.eye(3)[:, :2], 0.1), shrink(X, 0.5))
    centre = Centre().fit(X)
    centre.transform(X)
'''


@pytest.fixture(scope="module")
def course(make_course):
    return make_course({"mine/solution.py": SOLUTION, "mine/total.txt": "7"})


@pytest.fixture(scope="module")
def made(course):
    return new_assignment(find_course(course), "hw", course / "mine/solution.py")


def test_each_function_class_and_result_becomes_an_exercise(made):
    drawn = [name for name in made.exercises if name not in made.blanks]
    assert drawn == ["predict", "vowels", "initials", "norm", "Centre", "ridge", "shrink"]
    assert (made.typed, made.data) == (["TOTAL"], ["total.txt"])


def test_what_is_left_out_comes_with_its_reason(made):
    assert "random" in made.blanks["shuffled"]
    assert "random" in made.blanks["sample"]
    assert "returns nothing" in made.left_out["show"]


def test_an_argument_that_nothing_shows_is_left_blank(course, made):
    assert made.blanks["unknown"] == "nothing shows how to draw reg, W"
    assert "#     reg = ...\n#     W = ..." in (course / "assignments/hw/exercises.py").read_text()


def test_generators_follow_the_clues_in_the_solution(course, made):
    exercises = {each.name: each for each in load_assignment(find_course(course), "hw").exercises}

    def calls(name):
        return [case.script.steps[0] for case in scored_cases(exercises[name], 1)]

    assert {len(call.args) for call in calls("predict")} == {2, 3}
    assert {word for call in calls("initials") for word in call.args[0]} == {"ab", "cd"}
    assert {call.kwargs["kind"] for call in calls("norm")} == {"l1", "l2"}
    assert {(call.args[1].shape, type(call.args[2])) for call in calls("ridge")} == {
        ((3, 2), float)
    }
    assert len({len(call.args[0]) for call in calls("ridge")}) > 5


def test_the_scaffold_verifies(course, made, run_grader):
    run = run_grader("verify", "hw", cwd=course)

    assert run.returncode == 0, run.stdout + run.stderr


def test_a_notebook_gives_its_last_definitions_without_its_magics(make_course):
    course = make_course({})
    cells = ["%matplotlib inline\n!ls", "def f(x): return 0", "%%time\ndef f(x): return 2 * x"]
    nbformat.write(new_notebook(cells=[new_code_cell(each) for each in cells]), course / "a.ipynb")

    new_assignment(find_course(course), "hw", course / "a.ipynb")

    assert (course / "reference/hw.py").read_text().endswith('"""\n\ndef f(x): return 2 * x\n')


def test_a_notebooks_solution_markers_do_not_break_the_reference(make_course):
    course = make_course({})
    cell = "def f(x: int):\n    ### BEGIN SOLUTION\n    return 2 * x\n    ### END SOLUTION"
    nbformat.write(new_notebook(cells=[new_code_cell(cell)]), course / "a.ipynb")

    new_assignment(find_course(course), "hw", course / "a.ipynb")

    assert load_assignment(find_course(course), "hw").names() == ["f"]


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("hw-1", SOLUTION, "could not import"),
        ("random", SOLUTION, "would hide the Python library"),
        ("taken", SOLUTION, "exists already"),
        ("hw", "def f(:\n", r"a\.py, line 1"),
        ("hw", "print(1)", "no exercise could be made"),
        ("hw", "import nowhere\ndef f(x): return nowhere.g(x)", "No module named 'nowhere'"),
    ],
)
def test_bad_input_is_named_and_leaves_nothing_behind(make_course, name, source, message):
    course = make_course({"a.py": source, "reference/taken.py": "mine"})

    with pytest.raises(GraderError, match=message):
        new_assignment(find_course(course), name, course / "a.py")

    assert not (course / "assignments").exists()
    assert [path.read_text() for path in (course / "reference").iterdir()] == ["mine"]


def test_calls_on_data_whose_folder_is_named_apart_show_how_to_draw(make_course):
    solution = """
        import os
        import numpy as np
        def spread(x): return x.max() - x.min()
        print(spread(np.loadtxt(os.path.join("Data", "heights.txt"))))
    """
    course = make_course({"old/a.py": solution, "old/Data/heights.txt": "1.5\n1.8\n1.7"})

    assert not new_assignment(find_course(course), "hw", course / "old/a.py").blanks


def test_a_generator_does_not_hide_a_built_in_that_another_needs(make_course):
    course = make_course({"a.py": "def range(xs: list[float]): return max(xs) - min(xs)"})
    new_assignment(find_course(course), "hw", course / "a.py")

    [exercise] = load_assignment(find_course(course), "hw").exercises

    assert scored_cases(exercise, 1)


def test_the_modules_that_a_solution_imports_are_provided_with_their_data(make_course, grade):
    files = {
        "mine/hw.py": "from helpers import *\ndef scaled(x: int):\n    return factor() * x + 1\n",
        "mine/helpers.py": "from tools.reading import read\ndef factor(): return read('k.txt')\n",
        "mine/tools/__init__.py": "",
        "mine/tools/reading.py": "def read(name): return int(open(name).read())\n",
        "mine/k.txt": "7",
        "mine/notes.py": "",
    }
    course = make_course(files)

    made = new_assignment(find_course(course), "hw", course / "mine/hw.py")

    assert made.data == ["helpers.py", "k.txt", "tools/__init__.py", "tools/reading.py"]
    work = "import helpers\ndef scaled(x):\n    return 1 + x * helpers.factor()\n"
    assert grade("hw", work, course)["scaled"].credit == 1
    assert "helpers" not in sys.modules


def test_a_statement_that_fails_costs_only_the_exercises_that_need_it(make_course):
    solution = """
        from __future__ import annotations
        from last_week import *
        import no_such
        def twice(x: int, y: Undefined = 1): return 2 * x
        def words(n: int): return no_such.corpus[:n]
    """
    course = make_course({"mine/hw.py": solution})

    made = new_assignment(find_course(course), "hw", course / "mine/hw.py")

    assert list(made.exercises) == ["twice"]
    assert made.left_out["words"].startswith("it needs `import no_such`, which fails (Module")
    assert "last_week" not in (course / "reference/hw.py").read_text()


def test_missing_values_in_an_example_are_drawn_too(make_course):
    solution = """
        import numpy as np, pandas as pd
        def count(table, row): return int(table.isna().sum().prod() * np.isnan(row).sum())
        count(pd.DataFrame({"city": ["a", None, "b"], "x": [1, 2, np.nan]}), np.array([1, np.nan]))
    """
    course = make_course({"mine/gaps.py": solution})
    new_assignment(find_course(course), "gaps", course / "mine/gaps.py")

    [exercise] = load_assignment(find_course(course), "gaps").exercises

    assert any(case.reference_answer for case in scored_cases(exercise, 1))


@pytest.fixture(scope="module")
def drafted(make_course):
    solution = """
        import numpy as np, pandas as pd
        df = pd.DataFrame({"age": [1, None, 5], "spare": 9})
        df.fillna(0, inplace=True)
        del df["spare"]
        df.head()
        def mean(): return df.values.mean()
        np.random.seed(0)
        w = np.random.rand(2)
        def _train(w): w -= 1
        _train(w)
        def trained(): return w
        def sigmoid(z): return 1 / (1 + np.exp(-z))
        sigmoid(0), sigmoid(np.array([-1.5, 2.0]))
        def shrunk(w, rate):
            '''w: array of shape (D,)
            rate: scalar.
            Returns:
                an array of shape (D,)'''
            return w * rate
    """
    course = make_course({"mine/hw.py": solution})
    new_assignment(find_course(course), "hw", course / "mine/hw.py")
    exercises = load_assignment(find_course(course), "hw").exercises
    return {each.name: scored_cases(each, 1)[0] for each in exercises}


def test_changes_in_place_reach_the_reference_of_an_answer_with_no_arguments(drafted):
    assert drafted["mean"].reference_answer == 2


def test_a_seed_and_a_call_that_trains_reach_the_reference(drafted):
    assert drafted["trained"].reference_answer.round(2).tolist() == [-0.45, -0.28]


def test_a_call_on_an_array_counts_before_one_on_a_number(drafted):
    assert drafted["sigmoid"].script.inputs[0].ndim == 1


def test_the_last_parameter_does_not_take_the_shape_of_the_result(drafted):
    assert isinstance(drafted["shrunk"].script.inputs[1], float)


def test_a_result_whose_form_students_choose_is_left_blank(make_course):
    solution = """
        def fit(xs): "Use whatever datatype you wish."; return {"mean": sum(xs) / len(xs)}
        def predict(model, x): "Take a model from fit."; return model["mean"] * x
        def twice(x): "Double it."; return 2 * x
        twice(predict(fit([1.5, 2.5]), 3.5))
    """
    course = make_course({"mine/hw.py": solution})

    made = new_assignment(find_course(course), "hw", course / "mine/hw.py")

    assert list(made.blanks) == ["fit", "predict"]


def test_settings_and_self_tests_are_no_exercises_but_a_change_in_a_loop_is(make_course):
    solution = """
        SAMPLES = 100
        def scaled(x, n): return x * n
        def scaled_test1(): return scaled(2.5, 2) == 5
        def test_error(x): return scaled(x, 2)
        def run_tests(): return test_error(0.5) == 1
        def clear(rows):
            for row in rows: row[0] = 0
        def main(): clear([[1, 2], [3, 4]]), scaled(1.5, SAMPLES)
    """
    course = make_course({"mine/hw.py": solution})

    made = new_assignment(find_course(course), "hw", course / "mine/hw.py")

    assert (list(made.exercises), made.typed) == (["scaled", "test_error", "clear"], [])


def test_a_file_that_a_generator_names_is_provided(make_course):
    solution = "def size(path): return len(open(path).read())\nsize('a.txt'), size('b.txt')"
    course = make_course({"mine/hw.py": solution, "mine/a.txt": "a", "mine/b.txt": "bb"})

    made = new_assignment(find_course(course), "hw", course / "mine/hw.py")

    assert made.data == ["a.txt", "b.txt"]


def test_a_draft_keeps_a_column_of_ones_and_the_scale_of_each_number(make_course):
    solution = """
        import numpy as np
        def cost(X, w, penalty): return (X @ w).sum() + penalty
        X, w = np.column_stack([np.ones(9), np.arange(9.0)]), np.array([-14, 0.9])
        cost(X, w, 0.0), cost(X, w, 1e11)
    """
    course = make_course({"mine/hw.py": solution})
    new_assignment(find_course(course), "hw", course / "mine/hw.py")

    [cost] = load_assignment(find_course(course), "hw").exercises
    X, w, penalties = zip(*(case.inputs() for case in scored_cases(cost, 1)), strict=True)

    assert all((each[:, 0] == 1).all() for each in X)
    assert all(intercept < -6 < 0 < slope < 1 for intercept, slope in w)
    assert min(penalties) == 0 < 1e10 < max(penalties)
