"""Whose work is whose, and which of it stands, where an LMS's ids and exports are unclear."""

import pytest

from grader.lms.accounts import Account
from grader.lms.matching import match
from grader.lms.moodle.download import download_ids
from grader.policy.grades import class_grades
from grader.policy.history import PERHAPS_LEFT, WHICH_IS_ACTIVE
from tests.intake.builders import write
from tests.lms.classes import collected, score, zipped

CODE = "def mean(xs):\n    return 1\n"


def gradescope(path, *rows):
    """Each row has a name, a SID, the day of the active submission and those of the others."""
    files, metadata = {}, ""
    for name, sid, day, *others in rows:
        history = ", ".join(f"{{':created_at': '2027-02-0{e} 10:00:00 Z'}}" for e in others)
        files[f"submission_{name}{day}/hw1.py"] = f"{CODE}# {name} {day}"
        metadata += (
            f"submission_{name}{day}:\n  :submitters:\n  - :name: {name}\n    :sid: '{sid}'\n"
            f"    :email: {name}@x.edu\n  :created_at: 2027-02-0{day} 10:00:00 Z\n"
            f"  :history: [{history}]\n"
        )
    return list(collected(write(path, files | {"submission_metadata.yml": metadata})))


@pytest.mark.parametrize("sids", [("1001", "1001"), ("N/A", "N/A"), ("n/a", "0")])
def test_a_sid_that_is_shared_or_says_nothing_gives_way_to_the_email(tmp_path, sids):
    sent = gradescope(tmp_path, ("ada", sids[0], 1), ("bob", sids[1], 2), ("cy", "7", 2))

    assert [each.sender.student for each in sent] == ["7", "ada@x.edu", "bob@x.edu"]
    assert [each.sender.lms["sis"] for each in sent] == ["7", "", ""]


@pytest.mark.parametrize(
    ("exports", "day", "is_flagged"),
    [
        ([(5, 1), (1, 5, 6)], 1, False),
        ([(1,), (5, 1), (1, 5), (1,)], 1, True),
        ([(5,), (1,)], 5, True),
        ([(1,), (5, 1), (1,)], 5, False),
        ([(5, 1), (1,)], 5, False),
        ([(2, 1), (5,)], 5, False),
    ],
    ids=[
        "a newer export",
        "as new",
        "no history",
        "an old one again",
        "an old one last",
        "sent since",
    ],
)
def test_the_submission_that_is_active_in_gradescope_counts(
    book, tmp_path, exports, day, is_flagged
):
    for number, days in enumerate(exports):
        score(book, gradescope(tmp_path / str(number), ("ada", "7", *days)), {"7": 50})

    [grade] = class_grades(book, "hw1")
    assert (grade.sender.submitted_at.day, grade.reasons) == (day, [WHICH_IS_ACTIVE] * is_flagged)


def test_a_number_of_moodles_is_matched_only_if_the_name_agrees(book, tmp_path):
    folders = ["Zoë Lind_1", "Team Alpha_2", "Sam Lind_3", "伟 陈_4"]
    members = [f"{each}_assignsubmission_file/hw1.py" for each in folders]
    score(book, list(collected(zipped(tmp_path / "m.zip", members))), dict.fromkeys("1234", 50))
    listed = enumerate(["Zo? Lind", "李 娜", "Ann Lind", "? ?", "Sam Lind"], 1)
    accounts = [Account(label=name, ids=download_ids(str(n), name, None)) for n, name in listed]

    found = match(class_grades(book, "hw1"), accounts, "moodle", [])

    assert [grade.student for grade in found.pairs.values()] == ["1", "4"]
    assert len(found.only_ours) == 2


@pytest.mark.parametrize(
    ("name", "student"),
    [
        ("ada_LATE_4101_90001_hw1.py", "4101"),
        ("ada_4101_90001_hw1.zip", "4101"),
        ("Ada A_3_assignsubmission_file/hw1.py", "3"),
        ("11-5 - Ada A - Feb 1, 2027 103 PM - hw1.py", "11"),
        ("ada_2027_02.py", "ada_2027_02"),
    ],
)
def test_a_file_from_a_download_has_the_same_id_when_it_is_graded_alone(tmp_path, name, student):
    if name.endswith(".zip"):
        zipped(tmp_path / name, {"hw1.py": CODE})
    else:
        write(tmp_path, {name: CODE, "notes.py": "", "other.py": "", "plot.py": ""})

    [sent] = collected(tmp_path / name)

    assert (sent.sender.student, sent.work.main.endswith(".py")) == (student, True)


@pytest.mark.parametrize("prefix", ["ada_4101_90001_", "Ada A_4101_assignsubmission_file/"])
def test_a_file_from_a_download_is_graded_with_its_students_other_files(tmp_path, prefix):
    classmate = prefix.replace("4101", "4102")
    write(tmp_path, {f"{prefix}hw1.py": CODE, f"{prefix}utils.py": "", f"{classmate}hw1.py": CODE})
    write(tmp_path, {f"{prefix}fixed.py": CODE + "FIXED = 1"})

    [sent] = collected(tmp_path / f"{prefix}fixed.py")

    assert (sent.sender.student, sent.work.main) == ("4101", "fixed.py")
    assert list(sent.work.files) == ["utils.py"]


MAIN = "from utils import add\ndef mean(xs):\n    return add(xs)\n"
OLD, NEW = "def add(xs):\n    return 0\n", "def add(xs):\n    return sum(xs)\n"
FIRST, SECOND = (f"11-5 - Ada A - Feb 1, 2027 {time} PM/" for time in (103, 205))
BRIGHTSPACE = {f"{FIRST}hw1.py": MAIN, f"{FIRST}utils.py": OLD}


def test_a_helper_that_is_sent_again_in_another_case_replaces_the_old_one(tmp_path):
    *_, last = collected(write(tmp_path, BRIGHTSPACE | {f"{SECOND}Utils.py": NEW}))

    assert (last.work.files["utils.py"], last.work.flags) == (NEW.encode(), [])


@pytest.mark.parametrize(
    "files",
    [
        BRIGHTSPACE | {f"{SECOND}fixed.py": NEW},
        {"a_411_901_hw1.py": MAIN, "a_411_902_utils.py": OLD, "a_411_903_utils-1.py": NEW},
    ],
)
def test_a_fix_that_was_sent_later_and_is_not_used_is_flagged(tmp_path, files):
    *_, last = collected(write(tmp_path, files))

    assert "two versions" in last.work.flags[0]


def test_a_sid_that_is_a_classmates_by_a_slip_gives_them_no_grade(book, tmp_path):
    score(book, gradescope(tmp_path, ("ada", "2", 1)), {"2": 50})
    listed = [("1", "Ada"), ("2", "Bob")]
    accounts = [Account(label=n, ids=[("sis", sid), ("full name", n)]) for sid, n in listed]

    matches = match(class_grades(book, "hw1"), accounts, "canvas", [])

    assert (matches.pairs, "that of Bob" in matches.only_ours[0].why) == ({}, True)


def test_one_who_was_taken_off_a_gradescope_group_is_flagged(book, tmp_path):
    for number, names in enumerate([["ada", "bob"], ["ada"]]):
        people = ", ".join(f"{{':email': {name}@x.edu}}" for name in names)
        metadata = f"submission_1: {{':submitters': [{people}]}}"
        files = {"submission_1/hw1.py": CODE, "submission_metadata.yml": metadata}
        sent = collected(write(tmp_path / str(number), files))
        score(book, sent, {"ada@x.edu": 50, "bob@x.edu": 50})

    assert [each.reasons for each in class_grades(book, "hw1")] == [[], [PERHAPS_LEFT]]
