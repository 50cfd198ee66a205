"""Finding a project in what students send."""

import pytest

from grader.author_tools.release.template import make_template
from grader.course.assignment import load_assignment
from grader.course.config import find_course
from grader.intake.collect import collect
from grader.intake.limits import MB
from grader.intake.work import read_work
from tests.course.projects import tiny
from tests.course.projects.tiny import EDITED, SOLVED, changed, zipped

LITTER = {
    "knn.ipynb": '{"cells": []}',
    ".ipynb_checkpoints/maths-checkpoint.py": "def double(x): return 0",
    "tiny/__pycache__/maths.cpython-311.pyc": b"\0",
    "tiny/fast.so": b"\0",
    "checkpoints/best.pt": b"\0" * 1000,
    "datasets/train.bin": b"\0" * 1000,
    "one_checks/cases.py": "",
}


def under(folder, files):
    return {f"{folder}/{path}": content for path, content in files.items()}


ONLY_EDITED = {path: SOLVED[path] for path in EDITED}
LOOSE = {path.removeprefix("tiny/"): text for path, text in ONLY_EDITED.items()}
FORMS = {
    "whole": SOLVED | LITTER,
    "wrapped": under("Downloads/hw 1", SOLVED | LITTER),
    "zipped": {"hw.zip": zipped(under("hw", SOLVED | LITTER))},
    "with_its_zip": SOLVED | {"hw.zip": zipped(SOLVED)},
    "edited": ONLY_EDITED,
    "loose": LOOSE,
    "package": {path.removeprefix("tiny/"): text for path, text in SOLVED.items()},
    "downloaded_twice": {path.replace(".py", " (1).py"): text for path, text in LOOSE.items()},
    "renamed": {f"ada_{path}": text for path, text in LOOSE.items()},
    "windows": {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in LOOSE.items()},
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_sending_it_gives_the_same_modules(read, form):
    work = read(FORMS[form])

    modules = {path: text.decode() for path, text in work.files.items()}
    assert modules == ONLY_EDITED
    assert work.flags == []


def test_a_dataset_of_many_files_does_not_get_it_refused(read):
    images = {f"data/train/{number}.jpg": b"" for number in range(10_100)}

    assert list(read({"hw.zip": zipped(ONLY_EDITED | images)}).files) == EDITED


def test_data_that_is_too_large_to_keep_is_named(read):
    work = read(changed("tiny/maths.py", "2 * x", "2 * x  # big.csv") | {"big.csv": "0" * 21 * MB})

    assert "big.csv" not in work.files
    assert work.notes == ["Left out (it is past the limit of 500 other files or 20 MB): big.csv."]


@pytest.mark.parametrize("mention", ["glob('*.json')", "f'table_{n}.json'"])
def test_data_that_the_code_names_by_its_ending_is_kept(read, mention):
    sent = changed("tiny/maths.py", "2 * x", f"2 * x or {mention}")

    work = read(sent | {"tiny/table_1.json": "2", "tiny/other.csv": "3"})

    assert work.files.keys() - set(EDITED) == {"tiny/table_1.json"}


def test_a_second_copy_with_other_answers_is_flagged(read):
    work = read(SOLVED | under("old", changed("tiny/maths.py", "2 * x", "x + x")))

    assert work.files["tiny/maths.py"].decode() == SOLVED["tiny/maths.py"]
    assert "old/tiny/maths.py" in work.flags[0]


def test_an_unresolved_merge_is_flagged(read):
    work = read(changed("tiny/maths.py", "2 * x", "2 * x\n<<<<<<< HEAD\n=======\n>>>>>>> main"))

    assert work.flags == ["tiny/maths.py holds the markers of an unresolved Git merge."]


def test_work_without_any_of_its_modules_says_what_was_wanted(read):
    assert "tiny/maths.py" in read({"hw.ipynb": "{}"}).unreadable


def students(path, projects):
    names = {"one": list, "two": list, "knn": lambda: ["vote"]}
    found = collect(path, names, None, [], projects=projects)
    return {each.sender.student: (each.assignment, sorted(each.work.files)[-3:]) for each in found}


def test_a_class_may_mix_every_way(projects, tmp_path):
    for student, files in FORMS.items():
        tiny.write(tmp_path / student, files)

    assert students(tmp_path, projects) == dict.fromkeys(FORMS, ("one", EDITED))


@pytest.mark.parametrize("form", ["whole", "with_its_zip", "edited", "loose", "package", "zipped"])
def test_one_students_folder_is_not_taken_for_a_class(projects, tmp_path, form):
    folder = tiny.write(tmp_path / "ada", FORMS[form])

    assert list(students(folder, projects).values()) == [("one", EDITED)]


@pytest.mark.parametrize("wrapper", ["tiny", "hw/tiny", "my project/tiny"])
def test_one_students_zip_is_theirs(projects, tmp_path, wrapper):
    tiny.write(tmp_path, {"ada.zip": zipped(under(wrapper, LOOSE))})

    assert students(tmp_path / "ada.zip", projects) == {"ada": ("one", EDITED)}


def test_a_class_of_two_may_send_one_file_each(projects, tmp_path):
    tiny.write(tmp_path, dict.fromkeys(["ada.py", "ben.py"], "def triple(x): return 3 * x"))

    assert students(tmp_path, projects) == dict.fromkeys(["ada", "ben"], ("two", ["tiny/maths.py"]))


def test_worked_starter_code_is_graded_and_not_the_untouched_notebook(course, tmp_path):
    shapes = load_assignment(find_course(course), "shapes")
    worked = {
        "shapes.py": shapes.starters["shapes.py"].replace("raise NotImplementedError", "1 / 0", 1)
    }
    tiny.write(tmp_path / "ada", make_template(shapes).files | worked)
    names, skeletons = {"shapes": shapes.sought}, {"shapes": shapes.skeleton}

    work = read_work(tmp_path / "ada", "shapes", shapes.sought, shapes.skeleton)
    [in_class] = collect(tmp_path, names, "shapes", [], projects=skeletons)

    assert (work.main, work.flags) == ("shapes.py", [])
    assert in_class.work == work
