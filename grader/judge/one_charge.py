"""One charge for one mistake: an exercise is not failed for calling one that has failed.

An exercise gets these tries until one passes, and keeps the best:

1. Unaided.
2. Helped: the reference answers for the earlier exercises that failed.
3. In the student's ways: it answers in their types, and calls their right functions.
4. In the reference's ways: it answers for every earlier exercise, right or wrong.

The last two are only for code that calls a helper with other ways than the reference's.
"""

from collections.abc import Collection, Container, Iterable, Iterator
from typing import Protocol

from msgspec.structs import replace

from grader.execution.runners import Runners, Substitutes
from grader.judge import outcomes
from grader.judge.earlier_exercises import EarlierExercises
from grader.judge.flags import review_flags
from grader.judge.scorers import CaseScorer, Score, Scorer
from grader.judge.trial import Trial
from grader.records.result import Outcome
from grader.runner.failure import OF_AN_UNUSABLE_OBJECT, Obstacle
from grader.runner.protocol import Loaded


class RunTests(Protocol):
    def __call__(
        self, runners: Runners, substitutes: Substitutes = (), *, in_full: bool = False
    ) -> list[Outcome]: ...


class OneCharge:
    """Scores one student's exercises."""

    def __init__(
        self, scorers: list[Scorer], runners: Runners, loaded: Loaded, harmful: Container[str] = ()
    ) -> None:
        """Those in `harmful` count as failures even if their answers are right."""
        self._runners, self._loaded = runners, loaded
        self._earlier = EarlierExercises(runners, loaded, [scorer.name for scorer in scorers])
        self._helpers: Substitutes = ()  # The first few failures. A change loads the file again.
        self.scores: list[Score] = []
        unaided = self._try_all_unaided(scorers)
        for scorer in scorers:
            first = self._try_without_wrong_inputs(scorer, unaided) or unaided.get(scorer.name)
            self.scores.append(score := self._best_try(scorer, first))
            if scorer.can_be_substituted:
                has_failed = score.outcome.credit < 1 or scorer.name in harmful
                self._earlier.add(scorer.name, score, has_failed=has_failed)

    def of_tests(self, tests: list[Outcome], run: RunTests) -> list[Outcome]:
        """Return these outcomes of pytest tests, after the second and third of the tries."""
        runners, earlier = self._runners, self._earlier
        if not earlier.failed or _are_settled(tests):
            return tests
        helped = run(runners, earlier.failed)
        tests = list(map(_forgiven, tests, helped))
        failing = [each for own, each in zip(tests, helped, strict=True) if not own.credit]
        helpers = list(dict.fromkeys(name for each in failing for name in each.forgiven))
        if any(earlier.ways_of(name).differ for name in helpers):
            in_students_ways = run(earlier.runners_in_ways_of(helpers), earlier.failed)
            tests = list(map(_forgiven, tests, in_students_ways))
        if _are_settled(tests):
            return tests
        # This run changes no credit. It tells which tests fail only for the exercises they call.
        mended = run(runners, earlier.failed, in_full=True)
        return list(map(self._with_cause, tests, helped, mended))

    def _with_cause(self, test: Outcome, helped: Outcome, mended: Outcome) -> Outcome:
        if test.credit:
            return test
        if mended.credit:
            return outcomes.blaming(test, mended.forgiven)
        if self._earlier.may_mislead(test.name, helped.forgiven, crashes=helped.status == "error"):
            return _flagged(test, _second_charges(helped.forgiven))
        return test

    def _try_all_unaided(self, scorers: list[Scorer]) -> dict[str, Score]:
        """Leave out those that may call an endless loop: trying with help first saves the wait."""
        scores, endless, failed = dict[str, Score](), list[str](), list[Scorer]()
        for scorer in scorers:
            if self._may_use(scorer, endless):
                continue
            score = scores[scorer.name] = scorer.score(self._runners, self._loaded)
            if score.outcome.credit < 1:
                failed.append(scorer)
            if scorer.can_be_substituted and score.outcome.status == "timeout":
                endless.append(scorer.name)
        # Looking at the helpers now, in the runner that is there, saves loading the file again.
        for number, helper in enumerate(failed):
            score, later = scores[helper.name], failed[number + 1 :]
            if score.trial and any(self._may_use(each, [helper.name]) for each in later):
                self._earlier.look_at(helper.name, score)
        return scores

    def _try_without_wrong_inputs(self, scorer: Scorer, unaided: dict[str, Score]) -> Score | None:
        """Code that is passed a wrong exercise must not pass for making up for it."""
        passed = scorer.passed(self._runners) if isinstance(scorer, CaseScorer) else []
        wrong = tuple(n for n in passed if n not in unaided or unaided[n].outcome.credit < 1)
        return scorer.score(self._runners, self._loaded, wrong) if wrong else None

    def _best_try(self, scorer: Scorer, unaided: Score | None) -> Score:
        if unaided and unaided.outcome.credit == 1:
            return unaided
        helped = self._try_helped(scorer, unaided)
        called = helped.outcome.forgiven
        if helped.outcome.credit == 1 or (not unaided and helped.outcome.status == "timeout"):
            return _better(unaided or helped, helped)
        if not unaided:
            unaided = scorer.score(self._runners, self._loaded) if called else helped
        best = _better(unaided, helped)
        for score in self._tries_in_other_ways(scorer, helped):
            if score.outcome.credit == 1:
                return self._naming_wrong_helpers(score, called)
            if score.outcome.credit > best.outcome.credit:
                best = score
        doubts = self._doubts_of_right_helpers(scorer, helped)
        if called and self._may_be_charged_twice(helped, unaided):
            doubts += _second_charges(called)
        doubts += _second_charges(self._earlier.gone_around(scorer.name, called))
        best.outcome = _flagged(best.outcome, doubts)
        if best.trial:  # So that feedback does not call it a separate mistake.
            best.trial.obstacles += doubts
        return best

    def _try_helped(self, scorer: Scorer, unaided: Score | None) -> Score:
        failed = self._earlier.failed
        if unaided and not self._may_use(scorer, failed):
            return unaided
        if not self._helpers or self._may_use(scorer, failed[len(self._helpers) :]):
            self._helpers = failed
        return scorer.score(self._runners, self._loaded, self._helpers)

    def _tries_in_other_ways(self, scorer: Scorer, helped: Score) -> Iterator[Score]:
        """The reference's ways may not mix with the student's. Try theirs alone, then ours."""
        earlier, definition = self._earlier, self._loaded.definition(scorer.name)
        if definition.code is None or definition.is_stub or definition.is_literal:
            return
        # Without a trial, as for a variable, it is not known which of them were called.
        called = helped.outcome.forgiven if helped.trial else self._helpers
        helpers = [name for name in called if self._may_use(scorer, [name])]
        ways = list(map(earlier.ways_of, helpers))
        is_unusable = bool(helpers) and _met_an_unusable_object(helped)
        if is_unusable or any(each.differ for each in ways):
            yield from self._try_in_students_ways(scorer, helpers)
        has_unchecked = is_unusable or any(each.unchecked for each in ways)
        if has_unchecked and self._may_use(scorer, earlier.right):
            yield self._try_in_references_ways(scorer)

    def _try_in_students_ways(self, scorer: Scorer, helpers: list[str]) -> Iterator[Score]:
        """Yield nothing if no helper was called, since that is only a second unaided try."""
        runners = self._earlier.runners_in_ways_of(helpers)
        score = scorer.score(runners, self._loaded, self._helpers)
        if score.outcome.forgiven:
            score.runners = score.runners or runners
            yield score

    def _try_in_references_ways(self, scorer: Scorer) -> Score:
        return scorer.score(self._runners, self._loaded, self._earlier.names)

    def _naming_wrong_helpers(self, passed: Score, called_before: list[str]) -> Score:
        """The reference may have answered for right ones too, and through them for wrong ones."""
        if passed.trial:
            called = {*passed.outcome.forgiven, *called_before}
            wrong = [name for name in self._earlier.failed if name in called]
            flags = passed.outcome.flags
            passed.outcome = replace(outcomes.passed(passed.outcome.name, wrong), flags=flags)
        return passed

    def _doubts_of_right_helpers(self, scorer: Scorer, helped: Score) -> list[Obstacle]:
        """Name the helpers that passed their own cases, if it passes with the reference's.

        That earns no credit. A bug that those cases missed has to cost something, and a network's
        other first weights cannot be told from a `detach` in it.
        """
        trial, earlier = helped.trial, self._earlier
        if not trial or (trial.was_stopped and not self._is_stuck_elsewhere(scorer, trial)):
            return []
        used = [name for name in earlier.right if self._may_use(scorer, [name])]
        if not used or (outcome := self._try_in_references_ways(scorer).outcome).credit < 1:
            return []
        is_trained = any(case.draws_from_torch for case in trial.cases)
        networks = [name for name in earlier.right_networks() if is_trained and name in used]
        called = [name for name in used if name in outcome.forgiven]
        return [Obstacle("network" if networks else "passed helper", n) for n in networks or called]

    def _is_stuck_elsewhere(self, scorer: Scorer, trial: Trial) -> bool:
        """Only then is another try worth the wait."""
        stop = trial.replies[-1].failure if trial.replies else None
        loop, own = stop and (stop.endless or stop.stuck), self._loaded.definition(scorer.name).code
        return bool(loop and own and loop.source not in own.source)

    def _may_be_charged_twice(self, helped: Score, unaided: Score) -> bool:
        outcome, crashes = helped.outcome, _met_an_unusable_object(helped)
        was_hindered = bool({*outcome.flags} - {*unaided.outcome.flags})
        return (
            was_hindered
            or _does_worse(helped, unaided)
            or self._earlier.got_a_batch(helped.trial)
            or self._earlier.may_mislead(outcome.name, outcome.forgiven, crashes=crashes)
        )

    def _may_use(self, scorer: Scorer, others: Collection[str]) -> bool:
        """Its cases may run more of the student's code than the exercise, as `script.own` does."""
        if not others:
            return False
        cases = scorer.scored.cases if isinstance(scorer, CaseScorer) else []
        inputs = {f"{at.module}:{at.path}" for case in cases for at in case.instances.addresses()}
        return any(self._runners.may_use(name, others) for name in (scorer.name, *inputs))


def _are_settled(tests: list[Outcome]) -> bool:
    return all(test.status in ("passed", "missing") for test in tests)


def _forgiven(own: Outcome, helped: Outcome) -> Outcome:
    return helped if helped.credit and helped.forgiven and not own.credit else own


def _better(unaided: Score, helped: Score) -> Score:
    """Return the better of the two, if the second had any help."""
    if _is_slow_only_with_help(unaided, helped):
        return unaided
    if helped.outcome.forgiven:
        return helped if helped.outcome.credit >= unaided.outcome.credit else unaided
    if helped.outcome.status != unaided.outcome.status:  # A metric's run that the help stopped.
        flags = {*unaided.outcome.flags, *helped.outcome.flags}
        unaided.outcome = replace(unaided.outcome, flags=sorted(flags))
    return unaided


def _is_slow_only_with_help(unaided: Score, helped: Score) -> bool:
    """Each call to the reference takes a round trip, which is not the student's time to explain."""
    if not (helped.trial and helped.trial.timed_out and helped.outcome.forgiven):
        return False
    stopped = helped.trial.replies[-1].failure
    has_ended = unaided.trial is not None and not any(e.failure for e in unaided.trial.replies)
    is_no_better = helped.outcome.credit <= unaided.outcome.credit
    return has_ended and is_no_better and not (stopped and stopped.endless)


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


def _second_charges(helpers: Iterable[str]) -> list[Obstacle]:
    return [Obstacle("helper", name) for name in helpers]


def _flagged(outcome: Outcome, doubts: list[Obstacle]) -> Outcome:
    if not doubts:
        return outcome
    return replace(outcome, flags=sorted({*outcome.flags, *review_flags([], doubts)}))
