"""The runners of one piece of work, one at a time, so that none runs unwatched."""

from grader.course.config import Limits
from grader.judge.forkserver import ForkServer
from grader.judge.program import Program
from grader.judge.session import Session, Substitute

Substitutes = tuple[str, ...]  # Failed functions that the reference answers for.


class Sessions:
    def __init__(
        self, server: ForkServer, program: Program, limits: Limits, reference: Substitute
    ) -> None:
        self._server, self._limits, self._reference = server, limits, reference
        self._programs: dict[Substitutes, Program] = {(): program}
        self._current: tuple[tuple[bool, Substitutes], Session] | None = None

    def scored(self, substitutes: Substitutes = ()) -> Session:
        return self._switch(True, substitutes)

    def unscored(self, substitutes: Substitutes = ()) -> Session:
        """Return a runner that has seen no scored input, so what it says may be shown."""
        return self._switch(False, substitutes)

    def close(self) -> None:
        """End the runner, so that the next is a fresh one."""
        if self._current:
            self._current[1].close()
        self._current = None

    def _switch(self, is_scored: bool, substitutes: Substitutes) -> Session:
        if self._current is None or self._current[0] != (is_scored, substitutes):
            self.close()
            if substitutes not in self._programs:
                self._programs[substitutes] = self._programs[()].with_second_chances()
            answerers = dict.fromkeys(substitutes, self._reference)
            session = Session(self._server, self._programs[substitutes], self._limits, answerers)
            self._current = (is_scored, substitutes), session
        return self._current[1]
