"""Noticing an unfair tie: one accepted answer, which chance, rounding or an order decides."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from grader.author_tools.solution import Solution
from grader.author_tools.verify.findings import Check, Finding
from grader.course.authoring import Exercise
from grader.course.cases.case import Case
from grader.course.cases.other_ties import hangs_on_a_sign, hangs_on_a_tie
from grader.course.cases.reordering import changed_by_reordering
from grader.course.intent.arbitrary import leaves_the_signs, rests_on_its_draws, stops_when_close
from grader.course.intent.details import missed_dtype, tables_given
from grader.course.intent.orders import LEAVE_AN_ORDER, SET_AN_ORDER, sorts_a_dict
from grader.pipeline.stages import Grader
from grader.values.literal import literal
from grader.values.precision import tables_in

_QUICK, _ERRATIC = 0.5, 1e-3  # Seconds for a case, and an `rtol`.


def check_ties(grader: Grader) -> Iterator[Finding]:
    solution = Solution(grader.assignment)
    for scorer in grader.judge.case_scorers.values():
        exercise, cases = scorer.exercise, scorer.scored.cases
        yield from filter(None, [_sorted_dict(exercise, cases), _set_dtype(exercise, cases)])
        if exercise.order_matters:
            continue
        used = solution.names_used_by([exercise.address.top])
        if finding := (
            _by_chance(exercise, cases)
            or _by_rounding(exercise, cases)
            or _by_stopping(exercise, cases)
            or _by_sign(exercise, cases)
            or _accidental_order(exercise, cases, used)
            or _order_of_columns(exercise, cases, used)
            or _by_order_of_rows(exercise, cases, used)
            or _by_a_tie(exercise, cases)
        ):
            yield finding


def _by_chance(exercise: Exercise, cases: list[Case]) -> Finding | None:
    if not (rests_on_its_draws(cases[0]) or any(case.rests_on_chance() for case in cases)):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} draws random numbers, and accepts only the reference's own draws. Accept "
        "every answer\nwith `accepts`. If the handout names each draw, in order, say "
        "order_matters=True.",
    )


def _by_rounding(exercise: Exercise, cases: list[Case]) -> Finding | None:
    """Slight noise is allowed for. Where it grows this much, as in an optimiser, it is erratic."""
    quick = (case for case in cases if case.reference_seconds < _QUICK and exercise.rtol is None)
    if not any(case.is_noisy and case.widest_tolerance.rtol >= _ERRATIC for case in quick):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} magnifies rounding errors, so right code may miss its answers. Draw "
        "inputs on which it\nconverges, state an rtol, or judge the answer with `accepts`.",
    )


def _by_stopping(exercise: Exercise, cases: list[Case]) -> Finding | None:
    if not (stops_when_close(exercise) and any(case.largest_answer for case in cases)):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} stops once it is close enough, so right code may stop elsewhere. State "
        "an rtol and an\natol, or judge the answer with `accepts`.",
    )


def _by_sign(exercise: Exercise, cases: list[Case]) -> Finding | None:
    quick = (case for case in cases if case.reference_seconds < _QUICK)
    if not (leaves_the_signs(exercise) and any(map(hangs_on_a_sign, quick))):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} accepts one sign for each vector of a decomposition. Accept either with "
        "`accepts`,\nor fix the sign in the reference, and say so in its docstring.",
    )


def _accidental_order(exercise: Exercise, cases: list[Case], used: set[str]) -> Finding | None:
    """Point out a table whose order of rows counts, although the reference never chose one."""
    if exercise.any_row_order or exercise.rule:
        return None
    causes = sorted(used & LEAVE_AN_ORDER)
    if not causes or used & SET_AN_ORDER:
        return None
    for case in sorted(cases, key=lambda case: case.size):
        given = [table.labels for table in tables_given(case)]
        if any(len(t.labels) > 1 and t.labels not in given for t in tables_in(case.expected)):
            return Finding(
                Check.TIES,
                f"{exercise.name} accepts its rows in one order, which looks accidental: it is "
                f"the one that `{causes[0]}` leaves.\nSay any_row_order=True. If the handout asks "
                "for this order, say order_matters=True.",
                f"One answer is {literal(case.reference_answer, most=200)}",
            )
    return None


def _order_of_columns(exercise: Exercise, cases: list[Case], used: set[str]) -> Finding | None:
    """Point out a result with a row for each column of an input, in an order of its own."""
    if exercise.any_row_order or exercise.rule or used & SET_AN_ORDER:
        return None
    for case in cases:
        given = [table.names for table in tables_given(case)]
        for table, names in product(tables_in(case.expected), filter(None, given)):
            in_order = [name for name in names if name in table.labels]
            if len(in_order) == len(table.labels) and in_order != table.labels:
                return Finding(
                    Check.TIES,
                    f"{exercise.name} accepts its rows in one order, which is not that of the "
                    "input's columns.\nSay any_row_order=True. If the handout asks for this "
                    "order, say order_matters=True.",
                    f"One answer is {literal(case.reference_answer, most=200)}",
                )
    return None


def _by_order_of_rows(exercise: Exercise, cases: list[Case], used: set[str]) -> Finding | None:
    if not (change := next(changed_by_reordering(cases, sorts=bool(used & SET_AN_ORDER)), None)):
        return None
    case = change.case

    def shown(inputs: Iterable[Any], answer: Any) -> str:
        arguments = ", ".join(literal(each, case.names(), most=200) for each in inputs)
        return f"{exercise.name}({arguments}) gives {literal(answer, most=200)}"

    return Finding(
        Check.TIES,
        f"{exercise.name} accepts one answer, but reordering the rows changes it. If that is a "
        "tie,\naccept every answer with `expects`. If not, say order_matters=True.",
        f"{shown(case.inputs(), case.reference_answer)}\n{shown(change.inputs, change.answer)}",
    )


def _by_a_tie(exercise: Exercise, cases: list[Case]) -> Finding | None:
    if not any(hangs_on_a_tie(case) for case in cases if case.reference_seconds < _QUICK):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} accepts one answer, but picks among values that tie. Accept every answer "
        "with\n`expects`. If the handout says how to break ties, say order_matters=True.",
    )


def _sorted_dict(exercise: Exercise, cases: list[Case]) -> Finding | None:
    """Point out that the order of a dict's keys is not compared, if the reference sets one."""
    if not sorts_a_dict(cases):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} sorts a dict, but the order of a dict is not compared. If the handout "
        "asks for it,\ncheck `list(answer)` with `accepts`. If not, say any_row_order=True.",
    )


def _set_dtype(exercise: Exercise, cases: list[Case]) -> Finding | None:
    """Point out that dtypes are not compared, if the reference sets one."""
    if not any(missed_dtype(case, None) for case in cases):
        return None
    return Finding(
        Check.TIES,
        f"{exercise.name} sets a dtype, but dtypes are not compared. If the handout asks for it, "
        "say\ndtypes=True. If not, say dtypes=False.",
    )
