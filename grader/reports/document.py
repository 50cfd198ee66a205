"""The document that `--json` prints."""

from collections.abc import Callable, Iterable

from msgspec import Raw, json

from grader.records.grade import Grade, ItemScore
from grader.reports.words import standing


def json_document(grades: Iterable[Grade], is_cached: Callable[[Grade], bool]) -> str:
    # Each result is encoded as it is made, since a large class has too many to hold as dicts.
    results = [Raw(json.encode(_result(grade, is_cached(grade)))) for grade in grades]
    return json.encode({"results": results}).decode()


def _result(grade: Grade, cached: bool) -> dict[str, object]:
    return {
        "assignment": grade.assignment,
        "student": grade.student,
        "name": grade.sender.name,
        "score": grade.score,
        "max_score": grade.max_score,
        "state": standing(grade),
        "problem": grade.problem or None,
        "needs_review": grade.needs_review,
        "review_reasons": grade.reasons,
        "pending": grade.pending,
        "submitted_at": grade.sender.submitted_at,
        "late_penalty": grade.late.penalty if grade.late else None,
        **({"slip_days": grade.slip_days} if grade.slip_days else {}),
        **({"team": grade.team.name} if grade.team else {}),
        "isolation": grade.isolation,
        "cached": cached,
        "exercises": [_exercise(each) for each in grade.items],
    }


def _exercise(scored: ItemScore) -> dict[str, object]:
    figures = {"figures": scored.outcome.figures} if scored.item.kind == "scored" else {}
    return {
        "name": scored.item.name,
        "score": scored.score,
        "max_score": scored.item.points,
        "status": scored.verdict,
        "mistake": scored.outcome.mistake,
        "message": scored.outcome.message,
        "hint": scored.outcome.hint,
        "lines": sorted({pointer.line for pointer in scored.outcome.pointers}),
        "repaired": scored.outcome.staff.repaired if scored.outcome.staff else None,
        **figures,
    }
