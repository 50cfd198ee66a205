"""Putting cases to a student's code, and judging each answer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache, partial
from typing import Any, TypeVar

from msgspec.structs import replace

from grader.course.cases.case import Case
from grader.course.cases.layer_order import depends_on_order, expected_in, unmatched_order
from grader.course.cases.tolerance import is_in_doubt
from grader.errors import GraderError
from grader.execution.session import Session
from grader.rules.sightings import Focus
from grader.runner.failure import OTHER_NAMES, TIMEOUT, UNSENDABLE, Failure, Obstacle
from grader.runner.protocol import OBSERVER, Answer, Ask
from grader.values.codec import Handle, Malformed, decode, room_for
from grader.values.difference import Difference
from grader.values.pytorch.draw_order import Order, OrderSearch, Undecided

T = TypeVar("T")

_BATCH_BYTES = 2**20
_REMEMBERED_ANSWERS = 40
_REMEMBERED_BYTES = 4096
_SAMPLED_FOR_ORDER = 4  # If another order mends none of so many wrong answers, it is no excuse.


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

    @cached_property
    def is_in_doubt(self) -> bool:
        return self.failure is None and is_in_doubt(self.case, self.value)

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

    @cached_property
    def wrong(self) -> list[Reply]:
        return [reply for reply in self.replies if not reply.is_right]

    @property
    def passed(self) -> bool:
        return not self.wrong and not self.banned

    @property
    def hangs_on_tiny_sizes(self) -> bool:
        """Whether it passes or fails according to whether the size of tiny answers matters."""
        if not (self.cases and self.cases[0].tiny_size):
            return False
        in_doubt = [reply for reply in self.replies if reply.is_in_doubt]
        return bool(in_doubt) and all(reply in in_doubt for reply in self.wrong)

    @property
    def timed_out(self) -> bool:
        last = self.replies[-1].failure if self.replies else None
        return last is not None and last.kind == TIMEOUT

    @property
    def was_stopped(self) -> bool:
        return self.timed_out or len(self.replies) < len(self.cases)


@dataclass(frozen=True)
class Observation:
    """Has a run of cases watched or timed. The runner calls `listener`, with what it sees."""

    focus: Focus
    listener: Callable[..., None]
    timed: bool = False


class CaseSet:
    """Cases of one exercise, encoded once for a whole class."""

    def __init__(self, cases: list[Case], *, always_together: bool = False) -> None:
        """Seeding takes as long as many a call. Cases that are `always_together` are repeatable
        with one seed, unless the code has to draw what the reference draws.
        """
        self.cases = cases
        self._handles = {key: value for case in cases for key, value in case.handles.items()}
        self._answer_bytes = sum(room_for(case.reference_answer) + 3000 for case in cases)
        seeds_once = always_together and not any(case.draws for case in cases)
        self._batches = [replace(each, seeds_once=seeds_once) for each in _batches(cases)]
        # Most right answers are the same byte for byte, so most need not even be decoded.
        self._seen: list[dict[tuple[bytes, ...], Reply]] = [{} for _ in cases]

    def put_to(self, session: Session, seconds: float, seen_by: Observation | None = None) -> Trial:
        if not self.cases:
            return Trial([], [])
        batches, handles = self._batches, self._handles
        if seen_by:
            batches = [replace(each, focus=seen_by.focus, timed=seen_by.timed) for each in batches]
            handles = handles | {OBSERVER: seen_by.listener}
        answers = session.ask(batches, seconds, handles, self._answer_bytes)
        replies = []
        for case, seen, answer in zip(self.cases, self._seen, answers.answers, strict=False):
            if answer.failure or answer.printed:
                replies.append(judged(case, answer))
                continue
            key = tuple(answer.values)
            if (reply := seen.get(key)) is None:
                reply = judged(case, answer)
                if len(seen) < _REMEMBERED_ANSWERS and sum(map(len, key)) < _REMEMBERED_BYTES:
                    seen[key] = reply
            replies.append(reply)
        trial = Trial(self.cases, replies, answers.banned, obstacles=answers.obstacles)
        if trial.wrong and not seen_by:
            trial = _in_any_order(trial, partial(self._is_right_in, session, seconds))
        trial.helped_by = session.take_substitutes_called()
        return trial

    def _is_right_in(self, session: Session, seconds: float, case: Case, order: Order) -> bool:
        ask = Ask(case.exercise.name, [(case.seed, case.calls)], order=order)
        answer = session.ask([ask], seconds, case.handles, self._answer_bytes).answers[0]
        if answer.failure and not answer.failure.builtin:  # Such as the time limit.
            raise Undecided
        reply = judged(case, answer)
        return not (reply.failure or case.compare(reply.value, expected_in(case, order)))


def _in_any_order(trial: Trial, is_right_in: Callable[[Case, Order], bool]) -> Trial:
    """Right code that makes its layers in another order starts from other weights."""
    is_loaded = OTHER_NAMES in trial.obstacles
    trial.obstacles = [each for each in trial.obstacles if each != OTHER_NAMES]
    answered = (reply for reply in trial.replies if not reply.failure)
    drawn = [reply for reply in answered if depends_on_order(reply.case, is_loaded=is_loaded)]
    if not (wrong := [reply for reply in drawn if not reply.is_right]):
        return trial
    search = OrderSearch()

    @cache
    def is_mended(reply: Reply) -> bool:
        start = unmatched_order(reply.case, is_loaded=is_loaded)
        return search.finds(start, partial(is_right_in, reply.case))

    def may_be_mended_by_a_longer_search(reply: Reply) -> bool:
        """With too many alike draws to match, right code still agrees while they share a value."""
        every = unmatched_order(reply.case, is_loaded=is_loaded, however_many=True)
        is_searched = every == unmatched_order(reply.case, is_loaded=is_loaded)
        return not is_searched and is_right_in(reply.case, every)

    mended: dict[Reply, Reply] = {}
    try:
        # An answer that was right has to stay so. Otherwise chance would help a bug twice.
        right = [reply for reply in drawn if reply.is_right]
        if any(map(is_mended, _sample(wrong))) and all(map(is_mended, right)):
            mended = {r: Reply(r.case, r.case.expected) for r in wrong if is_mended(r)}
        left = [reply for reply in wrong if reply not in mended]
        is_undecided = any(map(may_be_mended_by_a_longer_search, _sample(left)))
    except Undecided:
        is_undecided = True
    doubts = [Obstacle("order", trial.cases[0].exercise.name)] if is_undecided else []
    replies = [mended.get(reply, reply) for reply in trial.replies]
    return Trial(trial.cases, replies, trial.banned, obstacles=trial.obstacles + doubts)


def _sample(wrong: list[Reply]) -> list[Reply]:
    return wrong[:: len(wrong) // _SAMPLED_FOR_ORDER + 1]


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


def _batches(cases: list[Case]) -> Iterator[Ask]:
    """Large inputs go one at a time, so that they take little of the student's memory."""
    batch: list[Case] = []
    size = 0
    for case in cases:
        batch.append(case)
        size += case.size
        if size > _BATCH_BYTES or case is cases[-1]:
            asked = [(each.seed, each.calls) for each in batch]
            yield Ask(case.exercise.name, asked)
            batch, size = [], 0
