"""Marking one item, a group at a time."""

from collections import Counter

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from werkzeug import Response

from grader.gradebook.edits import Mark, RubricValue, Subject
from grader.policy.marks import BY_HAND
from grader.records.outline import Item
from grader.records.result import Outcome
from grader.web.review import editing
from grader.web.review.classroom import MarkingGroup
from grader.web.review.overview import Page, in_order
from grader.web.review.site import book, room, site

pages = Blueprint("marking", __name__, url_prefix="/a/<assignment>/items/<name>")

SAVED_COMMENTS = 9  # One for each digit.


def item_named(name: str) -> Item:
    found = (item for item in room().outline.items if item.name == name)
    return next(found, None) or abort(404, "The assignment has no such exercise or question.")


@pages.get("/")
def groups(name: str) -> str:
    item = item_named(name)
    found = list(room().groups[name].values())
    if request.args.get("show") == "waiting":
        found = [group for group in found if room().is_waiting(group)]
    if ticked := request.args.get("rubric"):
        found = [group for group in found if ticked in _shown_mark(group).rubric]
    page = Page(found)
    return render_template(
        "groups.html",
        item=item,
        progress=room().progress(item),
        page=page,
        answers={group: _in_full(group).answer for group in page.rows if item.kind != "code"},
    )


@pages.get("/next")
def next_unmarked(name: str) -> Response:
    """Go on to a group that waits for a mark, by preference one that no other TA has open."""
    item, everything = item_named(name), list(room().groups[name].values())
    after = room().groups[name].get(request.args.get("after", ""))
    start = everything.index(after) + 1 if after else 0
    if item.kind in BY_HAND:
        candidates = list(filter(room().is_waiting, everything[start:] + everything[:start]))
    else:
        candidates = [e for e in everything[start:] if not room().decisions.stands(e.subject)]
    taken = site().presence.others(g.who)
    if chosen := min(candidates, key=lambda group: group in taken, default=None):
        return redirect(
            url_for(".group", name=name, key=chosen.key, after=after and after.key), 303
        )
    flash(f"That was the last group of “{item.title}”.")
    return redirect(url_for("overview.queue"), 303)


@pages.get("/group")
def group(name: str) -> str:
    item, everything = item_named(name), list(room().groups[name].values())
    shown = room().groups[name].get(request.args.get("key", ""))
    if shown is None:
        abort(404, "Nobody is in this group any more.")
    site().presence.arrive(g.who, shown)
    index = everything.index(shown)
    return render_template(
        "group.html",
        item=item,
        group=shown,
        outcome=_in_full(shown),
        mark=_shown_mark(shown),
        members=Page(in_order([room().grades[student] for student in shown.students])),
        number=index + 1,
        previous=everything[index - 1],
        following=everything[(index + 1) % len(everything)],
        progress=room().progress(item),
        colleague=site().presence.others(g.who).get(shown),
        saved=_saved_comments(name),
    )


@pages.post("/group")
def mark_group(name: str) -> Response:
    key = editing.text("group")
    editing.record_mark(Subject("group", "", name, key), item_named(name))
    if "remove" in request.form:
        return editing.go_back()
    return redirect(url_for(".next_unmarked", name=name, after=key), 303)


@pages.post("/rubric")
def revalue(name: str) -> Response:
    item = item_named(name)
    entry = next((each for each in item.rubric if each.id == request.form.get("entry")), None)
    if entry is None:
        abort(404, "The rubric has no such item any more.")
    value = RubricValue(editing.number("value", -item.points, item.points), entry.points)
    why = editing.text("reason", needed="Give a reason for the new value.")
    editing.record(Subject("rubric", "", name, entry.id), value, why)
    flash("Everyone who has that rubric item now has the new value.")
    return editing.go_back()


def _shown_mark(group: MarkingGroup) -> Mark:
    attempt = room().grading.counted(room().grades[group.students[0]])
    return (attempt and room().decisions.group_mark(group.outcome, attempt)) or Mark()


def _in_full(group: MarkingGroup) -> Outcome:
    return book().in_full(g.assignment, room().grades[group.students[0]].work, group.outcome)


def _saved_comments(name: str) -> list[str]:
    """Return the item's most used comments, in the order of first use so that keys stay put."""
    marks = (e.decision for e in room().decisions.standing() if e.subject.item == name)
    uses = Counter(mark.comment for mark in marks if isinstance(mark, Mark) and mark.comment)
    favourites = dict(uses.most_common(SAVED_COMMENTS))
    return [comment for comment in uses if comment in favourites]
