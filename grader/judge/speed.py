"""Timing an exercise against the reference, so that a busy machine changes no grade.

The code is slow only if its best time, over several inputs, is well past what the reference's
median allows. While it seems slow, the reference is timed again, under the same load.
"""

import math
from collections.abc import Callable
from statistics import median

from grader.course.authoring import Exercise
from grader.course.cases.drawing import large_cases
from grader.errors import GraderError
from grader.execution.session import Session
from grader.execution.stopwatch import Stopwatch
from grader.judge.case_set import CaseSet, Observation
from grader.judge.trial import Reply
from grader.rules.kinds import Within
from grader.rules.sightings import Focus, Sighting
from grader.runner.failure import TIMEOUT

_ROUNDS = 5
_MARGIN = 1.25
_SLACK_SECONDS = 0.0005  # For the messages on either side of the call.
_HOPELESS = 4  # Code that is this many times too slow in two rounds is timed no more.
_BYTES_A_SECOND = 20e6  # The least that a runner decodes.


class SpeedTest:
    def __init__(
        self, exercise: Exercise, rule: Within, seed: int, warm_up: CaseSet, focus: Focus
    ) -> None:
        """`warm_up` is played before each timing, for what the code imports or compiles once."""
        self._exercise, self._rule, self._warm_up, self._focus = exercise, rule, warm_up, focus
        cases = large_cases(exercise, rule.on, seed, "scored", _ROUNDS)
        self.rounds = [CaseSet([case]) for case in cases]
        # With one input for all rounds, a runner could remember the answer.
        self._repeats = len({case.inputs_key for case in cases}) < len(cases)
        self._usual: float | None = None

    def run(self, session: Session, reference: Callable[[], Session]) -> Sighting | None:
        """Return the sighting that the code is slow, or that it is wrong, if it is."""
        if self._usual is None:
            self._usual = median(self._of_reference(each, reference()) for each in self.rounds)
        baseline, lately, times = self._usual, [], []
        for case in self.rounds:
            seconds, reply = self._timed(case, session, self.patience())
            times.append(seconds)
            if min(times) > self._allowed(baseline):
                lately.append(self._of_reference(case, reference()))
            if len(lately) > _ROUNDS // 2:  # One or two timings may be off by chance.
                baseline = max(self._usual, median(lately))
            if min(times) <= self._allowed(baseline):
                return None if reply.is_right or seconds == math.inf else Sighting("wrong")
            if len(times) > 1 and min(times) > _HOPELESS * self._allowed(baseline):
                break
        return Sighting("slow")

    def patience(self) -> float:
        """Return the CPU seconds after which a round is stopped, its decoding included."""
        size = self.rounds[0].cases[0].size
        return 1 + size / _BYTES_A_SECOND + _HOPELESS * self._allowed(self._usual or 0)

    def _allowed(self, baseline: float) -> float:
        return self._rule.times * _MARGIN * baseline + _SLACK_SECONDS

    def _of_reference(self, case: CaseSet, session: Session) -> float:
        limit = self._exercise.cpu_seconds or session.limits.cpu_seconds
        seconds, reply = self._timed(case, session, limit + self.patience())
        if not reply.is_right:
            raise GraderError(
                f"The reference for {self._exercise.name} gives no right answer to the large input "
                "of its `within` rule when it is graded. Try a smaller input."
            )
        return seconds

    def _timed(self, case: CaseSet, session: Session, limit: float) -> tuple[float, Reply]:
        if self._repeats:
            session.close()
        self._warm_up.put_to(session, self._exercise.cpu_seconds or session.limits.cpu_seconds)
        stopwatch = Stopwatch(session)
        trial = case.put_to(session, limit, Observation(self._focus, stopwatch, timed=True))
        reply = trial.replies[0]
        if reply.failure:
            return math.inf if reply.failure.kind == TIMEOUT else 0.0, reply
        return math.inf if stopwatch.seconds is None else stopwatch.seconds, reply
