import csv
import json

from msgspec.structs import replace

from grader.gradebook.edits import Mark, Subject
from grader.records.grade import Enrolled
from grader.records.lateness import Lateness
from grader.records.result import FailedCall, Outcome
from grader.reports.document import json_document
from grader.reports.publish import publish
from tests.gradebook.invented import decide, mark_group
from tests.reports.invented import OUTLINE, hand_in, words, wrong


def rows(book):
    with (book.out / "hw" / "grades.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_csv_has_a_row_for_each_student_and_a_column_for_each_exercise(book):
    hand_in(book, "007", replace(wrong("mean"), credit=1 / 3), name='Zoë "Z", Jr')
    hand_in(book, "1e3", unreadable="It is a PDF.")

    publish(book, "hw")

    graded, unreadable = rows(book)
    assert list(graded)[:3] == ["student", "score", "max_score"]
    assert list(graded.values())[:4] == ["007", "12.33", "20", 'Zoë "Z", Jr']
    assert [graded[item.name] for item in OUTLINE.items] == ["2", "1.33", "6", "3", ""]
    assert list(unreadable.values())[:6] == ["1e3", "", "20", "", "unreadable", "True"]
    assert unreadable["mean"] == ""


def test_no_cell_is_a_formula(book):
    for number, name in enumerate(["=1+1", "+1", "-1", "@SUM(1)", "\t=1", "\r=1"]):
        hand_in(book, f"={number}", name=name)

    publish(book, "hw")

    assert [row["student"][0] + row["name"][0] for row in rows(book)] == ["''"] * 6


def test_an_exercise_named_score_does_not_hide_the_score(book):
    book.save_outline(replace(OUTLINE, items=[replace(OUTLINE.items[0], name="score")]))
    hand_in(book, "ada", unreadable="Empty.")

    publish(book, "hw")

    assert {"score", "score (exercise)"} <= rows(book)[0].keys()


def test_the_json_document_keeps_the_fixed_interface(book):
    hand_in(book, "ada", wrong("total", mistake="skips_one"))
    hand_in(book, "bob", unreadable="It is a PDF.")

    document = json_document(publish(book, "hw"), lambda grade: grade.student == "ada")

    ada, bob = json.loads(document)["results"]
    keys = "assignment", "student", "score", "max_score", "needs_review", "cached"
    assert [ada[key] for key in keys] == ["hw", "ada", 13, 20, False, True]
    assert [bob[key] for key in keys] == ["hw", "bob", None, 20, True, False]
    keys = "name", "score", "max_score", "status", "mistake", "message"
    expected = ["total", 0, 2, "failed", "skips_one", "total is off."]
    assert [ada["exercises"][0][key] for key in keys] == expected


def test_the_class_page_says_what_to_reteach(book):
    for student in "abc":
        hand_in(book, student, wrong("spread", "x", "no_root"))
    hand_in(book, "d", wrong("total"), Outcome("mean", "missing"))

    publish(book, "hw")

    text = words(book, "index")
    assert "What to reteach spread 3 of 4 got it wrong." in text
    assert "3 students: A hint about no_root." in text
    assert "spread 25% 3" in text


def test_students_are_grouped_by_behaviour_where_no_mistake_is_named(book):
    call = FailedCall("mean([1])", "7", "1")
    for student, behaviour in {"ada": "x", "bob": "y", "cy": "x"}.items():
        hand_in(book, student, wrong("mean", behaviour, counterexample=call))

    publish(book, "hw")

    text = words(book, "index")
    assert "2 students on mean · no known mistake ada, cy mean is off." in text
    assert "mean([1])" in text


def test_the_class_page_lists_who_needs_a_person(book, tmp_path):
    book.save_course(tmp_path, [Enrolled("cy")])
    hand_in(book, "ada", unreadable="It is a PDF.")
    hand_in(book, "bob", flags=["Lost points to torch."], missing_libraries=["torch"])

    publish(book, "hw")

    text = words(book, "index")
    assert "adaIt is a PDF. bobLost points to torch." in text
    assert "1 student lost points because torch is not installed" in text
    assert "Did not submit cy" in text
    assert "median 15 of 20" in text


def test_an_empty_class_has_its_files(book):
    publish(book, "hw")

    assert rows(book) == []
    assert "0 of 0 students graded" in words(book, "index")


def test_a_misunderstood_question_is_shown_with_its_commonest_answer(book):
    hand_in(book, "ada", wrong("Q_KIND", answer="'c'", withheld=["Kinds have no order."]))

    publish(book, "hw")

    assert "1 student: 'c'. Kinds have no order." in words(book, "index")


def test_what_to_reteach_is_ranked_by_how_many_got_it_wrong(book):
    for student in "ab":
        hand_in(book, student, wrong("spread"))
    hand_in(book, "c", wrong("total"))
    for student in "defg":
        hand_in(book, student, Outcome("total", "missing"))

    publish(book, "hw")

    assert "What to reteach spread 2 of 7" in words(book, "index")


def test_rates_and_statuses_follow_marks_and_excusals(book):
    book.save_outline(replace(OUTLINE, lateness=Lateness(excused=["cy"])))
    hand_in(book, "ada", wrong("mean", "accepted"))
    hand_in(book, "bob")
    hand_in(book, "cy", wrong("total"))
    mark_group(book, "mean", "accepted", points=4)
    decide(book, Subject("exception", "bob", "spread"), Mark(points=-1))

    ada, bob, _ = json.loads(json_document(publish(book, "hw"), lambda _: False))["results"]

    text = words(book, "index")
    assert "2 of 3 students graded. 1 excused." in text
    assert "total 100% mean 100% spread 50% 1" in text
    assert (ada["exercises"][1]["status"], bob["exercises"][2]["status"]) == ("passed", "failed")
    assert rows(book)[2]["Q_WHY"] == ""
