"""What share of its points a function or class earns from its groups of cases."""

from collections import Counter

from grader.judge.trial import Trial
from grader.records.result import GroupResult
from grader.values.literal import literal

# Shared out among the groups of each role, and scaled up where an exercise lacks a role.
WEIGHTS = {"example": 0.1, "typical": 0.4, "edge": 0.5}
# Edges often have few possible answers, so they count only for code that mostly works.
TYPICAL_SHARE_FOR_EDGES = 2 / 3


def group_results(trial: Trial) -> list[GroupResult]:
    """A group passes if every case in it was answered, and rightly."""
    failed = {reply.case.group for reply in trial.wrong}
    failed |= {case.group for case in trial.cases[len(trial.replies) :]}
    titles = dict.fromkeys(case.group for case in trial.cases)
    return [GroupResult(title, title not in failed) for title in titles]


def edges_count(trial: Trial) -> bool:
    typical = sum(case.role == "typical" for case in trial.cases)
    right = sum(reply.is_right for reply in trial.replies if reply.case.role == "typical")
    return right >= TYPICAL_SHARE_FOR_EDGES * typical and not _is_constant(trial)


def credit(trial: Trial) -> float:
    if trial.passed or trial.banned:
        return float(trial.passed)
    roles = {case.group: case.role for case in trial.cases}
    groups_by_role = Counter(roles.values())
    counting = {"example", "typical", "edge"} if edges_count(trial) else {"example", "typical"}
    earned = sum(
        WEIGHTS[role] / groups_by_role[role]
        for group in group_results(trial)
        if group.passed and (role := roles[group.title]) in counting
    )
    return round(earned / sum(WEIGHTS[role] for role in groups_by_role), 6)


def _is_constant(trial: Trial) -> bool:
    answers = (
        literal(reply.value, most=200) for reply in trial.replies if reply.case.role != "example"
    )
    first = next(answers, None)
    return all(answer == first for answer in answers)
