"""What feedback knows about one exercise. It is worked out once for a class, when first needed."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from grader.course.assignment import Assignment
from grader.course.cases.case import Case
from grader.course.cases.drawing import changed_case, further_cases, unscored_cases
from grader.course.cases.giving_away import gives_away, hints_at_an_answer
from grader.errors import GraderError
from grader.feedback.evidence.arguments import Axis, shared_axes
from grader.feedback.evidence.metered_copy import MeteredCopy
from grader.feedback.facts.fact import Fact, Rank
from grader.feedback.facts.whole_case import facts_of_answer, facts_of_inputs
from grader.judge.case_set import CaseSet
from grader.judge.scorers import CaseScorer

LARGEST_STUDIED = 100_000  # Bytes of input. Larger cases would take too long to look through.
_NEARLY_ALL = 0.75

T = TypeVar("T")


class Study:
    def __init__(self, assignment: Assignment, scorer: CaseScorer) -> None:
        self.assignment, self.exercise = assignment, scorer.exercise
        self._scored, self._seed = scorer.scored.cases, assignment.course.config.seed
        self._facts: WeakKeyDictionary[Case, frozenset[Fact]] = WeakKeyDictionary()
        self._lists: dict[object, list[Any]] = {}

    @cached_property
    def pool(self) -> CaseSet:
        """Unscored cases, mostly small, in which causes are looked for."""
        return self._to_show(unscored_cases(self.exercise, self._seed, "pool", self._scored))

    @cached_property
    def further(self) -> CaseSet:
        """More unscored cases, of every size, to confirm what the pool suggests."""
        return self._to_show(
            further_cases(self.exercise, self._seed, self._scored, self.pool.cases)
        )

    @cached_property
    def axes(self) -> list[Axis]:
        return shared_axes(self.pool.cases)

    @cached_property
    def metered(self) -> MeteredCopy:
        return MeteredCopy(self.exercise)

    def once(self, find: Callable[..., Iterable[T]], *args: object) -> list[T]:
        """Return all that `find(study, *args)` yields. Later students get the same list."""
        if (key := (find, *args)) not in self._lists:
            self._lists[key] = list(find(self, *args))
        return self._lists[key]

    def facts(self, case: Case) -> frozenset[Fact]:
        if case not in self._facts:
            self._facts[case] = facts_of_inputs(case) | facts_of_answer(case)
        return self._facts[case]

    def changed(self, case: Case, args: tuple[Any, ...], *, any_size: bool = False) -> Case | None:
        """Return the case with other arguments, unless the generators would not give such ones.

        They must have all that every drawn case has, and nothing that no drawn case has. With
        `any_size`, they may be shorter than any that were drawn.
        """
        always, ever = self._domain
        try:
            changed = changed_case(case, args)
            facts = facts_of_inputs(changed)
            missing = {fact for fact in always - facts if not (any_size and fact.rank is Rank.SIZE)}
            if missing or facts - ever or self.metered.runs_too_long(changed):
                return None
            return changed if changed.difference(changed.reference_answer) is None else None
        except GraderError:  # The reference or a rule cannot cope with them.
            return None

    def is_secret(self, case: Case) -> bool:
        """Say whether it is a scored case, or has a typed-in answer."""
        is_scored = any(case.inputs_key == each.inputs_key for each in self._scored)
        return is_scored or self._gives_away(case) or self.hints_at_an_answer(case)

    def hints_at_an_answer(self, case: Case) -> bool:
        return hints_at_an_answer(self.assignment, case)

    def _gives_away(self, case: Case) -> bool:
        return gives_away(self.assignment, case, unless_common=True)

    def _to_show(self, cases: list[Case]) -> CaseSet:
        hinting = set(filter(self.hints_at_an_answer, cases))
        if len(hinting) > _NEARLY_ALL * len(cases):  # Then any of them points to it.
            cases = [case for case in cases if case not in hinting]
        return CaseSet([case for case in cases if not self._gives_away(case)])

    @cached_property
    def _domain(self) -> tuple[frozenset[Fact], frozenset[Fact]]:
        """The facts that hold of every drawn input, and those that hold of any."""
        cases = [case for case in self.pool.cases if case.size <= LARGEST_STUDIED]
        drawn = [self.facts(case) - facts_of_answer(case) for case in cases] or [frozenset()]
        return frozenset.intersection(*drawn), frozenset.union(*drawn)
