"""The whole way, with the real commands and the real sandbox."""

import os

from tests import toy
from tests.lms.classes import MOODLE, zipped
from tests.lms.servers import TOKEN

HALF_RIGHT = toy.TOTAL + toy.APPLY


def test_a_moodle_download_is_graded_and_exported(make_course, run_grader):
    course = make_course(toy.FILES)
    folders = {"Zoë Müller-Lind_1": toy.RIGHT, "Sam Lee OBrien_4": HALF_RIGHT}
    zipped(
        course / "ML101.zip", {f"{f}_assignsubmission_file/toy.py": c for f, c in folders.items()}
    )

    run_grader("grade", "ML101.zip", "--jobs", 1, cwd=course, check=True)
    worksheet = MOODLE / "worksheet.csv"
    run_grader(
        "export",
        "moodle",
        "-a",
        "toy",
        "--gradebook",
        worksheet,
        "--to",
        "up",
        cwd=course,
        check=True,
    )

    _, zoe, sam = (course / "up/toy-moodle-grades.csv").read_text().splitlines()
    assert ",20,20.00," in zoe
    assert ",10,20.00," in sam


def test_canvas_work_is_pulled_graded_without_the_token_and_pushed(make_course, run_grader, canvas):
    settings = f"lms: {{url: '{canvas.url}', course: 7, assignments: {{toy: HW1}}}}\n"
    course = make_course(toy.FILES | {"config.yaml": toy.CONFIG + settings})
    canvas.enrol(1, files={"toy-2.py": HALF_RIGHT})
    curious = (
        "import os\ndef total(values): raise ValueError(os.environ.get('CANVAS_TOKEN', 'unset!'))"
    )
    canvas.enrol(2, files={"toy.py": curious})
    env = os.environ | {"CANVAS_TOKEN": TOKEN, "no_proxy": "127.0.0.1"}

    for step in "pull canvas -a toy", "grade submissions --jobs 1", "push canvas -a toy --yes":
        run_grader(*step.split(), cwd=course, env=env, check=True)

    assert canvas.scores() == {1: 10, 2: 0}
    assert "ValueError: unset!" in canvas.reports(2)[0]
