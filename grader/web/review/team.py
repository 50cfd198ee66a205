"""The page on which an instructor makes and revokes TAs' links."""

from flask import Blueprint, abort, flash, g, redirect, render_template, request, url_for
from werkzeug import Response

from grader.errors import GraderError
from grader.gradebook import reviewers
from grader.web.request_book import book
from grader.web.review.site import sign_in_link, site

pages = Blueprint("team", __name__, url_prefix="/team")


@pages.before_request
def admit_only_the_owner() -> None:
    if not g.is_owner:
        abort(403, "Only the instructor can make or revoke links.")


@pages.get("")
def page() -> str:
    links = site().links_to_show.pop(g.who, {})
    return render_template("team.html", invited=reviewers.invited(book()), links=links)


@pages.post("")
def change() -> Response:
    name = request.form.get("name", "").strip()
    if "revoke" in request.form:
        reviewers.revoke(book(), name)
        flash(f"{name} is signed out, and their link no longer works.")
    elif name.casefold() == g.who.casefold():
        raise GraderError("That is your own name. The log needs a different one for each TA.")
    else:
        link = sign_in_link(site().address, reviewers.invite(book(), name))
        site().links_to_show.setdefault(g.who, {})[name] = link
    # After a redirect, reloading the page does not send the form again and replace the link.
    return redirect(url_for(".page"), 303)
