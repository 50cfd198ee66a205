"""Which attempt counts when files are repaired, read anew or sent without a time."""

from datetime import UTC, datetime

import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Override, Subject
from grader.policy import history
from grader.records.submission import Sender
from tests.gradebook.invented import decide, grade_of, result, set_lateness, submission

ON_TIME, LATE = datetime(2027, 2, 1, tzinfo=UTC), datetime(2027, 2, 5, tzinfo=UTC)


def send(book, code, origin, *, sender=None, digest="", **work):
    sent = replace(submission("ada", code, origin=origin, **work), sent_files=digest)
    [work] = book.add([replace(sent, sender=sender or sent.sender)])
    book.save_results("hw", [(work, result())])
    return work


def counted(book):
    grade = grade_of(book, "ada")
    return book.work(grade.work).cells[0].source, grade.reasons


def canvas(upload, *, late=False, at=None):
    lms = {"lms": "canvas", "attachment": str(upload)}
    return Sender("ada", submitted_at=at, lms=lms, marked_late=late)


@pytest.mark.parametrize("time", [None, ON_TIME])
@pytest.mark.parametrize(
    ("code", "again", "expected"),
    [
        ("another of its files", {"digest": "same"}, ("late", [])),
        ("old", {"digest": "more", "files": {"note.txt": b"See email."}}, ("late", [])),
        ("edited", {"digest": "other"}, ("edited", [history.CHANGED_IN_PLACE])),
    ],
    ids=["read anew", "with a note", "edited"],
)
def test_an_old_download_never_undoes_a_late_file_unnoticed(book, time, code, again, expected):
    sender = Sender("ada", submitted_at=time)
    send(book, "old", "class/ada", sender=sender, digest="same")
    send(book, "late", "late/ada.py", digest="late")

    send(book, code, "class/ada", sender=sender, **again)

    assert counted(book) == expected


def test_an_override_stands_when_less_is_kept_of_the_same_files(book):
    work = send(book, "code", "ada", digest="same", files={"test_lab.py": b""})
    decide(book, Subject("override", "ada"), Override(7, 10, "Ill", work))

    send(book, "code", "ada", digest="same")

    assert (grade_of(book, "ada").attempts, counted(book)) == (1, ("code", []))


@pytest.mark.parametrize("time", [None, ON_TIME])
@pytest.mark.parametrize("extensions", [{}, {"ada": "2 days"}])
def test_an_upload_that_canvas_calls_late_is_not_on_time(book, time, extensions):
    set_lateness(book, deadline="2027-02-01 UTC", counts="latest_on_time", extensions=extensions)
    send(book, "first", "a/ada", sender=canvas(1, at=time))
    send(book, "second", "b/ada", sender=canvas(2, late=True))

    assert counted(book) == ("first", [history.PERHAPS_ON_TIME] * len(extensions))


@pytest.mark.parametrize("counts", ["first", "latest_on_time"])
def test_a_repair_takes_the_place_of_the_unreadable_attempt_that_counts(book, counts):
    set_lateness(book, deadline="2027-02-01 UTC", penalty="10% per day", counts=counts)
    send(book, "cut", "a", sender=Sender("ada", submitted_at=ON_TIME), unreadable="Cut off.")
    send(book, "late", "b", sender=Sender("ada", submitted_at=LATE))
    assert grade_of(book, "ada").state == "unreadable"

    send(book, "repaired", "fix/ada.py")

    assert (counted(book), grade_of(book, "ada").score) == (("repaired", []), 6)


def test_a_file_from_staff_that_does_not_count_is_flagged(book):
    set_lateness(book, counts="first")
    send(book, "first", "a", sender=canvas(1))
    send(book, "mended", "fix/ada.py")

    assert counted(book) == ("first", [history.ADDED_DOES_NOT_COUNT])
