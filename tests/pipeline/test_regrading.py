"""Grading again runs only what changed, and an error of the instructor's is never a zero."""

import json

import pytest

from grader.course.loading.reads import has_same_data
from tests.toy import RIGHT

EXERCISES = "assignments/toy/exercises.py"
NO_NEGATIVES = RIGHT.replace("sum(values)", "abs(sum(values))")


@pytest.fixture
def graded(classroom):
    classroom.submit("ada", RIGHT)
    classroom.submit("bo", NO_NEGATIVES)
    assert scores(classroom.grade()) == {"ada": 10, "bo": 8}
    return classroom


def scores(results):
    return {student: result["score"] for student, result in results.items()}


def ran(results):
    return [student for student, result in results.items() if not result["cached"]]


def test_only_the_changed_submission_runs_and_its_move_is_listed(graded):
    graded.submit("bo", RIGHT + "# Mended.")

    assert ran(graded.grade()) == ["bo"]
    assert "bo: 8 -> 10" in graded.said


def test_without_a_path_the_stored_work_is_graded_again(graded, run_grader):
    graded.edit(EXERCISES, "(-rng.uniform", "(rng.uniform")

    done = run_grader("grade", "--json", cwd=graded.root)

    assert "bo: 8 -> 10" in done.stderr
    assert [each["score"] for each in json.loads(done.stdout)["results"]] == [10, 10]


def test_changing_points_or_dropping_an_exercise_reruns_nobody(graded):
    graded.edit(EXERCISES, "points=4", "points=14")
    graded.edit(
        "assignments/toy/assignment.yaml", "title", "drop: [Tally, twice, DATA_MEAN]\ntitle"
    )
    results = graded.grade()

    assert (ran(results), scores(results)) == ([], {"ada": 17, "bo": 10})


def test_a_dropped_exercise_asks_for_no_review(graded):
    graded.submit("bo", RIGHT.replace("f(f(x))", "__import__('no_such').twice(f, x)"))
    graded.grade()
    assert "To review" in graded.said

    graded.edit("assignments/toy/assignment.yaml", "title", "drop: [twice]\ntitle")
    graded.grade()

    assert "To review" not in graded.said


@pytest.mark.parametrize(
    ("file", "old", "new", "score"),
    [
        (EXERCISES, "(-rng.uniform", "(rng.uniform", 10),
        ("reference/toy.py", "f(f(x))", "f(x)", 7),
        ("assignments/toy/data/numbers.txt", "5.5", "-50", 8),
        ("config.yaml", "memory_mb: 300", "memory_mb: 301", 8),
    ],
)
def test_a_change_to_the_course_regrades_even_those_not_named(graded, file, old, new, score):
    graded.edit(file, old, new)

    assert ran(graded.grade(path="class/ada.py")) == ["ada"]
    assert f"\nbo,{score}" in (graded.root / "results/toy/grades.csv").read_text("utf-8-sig")
    assert ran(graded.grade()) == []


def test_a_reworded_hint_reaches_the_report_and_never_blanks_a_score(graded, run_grader):
    graded.submit("cy", RIGHT.replace("sum(values)", "sum(values[:-1])"))
    before = scores(graded.grade())
    graded.edit(EXERCISES, "reach the end?", "get to the end?")
    graded.edit(EXERCISES, "Add up numbers.", "Sum some numbers.")
    shown = run_grader("show", "bo", cwd=graded.root).stdout
    results = graded.grade()

    assert "8 of 10" in shown
    assert (ran(results), scores(results)) == ([], before)
    assert "get to the end?" in (graded.root / "results/toy/reports/cy.html").read_text()


def test_the_old_scores_are_listed_even_if_they_went_stale_before_this_run(graded, run_grader):
    graded.edit(EXERCISES, "(-rng.uniform", "(rng.uniform")
    assert "8 of 10" not in run_grader("show", "bo", cwd=graded.root).stdout

    graded.grade()
    assert "bo: 8 -> 10" in graded.said
    graded.grade()
    assert "->" not in graded.said


def test_grades_are_the_same_for_any_number_of_jobs(classroom):
    for number in range(6):
        guess = f"import random; return f(f(x)) + (random.random() < 0.0{number})"
        classroom.submit(f"s{number}", RIGHT.replace("return f(f(x))", guess))

    assert classroom.grade("--jobs", "1", "--out", "one") == classroom.grade("--jobs", "3")


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("assignments/toy/assignment.yaml", "sklearn", "scikit-learn", 'Did you mean "sklearn"'),
        ("assignments/toy/assignment.yaml", "sklearn", "numpy.linalg.norm", "`forbid`"),
        ("reference/toy.py", "f(f(x))", "1 / 0", "The reference for twice"),
        (
            "reference/toy.py",
            "return f(f(x))",
            "open('../assignment.yaml').close()\n    return f(f(x))",
            "the reference does not pass twice",
        ),
        (
            "config.yaml",
            "[numpy,",
            "[no_such_library, numpy,",
            "not installed here: no_such_library",
        ),
    ],
)
def test_an_error_in_the_course_stops_the_run_and_changes_nothing(graded, file, old, new, message):
    before = (graded.root / "results/toy/grades.csv").read_bytes()
    graded.edit(file, old, new)
    done = graded.run()

    assert done.returncode != 0
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert (graded.root / "results/toy/grades.csv").read_bytes() == before


def test_a_rule_that_raises_on_one_answer_gives_no_score_and_stops_nobody_else(graded):
    rule = (
        "@mean.accepts()\ndef close(answer, values):\n    return 1 / answer > 0\n\n\ntyped_in(toy"
    )
    graded.edit(EXERCISES, "typed_in(toy", rule)
    graded.submit("cy", "def mean(values):\n    return 0.0\n")
    done = graded.run()

    assert done.returncode != 0
    assert "The rule for mean" in done.stderr
    rows = (graded.root / "results/toy/grades.csv").read_text("utf-8-sig")
    assert "\nada,10" in rows
    assert "\ncy,,10" in rows


def test_work_sent_under_an_older_id_is_still_in_the_document(graded):
    (graded.root / "roster.csv").write_text("id,username\n1001,ada\n")
    graded.edit("config.yaml", "seed:", "roster: roster.csv\nseed:")
    (graded.root / "1001.py").write_text(NO_NEGATIVES)
    graded.grade("-a", "toy", path="1001.py")

    assert scores(graded.grade()) == {"1001": 8, "bo": 8}


def test_a_roster_that_lost_its_leading_zeros_is_named_as_the_cause(classroom):
    (classroom.root / "roster.csv").write_text("id\n1001\n")
    classroom.edit("config.yaml", "seed:", "roster: roster.csv\nseed:")
    classroom.submit("001001", RIGHT)

    classroom.grade("-a", "toy")

    assert "001001: the roster has 1001. Did a spreadsheet drop" in classroom.said


def test_an_old_download_undoes_no_late_file_wherever_it_lies(graded):
    (graded.root / "bo.py").write_text(RIGHT)
    graded.grade("-a", "toy", path="bo.py")
    (graded.root / "class").rename(graded.root / "moved")

    assert scores(graded.grade(path="moved"))["bo"] == 10
    assert "Another attempt counts" in graded.said
    assert scores(graded.grade(path="moved/bo.py"))["bo"] == 8


def test_a_run_from_a_subfolder_uses_the_courses_gradebook(graded, run_grader):
    done = run_grader("grade", ".", cwd=graded.root / "class")

    assert "2 unchanged" in done.stdout
    assert not (graded.root / "class/results").exists()


def test_a_class_is_not_graded_as_the_wrong_assignment(run_grader, tmp_path):
    done = run_grader("grade", "examples/submissions/erm", "-a", "knn", "--out", tmp_path / "out")

    assert "this looks like erm" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_reference_that_loops_over_a_set_gives_the_same_answers_in_a_runner(make_hw, run_grader):
    reference = "def words(n): return list({f'w{i}' for i in range(n + 20)})"
    exercises = """
        from grader import exercise
        from reference import hw
        exercise(hw.words, points=1, cases=2)(lambda rng, size: size)
    """
    course = make_hw(reference, exercises, {"ada.py": reference})

    done = run_grader("grade", "ada.py", "-a", "hw", "--json", cwd=course)

    assert json.loads(done.stdout)["results"][0]["score"] == 1


def test_a_result_is_due_again_once_the_library_that_it_lacked_is_there(
    grade_toy, monkeypatch, tmp_path
):
    lacking = RIGHT.replace("return sum(values)", "return __import__('adder').add(values)")
    fingerprints = grade_toy(lacking).result.fingerprints
    assert has_same_data(fingerprints, None)

    (tmp_path / "adder.py").touch()
    monkeypatch.syspath_prepend(tmp_path)

    assert not has_same_data(fingerprints, None)


def test_a_result_is_due_again_once_a_library_that_only_it_imports_is_upgraded(
    grade_toy, monkeypatch, tmp_path
):
    (tmp_path / "extra.py").write_text("VERSION = 1")
    monkeypatch.syspath_prepend(tmp_path)
    results = [grade_toy(source).result for source in (RIGHT, f"import extra\n{RIGHT}")]
    assert all(has_same_data(each.fingerprints, None) for each in results)

    (tmp_path / "extra.py").write_text("VERSION = 2.0")

    assert [has_same_data(each.fingerprints, None) for each in results] == [True, False]


def test_naming_the_course_from_elsewhere_finds_its_gradebook(graded, run_grader, tmp_path):
    assert "8 of 10" in run_grader("show", "bo", "--course", graded.root, cwd=tmp_path).stdout
