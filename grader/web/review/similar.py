"""The pages of similar work."""

import threading
from concurrent.futures import Future
from pathlib import Path

from flask import Blueprint, abort, g, render_template, request

from grader.gradebook.book import Gradebook
from grader.similarity.pairs import Similarity, similar_pairs
from grader.similarity.regions import matches
from grader.web.paging import ListPage
from grader.web.review.names import resolve
from grader.web.review.site import room, site

pages = Blueprint("similar", __name__, url_prefix="/a/<assignment>/similar")

PATIENCE_SECONDS = 0.1


@pages.get("")
def page() -> str:
    found = _comparison()
    return render_template("similar.html", found=found, page=ListPage(found.pairs if found else []))


@pages.get("/pair")
def pair() -> str:
    if not (found := _comparison()):
        return page()
    wanted = tuple(resolve(request.args.get(side), room().grades) for side in ("left", "right"))
    names = [(each.left.student, each.right.student) for each in found.pairs]
    if wanted not in names:
        abort(404, "These two are not among the similar pairs.")
    rank = names.index(wanted) + 1
    shown, following = found.pairs[rank - 1], found.pairs[rank % len(names)]
    return render_template(
        "pair.html", pair=shown, rank=rank, following=following, matches=matches(shown)
    )


def _comparison() -> Similarity | None:
    """Return the pairs, or None while they are being worked out."""
    revision, known = room().grading.revision, site().comparisons.get(g.assignment)
    if known is None or (known[0] != revision and known[1].done()):
        known = site().comparisons[g.assignment] = revision, Future()
        job = site().out, g.assignment, known[1]
        threading.Thread(target=_compare, args=job, daemon=True).start()
    try:
        found = known[1].result(PATIENCE_SECONDS)
    except TimeoutError:
        return None
    return found if known[0] == revision else None


def _compare(out: Path, assignment: str, future: Future[Similarity]) -> None:
    try:
        with Gradebook(out) as book:
            future.set_result(similar_pairs(book, assignment))
    except Exception as error:
        future.set_exception(error)
