"""Carrying over what a call in another process did to its copies of the arguments."""

import contextlib
from typing import Any


def overwrite(target: Any, content: Any) -> None:
    if isinstance(target, list):
        target[:] = content
    elif isinstance(target, dict | set):
        target.clear()
        target.update(content)
    elif hasattr(target, "iloc"):  # A frame may gain or lose columns and rows.
        target.__init__(content)
    else:
        with contextlib.suppress(ValueError, TypeError, RuntimeError):  # Such as a read-only array.
            (target.detach() if hasattr(target, "detach") else target)[...] = content
