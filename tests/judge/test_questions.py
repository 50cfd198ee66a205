"""Concept questions are marked, and written answers and plots are collected."""

import json

import pytest
from msgspec.structs import replace

from grader.intake.work import read_work, work_from_source
from grader.judge.variables import ROUNDED_FLAG, SMALL_VALUE_FLAG
from grader.records.submission import Cell
from tests import toy
from tests.conftest import ROOT
from tests.toy import notebook

QUESTIONS = """
- {kind: choice, name: Q_ONE, title: T, prompt: P, points: 1, answer: b,
   options: {a: {text: No, why: Not that.}, b: {text: Yes}}}
- {kind: choices, name: Q_SOME, title: T, prompt: P, points: 1, answer: [a, c],
   options: {a: {text: A}, b: {text: B, why: Never B.}, c: {text: C}}}
- {kind: matching, name: Q_MATCH, title: T, prompt: P, points: 2, options: {x: X, y: Y},
   pairs: {spam: {text: S, answer: x, why: It is X.}, price: {text: R, answer: y, why: It is Y.}}}
- {kind: number, name: Q_NUMBER, title: T, prompt: P, points: 1, answer: 0.643, why: Nine of 14.,
   wrong: [{value: 0.65, why: Divide again.}]}
- {kind: written, name: Q_WHY, title: T, prompt: P, points: 1,
   rubric: [{id: a, text: A, points: 1}]}
- {kind: plot, name: Q_PLOT, title: T, prompt: P, points: 1, rubric: [{id: a, text: A, points: 1}]}
"""


@pytest.fixture(scope="module")
def answer(grade, make_course):
    course = make_course(toy.FILES | {"assignments/toy/questions.yaml": QUESTIONS})
    return lambda work: grade("toy", work, course)


@pytest.mark.parametrize(
    ("name", "value", "credit", "withheld"),
    [
        *[("Q_ONE", value, 1, []) for value in ("b", " (B) ", ["b"], "yes")],
        ("Q_ONE", "a", 0, ["(a) Not that."]),
        ("Q_ONE", ["a", "b"], 0, []),
        *[("Q_SOME", value, 1, []) for value in (["c", "a"], {"A", "c"}, "a, c", "ac")],
        ("Q_SOME", ["a", "b", "c"], 0, ["(b) Never B."]),
        ("Q_SOME", [], 0, ["(a) This one applies too.", "(c) This one applies too."]),
        ("Q_MATCH", {"Price": "y", "spam": "X"}, 1, []),
        ("Q_MATCH", {"spam": "x", "price": ["x", "y"]}, 0.5, ["(price) It is Y."]),
        ("Q_NUMBER", 9 / 14, 1, []),
        ("Q_NUMBER", 0.65, 0, ["Divide again.", "Nine of 14."]),
    ],
)
def test_an_answer_is_marked_however_it_is_typed(answer, name, value, credit, withheld):
    outcome = answer(f"{name} = {value!r}")[name]

    assert (outcome.credit, outcome.withheld) == (credit, withheld)
    assert not any(why in outcome.message for why in withheld)


@pytest.mark.parametrize(
    "work",
    [
        notebook("x = 1", ("markdown", "### Your answer (Q_WHY)\n\nBecause k < n.")),
        notebook("x = 1", ("markdown", "**Q_WHY:** Because k < n.")),
        notebook(
            ("markdown", "### Your answer (Q_WHY)\n\n*Write your answer here.*"),
            ("markdown", "Because k < n."),
            ("markdown", "## The next part"),
            "x = 1",
        ),
        work_from_source("toy.py", 'Q_WHY = """\nBecause k < n.\n"""'),
        work_from_source("toy.py", 'Q_WHY = ""\nQ_why = """Because k < n."""'),
        work_from_source("toy.py", "q_why = 'Because k < n.'"),
        replace(work_from_source("toy.py", "x = 1"), files={"q_why.txt": b"Because k < n.\r\n"}),
        replace(work_from_source("toy.py", "x = 1"), files={"Answers.md": b"Because k < n."}),
    ],
)
def test_a_written_answer_is_collected_for_a_ta(answer, work):
    outcome = answer(work)["Q_WHY"]

    assert (outcome.status, outcome.answer) == ("manual", "Because k < n.")


def written(answer, text, **files):
    work = work_from_source("toy.py", f"Q_WHY = {text!r}")
    return answer(replace(work, files=files))["Q_WHY"]


def test_spacing_and_capitals_do_not_part_two_answers(answer):
    assert written(answer, "Because k < n.").behaviour == written(answer, "because  k<n").behaviour


@pytest.mark.parametrize("lead_in", ["", "It is so, as we saw. " * 8])
def test_written_answers_are_grouped_only_when_they_say_the_same(answer, lead_in):
    texts = "k = n", "k != n", "k < n", "k = N", "k = n!", "k n", "k*n", "k**n", "k:n", ".5", "5"

    assert len({written(answer, lead_in + text).behaviour for text in texts}) == len(texts)


def test_a_comma_parts_two_short_answers(answer):
    assert written(answer, "No, more data").behaviour != written(answer, "No more data").behaviour


@pytest.mark.parametrize("file", ["why.pdf", "why.txt"])
def test_answers_that_point_to_different_files_are_not_the_same(answer, file):
    first, second = (written(answer, f"See {file}", **{file: text}) for text in (b"1", b"2"))

    assert first.behaviour != second.behaviour


def test_a_very_long_answer_says_that_it_is_cut_and_is_compared_whole(answer):
    first, second = (written(answer, "word " * 5000 + end) for end in ("yes", "no"))

    assert "first 20,000 characters" in first.message
    assert first.behaviour != second.behaviour


def template(file, *cells, **files):
    """Return the bundled kNN template, with more cells at its end and files beside it."""
    work = work_from_source(file, (ROOT / "student_template/knn" / file).read_text())
    return replace(work, cells=[*work.cells, *(Cell(*cell) for cell in cells)], files=files)


def test_only_code_added_to_the_template_is_blank(grade):
    code = "code", "def helper(xs):\n    return [x for x in xs if x is not None]\nQ_VORONOI = 'c'"
    results = [grade("knn", template(file, code)) for file in ("knn.py", "knn.ipynb")]
    by_hand = [each for r in results for each in r.result.outcomes if each.status == "manual"]

    assert [each.blank for each in by_hand] == [True] * 4
    assert results[0]["Q_WHEN_KNN"].behaviour == results[1]["Q_WHEN_KNN"].behaviour


def test_an_answer_that_may_be_elsewhere_is_a_group_of_its_own(grade):
    works = [
        template("knn.ipynb", **{"answers.pdf": b"%PDF one"}),
        template("knn.ipynb", **{"answers.pdf": b"%PDF two"}),
        template("knn.ipynb", **{"report.docx": b"PK"}),
        template("knn.ipynb", **{"notes.txt": b"Too slow."}),
        template("knn.ipynb", ("markdown", "## My thoughts\nToo slow.")),
        template("knn.ipynb", ("code", "# Slow.")),
        template("knn.ipynb", ("code", "Q_WHEN_KN = 'Slow.'")),
        template("knn.ipynb", ("code", "It would be much too slow.")),
    ]
    outcomes = [grade("knn", work)["Q_WHEN_KNN"] for work in works]

    assert not any(each.blank or each.answer for each in outcomes)
    assert len({each.behaviour for each in outcomes}) == len(works)
    assert "It may be in answers.pdf." in outcomes[0].message
    assert f"It may be in cell {len(works[-1].cells)}." in outcomes[-1].message


def test_a_second_notebook_may_hold_the_answer(answer, tmp_path):
    (tmp_path / "toy.py").write_text(toy.RIGHT)
    essay = {"cells": [{"cell_type": "markdown", "source": "Because."}], "nbformat": 4}
    (tmp_path / "essay.ipynb").write_text(json.dumps(essay))

    assert not answer(read_work(tmp_path, "toy", lambda: toy.NAMES))["Q_WHY"].blank


def test_plot_code_that_failed_is_not_blank(answer):
    failed = answer(notebook("import matplotlib.pyplot as plt\nplt.plot(typo)"))["Q_PLOT"]

    assert (failed.blank, failed.images) == (False, [])
    assert failed.behaviour != answer(notebook("x = 1"))["Q_PLOT"].behaviour


def test_each_plot_is_collected_as_a_notebook_would_show_it(answer):
    plots = "import matplotlib.pyplot as plt\nfor n in range(7):\n plt.bar([n], [2])\n plt.show()"
    outcome = answer(notebook(plots, "plt.scatter([1], [2])"))["Q_PLOT"]

    assert (outcome.status, outcome.message) == ("manual", "")
    assert len(set(outcome.images)) == 8


def test_plots_past_the_limit_are_counted_and_share_no_group(answer):
    files = {f"{number}.png": b"\x89PNG\r\n\x1a\n" for number in range(52)}
    first, second = (answer(replace(notebook(x), files=files))["Q_PLOT"] for x in ("1", "2"))

    assert first.message.startswith("Only 50 of 52 plots are shown.")
    assert first.behaviour != second.behaviour


def test_a_plot_that_was_cut_short_is_replaced_by_the_saved_one_or_flagged(answer):
    work = notebook("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nwhile True: pass")
    saved = b"\x89PNG\r\n\x1a\n"

    assert "incomplete" in answer(work)["Q_PLOT"].flags[0]
    assert answer(replace(work, files={"plot.png": saved}))["Q_PLOT"].images == [saved]


def test_the_templates_blank_matching_is_unanswered(answer):
    assert answer("Q_MATCH = {'spam': None, 'price': None}")["Q_MATCH"].status == "missing"


def test_a_typeset_minus_is_a_minus(grade):
    assert grade("knn", "LABEL_A = '\N{MINUS SIGN}'")["LABEL_A"].credit == 1


@pytest.fixture(scope="module")
def small_answers(make_course):
    question = (
        "- {name: Q_RATE, kind: number, title: R, prompt: R, points: 1, answer: 0.0003, why: R}"
    )
    exercise = "from grader import typed_in\nfrom reference import hw\n"
    return make_course(
        {
            "reference/hw.py": "LIMIT = 8.99e-5",
            "assignments/hw/assignment.yaml": "title: H",
            "assignments/hw/exercises.py": exercise + "typed_in(hw, 'LIMIT', 'L', points=1)",
            "assignments/hw/questions.yaml": question,
        }
    )


@pytest.mark.parametrize(
    ("limit", "rate", "credit"), [(9e-5, 3e-4, 1), (0, 0, 0), (-4e-4, 7e-4, 0)]
)
def test_a_small_typed_answer_has_to_be_of_the_right_size(
    grade, small_answers, limit, rate, credit
):
    graded = grade("hw", f"LIMIT = {limit}\nQ_RATE = {rate}", small_answers)

    assert [each.credit for each in graded.result.outcomes] == [credit, credit]


@pytest.mark.parametrize(
    ("right", "typed", "credit", "flags"),
    [
        (0.0012, 0.00122, 1, []),
        (0.0012, 0.0008, 0, []),
        (0.0012, 0.0016, 0, []),
        (0.0012, 0.001, 0, [ROUNDED_FLAG]),
        ([1e-4, 0.01], [0, 0.01], 0, []),
        (0.0006859, 0.001, 1, []),
        ([0.97312, 0.00014], [0.9731, 0.0001], 1, []),
        (0.0006859, 0.0002, 1, [SMALL_VALUE_FLAG]),
    ],
)
def test_a_small_answer_gets_only_the_room_it_needs(make_hw, grade, right, typed, credit, flags):
    exercise = "import grader, reference.hw\ngrader.typed_in(reference.hw, 'RATE', 'R', points=1)"

    outcome = grade("hw", f"RATE = {typed}", make_hw(f"RATE = {right}", exercise))["RATE"]

    assert (outcome.credit, outcome.flags) == (credit, flags)


@pytest.mark.parametrize("answer", ["n / 23", "{'share': n / 23}"])
def test_no_counterexample_has_a_typed_in_answer(make_hw, grade, answer):
    exercises = """
        from grader import exercise, typed_in
        from reference import hw

        share = exercise(hw.share, points=1, cases=8)(lambda rng, size: size if size != 3 else 30)
        share.example(40)
        typed_in(hw, "SHARE", "S", points=1)
    """

    def shown(typed):
        course = make_hw(f"def share(n): return {answer}\nSHARE = {typed} / 23", exercises)
        work = f"def share(n): return None if n in (5, 40) else {answer}"
        return grade("hw", work, course)["share"].counterexample

    assert "0.217" in shown(100).expected
    assert shown(5) is None


def test_an_answer_whose_name_is_used_again_is_flagged(grade, small_answers):
    graded = grade("hw", "LIMIT = 9e-5\nfor LIMIT in range(3): pass\nQ_RATE = 1", small_answers)

    assert "`LIMIT` is set a second time" in graded["LIMIT"].flags[0]
    assert graded["Q_RATE"].flags == []
