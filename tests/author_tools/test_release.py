"""`grader release`."""

import json
import os
import re
import shutil
from pathlib import Path

import nbformat
import pytest

from grader.author_tools.release.folder import stale_files, write
from grader.author_tools.release.public_tests import public_tests
from grader.author_tools.release.template import make_template
from grader.course.assignment import load_assignment
from grader.course.cases.source import source_of
from grader.course.config import find_course
from grader.errors import GraderError
from grader.intake.work import read_work
from tests.author_tools import sample
from tests.author_tools.student import run_cells, run_pytest

ROOT = Path(__file__).parents[2]


def template_of(course, name="sample"):
    return make_template(load_assignment(find_course(course), name))


def release(course, name="sample"):
    template = template_of(course, name)
    write(template, course / ".replaced")
    return template.folder


@pytest.fixture(scope="module")
def released(make_course):
    return release(make_course(sample.FILES))


@pytest.fixture
def students_copy(released, tmp_path):
    return shutil.copytree(released, tmp_path / "sample")


@pytest.mark.parametrize("name", find_course(ROOT).assignment_names())
def test_the_committed_template_is_current(name):
    assert stale_files(template_of(ROOT, name)) == [], "Run `grader release`."


def test_check_fails_on_a_stale_template_whatever_the_hash_seed(make_course, run_grader):
    course = make_course(sample.FILES)
    release(course)

    current = run_grader("release", "--check", cwd=course, env=os.environ | {"PYTHONHASHSEED": "7"})
    (course / "assignments/sample/handout.md").write_text("# Changed\n")
    stale = run_grader("release", "--check", cwd=course)

    assert current.returncode == 0, current.stdout
    assert stale.returncode == 1
    assert "handout.md, sample.ipynb" in stale.stdout
    assert "Afterword" in (course / "student_template/sample/handout.md").read_text()


def test_noise_in_the_last_digits_does_not_make_a_template_stale(make_course):
    noisy = sample.changed("exercises.py", "size + 1)\n", "size + 1) * (1 + 4e-16)\n")
    course = make_course(noisy)
    shutil.copytree(release(make_course(sample.FILES)).parent, course / "student_template")

    assert stale_files(template_of(course)) == []


def test_stubs_keep_what_students_can_use_of_a_signature(released):
    module = (released / "sample.py").read_text()

    assert "def spread(values, scale: float = 1.5) -> float:" in module
    assert "    def add(self, x):\n        raise NotImplementedError" in module
    assert "HEIGHT = None" in module
    assert "pandas" not in module


@pytest.mark.parametrize("file", ["sample.py", "sample.ipynb", "."])
def test_the_blank_template_earns_nothing_and_loads_without_a_note(grade, released, file):
    work = read_work(released / file, "sample", lambda: ["spread"])

    result = grade("sample", work, released.parents[1]).result

    assert {(each.credit, each.answer) for each in result.outcomes} == {(0, None)}
    assert (result.notes, result.load_output) == ([], "")


def test_public_tests_accept_other_tie_breaks_and_only_remind(students_copy):
    (students_copy / "sample.py").write_text(sample.OTHER_TIE_BREAKS.replace('"red"', '"wrong"'))

    run = run_pytest(students_copy)

    assert run.returncode == 0, run.stdout
    assert "Not answered yet: Q_ONE, Q_WHY" in run.stdout


def test_public_tests_show_the_call_that_fails(students_copy):
    wrong = sample.REFERENCE.replace("scale * ", "").replace("range(2,", "range(1,")
    (students_copy / "sample.py").write_text(wrong.replace("_sum +=", "_sun +="))

    run = run_pytest(students_copy)

    assert re.findall(r"FAILED .*\[(\w+)\]", run.stdout) == ["spread", "divisor", "Total"]
    assert "self._sun += self._weigh(x)" in run.stdout
    assert "sample_checks" not in run.stdout
    assert re.search(r"spread\(\s*np.array", run.stdout)


def test_a_hidden_rule_never_ships_and_rejects_no_valid_answer(make_course):
    folder = release(make_course(sample.changed("exercises.py", "(public=True)", "")))
    (folder / "sample.py").write_text(sample.OTHER_TIE_BREAKS)

    assert "is_proper" not in (folder / "sample_checks/cases.py").read_text()
    assert run_pytest(folder).returncode == 0


def test_no_public_case_is_a_scored_one(make_course):
    few_inputs = sample.changed("exercises.py", "rng.integers(2, 9 * size)", "rng.integers(2, 5)")
    tests = public_tests(load_assignment(find_course(make_course(few_inputs)), "sample"))

    scored = {source_of(case)[1] for case in tests.scored["divisor"]}

    assert len(scored) > 6
    assert tests.cases["divisor"]
    assert not scored & {case.call for case in tests.cases["divisor"]}


def test_public_cases_are_larger_only_where_every_small_input_is_scored(make_hw):
    exercises = """
        from grader import exercise
        from reference import hw

        exercise(hw.few, points=1)(lambda rng, size: size)
        exercise(hw.many, points=1)(lambda rng, size: size + rng.random())
    """
    reference = "def few(n):\n    return n * n\ndef many(x):\n    return x + 1\n"
    course = make_hw(reference, exercises)
    folder = release(course, "hw")
    wrong_if_large = reference.replace("n * n", "n * min(n, 5)").replace("x + 1", "min(x, 5) + 1")
    (folder / "hw.py").write_text(wrong_if_large)

    run = run_pytest(folder)

    assert re.findall(r"FAILED .*\[(\w+)\]", run.stdout) == ["few"]
    assert "skipped" not in run.stdout
    tests = public_tests(load_assignment(find_course(course), "hw"))
    scored = {source_of(case)[1] for case in tests.scored["few"]}
    assert not scored & {case.call for case in tests.cases["few"]}


def test_the_notebook_puts_each_stub_after_its_section(released):
    notebook = nbformat.read(released / "sample.ipynb", nbformat.NO_CONVERT)
    nbformat.validate(notebook)

    starts = [cell.source.split("\n")[0][:14] for cell in notebook.cells]

    assert starts[3:11] == [
        *["### `divisor(n", "def divisor(n)", 'public_check("'],
        *["### The functi", "def spread(val", 'public_check("'],
        *["## Afterword", "### `commonest"],
    ]


def test_the_notebook_alone_brings_its_checks_and_data(released, tmp_path):
    cells = json.loads((released / "sample.ipynb").read_text())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    solved = [*code, sample.REFERENCE, "public_check()"]

    run = run_cells(tmp_path, solved)

    assert "spread, or something that it calls, is not written yet" in run.stdout, run.stderr
    assert "spread passes its public cases" in run.stdout
    assert "Q_ONE is not answered yet" in run.stdout
    assert (tmp_path / "points.csv").read_text() == "x\n0.94\n"


def test_names_that_only_plain_tests_use_get_stubs(make_course):
    suite = "import pytest, sample\n@pytest.mark.points(1)\ndef test_it(): assert sample.divisor(4)"
    files = {path: text for path, text in sample.FILES.items() if "exercises" not in path}

    folder = release(make_course(files | {"assignments/sample/test_hidden.py": suite}))

    assert re.findall(r"def (\w+)", (folder / "sample.py").read_text()) == ["divisor"]
    assert not (folder / "test_hidden.py").exists()


RENAMED = "s = np.sort(xs)\nreturn k*(s[-1] - s[0])"


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("handout.md", "## Afterword", RENAMED, "handout.md holds code of the reference's spread"),
        ("handout.md", "## Afterword", "It comes to 0.940.", "0.940, an answer to HEIGHT"),
        ("handout.md", "## Afterword", "Type `COLOUR = 'red'`.", "gives the answer to COLOUR"),
        ("handout.md", "## Afterword", 'Like `Q_ONE = "b"`.', "gives the answer to Q_ONE"),
        ("questions.yaml", "Which?", "Is it 0.94?", "The question Q_ONE holds 0.94"),
        ("points.csv", "0.94", RENAMED, "data/points.csv holds code"),
        ("sample.py", "scaled.", f"scaled.\n{RENAMED}", "docstring of spread holds code"),
        ("sample.py", "START = 1.5", "START = 0.9403", "docstring of spread holds 0.9403"),
        ("sample.py", "(labels):", "(labels, count=Counter):", "students do not have"),
        ("exercises.py", "ONE < d", "sample.divisor(n) <= d", 'uses "sample" of the reference'),
        (
            "exercises.py",
            'f"lambda x: x + {size}"',
            '"lambda x: [k for k in range(2, x + 1) if x % k < 1][0] if x > 1 else 0"',
            "solves divisor",
        ),
    ],
)
def test_release_refuses_to_leak(make_course, file, old, new, message):
    course = make_course(sample.changed(file, old, new))

    with pytest.raises(GraderError, match=message):
        release(course)

    assert not (course / "student_template").exists()


def test_what_tools_leave_in_the_data_folder_is_not_released(make_course):
    names = ".ipynb_checkpoints/points-checkpoint.csv", ".DS_Store", ".settings", "words.orig"
    course = make_course(sample.FILES | {f"assignments/sample/data/{name}": "" for name in names})

    assert template_of(course).files.keys() & names == {".settings", "words.orig"}


def test_the_handouts_pictures_are_released_however_they_are_linked(make_course):
    links = '![](a%20b.png) ![](<c d.png>) ![](e.png "A title") <img src="f g.png">'
    pictures = {"a b.png", "c d.png", "e.png", "f g.png"}
    files = {f"assignments/sample/{name}": "" for name in [*pictures, "unlinked.png"]}

    template = template_of(make_course(sample.changed("handout.md", "## Afterword", links) | files))

    assert {name for name in template.files if name.endswith(".png")} == pictures


def test_a_solution_left_in_the_template_folder_stops_the_release(make_course):
    course = make_course(sample.FILES | {"student_template/sample/mine.py": sample.REFERENCE})

    with pytest.raises(GraderError, match=r"mine\.py holds code"):
        release(course)


def test_release_removes_only_its_own_files_and_loses_no_edit(make_course):
    course = make_course(sample.FILES)
    folder = release(course)
    (folder / "slides.txt").write_text("mine")
    (folder / "handout.md").write_text("edited")
    (course / "assignments/sample/data/points.csv").unlink()

    [rescued] = write(template_of(course), course / ".replaced")

    assert not (folder / "points.csv").exists()
    assert (folder / "slides.txt").read_text() == "mine"
    assert (folder / "handout.md").read_text() == sample.HANDOUT
    assert rescued.read_text() == "edited"
