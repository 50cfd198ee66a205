"""Students' requests to have one exercise looked at again, with the TAs' answers."""

from datetime import UTC, datetime

from msgspec import Struct, convert

from grader.gradebook.book import Gradebook
from grader.gradebook.database import placeholders


class RegradeRequest(Struct, frozen=True, array_like=True):
    id: int
    student: str
    item: str
    reason: str
    asked_at: datetime
    score_then: float  # The item's, when they asked.
    answer: str | None
    answered_by: str | None
    answered_at: datetime | None


class RegradeRequests:
    """Those of one assignment, oldest first."""

    def __init__(self, book: Gradebook, assignment: str) -> None:
        self._database, self._assignment = book.database, assignment

    def ask(self, student: str, item: str, reason: str, score: float) -> None:
        self._database.run(
            "INSERT INTO regrade_requests (assignment, student, item, reason, asked_at, score_then)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(self._assignment, student, item, reason, datetime.now(UTC).isoformat(), score),
        )

    def answer(self, number: int, answer: str, who: str) -> bool:
        """Settle a request. Return False if it is not open."""
        return bool(
            self._database.run(
                "UPDATE regrade_requests SET answer = ?, answered_by = ?, answered_at = ?"
                " WHERE assignment = ? AND id = ? AND answer IS NULL RETURNING id",
                *(answer, who, datetime.now(UTC).isoformat(), self._assignment, number),
            )
        )

    def unanswered(self) -> list[RegradeRequest]:
        return self._select("answer IS NULL")

    def made_by(self, ids: list[str]) -> list[RegradeRequest]:
        return self._select(f"student IN {placeholders(ids)}", *ids)

    def _select(self, condition: str, *values: object) -> list[RegradeRequest]:
        rows = self._database.run(
            f"SELECT {', '.join(RegradeRequest.__struct_fields__)} FROM regrade_requests"
            f" WHERE assignment = ? AND {condition} ORDER BY id",
            *(self._assignment, *values),
        )
        return convert(rows, list[RegradeRequest])
