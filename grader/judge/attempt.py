"""One go at a function or class, with the feedback on it."""

from dataclasses import dataclass, field

from grader.course.authoring import Mistake
from grader.judge.counterexample import search_pool
from grader.judge.diagnosis import diagnose
from grader.judge.exam import Exam
from grader.judge.paper import Paper, Reply, Trial
from grader.judge.sessions import Sessions, Substitutes
from grader.judge.slips import REMEMBERS

_SUBSTITUTED_TIME_FACTOR = 2  # A call to the reference costs a round trip.


@dataclass
class Attempt:
    name: str
    trial: Trial
    substitutes: Substitutes = ()
    helped_by: list[str] = field(default_factory=list)  # The substitutes that were called.
    example: Reply | None = None  # The smallest unscored case that fails.
    mistake: Mistake | None = None


def attempt(exam: Exam, sessions: Sessions, name: str, substitutes: Substitutes = ()) -> Attempt:
    session = sessions.scored(substitutes)
    session.try_load()
    while_loading = session.take_substitutes_called()
    trial = exam.papers[name].scored.put_to(session, _seconds(exam, name, substitutes))
    helped_by = session.take_substitutes_called() or (while_loading if trial.passed else [])
    return Attempt(name, trial, substitutes if helped_by else (), helped_by)


def add_feedback(
    exam: Exam, sessions: Sessions, attempts: list[Attempt], *, is_random: bool
) -> None:
    """Give each failed attempt its counterexample and its cause."""
    failed = [each for each in attempts if each.trial.wrong and not each.trial.banned]
    for each in sorted(failed, key=lambda each: len(each.substitutes)):
        papers, session = exam.papers[each.name], sessions.unscored(each.substitutes)
        unscored = search_pool(
            papers, session, each.trial, _seconds(exam, each.name, each.substitutes)
        )
        each.example = next((reply for reply in unscored if not reply.is_right), None)
        if not each.trial.was_stopped:
            each.mistake = diagnose(papers.exercise, each.trial.replies, unscored)
    for each in failed:
        # Code that draws at random may pass the second time by luck.
        if each.mistake is None and not is_random and _passes_alone(exam, sessions, each):
            each.mistake = REMEMBERS


def _passes_alone(exam: Exam, sessions: Sessions, failed: Attempt) -> bool:
    """Then the counterexample would pass when pasted, and the student needs to know why."""
    if failed.example is None or failed.trial.was_stopped:
        return False
    sessions.close()
    session = sessions.unscored(failed.substitutes)
    return Paper([failed.example.case]).put_to(session, exam.seconds(failed.name)).passed


def _seconds(exam: Exam, name: str, substitutes: Substitutes) -> float:
    return exam.seconds(name) * (_SUBSTITUTED_TIME_FACTOR if substitutes else 1)
