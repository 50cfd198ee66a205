"""Who sent what, for which assignment."""

import os
import struct
import unicodedata
import zipfile
import zlib
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.errors import GraderError
from grader.intake.collect import collect
from grader.intake.ids import MAX_ID_BYTES, student_id
from grader.intake.recogniser import Delivery, Recognised, Unplaced
from grader.records.submission import Sender
from tests.intake.builders import (
    NAMES,
    TEMPLATE,
    TREE,
    WORKED,
    collected,
    notebook,
    write,
    zipped,
)

CLASS = {"ada.py": WORKED, "bob/hw.py": WORKED}


def who(collection):
    found = [f"{each.assignment}/{each.sender.student}" for each in collection]
    assert len(found) == len(collection)
    return found


def under(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def test_each_entry_is_a_student_and_the_rest_is_listed(pack):
    files = {
        **CLASS,
        "ada.md": "Q_WHY: so.",
        "c.d.ipynb": notebook(WORKED),
        "eve.zip": zipped({"hw/knn.py": WORKED}),
        "fay.pdf": "%PDF-",
        "gus/": "",
        "李雷.ipynb.txt": notebook(WORKED),
        **dict.fromkeys(["README.md", "roster.csv", ".DS_Store", "venv/pyvenv.cfg"], ""),
    }

    collection = collected(pack(files))

    works = {each.sender.student: each.work for each in collection}
    assert list(works) == ["ada", "bob", "c.d", "eve", "fay", "gus", "李雷"]
    assert [student for student, work in works.items() if work.unreadable] == ["fay", "gus"]
    assert list(works["ada"].files) == ["ada.md"]
    assert [each.entry for each in collection.unplaced] == ["README.md", "roster.csv"]
    assert not collection.notices


@pytest.mark.parametrize("wrapper", ["subs", "submissions", "knn", "download/hw2-knn"])
def test_wrappers_around_a_class_are_removed(pack, wrapper):
    assert who(collected(pack(under(wrapper, CLASS)))) == ["knn/ada", "knn/bob"]


@pytest.mark.parametrize(
    "files",
    [
        {"ada/knn.py": WORKED, "ada/utils.py": ""},
        {"ada/hw1.py": WORKED},
        {"ada/knn/knn.py": WORKED},
        {"ada.zip": zipped({"first.py": WORKED, "second.py": WORKED})},
        {"ada/knn.py": WORKED, **{f"ada/plot{n}.py": "" for n in range(40)}},
    ],
    ids=range(5),
)
def test_a_class_of_one_is_no_wrapper(pack, files):
    assert who(collected(pack(files))) == ["knn/ada"]


@pytest.mark.parametrize("wrapper", ["", "ml101/"])
def test_assignments_come_from_their_folders(pack, wrapper):
    files = {**under("knn", CLASS), "ID3.zip": zipped({"ada.py": ""}), "hw9/ada.py": ""}
    path = pack({wrapper + name: content for name, content in files.items()})

    everything = collected(path)

    assert who(everything) == ["id3/ada", "knn/ada", "knn/bob"]
    assert everything.assignments == ["id3", "knn"]
    assert [each.entry for each in everything.unplaced] == [f"{wrapper}hw9/"]
    assert who(collected(path, "id3")) == ["id3/ada"]


def test_a_student_who_is_named_like_an_assignment_is_a_student(pack):
    files = {**CLASS, "id3/one.py": WORKED, "id3/two.py": ""}

    assert who(collected(pack(files, "knn"))) == ["knn/ada", "knn/bob", "knn/id3"]


@pytest.mark.parametrize(
    "files",
    [
        {"knn.py": WORKED, "utils.py": ""},
        {"knn (1).ipynb": notebook(WORKED), "knn.py": TEMPLATE, "voronoi.py": "", "a.png": ""},
        {"knn.py": "from distances import *", "distances.py": WORKED},
        {"hw1.ipynb": notebook("import mycode"), "mycode.py": WORKED},
        {"lovelace.py": "import utils\n" + WORKED, "utils.py": ""},
        {"knn/knn.py": WORKED, "knn/test_knn.py": "", "knn/knn_checks/cases.py": ""},
        {"knn.py": WORKED, "knn_old.py": WORKED, "knn_v2.ipynb": notebook(WORKED)},
        {"tiny/__init__.py": "", "tiny/layers.py": WORKED, "tests/test_layers.py": ""},
    ],
    ids=range(8),
)
def test_one_students_files_are_not_taken_for_a_class(pack, files):
    collection = collected(pack(files, "ada"))

    assert who(collection) == ["knn/ada"]
    assert "one student" in collection.notices[0]


@pytest.mark.parametrize("path", ["ada.zip", "knn/ada"])
def test_a_lone_file_with_nobodys_name_belongs_to_its_zip_or_folder(tmp_path, path):
    write(tmp_path, {"ada.zip": zipped({"hw1.py": WORKED}), "knn/ada/solution.py": WORKED})

    assert who(collected(tmp_path / path)) == ["knn/ada"]


def section(*students, file="{}.py"):
    return {file.format(student): WORKED for student in students}


@pytest.mark.parametrize("file", ["{}.py", "{}/knn.py"])
@pytest.mark.parametrize("students", [["ada", "bob", "cy", "dee"], [f"s{n}" for n in range(12)]])
def test_folders_of_students_are_one_class(pack, students, file):
    tuesday, thursday = section(*students[::2], file=file), section(*students[1::2], file=file)
    files = {**under("tuesday", tuesday), "thursday.zip": zipped(thursday), "README.md": ""}

    collection = collected(pack(files))

    assert who(collection) == [f"knn/{student}" for student in sorted(students)]
    assert collection.notices == ["Taken as folders of students: tuesday/, thursday.zip."]


def test_folders_that_mostly_hold_the_same_names_are_students(pack):
    starter = section("lab", "costs", "helpers")
    files = {**under("ada", starter), **under("bob", {**starter, **section("more")})}

    assert who(collected(pack(files))) == ["knn/ada", "knn/bob"]


def test_sections_whose_groups_have_the_same_names_are_refused(pack):
    groups = section(*range(6), file="group{}/knn.py")

    with pytest.raises(GraderError, match='both map to the student id "group0"'):
        collected(pack({**under("tue", groups), **under("thu", groups)}))


def test_sections_may_lie_two_deep(pack):
    ids = [f"{site}{day}{name}" for site in "ns" for day in "tw" for name in "abcde"]
    files = {f"{each[0]}_campus/{each[1]}_day/{each}.py": WORKED for each in ids}

    assert who(collected(pack(files))) == [f"knn/{each}" for each in ids]


@pytest.mark.parametrize(("folder", "roster"), [("late", []), ("online", ["ada", "bob", "dee"])])
def test_a_lone_student_in_a_folder_that_names_nobody_keeps_their_id(pack, folder, roster):
    collection = collected(pack({**CLASS, f"{folder}/dee/knn.py": WORKED}), roster=roster)

    assert who(collection) == ["knn/ada", "knn/bob", "knn/dee"]


def test_what_may_be_a_section_of_one_is_flagged(pack):
    files = {**under("tue", section(*"abcde")), **under("thu", section(*"fghij"))}

    found = collected(pack({**files, "online/zed/knn.py": WORKED}))

    assert [each.sender.student for each in found if each.work.flags] == ["online"]


def test_a_folder_among_students_is_a_class_if_large_and_flagged_if_in_doubt(pack):
    late = {**section(*"pqrst"), "knn.py": TEMPLATE}
    drafts = section(*range(6), file="try{}.py")

    found = list(collected(pack({**CLASS, **under("late", late), **under("cy", drafts)})))

    assert [each.sender.student for each in found] == ["ada", "bob", "cy", "knn", *"pqrst"]
    assert [each.sender.student for each in found if each.work.flags] == ["cy"]


@pytest.mark.parametrize(
    ("ada", "bob"),
    [
        (["old/hw.py", "new/hw.py"], ["old/hw.py", "new/hw.py"]),
        (["hw.py", "hw (2).py", "hw_final.py"], ["work.py", "Copy of work.py"]),
        (["knn.py", *(f"{letter}.py" for letter in "pqrst")], ["knn.py", "other.py"]),
    ],
)
def test_students_who_keep_several_versions_stay_students(pack, ada, bob):
    files = under("ada", dict.fromkeys(ada, WORKED)) | under("bob", dict.fromkeys(bob, WORKED))

    assert who(collected(pack(files))) == ["knn/ada", "knn/bob"]


@pytest.mark.parametrize("student", ["knn-ada", "knn-s1"])
def test_folders_that_mention_the_assignment_are_students(pack, student):
    files = {f"{student}/knn.py": WORKED, "knn-s2/knn.py": WORKED}

    assert who(collected(pack(files))) == [f"knn/{student}", "knn/knn-s2"]


@pytest.mark.parametrize("encoding", ["cp850", "utf-8"])
def test_ids_in_a_zip_from_windows_or_macos_keep_their_letters(tmp_path, encoding):
    name = "søren müller".encode(encoding)
    archive = zipped({"X" * len(name) + "/knn.py": WORKED, "ada.py": WORKED})
    write(tmp_path, {"all.zip": archive.replace(b"X" * len(name), name)})

    collection = collected(tmp_path / "all.zip")

    assert who(collection) == ["knn/ada", "knn/søren müller"]
    assert bool(collection.notices) == (encoding == "cp850")


@pytest.mark.parametrize(
    ("student", "encoding"),
    [("søren", "cp1252"), ("müller", "cp437"), ("иван", "cp866"), ("表田", "shift_jis")],
)
def test_the_roster_tells_the_code_page_of_an_id(tmp_path, student, encoding):
    name = student.encode(encoding)
    archive = zipped({"X" * len(name) + "/knn.py": WORKED, "ada.py": WORKED})
    write(tmp_path, {"all.zip": archive.replace(b"X" * len(name), name)})

    collection = collected(tmp_path / "all.zip", roster=["ada", student])

    assert who(collection) == ["knn/ada", f"knn/{student}"]
    assert collection.notices == []


def test_a_name_that_a_zip_also_gives_in_unicode_is_read_from_there(tmp_path):
    member = zipfile.ZipInfo("____.py")
    field = struct.pack("<BI", 1, zlib.crc32(b"____.py")) + "иван.py".encode()
    member.extra = struct.pack("<HH", 0x7075, len(field)) + field
    write(tmp_path, {"all.zip": zipped({member: WORKED, "ada.py": WORKED})})

    assert who(collected(tmp_path / "all.zip")) == ["knn/ada", "knn/иван"]


def test_a_stray_template_does_not_make_a_class_one_student(pack):
    collection = collected(pack({**CLASS, "knn.py": TEMPLATE}))

    assert who(collection) == ["knn/ada", "knn/bob", "knn/knn"]
    assert "knn.py" in collection.notices[0]


def test_importing_a_classmate_does_not_bring_in_their_work(pack):
    submissions = list(collected(pack({"ada.py": WORKED, "eve.py": "from ada import *"})))

    assert [each.work.files for each in submissions] == [{}, {}]


@pytest.mark.parametrize(
    ("path", "expected"),
    [("ada.py", "knn/ada"), ("id3/ada.py", "id3/ada"), ("id3/ada/hw1.py", "id3/ada")],
)
def test_a_single_file_is_one_student(tmp_path, path, expected):
    collection = collected(write(tmp_path, {path: WORKED}) / path)

    assert who(collection) == [expected]
    assert next(iter(collection)).origin == str(tmp_path / path)


def test_the_working_folder_is_named_as_any_other(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "id3", CLASS))

    assert who(collected(Path())) == ["id3/ada", "id3/bob"]
    assert who(collected(Path("ada.py"))) == ["id3/ada"]


def test_the_output_folder_is_no_student(tmp_path):
    write(tmp_path, {**CLASS, "out/knn/grades.csv": ""})

    assert who(collected(tmp_path, ignore=[tmp_path / "out"])) == ["knn/ada", "knn/bob"]


@pytest.mark.parametrize(
    ("name", "files", "chosen"),
    [
        ("knn", CLASS, None),
        ("subs", CLASS, "knn"),
        ("subs", {"a/knn.py": "", "b/knn.py": ""}, None),
    ],
)
def test_no_other_assignment_is_loaded_where_a_name_tells(pack, name, files, chosen):
    names = dict.fromkeys(NAMES, pytest.fail) | {"knn": NAMES["knn"].copy}
    collection = collect(pack(files, name), names, chosen, [])

    assert {each.assignment for each in collection} == {"knn"}


def test_bad_or_misplaced_files_follow_the_class(pack):
    files = {**CLASS, "cy.py": WORKED, "dee.ipynb": "{", "eve.py": "", "fay.py": TREE}

    submissions = list(collected(pack(files)))

    assert {each.assignment for each in submissions} == {"knn"}
    assert [each.sender.student for each in submissions if each.work.flags] == ["fay"]
    assert "looks like id3" in submissions[-1].work.flags[0]


def test_a_mixed_folder_is_sorted_by_what_each_file_defines(pack):
    collection = collected(pack({**CLASS, "cy.py": TREE, "dee.py": ""}))

    assert who(collection) == ["id3/cy", "knn/ada", "knn/bob", "knn/dee"]
    assert "unclear" in list(collection)[-1].work.flags[0]


@pytest.mark.parametrize(
    ("files", "chosen", "message"),
    [
        ({"ada.py": WORKED + TREE + "id3 = 1"}, None, "fits each of id3, knn. Name it with -a"),
        ({"ada.py": "x = 1"}, None, "cannot tell which assignment"),
        (CLASS, "kn", 'Did you mean "knn"'),
        (under("knn", CLASS), "id3", "no submissions for id3"),
        ({"README.md": ""}, "knn", "README.md"),
        ({"ada.py": "", "ada.ipynb": ""}, "knn", "ada.ipynb and ada.py both map to"),
        ({"ada/a.py": "", "Ada.zip": ""}, "knn", "both map to"),
        ({"zo\u00eb/a.py": "", "zoe\u0308/b.py": ""}, "knn", "both map to"),
        ({"ab?.py": "", "ab*.py": ""}, "knn", "both map to"),
    ],
)
def test_the_instructors_errors_stop_the_run_before_anything_is_read(pack, files, chosen, message):
    with pytest.raises(GraderError, match=message):
        collected(pack(files), chosen)


def test_a_damaged_class_zip_is_named(tmp_path):
    with pytest.raises(GraderError, match=r"all\.zip is cut off"):
        collected(write(tmp_path, {"all.zip": zipped(CLASS)[:-9]}) / "all.zip")


def test_a_climbing_path_in_a_class_zip_costs_only_its_student(tmp_path):
    write(tmp_path, {"knn.zip": zipped({**CLASS, "bob/../ada.py": "", "../x.py": ""})})

    collection = collected(tmp_path / "knn.zip")

    ada, bob = collection
    assert ada.work.cells[0].source == WORKED
    assert "climbs out" in bob.work.unreadable
    assert [each.entry for each in collection.unplaced] == ["../x.py"]


def test_files_are_read_only_when_their_turn_comes(tmp_path):
    submissions = iter(collected(write(tmp_path, CLASS), "knn"))
    next(submissions)
    (tmp_path / "bob/hw.py").unlink()

    assert "hw.py cannot be opened" in next(submissions).work.unreadable


def test_a_name_that_is_not_utf8_still_gives_an_id(tmp_path):
    write(tmp_path, {os.fsdecode(b"zo\xeb.py"): WORKED, os.fsdecode(b"zo\xe9.py"): WORKED})

    assert who(collected(tmp_path)) == ["knn/zo%E9", "knn/zo%EB"]


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=200) | st.sampled_from(["..", "NUL", "a/b", " ", "李" * 200]))
def test_any_id_is_one_short_file_name(text):
    safe = student_id(text)

    assert Path(safe).name == safe
    assert not safe.startswith(".") and "\0" not in safe and safe != "NUL"
    assert 0 < len(safe.encode()) <= MAX_ID_BYTES
    assert unicodedata.is_normalized("NFC", safe)


def test_long_ids_stay_apart():
    assert student_id("李" * 200 + "a") != student_id("李" * 200 + "b")


def by_manifest(download):
    """Recognise a download whose manifest has lines of `member student hour zone name`."""
    if (manifest := download.read("manifest", 1000)) is None:
        return None
    deliveries = []
    for member, student, hour, zone, name in map(str.split, manifest.decode().splitlines()):
        sent = datetime(2026, 3, 2, int(hour), tzinfo=timezone(timedelta(hours=int(zone))))
        deliveries.append(Delivery(Sender(student, submitted_at=sent), {member: name}, ["Late."]))
    return Recognised(deliveries, [Unplaced("manifest", "It is no submission.")])


def test_deliveries_are_attempts_in_order_of_time_and_may_be_shared(pack):
    manifest = "1 ada 9 0 ../knn.py\n2 ada 10 5 hw.zip\n1 b/b 9 0 knn.py"
    files = {"manifest": manifest, "1": WORKED, "2": zipped({"first.py": TEMPLATE})}

    collection = collected(pack(under("Export 7", files)), recognisers=[by_manifest])

    first, second, partner = collection
    assert who(collection) == ["knn/ada", "knn/ada", "knn/b_b"]
    assert (first.work.main, second.work.main, second.work.files) == ("first.py", "knn.py", {})
    assert second.sender.submitted_at == datetime(2026, 3, 2, 9, tzinfo=UTC)
    assert partner.work == second.work
    assert partner.work.flags == ["Late."]
    assert [each.entry for each in collection.unplaced] == ["Export 7/manifest"]


def test_two_lms_ids_that_differ_only_by_case_are_an_error(pack):
    files = {"manifest": "1 aB3 9 0 a.py\n2 Ab3 9 0 a.py", "1": "", "2": ""}

    with pytest.raises(GraderError, match="both map to"):
        collected(pack(files), "knn", [by_manifest])


def test_a_folder_among_students_files_is_pointed_out(pack):
    files = {"ada.py": WORKED, "bob.py": WORKED, "cy.py": WORKED}

    collection = collected(pack(files | {"extra/dee.py": WORKED, "eve/knn.py": WORKED}))

    assert any("their folders: extra/dee.py. " in each for each in collection.notices)
