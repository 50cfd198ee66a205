"""Submitting from a notebook or a shell."""

from typing import Any

from flask import Blueprint, abort, url_for

from grader.gradebook.offers import offers
from grader.gradebook.uploads import Receipt, receipt_numbered
from grader.records.offer import Offer
from grader.web.portal.access import open_to
from grader.web.portal.receiving import receive
from grader.web.portal.site import portal
from grader.web.portal.standing import Standing
from grader.web.request_book import book

pages = Blueprint("api", __name__, url_prefix="/api")


@pages.post("/assignments/<assignment>/attempts")
@open_to("key holders", upload=True)
def submit(assignment: str) -> tuple[dict[str, Any], int, dict[str, str]]:
    receipt = receive(assignment)
    return _of_receipt(receipt), 201, {"Location": url_for(".attempt", number=receipt.id)}


@pages.get("/attempts/<number>")
@open_to("key holders")
def attempt(number: str) -> dict[str, Any]:
    with book().database.transaction(write=False):
        if receipt := receipt_numbered(book(), number):
            offer = offers(book()).get(receipt.assignment, Offer())
            standing = Standing(receipt.assignment, offer)
        if not (receipt and (position := standing.number_of(receipt))):
            abort(404, "You have no such attempt.")
        shown = standing.attempt(position)
    reply = _of_receipt(receipt) | {"attempt": position, "state": "queued"}
    if shown.is_queued:
        return reply
    grade = shown.report.grade
    return reply | {
        "state": "graded",
        "score": grade.score,
        "max_score": grade.max_score,
        "is_so_far": shown.report.is_so_far,
        "counts": shown.counts,
        "feedback": "queued" if shown.awaits_feedback else "ready",
        "public_figures": shown.public_figures,
        "exercises": [
            {"name": e.item.name, "status": e.verdict, "score": e.score, "points": e.item.points}
            for e in grade.items
        ],
    }


def _of_receipt(receipt: Receipt) -> dict[str, Any]:
    return {
        "id": receipt.id,
        "assignment": receipt.assignment,
        "received_at": receipt.received_at.isoformat(),
        "url": f"{portal().address}/receipts/{receipt.id}",
    }
