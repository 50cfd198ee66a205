"""Writing a TA's decisions to the log, without overwriting any that they have not seen."""

from typing import NamedTuple

from flask import flash, g, request

from grader.gradebook.edits import Decision, Subject
from grader.web.request_book import book
from grader.web.review.describing import describe
from grader.web.review.reach import limits_of_reach, superseded_by
from grader.web.review.site import fresh_room


class Change(NamedTuple):
    subject: Subject
    decision: Decision
    why: str = ""
    undoes: int | None = None


def record(*changes: Change) -> None:
    """Log all the changes or, after a conflict, none. Say whom they do not reach."""
    seen, log = request.form.get("seen", 0, type=int), book().edits(g.assignment)
    with book().database.transaction():
        room = fresh_room()  # Nobody else can write now, so it stays the newest.
        g.attempted = changes
        for subject, decision, why, undoes in changes:
            rivals = [e for e in map(room.decisions.newest, superseded_by(room, subject)) if e]
            if decision is None and not rivals:
                flash("There was nothing to save or remove.", "warning")
                continue
            log.add(
                subject,
                decision,
                who=g.who,
                why=why or describe(room, subject, decision),
                seen=seen,
                supersedes=[edit.subject for edit in rivals],
                undoes=undoes,
            )
    room = fresh_room()
    limits = (each for c in changes for each in limits_of_reach(room, c.subject, c.decision))
    for limit in dict.fromkeys(limits):
        flash(f"Saved. {limit}", "warning")
