"""What a student's code made of some cases: each answer, judged."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from grader.course.cases.case import Case
from grader.errors import GraderError
from grader.runner.failure import TIMEOUT, UNSENDABLE, Failure, Obstacle
from grader.runner.protocol import Answer
from grader.values.codec import Handle, Malformed, decode
from grader.values.difference import Difference

T = TypeVar("T")


@dataclass(eq=False)
class Reply:
    """What the student's code made of one case. Students who gave the same bytes share one."""

    case: Case
    value: Any = None
    failure: Failure | None = None
    difference: Difference | None = None
    printed: str = ""
    opaque: str = ""  # The type of an object in the answer that could not cross as data.

    @cached_property
    def is_right(self) -> bool:
        return self.failure is None and self.difference is None

    def once(self, work_out: Callable[..., T], *args: object) -> T:
        """Return `work_out(*args, reply)`, which is remembered for all who share the reply."""
        known: dict[object, T] = self._worked_out
        if (key := (work_out, *args)) not in known:
            known[key] = work_out(*args, self)
        return known[key]

    @cached_property
    def _worked_out(self) -> dict[object, Any]:
        return {}


@dataclass
class Trial:
    """One run of some cases. The replies end early if the code was stopped."""

    cases: list[Case]
    replies: list[Reply]
    banned: str = ""  # A banned library that did the work.
    helped_by: list[str] = field(default_factory=list)  # The substitutes that were called.
    obstacles: list[Obstacle] = field(default_factory=list)  # Met, even if nothing was raised.
    passed_on: dict[str, bytes] = field(default_factory=dict)  # Each substitute's first arguments.

    @cached_property
    def wrong(self) -> list[Reply]:
        return [reply for reply in self.replies if not reply.is_right]

    @property
    def passed(self) -> bool:
        return not self.wrong and not self.banned

    @property
    def timed_out(self) -> bool:
        last = self.replies[-1].failure if self.replies else None
        return last is not None and last.kind == TIMEOUT

    @property
    def was_stopped(self) -> bool:
        return self.timed_out or len(self.replies) < len(self.cases)


class Opaque:
    """An object of the student's that is not data. It equals nothing."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object>"


@lru_cache(maxsize=256)
def _opaque_class(label: str) -> type[Opaque]:
    return type(label if label.isidentifier() else "unknown", (Opaque,), {"__module__": __name__})


def read_value(data: bytes, handles: dict[str, Any] | None = None) -> tuple[Any, str]:
    """Decode an answer, in which the only handles that mean anything are those of its inputs.

    Return it with the type of an object inside it that is neither data nor callable, if any.
    """
    opaque = ""

    def resolve(handle: Handle) -> Any:
        nonlocal opaque
        if handles and handle.key in handles:
            return handles[handle.key]
        kind = _opaque_class(handle.label[:60])
        opaque = kind.__name__ if handle.owner == "runner" else opaque
        return kind()

    return decode(data, resolve), opaque


def judged(case: Case, answer: Answer) -> Reply:
    if answer.failure:
        return Reply(case, failure=answer.failure, printed=answer.printed)
    try:
        if len(answer.values) != sum(call.checked for call in case.calls):
            raise Malformed("it is not one value for each call")
        values, opaque = zip(
            *(read_value(each, case.handles) for each in answer.values), strict=True
        )
        value = list(values) if case.is_script else values[0]
        return Reply(case, value, None, case.difference(value), answer.printed, max(opaque))
    except GraderError:
        raise
    except Exception as error:  # No right answer is so strange that it cannot be compared.
        reason = str(error) if isinstance(error, Malformed) else "it is of an unexpected type"
        return Reply(case, failure=Failure(UNSENDABLE, reason), printed=answer.printed)
