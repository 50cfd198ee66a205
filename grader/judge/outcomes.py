"""The ways in which an exercise can end, as far as they are known before any feedback."""

import re

from msgspec.structs import replace

from grader.course.fingerprint import digest
from grader.execution.faults import in_words
from grader.judge.doubts.losses import doubt_about_a_loss
from grader.judge.doubts.passes import doubt_about_a_pass
from grader.judge.flags import NOTHING_CHECKED_FLAG, opaque_flag, review_flags
from grader.judge.group_credit import credit, group_results
from grader.judge.trial import Trial
from grader.records.result import Excerpt, Outcome, Status
from grader.records.submission import Work
from grader.runner.failure import Failure
from grader.runner.loading.parsing import split
from grader.runner.protocol import Definition
from grader.sentences import code_names

_LONGEST_CODE = 20_000


def of_trial(name: str, trial: Trial, definition: Definition) -> Outcome:
    if trial.banned:
        return banned(name, definition, trial.banned)
    if trial.passed:
        outcome = passed(name, trial.helped_by)
        if all(case.reference_answer is None for case in trial.cases):
            return replace(outcome, flags=[NOTHING_CHECKED_FLAG])
        return replace(outcome, flags=doubt_about_a_pass(trial))
    failures = [reply.failure for reply in trial.wrong]
    flags = review_flags(failures, [*trial.obstacles, *definition.obstacles])
    if opaque := max(reply.opaque for reply in trial.wrong):
        flags.append(opaque_flag(opaque))
    flags += doubt_about_a_loss(trial)
    return Outcome(
        name,
        _status(trial),
        credit(trial),
        groups=group_results(trial),
        forgiven=trial.helped_by,
        code=code(definition),
        flags=flags,
    )


def passed(name: str, helpers: list[str]) -> Outcome:
    return forgiven(name, helpers) if helpers else Outcome(name, "passed", 1.0)


def forgiven(name: str, helpers: list[str], answer: str | None = None) -> Outcome:
    message = f"This is right given a right {code_names(helpers)}, so it keeps its points."
    return Outcome(name, "passed", 1.0, message, forgiven=helpers, answer=answer)


def blaming(test: Outcome, failed: list[str]) -> Outcome:
    """The outcome of a test that would pass if these exercises were right."""
    cause = f" It passes with a right {code_names(failed)}, so start there." * bool(failed)
    return replace(test, message=test.message + cause)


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
    outcome = _not_there(name, definition, work)
    if outcome.flags or not work.main or (definition.defined and not definition.is_stub):
        return outcome
    others = [file for file in work.files if file.endswith(".py") and _answers(work, file, name)]
    flag = "{} defines it, but {} was graded. If the exercise is new, grade the submissions again."
    return replace(outcome, flags=[flag.format(each[:100], work.main) for each in others[:1]])


def _answers(work: Work, file: str, name: str) -> bool:
    text = work.files[file].decode(errors="replace")
    statements = split(text, file) if name in text else []
    return any(name in e.binds and e.defines_code() and not e.is_blank for e in statements)


def _not_there(name: str, definition: Definition, work: Work) -> Outcome:
    if definition.is_stub:
        mistake = "untouched_template"
        hint = "This is still the blank from the template. Fill it in."
        return Outcome(name, "missing", 0.0, "Not attempted.", mistake, hint, behaviour="untouched")
    problem = definition.problem or Failure("NameError")
    in_markdown = _in_markdown(name, work)
    if definition.defined:
        cause = f"cannot be read: {in_words(problem)}" if definition.problem else "is None"
        message = f"`{name}` {cause}."
    elif problem.about == name:
        message = problem.cause[:1000]
    else:
        message = f"`{name}` is not defined. {in_markdown or problem.cause[:1000]}"
    return Outcome(
        name,
        "missing",
        message=message.strip(),
        code=code(definition),
        behaviour=digest("missing", message),  # A misspelt name is not a missing function.
        unloaded=not definition.defined and bool(problem.cause or in_markdown),
        flags=review_flags([problem], definition.obstacles),
    )


def code(definition: Definition) -> Excerpt | None:
    found = definition.code
    return found and Excerpt(found.place[:200], found.first_line, found.source[:_LONGEST_CODE])


def _status(trial: Trial) -> Status:
    if trial.timed_out:
        return "timeout"
    return "error" if trial.was_stopped or trial.wrong[0].failure else "failed"


def _in_markdown(name: str, work: Work) -> str:
    definition = re.compile(rf"^[ \t]*((def|class) +{name}\b|{name} *=[^=])", re.MULTILINE)
    for number, cell in enumerate(work.cells, 1):
        if cell.kind == "markdown" and definition.search(cell.source):
            return f"Its code is in cell {number}, which is Markdown. Make that a code cell."
    return ""
