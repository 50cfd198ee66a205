"""What `grader verify` finds, as it is told to the author."""

import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import groupby

import click

from grader.reports.words import counted


class Check(Enum):
    """Each value is what holds where the check finds nothing."""

    COURSE = "The generators and rules run without error"
    REFERENCE = "The reference earns full marks"
    TEMPLATE = "The template gives nothing away, and earns nothing"
    BLANK_COPY = "A notebook that is handed in blank earns nothing"
    NOTEBOOKS = "Each answer in a notebook goes to a TA, for points"
    SOLUTIONS = "The other right solutions earn full marks"
    PUBLIC_TESTS = "The public tests accept every right solution"
    MISTAKES = "Each known mistake is caught, and gets its own hint"
    CONSTANTS = "A constant with the worked examples keeps at most a quarter"
    DETERMINISM = "The cases are the same in every run"
    TIES = "No accepted answer hangs on chance, on rounding or on an accidental order"
    SIDE_EFFECTS = "Each change to an argument is checked"
    UNSEEN_NAMES = "Students are given each constant that a docstring names"
    METRICS = "Held-out labels are kept apart, and the reference is on each curve"
    MUTANTS = "The cases catch the mutants of the reference"

    @property
    def is_error(self) -> bool:
        """The other checks can raise a false alarm, so they only warn."""
        warns = Check.BLANK_COPY, Check.NOTEBOOKS, Check.TIES, Check.METRICS, Check.MUTANTS
        return self not in (*warns, Check.SIDE_EFFECTS, Check.UNSEEN_NAMES)


@dataclass(frozen=True)
class Finding:
    check: Check
    text: str
    detail: str = field(default="", compare=False)  # It may differ between seeds.


@dataclass
class Verdict:
    assignment: str
    seeds: int
    checks: list[Check]  # Those that apply to it.
    counts: dict[Check, str] = field(default_factory=dict)  # How much each had to look at.
    skipped: set[Check] = field(default_factory=set)
    findings: dict[Finding, set[int]] = field(default_factory=dict)  # Each with its seeds.
    explained: list[str] = field(default_factory=list)  # The survivors that the author explains.

    def add(self, finding: Finding, seeds: Iterable[int] = ()) -> None:
        """`seeds` are those that showed it, if it hangs on the seed. The course's own is 0."""
        self.findings.setdefault(finding, set()).update(seeds)


def report(verdict: Verdict) -> Iterator[str]:
    yield click.style(f"{verdict.assignment}, on {counted(verdict.seeds, 'seed')}", bold=True)
    for check in verdict.checks:
        found = {f: seeds for f, seeds in verdict.findings.items() if f.check is check}
        if check is Check.SIDE_EFFECTS and not found:  # Few assignments change any.
            continue
        if found:
            mark, colour = ("FAILED", "red") if check.is_error else ("warning", "yellow")
        else:
            mark, colour = ("skipped", "yellow") if check in verdict.skipped else ("ok", "green")
        count = f" ({verdict.counts[check]})" if check in verdict.counts else ""
        yield f"  {click.style(f'{mark:8}', fg=colour)}{check.value}{count}"
        texts = []
        for detail, alike in groupby(found, key=lambda finding: finding.detail):
            lines = (finding.text + _on_which(found[finding], verdict.seeds) for finding in alike)
            texts.append("\n".join([*lines, _indented(detail, 2)]))
        for text in [*(verdict.explained if check is Check.MUTANTS else ()), *texts]:
            yield _indented(text.rstrip(), 10)
    yield ""


def _on_which(seeds: set[int], total: int) -> str:
    if len(seeds) in (0, total):
        return ""
    own = "the course's among them" if 0 in seeds else "not the course's"
    return f" (On {len(seeds)} of {total} seeds, {own}.)"


def _indented(text: str, spaces: int) -> str:
    return textwrap.indent(text, " " * spaces)
