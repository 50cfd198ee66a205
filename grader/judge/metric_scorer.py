"""Scoring an exercise on a metric, over the student's function or their file of predictions."""

import traceback
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from grader.course.metrics.answer_form import Unusable
from grader.course.metrics.baseline import Baseline, MetricRun
from grader.course.metrics.scored import Scored
from grader.errors import GraderError
from grader.execution.faults import Fault, RunnerLost, in_words
from grader.execution.runners import Runners, Substitutes
from grader.execution.session import Session
from grader.files import has_content
from grader.judge import outcomes
from grader.judge.flags import review_flags
from grader.judge.predictions import BadPredictions, find_files, read_predictions
from grader.judge.scorers import Score
from grader.records.result import FailedCall, Figures, Outcome, StaffOnly
from grader.runner.failure import TIMEOUT, UNSENDABLE, Failure, Obstacle
from grader.runner.protocol import Definition, Loaded
from grader.sentences import code_names

_LONGEST_TEXT = 3000
_STOPPED = {
    TIMEOUT: "It was still running at the time limit, so it has no figure.",
    "MemoryError": "It ran out of memory, so it has no figure.",
}
_CRASHED = "It stopped with an error on the held-out data, so it has no figure."
_SHAPE_FLAG = "There is no figure only because of an axis of length one, as in (n, 1) for (n,)."
_NOT_MEASURABLE = "The metric gives no figure for these answers. Are they all in the allowed range?"


class MetricScorer:
    # Its credit is secret until release, and being forgiven for it would give that away.
    can_be_substituted = False

    def __init__(self, exercise: Scored, provided: Mapping[str, Path]) -> None:
        self.exercise, self.name = exercise, exercise.name
        self.baseline = Baseline(exercise)
        self._provided = provided

    def score(self, runners: Runners, loaded: Loaded, substitutes: Substitutes = ()) -> Score:
        exercise = self.exercise
        definition = loaded.definition(exercise.function)
        is_written = definition.defined and not definition.is_stub
        if from_file := self._of_file(runners.work.files, any_name=not is_written):
            return Score(from_file)
        if is_written:
            outcome = self._of_code(runners, definition, substitutes)
            if outcome.forgiven and (own := self._of_code(runners, definition, ()).figures):
                # The better run counts. Which that is depends on private figures, so both have
                # to look the same to the student.
                private = outcome.figures.private if outcome.figures else None
                outcome = replace(outcome, message="", figures=Figures(own.public, private))
            return Score(outcome, substitutes=substitutes if outcome.forgiven else ())
        absent = replace(
            outcomes.absent(exercise.function, definition, runners.work), name=self.name
        )
        if exercise.file is None:
            return Score(absent)
        lacking = f"There is no {exercise.file.instructions()}."
        if exercise.reference is None:
            return Score(Outcome(self.name, "missing", message=lacking, behaviour="no file"))
        return Score(replace(absent, message=f"{absent.message} {lacking}"))

    def stand_in(self, session: Session) -> Callable[..., Any]:
        """Return the student's function, with its time running from the first call."""
        name = self.exercise.function
        session.start_clock(self.exercise.cpu_seconds or session.limits.cpu_seconds)
        return lambda *args, **kwargs: session.objects.named(name)(*args, **kwargs)

    def _of_file(self, sent: Mapping[str, bytes], *, any_name: bool) -> Outcome | None:
        if not (wanted := self.exercise.file):
            return None
        own = {
            path: content
            for path, content in sent.items()
            if path not in self._provided or not has_content(self._provided[path], content)
        }
        if not (fitting := find_files(wanted, own, any_name=any_name)):
            return None
        path = fitting[-1]
        try:
            predictions = read_predictions(wanted, path, own[path])
        except BadPredictions as problem:
            return Outcome(self.name, "error", message=str(problem))
        if self.exercise.reference is None:
            outcome = self._measured(predictions)
        else:
            run = self.baseline.run_of(lambda *args, **kwargs: predictions)
            outcome = self._measured(run.function, run)
        source = f"This is from your file `{path[-100:]}`."
        doubt = f"Several files hold predictions, and none is named {wanted.name}."
        flags = outcome.flags + [doubt] * (len(fitting) > 1)
        return replace(outcome, message=f"{source} {outcome.message}".strip(), flags=flags)

    def _of_code(
        self, runners: Runners, definition: Definition, substitutes: Substitutes
    ) -> Outcome:
        # A runner of its own starts from the same seeds, and takes the held-out inputs with it.
        runners.close()
        session = runners.scored(substitutes)
        run = self.baseline.run_of(self.stand_in(session))
        failure = None
        try:
            outcome = self._measured(run.function, run)
        except RunnerLost as lost:
            failure = lost.failure
            outcome = self._stopped(failure)
        except Exception as error:
            if error is not run.raised or isinstance(error, Fault):
                raise
            failure = session.last_failure or Failure(UNSENDABLE, str(error))
            outcome = self._stopped(failure)
        finally:
            runners.close()
        self.baseline.check_same_inputs(run)
        if session.banned_use:
            return outcomes.banned(self.name, definition, session.banned_use)
        helpers = session.take_substitutes_called()
        if outcome.figures:
            helped = f"This was measured with a right {code_names(helpers)}." * bool(helpers)
            obstacles = session.obstacles if outcome.credit < 1 else []
            flags = review_flags([], obstacles)
            return replace(outcome, message=helped, forgiven=helpers, flags=flags)
        # Code that the help stopped may have been fine without it.
        doubts = [Obstacle("helper", name) for name in helpers if failure]
        flags = review_flags([failure], [*session.obstacles, *definition.obstacles, *doubts])
        return replace(outcome, code=outcomes.code(definition), flags=[*outcome.flags, *flags])

    def _measured(self, subject: Any, run: MetricRun | None = None) -> Outcome:
        """No message quotes the answers or the metric's error, which may hold a label."""
        failed = partial(Outcome, self.name, "error")
        try:
            figures = self.baseline.measure(subject)
        except Unusable as unusable:
            return failed(
                message=f"It has to return {unusable.expected}. It does not, so it has no figure.",
                behaviour="wrong form",
                flags=[_SHAPE_FLAG] * unusable.is_near,
                staff=self._for_staff(f"It returned {unusable.got}."),
            )
        except Exception as error:
            if isinstance(error, Fault | GraderError) or (run and error is run.raised):
                raise
            # It worked on the reference. Only a person can tell whose mistake this is.
            return failed(
                message=_NOT_MEASURABLE,
                flags=[f"The course's metric raised {type(error).__name__} on these answers."],
                staff=self._for_staff("The metric raised.", traceback.format_exc(-3)),
            )
        if figures is None:
            return failed(message=_NOT_MEASURABLE, behaviour="not finite")
        assert figures.private is not None
        credit = self.exercise.credit(figures.private)
        return Outcome(self.name, "passed" if credit == 1 else "failed", credit, figures=figures)

    def _stopped(self, failure: Failure) -> Outcome:
        return Outcome(
            self.name,
            "timeout" if failure.kind == TIMEOUT else "error",
            message=_STOPPED.get(failure.kind, _CRASHED),
            staff=self._for_staff(f"It stopped: {in_words(failure)}", failure.traceback),
        )

    def _for_staff(self, happened: str, frames: str = "") -> StaffOnly:
        call = f"{self.exercise.metric.__name__}({self.exercise.function or 'predictions'})"
        failed = FailedCall(call, happened, "", traceback=frames[-_LONGEST_TEXT:])
        return StaffOnly({"The held-out data": failed})
