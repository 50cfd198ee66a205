"""Who may sign in to the review pages. Only a digest of each token is kept."""

import hashlib
import secrets

from grader.errors import GraderError, did_you_mean
from grader.gradebook.book import Gradebook

LONGEST_NAME = 60


def new_token() -> str:
    return secrets.token_urlsafe(24)


def invite(book: Gradebook, name: str, *, is_instructor: bool = False) -> str:
    """Return a new token for `name`. Any that they had stops working."""
    name, token = " ".join(name.split()), new_token()
    if not 0 < len(name) <= LONGEST_NAME:
        raise GraderError(f"A TA's name needs from 1 to {LONGEST_NAME} characters.")
    book.database.run(
        "INSERT INTO reviewers VALUES (?1, ?2, ?3)"
        " ON CONFLICT (name) DO UPDATE SET token_digest = ?2, is_instructor = ?3",
        *(name, token_digest(token), is_instructor),
    )
    return token


def revoke(book: Gradebook, name: str) -> None:
    if not book.database.run("DELETE FROM reviewers WHERE name = ? RETURNING name", name.strip()):
        raise GraderError(f'"{name}" has no link. {did_you_mean(name, invited(book))}')


def invited(book: Gradebook) -> list[str]:
    return [name for (name,) in book.database.run("SELECT name FROM reviewers ORDER BY name")]


def holder(book: Gradebook, token: str) -> str | None:
    sql = "SELECT name FROM reviewers WHERE token_digest = ?"
    name: str | None = book.database.value(sql, token_digest(token))
    return name


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
