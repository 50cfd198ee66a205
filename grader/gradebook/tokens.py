"""Secrets. The gradebook keeps only the digests of tokens, and no key."""

import hashlib
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path

ENDED_FILE = "links.ended"


def new_token() -> str:
    return secrets.token_urlsafe(24)


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def note_ended(out: Path, digests: Iterable[tuple[str]]) -> None:
    """Keep these rows' digests outside the gradebook, so that a restore does not revive them."""
    for (digest,) in digests:
        with (out / ENDED_FILE).open("a") as file:
            print(digest, file=file)


def key_in(path: Path, new_key: Callable[[], bytes]) -> bytes:
    """Return the key in a private file, which is made when it is first needed."""
    path.touch(mode=0o600)
    if not path.stat().st_size:
        path.write_bytes(new_key())
    return path.read_bytes()
