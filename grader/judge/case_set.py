"""Putting cases to a student's code."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from grader.course.cases.case import Case
from grader.execution.session import Session
from grader.judge.any_order import OrderTries, in_any_order
from grader.judge.trial import Reply, Trial, judged
from grader.rules.sightings import Focus
from grader.runner.protocol import OBSERVER, Ask
from grader.values.codec import room_for

_BATCH_BYTES = 2**20
_REMEMBERED_ANSWERS = 40
_REMEMBERED_BYTES = 4096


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
            trial = in_any_order(trial, OrderTries(session, seconds, self._answer_bytes))
        trial.helped_by = session.take_substitutes_called()
        trial.passed_on = session.first_arguments
        return trial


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
