"""The runners of one piece of work. Only one is alive at a time, so that none runs unwatched."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from msgspec.structs import replace

from grader.course.config import Limits
from grader.execution.forkserver import ForkServer
from grader.execution.load_plan import LoadPlan
from grader.execution.needed_code import NeededCode
from grader.execution.reference_calls import ReferenceCalls
from grader.execution.session import Session
from grader.execution.stepping import SteppingSession
from grader.records.submission import Work
from grader.runner.failure import Failure
from grader.values.address import Address
from grader.values.containers import Containers

Substitutes = tuple[str, ...]  # Failed functions that the reference answers for.

# Beyond either, loading the whole file costs more than finding the part that an exercise needs.
_MANY_NAMES = 30
_SLOW_LOAD_SECONDS = 0.1


@dataclass
class _LiveRunner:
    """The one runner that a piece of work has, whichever version of its code that loads."""

    session: Session | None = None
    purpose: tuple["Runners", bool, Substitutes] | None = None  # The flag says if it is scored.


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
        self._live = _LiveRunner()
        self.whole = self  # Those of all the code, where these are `narrowed`.
        self._names: set[str] | None = None  # Those that a narrowed file needs.
        # Only runners with substitutes get these: the containers are a scored runner's words.
        self._containers: dict[str, dict[str, Containers]] = {}
        self._lent: list[str] = []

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
        if self._live.purpose == (self, False, substitutes):
            self._live.purpose = self, True, substitutes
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
        edited = Runners(work, plan, self._server, self.limits, self._reference)
        edited._live, edited._names = self._live, self._names
        edited._containers, edited._lent = self._containers, self._lent
        return edited

    def without(self, places: Collection[str]) -> "Runners":
        """End this runner, and return those that skip the statements at these places."""
        rest = self.of_edited(self.work)
        rest._plans[()].skip |= dict.fromkeys(places, Failure("left out"))
        return rest

    def in_students_ways(
        self, containers: dict[str, dict[str, Containers]], right: list[str]
    ) -> "Runners":
        """End this runner, and return those in which the reference fits in with the student's code.

        It answers in their `containers`, and calls their `right` functions in place of its own.
        """
        other = self.of_edited(self.work)
        other._plans[()].answers_at = self._plans[()].answers_at
        other._containers, other._lent = containers, right
        return other

    def narrowed(self, name: str) -> "Runners | None":
        """Return those that load only what this exercise seems to need, if that is worth while.

        The choice depends on timing, so no credit may come from them.
        """
        plan = self._plans[()]
        names = len(plan.request.functions) + len(plan.request.variables)
        needed = (names > _MANY_NAMES or plan.seconds > _SLOW_LOAD_SECONDS) and self._needed_code
        if not (needed and (work := needed.work_for(self._top(name)))):
            return None
        part = self.of_edited(work)
        part.whole, part._names = self, needed.names(self._top(name))
        request = part._plans[()].request
        part._plans[()].request = replace(
            request,
            cells=[(number, source) for number, source in request.cells if source],
            functions=list(part._within(request.functions)),
            variables=list(part._within(request.variables)),
        )
        return part

    def _within(self, exercises: Collection[str]) -> tuple[str, ...]:
        """Return those of the exercises that have a part in the code that these runners load."""
        names = self._names
        return tuple(each for each in exercises if names is None or self._top(each) in names)

    def may_use(self, name: str, others: Collection[str]) -> bool:
        """Return whether an exercise may use any of these functions, methods or exercises."""
        if not others or not (needed := self._needed_code):
            return bool(others)
        return needed.may_use(self._top(name), map(self._top, others))

    def exercises_at(self, addresses: Collection[Address]) -> list[str]:
        request = self._plans[()].request
        return [name for name in request.functions if request.address(name) in addresses]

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
        self._live.session = session
        return session

    def close(self) -> None:
        """End the runner, so that the next is a fresh one."""
        if self._live.session:
            self._live.session.close()
        self._live.session = self._live.purpose = None

    def _top(self, name: str) -> str:
        return self._plans[()].request.address(name).top

    @cached_property
    def _needed_code(self) -> NeededCode | None:
        """It is not worked out for code that is in several files."""
        is_one_file = self.work.cells and not any(file.endswith(".py") for file in self.work.files)
        return NeededCode(self.work) if is_one_file else None

    def _switch(self, is_scored: bool, substitutes: Substitutes) -> Session:
        live, substitutes = self._live, self._within(substitutes)
        if live.session is None or live.purpose != (self, is_scored, substitutes):
            self.close()
            if substitutes not in self._plans:
                plan = self._plans[substitutes] = self._plans[()].with_second_chances()
                plan.request = replace(plan.request, containers=self._containers, lent=self._lent)
            answerers = dict.fromkeys(substitutes, self._reference)
            session = Session(self._server, self._plans[substitutes], self.limits, answerers)
            session.shows_operands = not is_scored
            live.session, live.purpose = session, (self, is_scored, substitutes)
        return live.session
