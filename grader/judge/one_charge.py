"""One charge for one mistake: an exercise is not failed for calling one that has failed."""

from collections.abc import Collection, Container, Iterator

from msgspec.structs import replace

from grader.execution.runners import Runners, Substitutes
from grader.judge import outcomes
from grader.judge.flags import review_flags
from grader.judge.helper_ways import HelperWays, helper_ways, names_read
from grader.judge.scorers import CaseScorer, Score, Scorer
from grader.runner.failure import OF_AN_UNUSABLE_OBJECT, Obstacle
from grader.runner.protocol import Loaded


def charge_once(
    scorers: list[Scorer], runners: Runners, loaded: Loaded, harmful: Container[str] = ()
) -> tuple[list[Score], Substitutes]:
    """Score each exercise. One that fails is tried again, with the reference answering for the
    earlier failures. Return the scores, and the functions that the reference answered for.

    Those in `harmful` count as failures even if their answers are right.
    """
    tries = _Tries(scorers, runners, loaded)
    scores = []
    for scorer in scorers:
        scores.append(score := tries.best_for(scorer))
        if scorer.can_be_substituted:
            tries.note(scorer.name, score, score.outcome.credit < 1 or scorer.name in harmful)
    return scores, tries.failed


class _Tries:
    """Those of one student's exercises. Each is first tried with no help, and then in turn."""

    def __init__(self, scorers: list[Scorer], runners: Runners, loaded: Loaded) -> None:
        self._runners, self._loaded = runners, loaded
        self._names = [scorer.name for scorer in scorers]
        self._unaided: dict[str, Score] = {}
        self._ways: dict[str, HelperWays] = {}
        self._earlier: dict[str, Score] = {}  # Those that the reference can answer for.
        self.failed: Substitutes = ()
        self._helpers: Substitutes = ()  # Each change to these loads the student's file again.
        self._try_unaided(scorers)

    def note(self, name: str, score: Score, has_failed: bool) -> None:
        self._earlier[name] = score
        self.failed += (name,) * has_failed

    def best_for(self, scorer: Scorer) -> Score:
        unaided = self._unaided.get(scorer.name)
        if unaided and unaided.outcome.credit == 1:
            return unaided
        newer = self.failed[len(self._helpers) :]
        if not self._helpers or self._may_use(scorer, newer):
            self._helpers = self.failed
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
            _flag(best, outcome.forgiven)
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
        right = [name for name in self._earlier if name not in self.failed]
        differ = _met_an_unusable_object(helped) or any(each.unchecked for each in ways.values())
        if ways and (differ or any(each.has_other_containers for each in ways.values())):
            containers = {name: each.containers for name, each in ways.items()}
            in_their_ways = runners.in_students_ways(containers, right)
            score = scorer.score(in_their_ways, loaded, self._helpers)
            if score.outcome.forgiven:
                yield Score(
                    score.outcome, score.trial, score.substitutes, score.runners or in_their_ways
                )
        if (ways and differ and self._may_use(scorer, right)) or self._trains(helped, right):
            yield scorer.score(runners, loaded, tuple(self._earlier))

    def _trains(self, score: Score, right: list[str]) -> bool:
        """Say whether it trains a right network, whose first weights are the student's choice."""
        if not score.trial or any(reply.failure for reply in score.trial.wrong):
            return False
        trials = {name: self._earlier[name].trial for name in right}
        networks = [name for name, t in trials.items() if t and any(c.weights for c in t.cases)]
        draws = any(case.draws_from_torch for case in score.trial.cases)
        return draws and self._runners.may_use(score.outcome.name, networks)

    def _passed(self, score: Score) -> Score:
        """Name only the helpers that are wrong."""
        if score.trial:
            helpers = [name for name in score.outcome.forgiven if name in self.failed]
            score.outcome = outcomes.passed(score.outcome.name, helpers)
        return score

    def _may_be_charged_twice(self, helped: Score, unaided: Score) -> bool:
        name = helped.outcome.name
        was_hindered = {*helped.outcome.flags} - {*unaided.outcome.flags}
        if was_hindered or _does_worse(helped, unaided):
            return True
        ways = [self._ways_of(helper) for helper in helped.outcome.forgiven]
        if _met_an_unusable_object(helped) and not all(each.is_known for each in ways):
            return True
        has_unchecked = any(each.unchecked for each in ways)
        work = self._runners.work
        read = names_read(name, self._names, self._loaded, work) if has_unchecked else set()
        return any(each.may_have_misled(read) for each in ways)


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


def _flag(score: Score, helpers: list[str]) -> None:
    doubts = [Obstacle("helper", name) for name in helpers]
    flags = {*score.outcome.flags, *review_flags([], doubts)}
    score.outcome = replace(score.outcome, flags=sorted(flags))
    if score.trial:
        score.trial.obstacles += doubts
