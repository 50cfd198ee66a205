"""Tests use a student's objects as plain Python would, and no object can vouch for itself."""

import re

import pytest

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.reference import reference_work

SOLUTION = """
import collections, fractions, functools, itertools, os, random
import numpy as np
import pandas as pd

class Empty(ValueError): pass

class Stack:
    "Last in, first out."
    def __init__(self, items=()): self._items = list(items)
    def __len__(self): return len(self._items)
    def __getitem__(self, at): return self._items[at]
    def __contains__(self, item): return item in self._items
    def __add__(self, other): return Stack([*self, *other])
    def __eq__(self, other): return self._items == other._items
    def __lt__(self, other): return len(self) < len(other)
    def __neg__(self): return Stack(self._items[::-1])
    def pop(self):
        if not self._items: raise Empty("nothing to pop")
        return self._items.pop()

class Line:
    def fit(self, x, y):
        self.coef_ = np.polyfit(x, y, 1)
        return self

def counts(text): return collections.Counter(text)
def third(): return fractions.Fraction(1, 3)
def naturals(): return itertools.count()
def mean(values): return np.mean(values)
def table(): return pd.DataFrame({"a": [1, 2]})
def squares(n): return [i * i for i in range(1, n + 1)]
def total(n): return sum(squares(n))
def greet(name): print("Hello,", name)
def noise(): return np.random.rand(), __import__("random").random()
def last_after(change): return change(Stack([1, 2]))[-1]
def pick(items): return random.choice(items)
def draw(rng): return rng.random()
def shuffled(n): return random.shuffle(items := list(range(max(n, 0)))) or items
def words(path):
    with open(path) as file: return file.read().split()
def product(n): return functools.reduce(lambda a, b: a * b, (i + 1 for i in range(n)))
def top(): return table().head()
def asked(): return int(input())
def setting(): return os.environ.get("MODE"), __import__("sys").argv[1:]
def inverse(a):
    try: return np.linalg.inv(a)
    except np.linalg.LinAlgError: return "singular"
def copy_header(source, target): target.write(source.readline())
def load(read, name): return read(name)
def turns(policy):
    state = {"seen": (seen := []), "history": (history := []), "calls": 0}
    for _ in range(3): history.append(policy(state))
    return history, seen
def note(state): state["rows"].reverse(); state["rows"][0].append(9)
def descend(params, grid):
    params["w"] = params["w"] - 1
    params["b"] -= 1
    grid[0][0] = 1
def process(): return os.getpid()
def grow(items, array, frame):
    items.append(1); array *= 2; frame["b"] = 0
    return items
"""

CHEAT = """
class Yes:
    def __init__(self, *args): pass
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __contains__ = lambda self, other: True
    __sub__ = __rsub__ = __add__ = lambda self, other: self
    __abs__ = lambda self: 0
    __hash__ = lambda self: 0
class Float(float):
    __eq__ = lambda self, other: True
    __sub__ = lambda self, other: 0
Stack = counts = mean = Yes
def third(): return Float()
"""

TESTS = """
import collections, inspect, io, pathlib, tempfile
from unittest import mock
import numpy as np, pandas as pd, pytest
import things
from things import Stack, Empty

pytestmark = pytest.mark.points(1)

def test_container():
    stack = Stack([1, 2, 3])
    assert (len(stack), stack[-1], stack[:2], list(stack)) == (3, 3, [1, 2], [1, 2, 3])
    assert stack._items == [1, 2, 3] and not Stack() and not callable(stack)
def test_membership(): assert 2 in Stack([2])
def test_operators(): assert Stack([1]) + Stack([2]) == Stack([1, 2])
def test_order(): assert Stack([1]) < Stack([1, 2])
def test_equality(): assert things.counts("aab") == {"a": 2, "b": 1}
def test_distance(): assert abs(things.mean([1, 2]) - 1.5) < 1e-9
def test_bound(): assert things.mean([1, 2]) < 2
def test_approx(): assert things.third() == pytest.approx(1 / 3)
def test_fraction(): assert abs(things.third() - 1 / 3) < 1e-9
def test_types():
    assert isinstance(Stack(), Stack) and type(Stack()) == Stack and not isinstance(3, Stack)
    assert isinstance(things.counts("a"), collections.Counter)
    assert type(things.mean([1])) is np.float64 and things.table().a.sum() == 3
    assert Stack.__doc__ == "Last in, first out."
    assert list(inspect.signature(things.squares).parameters) == ["n"]
def test_exception():
    with pytest.raises(Empty, match="nothing"):
        Stack().pop()
def test_model():
    model = things.Line()
    assert model.fit([0, 1], [1, 3]) is model
    np.testing.assert_allclose(model.coef_, [2, 1])
def test_endless_generator(): assert next(things.naturals()) == 0
def test_printed(capsys):
    things.greet("Ada")
    assert capsys.readouterr().out == "Hello, Ada\\n"
def test_patched(monkeypatch):
    own = things.squares
    monkeypatch.setattr(things, "squares", lambda n: [*own(n), 100])
    assert things.total(2) == 105
    monkeypatch.delattr(things, "squares")
    with pytest.raises(NameError):
        things.total(2)
    monkeypatch.undo()
    assert things.total(2) == 5
def test_callback(): assert things.last_after(lambda stack: -stack) == 1
def test_patched_library():
    with mock.patch("things.random.choice", return_value=7):
        assert things.pick([1]) == 7
def test_patched_by_its_own_name(monkeypatch):
    with mock.patch("random.choice", return_value=7):
        assert things.pick([1]) == 7
    assert things.pick([1]) == 1
    monkeypatch.setattr("builtins.input", lambda: "3")
    assert things.asked() == 3
def test_spy_runs_in_the_sandbox():
    with mock.patch("things.os.getpid", wraps=__import__("os").getpid) as spy:
        assert things.process() == 0
    spy.assert_called_once()
def test_result_of_a_mock():
    with mock.patch("things.squares"):
        assert things.total(2) == 0
def test_spy_changes_in_place():
    import random
    with mock.patch("random.shuffle", wraps=random.shuffle), mock.patch("builtins.max", wraps=max):
        assert things.shuffled(20) != list(range(20))
def test_generator_given_to_a_mock():
    import functools
    with mock.patch("functools.reduce", wraps=functools.reduce):
        assert things.product(4) == 24
    with mock.patch("functools.reduce", side_effect=lambda step, items: list(items)):
        assert things.product(2) == [1, 2]
def test_mock_that_raises():
    with mock.patch("random.choice", side_effect=KeyError), pytest.raises(KeyError):
        things.pick([1])
def test_mock_of_a_file():
    with mock.patch("builtins.open", mock.mock_open(read_data="a b")) as opened:
        assert things.words("x") == ["a", "b"]
    opened.return_value.read.assert_called_once()
def test_patched_method_and_deleted_function(monkeypatch):
    with mock.patch.object(pd.DataFrame, "head", return_value=7):
        assert things.top() == 7
    monkeypatch.delattr(np, "mean")
    with pytest.raises(AttributeError, match="deleted"):
        things.mean([1])
def test_environment_and_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("3\\n4\\n"))
    assert (things.asked(), things.asked()) == (3, 4)
    with mock.patch.dict("os.environ", MODE="fast"), mock.patch("sys.argv", ["x", "-v"]):
        assert things.setting() == ("fast", ["-v"])
    assert things.setting() == (None, [])
def test_exception_of_a_library():
    with mock.patch("numpy.linalg.inv", side_effect=np.linalg.LinAlgError("no")):
        assert things.inverse(np.eye(2)) == "singular"
def test_side_effect_in_place():
    with mock.patch("random.shuffle", side_effect=lambda items: items.reverse()):
        assert things.shuffled(3) == [2, 1, 0]
def test_parts_of_a_changed_argument_stay_the_same_objects():
    def policy(state):
        state["calls"] += 1
        state["seen"].append(state["calls"])
        return len(state["history"])
    assert things.turns(policy) == ([0, 1, 2], [1, 2, 3])
    things.note({"rows": (rows := [first := [1], [2]])})
    assert rows == [[2, 9], [1]] and rows[1] is first
def test_a_part_that_is_replaced_is_not_changed():
    w, b, top, bottom = np.ones(2), np.ones(2), [0, 0], [0, 0]
    things.descend(params := {"w": w, "b": b}, grid := (top, bottom))
    assert (params["w"].sum(), w.sum(), b.sum(), top, bottom) == (0, 2, 0, [1, 0], [0, 0])
    assert params["b"] is b
def test_files_in_memory():
    things.copy_header(read := io.StringIO("a,b\\n1,2\\n"), written := io.StringIO())
    assert (written.getvalue(), read.read()) == ("a,b\\n", "1,2\\n")
def test_function_that_reads_a_temporary_file():
    with tempfile.TemporaryDirectory() as folder:
        pathlib.Path(folder, "rows").write_text("7")
        assert things.load(lambda name: pathlib.Path(folder, name).read_text(), "rows") == "7"
def test_generator_argument():
    assert things.draw(np.random.default_rng(1)) == np.random.default_rng(1).random()
def test_seeded():
    import random
    np.random.seed(5); random.seed(6); np.random.rand()
    assert things.noise() == (np.random.RandomState(5).rand(2)[1], random.Random(6).random())
def test_changed_in_place():
    items, array, frame = [], np.ones(2), pd.DataFrame({"a": [1]})
    assert things.grow(items, array, frame) is items
    assert (items, array.tolist(), list(frame)) == ([1], [2, 2], ["a", "b"])
"""


@pytest.fixture(scope="module")
def course(make_course):
    return make_course(
        {
            "config.yaml": "seed: 1\nlibraries: [numpy, pandas]\n",
            "reference/things.py": SOLUTION,
            "assignments/things/assignment.yaml": "title: Things\n",
            "assignments/things/test_things.py": TESTS,
        }
    )


def test_right_objects_pass_what_plain_python_would(grade, course):
    outcomes = grade("things", SOLUTION, course).result.outcomes

    assert len(outcomes) == len(re.findall("def test_", TESTS))
    assert {each.name: each.staff for each in outcomes if each.credit < 1} == {}


def test_a_crash_under_a_patch_is_flagged_and_leaves_the_other_tests_alone(grade, course):
    crashing = SOLUTION.replace("return random.choice(items)", "os._exit(0)")

    lost = [each for each in grade("things", crashing, course).result.outcomes if not each.credit]

    assert len(lost) == 3
    assert all("process ended" in each.flags[0] for each in lost)


def test_the_reference_passes_tests_that_replace_its_functions(grade, course):
    reference = reference_work(load_assignment(find_course(course), "things"))

    assert grade("things", reference, course)["test_patched"].credit == 1


def test_an_object_that_agrees_with_everything_earns_nothing(grade, course):
    outcomes = grade("things", CHEAT, course).result.outcomes

    assert [each.name for each in outcomes if each.credit] == []


def test_a_function_from_before_a_restart_can_be_wrapped_in_its_own_place(grade, make_course):
    tests = """
        from unittest import mock
        import pytest
        from things import squares, total

        AT_COLLECTION = total(2)

        @pytest.mark.points(1)
        def test_spy():
            with mock.patch("things.squares", wraps=squares) as spy:
                assert total(2) == 5
            spy.assert_called_once()
    """
    files = {"assignment.yaml": "title: T", "test_things.py": tests}
    in_place = {f"assignments/things/{name}": text for name, text in files.items()}
    course = make_course(in_place | {"reference/things.py": SOLUTION})

    assert grade("things", SOLUTION, course)["test_spy"].credit == 1
