"""Which assignments the portal shows, and on what terms."""

from grader.gradebook.blobs import decoded, encode
from grader.gradebook.book import Gradebook
from grader.records.offer import Offer


def save_offer(book: Gradebook, assignment: str, offer: Offer | None) -> None:
    """None takes the assignment off the portal."""
    if offer is None:
        book.database.run("DELETE FROM offers WHERE assignment = ?", assignment)
    else:
        book.database.run("INSERT OR REPLACE INTO offers VALUES (?, ?)", assignment, encode(offer))


def offers(book: Gradebook) -> dict[str, Offer]:
    rows = book.database.run("SELECT assignment, offer FROM offers ORDER BY assignment")
    return {name: offer for name, stored in rows if (offer := decoded(stored, Offer)) is not None}
