"""Telling a student what was skipped or changed while loading, and what that cost."""

from grader.judge.judge import Judgement
from grader.runner.loading.notes import worded
from grader.runner.protocol import Note, NotRun, Redirected, SkippedStatement
from grader.sentences import code_names

_FREE = "That cost no points."
_MOST_NAMED = 5


def load_notes(judgement: Judgement) -> list[str]:
    """No note depends on whether a variable's value is right, which may still be sealed."""
    definitions = judgement.loaded.definitions
    passed = {s.outcome.name for s in judgement.scores if s.trial and s.trial.passed}
    wrong = [s.outcome.name for s in judgement.scores if s.trial and s.trial.wrong]
    failed = [s for s in judgement.scores if s.outcome.credit < 1 and s.outcome.status != "manual"]
    tests_fail = any(score.outcome.name not in definitions for score in failed)
    code_fails = tests_fail or any(score.trial for score in failed)

    def cost(note: Note) -> str:
        match note:
            case SkippedStatement(place, source, reason):
                resting = (name for name, each in definitions.items() if place in each.skipped)
                if names := [name[:100] for name in resting if name not in passed][:_MOST_NAMED]:
                    need = "may be" if source.endswith("*") else "is"
                    return f"Mend it first, since it {need} needed for {code_names(names)}."
                if inside := [name for name in wrong if f", in {name}\n" in reason.traceback]:
                    return f"It fails inside {code_names(inside[:_MOST_NAMED])}, so start there."
                return "It may be why a test fails." if tests_fail else _FREE
            case NotRun():
                return "That matters only if your code needs it." if code_fails else _FREE
            case Redirected():
                return _FREE
        return ""

    def is_aftermath(note: Note) -> bool:
        """One failed import can take a whole notebook's experiments with it."""
        return (
            isinstance(note, SkippedStatement) and bool(note.reason.cause) and cost(note) == _FREE
        )

    notes = judgement.loaded.notes
    if (others := sum(map(is_aftermath, notes))) < 2:
        return worded(notes, cost)
    return [
        *worded([note for note in notes if not is_aftermath(note)], cost),
        f"Skipped {others} more statements, which needed what skipped ones would set. {_FREE}",
    ]
