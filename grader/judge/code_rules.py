"""Taking off what each broken rule costs, once the answers have earned their credit."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from dataclasses import replace as changed
from typing import Any

import msgspec
from msgspec.structs import replace

from grader.course.cases.case import Case
from grader.course.code_rules import focus_of, key_of
from grader.course.fingerprint import digest
from grader.errors import GraderError
from grader.execution.runners import Runners
from grader.execution.session import Session
from grader.judge.case_set import CaseSet, Observation
from grader.judge.scorers import CaseScorer, Score
from grader.judge.speed import SpeedTest
from grader.rules.kinds import CodeRule, Forbid, KeepsInputs, Within
from grader.rules.sightings import Focus, Sighting
from grader.rules.wording import stated

_WATCHED_TIME_FACTOR = 3  # Watched code is slower. If it still runs out, it loses no points.
_MOST_SIGHTINGS = 2_000
_LONGEST_SIGHTING = 2_000


@dataclass
class Watched:
    sightings: list[Sighting]
    is_whole: bool  # It ran to its end, so the sightings are complete.


def watch(session: Session, cases: CaseSet, focus: Focus, seconds: float) -> Watched:
    seen: dict[Sighting, None] = {}

    def note(rows: object) -> None:
        for row in msgspec.convert(rows, list[tuple[object, ...]]):
            if len(seen) < _MOST_SIGHTINGS and len(repr(row)) < _LONGEST_SIGHTING:
                fields = dict(zip(Sighting.__match_args__, row, strict=True))
                seen[msgspec.convert(fields, Sighting)] = None

    trial = cases.put_to(session, seconds, Observation(focus, note))
    has_run = any(reply.failure is None for reply in trial.replies)
    return Watched(list(seen), has_run and not trial.was_stopped)


def calls_of(key: str, sightings: list[Sighting]) -> list[Sighting]:
    """Return the calls that a line of the student's made."""
    return [each for each in sightings if (each.kind, each.subject) == ("call", key) and each.file]


def _require_a_covered_call(scorer: CaseScorer, focus: Focus) -> None:
    """A method's rules bind only the calls that a case makes of it, so there has to be one."""
    if focus.method and not any(_covers_a_call(focus, case) for case in scorer.scored.cases):
        raise GraderError(
            f"{scorer.name} has rules, but no case calls it directly, so none would be checked. "
            "Have a Script call it, as in script.call(made, ...), where `made` is its object."
        )


def _covers_a_call(focus: Focus, case: Case) -> bool:
    called = []

    def make(function: Any, /, *args: Any, **kwargs: Any) -> Any:
        called.append(function)
        return function(*args, **kwargs)

    case.ask_the_reference(make)
    return any(map(focus.covers, called))


class RuleCheck:
    """The rules of one exercise."""

    def __init__(self, scorer: CaseScorer, scorers: Iterable[CaseScorer], seed: int) -> None:
        self.scorer, exercise = scorer, scorer.exercise
        self.rules = exercise.code_rules
        self._others = {key_of(each.exercise): each for each in scorers if each is not scorer}
        self.focus = focus_of(exercise, tuple(self._others))
        _require_a_covered_call(scorer, self.focus)
        self._warm_up = CaseSet(scorer.scored.cases[:1])
        self.speed_tests: dict[CodeRule, SpeedTest] = {
            rule: SpeedTest(exercise, rule, seed, self._warm_up, self.focus)
            for rule in self.rules
            if isinstance(rule, Within)
        }
        self._in_reference: dict[str, list[Sighting]] = {}

    def breaches(
        self, runners: Runners, score: Score, watched: Watched, excuses: "Excuses"
    ) -> dict[CodeRule, list[Sighting]]:
        """Return what breaks each broken rule."""
        found = {}
        for rule in self.rules:
            seen = rule.breaches(watched.sightings, is_whole=watched.is_whole)
            if rule in self.speed_tests:
                seen += self._timed(runners, score, rule, locate=bool(excuses.rules))
            # The points were earned with the reference's helper, so it must keep the rule too.
            for key in self._helpers(score):
                if self._rules_out(runners, rule, key):
                    seen += calls_of(key, watched.sightings) or [Sighting("call", key)]
            if charged := [each for each in seen if not excuses.cover(each)]:
                found[rule] = charged
        return found

    def watch(self, runners: Runners, session: Session, cases: CaseSet) -> Watched:
        seconds = self.scorer.seconds(runners, tuple(session.substitutes))
        return watch(session, cases, self.focus, _WATCHED_TIME_FACTOR * seconds)

    def slowest_line(
        self, session: Session, rule: CodeRule, warm_up: CaseSet, large: CaseSet
    ) -> list[Sighting]:
        seconds = self.speed_tests[rule].patience()
        warm_up.put_to(session, session.limits.cpu_seconds)
        focus = changed(self.focus, inputs=False, slowest_line=True)
        return list(filter(rule.objects_to, watch(session, large, focus, seconds).sightings))

    def with_help(self, runners: Runners, score: Score, unaided: Watched) -> Watched:
        """Add what the code goes on to do once its failed helpers answer."""
        if not (helpers := self._helpers(score)):
            return unaided
        session = runners.scored(score.substitutes)
        helped = self.watch(runners, session, self.scorer.scored)
        calls = [Sighting("call", key) for key in helpers]
        for key in helpers:
            calls += (each for each in self._reference_of(runners, key) if each.kind == "call")
        return Watched([*unaided.sightings, *helped.sightings, *calls], helped.is_whole)

    def _helpers(self, score: Score) -> list[str]:
        return [key for key, each in self._others.items() if each.name in score.outcome.forgiven]

    def _timed(
        self, runners: Runners, score: Score, rule: CodeRule, *, locate: bool
    ) -> list[Sighting]:
        session, test = runners.scored(), self.speed_tests[rule]
        verdict = test.run(session, runners.reference)
        if verdict is None:
            return []
        if verdict.kind == "wrong":  # A wrong answer of its own or of a helper is charged already.
            return [verdict] if score.outcome.credit == 1 and not score.outcome.forgiven else []
        lines = self.slowest_line(session, rule, self._warm_up, test.rounds[0]) if locate else []
        return lines or [verdict]

    def _rules_out(self, runners: Runners, rule: CodeRule, helper: str) -> bool:
        own = self._reference_of(runners, key_of(self.scorer.exercise))
        if any(each.kind == "call" and each.subject == helper for each in own):
            return False
        return rule.rules_out(self._reference_of(runners, helper))

    def _reference_of(self, runners: Runners, key: str) -> list[Sighting]:
        """Return what the reference does in an exercise, as far as these rules care."""
        if key not in self._in_reference:
            scorer = self._others.get(key, self.scorer)
            focus = changed(self.focus, method=scorer.exercise.address.method, inputs=False)
            seconds = _WATCHED_TIME_FACTOR * scorer.seconds(runners)
            watched = watch(runners.reference(), scorer.scored, focus, seconds)
            self._in_reference[key] = watched.sightings
        return self._in_reference[key]


@dataclass(frozen=True)
class Excuses:
    """One charge for rules: a breach inside a helper that lost points is charged only there."""

    rules: Mapping[str, list[CodeRule]]  # Of those exercises, by key.

    def cover(self, sighting: Sighting) -> bool:
        rules = (rule for key in sighting.inside for rule in self.rules.get(key, ()))
        loop = changed(sighting, kind="loop") if sighting.kind == "slow" else sighting
        return any(rule.objects_to(sighting) or rule.objects_to(loop) for rule in rules)


@dataclass(frozen=True)
class Breaches:
    """The rules that an exercise broke. The sightings come from scored cases: staff only."""

    check: RuleCheck
    by_rule: dict[CodeRule, list[Sighting]]
    excuses: Excuses


def changing_inputs(checks: Iterable[RuleCheck], runners: Runners, scores: list[Score]) -> set[str]:
    """Return the right answers that break `keeps_inputs`, and so may have spoilt a later one."""
    wrong = [n for n, score in enumerate(scores) if score.outcome.status in ("failed", "error")]
    earlier = {s.outcome.name for s in scores[: max(wrong, default=0)] if s.outcome.credit == 1}
    found = set()
    for check in checks:
        rule = next((each for each in check.rules if isinstance(each, KeepsInputs)), None)
        if rule and check.scorer.name in earlier:
            watched = check.watch(runners, runners.scored(), check.scorer.scored)
            if rule.breaches(watched.sightings, is_whole=watched.is_whole):
                found.add(check.scorer.name)
    return found


def enforce(
    checks: Iterable[RuleCheck], runners: Runners, scores: list[Score], *, one_charge: bool
) -> dict[str, Breaches]:
    """Lower the credit in `scores`, and return why, by exercise."""
    by_name = {score.outcome.name: score for score in scores}
    scored = {check: by_name[check.scorer.name] for check in checks}
    earning = [check for check, score in scored.items() if score.outcome.credit]
    if earning:
        runners.close()  # The code may remember answers, and not run again to give them.
    # All are watched unaided first, since each change of helpers loads the student's file again.
    on = {check: scored[check].runners or runners for check in earning}
    seen = {check: check.watch(own, own.scored(), check.scorer.scored) for check, own in on.items()}
    seen = {check: check.with_help(own, scored[check], seen[check]) for check, own in on.items()}
    found, excuses = {}, Excuses({})
    for check, score in scored.items():
        by_rule = check.breaches(on[check], score, seen[check], excuses) if check in seen else {}
        if by_rule:
            found[check.scorer.name] = Breaches(check, by_rule, excuses)
            _charge(score, list(by_rule))
        if one_charge and score.outcome.credit < 1:
            called = [s.subject for each in by_rule.values() for s in each if s.kind == "call"]
            rules = [*check.rules, Forbid(1, functions=tuple(called))]
            excuses = Excuses({**excuses.rules, key_of(check.scorer.exercise): rules})
    return found


def _charge(score: Score, broken: list[CodeRule]) -> None:
    outcome = score.outcome
    score.outcome = replace(
        outcome,
        status="failed" if outcome.status == "passed" else outcome.status,
        credit=round(outcome.credit * max(0, 1 - sum(rule.costs for rule in broken)), 6),
        message=" ".join(["It breaks a rule.", *map(stated, broken)]),
        behaviour=digest(outcome.credit, *map(stated, broken)),
    )
