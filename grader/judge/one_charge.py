"""One charge for one mistake: an exercise is not failed for calling one that has failed."""

import ast
import inspect
import textwrap
from collections.abc import Container

from msgspec.structs import replace

from grader.execution.runners import Runners, Substitutes
from grader.judge import outcomes
from grader.judge.flags import review_flags
from grader.judge.scorers import Score, Scorer
from grader.runner.failure import Failure, Obstacle
from grader.runner.protocol import Definition, Loaded
from grader.syntax import parse
from grader.values.script import StudentsOwn


def charge_once(
    scorers: list[Scorer], runners: Runners, loaded: Loaded, harmful: Container[str] = ()
) -> tuple[list[Score], Substitutes]:
    """Score each exercise. One that fails is tried again, with the reference answering for the
    earlier failures. Return the scores, and the functions that the reference answered for.

    Those in `harmful` count as failures even if their answers are right.
    """
    unaided: dict[str, Score] = {}
    endless: list[str] = []
    for scorer in scorers:
        # It may call an endless loop. Trying it with help first saves the wait.
        if not runners.may_use(scorer.name, endless):
            unaided[scorer.name] = score = scorer.score(runners, loaded)
            if scorer.can_be_substituted and score.outcome.status == "timeout":
                endless.append(scorer.name)
    scores: list[Score] = []
    failed: Substitutes = ()
    networks: Substitutes = ()  # Those that are right, in whatever order they make their layers.
    helpers: Substitutes = ()  # Each change to these loads the student's file again.
    for scorer in scorers:
        own = unaided.get(scorer.name)
        is_right = own and own.outcome.credit == 1
        if not is_right and (not helpers or runners.may_use(scorer.name, failed[len(helpers) :])):
            helpers = failed
        score = _best(scorer, runners, loaded, own, helpers, scores)
        if networks and score.outcome.credit < 1:
            score = _with_our_networks(scorer, runners, loaded, score, failed, networks)
        scores.append(score)
        if scorer.can_be_substituted and (score.outcome.credit < 1 or scorer.name in harmful):
            failed += (scorer.name,)
        elif score.trial and any(case.weights for case in score.trial.cases):
            networks += (scorer.name,)
    return scores, failed


def _with_our_networks(
    scorer: Scorer,
    runners: Runners,
    loaded: Loaded,
    score: Score,
    failed: Substitutes,
    networks: Substitutes,
) -> Score:
    """Code that makes a network and trains it starts from weights that depend on that order."""
    if not score.trial or any(reply.failure for reply in score.trial.wrong):
        return score
    draws = any(case.draws_from_torch for case in score.trial.cases)
    if not (draws and runners.may_use(scorer.name, networks)):
        return score
    retry = scorer.score(runners, loaded, (*failed, *networks))
    if retry.outcome.credit < 1:
        return score
    helpers = [name for name in retry.outcome.forgiven if name in failed]
    return Score(outcomes.passed(scorer.name, helpers), retry.trial, retry.substitutes)


def _best(
    scorer: Scorer,
    runners: Runners,
    loaded: Loaded,
    unaided: Score | None,
    failed: Substitutes,
    earlier: list[Score],
) -> Score:
    if unaided and (unaided.outcome.credit == 1 or not failed):
        return unaided
    retry = scorer.score(runners, loaded, failed)
    was_helped = bool(retry.outcome.forgiven)
    if unaided is None:
        if retry.outcome.credit == 1 or retry.outcome.status == "timeout" or not was_helped:
            return retry
        unaided = scorer.score(runners, loaded)
    if not was_helped:
        if retry.outcome.status != unaided.outcome.status:  # A metric's run that the help stopped.
            flags = {*unaided.outcome.flags, *retry.outcome.flags}
            unaided.outcome = replace(unaided.outcome, flags=sorted(flags))
        return unaided
    best = retry if retry.outcome.credit >= unaided.outcome.credit else unaided
    if best.outcome.credit < 1 and (
        _was_hindered(retry, unaided, runners) or _misses_an_attribute(retry, loaded, earlier)
    ):
        doubts = [Obstacle("helper", name) for name in retry.outcome.forgiven]
        flags = {*best.outcome.flags, *review_flags([], doubts)}
        best.outcome = replace(best.outcome, flags=sorted(flags))
        if best.trial:
            best.trial.obstacles += doubts
    return best


def _was_hindered(retry: Score, unaided: Score, runners: Runners) -> bool:
    """Say whether the help itself may have failed the code, as other names for attributes do."""
    if {*retry.outcome.flags} - {*unaided.outcome.flags}:
        return True
    # Code that does better with a wrong helper than with a right one relies on that helper's ways.
    if retry.outcome.credit < unaided.outcome.credit:
        return True
    if not (retry.trial and unaided.trial):
        return False
    # What the reference keeps for later, such as a cache, need not have the student's form.
    steps = (step for case in retry.trial.cases for step in case.script.steps)
    own = {a.definition.__name__ for s in steps for a in s.args if isinstance(a, StudentsOwn)}
    if any(name.rpartition(".")[2] in own for name in retry.outcome.forgiven):
        return True
    pairs = zip(retry.trial.replies, unaided.trial.replies, strict=False)
    is_class = not runners.classes.isdisjoint(retry.outcome.forgiven)
    return any(_is_new(helped.failure, own.failure, is_class) for helped, own in pairs)


def _misses_an_attribute(retry: Score, loaded: Loaded, earlier: list[Score]) -> bool:
    """Say whether the code reads an attribute that its own helper sets, and ours does not."""
    read = _attributes(loaded.definition(retry.outcome.name), ast.Load)
    for helper in earlier:
        if helper.trial and (name := helper.outcome.name) in retry.outcome.forgiven:
            ours = inspect.unwrap(helper.trial.cases[0].exercise.reference)
            shared = read & _attributes(loaded.definition(name), ast.Store)
            if hasattr(ours, "__code__") and shared.difference(ours.__code__.co_names):
                return True
    return False


def _attributes(definition: Definition, use: type[ast.expr_context]) -> set[str]:
    tree = definition.code and parse(textwrap.dedent(definition.code.source))
    nodes = ast.walk(tree) if tree else ()
    return {n.attr for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, use)}


def _is_new(helped: Failure | None, own: Failure | None, is_helped_by_a_class: bool) -> bool:
    if not (helped and own):
        return bool(helped)
    may_be_ours = is_helped_by_a_class or helped.builtin == "AttributeError"
    return may_be_ours and helped.message != own.message
