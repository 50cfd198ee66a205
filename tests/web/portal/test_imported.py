"""An assignment that came from nbgrader is on the portal like any other."""

import json
import re

from tests.judge.notebooks import masters
from tests.waiting import until
from tests.web.portal.served import Served, run_submit_cell

REPORT = "/a/hw/attempts/1"


def test_one_notebooks_cell_submits_them_all_and_is_no_part_of_an_answer(make_course, run_grader):
    files = {
        "config.yaml": "seed: 1\nroster: roster.csv\n",
        "roster.csv": "id\nada\n",
        "source/ps1/functions.ipynb": masters.notebook(masters.FUNCTIONS),
        "source/ps1/essay.ipynb": masters.notebook(masters.ESSAY),
    }
    root = make_course(files)
    run_grader("new", "hw", "--from", "source/ps1", cwd=root, check=True)
    with (root / "assignments/hw/assignment.yaml").open("a") as settings:
        settings.write("portal: true\n")
    run_grader("release", cwd=root, check=True)
    folder = root / "student_template/hw"
    functions, essay = folder / "functions.ipynb", folder / "essay.ipynb"
    cells = masters.answered(functions.read_text(), masters.CUBES, masters.TOTAL)
    functions.write_text(masters.notebook(cells))
    last_cell = "".join(json.loads(essay.read_text())["cells"][-1]["source"])

    with Served(root) as portal:
        student = portal.student("ada")
        page, key = student.get("/a/hw").text, student.post("/a/hw/key").text
        typed = f"{student.url}/#" + re.search(r"Bearer ([\w-]+)", key)[1]

        assert "Submitted." in run_submit_cell(last_cell, folder, typed)
        report = until(lambda: re.search(r"(?s).*exercises passed.*", student.get(REPORT).text))[0]
        functions.unlink()
        assert "functions.ipynb is not beside this notebook" in run_submit_cell(
            last_cell, folder, typed
        )

    assert "Download essay.ipynb" in page and '-F "file=@functions.ipynb"' in key
    assert "No answer was found" in report and "_submit" not in report
