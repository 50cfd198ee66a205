"""Adding to each failed exercise its counterexample, its cause, and what staff may see of it."""

import logging
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from grader.errors import GraderError
from grader.execution.faults import Fault
from grader.execution.runners import Runners
from grader.feedback.behaviour import behaviour
from grader.feedback.causes.answer_patterns import fixed_answer, near_miss
from grader.feedback.causes.cause import Cause
from grader.feedback.causes.changed_answers import common_change, factor_or_offset
from grader.feedback.causes.changed_inputs import changed_inputs
from grader.feedback.causes.condition import failing_condition
from grader.feedback.causes.exception_hints import exception_hint, fixed_name
from grader.feedback.causes.leftover_state import leftover_state
from grader.feedback.causes.mutated_reference import mutated_reference
from grader.feedback.causes.plain_signs import (
    incomplete_code,
    nothing_returned,
    wrapped_answer,
    wrong_labels,
)
from grader.feedback.causes.predictions import written_mistake, written_symptom
from grader.feedback.causes.unused_parameter import unused_parameter
from grader.feedback.evidence.counterexample import PoolSearch, ending
from grader.feedback.evidence.evidence import Evidence
from grader.feedback.evidence.shrinking import shrunk
from grader.feedback.evidence.study import Study
from grader.feedback.failed_call import failed_call, illustrated_call, without_the_answer
from grader.feedback.messages import summary
from grader.feedback.metric_explainer import rehearsed
from grader.judge.case_set import CaseSet
from grader.judge.judge import Judge
from grader.judge.scorers import Score
from grader.judge.trial import Reply, Trial
from grader.records.result import FailedCall, Outcome, StaffOnly

T = TypeVar("T")

# The ways to find a cause, in the order in which they are tried. The first to answer is taken.
CAUSES: list[Callable[[Evidence], Cause | None]] = [
    lambda evidence: written_mistake(evidence.study.exercise, evidence.replies),
    nothing_returned,
    incomplete_code,
    wrapped_answer,
    wrong_labels,
    common_change,
    written_symptom,
    fixed_answer,
    changed_inputs,
    mutated_reference,
    factor_or_offset,
    unused_parameter,
    leftover_state,
    fixed_name,
    exception_hint,
    near_miss,
]


class Explainer:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._studies = {n: Study(judge.assignment, s) for n, s in judge.case_scorers.items()}

    def pool(self, name: str) -> CaseSet:
        """Return an exercise's unscored cases. They are drawn when somebody first needs them."""
        return self._studies[name].pool

    def explain(self, runners: Runners, score: Score) -> Outcome:
        """Return the outcome with its feedback, and the same credit."""
        outcome, trial = score.outcome, score.trial
        if measuring := self._judge.metric_scorers.get(outcome.name):
            return rehearsed(measuring, runners, outcome)
        if trial is None or not trial.wrong or trial.banned:
            return outcome
        search = PoolSearch(runners, self._judge.case_scorers[outcome.name], score.substitutes)
        study, source = self._studies[outcome.name], outcome.code.source if outcome.code else ""
        evidence = Evidence(study, search, trial, bool(score.substitutes), source)
        cause, condition = (None, None) if trial.was_stopped else _diagnose(evidence)
        told = [each for each in (cause, condition) if each]
        example = _example(evidence, told)
        call = illustrated_call(example) if example else _only_call(search, trial)
        shows_both = _helper_has_a_part(evidence, example) if example else bool(call)
        return replace(
            outcome,
            message=summary(trial, example, shows_both=shows_both),
            mistake=told[0].name if told else None,
            hint=" ".join(each.hint for each in told) or None,
            counterexample=call,
            # Different slips can fail under one condition, so that alone makes no group.
            behaviour=behaviour(trial, outcome.credit, cause),
            staff=_for_staff(trial),
        )


def _diagnose(evidence: Evidence) -> tuple[Cause | None, Cause | None]:
    """Return what the code does wrong, and on which inputs."""
    cause = next(filter(None, (_safely(partial(find, evidence)) for find in CAUSES)), None)
    if cause and (cause.is_authors or cause.example):
        return cause, None
    return cause, _safely(partial(failing_condition, evidence))


def _example(evidence: Evidence, causes: list[Cause]) -> Reply | None:
    """Return the smallest failing call that bears out what the student is told."""

    def shows_them(reply: Reply) -> bool:
        return all(cause.is_shown_by(reply) for cause in causes if cause.is_shown_by)

    search, study = evidence.search, evidence.study
    if chosen := [cause.example for cause in causes if cause.example]:
        return search.to_show(chosen)
    failing = list(filter(shows_them, evidence.failing)) or evidence.failing
    example = search.to_show(
        sorted(failing, key=lambda reply: study.hints_at_an_answer(reply.case))
    )
    if example and not evidence.is_helped:
        example = _safely(partial(shrunk, evidence, example, shows_them)) or example
    return example and search.as_pasted(example)


def _only_call(search: PoolSearch, trial: Trial) -> FailedCall | None:
    """A call with no arguments holds no secret, though its answer is the solution."""
    case = trial.wrong[0].case
    if not case.has_no_arguments or trial.was_stopped:
        return None
    [reply] = search.own([case], unhurried=True)
    return None if reply.is_right else without_the_answer(reply)


def _helper_has_a_part(evidence: Evidence, example: Reply) -> bool:
    """Say whether the call ends in another way with the student's own helper than with ours."""
    if not evidence.is_helped:
        return False
    with_ours = (ending(reply) for reply in evidence.failing if reply.case is example.case)
    return ending(example) not in with_ours


def _safely(find: Callable[[], T]) -> T | None:
    """A course can hold any value at all. One that a search trips over must not cost a score."""
    try:
        return find()
    except Fault:
        raise
    except GraderError:  # The course's code could not cope with an input or an answer.
        return None
    except Exception:
        logging.getLogger(__name__).exception("A bug in the grader cost a student a hint:")
        return None


def _for_staff(trial: Trial) -> StaffOnly:
    """What a scored trial returned, raised or printed goes here, and nowhere else."""
    first_by_group = {reply.case.group: reply for reply in reversed(trial.wrong)}
    return StaffOnly(
        {group: failed_call(reply) for group, reply in reversed(first_by_group.items())},
        "".join(reply.printed for reply in trial.replies),
    )
