"""`grader show` and `grader similar`, on a small class that was really graded."""

import json

import pytest

REFERENCE = """
def spread(values):
    middle = sorted(values)[len(values) // 2]
    gaps = [abs(value - middle) for value in values]
    return max(gaps) - min(gaps) + len(gaps) * 2
"""
STARTER = """
def describe(rows):
    widths = [max(len(str(cell)) for cell in row) for row in rows if row]
    return sum(widths) / len(widths) if widths else None
"""
NOISY = """
def spread(values):
    print("\\x1b]0;title\\x07 saw", values)
    raise ValueError("\\x1b[2J")
"""


@pytest.fixture(scope="module")
def course(make_course, run_grader):
    root = make_course(
        {
            "reference/hw.py": REFERENCE,
            "student_template/hw/hw.py": STARTER,
            "assignments/hw/assignment.yaml": "title: Spread",
            "assignments/hw/exercises.py": """
                from grader import exercise
                from reference import hw

                @exercise(hw.spread, points=4)
                def spread(rng, size):
                    return (rng.integers(100, size=size + 1).tolist(),)
            """,
            "class/ada.py": REFERENCE.replace("values", "xs").replace("gaps", "d"),
            "class/bob.py": NOISY,
            "class/cy.py": STARTER + "def spread(v):\n    return 0",
            "class/di.py": STARTER + "def spread(v):\n    return 1",
            "class/eve.py": "def spread(v):\n    return v[0] * 1000",
            "class/fay.py": "def spread(w):\n    first, *_ = w\n    return 1000 * first",
        }
    )
    graded = run_grader("grade", "class", "-a", "hw", cwd=root)
    assert graded.returncode == 0, graded.stderr
    return root


def test_show_prints_a_result_with_control_characters_spelled_out(course, run_grader):
    shown = run_grader("show", "BOB", cwd=course).stdout

    assert shown.startswith("bob, hw: 0 of 4")
    assert "ValueError: \\x1b[2J" in shown
    assert not {"\x1b", "\x07"} & set(shown)


def test_replay_prints_the_scored_cases_with_their_output(course, run_grader):
    shown = run_grader("show", "bob", "--replay", "spread", cwd=course).stdout

    assert "Scored case" in shown
    assert shown.partition("It printed:")[2].count("\\x1b]0;title\\x07 saw") > 3


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [(["adda"], 'Did you mean "ada"?'), (["ada", "--replay", "sprad"], 'Did you mean "spread"?')],
)
def test_a_misspelt_name_gets_a_suggestion(course, run_grader, arguments, advice):
    run = run_grader("show", *arguments, cwd=course)

    assert run.returncode == 1
    assert advice in run.stderr


def test_similar_finds_the_reference_and_a_rare_wrong_answer_but_not_the_template(
    course, run_grader
):
    pairs = json.loads(run_grader("similar", "--json", cwd=course).stdout)["pairs"]

    assert [pair["students"] for pair in pairs] == [["ada", None], ["eve", "fay"]]
    assert pairs[1]["answers"] == ["the same wrong answers for spread"]


def test_similar_prints_code_side_by_side_and_changes_no_result(course, run_grader):
    def results():
        return {path: path.read_bytes() for path in course.glob("results/hw/**/*.*")}

    before = results()

    printed = run_grader("similar", "--code", cwd=course).stdout

    [line] = [line for line in printed.splitlines() if "sorted" in line]
    assert "sorted(xs)" in line.partition(" | ")[0]
    assert "sorted(values)" in line.partition(" | ")[2]
    assert before and results() == before
