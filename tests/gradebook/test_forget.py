import pytest
from msgspec.structs import replace

from grader.errors import GraderError
from grader.feedback.saving_hints import save_hint
from grader.gradebook.edits import Comment, Subject
from grader.gradebook.forget import known_students, refuse_namesakes
from grader.records.grade import Enrolled
from grader.records.submission import Sender
from grader.reports.publish import publish
from tests.gradebook.invented import (
    OUTLINE,
    decide,
    grade_of,
    hand_in,
    mark_group,
    set_lateness,
    submission,
)
from tests.intake.builders import write


@pytest.mark.parametrize("typed", ["zelda", "Z123"])
def test_forgetting_leaves_no_trace_in_any_file(book, run_grader, typed):
    book.save_course(book.out, [Enrolled("z123", "Zelda Invented", ("zelda",)), Enrolled("bob")])
    set_lateness(book, deadline="2027-02-01 UTC", extensions={"zelda": "1 day"})
    hand_in(book, "zelda", code="zelda_secret = 1\n" * 2000, answer="Zelda's own words.")
    mark_group(book, "Q_WHY", "wrote Zelda's own words.", comment="Well put, Zelda.")
    for student in "zelda", "bob":
        hand_in(book, student, 0.5, code="shared = 1")
    mark_group(book, "mean", "sum", points=1)
    decide(book, Subject("comment", "zelda"), Comment("See me, Zelda."))
    publish(book, "hw")

    done = run_grader("forget", typed, "--out", book.out)

    assert "Forgot" in done.stdout, done.stderr
    assert "2 attempts" in done.stdout
    assert grade_of(book, "bob").score == 4
    assert book.work(grade_of(book, "bob").work).cells[0].source == "shared = 1"
    for path in filter(lambda path: path.is_file(), book.out.rglob("*")):
        assert b"zelda" not in path.name.encode() + path.read_bytes().lower(), path


def test_a_hint_goes_with_the_last_student_who_sent_its_code(book, run_grader, tmp_path):
    folder = tmp_path / "course/assignments/hw"
    write(folder.parents[1], {"config.yaml": "seed: 1", "assignments/hw/assignment.yaml": ""})
    book.save_course(folder.parents[1], [])
    for student, returned in ("zelda", 1), ("zelda", 2), ("bob", 2):
        work = hand_in(book, student, 0.5, code=f"def mean(xs):\n    return {returned}")
        save_hint(folder, "mean", work, book.work(work), work, f"Why {returned}?")

    done = run_grader("forget", "zelda", "--out", book.out)

    assert "Its hint was: Why 1?" in done.stdout, done.stderr
    assert ["return 2" in each.read_text() for each in (folder / "hints").iterdir()] == [True]


def test_a_student_who_has_left_the_roster_is_forgotten_under_every_id(book, run_grader, tmp_path):
    book.save_course(tmp_path, [Enrolled("leaver", "Lee", ("4102",)), Enrolled("cy")])
    book.add([submission("leaver"), submission("4102"), submission("cy")])
    book.save_course(tmp_path, [Enrolled("cy")])

    run_grader("forget", "leaver", "--out", book.out)

    assert known_students(book) == ["cy"]


def test_a_mistyped_id_forgets_nobody(book, run_grader):
    hand_in(book, "zelda")

    done = run_grader("forget", "zelad", "--out", book.out)

    assert (done.returncode, grade_of(book, "zelda").score) == (1, 6)
    assert 'Did you mean "zelda"?' in done.stderr


def in_two_assignments(book, first, second):
    book.save_outline(replace(OUTLINE, name="project"))
    for assignment, (name, lms) in {"hw": first, "project": second}.items():
        sender = Sender("1", name, lms={"lms": lms} if lms else {})
        book.add([replace(submission("1"), assignment=assignment, sender=sender)])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (("Zoë", "moodle"), ("Team A", "moodle")),
        (("Participant 1", "moodle"), ("Participant 1", "moodle")),
        (("Zoë", "moodle"), (None, None)),
        (("Zoë", "brightspace"), ("Sam", "canvas")),
    ],
)
def test_an_id_that_may_be_two_people_is_refused(book, first, second):
    in_two_assignments(book, first, second)

    with pytest.raises(GraderError, match=r"more than one person: .* in hw, .* in project"):
        refuse_namesakes(book, {"1"}, book.assignments())


def test_two_people_with_one_number_in_one_assignment_are_flagged_and_not_erased(book):
    for name in "Ada Ames", "Bob Best":
        book.add([replace(submission("1", name), sender=Sender("1", name, lms={"lms": "moodle"}))])

    assert any("Ada Ames and Bob Best" in each for each in grade_of(book, "1").reasons)
    with pytest.raises(GraderError, match="Ada Ames in hw, Bob Best in hw"):
        refuse_namesakes(book, {"1"}, book.assignments())


def test_an_id_of_two_people_is_forgotten_only_in_the_assignment_that_is_named(book, run_grader):
    in_two_assignments(book, ("Zoë", "moodle"), ("Team A", "moodle"))

    refused = run_grader("forget", "1", "--out", book.out)
    done = run_grader("forget", "1", "-a", "hw", "--out", book.out)

    assert (refused.returncode, done.returncode) == (1, 0)
    assert (list(book.attempts("hw")), list(book.attempts("project"))) == ([], ["1"])


def test_a_canvas_user_is_one_person_however_the_name_is_spelt(book, run_grader):
    in_two_assignments(book, ("mullerzoe", "canvas"), ("Zoë Müller", "canvas"))

    assert "2 attempts" in run_grader("forget", "1", "--out", book.out).stdout
