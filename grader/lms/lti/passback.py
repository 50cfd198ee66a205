"""Putting one grade in the LMS, unless a person has put their own there."""

from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from msgspec.structs import replace

from grader.errors import GraderError
from grader.lms.http import ReplyLost
from grader.lms.lti.services import LmsResult, LtiServices
from grader.lms.lti.vocabulary import CANVAS
from grader.records.grade import Grade
from grader.records.lti import GradeDelivery
from grader.reports.words import points

_ROUNDING = 0.0051  # An LMS may keep only two decimals.
# Canvas hides from us a grade that a person gave before our first score. After that score it lists
# the person's grade, rescaled by our maximum over the column's. With a maximum that no column has,
# that figure differs from ours.
_CANVAS_MAXIMUM = 10_000


class GradeSender:
    """Sends to one student's place in one column. `save` keeps each step through a restart."""

    def __init__(
        self,
        services: LtiServices,
        product: str,
        column_url: str,
        user: str,
        delivery: GradeDelivery,
        save: Callable[[GradeDelivery], None],
    ) -> None:
        self._services, self._url, self._user = services, column_url, user
        self._is_canvas = product == "canvas"
        self._delivery, self._save = delivery, save

    def deliver(self, grade: Grade, share: float) -> GradeDelivery:
        """Return how far it got. One that is still "waiting" is to be tried again."""
        try:
            self._deliver(grade, share)
        except GraderError as error:
            self._note(state="waiting", share=share, problem=str(error))
        return self._delivery

    def _deliver(self, grade: Grade, share: float) -> None:
        if (held := self._read_unless_a_persons(share)) is None:
            return
        # Noted first, so that it is known as ours even if the reply is lost. Moodle caps it.
        ours = tuple({*self._delivery.ours, share, min(share, 1.0)})
        self._note(state="waiting", share=share, ours=ours)
        for is_guarded in self._guards(held):
            self._services.send_score(self._url, self._score(grade, share, held, is_guarded))
            if (held := self._read_unless_a_persons(share)) is None:
                return
        if not (arrived := [each for each in (share, min(share, 1.0)) if _holds(held, each)]):
            raise ReplyLost("The LMS took the grade, but does not show it. Is it overridden there?")
        self._note(state="confirmed", ours=(arrived[0],), problem="")

    def _guards(self, held: LmsResult) -> list[bool]:
        """Say, for each score to be sent, whether Canvas must leave alone any grade that it has.

        That guard keeps our own grades too, so it is used only while a person's may be hidden:
        before our first score, and behind a zero, which no rescaling changes.
        """
        if not self._is_canvas or held.result_score:
            return [False]
        return [True, False] if held.result_score == 0 and self._delivery.share else [True]

    def _read_unless_a_persons(self, share: float) -> LmsResult | None:
        held = self._services.result(self._url, self._user)
        if held.result_score is None or any(_holds(held, each) for each in self._delivery.ours):
            return held
        theirs = f"{points(held.result_score)} of {points(held.result_maximum or 1)}"
        shown = "" if self._is_canvas else f", {theirs},"  # Canvas's figure may be rescaled.
        problem = f"The LMS has a grade{shown} that the portal did not send."
        self._note(state="left alone", share=share, problem=problem)
        return None

    def _score(self, grade: Grade, share: float, held: LmsResult, guarded: bool) -> dict[str, Any]:
        maximum = _CANVAS_MAXIMUM if self._is_canvas else grade.max_score
        score: dict[str, Any] = {
            "userId": self._user,
            "scoreGiven": round(share * maximum, 6),
            "scoreMaximum": maximum,
            "activityProgress": "Completed",
            "gradingProgress": "FullyGraded",  # In Moodle, any other erases the grade.
            "timestamp": datetime.now(UTC).isoformat(timespec="milliseconds"),
        }
        if self._is_canvas:
            sent = grade.sender.submitted_at
            # Each new submission uses up one of Canvas's attempts, so only the first is one.
            is_new = bool(sent) and held.result_score is None
            score[CANVAS + "submission"] = {
                "new_submission": is_new,
                "prioritize_non_tool_grade": guarded,
            }
            if sent and is_new:
                score["submission"] = {"submittedAt": sent.isoformat()}
        elif held.comment:  # Moodle erases a comment that is not sent again.
            score["comment"] = held.comment
        return score

    def _note(self, **changes: Any) -> None:
        if (changed := replace(self._delivery, **changes)) != self._delivery:
            self._save(changed)
            self._delivery = changed


def _holds(held: LmsResult, share: float) -> bool:
    expected = share * (held.result_maximum or 1)
    return held.result_score is not None and abs(held.result_score - expected) <= _ROUNDING
