"""Concept questions are marked, and written answers and plots are collected."""

import pytest
from msgspec.structs import replace

from grader.intake.work import work_from_source
from tests import toy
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
        replace(work_from_source("toy.py", "x = 1"), files={"q_why.txt": b"Because k < n.\r\n"}),
        replace(work_from_source("toy.py", "x = 1"), files={"Answers.md": b"Because k < n."}),
    ],
)
def test_a_written_answer_is_collected_for_a_ta(answer, work):
    outcome = answer(work)["Q_WHY"]

    assert (outcome.status, outcome.answer) == ("manual", "Because k < n.")


def test_written_answers_are_grouped_only_when_they_say_the_same(answer):
    texts = "Because k < n.", "because  k<n", "Because k > n."
    first, second, third = (answer(f"Q_WHY = {text!r}")["Q_WHY"].behaviour for text in texts)

    assert first == second != third


def test_each_plot_is_collected_as_a_notebook_would_show_it(answer):
    plots = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\nplt.bar([1], [2])"
    outcome = answer(notebook(plots, "plt.scatter([1], [2])"))["Q_PLOT"]

    assert outcome.status == "manual"
    assert len(set(outcome.images)) == 3


def test_a_plot_that_was_cut_short_is_replaced_by_the_saved_one_or_flagged(answer):
    work = notebook("import matplotlib.pyplot as plt\nplt.plot([1, 2])\nwhile True: pass")
    saved = b"\x89PNG\r\n\x1a\n"

    assert "incomplete" in answer(work)["Q_PLOT"].flags[0]
    assert answer(replace(work, files={"plot.png": saved}))["Q_PLOT"].images == [saved]


def test_the_templates_blank_matching_is_unanswered(answer):
    assert answer("Q_MATCH = {'spam': None, 'price': None}")["Q_MATCH"].status == "missing"


def test_a_typeset_minus_is_a_minus(grade):
    assert grade("knn", "LABEL_A = '\N{MINUS SIGN}'")["LABEL_A"].credit == 1
