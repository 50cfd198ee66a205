"""The runners of one piece of work. Only one is alive at a time, so that none runs unwatched."""

from msgspec.structs import replace

from grader.course.config import Limits
from grader.execution.forkserver import ForkServer
from grader.execution.load_plan import LoadPlan
from grader.execution.reference_calls import ReferenceCalls
from grader.execution.session import Session
from grader.execution.stepping import SteppingSession
from grader.records.submission import Work

Substitutes = tuple[str, ...]  # Failed functions that the reference answers for.


class Runners:
    def __init__(
        self,
        work: Work,
        plan: LoadPlan,
        server: ForkServer,
        limits: Limits,
        reference: ReferenceCalls,
    ) -> None:
        self.work, self.limits = work, limits
        self._server, self._reference = server, reference
        self._plans: dict[Substitutes, LoadPlan] = {(): plan}
        self._current: tuple[tuple[bool, Substitutes] | None, Session] | None = None

    def scored(self, substitutes: Substitutes = ()) -> Session:
        """Return a runner that may see scored inputs and the reference's answers.

        Once it has seen either, nothing that it says may reach a student.
        """
        return self._switch(True, substitutes)

    def unscored(self) -> Session:
        """Return a runner that sees neither, so what it says may be shown."""
        return self._switch(False, ())

    def reference(self) -> Session:
        """Return a runner of the reference's own code."""
        return self._reference.session()

    def for_edits(self, substitutes: Substitutes) -> Session:
        """Return a runner whose code may be changed. Close it afterwards.

        It counts as scored, since it will see parts of right solutions.
        """
        if self._current and self._current[0] == (False, substitutes):
            self._current = (True, substitutes), self._current[1]
        return self.scored(substitutes)

    def of_edited(self, work: Work) -> "Runners":
        """End this runner, and return those for the same work with some of its code changed."""
        self.close()
        plan, old = self._plans[()], self.work.files
        request = replace(
            plan.request,
            cells=[(number, work.cells[number - 1].source) for number, _ in plan.request.cells],
            files=plan.request.files | {n: new for n, new in work.files.items() if new != old[n]},
        )
        plan = LoadPlan(request, plan.preload, dict(plan.skip), plan.kills)
        return Runners(work, plan, self._server, self.limits, self._reference)

    def stepping_plan(self, files: dict[str, bytes]) -> LoadPlan:
        """Return a plan that loads no cell. These files are added to the student's."""
        own = self._plans[()]
        request = replace(
            own.request,
            cells=[],
            is_notebook=True,
            functions=[],
            variables=[],
            files=own.request.files | files,
            statement_seconds=self.limits.cpu_seconds,
            load_seconds=self.limits.load_seconds,
        )
        return LoadPlan(request, own.preload)

    def stepping(self, plan: LoadPlan) -> SteppingSession:
        """Return a fresh runner for a notebook. The caller knows what it has seen."""
        self.close()
        session = SteppingSession(self._server, plan, self.limits)
        self._current = None, session
        return session

    def close(self) -> None:
        """End the runner, so that the next is a fresh one."""
        if self._current:
            self._current[1].close()
        self._current = None

    def _switch(self, is_scored: bool, substitutes: Substitutes) -> Session:
        if self._current is None or self._current[0] != (is_scored, substitutes):
            self.close()
            if substitutes not in self._plans:
                self._plans[substitutes] = self._plans[()].with_second_chances()
            answerers = dict.fromkeys(substitutes, self._reference)
            session = Session(self._server, self._plans[substitutes], self.limits, answerers)
            session.shows_operands = not is_scored
            self._current = (is_scored, substitutes), session
        return self._current[1]
