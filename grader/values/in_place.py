"""Carrying over what a call in another process did to its copies of the arguments."""

import contextlib
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from grader.values.calls import content_of
from grader.values.exact_types import FILES, MAPPINGS


def held_by(argument: Any) -> Any:
    """Return its content, in the form that `overwrite` takes."""
    if isinstance(argument, FILES):
        return None if argument.closed else (argument.getvalue(), argument.tell())
    return dict(argument) if type(argument) in MAPPINGS else argument


def overwrite(target: Any, content: Any) -> None:
    if isinstance(target, FILES):
        with contextlib.suppress(ValueError, TypeError):  # One of the two has been closed.
            target.seek(target.truncate(0))
            target.write(content[0])
            target.seek(content[1])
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


def merge(target: Any, content: Any, write: Callable[[Any, Any], None] = overwrite) -> None:
    """Like `overwrite`, but the parts of a list or dict stay the objects that other code holds."""
    if isinstance(target, list | dict):
        content = _with_own_parts(target, content, write)
    write(target, content)


def _with_own_parts(target: Any, content: Any, write: Callable[[Any, Any], None]) -> Any:
    old, new = _changeable_parts(target), _changeable_parts(content)
    places = defaultdict(list)
    for place in reversed(old):
        places[content_of(old[place])].append(place)
    for place, part in list(new.items()):  # An unchanged part may have moved, as in a sort.
        if equal := places[content_of(part)]:
            content[place] = old.pop(equal.pop())
            del new[place]
    kept = {id(each) for each in _changeable_parts(content).values()}
    for place, part in new.items():
        if place in old and id(own := old[place]) not in kept and _is_alike(own, part):
            merge(own, part, write)
            kept.add(id(own))
            content[place] = own
    return content


def _changeable_parts(container: Any) -> dict[Any, Any]:
    pairs = container.items() if isinstance(container, dict) else enumerate(container)
    return {place: part for place, part in pairs if _is_changeable(type(part))}


def _is_changeable(kind: type) -> bool:
    return kind in (list, dict, set, *MAPPINGS) or kind.__name__ in ("ndarray", "Tensor")


def _is_alike(own: Any, part: Any) -> bool:
    forms = [(getattr(e, "shape", None), getattr(e, "dtype", None)) for e in (own, part)]
    return type(held_by(own)) is type(part) and forms[0] == forms[1]
