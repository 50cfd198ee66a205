import pytest

from grader.gradebook.edits import Comment, Subject
from grader.records.grade import Enrolled
from grader.reports.publish import publish
from tests.gradebook.invented import decide, grade_of, hand_in, mark_group, set_lateness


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


def test_a_mistyped_id_forgets_nobody(book, run_grader):
    hand_in(book, "zelda")

    done = run_grader("forget", "zelad", "--out", book.out)

    assert (done.returncode, grade_of(book, "zelda").score) == (1, 6)
    assert 'Did you mean "zelda"?' in done.stderr
