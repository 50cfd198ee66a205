"""Marking one item, a group at a time."""

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from werkzeug import Response

from grader.feedback.saving_hints import save_hint
from grader.feedback.taught_hints import TEACHABLE
from grader.gradebook.edits import RubricValue, Subject
from grader.policy.course_copy import stored_course
from grader.policy.marks import BY_HAND, starting_score
from grader.records.grade import Grade
from grader.records.outline import Item
from grader.records.result import Outcome
from grader.web.paging import ListPage
from grader.web.request_book import book
from grader.web.review import forms
from grader.web.review.addresses import go_back
from grader.web.review.classroom import MarkingGroup
from grader.web.review.editing import Change, record
from grader.web.review.names import in_order, masked, resolve
from grader.web.review.saved_comments import saved_comments
from grader.web.review.site import room, site
from grader.web.review.work import ShownWork

pages = Blueprint("marking", __name__, url_prefix="/a/<assignment>/items/<name>")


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
        holders = {each.student for each in room().reached_by(Subject("rubric", "", name, ticked))}
        found = [group for group in found if not holders.isdisjoint(group.students)]
    return render_template(
        "groups.html",
        item=item,
        progress=room().progress(item),
        page=ListPage(found),
        sample=_sample,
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
    if chosen := min(candidates, key=lambda group: group.subject in taken, default=None):
        return redirect(
            url_for(".group", name=name, key=chosen.key, after=after and after.key), 303
        )
    flash(f"That was the last group of “{item.title}”.")
    return redirect(url_for("overview.queue"), 303)


@pages.get("/group")
def group(name: str) -> str:
    """Show one member's work, beside the form that marks them all."""
    item, everything = item_named(name), list(room().groups[name].values())
    shown = room().groups[name].get(request.args.get("key", ""))
    if shown is None:
        abort(404, "Nobody is in this group any more.")
    site().presence.arrive(g.who, shown.subject)
    members = in_order(room().grades[student] for student in shown.students)
    chosen = resolve(request.args.get("member"), shown.students)
    member = room().grades[chosen] if chosen else members[0]
    work, index = ShownWork(member), everything.index(shown)
    marks = {grade.student: room().group_mark(grade, shown.position) for grade in members}
    return render_template(
        "group.html",
        item=item,
        group=shown,
        members=members,
        member=member,
        member_number=[grade.student for grade in members].index(member.student) + 1,
        listed=ListPage(members),
        work=work,
        outcome=work.mask(_in_full(member, shown)),
        mark=marks[member.student],
        marks=set(marks.values()),
        starts={starting_score(item, grade.items[shown.position].outcome) for grade in members},
        number=index + 1,
        previous=everything[index - 1],
        following=everything[(index + 1) % len(everything)],
        progress=room().progress(item),
        colleague=site().presence.others(g.who).get(shown.subject),
        can_teach=_can_teach(shown),
        saved=saved_comments(room().decisions, name),
    )


@pages.post("/group")
def mark_group(name: str) -> Response:
    key, mark = forms.text("group"), forms.mark(item_named(name))
    if is_taught := "teach" in request.form:
        forms.text("comment", needed="Write the comment that is to be the hint.")
    record(Change(Subject("group", "", name, key), mark, mark.comment if mark else ""))
    if is_taught and mark:
        _keep_as_hint(name, key, mark.comment)
    return redirect(url_for(".next_unmarked", name=name, after=key), 303) if mark else go_back()


@pages.post("/rubric")
def revalue(name: str) -> Response:
    """Save each row that the TA changed. The others may have been changed by someone else."""
    item, form = item_named(name), request.form
    in_file = {entry.id: entry.points for entry in item.rubric}
    shown = dict(zip(form.getlist("entry"), form.getlist("shown"), strict=False))
    why, changes = forms.text("reason", needed="Give a reason for the new value."), []
    for entry, typed in zip(form.getlist("entry"), form.getlist("value"), strict=False):
        if typed == shown.get(entry):
            continue
        if entry not in in_file:
            abort(404, "The rubric has no such item any more.")
        value = RubricValue(forms.number(typed, "value", -item.points, item.points), in_file[entry])
        changes.append(Change(Subject("rubric", "", name, entry), value, why))
    if not changes:
        abort(400, "No value differs from the one that was shown.")
    record(*changes)
    flash("The rubric is changed.")
    return go_back()


def _can_teach(group: MarkingGroup) -> bool:
    outcome = room().grades[group.students[0]].items[group.position].outcome
    return group.item.kind == "code" and outcome.status in TEACHABLE


def _keep_as_hint(name: str, key: str, hint: str) -> None:
    group, course = room().groups[name].get(key), stored_course(book())
    work = group and _can_teach(group) and room().grades[group.students[0]].work
    if not (work and course):
        flash("The mark is saved, but not as a hint: the group or the course is no longer there.")
        return
    try:
        saved = save_hint(course.folder(g.assignment), name, key, book().work(work), work, hint)
    except (OSError, ValueError, SyntaxError) as error:
        flash(f"The mark is saved, but not as a hint: {error}")
    else:
        flash(f"The hint is saved in the course, as {saved.relative_to(course.root)}.")


def _sample(group: MarkingGroup) -> Outcome:
    """Return one member's outcome, with the answer where the item is a question."""
    grade = room().grades[group.students[0]]
    is_code = group.item.kind == "code"
    return masked(grade.items[group.position].outcome if is_code else _in_full(grade, group), grade)


def _in_full(member: Grade, group: MarkingGroup) -> Outcome:
    return book().in_full(g.assignment, member.work, member.items[group.position].outcome)
