"""The sentences that sum up a failed exercise. They quote nothing that a runner said."""

from grader.judge.group_credit import edges_count, group_results
from grader.judge.trial import Reply, Trial
from grader.runner.failure import CRASH, OVER_LIMIT, TIMEOUT, UNSENDABLE
from grader.sentences import code_names

_STOPPED = {
    TIMEOUT: "It was still running at the time limit. Look for a loop that never ends.",
    CRASH: "It ended the Python process, so no answer came back.",
    OVER_LIMIT: "It went past the limit on files or threads.",
    UNSENDABLE: "It returned something far larger than a right answer, or too tangled to be one.",
    "MemoryError": "It ran out of memory.",
}


def summary(trial: Trial, example: Reply | None, *, shows_both: bool = False) -> str:
    """`shows_both` says that a wrong helper has a part in what the example gives."""
    groups = group_results(trial)
    failed = [group.title.rstrip(".") for group in groups if not group.passed]
    stops = [r.failure.kind for r in trial.wrong if r.failure and r.failure.kind in _STOPPED]
    if example and example.failure and example.failure.endless:
        sentences = ["It never ends."]
    elif stops and (example is None or (example.failure and example.failure.kind == stops[-1])):
        sentences = [_STOPPED[stops[-1]]]
    elif stops:
        stop = _STOPPED[stops[-1]].removeprefix("It")
        sentences = [
            f"The call below fails in one way, and a scored case in another: there it{stop}"
        ]
    elif len(failed) == len(groups):
        sentences = ["It fails in every group of cases."]
    elif example:
        sentences = [f"It fails in {len(failed)} of the {len(groups)} groups of cases."]
    else:
        sentences = [
            f"It fails on: {'; '.join(failed)}.",
            "The calls that show it are scored, so they stay hidden.",
        ]
    edges = {case.group for case in trial.cases if case.role == "edge"}
    if not edges_count(trial) and any(group.passed and group.title in edges for group in groups):
        sentences.append("The special cases that pass will count once typical inputs work.")
    if trial.helped_by and all(each.kind != "helper" for each in trial.obstacles):
        helpers = code_names(trial.helped_by)
        sentences.append(f"It also fails with a right {helpers}, so this is a separate mistake.")
        if shows_both:
            sentences.append(f"The call below uses your own {helpers}, so it shows both.")
    return " ".join(sentences)
