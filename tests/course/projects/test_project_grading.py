"""Grading a project, through the real sandbox."""

import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from grader.author_tools.verify.wrong_answers import check_constants
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.fingerprint import fingerprints
from grader.course.starters.project import skeletons
from grader.intake.work import read_work
from grader.pipeline.stages import Grader
from tests.course.projects import tiny
from tests.course.projects.tiny import SOLVED, changed

EXAMPLES = Path(__file__).parents[3] / "examples/course"


@pytest.fixture
def graded(grade, read, course):
    return lambda files, name="one": grade(name, read(files, name), course)


def lost(graded):
    return [outcome.name for outcome in graded.result.outcomes if outcome.credit < 1]


def test_a_right_project_earns_every_point(graded):
    result = graded(SOLVED)

    assert lost(result) == []
    assert result.result.notes == result.result.flags == []


def test_two_assignments_may_share_a_package_name(graded):
    triple = "def triple(x):\n    from tiny.base import FACTOR\n    return x * FACTOR\n"

    assert lost(graded({"maths.py": triple}, "two")) == []
    # This draws more cases of the first, whose reference imports from its package on each call.
    assert graded(changed("tiny/model.py", "+ point.y", ""))["weigh"].counterexample


def test_functions_of_one_name_in_two_modules_are_graded_apart(graded):
    result = graded(changed("tiny/text.py", "def size(text):", "def size(text)"))

    assert lost(result) == ["text.size"]
    assert "tiny/text.py" in result["text.size"].message


def test_one_bug_costs_once_across_modules_and_methods(graded):
    result = graded(changed("tiny/maths.py", "2 * x", "3 * x"))

    assert lost(result) == ["double", "test_double"]
    assert result["Counter.add_all"].forgiven == ["double"]


def test_a_wrong_method_costs_once_and_gets_its_hint(graded):
    result = graded(changed("tiny/model.py", "double(x)", "x"))

    assert lost(result) == ["Counter.add"]
    assert result["Counter.add"].hint == "Double it first."
    assert result["Counter.add_all"].forgiven == ["Counter.add"]


def test_a_syntax_error_spares_what_a_provided_module_imports_beside_it(graded):
    result = graded(changed("tiny/maths.py", "2 * x", "2 *"))

    assert lost(result) == ["double", "test_double"]


def test_a_missing_method_is_named(graded):
    result = graded(changed("tiny/model.py", "def add(", "def plus("))

    assert lost(result) == ["Counter.add"]
    assert "has no method `add`" in result["Counter.add"].message


def test_an_untouched_region_is_not_attempted(graded, course):
    starter = load_assignment(find_course(course), "one").starters["tiny/text.py"]
    files = SOLVED | {"tiny/text.py": starter.replace("raise NotImplementedError", "pass")}
    del files["tiny/model.py"]

    result = graded(files)

    for name in "text.size", "LONGEST", "Counter.add", "weigh":
        assert result[name].message == "Not attempted."
    assert result["maths.size"].credit == 1


@pytest.mark.parametrize("path", ["tiny/base.py", "tiny/base/__init__.py"])
def test_the_courses_copy_of_a_provided_file_runs(graded, path):
    files = SOLVED | {path: "raise SystemExit", "tiny/bonus.txt": "4"}

    assert lost(graded(files)) == []


def test_points_lost_beside_a_changed_provided_file_are_flagged(graded):
    files = changed("tiny/base.py", "def same", "def two():\n    return 2\n\n\ndef same")
    files = changed(
        "tiny/maths.py", "return 2 * x", "from .base import two; return two() * x", files
    )

    assert "tiny/base.py" in graded(files).result.flags[0]


def test_a_changed_provided_file_that_nothing_imports_is_not_flagged(grade, make_course, tmp_path):
    course = make_course(tiny.FILES | {"reference/two/submit.py": "URL = 'a'"})
    tiny.write(tmp_path, {"tiny/maths.py": "def triple(x): return x", "submit.py": "URL = 'b'"})
    work = read_work(tmp_path, "two", list, skeletons(course, ["two"])["two"])

    graded = grade("two", work, course)

    assert work.sent_back
    assert (lost(graded), graded.result.flags) == (["triple"], [])


def test_a_test_uses_the_judges_copy_of_a_provided_helper(graded):
    tamper = "import tiny.base\ntiny.base.same = lambda a, b: True\ndef double(x): return 0\n"
    files = SOLVED | {"tiny/maths.py": SOLVED["tiny/maths.py"] + tamper}

    assert graded(files)["test_double"].credit == 0


def test_a_students_own_helper_module_is_used(graded):
    files = changed("tiny/maths.py", "return 2 * x", "from .mine import TWO; return TWO * x")
    loose = {path.removeprefix("tiny/"): files[path] for path in [*tiny.EDITED, "answers.py"]}

    assert lost(graded(loose | {"mine.py": "TWO = 2"})) == []


def test_a_counterexample_with_objects_can_be_pasted(graded, course):
    example = graded(changed("tiny/model.py", "+ point.y", ""))["weigh"].counterexample
    *statements, call = example.call.split("\n")

    pasted = subprocess.run(
        [sys.executable, "-B", "-c", "\n".join([*statements, f"print({call})"])],
        cwd=course / "reference/one",
        capture_output=True,
        text=True,
    )

    assert pasted.stdout.strip() == example.expected


def test_an_error_in_making_an_input_shows_the_students_line(graded):
    result = graded(changed("tiny/model.py", "self.total = start", "self.total = strat"))

    assert "self.total = strat" in result["Counter.add_all"].counterexample.traceback


def test_the_reference_cannot_be_made_to_answer_the_exercise_under_test(grade, make_hw):
    solution = """
        def apply(model, x):
            # BEGIN SOLUTION
            return model.predict(x)
            # END SOLUTION

        class Same:
            def predict(self, x):
                return x

        class Model:
            def predict(self, x):
                # BEGIN SOLUTION
                return 7 * x
                # END SOLUTION
    """
    exercises = """
        from grader import exercise
        from reference import hw
        exercise(hw.apply, points=1)(lambda rng, size: (hw.Same(), size))
        exercise(hw.Model.predict, points=9)(lambda rng, size: (hw.Model(), size))
    """
    course = make_hw(solution, exercises)
    work = solution.replace("model.predict(x)", "0").replace("7 * x", "apply(self, x)")

    assert grade("hw", work, course)["Model.predict"].credit == 0


def test_methods_are_exercises_in_one_file_too(grade, course):
    result = grade("shapes", tiny.ONE_FILE.replace("self.side * self.side", "0"), course)

    assert lost(result) == ["Square.area"]
    assert result["Square.area"].counterexample.call.endswith("Square.area(square_1)")


BOX = """
    class Box:
        def __init__(self, side):
            self.side = side

        @property
        def area(self):
            # BEGIN SOLUTION
            return self.side * self.side
            # END SOLUTION

        def volume(self):
            # BEGIN SOLUTION
            return self.area * self.side
            # END SOLUTION

    def best_side():
        # BEGIN SOLUTION
        return 731
        # END SOLUTION
"""


@pytest.fixture(scope="module")
def box(make_hw):
    exercises = """
        from grader import exercise
        from reference.hw import Box, best_side

        for member in Box.area, Box.volume:
            exercise(member, points=1)(lambda rng, size: Box(int(rng.integers(3, 999))))
        exercise(best_side, points=1, cases=1)(lambda rng, size: ())
    """
    return make_hw(BOX, exercises)


def test_a_property_is_an_exercise_that_costs_once(grade, box):
    assert lost(grade("hw", BOX.replace("side * self.side", "side + 1"), box)) == ["Box.area"]


def test_the_answer_of_a_function_without_arguments_is_not_shown(grade, box):
    result = grade("hw", BOX.replace("731", "5"), box)

    assert lost(result) == ["best_side"]
    assert "731" not in repr(result["best_side"].counterexample)
    with Grader(load_assignment(find_course(box), "hw")) as grader:
        assert list(check_constants(grader)) == []


PASSES = """
    def forward(x):
        # BEGIN SOLUTION
        return x * x, x
        # END SOLUTION

    def backward(upstream, cache):
        # BEGIN SOLUTION
        return 2 * cache * upstream
        # END SOLUTION
"""


@pytest.fixture(scope="module")
def passes(make_hw):
    exercises = """
        from grader import Script, exercise
        from reference import hw

        @exercise(hw.forward, points=1)
        def forward(rng, size):
            script = Script()
            script.check(script.call(int(rng.integers(2, 999)))[0])
            return script

        @exercise(hw.backward, points=1)
        def backward(rng, size):
            script = Script()
            cache = script.own(hw.forward)(int(rng.integers(2, 999)))[1]
            script.check(script.call(size, cache))
            return script
    """
    return make_hw(PASSES, exercises)


def test_a_backward_pass_gets_the_cache_of_the_students_own_forward_pass(grade, passes):
    work = PASSES.replace("x * x, x", "x * x, {'x': x}").replace("2 * cache", "2 * cache['x']")

    assert lost(grade("hw", work, passes)) == []


def test_a_backward_pass_that_cannot_use_the_references_cache_is_flagged(grade, passes):
    work = PASSES.replace("x * x, x", "x * y, [x]").replace("2 * cache", "2 * cache[0]")

    outcome = grade("hw", work, passes)["backward"]

    assert "`forward` may be charged twice" in outcome.flags[0]
    assert "separate mistake" not in outcome.message


def test_a_wrong_backward_pass_is_shown_with_its_forward_pass(grade, passes):
    result = grade("hw", PASSES.replace("2 * cache", "cache % 7"), passes)

    assert "forward" in result["backward"].counterexample.call
    assert result.result.flags == []


@pytest.mark.parametrize(
    ("right", "wrong", "name"),
    [
        ("area(self):", "area(self)", "Square.area"),
        ("result = None", "print 1", "Square.volume"),
        ("            return self.side *", "    return self.side  *", "Square.area"),
        ("result = None", "break", "Square.volume"),
        ("result = None", "print(end='', end='')", "Square.volume"),
        ("return self.side * self.side", "if self.side:", "Square.area"),
        ("return self.side * self.side", "'''Left open.", "Square.area"),
        ("    def volume(self):", "   def volume( self):", "Square.volume"),
    ],
)
def test_a_syntax_error_in_a_method_costs_only_that_method(grade, course, right, wrong, name):
    result = grade("shapes", tiny.ONE_FILE.replace(right, wrong), course)

    assert lost(result) == [name]
    assert "SyntaxError" in result[name].counterexample.got
    assert wrong.strip() in result[name].counterexample.traceback
    assert result.result.flags == []


@pytest.mark.parametrize(
    ("block", "lost_ones", "is_flagged"),
    [
        ("if self.side:\n            return 1", ["Square.area"], False),
        ("for _ in 'a':\n    x = 1\nreturn x", ["Square.area"], False),
        ("        return self.side**2\ndef half(self):\n        return 1", [], False),
        ("if False:\n    pass", ["Square.area", "Square.volume"], True),  # This is valid Python.
    ],
)
def test_methods_below_a_block_at_the_margin_are_graded_or_flagged(
    grade, course, block, lost_ones, is_flagged
):
    source = textwrap.dedent(tiny.ONE_FILE)
    source = source.replace("        return self.side * self.side", "        x = 1\n" + block)
    result = grade("shapes", source, course)

    assert lost(result) == lost_ones
    assert any("outside its class" in flag for flag in result["Square.volume"].flags) == is_flagged


def test_deleting_given_code_that_cases_use_costs_nothing(grade, make_hw):
    given = (
        "import math\nSCALE = 2\nclass Box:\n    def size(self):\n        return math.e * SCALE\n"
    )
    answer = "def half(box):\n    # BEGIN SOLUTION\n    return box.size() / 2\n    # END SOLUTION\n"
    exercises = "from grader import exercise\nfrom reference import hw\n"
    exercises += "exercise(hw.half, points=1, cases=1)(lambda rng, size: hw.Box())"
    course = make_hw(given + answer, exercises)

    graded = grade("hw", answer, course)

    assert lost(graded) == []
    assert "`Box` was given to you" in graded.result.notes[0]
    assert "`half` is not defined" in grade("hw", given, course)["half"].message


def test_points_lost_beside_changed_given_code_are_flagged(grade, make_hw):
    given = "SCALE = 2\nclass Box:\n    def size(self): return 3 * SCALE\n"
    given += "    def demo(self): return 1\n"
    answer = "def half(box):\n    # BEGIN SOLUTION\n    return box.size() / 2\n    # END SOLUTION\n"
    exercises = "from grader import exercise\nfrom reference import hw\n"
    exercises += "exercise(hw.half, points=1, cases=1)(lambda rng, size: hw.Box())"
    course = make_hw(given + answer, exercises)

    def said(old, new, answer=answer):
        graded = grade("hw", given.replace(old, new) + answer, course)
        assert graded["half"].flags == graded.result.notes
        return "".join(graded.result.notes)

    assert "not as it was handed out: `Box.size`." in said("size", "area")
    assert "not as it was handed out: `SCALE`." in said("= 2", "= 4")
    assert "`SCALE`." in grade("hw", f"{given}{answer}SCALE = 4\nx = = 1", course)["half"].flags[0]
    assert not said("3 * SCALE", "SCALE * 3")
    assert not said("return 1", "return 0", answer.replace("/", "*"))


def test_moving_a_marker_has_everyone_graded_again(make_course):
    moved = textwrap.dedent(tiny.ONE_FILE).replace(
        "result = None\n        # BEGIN SOLUTION", "# BEGIN SOLUTION\n        result = None"
    )
    courses = [make_course(tiny.FILES | more) for more in ({}, {"reference/shapes.py": moved})]

    before, after = (fingerprints(load_assignment(find_course(c), "shapes")) for c in courses)

    assert before.credit != after.credit


@pytest.mark.parametrize(
    ("student", "expected"),
    [
        ("ada", []),
        ("ben", ["softmax_loss"]),
        ("dev", ["softmax", *(f"SoftmaxClassifier.{m}" for m in ("step", "train", "predict"))]),
    ],
)
def test_the_invented_class_gets_the_marks_that_it_deserves(grade, student, expected):
    project = skeletons(EXAMPLES, ["softmax"])["softmax"]
    work = read_work(EXAMPLES / "submissions/softmax" / student, "softmax", list, project)

    assert lost(grade("softmax", work, EXAMPLES)) == expected


def test_a_projects_files_may_have_any_name(grade, make_hw, tmp_path):
    marked = "def {}(x):\n    # BEGIN SOLUTION\n    return x + 1\n    # END SOLUTION\n"
    project = {
        "answers.py": marked.format("first"),
        "statistics.py": marked.format("second"),
        "grader.py": "raise SystemExit",
        "train.py": marked.format("main") + "raise SystemExit",
    }
    exercises = """
        import answers, statistics
        from grader import exercise
        for function in answers.first, statistics.second:
            exercise(function, points=1)(lambda rng, size: size)
    """
    course = make_hw(project, exercises)
    work = read_work(tiny.write(tmp_path, project), "hw", list, skeletons(course, ["hw"])["hw"])

    assert lost(grade("hw", work, course)) == []
