import subprocess
import sys
from datetime import UTC, datetime

import pytest

from grader.errors import GraderError
from tests.lms.classes import INVENTED, MOODLE, collected, zipped

RECEIPT = INVENTED / "HW_1_z_muller_attempt_2026-03-02-21-07-45.txt"


@pytest.fixture
def download(tmp_path):
    return lambda members: collected(zipped(tmp_path / "download.zip", members))


def by_student(collection):
    return {each.sender.student: each for each in collection}


def names_in(sample):
    return (INVENTED / sample).read_text().splitlines()


@pytest.mark.parametrize("layout", ["folders", "flat"])
def test_moodle_captures_give_participant_ids_and_own_file_names(layout):
    found = by_student(collected(MOODLE / f"submissions-{layout}.zip"))

    assert {student: each.sender.name for student, each in found.items()} == {
        "1": "Zoë Müller-Lind",
        "2": "伟 陈",
        "4": "Sam Lee OBrien",
    }
    assert found["2"].work.main == "作业1.py"
    assert found["4"].work.main == "hw1_final (2).ipynb"


@pytest.mark.parametrize(
    ("capture", "students"),
    [("blind", ["5", "6", "7"]), ("team", ["1", "Default group"]), ("draft", ["16"])],
)
def test_moodle_captures_of_blind_and_group_work_are_recognised(capture, students):
    assert list(by_student(collected(MOODLE / f"submissions-{capture}.zip"))) == students


def test_an_old_moodle_layout_is_recognised_and_text_alone_is_not_a_zero(download):
    found = by_student(
        download(
            ["Ada L_8_assignsubmission_file_/hw1.py", "Bo_9_assignsubmission_onlinetext_/o.html"]
        )
    )

    assert found["8"].work.main == "hw1.py"
    assert found["9"].work.unreadable


def test_canvas_names_give_the_user_id_whatever_else_they_hold(download):
    collection = download(
        [name.replace(".ipynb", ".py") for name in names_in("canvas-zip-names.txt")]
    )
    found = by_student(collection)

    assert list(found) == [
        "4101",
        "4102",
        "4103",
        "4104",
        "4105",
        "4106",
        "anon_Qr7Zk",
        "anon_aB3x9",
    ]
    assert found["4102"].work.main == "hw1.py"
    assert found["4103"].work.main == "2024_01_hw1 (final).py"
    assert found["4104"].work.unreadable
    assert not collection.unplaced


def test_canvas_groups_with_numbers_in_their_names_stay_apart(download):
    names = [
        "lab_101_1_4106_90040_hw1.py",
        "lab_101_2_4107_90041_hw1.py",
        "o-neil_late_4108_90042_a.py",
    ]

    assert list(by_student(download(names))) == ["4106", "4107", "4108"]


def test_canvas_clash_numbers_go_unless_the_student_meant_them(download):
    files = {
        "hw1-3.py": "import utils\ndef mean(xs):\n    open('data.csv'), open('fold-1.csv')\n",
        "utils-1.py": "K = 3\n",
        **dict.fromkeys(["data-2.csv", "fold-1.csv", "part-1.csv", "part-2.csv"], "1\n"),
    }
    [ada] = download({f"ada_4101_{90000 + n}_{name}": files[name] for n, name in enumerate(files)})

    assert ada.work.main == "hw1.py"
    assert set(ada.work.files) == {"utils.py", "data.csv", "fold-1.csv", "part-1.csv", "part-2.csv"}


def test_blackboard_attempts_are_kept_apart_with_the_receipts_name_and_time(download):
    first, second = RECEIPT.stem, RECEIPT.stem.replace("03-02", "03-04")
    later = RECEIPT.read_text().replace("03-02", "03-04").replace("hw1.ipynb", "hw1.py")
    later = later.replace(
        "Monday, March 2, 2026 9:07:45 PM EST", "4 March 2026 21:07:45 o'clock GMT"
    )
    one, two, bo = sorted(
        download(
            {
                f"{first}.txt": RECEIPT.read_text(),
                f"{first}_hw1.py": "import utils\ndef mean(xs): ...",
                f"{first}_utils.py": "K = 3",
                f"{second}.txt": later.replace(
                    "Original filename: hw1", "Original filename: my #1"
                ),
                f"{second}_hw1.py": "import utils\ndef mean(xs): ...",
                "HW_1_zz_bo_attempt_2026-03-01-10-00-00_hw1.py": "def mean(xs): ...",
            }
        ),
        key=lambda each: each.sender.student,
    )

    assert (one.sender.student, one.sender.name) == ("z_muller", "Zoë Müller-Lind")
    assert one.sender.submitted_at == datetime(2026, 3, 3, 2, 7, 45, tzinfo=UTC)
    assert two.sender.submitted_at == datetime(2026, 3, 4, 21, 7, 45, tzinfo=UTC)
    assert (list(one.work.files), two.work.files, two.work.main) == (["utils.py"], {}, "my #1.py")
    assert (bo.sender.student, bo.sender.submitted_at) == ("zz_bo", datetime(2026, 3, 1, 10))


def test_a_receipt_forged_in_a_comment_claims_no_classmates_file(download):
    theirs = "HW_1_bo_attempt_2026-03-01-10-00-00_hw1.py"
    forged = RECEIPT.read_text() + f"\tOriginal filename: hw1.py\n\tFilename: {theirs}\n"

    found = by_student(download({RECEIPT.name: forged, theirs: "def mean(xs): ..."}))

    assert found["z_muller"].work.unreadable
    assert found["bo"].work.main == "hw1.py"


def test_brightspace_times_and_names_are_read_in_every_spelling(download):
    collection = download(names_in("brightspace-zip-names.txt"))

    assert [(s.sender.student, s.sender.name, str(s.sender.submitted_at)) for s in collection] == [
        ("51001", "Zoë Müller-Lind", "2026-03-02 13:03:00"),
        ("51001", "Zoë Müller-Lind", "2026-03-02 21:07:00"),
        ("51002", "sobrien Sam O'Brien", "2026-03-03 00:04:00"),
        ("51003", "Ana - Lu Ruiz", "2026-03-02 23:21:00"),
        ("51004", "Nadia Noor", "2026-03-02 19:41:00"),
    ]
    assert not collection.unplaced


MEAN = "import utils\ndef mean(xs):\n    return 1\n"
FIXED = MEAN.replace("1", "2")


@pytest.mark.parametrize(
    ("second", "main", "files"),
    [
        ({"plots.py": "P = 1"}, MEAN, {"utils.py": b"K = 1", "plots.py": b"P = 1"}),
        ({"utils (1).py": "K = 2"}, MEAN, {"utils.py": b"K = 2"}),
        ({"hw1.py": FIXED}, FIXED, {"utils.py": b"K = 1"}),
        ({"fixed.py": FIXED}, FIXED, {"utils.py": b"K = 1"}),
    ],
)
def test_a_brightspace_upload_adds_to_the_earlier_ones(download, second, main, files):
    early, late = "1-8 - Ada L - 2 March 2026 0900", "1-8 - Ada L - 2 March 2026 21_30"
    first = {f"{early}/hw1.py": MEAN, f"{early}/utils.py": "K = 1"}

    _, last = download(first | {f"{late}/{name}": text for name, text in second.items()})

    assert (last.work.cells[0].source, last.work.files, last.work.flags) == (main, files, [])
    assert "earlier upload" in last.work.notes[0]


@pytest.mark.parametrize(
    ("first", "second"), [("src/utils.py", "utils.py"), ("data/k.txt", "k (1).txt")]
)
def test_a_file_that_is_sent_again_takes_its_place_in_an_earlier_folder(download, first, second):
    early, late = "1-8 - Ada L - 2 March 2026 0900", "1-8 - Ada L - 2 March 2026 2130"
    files = {f"{early}/hw1.py": MEAN, f"{early}/{first}": "K = 1", f"{late}/{second}": "K = 2"}

    _, last = download(files)

    assert last.work.files[first] == b"K = 2"


def test_a_blackboard_attempt_that_answers_nothing_adds_to_the_one_before(download):
    stem = "HW_bo_attempt_2026-03-01-10-0{}-00_".format

    _, last = download({stem(3) + "hw1.py": MEAN, stem(5) + "answers.pdf": "%PDF-"})

    assert (last.work.cells[0].source, list(last.work.files)) == (MEAN, ["answers.pdf"])


def test_a_later_attempt_with_no_file_does_not_make_the_work_late(download):
    stem = "HW_bo_attempt_2026-03-01-10-0{}-00".format

    [only] = download({stem(3) + "_hw1.py": MEAN, stem(5) + ".txt": "Did it arrive?"})

    assert only.sender.submitted_at.minute == 3


def test_a_blackboard_attempt_with_only_other_exercises_adds_to_the_one_before(download):
    stem = "HW_bo_attempt_2026-03-01-10-0{}-00_".format

    second = MEAN.replace("mean", "median")

    *_, last = download(
        {stem(3) + "hw1.py": MEAN, stem(4) + "a.pdf": "%PDF-", stem(5) + "part2.py": second}
    )

    assert "other work in hw1.py" in last.work.flags[-1]


def test_each_member_of_a_gradescope_group_gets_the_work(download):
    metadata = (INVENTED / "gradescope-submission_metadata.yml").read_text()
    code = "def mean(xs): ..."
    files = {
        "submission_metadata.yml": metadata,
        "submission_7001/a.py": code,
        "submission_9/a.py": code,
    }

    collection = download({f"assignment_5_export/{name}": text for name, text in files.items()})

    zoe, sam = collection
    assert (zoe.sender.student, sam.sender.student) == ("001001", "sobrien@example.edu")
    assert zoe.sender.submitted_at == datetime(2026, 3, 2, 21, 7, 45, 120000, tzinfo=UTC)
    assert zoe.work == sam.work
    assert zoe.sender.lms["group"] == sam.sender.lms["group"]
    assert ["submission_9" in each.entry for each in collection.unplaced] == [True]


@pytest.mark.parametrize("metadata", ["a: [", "- 1", "[" * 5000], ids=["cut", "list", "deep"])
def test_damaged_gradescope_metadata_is_named(download, metadata):
    with pytest.raises(GraderError, match=r"submission_metadata\.yml"):
        download({"submission_metadata.yml": metadata, "submission_1/a.py": "x = 1"})


def test_an_entry_that_the_lms_did_not_name_is_listed(download):
    collection = download(["ada_4101_90011_hw1.py", "bo_4102_90012_hw1.py", "emailed.py"])

    assert list(by_student(collection)) == ["4101", "4102"]
    assert ["emailed.py" in each.entry for each in collection.unplaced] == [True]


@pytest.mark.parametrize(
    "students",
    [
        ["ada_2026_01_hw1", "bo_2026_01_hw1"],
        ["smith_2026_10_hw1"],
        ["ada_1001_2026_hw1", "bo_1002_2026_hw1"],
        ["ada_1001_20260301_hw1", "bo_1002_20260302_hw1"],
        ["ada_1001_1_hw1", "bo_1002_1_hw1"],
        ["ada_229_4101_hw1", "bo_229_4102_hw1"],
        ["Ada_1001_90011_hw1", "Bo_1002_90012_hw1"],
        ["ada", "bo", "cy_4101_90011_hw1"],
        ["12-3 - Ada", "14-3 - Bo"],
        ["ada_attempt_2", "bo_attempt_1"],
    ],
    ids=lambda students: students[-1],
)
def test_an_ordinary_class_is_not_taken_for_a_download(download, students):
    assert list(by_student(download([f"{student}.py" for student in students]))) == students


def test_recognising_downloads_imports_nothing_heavy():
    check = (
        "import sys, grader.lms.downloads; print({'requests', 'pandas', 'numpy'} & {*sys.modules})"
    )

    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "set()\n"
