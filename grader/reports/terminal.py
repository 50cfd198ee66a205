"""A report as text for a terminal."""

import re
from collections.abc import Iterator
from textwrap import indent

import click

from grader.policy.report import Report
from grader.records.grade import ItemScore
from grader.records.result import Excerpt, FailedCall, Outcome
from grader.reports.words import (
    VERDICTS,
    counted,
    difference,
    duration,
    figures,
    points,
    signed,
    slip_days,
    verdict_of,
)

# Controls that could move the cursor, retitle the window or reverse the text.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {"passed": "green", "manual": "yellow"}


def printable(text: str) -> str:
    """Return the text with each control character spelled out."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def report_text(report: Report) -> str:
    grade = report.grade
    who = f"{grade.sender.name} ({grade.student})" if grade.sender.name else grade.student
    score = "excused" if grade.excused else "no score"
    if grade.score is not None:
        score = f"{points(grade.score)} of {points(grade.max_score)}"
        score += " so far" if report.is_so_far else ""
    lines = [click.style(printable(f"{who}, {grade.assignment}: {score}"), bold=True)]
    lines += map(printable, _about(report))
    width = max((len(each.item.name) for each in grade.items), default=0)
    for each in grade.items:
        lines.append(_heading(each, width))
        lines += (indent(printable(line), " " * 6) for line in item_details(each))
    return "\n".join(lines)


def replay_text(outcome: Outcome) -> str:
    lines = [f"{outcome.name}: {VERDICTS[outcome.status]}", *feedback_lines(outcome)]
    lines += (f"Needs review: {flag}" for flag in outcome.flags)
    if outcome.code:
        lines += ["", *_code(outcome.code)]
    if outcome.staff and outcome.staff.diff:
        lines += ["", "A repair (staff only):", outcome.staff.diff]
    for title, failure in outcome.staff.failures.items() if outcome.staff else ():
        lines += ["", f"Scored case ({title}):", *_call(failure)]
    output = outcome.staff.output if outcome.staff else ""
    lines += ["", f"It printed:\n{output.rstrip()}" if output else "No output was captured."]
    return printable("\n".join(lines))


def _about(report: Report) -> Iterator[str]:
    grade = report.grade
    if grade.problem and grade.problem not in grade.reasons:
        yield grade.problem
    yield from (f"Needs review: {reason}" for reason in grade.reasons)
    if grade.override is not None:
        yield f"Overridden: {grade.override}"
    if grade.team:
        yield f"Team {grade.team.name}: {', '.join(grade.team.members)}."
    if grade.slip_days:
        yield slip_days(grade.slip_days)
    if grade.late:
        yield f"Late by {duration(grade.late.by)}: {counted(grade.late.penalty, 'point')} off."
    if grade.attempts > 1:
        yield f"Attempt {grade.attempt} of {grade.attempts} counts."
    if grade.isolation == "none":
        yield "Graded without a sandbox."
    if grade.comment:
        yield f"Comment: {grade.comment}"
    for note in grade.line_comments:
        yield f"Comment on {note.place}, line {note.line}: {note.text}"
    yield from (f"Note: {note}" for note in report.notes)


def _heading(scored: ItemScore, width: int) -> str:
    score = "?" if scored.unmarked else points(scored.score)
    status = click.style(scored.verdict, fg=_COLOURS.get(scored.verdict, "red"))
    return f"  {scored.item.name:<{width}}  {score:>5} / {points(scored.item.points):<4} {status}"


def item_details(scored: ItemScore) -> Iterator[str]:
    item, outcome = scored.item, scored.outcome
    if scored.verdict != scored.status or scored.unmarked:
        yield f"{verdict_of(scored)}."
    is_explained = scored.status != "passed" and (outcome.withheld or item.right_answer)
    if is_explained and item.prompt:
        yield f"Question: {item.prompt.strip()}"
    if scored.status != "passed" or outcome.forgiven or outcome.figures:
        yield from feedback_lines(outcome)
    yield from (f"Why not: {explanation}" for explanation in outcome.withheld)
    if is_explained and item.right_answer:
        yield f"The right answer: {item.right_answer}"
    if scored.flagged:
        yield "A TA will take a look."
    yield from (f"{signed(entry.points)} {entry.text}" for entry in scored.rubric)
    if scored.adjustment:
        yield f"{signed(scored.adjustment)} from a TA"
    if scored.comment:
        yield f"Comment: {scored.comment}"


def feedback_lines(outcome: Outcome) -> Iterator[str]:
    if outcome.answer:
        yield f"Answer: {outcome.answer}"
    if outcome.figures:
        yield figures(outcome.figures)
    if outcome.message:
        yield outcome.message
    if outcome.counterexample:
        yield from _call(outcome.counterexample)
    if outcome.hint:
        yield f"Hint: {outcome.hint}"
    for pointer in outcome.pointers:
        yield f"Look at {pointer.place}, line {pointer.line}: {pointer.source}"
        yield f"  {pointer.reason}"


def _call(failure: FailedCall) -> Iterator[str]:
    yield failure.call
    parts = {
        "expected": failure.expected,
        "got": failure.got,
        "differs": difference(failure),
        "stopped": failure.traceback,
        "printed": failure.printed,
    }
    for label, text in parts.items():
        if text:
            yield f"  {label:<9}" + text.strip().replace("\n", "\n" + " " * 11)


def _code(excerpt: Excerpt) -> Iterator[str]:
    yield f"{excerpt.place}:"
    for number, line in enumerate(excerpt.source.rstrip().split("\n"), excerpt.first_line):
        yield f"{number:>5}  {line}"
