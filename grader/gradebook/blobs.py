"""Records as the gradebook stores them."""

import hashlib
from typing import TypeVar

from msgspec import msgpack

T = TypeVar("T")

encode = msgpack.Encoder(order="deterministic").encode


def decoded(blob: bytes | None, kind: type[T]) -> T | None:
    """Return the record, or None if it is absent or damaged."""
    try:
        return None if blob is None else msgpack.decode(blob, type=kind)
    except (ValueError, TypeError, OverflowError, RecursionError):
        return None


def work_id(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
