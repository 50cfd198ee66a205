"""Putting into words how an exercise went.

Whatever a scored trial returned, raised or printed goes under `staff` or `flags`, and nowhere else.
"""

import re
from typing import Any

from grader.course.fingerprint import digest
from grader.judge.attempt import Attempt
from grader.judge.counterexample import failed_call
from grader.judge.faults import in_words
from grader.judge.paper import Reply, Trial
from grader.judge.scoring import credit, edges_count, group_results
from grader.judge.slips import UNTOUCHED
from grader.records.result import Excerpt, Outcome, StaffOnly, Status
from grader.records.submission import Work
from grader.runner.protocol import CRASH, OVER_LIMIT, TIMEOUT, UNSENDABLE, Definition, Failure
from grader.values.compare import plain

_LONGEST_CODE = 20_000
_STOPPED = {
    TIMEOUT: "It was still running at the time limit. Look for a loop that never ends.",
    CRASH: "It ended the Python process, so no answer came back.",
    OVER_LIMIT: "It went past the limit on files or threads.",
    UNSENDABLE: "It returned something too large or too tangled to be an answer.",
    "MemoryError": "It ran out of memory.",
}


def of_attempt(attempt: Attempt, definition: Definition) -> Outcome:
    name, trial, helped_by = attempt.name, attempt.trial, attempt.helped_by
    example, mistake = attempt.example, attempt.mistake
    if trial.banned:
        return banned(name, definition, trial.banned)
    if trial.passed:
        return forgiven(name, helped_by) if helped_by else Outcome(name, "passed", 1.0)
    first_by_group = {reply.case.group: reply for reply in reversed(trial.wrong)}
    return Outcome(
        name,
        _status(trial),
        credit(trial),
        _message(trial, example, helped_by),
        mistake.name if mistake else None,
        mistake.hint if mistake else None,
        groups=group_results(trial),
        counterexample=failed_call(example, with_picture=True) if example else None,
        forgiven=helped_by,
        code=code(definition),
        behaviour=digest(mistake.hint if mistake else list(map(_behaviour, trial.wrong))),
        flags=sorted({flag for reply in trial.wrong if (flag := review_flag(reply.failure))})[:3],
        staff=StaffOnly(
            {group: failed_call(reply) for group, reply in reversed(first_by_group.items())},
            "".join(reply.printed for reply in trial.replies),
        ),
    )


def forgiven(name: str, helpers: list[str], answer: str | None = None) -> Outcome:
    message = f"This is right given a right {_listed(helpers)}, so it keeps its points."
    return Outcome(name, "passed", 1.0, message, forgiven=helpers, answer=answer)


def banned(name: str, definition: Definition, used: str) -> Outcome:
    return Outcome(
        name,
        "failed",
        message="A library that this assignment bans does the work here. Write it yourself: "
        "using one elsewhere, to compare or to load data, is fine.",
        code=code(definition),
        behaviour="banned library",
        flags=[f"Solved with a banned library: {used[:100]}."],
    )


def absent(name: str, definition: Definition, work: Work) -> Outcome:
    """The outcome for a name that has no usable definition."""
    problem = definition.problem or Failure("NameError")
    if definition.is_stub:
        mistake, hint = UNTOUCHED.name, UNTOUCHED.hint
        return Outcome(name, "missing", 0.0, "Not attempted.", mistake, hint, behaviour="untouched")
    if definition.defined:
        cause = f"cannot be read: {in_words(problem)}" if definition.problem else "is None"
        message = f"`{name}` {cause}."
    elif problem.cause.startswith(f"`{name}`"):
        message = problem.cause[:1000]
    else:
        message = f"`{name}` is not defined. {_in_markdown(name, work) or problem.cause[:1000]}"
    flag = review_flag(problem)
    return Outcome(
        name,
        "missing",
        message=message.strip(),
        code=code(definition),
        behaviour=digest("missing", problem.kind),
        flags=[flag] if flag else [],
    )


def code(definition: Definition) -> Excerpt | None:
    found = definition.code
    return found and Excerpt(found.place[:200], found.first_line, found.source[:_LONGEST_CODE])


def review_flag(failure: Failure | None) -> str | None:
    """Return why a person should look, where the failure may be our doing."""
    if failure is None:
        return None
    if failure.library:
        return (
            f"Points were lost to `{failure.library[:60]}`, which is not installed or was not sent."
        )
    if failure.kind == "ImportError":
        return "Points were lost to an import that fails here."
    if failure.kind == "PermissionError":
        return "Points were lost to something that the sandbox refuses."
    if failure.kind == "OSError" and "No space left" in failure.message:
        return "Points were lost while the disk was full."
    return None


def _status(trial: Trial) -> Status:
    if trial.timed_out:
        return "timeout"
    return "error" if trial.was_stopped or trial.wrong[0].failure else "failed"


def _message(trial: Trial, example: Reply | None, helped_by: list[str]) -> str:
    groups = group_results(trial)
    failed = [group.title.rstrip(".") for group in groups if not group.passed]
    stops = [_STOPPED.get(reply.failure.kind) for reply in trial.wrong if reply.failure]
    if stop := next(filter(None, reversed(stops)), None):
        sentences = [stop]
    elif len(failed) == len(groups):
        sentences = ["It fails in every group of cases."]
    elif example:
        sentences = [f"It fails in {len(failed)} of the {len(groups)} groups of cases."]
    else:
        sentences = [f"No small example shows it, but it fails on: {'; '.join(failed)}."]
    edges = {case.group for case in trial.paper.cases if case.role == "edge"}
    if not edges_count(trial) and any(group.passed and group.title in edges for group in groups):
        sentences.append("The special cases that pass will count once typical inputs work.")
    if helped_by:
        sentences.append(
            f"It was run with a right {_listed(helped_by)}, so this is a separate mistake."
        )
    return " ".join(sentences)


def _listed(names: list[str]) -> str:
    return " and ".join(f"`{name}`" for name in names)


def _behaviour(reply: Reply) -> str:
    if "behaviour" not in reply.notes:
        answer = reply.failure.kind if reply.failure else _coarse(plain(reply.value))
        reply.notes["behaviour"] = digest(reply.case.key, answer)
    return str(reply.notes["behaviour"])


def _coarse(value: Any) -> Any:
    """Leave out what differs between students who compute the same thing."""
    if isinstance(value, dict):
        return sorted((str(_coarse(key)), str(_coarse(item))) for key, item in value.items())
    if isinstance(value, list):
        return [_coarse(item) for item in value]
    if isinstance(value, int) and abs(value) > 2**63:
        return hex(value)
    if isinstance(value, int | float):
        return f"{round(value, 9) + 0.0:.6g}"
    return getattr(value, "__name__", value)


def _in_markdown(name: str, work: Work) -> str:
    definition = re.compile(rf"^[ \t]*((def|class) +{name}\b|{name} *=[^=])", re.MULTILINE)
    for number, cell in enumerate(work.cells, 1):
        if cell.kind == "markdown" and definition.search(cell.source):
            return f"Its code is in cell {number}, which is Markdown. Make that a code cell."
    return ""
