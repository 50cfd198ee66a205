"""One student's work that comes in several folders, or in several uploads."""

import pytest

from grader.intake.files import digest_of
from grader.intake.listing import list_path
from grader.lms.downloads import RECOGNISERS
from tests.intake.builders import WORKED, collected, write


@pytest.mark.parametrize(
    ("files", "students"),
    [
        ({"notebooks/hw.py": WORKED, "config/words.json": "[]"}, ["ada"]),
        ({"mine/hw.py": f"{WORKED}open('../in/words.json')", "in/words.json": "[]"}, ["ada"]),
        ({"bob/hw.py": WORKED, "cy/report.pdf": "%PDF-"}, ["bob", "cy"]),
        ({"code/bob.py": WORKED, "code/cy.py": WORKED}, ["bob", "cy"]),
    ],
)
def test_the_folders_of_one_students_work_are_not_students(pack, files, students):
    assert [each.sender.student for each in collected(pack(files, "ada"), "knn")] == students


def test_a_later_answer_under_another_name_is_flagged(tmp_path):
    first, second = (f"11-5 - Ada A - Feb 1, 2027 {time} PM/" for time in (103, 205))
    files = {f"{first}knn.py": WORKED, f"{second}fix.py": "def classify(x):\n    return x < 0\n"}

    *_, last = collected(write(tmp_path, files), "knn", RECOGNISERS)

    assert "other work in fix.py" in last.work.flags[0]


def test_files_are_known_by_their_names_and_content_wherever_they_lie(tmp_path):
    folders = [write(tmp_path / n, {"hw.py": text}) for n, text in zip("abc", "112", strict=True)]

    first, copy, edited = (digest_of(list_path(each)) for each in folders)

    assert first == copy != edited
