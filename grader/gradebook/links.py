"""Students' personal links. The gradebook alone, or a backup of it, gives no token away."""

import hmac
import secrets

from grader.gradebook.book import Gradebook
from grader.gradebook.tokens import key_in, note_ended, token_digest
from grader.records.grade import Enrolled

KEY_FILE = "links.key"


def link_tokens(book: Gradebook, students: list[Enrolled]) -> dict[str, str]:
    """Return each student's token: the same as last time, for as long as the key file lasts."""
    tokens = {}
    with book.database.transaction():
        key = key_in(book.out / KEY_FILE, lambda: secrets.token_hex().encode())
        salts = dict(book.database.run("SELECT student, salt FROM links"))
        for row in students:
            salt = salts.get(row.student) or secrets.token_hex()
            token = tokens[row.student] = hmac.new(key, salt.encode(), "sha256").hexdigest()[:40]
            sql = "INSERT OR IGNORE INTO links VALUES (?, ?, ?)"
            book.database.run(sql, token_digest(token), row.student, salt)
    return tokens


def revoke_link(book: Gradebook, student: Enrolled) -> None:
    """End the student's link, and with it each session that it began."""
    for (holder,) in book.database.run("SELECT DISTINCT student FROM links"):
        if holder.casefold() in student.ids:
            sql = "DELETE FROM links WHERE student = ? RETURNING token_digest"
            note_ended(book.out, book.database.run(sql, holder))
