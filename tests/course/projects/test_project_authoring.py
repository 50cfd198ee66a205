"""Markers, and `new`, `verify` and `release` on a project."""

import py_compile
import subprocess
import sys
import textwrap
import zipfile

import pytest

from grader.author_tools.gradescope.bundle import write_bundle
from grader.author_tools.release.template import make_template
from grader.author_tools.scaffold.new import new_assignment
from grader.author_tools.scaffold.project import new_project
from grader.author_tools.verify.findings import report
from grader.author_tools.verify.mutants import mutants_of
from grader.author_tools.verify.run import verify_assignment
from grader.author_tools.verify.wrong_answers import check_constants
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.starters.regions import MarkedText
from grader.errors import GraderError
from grader.pipeline.stages import Grader
from tests.course.projects import tiny
from tests.course.projects.tiny import SOLVED, changed


def load(course, name="one"):
    return load_assignment(find_course(course), name)


@pytest.fixture(scope="module")
def released(course):
    return make_template(load(course)).files


def public_tests(folder, files):
    command = [sys.executable, "-B", "-m", "pytest", "-q", "-pno:cacheprovider"]
    return subprocess.run(command, cwd=tiny.write(folder, files), capture_output=True, text=True)


def test_the_public_tests_put_back_deleted_given_code_as_grading_does(make_course, tmp_path):
    given = (
        "import math\nSCALE = 2\nclass Box:\n    def size(self):\n        return math.e * SCALE\n"
    )
    answer = "def half(box):\n    # BEGIN SOLUTION\n    return box.size() / 2\n    # END SOLUTION\n"
    files = {
        "assignment.yaml": "title: H",
        "exercises.py": "from grader import exercise\nfrom reference import hw\n"
        "exercise(hw.half, points=1, cases=1)(lambda rng, size: hw.Box())",
        "test_box.py": "import pytest\nfrom hw import Box, half\n"
        "@pytest.mark.public\n@pytest.mark.points(1)\ndef test_box():\n    assert half(Box()) > 2",
    }
    files = {f"assignments/hw/{name}": text for name, text in files.items()}
    released = make_template(load(make_course(files | {"reference/hw.py": given + answer}), "hw"))

    done = public_tests(tmp_path, released.files | {"hw.py": answer})

    assert "2 passed, 1 skipped" in done.stdout
    assert "no longer has Box, so the given one is used" in done.stdout


def test_release_removes_only_the_regions(released):
    text, model = released["tiny/text.py"].decode(), released["tiny/model.py"].decode()

    assert "_secret_helper" not in text
    assert "731" not in text
    assert (
        "total = 0\n    # YOUR CODE HERE\n    raise NotImplementedError\n    return total" in text
    )
    assert "LONGEST = None" in text
    assert "class Counter(Base):" in model
    assert 'return "given"' in model
    assert released["tiny/base.py"].decode() == tiny.PROJECT["tiny/base.py"]
    assert b"Q_TWO = None" in released["answers.py"]


def test_the_public_tests_pass_right_work_and_catch_a_bug(released, tmp_path):
    assert public_tests(tmp_path, released | SOLVED).returncode == 0

    wrong = public_tests(tmp_path, changed("tiny/model.py", "+ point.y", ""))
    assert "weigh(graph_1, point_1)" in wrong.stdout
    assert "1 failed" in wrong.stdout


def test_one_file_keeps_its_given_methods_and_base_classes(course, tmp_path):
    files = make_template(load(course, "shapes")).files

    for name in "shapes.py", "shapes.ipynb":
        assert b"class Square(Shape):" in files[name]
        assert b"self.side * self.side" not in files[name]
    solved = {"shapes.py": (course / "reference/shapes.py").read_text()}
    assert "3 passed" in public_tests(tmp_path, files | solved).stdout


def test_a_provided_file_may_resemble_the_reference_but_the_handout_may_not(make_course):
    line = "def other(graph, point):\n    return sum(graph.edges()) * Point(*point).x + point.y\n"

    assert make_template(load(make_course(tiny.FILES | {"reference/one/tiny/alike.py": line})))
    with pytest.raises(GraderError, match="code of the reference's weigh"):
        make_template(load(make_course(tiny.FILES | {"assignments/one/handout.md": line})))


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("# BEGIN SOLUTION\nx = 1\n", "line 1: BEGIN SOLUTION has no END"),
        ("# BEGIN SOLUTION\n# BEGIN SOLUTION\n# END SOLUTION\n", "line 1: BEGIN SOLUTION has no"),
        ("x = 1\n# END SOLUTION\n", "line 2: END SOLUTION has no BEGIN"),
        ("x = 1  # BEGIN SOLUTION\n# END SOLUTION\n", "line 1: a solution marker needs a line"),
        ("x = (\n# BEGIN SOLUTION\n1)\n# END SOLUTION\n", "around whole statements"),
    ],
)
def test_a_misplaced_marker_is_refused(text, error):
    with pytest.raises(GraderError, match=error):
        MarkedText("a.py", text).starter()


def test_an_exercise_inside_a_region_keeps_its_signature():
    text = '#begin solution\ndef f(x=2):\n    """Doc."""\n    return x\n#end solution\n'

    assert MarkedText("a.py", text).starter(["f"]) == (
        '# YOUR CODE HERE\ndef f(x=2):\n    """Doc."""\n    raise NotImplementedError\n'
    )


def test_mutants_change_only_the_regions(course):
    before = {line.strip() for mutant in mutants_of(load(course)) for line in mutant.before}

    assert {"return 2 * x", "self.total += double(x)"} <= before
    assert before.isdisjoint({"total = 0", 'return "given"', "return a == b"})


def test_verify_accepts_a_sound_project(run_grader, course):
    done = run_grader("verify", "two", "--strict", "--course", course)

    assert done.returncode == 0, done.stdout


def test_verify_says_what_no_case_calls_and_what_it_had_no_time_for(make_course):
    path = "reference/two/tiny/maths.py"
    unused = "def spare(x):\n    # BEGIN SOLUTION\n    return x + 1\n    # END SOLUTION\n"
    course = make_course(tiny.FILES | {path: textwrap.dedent(tiny.FILES[path]) + unused})

    text = "\n".join(report(verify_assignment(load(course, "two"), 1, sandbox=True, seconds=-1)))

    assert "No case calls spare, in reference/two/tiny/maths.py" in text
    assert "there was no time for" in text


def test_verify_finds_a_rule_that_accepts_doing_nothing(make_course):
    path = "assignments/two/exercises.py"
    lenient = textwrap.dedent(tiny.FILES[path]).strip() + ".accepts(lambda h, x: 0 <= h <= 3 * x)"
    course = make_course(tiny.FILES | {path: lenient.replace("(999)", "(9, 999)")})

    with Grader(load(course, "two")) as grader:
        [finding] = check_constants(grader)

    assert finding.detail == "Returning 0 keeps 100%."


def test_a_gradescope_bundle_holds_its_own_project_alone(course, tmp_path):
    write_bundle(load(course), tmp_path / "a.zip")

    names = zipfile.ZipFile(tmp_path / "a.zip").namelist()
    inside = {name for name in names if name.startswith("course/reference/")}
    assert inside == {f"course/reference/one/{path}" for path in tiny.PROJECT}


def test_a_gradescope_bundle_holds_the_shared_files_that_its_code_reads(make_course, tmp_path):
    exercises = """
        from pathlib import Path
        from grader import exercise
        from reference import hw

        WORDS = (Path(__file__).parents[2] / "datasets/words.txt").read_text().split()

        @exercise(hw.length, points=1)
        def length(rng, size):
            from reference import helper
            return helper.pick(rng, WORDS)
    """
    files = {
        "assignments/hw/assignment.yaml": "title: HW",
        "assignments/hw/exercises.py": exercises,
        "reference/hw.py": "def length(word): return len(word)",
        "reference/helper.py": "def pick(rng, words): return str(rng.choice(words))",
        "datasets/words.txt": "a bb ccc",
    }

    write_bundle(load(make_course(files | {"grades.csv": ""}), "hw"), tmp_path / "a.zip")

    names = zipfile.ZipFile(tmp_path / "a.zip").namelist()
    inside = {name.removeprefix("course/") for name in names if name.startswith("course/")}
    assert inside == {*files, "config.yaml"}


def test_a_project_may_import_a_compiled_module(make_course, tmp_path):
    path = "reference/two/tiny/maths.py"
    course = make_course(
        tiny.FILES | {path: "import tiny.fast\n" + textwrap.dedent(tiny.FILES[path])}
    )
    (tmp_path / "fast.py").write_text("SPEED = 1")
    py_compile.compile(tmp_path / "fast.py", course / "reference/two/tiny/fast.pyc")

    assert load(course, "two").names() == ["triple"]


def test_new_takes_a_package_without_markers(make_course, tmp_path):
    code = (
        "def twice(x: int): return 2 * x\n\n\nclass Sum:\n    def __init__(self, start: int):\n"
        "        self.start = start\n\n    def plus(self, x: int):\n        return self.start + x\n"
    )
    tiny.write(tmp_path, {"pkg/__init__.py": "", "pkg/ops.py": code, "pkg/scratch.ipynb": "{}"})
    course = make_course({})

    made = new_project(find_course(course), "hw", tmp_path / "pkg")

    assert load(course, "hw").names() == ["twice", "Sum.plus"]
    assert list(made.left_out) == ["scratch.ipynb"]
    assert b"2 * x" not in make_template(load(course, "hw")).files["pkg/ops.py"]


def test_new_is_not_misled_by_a_stray_init_file(make_course, tmp_path):
    code = "from base import ONE\ndef f(x: int): return x + ONE\n"
    tiny.write(tmp_path, {"__init__.py": "", "base.py": "ONE = 1", "a.py": code})
    course = make_course({})

    new_project(find_course(course), "hw", tmp_path)

    assert load(course, "hw").names() == ["f"]
    assert (course / "reference/hw/a.py").exists()


@pytest.mark.parametrize(
    ("prompt", "unmarked"), [("TODO: implement", []), ("YOUR CODE HERE", ["step in a.py", "b.py"])]
)
def test_new_marks_all_code_or_names_what_it_did_not(make_course, tmp_path, prompt, unmarked):
    code = f"def step(x): return x + 1\ndef f(x: int):\n    # {prompt}\n    return step(x)\n"
    tiny.write(tmp_path, {"a.py": code, "b.py": "def g(x): return x", "c.ipynb": "{}", "c.md": ""})

    made = new_project(find_course(make_course({})), "hw", tmp_path)

    assert made.unmarked == unmarked
    assert "c.md" in made.left_out


def test_new_keeps_answers_in_other_languages_and_documents_from_students(make_course, tmp_path):
    files = {
        "a.py": "def f(x: int):\n    # YOUR CODE HERE\n    return x + 1\n",
        "fast.cpp": "int f() {\n  /// BEGIN YOUR CODE\n  return 731;\n  /// END YOUR CODE\n}\n",
        "hw_solution.pdf": "731",
    }
    course = make_course({})

    made = new_project(find_course(course), "hw", tiny.write(tmp_path, files))

    released = make_template(load(course, "hw")).files
    assert list(made.left_out) == ["hw_solution.pdf"]
    assert released["fast.cpp"].decode() == files["fast.cpp"].replace(
        "return 731;", "// YOUR CODE HERE"
    )


def test_new_drafts_from_the_checks_in_the_module_itself(make_course, tmp_path):
    code = '''
        def total(prices, basket):
            """Add up a basket. It may be empty.
            Arguments:
            prices -- a dictionary from names to integers
            """
            # YOUR CODE HERE
            return sum(prices[name] for name in basket)

        def step(w, unknown):
            # YOUR CODE HERE
            w -= unknown

        def check(function):
            assert function(["tea", "jam", "tea"]) == 11

        def test_total():
            check(lambda basket: total({"tea": 3, "jam": 5}, basket))
    '''
    tiny.write(tmp_path, {"shop.py": textwrap.dedent(code)})

    made = new_project(find_course(make_course({})), "hw", tmp_path)

    assert list(made.blanks) == ["step"]
    assert made.exercises["total"].title == "Add up a basket."


def test_new_drafts_a_class_that_is_only_measured_and_indexed(make_course, tmp_path):
    code = """
        class Pairs:
            def __init__(self, xs): self.xs = xs
            def __len__(self): return len(self.xs) - 1
            def __getitem__(self, i): return self.xs[i : i + 2]

        pairs = Pairs([1.5, 2.5, 4.0, 7.5])
        print(pairs[0])
    """
    tiny.write(tmp_path, {"a.py": textwrap.dedent(code)})

    made = new_assignment(find_course(make_course({})), "hw", tmp_path / "a.py")

    assert (list(made.exercises), made.blanks) == (["Pairs"], {})


def test_new_keeps_a_marked_file_whole(make_course, tmp_path):
    code = "def given(x: int):\n    return x\n\n\n" + tiny.PROJECT["tiny/maths.py"]
    course = make_course({})

    tiny.write(tmp_path, {"a.py": code.replace("(x)", "(x: int)", 1)})
    made = new_assignment(find_course(course), "hw", tmp_path / "a.py")

    assert list(made.exercises) == ["double", "size"]
    assert (course / "reference/hw.py").read_text() == (tmp_path / "a.py").read_text()


def test_a_method_that_returns_nothing_needs_a_script(make_course):
    silent = {"reference/shapes.py": tiny.ONE_FILE.replace("return result", "self.last = result")}
    course = make_course(tiny.FILES | silent)

    with pytest.raises(GraderError, match=r"Square\.volume returns nothing"):
        make_template(load(course, "shapes"))


def test_a_reference_that_parses_its_options_or_prints_disturbs_no_command(make_course, run_grader):
    path = "reference/two/tiny/maths.py"
    script = "import argparse\nargparse.ArgumentParser().parse_args()\n'a' is 'b'\n"
    noisy = textwrap.dedent(tiny.FILES[path]).replace("    return", "    print('busy')\n    return")
    work = {"work/ada/maths.py": "def triple(x):\n    return 2 * x\n"}
    course = make_course(tiny.FILES | work | {path: script + noisy})

    done = run_grader("grade", "work/ada", "-a", "two", cwd=course)

    assert (done.returncode, done.stderr) == (0, "")


def test_new_does_not_fix_the_layout_of_a_cache_that_students_choose(make_course, tmp_path):
    begin, end = "    # BEGIN SOLUTION\n", "    # END SOLUTION\n"
    pack, unpack = "    cache = (x, 2)\n", "    x, factor = cache\n"
    result = f"{begin}    return dout * factor\n{end}"
    layers = [
        f"def own(x: float):\n{begin}{pack}{end}    return 2 * x, cache\n",
        f"def own_back(dout: float, cache):\n{begin}{unpack}{end}{result}",
        f"def given(x: float):\n{begin}    out = 2 * x\n{end}{pack}    return out, cache\n",
        f"def given_back(dout: float, cache):\n{unpack}{result}",
    ]
    tiny.write(tmp_path, {"layers.py": "".join(layers)})

    made = new_project(find_course(make_course({})), "hw", tmp_path)

    assert [name for name, why in made.blanks.items() if "script.own" in why] == ["own", "own_back"]
