import csv
import io
from pathlib import Path

import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Override, Subject
from grader.records.grade import Enrolled
from grader.records.result import Outcome, Result
from grader.records.submission import Sender, Submission, Work
from tests.lms.classes import (
    INVENTED,
    MOODLE,
    OUTLINE,
    collected,
    penalise_lateness,
    plain,
    score,
    submitted,
    zipped,
)
from tests.lms.sheets import BLACKBOARD, BRIGHTSPACE, CANVAS, cells

WORKSHEET = (MOODLE / "worksheet.csv").read_text()


def saved_by_excel(text, delimiter, encoding):
    saved = io.StringIO()
    rows = [[cell.replace("20.00", "20") for cell in row] for row in csv.reader(io.StringIO(text))]
    csv.writer(saved, delimiter=delimiter).writerows([*rows, [""] * len(rows[0])])
    return saved.getvalue().replace("\ufeff", "").encode(encoding, errors="replace")


def test_the_moodle_capture_comes_back_with_new_grades_and_no_comments(book, export):
    score(book, collected(MOODLE / "submissions-folders.zip"), {"1": 87.5, "2": 100, "4": 0})
    before = (MOODLE / "worksheet-graded.csv").read_bytes()

    done = export("moodle", before)

    expected = before.replace(b"15.00", b"17.5").replace(b"13.00", b"0").replace(b"19.00", b"20")
    # The comments are left out, since uploading them would strip their formatting.
    uploaded, downloaded = (csv.reader(io.StringIO(e.decode())) for e in (done.sheet, expected))
    assert list(uploaded) == [row[:-1] for row in downloaded][:4]
    assert list(done.reports) == [
        f"feedback_{n}_assignsubmission_file_/feedback.html" for n in "142"
    ]
    assert "Zoë" in done.reports["feedback_1_assignsubmission_file_/feedback.html"]
    assert "Nadia Noor" in done.text
    assert "Zoë Müller-Lind (Participant 1): 15 -> 17.5" in done.text
    assert done.text.index("Upload grading worksheet") < done.text.index("feedback files in a zip")


@pytest.mark.parametrize(
    ("held", "is_listed"), [("B+", True), ("85%", True), ("Needs Grading", False)]
)
def test_a_replaced_grade_is_listed_even_if_it_is_not_in_points(book, export, held, is_listed):
    plain(book, {"z_muller": 50})

    done = export("blackboard", BLACKBOARD.replace("17.50", held).replace("HW_1", "HW1"))

    assert (done.exit_code, f"{held} -> 10" in done.text) == (0, is_listed)


@pytest.mark.parametrize(
    ("capture", "scores", "expected"),
    [
        ("blind", {"5": 50, "6": 60, "7": 70}, {5: "10", 6: "12", 7: "14"}),
        ("team", {"1": 50, "Default group": 75}, {12: "10", 9: "10"}),
    ],
)
def test_blind_and_group_captures_reach_the_right_rows(book, export, capture, scores, expected):
    score(book, collected(MOODLE / f"submissions-{capture}.zip"), scores)

    done = export("moodle", (MOODLE / f"worksheet-{capture}.csv").read_bytes())

    assert cells(done, "Identifier", "Grade") == {
        f"Participant {n}": g for n, g in expected.items()
    }
    assert {name.split("_")[1] for name in done.reports} == set(scores) - {"Default group"}
    assert ("Reveal the students' identities" in done.text) == (capture == "blind")


def test_ungrouped_work_goes_only_to_the_row_of_the_student_known_to_have_sent_it(book, export):
    lms = {"lms": "moodle", "group": "0", "team": "Default group", "email": "wchen@example.edu"}
    score(book, [submitted("Default group", **lms)], {"Default group": 75})

    done = export("moodle", (MOODLE / "worksheet-team.csv").read_bytes())

    assert cells(done, "Identifier", "Grade") == {"Participant 10": "15"}


def test_a_group_matches_although_moodle_mangles_its_name_in_the_download(book, export, tmp_path):
    download = zipped(tmp_path / "s.zip", ["Ramp;D 2_2_assignsubmission_file/hw1.py"])
    score(book, collected(download), {"2": 50})
    worksheet = (MOODLE / "worksheet-team.csv").read_text().replace("Team_Alpha 1", "R&D_2")

    grades = cells(export("moodle", worksheet), "Identifier", "Grade")

    assert grades == {"Participant 12": "10", "Participant 9": "10"}


def test_an_upload_does_not_grade_the_empty_attempt_of_a_reopened_submission(book, export):
    score(book, collected(MOODLE / "submissions-folders.zip"), {"1": 50, "2": 50})

    done = export("moodle", WORKSHEET.replace("Submitted for grading", "Reopened", 1))

    assert cells(done, "Identifier", "Grade") == {"Participant 2": "10"}


def test_an_old_moodles_copy_for_each_member_goes_back_to_that_member(book, export, tmp_path):
    folder = "Team Alpha 1-Sam Lee OBrien_9_assignsubmission_file_"
    score(book, collected(zipped(tmp_path / "old.zip", [f"{folder}/hw1.py"])), {"9": 50})

    done = export("moodle", (MOODLE / "worksheet-team.csv").read_bytes())

    assert cells(done, "Identifier", "Grade") == {"Participant 9": "10"}


def test_a_groups_number_is_never_taken_for_a_participants(book, export):
    score(book, collected(MOODLE / "submissions-team.zip"), {"1": 50})

    done = export("moodle", WORKSHEET)

    assert done.sheet is None
    assert "Use the worksheet of the assignment that you graded" in done.text


def test_a_moodle_draft_gets_no_grade(book, export):
    score(book, collected(MOODLE / "submissions-draft.zip"), {"16": 50})

    done = export("moodle", (MOODLE / "worksheet-draft-workflow.csv").read_bytes())

    assert (cells(done, "Identifier", "Grade"), done.reports) == ({}, {})
    assert "only a draft" in done.text


def test_a_translated_worksheet_gets_a_decimal_point_and_no_more_than_the_maximum(book, export):
    score(book, collected(MOODLE / "submissions-team.zip"), {"1": 62.5, "Default group": 110})
    rows = (MOODLE / "worksheet-team.csv").read_text().partition("\n")[2]
    rows = rows[: rows.index('"Participant 11"')]  # One student is left in no group.
    header = "ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Offen,Abgabe,Text,Datum,Notiz\n"
    german = header + rows.replace("Participant ", "Teilnehmer/in").replace("20.00", '"20,00"')

    done = export("moodle", german)

    assert list(cells(done, "ID", "Bewertung").values()) == ["12.5", "12.5", "20"]
    assert done.sheet.splitlines()[0].endswith(b",Datum")


@pytest.mark.parametrize(
    ("delimiter", "encoding"), [(",", "cp1252"), (";", "utf-8-sig"), ("\t", "utf-16")]
)
def test_a_file_saved_by_excel_keeps_its_dialect(book, export, delimiter, encoding):
    score(book, collected(MOODLE / "submissions-folders.zip"), {"1": 87.5, "2": 50})

    done = export("moodle", saved_by_excel(WORKSHEET, delimiter, encoding))

    rows = list(csv.reader(io.StringIO(done.sheet.decode(encoding)), delimiter=delimiter))
    assert [row[4] for row in rows] == ["Grade", "17.5", "10"]
    assert rows[1][1] == "Zoë Müller-Lind"
    assert done.sheet.decode(encoding).encode(encoding) == done.sheet


def test_canvas_gets_only_our_column_and_no_excusal_is_touched(book, export, tmp_path):
    names = ["zoe_4101_90011_hw1.py", "sam_4102_90020_hw1.py", "gone_4777_90030_hw1.py"]
    score(book, collected(zipped(tmp_path / "s.zip", names)), {"4101": 87.5, "4102": 50, "4777": 5})

    done = export("canvas", CANVAS)

    assert done.sheet.decode().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,HW1 (5501)",
        "    Points Possible,,,,,20.00",
        '"Müller-Lind, Zoë",4101,S1001,zmuller,ML101-A,17.5',
    ]
    for listed in "O'Brien, Sam (4102): excused", "4777 (gone): not listed", "Student, Test":
        assert listed in done.text


def test_canvas_keeps_semicolons_a_bom_and_decimal_commas(book, export):
    plain(book, {"zmuller": 62.5})
    before = (INVENTED / "canvas-import-semicolon-bom.csv").read_bytes()

    assert export("canvas", before).sheet == before.replace(b"17,50", b"12,5")


def test_the_gradebook_settles_which_number_in_a_canvas_name_is_the_id(book, export, tmp_path):
    score(book, collected(zipped(tmp_path / "s.zip", ["group_101_4101_90011_hw1.py"])), {"101": 50})

    assert cells(export("canvas", CANVAS), "ID", "HW1 (5501)") == {"4101": "10"}


def test_anonymous_canvas_work_is_sent_to_push(book, export, tmp_path):
    score(book, collected(zipped(tmp_path / "s.zip", ["anon_aB3x9_90050_a.py"])), {"anon_aB3x9": 5})

    assert "use `grader push`" in export("canvas", CANVAS).text


def test_a_title_that_canvas_would_drop_as_a_total_is_respelled(book, export):
    plain(book, {"4101": 50})

    done = export("canvas", CANVAS.replace("HW1", "Final Grade"), "--column", "final grade")

    assert cells(done, "ID", "Final-Grade (5501)") == {"4101": "10"}


def test_without_a_column_of_that_name_the_candidates_are_listed(book, export):
    plain(book, {"zmuller": 50, "sobrien": 50})
    gradebook = CANVAS.replace("HW1", "HW10")

    assert "--column:\n  HW10 (5501)\n  HW2 (part 1) (5502)" in export("canvas", gradebook).text
    done = export("canvas", gradebook, "--column", "HW2 (part 1)")
    assert cells(done, "ID", "HW2 (part 1) (5502)") == {"4101": "5"}
    assert "N/A" in done.text


@pytest.mark.parametrize(
    ("lms", "content", "folder"),
    [
        *(("canvas", CANVAS, folder) for folder in ("4101", "s1001", "ZMuller")),
        *(("moodle", WORKSHEET, f) for f in ("zmuller@example.edu", "zmuller", "Participant_1")),
        *(("blackboard", BLACKBOARD, folder) for folder in ("z_muller", "S1001")),
        *(("brightspace", BRIGHTSPACE, folder) for folder in ("zmuller", "001001")),
    ],
    ids=lambda value: value[:20],
)
def test_plain_folders_match_by_any_id_that_the_file_holds(book, export, lms, content, folder):
    plain(book, {folder: 61.5})

    last = export(lms, content).sheet.decode().splitlines()[-1]

    assert "Zoë" in last
    assert "12.3" in last


def test_the_class_decides_whether_numbers_are_sis_ids_or_canvas_ids(book, export):
    plain(book, {"2": 50, "3": 100})
    gradebook = (
        "Student,ID,SIS User ID,Section,HW1 (5)\nPoints Possible,,,,10\nA,1,2,S,\nB,2,3,S,\n"
    )

    assert cells(export("canvas", gradebook), "ID", "HW1 (5)") == {"1": "5", "2": "10"}


def test_two_grades_for_one_row_are_both_withheld(book, export):
    plain(book, {"zmuller": 50, "S1001": 60, "4999": 70})

    done = export("canvas", CANVAS)

    assert cells(done, "ID", "HW1 (5501)") == {"4999": "14"}
    assert "S1001 and zmuller: all match" in done.text


def test_zeros_that_excel_dropped_are_put_back(book, export):
    plain(book, {"001001": 50})

    done = export("brightspace", BRIGHTSPACE.replace("#00", ""))

    assert cells(done, "OrgDefinedId", "End-of-Line Indicator") == {"001001": "#"}


def test_an_id_that_excel_rounded_stops_the_export(book, export):
    plain(book, {"123456789012": 50, "4999": 50})

    done = export("canvas", CANVAS.replace("S1001", "1.23457E+11"))

    assert done.sheet is None
    assert 'line 4: a spreadsheet has rounded an id to "1.23457E+11"' in done.text


@pytest.mark.parametrize("maximum", ["0.00", "", "12-May"])
def test_a_maximum_that_is_no_number_stops_the_export(book, export, maximum):
    plain(book, {"4101": 50})

    assert "no clear maximum" in export("canvas", CANVAS.replace("20.00", maximum)).text


def test_blackboard_keeps_a_persons_comment_and_renews_its_own(book, export):
    plain(book, {"z_muller": 50})
    assert export("blackboard", BLACKBOARD).sheet.decode() == BLACKBOARD.replace("17.50", "10")
    ours = export("blackboard", BLACKBOARD.replace("See the report.", "")).sheet

    plain(book, {"z_muller": 75})

    assert cells(export("blackboard", ours), "Username", "Feedback to Learner") == {
        "z_muller": "Autograder: 75 of 100; mean 75 of 100 (automatic)"
    }


def test_brightspace_matches_by_name_only_where_it_is_unique(book, export, tmp_path):
    names = (INVENTED / "brightspace-zip-names.txt").read_text().splitlines()
    score(
        book, collected(zipped(tmp_path / "s.zip", names)), {"51001": 50, "51002": 60, "51004": 70}
    )

    done = export("brightspace", BRIGHTSPACE)

    assert done.sheet.decode().splitlines()[1:] == [
        "#001001,#zmuller,Müller-Lind,Zoë,10,#",
        "#001002,#sobrien,O'Brien,Sam,12,#",
    ]
    assert "could be Nadia Noor (nnoor) or Nadia Noor (nnoor2)" in done.text
    assert "51001-8800 - Zoë Müller-Lind - Mar 2, 2026 907 PM/feedback.html" in done.reports
    assert (
        "this file has none"
        in export("brightspace", (INVENTED / "brightspace-grades.csv").read_bytes()).text
    )

    book.save_course(tmp_path / "gone", [Enrolled("nnoor2", None, ("51004",))])
    assert b"#nnoor2,Noor,Nadia,14,#" in export("brightspace", BRIGHTSPACE).sheet


def test_brightspace_does_not_take_wei_li_for_li_wei(book, export, tmp_path):
    senders = {"1": "Zoë Müller-Lind", "2": "Sam O'Brien", "3": "Noor Nadia"}
    names = [f"{n}-8 - {name} - Mar 2, 2026 907 PM/hw1.py" for n, name in senders.items()]
    score(book, collected(zipped(tmp_path / "s.zip", names)), dict.fromkeys(senders, 50))
    one_nadia = "".join(each for each in BRIGHTSPACE.splitlines(True) if "nnoor2" not in each)

    done = export("brightspace", one_nadia)

    assert b"nnoor" not in done.sheet
    assert b"sobrien" in done.sheet
    assert "not listed there" in done.text


def test_pending_reviews_stop_the_export_and_a_null_score_never_leaves(book, export):
    score(book, [submitted("zmuller")], {"zmuller": 50}, flags=["It calls a banned library."])
    book.add([Submission("hw1", Sender("4999"), "x", Work(unreadable="It is a PDF."))])

    stopped = export("canvas", CANVAS)
    assert (stopped.exit_code, stopped.sheet) == (1, None)
    assert "pending for 2 students" in stopped.text

    done = export("canvas", CANVAS, "--unreviewed")
    assert cells(done, "ID", "HW1 (5501)") == {"4101": "10"}
    assert "no score. It is a PDF." in done.text


def test_a_stale_result_is_not_exported_even_unreviewed(book, export):
    plain(book, {"zmuller": 50})
    book.save_outline(replace(OUTLINE, items=[replace(OUTLINE.items[0], fingerprint="m2")]))

    done = export("canvas", CANVAS, "--unreviewed")

    assert cells(done, "ID", "HW1 (5501)") == {}
    assert "Run `grader grade` again" in done.text


def test_the_instructors_file_is_never_overwritten(book, export, command):
    plain(book, {"zmuller": 50})
    before = export("canvas", CANVAS).sheet
    plain(book, {"zmuller": 75})

    done = command(
        "export", "canvas", "-a", "hw1", "--gradebook", "up/hw1-canvas-grades.csv", "--to", "up"
    )

    assert "Choose another --to" in done.text
    assert Path("up/hw1-canvas-grades.csv").read_bytes() == before


def test_another_lmss_file_is_named_as_such(book, export):
    assert "not a Moodle gradebook" in export("moodle", BRIGHTSPACE).text
    assert "not a Canvas gradebook" in export("canvas", WORKSHEET).text


def test_a_score_that_staff_gave_to_a_student_who_sent_nothing_is_exported(book, export, tmp_path):
    book.save_course(tmp_path / "gone", [Enrolled("zmuller"), Enrolled("nnoor")])
    penalise_lateness(book)
    oral = Override(50, 100, "Oral exam", None)
    book.edits("hw1").add(Subject("override", "zmuller"), oral, who="Tess", why="", seen=0)

    done = export("brightspace", BRIGHTSPACE)

    assert done.sheet.decode().splitlines()[1:] == ["#001001,#zmuller,Müller-Lind,Zoë,10,#"]
    assert "without a time" not in done.text


def test_a_repaired_file_goes_to_the_account_that_the_download_named(book, export):
    broken = submitted("7", name="Zoë", lms="moodle", number="7")
    book.add([replace(broken, work=Work(unreadable="It is cut off."))])
    plain(book, {"7": 80})

    done = export(
        "moodle",
        "Identifier,Full name,ID number,Grade,Maximum Grade\n"
        "Participant 7,Zoë,1001,,100\nParticipant 8,Sam,7,,100\n",
    )

    assert cells(done, "Full name", "Grade") == {"Zoë": "80"}


def test_an_overridden_total_does_not_wait_for_marks_that_cannot_move_it(book, export):
    book.save_outline(replace(OUTLINE, items=[replace(OUTLINE.items[0], kind="written")]))
    [work] = book.add([submitted("zmuller")])
    result = Result([Outcome("mean", "manual", 0.0)], {"mean": "m1"}, "landlock")
    book.save_results("hw1", [(work, result)])
    assert "not marked yet" in export("canvas", CANVAS).text
    oral = Override(50, 100, "Oral exam", work)
    book.edits("hw1").add(Subject("override", "zmuller"), oral, who="Tess", why="", seen=0)

    done = export("canvas", CANVAS)

    assert cells(done, "ID", "HW1 (5501)") == {"4101": "10"}
    assert "count 0" not in done.text
