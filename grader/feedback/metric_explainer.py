"""Showing why a scored function gave no figure, by running it again on invented inputs."""

from msgspec.structs import replace

from grader.course.metrics.answer_form import Unusable
from grader.execution.faults import Fault, RunnerLost
from grader.execution.runners import Runners
from grader.feedback.causes.exception_hints import hint_for
from grader.feedback.failed_call import stopped_call
from grader.judge.metric_scorer import MetricScorer
from grader.records.result import FailedCall, Outcome
from grader.runner.failure import Failure

_ONLY_ON_REAL_DATA = (
    "It does work on random inputs of the same shapes and types, so look at how it treats the "
    "real values: try it on all of the data that you were given."
)


def rehearsed(scorer: MetricScorer, runners: Runners, outcome: Outcome) -> Outcome:
    # A time-out would only be waited for again. An outcome without code came from a file.
    if outcome.status != "error" or not outcome.code or not (practice := scorer.baseline.practice):
        return outcome
    session, call = runners.unscored(), "\n".join(practice.statements)
    session.last_failure = None
    run = scorer.baseline.run_of(scorer.stand_in(session), practice)
    try:
        scorer.baseline.rehearse(practice.statements, run)
        if named := [each for each in run.bad_parts if each.expected in outcome.message]:
            raise named[0]
    except Unusable as unusable:
        return replace(outcome, counterexample=FailedCall(call, unusable.got, unusable.expected))
    except RunnerLost as lost:
        return _with_failure(outcome, call, lost.failure)
    except Fault:
        raise
    except Exception:
        failure = session.last_failure
        return _with_failure(outcome, call, failure) if failure else outcome
    finally:
        runners.close()
    return replace(outcome, message=f"{outcome.message} {_ONLY_ON_REAL_DATA}")


def _with_failure(outcome: Outcome, call: str, failure: Failure) -> Outcome:
    cause = hint_for(failure)
    return replace(
        outcome,
        counterexample=stopped_call(call, "", failure),
        mistake=cause.name if cause else None,
        hint=cause.hint if cause else None,
    )
