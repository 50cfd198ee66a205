"""What a student's code may do with a test's mock, which stays in the judge."""

from functools import cache
from typing import Any

from grader.execution.copies import name_in_library
from grader.runner.mocks import MEMBER, RUN_YOUR_OWN, SPECIAL_MEMBERS

_WHAT_A_MOCK_CALLS = "_mock_wraps", "_mock_side_effect"


def is_mock(value: object) -> bool:
    return type(value).__module__ == "unittest.mock" and callable(value)


def use_mock(mock: Any, /, *args: Any, **kwargs: Any) -> Any:
    if (member := kwargs.pop(MEMBER, None)) is None:
        return _call(mock, args, kwargs)
    if member in SPECIAL_MEMBERS:
        return getattr(mock, member)(*args)
    # Its own members hold the record of calls, and what it wraps leads to the judge's modules.
    if member.startswith("_") or member in _own_members() or mock._mock_wraps is not None:
        raise AttributeError(member)
    return getattr(mock, member)


def _call(mock: Any, args: Any, kwargs: dict[str, Any]) -> Any:
    """Here, `wraps=pd.read_csv` would read any file that the student's code names."""
    members = vars(mock)
    before = {key: members[key] for key in _WHAT_A_MOCK_CALLS}
    for key, original in before.items():
        is_raised = isinstance(original, type) and issubclass(original, BaseException)
        if not is_raised and (name := name_in_library(original)):
            members[key] = lambda *args, _name=name, **kwargs: RUN_YOUR_OWN + _name
    try:
        return mock(*args, **kwargs)
    finally:
        members.update(before)


@cache
def _own_members() -> frozenset[str]:
    from unittest.mock import AsyncMock

    return frozenset(dir(AsyncMock()))
