"""Whatever is edited in a course, a stored result or a case that is kept equals a fresh one."""

import json
import random
import re
import textwrap

import pytest

from grader import cache
from grader.course.assignment import load_assignment
from grader.course.cases.source import source_of
from grader.course.config import find_course
from grader.course.fingerprint import digest, fingerprints
from grader.execution.head_start import expect_libraries
from grader.intake.work import work_from_source
from grader.judge.judge import Judge
from grader.pipeline.kept_cases import KeptCases
from grader.pipeline.stages import Grader
from grader.values.difference import brief
from tests import toy
from tests.conftest import ROOT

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

    last = (Path(__file__).parents[2] / "numbers" / "last.txt").read_text()
    return [lazy.START + size, float(open("start.txt").read()), float(last)]
"""
QUESTION = """
- {name: Q, kind: choice, title: T, prompt: P, points: 1, answer: a,
   options: {a: {text: Right, why: So}, b: {text: Wrong, why: Not so}}}
"""
# A closure cannot be kept in the user's cache, and a `Function` can.
AS_DATA = toy.EXERCISES.replace(
    "(lambda x: x + secret_step)", 'Function(f"lambda x: x + {secret_step}")'
).replace("import Script", "import Function, Script")
FILES = toy.FILES | {
    EXERCISES: AS_DATA + MORE,
    "assignments/shared.py": "EXAMPLE = [5.0, 6.0]\n",
    "assignments/toy/lazy.py": "START = 50\n",
    "assignments/toy/data/start.txt": "60\n",
    "assignments/toy/questions.yaml": QUESTION,
    "tables/example.json": "[7.0, 8.0]",
    "numbers/last.txt": "70\n",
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
    ("numbers/last.txt", "70", "-7000"),
]
NO_NEGATIVES = toy.RIGHT.replace("total(values) / len", "abs(total(values)) / len").replace(
    "sum(values)", "sum(values) + (values[0] < 0) + (values == [1, 2])"
)
WORKS = [NO_NEGATIVES + "Q = 'b'", toy.RIGHT.replace("sum(values)", "sum(values[:-1])")]


def state_of(root, use_kept_cases=False):
    """Return the fingerprints, then the credit and the feedback that a run gives."""
    assignment = load_assignment(find_course(root), "toy")
    with Grader(assignment, use_kept_cases=use_kept_cases) as grader:
        results = [grader.grade(work_from_source("toy.py", source)) for source in WORKS]
    if not use_kept_cases:
        grader.kept_cases.keep(grader.judge.scored_cases())
    outcomes = [outcome for result in results for outcome in result.outcomes]
    return fingerprints(assignment), [outcome.credit for outcome in outcomes], outcomes


def facts_of(cases):
    return {
        case.key: (case.group, case.calls, source_of(case), case.tolerance, shown(case.expected))
        for each in cases.values()
        for case in each
    }


def shown(expected):
    return re.sub(" at 0x[0-9a-f]+", "", brief(expected))


def drawn(root, name="toy", keep=False):
    kept = KeptCases(assignment := load_assignment(find_course(root), name))
    with kept.drawing():
        cases = Judge(assignment, {}).scored_cases()
    if keep and kept.can_keep(cases):
        kept.keep(cases)
    return facts_of(cases)


def recalled(root, name="toy"):
    return facts_of(KeptCases(load_assignment(find_course(root), name)).recall())


def test_a_result_changes_only_if_its_fingerprint_does(make_course):
    root = make_course(FILES)
    edits = random.Random(1).sample(WORDING + SUBSTANCE, len(WORDING + SUBSTANCE))
    prints, credit, feedback = state_of(root)
    for file, old, new in edits:
        text = (root / file).read_text()
        assert old in text
        (root / file).write_text(text.replace(old, new))
        from_old_cases = recalled(root)
        new_prints, new_credit, new_feedback = state_of(root)

        assert (new_prints.credit == prints.credit) == ((file, old, new) in WORDING), new
        assert new_prints.credit != prints.credit or new_credit == credit, new
        assert new_prints != prints or new_feedback == feedback, new
        assert recalled(root) == drawn(root), new
        assert from_old_cases in ({}, recalled(root)), new
        prints, credit, feedback = new_prints, new_credit, new_feedback

    assert state_of(root, use_kept_cases=True) == (prints, credit, feedback)


@pytest.mark.parametrize("name", ["erm", "knn", "id3", "metrics"])
def test_kept_cases_of_the_bundled_assignments_equal_drawn_ones(name):
    fresh = drawn(ROOT, name, keep=True)

    assert recalled(ROOT, name) == fresh


def course_with(make_course, code):
    return make_course(toy.FILES | {EXERCISES: AS_DATA + textwrap.dedent(code)})


@pytest.mark.parametrize("damage", [lambda b: b[: len(b) // 2], lambda b: b[:-9] + bytes(9)])
def test_damaged_cases_are_drawn_again(make_course, damage):
    root = course_with(make_course, "")
    drawn(root, keep=True)
    key = f"cases-{digest(root / 'assignments/toy')}"
    cache.remember(key, damage(cache.recall(key)))

    assert recalled(root) == {}


@pytest.mark.parametrize("when", ["START = read()", "START = 0"], ids=["imported", "drawn"])
def test_cases_follow_a_file_outside_the_course(make_course, tmp_path, when):
    (file := tmp_path / "start.txt").write_text("1")
    code = f"""
        read = lambda: float(open({str(file)!r}).read())
        {when}
        mean.edge(lambda rng, size: [START or read()])
    """
    root = course_with(make_course, code)
    assert drawn(root, keep=True) == recalled(root)

    file.write_text("22")

    assert recalled(root) == {}


@pytest.mark.parametrize(
    "path",
    [
        '"{top}/shared/start.txt"',
        'os.path.join("{top}/shared", f"start.{{EXTENSION}}")',
        'os.environ["DATA_OF_TOY"] + "/start.txt"',
        'Path(__file__).parents[3] / "shared" / "start.txt"',
        '"../../../../shared/start.txt"',
    ],
)
def test_cases_follow_a_file_that_python_never_opens(make_course, monkeypatch, path):
    top = make_course({f"course/{n}": t for n, t in toy.FILES.items()} | {"shared/start.txt": "1"})
    monkeypatch.setenv("DATA_OF_TOY", str(top / "shared"))
    code = f"""
        import os, subprocess
        from pathlib import Path
        EXTENSION = "txt"
        def read(): return float(subprocess.check_output(["cat", {path.format(top=top)}]))
        mean.edge(lambda rng, size: [read()], cases=1)
    """
    (top / "course" / EXERCISES).write_text(AS_DATA + textwrap.dedent(code))
    fresh = drawn(top / "course", keep=True)
    (top / "unrelated.txt").touch()
    assert recalled(top / "course") == fresh

    (top / "shared/start.txt").write_text("22")

    assert recalled(top / "course") == {}


@pytest.mark.parametrize("switch", ['os.environ.get("HARD_TOY")', 'os.path.exists("{file}")'])
def test_cases_follow_a_switch_outside_the_course(make_course, tmp_path, monkeypatch, switch):
    file = tmp_path / "hard"
    root = course_with(make_course, f"import os\nif {switch.format(file=file)}: mean.example([9])")
    assert drawn(root, keep=True) == recalled(root)

    file.touch()
    monkeypatch.setenv("HARD_TOY", "1")

    assert recalled(root) == {}


@pytest.mark.parametrize("named", ["term", "term/out"])
def test_results_in_a_folder_that_the_course_names_are_no_data(make_course, tmp_path, named):
    (out := tmp_path / "term/out").joinpath("toy").mkdir(parents=True)
    (out / "gradebook.db").touch()
    root = course_with(make_course, f"FOLDER = {str(tmp_path / named)!r}")
    (out / "data.h5").touch()
    fresh = drawn(root, keep=True)

    for file in "gradebook.db", "gradebook.db-wal", "toy/grades.csv":
        (out / file).write_text("new")
    assert recalled(root) == fresh
    (out / "data.h5").write_text("new")
    assert recalled(root) == {}


def test_a_docstring_counts_as_code_in_a_course_that_reads_docstrings(make_course):
    root = course_with(make_course, 'def given(): "1"\nmean.example([int(given.__doc__)])')
    before = fingerprints(load_assignment(find_course(root), "toy"))
    (root / EXERCISES).write_text((root / EXERCISES).read_text().replace('(): "1"', '(): "2"'))

    assert fingerprints(load_assignment(find_course(root), "toy")).credit != before.credit


@pytest.mark.parametrize(
    ("docstring", "regrades"), [("Return any shape.", True), ("Reworded.", False)]
)
def test_a_docstring_that_settles_a_flag_has_the_work_graded_again(make_hw, docstring, regrades):
    def credit_with(text):
        exercises = "import grader, reference.hw\ngrader.exercise(reference.hw.f, points=1)(max)"
        root = make_hw(f"def f(x): {text!r}; return x", exercises)
        return fingerprints(load_assignment(find_course(root), "hw")).credit

    assert (credit_with("Return it.") != credit_with(docstring)) == regrades


@pytest.mark.parametrize(
    ("old", "new", "regrades"),
    [
        ('"a good film"', '"a poor film"', True),
        ('"a poor film"', '"a good film"', True),
        ("Is it", "Was it", False),
        ("Teh", "The", False),
        ("See page", "Read page", False),
    ],
)
def test_only_text_that_is_given_as_wording_is_wording(make_hw, old, new, regrades):
    reference = 'K = 1\ndef label(x): return "a good film"'
    exercises = """
        from grader import exercise, typed_in
        from reference import hw

        label = exercise(hw.label, points=1)(lambda rng, size: "a poor film")
        SEE = "See page 2."
        label.mistake(f"Is it a good film or a poor film? {SEE}")(abs)
        typed_in(hw, "K", "Teh best k.", points=1)
    """
    roots = (
        make_hw(reference, exercises),
        make_hw(*(e.replace(old, new) for e in (reference, exercises))),
    )

    before, after = (fingerprints(load_assignment(find_course(e), "hw")).credit for e in roots)

    assert (before != after) == regrades


READS_ELSEWHERE = {
    "config.yaml": "seed: 1\n",
    "reference/hw.py": "def same(x): return x\ndef other(x): return x\n",
    "assignments/hw/assignment.yaml": "title: H\n",
    "assignments/hw/exercises.py": """
        import sys
        from pathlib import Path
        from grader import exercise, scored
        from reference import hw

        SHARED = Path(__file__).parents[3] / "shared"
        sys.path.append(str(SHARED))
        import limits_of_hw

        FIRST = int((SHARED / "imported").read_text())

        @exercise(hw.same, points=1, cases=1)
        def same(rng, size):
            drawn = (int(file.read_text()) for file in SHARED.glob("drawn/*"))
            return max(FIRST, limits_of_hw.TOP, *drawn)

        @scored(hw.other, points=1, credit={0: 0, 1: 1})
        def metric(other):
            return float(other(x := int((SHARED / "metric").read_text())) == x)
    """,
    "assignments/hw/test_hw.py": """
        from pathlib import Path
        import pytest
        from hw import other

        @pytest.mark.points(1)
        def test_other():
            x = int((Path(__file__).parents[3] / "shared/test").read_text())
            assert other(x) == x
    """,
}


def test_a_regrade_follows_every_file_that_the_course_reads(make_course, run_grader):
    up_to_5 = "def same(x): return min(x, 5)\ndef other(x): return min(x, 5)"
    shared = dict.fromkeys(["imported", "drawn/a", "metric", "test"], "1")
    top = make_course(
        {f"course/{name}": text for name, text in READS_ELSEWHERE.items()}
        | {f"shared/{name}": text for name, text in shared.items()}
        | {"shared/limits_of_hw.py": "TOP = 1", "ada.py": up_to_5}
    )
    course = top / "course"

    def grade():
        done = run_grader("grade", top / "ada.py", "--json", cwd=course)
        assert done.returncode == 0, done.stderr
        (result,) = json.loads(done.stdout)["results"]
        return result["score"], result["cached"]

    assert [grade(), grade()] == [(3, False), (3, True)]
    for file, text, score in [
        ("test", "9", 2),
        ("metric", "9", 1),
        ("drawn/b", "9", 0),
        ("imported", "8", 0),
        ("limits_of_hw.py", "TOP = 99", 0),
    ]:
        (top / "shared" / file).write_text(text)
        assert grade() == (score, False), file

    course = course.rename(top / "moved")
    assert "stale" not in run_grader("show", "ada", cwd=course).stdout
    assert grade()[0] == 0


REMEMBERS = """
    COUNT = iter(range(1, 9999))
    mean.edge(lambda rng, size: [float(next(COUNT))])
"""
LEAVES_A_NOTE = """
    NOTES = set()
    mean.edge(lambda rng, size: NOTES.add(size) or [-float(size)])
    mean.accepts(lambda answer, values: answer > 0 or -answer in NOTES)
"""


@pytest.mark.parametrize("code", [REMEMBERS, LEAVES_A_NOTE])
def test_a_generator_with_a_state_is_always_run(make_course, code):
    root = course_with(make_course, code)
    drawn(root, keep=True)

    assert recalled(root) == {}


def test_a_kept_input_is_still_the_authors_own_constant(make_course):
    code = """
        DOUBLE = Function("lambda x: 2 * x")
        twice.example(DOUBLE, 1)
    """
    root = course_with(make_course, code)
    drawn(root, keep=True)
    assignment = load_assignment(find_course(root), "toy")
    example, *_ = KeptCases(assignment).recall()["twice"]

    assert example.inputs()[0] is example.exercise.examples[0][0]


def test_a_second_run_draws_nothing_and_gives_the_same_results(classroom, tmp_path):
    log = tmp_path / "log"
    noting = f"mean.edge(lambda rng, size: print(size, file=open({str(log)!r}, 'a')) or [1.0])\n"
    (classroom.root / EXERCISES).write_text(AS_DATA + noting)
    classroom.submit("ada", toy.RIGHT)
    classroom.submit("bo", toy.RIGHT.replace("f(f(x))", "f(x)"))
    first = classroom.grade("-a", "toy")
    log.unlink()
    # A wrong guess must only cost time.
    expect_libraries(find_course(classroom.root), "toy", ["pandas"])

    assert classroom.grade("-a", "toy", "--out", "again") == first
    assert not log.exists()


def test_cases_are_not_kept_for_code_that_was_saved_while_they_were_drawn(classroom):
    saving = """
@mean.edge(cases=1)
def saves(rng, size):
    with open(__file__, "a") as file:
        file.write("mean.example([9.0])\\n")
    return [1.0]
"""
    (classroom.root / EXERCISES).write_text(AS_DATA + saving)
    assignment = load_assignment(find_course(classroom.root), "toy")
    with Grader(assignment) as grader:
        saved = (classroom.root / EXERCISES).read_text()
        grader.kept_cases.keep(grader.judge.scored_cases())
    (classroom.root / EXERCISES).write_text(saved)  # Keeping draws some again.

    assert KeptCases(assignment).recall()
    assert not KeptCases(load_assignment(find_course(classroom.root), "toy")).recall()


def test_kept_cases_do_not_outlive_a_new_file_beside_those_that_a_generator_read(make_course):
    listing = """
@mean.edge(cases=1)
def listed(rng, size):
    return [float(f.read_text()) for f in sorted(Path(__file__).parents[2].glob("samples/*"))]
"""
    root = make_course(FILES | {EXERCISES: FILES[EXERCISES] + listing, "samples/a": "1"})
    assert drawn(root, keep=True) == recalled(root)

    (root / "samples/b").write_text("2")

    assert recalled(root) == {}
