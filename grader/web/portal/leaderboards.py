"""The leaderboards of scored exercises. A student is anonymous there until they choose a name."""

import time
from typing import NamedTuple

from flask import Blueprint, abort, redirect, render_template, request, url_for
from werkzeug import Response

from grader.gradebook.leaderboard_names import choose_name, chosen_names
from grader.policy.leaderboard import Place, leaderboard, ranked
from grader.policy.people import People
from grader.records.outline import Item
from grader.web.portal import limits
from grader.web.portal.access import open_to, visitor
from grader.web.portal.site import CachedRanking, portal
from grader.web.portal.standing import Standing, standing_on
from grader.web.request_book import book

PLACES_SHOWN = 50  # And the visitor's own.

pages = Blueprint("leaderboards", __name__, url_prefix="/a/<assignment>/leaderboard")


class ShownPlace(NamedTuple):
    rank: int
    figure: float
    name: str
    is_own: bool
    student: str  # Empty unless the visitor is one of the staff.


class Entrants:
    """A team is one entrant, known by its first member."""

    def __init__(self, standing: Standing) -> None:
        self._people = People(book().teams(standing.name), {})
        self.own = self.of(visitor().student)
        self.choices = chosen_names(book(), standing.name)
        self.names = {self.of(student): name for student, name in self.choices.items()}

    def of(self, student: str) -> str:
        return self._people.representative(student)


@pages.get("")
def page(assignment: str) -> str:
    standing = _with_leaderboard(assignment)
    entrants = Entrants(standing)
    boards = [(item, _shown(standing, item, entrants)) for item in standing.scored_items]
    own_name = entrants.names.get(entrants.own, "")
    return render_template("leaderboard.html", standing=standing, boards=boards, own_name=own_name)


@pages.post("/name")
@open_to("students")
def choose(assignment: str) -> Response:
    name = " ".join(request.form.get("name", "").split())
    if len(name) > limits.LONGEST_NAME or not name.isprintable():
        abort(400, f"A name may have up to {limits.LONGEST_NAME} visible characters.")
    with book().database.transaction():
        entrants = Entrants(_with_leaderboard(assignment))
        taken = {each.casefold() for who, each in entrants.names.items() if who != entrants.own}
        if name.casefold() in taken:
            abort(409, "Somebody else has that name. Go back and choose another.")
        _drop_name(assignment, entrants, entrants.own)
        choose_name(book(), assignment, visitor().student, name)
    return redirect(url_for(".page", assignment=assignment), 303)


@pages.post("/remove")
@open_to("staff")
def remove_name(assignment: str) -> Response:
    _drop_name(assignment, Entrants(_with_leaderboard(assignment)), request.form.get("student", ""))
    return redirect(url_for(".page", assignment=assignment), 303)


def _with_leaderboard(assignment: str) -> Standing:
    standing = standing_on(assignment)
    if not standing.scored_items:
        abort(404, "This assignment has no leaderboard.")
    return standing


def _drop_name(assignment: str, entrants: Entrants, entrant: str) -> None:
    for student in entrants.choices:
        if entrants.of(student) == entrant:
            choose_name(book(), assignment, student, "")


def _shown(standing: Standing, item: Item, entrants: Entrants) -> list[ShownPlace]:
    figures = {entrants.of(each.student): each.figure for each in _places(standing.name, item)}
    # Those who are level go by their chosen names, so that the order gives no id away.
    in_order = sorted(figures.items(), key=lambda pair: entrants.names.get(pair[0], ""))
    is_staff = visitor().is_staff
    shown = []
    for position, (rank, who, figure) in enumerate(ranked(item, in_order)):
        name, is_own = entrants.names.get(who, ""), who == entrants.own
        if position < PLACES_SHOWN or is_own or is_staff:
            shown.append(ShownPlace(rank, figure, name, is_own, who if is_staff else ""))
    return shown


def _places(assignment: str, item: Item) -> list[Place]:
    """Ranking reads the whole class, so it may take no more than a twentieth of our time."""
    revision, started = book().revision(assignment), time.monotonic()
    kept = portal().rankings.get((assignment, item.name))
    if kept and (kept.revision == revision or started < kept.fresh_until):
        return kept.places
    places = leaderboard(book(), assignment, item.name)
    fresh_until = started + 20 * (time.monotonic() - started)
    portal().rankings[assignment, item.name] = CachedRanking(revision, fresh_until, places)
    return places
