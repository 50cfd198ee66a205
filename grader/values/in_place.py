"""Carrying over what a call in another process did to its copies of the arguments."""

import contextlib
from typing import Any

from grader.values.exact_types import FILES, MAPPINGS


def held_by(argument: Any) -> Any:
    """Return its content, in the form that `overwrite` takes."""
    if isinstance(argument, FILES):
        return None if argument.closed else argument.getvalue()
    return dict(argument) if type(argument) in MAPPINGS else argument


def overwrite(target: Any, content: Any) -> None:
    if isinstance(target, FILES) and not target.closed and content is not None:
        target.seek(target.truncate(0))
        target.write(content)
    elif isinstance(target, list):
        target[:] = content
    elif isinstance(target, dict | set):
        target.clear()
        target.update(content)
    elif hasattr(target, "iloc"):  # A frame may gain or lose columns and rows.
        target.__init__(content)
    else:
        with contextlib.suppress(ValueError, TypeError, RuntimeError):  # Such as a read-only array.
            (target.detach() if hasattr(target, "detach") else target)[...] = content
