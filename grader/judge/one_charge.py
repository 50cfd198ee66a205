"""One charge for one mistake: an exercise is not failed for calling one that has failed."""

from collections.abc import Collection, Container, Iterator
from typing import Protocol

from msgspec.structs import replace

from grader.execution.runners import Runners, Substitutes
from grader.judge import outcomes
from grader.judge.flags import review_flags
from grader.judge.helper_ways import HelperWays, helper_ways, names_read
from grader.judge.scorers import CaseScorer, Score, Scorer
from grader.records.result import Outcome
from grader.runner.failure import OF_AN_UNUSABLE_OBJECT, Obstacle
from grader.runner.protocol import Loaded


class RunTests(Protocol):
    def __call__(
        self, runners: Runners, substitutes: Substitutes = (), *, in_full: bool = False
    ) -> list[Outcome]: ...


class OneCharge:
    """Scores one student's exercises. One that fails is tried again, with the reference answering
    for the earlier failures.
    """

    def __init__(
        self, scorers: list[Scorer], runners: Runners, loaded: Loaded, harmful: Container[str] = ()
    ) -> None:
        """Those in `harmful` count as failures even if their answers are right."""
        self._runners, self._loaded = runners, loaded
        self._names = [scorer.name for scorer in scorers]
        self._unaided: dict[str, Score] = {}
        self._ways: dict[str, HelperWays] = {}
        self._earlier: dict[str, Score] = {}  # Those that the reference can answer for.
        self._failed: Substitutes = ()
        self._helpers: Substitutes = ()  # The first few of those. A change loads the file again.
        self.scores: list[Score] = []
        self._try_unaided(scorers)
        for scorer in scorers:
            self.scores.append(score := self._best_for(scorer))
            if scorer.can_be_substituted:
                self._earlier[scorer.name] = score
                if score.outcome.credit < 1 or scorer.name in harmful:
                    self._failed += (scorer.name,)

    def of_tests(self, tests: list[Outcome], run: RunTests) -> list[Outcome]:
        """Return these outcomes of pytest tests, after tries with help for the failed exercises."""
        runners, failed = self._runners, self._failed
        if not failed or _are_settled(tests):
            return tests
        helped = run(runners, failed)
        tests = list(map(_forgiven, tests, helped))
        # By each test that still fails, the substitutes that it called.
        used = {
            own.name: h.forgiven for own, h in zip(tests, helped, strict=True) if not own.credit
        }
        ways = {name: self._ways_of(name) for names in used.values() for name in names}
        if any(each.differ for each in ways.values()):
            tests = list(map(_forgiven, tests, run(self._in_students_ways(ways), failed)))
        if _are_settled(tests):
            return tests
        # This run changes no credit. It tells which tests fail only for the exercises they call.
        for number, mended in enumerate(run(runners, failed, in_full=True)):
            if (own := tests[number]).credit:
                continue
            if mended.credit:
                tests[number] = outcomes.blaming(own, mended.forgiven)
            elif self._may_be_misled(own.name, used[own.name], helped[number].status == "error"):
                tests[number] = _flagged(own, used[own.name])
        return tests

    def _best_for(self, scorer: Scorer) -> Score:
        unaided = self._unaided.get(scorer.name)
        if unaided and unaided.outcome.credit == 1:
            return unaided
        newer = self._failed[len(self._helpers) :]
        if not self._helpers or self._may_use(scorer, newer):
            self._helpers = self._failed
        helped = unaided
        if self._helpers or not helped:
            helped = scorer.score(self._runners, self._loaded, self._helpers)
        outcome = helped.outcome
        if outcome.credit == 1 or (not unaided and outcome.status == "timeout"):
            return _better(unaided or helped, helped)
        if not unaided:
            unaided = scorer.score(self._runners, self._loaded) if outcome.forgiven else helped
        best = _better(unaided, helped)
        for score in self._further_tries(scorer, helped):
            if score.outcome.credit == 1:
                return self._passed(score)
            best = score if score.outcome.credit > best.outcome.credit else best
        if outcome.forgiven and self._may_be_charged_twice(helped, unaided):
            best.outcome = _flagged(best.outcome, outcome.forgiven)
            if best.trial:  # So that feedback does not call it a separate mistake.
                best.trial.obstacles += _doubts(outcome.forgiven)
        return best

    def _try_unaided(self, scorers: list[Scorer]) -> None:
        runners, endless, failed = self._runners, list[str](), list[Scorer]()
        for scorer in scorers:
            # It may call an endless loop. Trying it with help first saves the wait.
            if not self._may_use(scorer, endless):
                self._unaided[scorer.name] = score = scorer.score(runners, self._loaded)
                failed += [scorer] * (score.outcome.credit < 1)
                if scorer.can_be_substituted and score.outcome.status == "timeout":
                    endless.append(scorer.name)
        # Looking at the helpers now, in the runner that is there, saves loading the file again.
        for number, helper in enumerate(failed):
            trial = self._unaided[helper.name].trial
            if trial and any(self._may_use(s, [helper.name]) for s in failed[number + 1 :]):
                session = None if trial.was_stopped else runners.scored()
                definition = self._loaded.definition(helper.name)
                self._ways[helper.name] = helper_ways(trial, definition, session)

    def _may_use(self, scorer: Scorer, others: Collection[str]) -> bool:
        """Its cases may run more of the student's code than the exercise, as `script.own` does."""
        if not others:
            return False
        cases = scorer.scored.cases if isinstance(scorer, CaseScorer) else []
        inputs = {f"{at.module}:{at.path}" for case in cases for at in case.instances.addresses()}
        return any(self._runners.may_use(name, others) for name in (scorer.name, *inputs))

    def _ways_of(self, name: str) -> HelperWays:
        """A helper that gives no answer by itself may give one with its own helpers mended."""
        score, ways = self._earlier[name], self._ways.get(name)
        if ways is None or (not ways.is_known and score.substitutes):
            can_run = score.trial and not score.trial.was_stopped
            session = self._runners.scored(score.substitutes) if can_run else None
            ways = self._ways[name] = helper_ways(
                score.trial, self._loaded.definition(name), session
            )
        return ways

    def _further_tries(self, scorer: Scorer, helped: Score) -> Iterator[Score]:
        """The reference's ways may not mix with the student's. Try theirs alone, then ours."""
        runners, loaded = self._runners, self._loaded
        definition = loaded.definition(scorer.name)
        if definition.code is None or definition.is_stub or definition.is_literal:
            return
        # Without a trial, as for a variable, it is not known which of them were called.
        used = helped.outcome.forgiven if helped.trial else self._helpers
        ways = {name: self._ways_of(name) for name in used if self._may_use(scorer, [name])}
        is_unusable = bool(ways) and _met_an_unusable_object(helped)
        if is_unusable or any(each.differ for each in ways.values()):
            in_their_ways = self._in_students_ways(ways)
            score = scorer.score(in_their_ways, loaded, self._helpers)
            if score.outcome.forgiven:
                score.runners = score.runners or in_their_ways
                yield score
        has_unchecked = is_unusable or any(each.unchecked for each in ways.values())
        if (has_unchecked and self._may_use(scorer, self._right())) or self._trains(helped):
            yield scorer.score(runners, loaded, tuple(self._earlier))

    def _right(self) -> list[str]:
        return [name for name in self._earlier if name not in self._failed]

    def _in_students_ways(self, ways: dict[str, HelperWays]) -> Runners:
        containers = {name: each.containers for name, each in ways.items()}
        return self._runners.in_students_ways(containers, self._right())

    def _trains(self, score: Score) -> bool:
        """Say whether it trains a right network, whose first weights are the student's choice."""
        if not score.trial or any(reply.failure for reply in score.trial.wrong):
            return False
        trials = {name: self._earlier[name].trial for name in self._right()}
        networks = [name for name, t in trials.items() if t and any(c.weights for c in t.cases)]
        draws = any(case.draws_from_torch for case in score.trial.cases)
        return draws and self._runners.may_use(score.outcome.name, networks)

    def _passed(self, score: Score) -> Score:
        """Name only the helpers that are wrong."""
        if score.trial:
            helpers = [name for name in score.outcome.forgiven if name in self._failed]
            score.outcome = outcomes.passed(score.outcome.name, helpers)
        return score

    def _may_be_charged_twice(self, helped: Score, unaided: Score) -> bool:
        outcome, crashes = helped.outcome, _met_an_unusable_object(helped)
        was_hindered = bool({*outcome.flags} - {*unaided.outcome.flags})
        return (
            was_hindered
            or _does_worse(helped, unaided)
            or self._may_be_misled(outcome.name, outcome.forgiven, crashes)
        )

    def _may_be_misled(self, name: str, helpers: list[str], crashes: bool) -> bool:
        """Say whether code may rest on more than the checked values of these helpers."""
        ways = list(map(self._ways_of, helpers))
        if any(each.has_other_form or (crashes and not each.is_known) for each in ways):
            return True
        if unchecked := {part for each in ways for part in each.unchecked}:
            unchecked &= names_read(name, self._names, self._loaded, self._runners.work)
        return bool(unchecked)


def _are_settled(tests: list[Outcome]) -> bool:
    return all(test.status in ("passed", "missing") for test in tests)


def _forgiven(own: Outcome, helped: Outcome) -> Outcome:
    return helped if helped.credit and helped.forgiven and not own.credit else own


def _better(unaided: Score, helped: Score) -> Score:
    """Return the better of the two, if the second had any help."""
    if helped.outcome.forgiven:
        return helped if helped.outcome.credit >= unaided.outcome.credit else unaided
    if helped.outcome.status != unaided.outcome.status:  # A metric's run that the help stopped.
        flags = {*unaided.outcome.flags, *helped.outcome.flags}
        unaided.outcome = replace(unaided.outcome, flags=sorted(flags))
    return unaided


def _does_worse(helped: Score, unaided: Score) -> bool:
    """Code that earns more with a wrong helper relies on it, and so does code that it keeps from
    crashing on most cases. A crash on a few is a bug of its own, in an edge.
    """
    ours, own = (each.trial.replies if each.trial else [] for each in (helped, unaided))
    crashes = sum(bool(a.failure and not b.failure) for a, b in zip(ours, own, strict=False))
    return 2 * crashes > len(ours) or helped.outcome.credit < unaided.outcome.credit


def _met_an_unusable_object(score: Score) -> bool:
    failures = (reply.failure for reply in score.trial.wrong) if score.trial else ()
    return any(failure and failure.builtin in OF_AN_UNUSABLE_OBJECT for failure in failures)


def _doubts(helpers: list[str]) -> list[Obstacle]:
    return [Obstacle("helper", name) for name in helpers]


def _flagged(outcome: Outcome, helpers: list[str]) -> Outcome:
    return replace(outcome, flags=sorted({*outcome.flags, *review_flags([], _doubts(helpers))}))
