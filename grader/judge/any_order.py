"""Giving wrong answers another try, in case the code only makes its layers in another order."""

from __future__ import annotations

from functools import cache, partial

from grader.course.cases.case import Case
from grader.course.cases.layer_order import depends_on_order, expected_in, unmatched_order
from grader.execution.session import Session
from grader.judge.trial import Reply, Trial, judged
from grader.runner.failure import OTHER_NAMES, Obstacle
from grader.runner.protocol import Ask
from grader.values.pytorch.draw_order import Order, OrderSearch, Undecided

_LIMITS_FOR_AN_ORDER = 10  # The search may take this many times the time limit.
_SAMPLED_FOR_ORDER = 4  # If another order mends none of so many wrong answers, it is no excuse.


class OrderTries:
    """Plays single cases in other orders, for as long as one exercise may take over that."""

    def __init__(self, session: Session, seconds: float, answer_bytes: int) -> None:
        self._session, self._seconds, self._answer_bytes = session, seconds, answer_bytes
        self._seconds_left = _LIMITS_FOR_AN_ORDER * seconds

    def is_right_in(self, case: Case, order: Order) -> bool:
        session = self._session
        if self._seconds_left <= 0 or not session.try_load():
            raise Undecided
        watchdog = session.connection.watchdog
        before = watchdog.spent
        ask = Ask(case.exercise.name, [(case.seed, case.calls)], order=order)
        answer = session.ask([ask], self._seconds, case.handles, self._answer_bytes).answers[0]
        self._seconds_left -= watchdog.spent - before
        if answer.failure and not answer.failure.builtin:  # Such as the time limit.
            raise Undecided
        reply = judged(case, answer)
        return not (reply.failure or case.compare(reply.value, expected_in(case, order)))


def in_any_order(trial: Trial, tries: OrderTries) -> Trial:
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
        return search.finds(start, partial(tries.is_right_in, reply.case))

    def may_be_mended_by_a_longer_search(reply: Reply) -> bool:
        """With too many alike draws to match, right code still agrees while they share a value."""
        every = unmatched_order(reply.case, is_loaded=is_loaded, however_many=True)
        is_searched = every == unmatched_order(reply.case, is_loaded=is_loaded)
        return not is_searched and tries.is_right_in(reply.case, every)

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
