"""Secrets. The gradebook keeps only the digests of tokens, and no key."""

import hashlib
import secrets
from collections.abc import Callable
from pathlib import Path


def new_token() -> str:
    return secrets.token_urlsafe(24)


def token_digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def key_in(path: Path, new_key: Callable[[], bytes]) -> bytes:
    """Return the key in a private file, which is made when it is first needed."""
    path.touch(mode=0o600)
    if not path.stat().st_size:
        path.write_bytes(new_key())
    return path.read_bytes()
