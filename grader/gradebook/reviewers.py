"""The personal links of staff."""

from grader.errors import GraderError, did_you_mean
from grader.gradebook.book import Gradebook
from grader.gradebook.tokens import new_token, note_ended, token_digest

LONGEST_NAME = 60


def invite(book: Gradebook, name: str, *, is_instructor: bool | None = None) -> str:
    """Return a new token for `name`. Their old one ends, and by default their role stays."""
    name, token = " ".join(name.split()), new_token()
    if not 0 < len(name) <= LONGEST_NAME:
        raise GraderError(f"A TA's name needs from 1 to {LONGEST_NAME} characters.")
    sql = "SELECT token_digest FROM reviewers WHERE name = ?"
    note_ended(book.out, book.database.run(sql, name))
    book.database.run(
        "INSERT INTO reviewers VALUES (?1, ?2, coalesce(?3, 0)) ON CONFLICT (name)"
        " DO UPDATE SET token_digest = ?2, is_instructor = coalesce(?3, is_instructor)",
        *(name, token_digest(token), is_instructor),
    )
    return token


def revoke(book: Gradebook, name: str) -> None:
    sql = "DELETE FROM reviewers WHERE name = ? RETURNING token_digest"
    if not (ended := book.database.run(sql, name.strip())):
        raise GraderError(f'"{name}" has no link. {did_you_mean(name, invited(book))}')
    note_ended(book.out, ended)


def invited(book: Gradebook) -> list[str]:
    return [name for (name,) in book.database.run("SELECT name FROM reviewers ORDER BY name")]
