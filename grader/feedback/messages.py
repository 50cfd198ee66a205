"""The sentences that sum up a failed exercise. They quote nothing that a runner said."""

from grader.judge.group_credit import edges_count, group_results
from grader.judge.outcomes import listed
from grader.judge.trial import Trial
from grader.runner.protocol import CRASH, OVER_LIMIT, TIMEOUT, UNSENDABLE

_STOPPED = {
    TIMEOUT: "It was still running at the time limit. Look for a loop that never ends.",
    CRASH: "It ended the Python process, so no answer came back.",
    OVER_LIMIT: "It went past the limit on files or threads.",
    UNSENDABLE: "It returned something too large or too tangled to be an answer.",
    "MemoryError": "It ran out of memory.",
}


def summary(trial: Trial, *, has_example: bool) -> str:
    groups = group_results(trial)
    failed = [group.title.rstrip(".") for group in groups if not group.passed]
    stops = [_STOPPED.get(reply.failure.kind) for reply in trial.wrong if reply.failure]
    if stop := next(filter(None, reversed(stops)), None):
        sentences = [stop]
    elif len(failed) == len(groups):
        sentences = ["It fails in every group of cases."]
    elif has_example:
        sentences = [f"It fails in {len(failed)} of the {len(groups)} groups of cases."]
    else:
        sentences = [f"No small example shows it, but it fails on: {'; '.join(failed)}."]
    edges = {case.group for case in trial.cases if case.role == "edge"}
    if not edges_count(trial) and any(group.passed and group.title in edges for group in groups):
        sentences.append("The special cases that pass will count once typical inputs work.")
    if trial.helped_by:
        helpers = listed(trial.helped_by)
        sentences.append(f"It also fails with a right {helpers}, so this is a separate mistake.")
    return " ".join(sentences)
