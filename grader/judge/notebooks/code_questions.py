"""From the results of a question's tests to its outcome."""

import re
from collections.abc import Mapping

from msgspec.structs import replace

from grader.course.fingerprint import digest
from grader.course.notebooks.guessable import is_guessable
from grader.course.notebooks.master import CellTest, MasterQuestion
from grader.execution.faults import in_words
from grader.judge import outcomes
from grader.judge.flags import review_flags
from grader.judge.notebooks.placing import StudentCopy, wording
from grader.judge.notebooks.rehearsal import Rehearsal
from grader.judge.notebooks.runs import TestResult
from grader.records.result import Excerpt, FailedCall, GroupResult, Outcome, StaffOnly, Status
from grader.runner.failure import TIMEOUT, Failure
from grader.runner.loading.notes import why_skipped
from grader.runner.notebooks.cell_test import TestRun
from grader.runner.protocol import Definition, SkippedStatement

Results = Mapping[CellTest, TestResult]
EMPTY_TEST_FLAG = (
    "Its test holds no code, so any answer passes. To settle this for the class, write the test in "
    "the master, or `pass` if the points are meant to be free."
)
_LINES_SHOWN = 25
_LONGEST = 2000


def with_sealed_answer(outcome: Outcome, copy: StudentCopy) -> Outcome:
    """While the result is sealed, a student sees only which answer was found."""
    if outcome.status == "missing" or not is_guessable(outcome.name, copy.master):
        return outcome
    code = _excerpt(copy, outcome.name)
    return replace(outcome, answer=code.source.strip()[:_LONGEST] if code else "")


def outcome_of(
    question: MasterQuestion,
    copy: StudentCopy,
    rehearsal: Rehearsal,
    scored: Results,
    shown: Results,
) -> Outcome:
    """`shown` has results that a student may read, for the visible part of each test."""
    name = question.name
    tests = [test for test in copy.master.tests if test.question == name]
    if used := max(scored[test].banned for test in tests):
        return outcomes.banned(name, Definition(defined=True), used)
    shares = [_share(test, scored[test]) for test in tests]
    credit = _credit(question, tests, shares)
    if min(shares) == 1:
        is_free = any(test.is_empty and test.points for test in tests)
        return Outcome(name, "passed", 1.0, flags=[EMPTY_TEST_FLAG] if is_free else [])
    failed = [test for test in tests if not scored[test].run.passed]
    flags = _flags(failed, rehearsal, scored) if question.points and credit < 1 else []
    if not credit and _is_untouched(copy, name):
        return Outcome(name, "missing", message="Not attempted.", behaviour="untouched")
    visible = next((t for t in failed if t in shown and not shown[t].run.passed), None)
    titles = {test: _title(test, tests) for test in tests}
    groups = [GroupResult(titles[test], test not in failed) for test in tests]
    return Outcome(
        name,
        _status([scored[test] for test in failed]),
        credit,
        message=_message(len(tests), failed, shown[visible] if visible else None),
        hint=(visible and visible.message) or None,
        groups=groups if len(tests) > 1 else [],
        counterexample=_failed_call(visible.visible, shown[visible]) if visible else None,
        code=_excerpt(copy, name),
        withheld=[test.message for test in failed if test.message and not test.visible],
        behaviour=digest(
            credit, [(titles[t], scored[t].run.line, scored[t].run.got) for t in failed]
        ),
        flags=flags,
        staff=StaffOnly({titles[test]: _failed_call(test.source, scored[test]) for test in failed}),
    )


def _share(test: CellTest, result: TestResult) -> float:
    """A test that ends in a number earns that many points. nbgrader ignores a negative one."""
    number = result.run.number
    if not (result.run.passed and test.gives_points and test.points and number is not None):
        return float(result.run.passed)
    return min(1.0, number / test.points) if number >= 0 else 1.0


def _credit(question: MasterQuestion, tests: list[CellTest], shares: list[float]) -> float:
    if question.all_or_nothing or not question.points:
        return float(min(shares))
    earned = sum(test.points * share for test, share in zip(tests, shares, strict=True))
    return min(1.0, earned / sum(test.points for test in tests))


def _flags(failed: list[CellTest], rehearsal: Rehearsal, scored: Results) -> list[str]:
    failures: list[Failure | None] = []
    for test in failed:
        result, own = scored[test], rehearsal.results[test]
        # A statement needs no review if the master could not run it either, and did without.
        harmless = {each.source for each in own.skipped if own.run.error != "NameError"}
        failures += [result.failure, result.stopped]
        failures += [each.reason for each in result.skipped if each.source not in harmless]
    flags = review_flags(failures, [each for test in failed for each in scored[test].obstacles])
    flags += sorted({scored[test].doubt for test in failed} - {""})
    if any(not rehearsal.results[test].run.passed for test in failed):
        flags.append("Points were lost to a test that the master fails too.")
    return flags


def _status(failed: list[TestResult]) -> Status:
    if any(each.stopped and each.stopped.kind == TIMEOUT for each in failed):
        return "timeout"
    is_wrong = any(e.run.error in ("", "AssertionError") and not e.stopped for e in failed)
    return "failed" if is_wrong or not failed else "error"


def _message(count: int, failed: list[CellTest], shown: TestResult | None) -> str:
    if not failed:
        return "The test gives this answer part of its points."
    if shown is None:
        if not all(test.has_hidden_part for test in failed):
            return "A test fails here, though it passes when the hidden tests are left out."
        return "A hidden test fails." if len(failed) == 1 else f"{len(failed)} hidden tests fail."
    message = "The test fails." if count == 1 else f"{count - len(failed)} of {count} tests pass."
    for last in [each for each in shown.skipped if _may_explain(each, shown.run)][-1:]:
        message += f" Above it, {last.place[:200]} stopped: {why_skipped(last.reason)}."
    return message


def _may_explain(skipped: SkippedStatement, run: TestRun) -> bool:
    """A failed import leaves only its own names undefined."""
    words = set(re.findall(r"\w+|\*", skipped.source))
    missing = re.findall(r"name '(\w+)'", run.got)
    return run.error == "NameError" and ("import" not in words or bool(words & {*missing, "*"}))


def _title(test: CellTest, tests: list[CellTest]) -> str:
    return f"{'Test' if test.visible else 'Hidden test'} {tests.index(test) + 1}"


def _failed_call(source: str, result: TestResult) -> FailedCall:
    run, lines = result.run, source.rstrip().split("\n")
    lines = lines[: run.line] if run.line > 0 else lines
    call = "\n".join(["…"] * (len(lines) > _LINES_SHOWN) + lines[-_LINES_SHOWN:])
    got = f"Your code was stopped: {in_words(result.stopped)}." if result.stopped else run.got
    is_theirs = result.failure and result.failure.kind == run.error
    frames = result.failure.traceback if result.failure and is_theirs else ""
    return FailedCall(call, got[:_LONGEST], run.expected[:_LONGEST], traceback=frames[:_LONGEST])


def _is_untouched(copy: StudentCopy, name: str) -> bool:
    if not (answers := copy.master.answers_before(name)):
        return False
    near = copy.around(answers[0], answers[-1])
    code = [copy.cells[at] for at in near if copy.cells[at].kind == "code"]
    blanks = {wording(copy.master.cells[index].starter or "") for index in answers}
    return all(map(copy.is_given, code)) and blanks <= {wording(cell.source) for cell in code}


def _excerpt(copy: StudentCopy, name: str) -> Excerpt | None:
    for index in copy.master.answers_before(name)[-1:]:
        places = [copy.places[index]] if index in copy.places else copy.around(index, index)
        for at in places:
            if (cell := copy.cells[at]).kind == "code" and cell.source.strip():
                return Excerpt(copy.place(at + 1), 1, cell.source[:20_000])
    return None
