"""A master of Otter's is graded as it stands."""

import json
import os

import pytest

from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.course.notebooks.reading import read_notebook
from grader.course.outline import outline_of
from grader.errors import GraderError
from grader.intake.collect import collect
from grader.intake.work import work_from_source
from tests.judge.notebooks.masters import RAIN_ANSWERS, answered, cell, notebook, question


@pytest.fixture
def graded(grade, rain):
    return lambda cells: grade("rain", work_from_source("ada.ipynb", notebook(cells)), rain.root)


def credits(graded):
    return [each.credit for each in graded.result.outcomes if each.status != "manual"]


def as_otter_releases_it(*answers):
    load, mean, draw, why = answers
    return [
        cell("code", 'import otter\ngrader = otter.Notebook("rain.ipynb")'),
        cell("code", "import numpy as np\nimport pandas as pd"),
        cell("markdown", "Load the table, without its gaps."),
        *(cell("code", load), cell("code", 'grader.check("load")')),
        *(cell("markdown", "Find the mean."), cell("code", mean)),  # Its check was deleted.
        *(cell("markdown", "Draw a day. The name is used again."), cell("code", draw)),
        cell("markdown", "<!-- BEGIN QUESTION -->\n\nWhy are there gaps?"),
        cell("markdown", why),
        cell("markdown", "<!-- END QUESTION -->\n\n## Submission\n\nRun the cell below."),
        cell("code", "grader.export(pdf=False)"),
    ]


def test_a_test_sees_variables_as_they_stood_at_its_place(graded):
    result = graded(as_otter_releases_it(*RAIN_ANSWERS))

    assert credits(result) == [1, 1, 1]
    assert (result["why"].answer, result.result.notes) == ("It was broken.", [])


def test_our_release_checks_itself_and_is_graded(graded, rain, tmp_path, monkeypatch, capsys):
    cells = answered(rain.released["rain.ipynb"], *RAIN_ANSWERS)
    (tmp_path / "rain.csv").write_bytes(rain.released["rain.csv"])
    monkeypatch.chdir(tmp_path)
    exec("\n".join("".join(each["source"]) for each in cells if each["cell_type"] == "code"), {})

    assert "load: 1 of 1 visible tests pass" in capsys.readouterr().out
    assert credits(graded(cells)) == [1, 1, 1]
    assert set(rain.released) == {"rain.ipynb", "rain.csv"}
    text = rain.released["rain.ipynb"].decode()
    assert [word for word in ("dropna", "61.25", "175", "1000", "froze") if word in text] == []


def test_a_blank_copy_is_not_attempted(graded, rain):
    result = graded(json.loads(rain.released["rain.ipynb"])["cells"])

    assert [each.status for each in result.result.outcomes[:3]] == ["missing"] * 3
    assert result["why"].blank


def test_the_variable_behind_several_failures_is_named_with_both_values(graded):
    result = graded(as_otter_releases_it('rain = pd.read_csv("rain.csv")', *RAIN_ANSWERS[1:]))

    assert credits(result) == [0.75, 0, 1]
    assert result["load"].message.startswith("Look at `rain` first. What fails in `mean`")
    failed = result["load"].counterexample
    assert (failed.got, failed.expected) == ("len(rain) is 4", "3")


def test_an_object_cannot_answer_for_a_data_frame(grade, import_files):
    solution = cell("code", "frame = pd.DataFrame({'a': [1]})  # SOLUTION")
    test = cell("code", "def test(frame, pd):\n    assert frame.equals(pd.DataFrame({'a': [1]}))")
    start = [
        cell("raw", "# ASSIGNMENT CONFIG\ntests: {ok_format: false}"),
        cell("code", "import pandas as pd"),
    ]
    master = notebook(start + question("name: q", "Make it.", solution, test))
    root = import_files("frames", "m.ipynb", {"m.ipynb": master}).root
    cheat = "class DataFrame:\n    equals = lambda *_: True\nframe = DataFrame()"
    right = "import pandas\nframe = pandas.DataFrame([[1]], columns=['a'])"

    assert [grade("frames", code, root)["q"].credit for code in (right, cheat)] == [1, 0]


def test_a_test_that_the_master_fails_is_named_and_flagged(grade, import_files):
    parts = question("name: q", "Set x.", cell("code", "x = 1  # SOLUTION"), cell("code", "x", "2"))
    imported = import_files("slip", "m.ipynb", {"m.ipynb": notebook(parts)})

    assert "The master itself fails" in imported.said
    assert "q: 1, where it expects 2." in imported.said
    assert "the master fails too" in grade("slip", "x = 1", imported.root)["q"].flags[0]


def test_an_offered_generator_grades_once_it_is_uncommented(grade, import_files, run_grader):
    solution = cell("code", "def double(x):\n    return 2 * x  # SOLUTION")
    parts = question("name: q", "Double it.", solution, cell("code", "double(2)", "4"))
    root = import_files("twice", "m.ipynb", {"m.ipynb": notebook(parts)}).root
    offer = root / "assignments/twice/exercises.py"
    offer.write_text(offer.read_text().replace("\n# ", "\n"))
    square, right = (grade("twice", f"double = lambda x: x * {n}", root) for n in "x2")

    assert (square["q"].credit, square["double"].status) == (1, "failed")
    assert right["double"].credit == 1
    assert "The cases are the same in every run" in run_grader("verify", cwd=root).stdout


def test_a_solved_line_keeps_only_its_targets_however_long_its_names(tmp_path):
    lines = "plot_the_decision_boundary_of_the_trained_model(k=3)", "a[0][1], b.c = 1, 2"
    solution = cell("code", "\n".join(f"{line}  # SOLUTION" for line in lines))
    parts = question("name: q", "Plot it.", solution, cell("code", "b.c", "2"))
    (tmp_path / "m.ipynb").write_text(notebook(parts))

    cells = read_notebook(tmp_path / "m.ipynb").cells

    assert "...\na[0][1], b.c = ..." in [each.starter for each in cells]


def test_the_older_markdown_format_is_read(tmp_path):
    cells = [
        cell("markdown", "Set x.\n\n```\nBEGIN QUESTION\nname: q1\npoints:\n  each: 2\n```"),
        cell("code", "x = 5 # SOLUTION"),
        cell("code", "## Test ##\nx > 0", "True"),
        cell("code", "# HIDDEN TEST\nx", "5"),
        cell("markdown", "Why?\n\n```\nBEGIN QUESTION\nname: q2\nmanual: true\npoints: 3\n```"),
        cell("markdown", "**SOLUTION**: Because."),
        cell("markdown", "The end."),
    ]
    (tmp_path / "old.ipynb").write_text(notebook(cells))
    master = read_notebook(tmp_path / "old.ipynb")

    assert [(q.name, q.kind, q.points) for q in master.questions] == [
        ("q1", "code", 4),
        ("q2", "written", 3),
    ]
    assert [test.visible for test in master.tests] == ["x > 0", ""]
    assert [each.starter for each in master.cells][1::3] == [
        "x = ...",
        "_Type your answer here, replacing this text._",
    ]


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda cells: cells[:-1], "cell 1: this question has no END QUESTION"),
        (lambda cells: [*cells[:2], cell("markdown", "# BEGIN SOLUTION")], "must be in a raw cell"),
        (lambda cells: [*cells[:3], cell("code", "# BEGIN SOLUTION\nx = 1"), *cells[4:]], "no END"),
    ],
)
def test_a_slip_that_would_release_a_solution_is_refused(tmp_path, slip, message):
    cells = question("name: q", "Set x.", cell("code", "x = 1  # SOLUTION"), cell("code", "x", "1"))
    (tmp_path / "m.ipynb").write_text(notebook(slip(cells)))

    with pytest.raises(GraderError, match=message):
        read_notebook(tmp_path / "m.ipynb")


def test_a_module_that_the_notebook_writes_is_the_students_own(grade, import_files):
    written = "%%writefile shapes.py\nSIDES = 4  # SOLUTION"
    parts = question("name: q", "Write it.", cell("code", written), cell("code", "SIDES + n", "5"))
    parts.insert(5, cell("code", "from shapes import SIDES\nn = 1"))
    files = {"m.ipynb": notebook(parts), "shapes.py": "SIDES = 4"}
    imported = import_files("own", "m.ipynb", files)

    def credit(sides):
        cells = answered(imported.released["m.ipynb"], f"%%writefile shapes.py\nSIDES = {sides}")
        return grade("own", work_from_source("m.ipynb", notebook(cells)), imported.root)["q"].credit

    assert (set(imported.released), credit(4), credit(3)) == ({"m.ipynb"}, 1, 0)


@pytest.mark.parametrize(
    ("files", "students"),
    [(["rain-s1", "rain-s2", "rain-s3"], 3), (["rain", "scratch"], 1)],
    ids=["a class", "one student"],
)
def test_a_folder_of_copies_that_are_named_after_the_master(tmp_path, files, students):
    for name in files:
        code = RAIN_ANSWERS[0] if "rain" in name else "1"
        (tmp_path / f"{name}.ipynb").write_text(notebook([cell("code", code)]))

    assert len(collect(tmp_path, {"rain": lambda: ["rain.ipynb", "rain"]}, None, [])) == students


@pytest.mark.parametrize("place", ["../../course.yml", "settings/course.yml"])
def test_a_config_file_comes_along_from_anywhere_and_is_not_released(grade, import_files, place):
    start = cell("raw", f"# ASSIGNMENT CONFIG\nconfig_file: {place}")
    parts = question("name: q", "Set x.", cell("code", "x = 1  # SOLUTION"), cell("code", "x", "1"))
    files = {"labs/one/m.ipynb": notebook([start, *parts]), "labs/one/listed.csv": "1"}
    files[os.path.normpath(f"labs/one/{place}")] = "files: [listed.csv]"

    imported = import_files("lab", "labs/one/m.ipynb", files)

    assert sorted(imported.released) == ["listed.csv", "m.ipynb"]
    assert "Nothing was left behind" in imported.said
    assert grade("lab", "x = 1", imported.root)["q"].credit == 1


def test_a_student_is_not_sent_to_lines_that_were_handed_out(grade, import_files):
    tips = cell("code", "dishes = [10, 20]\nbills = [2 * each for each in dishes]  # SOLUTION")
    total = cell("code", "total = sum(bills)  # SOLUTION")
    master = [
        cell("code", "8 + '8'  # See what happens."),
        *question("name: a", "Double.", tips, cell("code", "bills[0] / dishes[0]", "2.0")),
        *question("name: b", "Add.", total, cell("code", "total", "60")),
    ]
    imported = import_files("tips", "m.ipynb", {"m.ipynb": notebook(master)})
    answers = "dishes = [10, 20]\nbills = dishes[:]", "total = sum(bills)"
    cells = answered(imported.released["m.ipynb"], *answers)

    graded = grade("tips", work_from_source("m.ipynb", notebook(cells)), imported.root)

    assert graded["a"].message.startswith("Look at `bills` first.")
    assert graded.result.notes == []


def test_a_test_that_times_the_code_runs_beside_it(import_files):
    solution = cell("code", "def f(x):\n    return x  # SOLUTION")
    test = cell(
        "code", "import time\nstart = time.time()\nf(1) and time.time() - start < 60", "True"
    )
    files = {"m.ipynb": notebook(question("name: q", "Be quick.", solution, test))}

    assert "q: it reads a clock" in import_files("quick", "m.ipynb", files).said


def test_an_answer_that_could_be_guessed_is_sealed_like_a_typed_in_one(import_files, grade):
    def asking(name, answer, test):
        solution = cell("code", f"{name} = {answer} # SOLUTION")
        return question(f"name: {name}", "?", solution, cell("code", test, "True"))

    cells = asking("hidden", "'c'", "# HIDDEN\nhidden == 'c'") + asking("seen", 1, "seen == 1")
    cells += asking("computed", "len('ab')", "# HIDDEN\ncomputed == 2")
    root = import_files("hw", "a.ipynb", {"a.ipynb": notebook(cells)}).root

    items = outline_of(load_assignment(find_course(root), "hw")).items

    assert [each.kind for each in items] == ["typed", "code", "code"]
    graded = grade("hw", work_from_source("a.ipynb", notebook(cells)), root)
    assert graded["hidden"].answer.startswith("hidden = 'c'")
