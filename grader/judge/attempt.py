"""One go at a function or class, with the feedback on it."""

from dataclasses import dataclass, field

from grader.course.authoring import Mistake
from grader.course.cases import Case
from grader.judge.counterexample import search_pool
from grader.judge.diagnosis import diagnose
from grader.judge.exam import Exam
from grader.judge.paper import Paper, Reply, Trial
from grader.judge.sessions import Sessions, Substitutes
from grader.judge.slips import REMEMBERS, SHARES_STATE, near_miss
from grader.judge.telltales import telltale

_SUBSTITUTED_TIME_FACTOR = 2  # A call to the reference costs a round trip.
_TRIED_ALONE = 3  # Each costs a new runner.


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
    pools: dict[str, list[Reply]] = {}
    for each in sorted(failed, key=lambda each: len(each.substitutes)):
        papers, session = exam.papers[each.name], sessions.unscored(each.substitutes)
        unscored = pools[each.name] = search_pool(
            papers, session, each.trial, _seconds(exam, each.name, each.substitutes)
        )
        each.example = next((reply for reply in unscored if not reply.is_right), None)
        if not each.trial.was_stopped:
            each.mistake = diagnose(papers.exercise, each.trial.replies, unscored)
    for each in failed:
        if each.mistake or each.trial.was_stopped:
            continue
        pool = pools[each.name]
        _look_for_leftovers(exam, sessions, each, pool, is_random=is_random)
        # These say less than a hint of the author's, so they come last.
        wrong = [*each.trial.wrong, *(reply for reply in pool if not reply.is_right)]
        each.mistake = each.mistake or telltale(wrong) or near_miss(wrong)


def _look_for_leftovers(
    exam: Exam, sessions: Sessions, failed: Attempt, pool: list[Reply], *, is_random: bool
) -> None:
    """Name state that outlives a case, with a counterexample that fails when pasted if one does."""

    def afresh(*cases: Case) -> Trial:
        sessions.close()
        seconds = _seconds(exam, failed.name, failed.substitutes)
        return Paper([*cases]).put_to(sessions.unscored(failed.substitutes), seconds)

    simple = (reply for reply in pool if not reply.is_right and not _makes_several(reply.case))
    suspect = next(simple, failed.example)
    if suspect is None or not afresh(suspect.case).passed:
        return
    if is_random:  # It may have passed by luck, but luck does not fail the same cases twice.
        again = afresh(*(reply.case for reply in pool)).replies
        if [reply.is_right for reply in again] != [reply.is_right for reply in pool]:
            return
    failed.example, failed.mistake = suspect, REMEMBERS
    for case in [reply.case for reply in pool if _makes_several(reply.case)][:_TRIED_ALONE]:
        if wrong := afresh(case).wrong:
            failed.example, failed.mistake = wrong[0], SHARES_STATE
            return


def _makes_several(case: Case) -> bool:
    """Say whether the case makes more than one object of the student's class."""
    made = sum(step.target is None for step in case.script.steps)
    return isinstance(case.exercise.reference, type) and made > 1


def _seconds(exam: Exam, name: str, substitutes: Substitutes) -> float:
    return exam.seconds(name) * (_SUBSTITUTED_TIME_FACTOR if substitutes else 1)
