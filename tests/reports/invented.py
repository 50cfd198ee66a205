"""An invented assignment, with results that use every part of a report."""

from base64 import b64decode
from datetime import UTC, datetime

from markupsafe import Markup
from msgspec.structs import replace

from grader.gradebook.edits import Comment, LineNote, Mark, Override, Subject
from grader.records.grade import LineComment
from grader.records.lateness import Lateness
from grader.records.outline import Item, Outline, RubricItem
from grader.records.result import (
    Excerpt,
    FailedCall,
    GroupResult,
    Outcome,
    Picture,
    Result,
    StaffOnly,
)
from grader.records.submission import Cell, Sender, Submission, Work
from tests.gradebook.invented import decide

PNG = b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)
OUTLINE = Outline(
    "hw",
    "Averages",
    [
        Item("total", "code", "Add up `xs`.", 2, "1"),
        Item("mean", "code", "Find the mean.", 4, "2"),
        Item("spread", "code", "Find the spread.", 6, "3"),
        Item("Q_KIND", "concept", "Kinds", 3, "4", "Which *kind*?", right_answer="RIGHT-ANSWER"),
        Item("Q_WHY", "written", "Why?", 5, "5", "Why?", rubric=[RubricItem("a", "Says why", 3)]),
    ],
    lateness=Lateness("2027-02-01 12:00", "UTC", penalty="2 points per day"),
)


def hand_in(book, student, *outcomes, name=None, at=None, unreadable=None, work=None, **result):
    """Add an attempt in which everything passes but `outcomes`. Return the id of its work."""
    cells = [Cell("code", f"# {student} {outcomes}")]
    work = work or Work("hw.py", cells, unreadable=unreadable)
    sender = Sender(student, name, at)
    [key] = book.add([Submission("hw", sender, student, work)])
    if not unreadable:
        every = {item.name: Outcome(item.name, "passed", 1) for item in OUTLINE.items}
        every["Q_WHY"] = Outcome("Q_WHY", "manual", answer="Because.")
        every |= {outcome.name: outcome for outcome in outcomes}
        prints = {item.name: item.fingerprint for item in OUTLINE.items}
        result.setdefault("isolation", "landlock")
        book.save_results("hw", [(key, Result(list(every.values()), prints, **result))])
    return key


def wrong(name, behaviour="b", mistake=None, **more):
    hint = mistake and f"A hint about {mistake}."
    return Outcome(name, "failed", 0, f"{name} is off.", mistake, hint, behaviour=behaviour, **more)


def hand_in_everything(book, student, text=lambda field: field):
    """Fill each field that holds text with `text(the field's name)`."""

    def call(kind):
        fields = ["call", "got", "expected", "difference", "traceback", "printed"]
        svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9">{text("svg")}</svg>'
        return FailedCall(*(text(f"{kind}-{f}") for f in fields), Picture(svg, text(f"{kind}-alt")))

    mean = Outcome(
        "mean",
        "failed",
        0.25,
        text("shown-message"),
        text("STAFF-mistake"),
        text("shown-hint"),
        groups=[GroupResult("typical", True), GroupResult(text("shown-group"), False)],
        counterexample=call("shown"),
        code=Excerpt(text("shown-place"), 3, f"def mean(xs):  # {text('shown-code')}\n  return 1"),
        behaviour="STAFF-behaviour",
        flags=[text("STAFF-flag")],
        staff=StaffOnly({text("STAFF-group"): call("STAFF")}, text("STAFF-output")),
    )
    work = hand_in(
        book,
        student,
        mean,
        Outcome("spread", "passed", 1, forgiven=["mean"], staff=StaffOnly(output=text("STAFF-ok"))),
        wrong("Q_KIND", answer=text("shown-choice"), withheld=[text("WITHHELD")]),
        Outcome("Q_WHY", "manual", answer=text("shown-essay"), images=[PNG], behaviour="w"),
        name=text("shown-name"),
        at=datetime(2027, 2, 2, 13, tzinfo=UTC),
        notes=[text("shown-note")],
        flags=[text("STAFF-result-flag")],
        missing_libraries=[text("STAFF-library")],
        load_output=text("STAFF-load"),
    )
    line = LineComment(text("shown-file"), 4, text("shown-line"), text("shown-remark"))
    mark = Mark(("a",), 0.5, text("shown-mark"), "w")
    decide(book, Subject("exception", student, "Q_WHY"), mark)
    decide(book, Subject("comment", student), Comment(text("shown-comment")))
    decide(book, Subject("line", student, "", "4"), LineNote(line, work))
    return work


def override(book, student, work, score, reason):
    decide(book, Subject("override", student), Override(score, 20, reason, work))


def release_answers(book):
    book.save_outline(replace(OUTLINE, answers_released=True))


def page(book, name):
    return (book.out / "hw" / f"{name}.html").read_text()


def words(book, name):
    """Return the text that a reader of the page sees."""
    return Markup(page(book, name).partition("<body>")[2]).striptags()
