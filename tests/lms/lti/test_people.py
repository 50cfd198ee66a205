"""Finding an LMS's users on the roster."""

from types import SimpleNamespace

import pytest

from grader.gradebook.book import Gradebook
from grader.gradebook.forget import forget, known_students
from grader.gradebook.lti import STAFF, LtiRecords
from grader.lms.lti.members import LtiMember
from grader.lms.lti.people import follow_roster, place
from grader.lms.lti.vocabulary import ASSISTANT, INSTRUCTOR, LEARNER
from grader.records.grade import Enrolled
from grader.records.lti import LtiCourse

COURSE = LtiCourse("https://lms.example.edu", "client", "1", "2")
ROSTER = [Enrolled("ada", None, ("ada@example.edu",)), Enrolled("7"), Enrolled("ben")]


@pytest.fixture
def book(tmp_path):
    with Gradebook(tmp_path, create=True) as book:
        book.save_course(tmp_path, ROSTER)
        LtiRecords(book).save_course(COURSE)
        yield book


def user(number, username=None, email=None, sis=None):
    return LtiMember(str(number), ext_user_username=username, email=email, lis_person_sourcedid=sis)


def placed(book, *members):
    return {user: row.student for user, row in place(book, COURSE, members).students.items()}


@pytest.mark.parametrize(
    ("member", "student"),
    [
        (user(1, "ADA"), "ada"),
        (user(1, "a123", "Ada@Example.edu"), "ada"),
        (user(1, sis="007"), "7"),
        (user(7), None),  # The LMS's own number is not a student number.
        (user(1, email="ben@elsewhere.example"), None),
        (user(1, "ben", "ada@example.edu"), None),
    ],
)
def test_a_user_is_the_one_student_whom_their_ids_name(book, member, student):
    assert placed(book, member).get(member.user_id) == student


def test_taking_a_classmates_email_does_not_give_their_work(book):
    placed(book, user(1, email="ada@example.edu"))

    problems = place(book, COURSE, [user(2, "ada", "ada@example.edu")]).problems

    assert "another account" in problems["2"]
    assert placed(book, user(1, email="ada@example.edu")) == {"1": "ada"}


def test_of_two_accounts_with_an_equal_claim_neither_is_let_in(book):
    assert placed(book, user(1, "ada"), user(2, email="ada@example.edu")) == {}


def test_a_corrected_roster_moves_people_to_their_own_rows(book, tmp_path):
    people = user(1, sis="S1"), user(2, sis="S2")
    for adas, bens in ("S2", "S1"), ("S1", "S2"):
        book.save_course(tmp_path, [Enrolled("ada", None, (adas,)), Enrolled("ben", None, (bens,))])
        found = placed(book, *people)

    assert found == {"1": "ada", "2": "ben"}


def test_without_a_roster_file_the_lms_gives_the_roster(book, tmp_path):
    book.save_course(tmp_path, [])

    placed(book, user(1, "ada"), user(2, "$User.username", "ben@example.edu"), user(3))
    placed(book, user(1, "renamed"))
    assert [row.student for row in book.roster()] == ["ada", "ben@example.edu", "lti-3"]

    forget(book, {"ada"})
    assert "ada" not in known_students(book) and not book.listed_roster()


def test_only_roles_in_the_course_count():
    school = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#"
    student = LtiMember("1", [f"{school}Instructor", f"{school}Administrator", LEARNER])

    assert student.learns and not student.teaches
    assert not LtiMember("1", [f"{school}Student"]).learns
    assert LtiMember("1", [INSTRUCTOR, ASSISTANT]).assists


def test_a_teacher_who_launches_while_the_roster_is_fetched_stays_staff(book):
    def members(url):
        LtiRecords(book).save_members(COURSE.code, {"9": STAFF})
        return [LtiMember("9", [LEARNER])]

    assert follow_roster(book, COURSE, SimpleNamespace(members=members)) == []
    assert LtiRecords(book).members(COURSE.code) == {"9": STAFF}
