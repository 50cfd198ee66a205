"""Exercises that are scored on a metric."""

import json
from datetime import UTC, datetime

import msgspec
import pytest

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.metrics.scored import Predictions
from grader.course.outline import outline_of
from grader.errors import GraderError
from grader.gradebook.book import Gradebook
from grader.judge.predictions import BadPredictions, read_predictions
from grader.lms.gradescope.results import results_of
from grader.lms.outgoing import outgoing
from grader.pipeline.stages import Grader
from grader.policy.grades import GradeCalculator, student_grade
from grader.policy.leaderboard import leaderboard
from grader.policy.report import staff_report
from grader.policy.visibility import current_report, final_report
from grader.records.lateness import Lateness
from grader.records.result import Figures
from grader.records.submission import Cell, Sender, Submission, Work
from grader.reports.publish import student_reports
from tests.conftest import ROOT

RIGHT = "def predict(X):\n    return (X > 1005) * 1\n"
HEAD = """
import numpy as np
from grader import Figures, Predictions, exercise, scored
from reference import fit

X = np.arange(1000.5, 1010.5)
y = np.array([0] * 5 + [1] * 5)
FILE = Predictions("submission.csv", range(1, 11), "label", labels=[0, 1])
"""
ACCURACY = """
@scored(fit.predict, points=10, credit={0.5: 0.0, 0.9: 1.0}, file=FILE)
def accuracy(predict):
    right = predict(X) == y
    return Figures(public=right[::2].mean(), private=right[1::2].mean())
"""
LABELS = [0] * 5 + [1] * 5
ROWS = [f"{number},{label}" for number, label in enumerate(LABELS, 1)]


@pytest.fixture(scope="module")
def course_with(make_course):
    def make(exercises, reference=RIGHT):
        return make_course(
            {
                "config.yaml": "seed: 1\nlibraries: [numpy, pandas]\nlimits: {cpu_seconds: 1}\n",
                "reference/fit.py": reference,
                "assignments/fit/assignment.yaml": "title: Fit\n",
                "assignments/fit/exercises.py": HEAD + exercises,
            }
        )

    return make


@pytest.fixture(scope="module")
def course(course_with):
    return course_with(ACCURACY)


def returning(expression):
    return f"import numpy as np\ndef predict(X):\n    return {expression}\n"


def table(text, name="submission.csv", code="pass"):
    return Work("fit.py", [Cell("code", code)], {name: text.encode()})


@pytest.mark.parametrize(
    ("answer", "private", "credit"),
    [("X > 1005", 1, 1), ("list(X > 1006)", 0.8, 0.75), ("X < 1005", 0, 0)],
)
def test_credit_follows_the_private_figure_along_the_curve(grade, course, answer, private, credit):
    outcome = grade("fit", returning(answer), course)["predict"]

    assert (outcome.figures.private, outcome.credit) == (private, credit)


@pytest.mark.parametrize(
    "answer",
    [
        "1",
        "(X > 1005)[:, None]",
        "np.where(X > 1005, 1, np.nan)",
        "type('Yes', (), {'__eq__': lambda a, b: True})()",
        "[type('Yes', (), {'__eq__': lambda a, b: True})()] * 10",
        "print(X)",
    ],
)
def test_an_answer_of_another_form_earns_nothing(grade, course, answer):
    outcome = grade("fit", returning(answer), course)["predict"]

    assert (outcome.credit, outcome.figures) == (0, None)
    assert "numbers in the shape (10,)" in outcome.message
    assert bool(outcome.flags) == answer.endswith("[:, None]")


def test_a_crash_is_shown_on_invented_inputs_and_never_on_the_held_out_ones(grade, course):
    graded = grade("fit", "def predict(X):\n    raise ValueError(X.max())\n", course)
    outcome = graded["predict"]

    assert "line 2" in outcome.counterexample.traceback
    assert "1009.5" in repr(outcome.staff)
    assert "1009" not in repr(msgspec.structs.replace(outcome, staff=None))


def test_code_that_draws_at_random_gets_the_same_figure_each_time(grade, course_with):
    course = course_with(
        "@scored(fit.predict, points=1, credit={1: 0, 0: 1})\n"
        "def error(predict):\n    return np.mean((predict(X) - y) ** 2)"
    )
    source = returning("np.random.default_rng().random(10) / 2 + np.random.rand(10) / 2")

    first, second = (grade("fit", source, course)["predict"] for _ in range(2))

    assert first.figures == second.figures
    assert first.credit == pytest.approx(1 - first.figures.private)


def test_a_model_is_fitted_and_used_through_its_methods(grade, course_with):
    model = (
        "class Model:\n    def fit(self, X, y):\n        self.cut = X[y == 0].max()\n"
        "        return self\n    def predict(self, X):\n        return (X > self.cut) * 1\n"
    )
    course = course_with(
        "@scored(fit.Model, points=1, credit={0: 0, 1: 1})\n"
        "def accuracy(Model):\n    return np.mean(Model().fit(X, y).predict(X) == y)",
        model,
    )

    assert grade("fit", model, course)["Model"].credit == 1
    broken = grade("fit", model.replace("> self.cut", "> self.cutt"), course)["Model"]
    assert broken.counterexample.call.endswith("answer2.predict(rng.random(10))")


def test_a_broken_helper_is_charged_once(grade, course_with):
    source = "def shift(X):\n    return X - 1005\ndef predict(X):\n    return (shift(X) > 0) * 1\n"
    cases = "@exercise(fit.shift, points=1)\ndef shift(rng, size):\n    return rng.random(size)\n"

    graded = grade("fit", source.replace("X - ", "X + "), course_with(cases + ACCURACY, source))

    assert (graded["shift"].credit, graded["predict"].credit) == (0, 1)
    assert (graded["predict"].figures, graded["predict"].message) == (Figures(0.4, 1), "")


@pytest.mark.parametrize(
    ("metric", "cause"),
    [
        ("np.mean(predict(X) == labels)", "error in the course.*\n(.*\n)*NameError"),
        ("predict(X) == y", "a metric returns a number"),
        ("0.9", "never calls"),
        ("np.mean(predict(X + rng.random()) == y)", "other inputs each time"),
    ],
)
def test_an_error_of_the_metric_stops_grading_as_the_courses(course_with, metric, cause):
    course = course_with(
        "rng = np.random.default_rng(1)\n@scored(fit.predict, points=1, credit={0: 0, 1: 1})\n"
        f"def accuracy(predict):\n    return {metric}"
    )

    with (
        pytest.raises(GraderError, match=cause),
        Grader(load_assignment(find_course(course), "fit")) as grader,
    ):
        grader.check()


@pytest.mark.parametrize(
    "text",
    [
        "\n".join(["id,label", *ROWS[::-1]]),
        "\ufeff" + "\r\n".join(["ID;Label", *(row.replace(",", ".0;") for row in ROWS)]),
        "\n".join(ROWS),
        "\n".join([",0", *(row.replace(",", ",tensor(") + ")" for row in ROWS)]),
        "\n".join([",id,pred", *(f"0,00{row}.0" for row in ROWS)]),
    ],
)
def test_a_file_is_matched_by_id_however_it_was_saved(grade, course, text):
    outcome = grade("fit", table(text, "submission (1).csv", returning("X < 0")), course)["predict"]

    assert outcome.figures == Figures(1, 1)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (ROWS[2:], "no row: 1, 2."),
        ([*ROWS, "3,1"], "more than one row: 3."),
        ([*ROWS, "77,1"], "not asked for: 77 (line 12)."),
        (["1,nan", *ROWS[1:]], 'line 2: "nan" is not one of the labels'),
    ],
)
def test_a_faulty_file_earns_nothing_and_is_told_why(grade, course, rows, cause):
    outcome = grade("fit", table("\n".join(["id,label", *rows])), course)["predict"]

    assert outcome.credit == 0
    assert cause in outcome.message


def test_a_decimal_comma_is_read_only_where_the_file_shows_that_it_is_one():
    wanted = Predictions("submission.csv", [1, 2])
    clear = "id;prediction\n1;1,234\n2;\N{MINUS SIGN}0,5"

    assert read_predictions(wanted, "a.csv", clear.encode()).tolist() == [1.234, -0.5]
    with pytest.raises(BadPredictions, match="decimals or thousands"):
        read_predictions(wanted, "a.csv", b"id;prediction\n1;1,234\n2;987")


def test_a_class_can_hand_in_nothing_but_tables(run_grader, course_with, tmp_path):
    course = course_with(
        "@scored(FILE, points=4, credit={0: 0, 1: 1})\n"
        "def accuracy(predictions):\n    return np.mean(predictions == y)",
        reference="",
    )
    (tmp_path / "fit/bob").mkdir(parents=True)
    (tmp_path / "fit/ada.csv").write_text("\n".join(["id,label", *ROWS]))
    (tmp_path / "fit/bob/submission.csv").write_text("\n".join(["id,label", "1,1", *ROWS[1:]]))

    done = run_grader("grade", tmp_path / "fit", "--json", cwd=course)

    scores = {each["student"]: each["score"] for each in json.loads(done.stdout)["results"]}
    assert scores == {"ada": 4, "bob": 3.6}
    assert run_grader("verify", "--strict", cwd=course).returncode == 0


@pytest.fixture
def book_of(grade, course, tmp_path_factory):
    """A gradebook of late attempts, of which the best counts."""
    outline = outline_of(load_assignment(find_course(course), "fit"))
    lateness = Lateness("2027-01-01", "UTC", penalty="10% per day", counts="best")
    books = []

    def make(attempts, released=False):
        books.append(book := Gradebook(tmp_path_factory.mktemp("out"), create=True))
        book.save_outline(
            msgspec.structs.replace(outline, lateness=lateness, answers_released=released)
        )
        for minute, (student, answer) in enumerate(attempts):
            work = Work("fit.py", [Cell("code", returning(answer))])
            sender = Sender(student, submitted_at=datetime(2027, 1, 2, 9, minute, tzinfo=UTC))
            [key] = book.add([Submission("fit", sender, "", work)])
            book.save_results("fit", [(key, grade("fit", work, course).result)])
        return book

    yield make
    for book in books:
        book.close()


def test_until_release_nothing_that_a_student_sees_depends_on_the_private_figure(book_of):
    good, poor = "X > 1005", "(X > 1005) ^ (np.arange(10) % 2 == 1)"  # Level on the public rows.
    books = [
        book_of([("ada", first), ("ada", last)]) for first, last in [(good, poor), (poor, good)]
    ]

    pages = [
        student_reports(book, book.outline("fit"))(student_grade(book, "fit", "ada"))
        for book in books
    ]

    assert pages[0] == pages[1]
    assert "On the public data: 1." in pages[0]
    assert current_report(books[0], "fit", "ada") == current_report(books[1], "fit", "ada")
    released = current_report(book_of([("ada", good), ("ada", poor)], released=True), "fit", "ada")
    assert (released.grade.score, released.grade.items[0].outcome.figures.private) == (9, 1)


def test_a_score_from_the_private_figure_goes_to_no_lms_before_release(book_of):
    with pytest.raises(GraderError, match="private figure of predict"):
        outgoing(GradeCalculator(book_of([("ada", "X > 1005")]), "fit"), unreviewed=False)

    released = book_of([("ada", "X > 1005")], released=True)
    [sent] = outgoing(GradeCalculator(released, "fit"), unreviewed=False)
    assert sent.score == 9


def test_gradescope_shows_the_public_figure_and_holds_back_the_score(book_of):
    book = book_of([("ada", "X > 1006")])
    full = staff_report(book, book.outline("fit"), student_grade(book, "fit", "ada"))

    results = results_of(current_report(book, "fit", "ada"), final_report(full))

    assert "On the public data: 1." in results["output"]
    assert [(t["score"], t["visibility"]) for t in results["tests"]] == [
        (7.5, "after_published"),
        (-0.75, "after_published"),
    ]


def test_the_leaderboard_ranks_each_students_best_public_figure(book_of):
    attempts = [("ada", "X > 1005"), ("ada", "X < 0"), ("bob", "X < 0"), ("cy", "X > 1006")]

    places = leaderboard(book_of([*attempts, ("dee", "None")]), "fit", "predict")

    assert places == [(1, "ada", 1), (1, "cy", 1), (3, "bob", 0.6)]


def test_the_example_challenge_is_sound(run_grader):
    done = run_grader("verify", "challenge", "--strict", cwd=ROOT / "examples/course")

    assert done.returncode == 0, done.stdout


@pytest.mark.parametrize(
    ("answer", "credit"), [("(X > 1005) * 1, {'mine': 1}", 1), ("1, {'loss': 0.5}", 0)]
)
def test_only_the_parts_that_the_metric_uses_need_the_references_form(
    grade, course_with, answer, credit
):
    metric = "@scored(fit.predict, points=1, credit={0: 0, 1: 1})\n"
    metric += "def accuracy(predict):\n    return 1 - np.mean(abs(predict(X)[0] - 0 - y))"
    course = course_with(metric, returning("(X > 1005) * 1, {'loss': 0.5}"))

    outcome = grade("fit", returning(answer), course)["predict"]

    assert outcome.credit == credit
    assert credit or "the shape (10,) as part 1" in outcome.message
    assert credit or outcome.counterexample.got == "one number"


@pytest.mark.parametrize(("other", "flags"), [("epoch,loss\n1,0.5", 0), (None, 1)])
def test_predictions_under_another_name_are_found_among_other_tables(grade, course, other, flags):
    rows = "\n".join(["id,label", *ROWS])
    files = {"mine.csv": rows.encode(), "other.csv": (other or rows).encode()}

    outcome = grade("fit", Work("fit.py", [Cell("code", "pass")], files), course)["predict"]

    assert (outcome.credit, len(outcome.flags)) == (1, flags)
