"""No score leaves with a late penalty, or without one, that the LMS's own dates contradict."""

from datetime import UTC, datetime, timedelta

import pytest
from msgspec.structs import replace

from grader.gradebook.edits import Override, Subject
from grader.policy.grades import GradeCalculator
from grader.records.lateness import Lateness
from tests.lms.classes import (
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

# Each sent their work 2.5 days late. Ada has an extension and Ben an override, both of 4 days.
# Cy's group has an override of 2 days. Eve has neither.
WORKSHEET = (MOODLE / "worksheet-late.csv").read_text()
NUMBERS = {"Ada": "42", "Ben": "36", "Cy": "37", "Eve": "41"}
DUE = datetime(2026, 12, 25, 12, tzinfo=UTC)
A_DAY_LATE = datetime(2026, 3, 3, tzinfo=UTC)


def from_moodle(book, *, hours_east=0, extended=(), deducts=False, timed=True, **rules):
    """The worksheet's times are in a zone `hours_east` of UTC."""
    shift = timedelta(hours=hours_east)
    lateness = Lateness(f"{DUE - shift:%F %R}", "UTC", penalty="10% per day", **rules)
    book.save_outline(replace(OUTLINE, lateness=lateness))
    work = []
    for name, number in NUMBERS.items():
        sent = DUE - shift + timedelta(days=2.5, seconds=20) if timed else None
        each = submitted(number, sent, name, lms="moodle", number=number)
        days = dict(extended).get(name)
        own_due = days and DUE - shift + timedelta(days=days)
        sender = replace(each.sender, extended_to=own_due, lms_deducts=deducts)
        work.append(replace(each, sender=sender))
    score(book, work, dict.fromkeys(NUMBERS.values(), 100))


def by_name(done, name="Full name", grade="Grade"):
    return {who.split()[0]: float(each) for who, each in cells(done, name, grade).items()}


@pytest.mark.parametrize("hours_east", [0, -8, 5.5])
@pytest.mark.parametrize("checked", [False, True])
def test_a_date_in_the_worksheet_that_no_pull_fetched_holds_that_row(
    book, export, hours_east, checked
):
    from_moodle(book, hours_east=hours_east, checked_in_lms=checked)

    done = export("moodle", WORKSHEET)

    assert (done.exit_code, by_name(done), len(done.reports)) == (1, {"Eve": 14}, 1)
    assert done.text.count("has a later due date there") == 2  # Ada's and Ben's are the same.


def test_a_worksheet_that_agrees_with_the_pull_is_filled_in_whole(book, export):
    from_moodle(book, hours_east=-8, extended={"Ada": 4, "Ben": 4, "Cy": 2})

    done = export("moodle", WORKSHEET)

    assert (done.exit_code, by_name(done)) == (0, {"Ada": 20, "Ben": 20, "Cy": 18, "Eve": 14})


@pytest.mark.parametrize("deducts", [True, None])
def test_a_worksheet_never_doubles_moodles_own_penalty(book, export, deducts):
    from_moodle(book, extended={"Ada": 4, "Ben": 4, "Cy": 2}, deducts=deducts)

    assert by_name(export("moodle", WORKSHEET)) == {"Ada": 20, "Ben": 20}


@pytest.mark.parametrize("timed", [True, False])
def test_a_translated_worksheet_releases_only_what_it_plainly_confirms(book, export, timed):
    from_moodle(book, timed=timed)
    sent, until = '"Montag, 28. Dezember 2026, 00:00"', "Dienstag, 29. Dezember 2026, 12:00"
    german = f"""\
ID,Vollständiger Name,Stand,Bewertung,Bestwertung,Zuletzt geändert (Abgabe)
Teilnehmer/in 42,Ada,"Abgegeben - Verlängert bis: {until}",,"20,00",{sent}
Teilnehmer/in 41,Eve,Abgegeben - 2 Tage 12 Stunden zu spät,,"20,00",{sent}
"""

    filled = by_name(export("moodle", german), "Vollständiger Name", "Bewertung")

    assert filled == ({"Eve": 14} if timed else {"Ada": 20})


def test_a_download_that_moodle_calls_late_is_not_sent_as_on_time(book, export):
    from_moodle(book, timed=False, deducts=None)
    by_hand = Override(90, 100, "A day late", book.attempts("hw1")["37"][0].work)
    book.edits("hw1").add(Subject("override", "37"), by_hand, who="Tess", why="", seen=0)

    done = export("moodle", WORKSHEET)

    assert by_name(done) == {"Ada": 20, "Ben": 20, "Cy": 18}
    assert "Eve Invented (Participant 41), id 41: is late there" in done.text
    assert "4 of 4 students" in GradeCalculator(book, "hw1").warnings()[0]


@pytest.mark.parametrize("has_penalty", [True, False])
def test_a_download_that_canvas_calls_late_is_not_sent_as_on_time(
    book, export, tmp_path, has_penalty
):
    if has_penalty:
        penalise_lateness(book)
    names = ["zoe_4101_90000_hw1.py", "sam_LATE_4999_90001_hw1.py"]
    score(book, collected(zipped(tmp_path / "all.zip", names)), {"4101": 100, "4999": 100})

    filled = cells(export("canvas", CANVAS), "ID", "HW1 (5501)")

    assert filled == {"4101": "20"} | ({} if has_penalty else {"4999": "20"})


def test_a_push_holds_back_a_download_that_was_late(moodle, book):
    penalise_lateness(book)
    moodle.extensions[4] = 2_000_000_000
    score(book, collected(MOODLE / "submissions-folders.zip"), {"1": 100, "4": 100})

    assert (moodle.run("push", "--yes").exit_code, moodle.scores()) == (1, {4: 20})


def one_late_and_one_on_time(book):
    penalise_lateness(book)
    plain(book, {"zmuller": 100}, at=A_DAY_LATE)
    plain(book, {"sobrien": 100}, at=A_DAY_LATE - timedelta(days=1))


def test_a_canvas_file_takes_a_penalty_once_staff_have_checked(book, export):
    one_late_and_one_on_time(book)

    held = export("canvas", CANVAS.replace("EX,", ","))
    penalise_lateness(book, checked_in_lms=True)
    sent = export("canvas", CANVAS.replace("EX,", ","))

    assert "checked_in_lms: true" in held.text
    assert (held.exit_code, b"sobrien" in held.sheet, b"zmuller" in held.sheet) == (1, True, False)
    assert (sent.exit_code, b"zmuller" in sent.sheet) == (0, True)


@pytest.mark.parametrize(
    ("lms", "file"),
    [("blackboard", BLACKBOARD.replace("z_muller", "zmuller")), ("brightspace", BRIGHTSPACE)],
)
def test_an_lms_without_a_late_policy_takes_our_penalty(book, export, lms, file):
    one_late_and_one_on_time(book)

    sent = export(lms, file)

    assert (sent.exit_code, b"zmuller" in sent.sheet) == (0, True)
