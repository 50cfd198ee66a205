import pytest

from grader.errors import GraderError
from grader.policy.grades import class_grades
from grader.policy.roster import read_roster
from tests.gradebook.invented import grade_of, hand_in


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_bytes(text.encode(encoding))
        return read_roster(tmp_path / "roster.csv")

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("student,name\nzoe,Zoé Invented\n007,James Madeup\n", "utf-8"),
        ("Class list\n\nID;Full Name\r\nzoe;Zoé Invented\r\n;\r\n007;James Madeup", "cp1252"),
        ("Surname\tFirst name\tUsername\nInvented\tZoé\t#zoe\nMadeup\tJames\t#007\n", "utf-16"),
        ("Student,ID\n  Points Possible,\nZoé Invented,zoe\nJames Madeup,007\n", "utf-8-sig"),
        ("Name,E-mail\nZoé Invented,zoe@example.edu\nJames Madeup,007@example.edu\n", "utf-8"),
    ],
)
def test_a_roster_gives_names_and_shows_who_did_not_submit(book, read, text, encoding):
    book.save_course(book.out, read(text, encoding))
    hand_in(book, "Zoe")

    grades = class_grades(book, "hw")
    assert {grade.sender.name: grade.state for grade in grades} == {
        "Zoé Invented": "graded",
        "James Madeup": "absent",
    }


def test_an_id_that_two_students_share_matches_neither(book, read):
    book.save_course(book.out, read("id,name,email\n1,A,sam@a.example\n2,B,sam@b.example\n"))
    hand_in(book, "sam")

    names = {grade.student: grade.sender.name for grade in class_grades(book, "hw")}
    assert names == {"1": "A", "2": "B", "sam": None}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("ada,Ada Invented\nbob,Bob Madeup\n", "line 1: no column of ids"),
        ("id,name\nada,Ada Invented\nADA,Ada Other\n", "line 3: a second student"),
        ("id,name\n,Ada Invented\n", "line 2: .* has no id"),
        ("id,name\n1.23457E+11,Ada Invented\n", "line 2: .* spreadsheet"),
    ],
)
def test_an_unclear_roster_is_refused(read, text, complaint):
    with pytest.raises(GraderError, match=rf"roster\.csv, {complaint}"):
        read(text)


@pytest.mark.parametrize("second", ["1001", "ADA"])
def test_work_under_two_ids_of_one_student_gives_one_grade(book, read, second):
    book.save_course(book.out, read("id,name,email\n1001,Ada Invented,ada@example.edu\n"))
    hand_in(book, "ada", 0.5)
    hand_in(book, second)

    [grade] = class_grades(book, "hw")
    assert (grade.student, grade.score, grade.attempt, grade.attempts) == (second, 6, 2, 2)
    assert f"ada, {second}" in grade.reasons[0]
    assert grade_of(book, "ada") == grade
