"""Saying which line broke a rule. The line is found anew, in a runner that sees no scored case."""

from collections.abc import Callable

from msgspec.structs import replace

from grader.course.cases.drawing import large_cases
from grader.course.fingerprint import digest
from grader.execution.runners import Runners
from grader.judge import outcomes
from grader.judge.case_set import CaseSet
from grader.judge.code_rules import Breaches, calls_of
from grader.judge.scorers import Score
from grader.records.result import Outcome, StaffOnly
from grader.rules.kinds import CodeRule, Within
from grader.rules.sightings import Sighting
from grader.rules.wording import stated, where
from grader.runner.protocol import Definition

_RIGHT = "Its answers to our usual cases are right, but it breaks a rule."
_NOT_SHOWN = "Yours breaks this rule, though no small example shows where."


class RuleExplainer:
    def __init__(self, pool: Callable[[str], CaseSet], seed: int) -> None:
        self._pool, self._seed = pool, seed
        self._large: dict[CodeRule, CaseSet] = {}

    def explain(
        self,
        runners: Runners,
        score: Score,
        outcome: Outcome,
        breaches: Breaches,
        definition: Definition,
    ) -> Outcome:
        """Add to `outcome`, which has the feedback on the answers."""
        runners.close()  # The code may remember answers, and not run again to give them.
        pool = self._pool(outcome.name)
        seen = breaches.check.watch(runners, runners.unscored(), pool).sightings
        parts = [outcome.message] if score.trial and score.trial.wrong else [_RIGHT]
        for rule, scored in breaches.by_rule.items():
            unscored = seen
            if isinstance(rule, Within) and scored[0].kind == "slow":
                unscored = self._slowest_line(runners, breaches, rule, pool)
            parts.append(f"{stated(rule)} {_shown(rule, scored, unscored, breaches, definition)}")
        staff = outcome.staff or StaffOnly()
        found = (f"On a scored case: {where(each[0])}\n" for each in breaches.by_rule.values())
        return replace(
            outcome,
            message="\n".join(parts),
            code=outcomes.code(definition),
            behaviour=digest(outcome.behaviour, *map(stated, breaches.by_rule)),
            staff=replace(staff, output="".join([*found, staff.output])),
        )

    def _slowest_line(
        self, runners: Runners, breaches: Breaches, rule: Within, pool: CaseSet
    ) -> list[Sighting]:
        check = breaches.check
        if rule not in self._large:
            cases = large_cases(check.scorer.exercise, rule.on, self._seed, "pool", 1)
            timed = {each.cases[0].inputs_key for each in check.speed_tests[rule].rounds}
            self._large[rule] = CaseSet([each for each in cases if each.inputs_key not in timed])
        warm_up = CaseSet(pool.cases[:1])
        return check.slowest_line(runners.unscored(), rule, warm_up, self._large[rule])


def _shown(
    rule: CodeRule,
    scored: list[Sighting],
    unscored: list[Sighting],
    breaches: Breaches,
    definition: Definition,
) -> str:
    """Of `scored`, only a kind and one of the author's own names are passed on."""
    check, first = breaches.check, scored[0]
    offences = [each for each in unscored if rule.objects_to(each)]
    offences = [each for each in offences if not breaches.excuses.cover(each)]
    if found := min(offences, key=lambda each: not each.file, default=None):
        return where(_placed(found, definition))
    if first.kind in ("no call", "slow", "wrong") and first.subject in ("", *check.focus.functions):
        return where(_placed(Sighting(first.kind, first.subject), definition))
    if first.kind == "call" and first.subject in check.focus.functions:
        call = [*calls_of(first.subject, unscored), Sighting("call", first.subject)][0]
        return f"{where(_placed(call, definition))}. That function does not keep this rule."
    return _NOT_SHOWN


def _placed(sighting: Sighting, definition: Definition) -> Sighting:
    """Where no one line did it, point to the start of the definition."""
    if sighting.file or not (code := definition.code):
        return sighting
    source = code.source.partition("\n")[0].strip()
    return Sighting(sighting.kind, sighting.subject, (), code.place, code.first_line, source)
