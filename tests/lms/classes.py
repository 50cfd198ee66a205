"""Shortcuts for invented downloads and gradebooks. No code is run: the scores are given."""

import zipfile
from pathlib import Path

from msgspec.structs import replace

from grader.intake.collect import collect
from grader.lms.downloads import RECOGNISERS
from grader.records.lateness import Lateness
from grader.records.outline import Item, Outline
from grader.records.result import Outcome, Result
from grader.records.submission import Cell, Sender, Submission, Work

MOODLE = Path(__file__).parent / "data/moodle-4.3"
INVENTED = Path(__file__).parent / "data/invented"
OUTLINE = Outline("hw1", "Homework one", [Item("mean", "code", "The mean", 100, "m1")])


def zipped(path, members):
    """Write a ZIP. A member that is only named holds code that gives its name."""
    if not isinstance(members, dict):
        members = {name: f"def mean(xs):\n    return {name!r}\n" for name in members}
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def collected(path):
    return collect(path, {"hw1": lambda: ["mean", "median"]}, "hw1", RECOGNISERS)


def submitted(student, at=None, name=None, **lms):
    work = Work("hw1.py", [Cell("code", f"# {student} {at}")])
    return Submission("hw1", Sender(student, name, at, lms), student, work)


def score(book, submissions, scores, **result):
    """Keep the submissions, each with the score out of 100 that `scores` has for its student."""
    submissions = [each for each in submissions if each.sender.student in scores]
    distinct = [
        Submission(
            "hw1",
            each.sender,
            each.origin,
            submitted(each.sender.student, each.sender.submitted_at).work,
        )
        for each in submissions
    ]
    results = []
    for each, work in zip(distinct, book.add(distinct), strict=True):
        credit = scores[each.sender.student] / 100
        outcome = Outcome("mean", "passed" if credit >= 1 else "failed", credit)
        results.append((work, Result([outcome], {"mean": "m1"}, "landlock", **result)))
    book.save_results("hw1", results)


def plain(book, scores, at=None):
    """Score a class whose folders are named by these ids."""
    score(book, [submitted(student, at) for student in scores], scores)


def pulled(server):
    done = server.run("pull")
    assert done.exit_code == 0, done.text
    return list(collected(Path("submissions/hw1")))


def penalise_lateness(book, **rules):
    lateness = Lateness("2026-03-02 12:00", "UTC", penalty="10% per day", **rules)
    book.save_outline(replace(OUTLINE, lateness=lateness))
